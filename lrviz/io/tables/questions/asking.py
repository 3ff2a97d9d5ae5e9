"""Finding all the questions that a table raises, so that they are asked at once."""

from collections.abc import Iterator

import numpy as np

from lrviz.core.arrays import Flags
from lrviz.core.data.labels import class_name
from lrviz.io.tables.builder import TableReading, kept_classes
from lrviz.io.tables.columns import Column, find_column
from lrviz.io.tables.levels import MAX_LEVELS, NO_LEVEL, find_levels
from lrviz.io.tables.options import Missing
from lrviz.io.tables.questions import codes, outcome, similar
from lrviz.io.tables.questions.question import (
    Answer,
    OpenQuestions,
    Question,
    as_is,
    name_for_options,
)


def _ask_about_total(reading: TableReading, used: Flags) -> Iterator[Question]:
    if (row := reading.doubtful_total) is None or not used[row]:
        return
    for column in (*reading.choice.counts.values(), *reading.choice.numeric):
        value = column.numbers[row]
        if np.count_nonzero(column.numbers == value) == 1 and value > np.nanmedian(column.numbers):
            name, shown = name_for_options(column, reading.columns), class_name(value)
            where = reading.table.row_title(row)
            text = f"Is {where}, with {shown} in {column.title}, a row of totals?"
            yes = Answer("Yes, skip it", {"missing": [Missing(name, shown)]})
            yield Question("totals-row", text, (yes, as_is("No, it is real data", "totals-row")))
            return


def _ask_about_levels(reading: TableReading, column: Column, used: Flags) -> Iterator[Question]:
    name, is_label = name_for_options(column, reading.columns), column is reading.choice.label
    # A list of classes says what each of them is.
    if (is_label and reading.options.classes is not None) or column.value_count > 2 * MAX_LEVELS:
        return
    levels = reading.classes if is_label and reading.classes else find_levels(column, used)
    yield from codes.ask_about_na(column, name, levels.names)
    yield from codes.ask_about_levels(column, name, levels.sizes(), is_label)
    yield from similar.ask_about_spellings(column, name, levels.sizes())


def _all_questions(reading: TableReading) -> Iterator[Question]:
    choice, columns, used = reading.choice, reading.columns, reading.usable
    if classes := kept_classes(reading):
        used = used & (classes.index != NO_LEVEL)
    if not reading.options.is_as_is(outcome.CODE):
        yield from outcome.ask_about_counts(columns, choice, used)
    yield from outcome.ask_for_label(columns, choice)
    yield from _ask_about_total(reading, used)
    if choice.label:
        yield from _ask_about_levels(reading, choice.label, used)
    said_numeric = {find_column(columns, name) for name in reading.options.numeric or ()}
    # A footnote has no outcome.
    has_outcome = choice.outcome.has_value
    for column in choice.features:
        name = name_for_options(column, columns)
        if column in choice.categorical:
            yield from _ask_about_levels(reading, column, used)
        elif not column.is_time:
            if column not in said_numeric:
                yield from codes.ask_about_text(column, name, has_outcome)
            yield from codes.ask_about_numbers(column, name, used)


def open_questions(reading: TableReading) -> list[Question]:
    """Return the questions that the options do not answer."""
    return [each for each in _all_questions(reading) if not reading.options.is_as_is(each.code)]


def check_settled(reading: TableReading) -> None:
    if questions := open_questions(reading):
        raise OpenQuestions(questions)
