"""Finding all the questions that a table raises, so that they are asked at once."""

from collections.abc import Iterator

import numpy as np

from lrviz.core.arrays import Flags
from lrviz.io.tables.builder import TableReading, kept_classes
from lrviz.io.tables.columns import Column, find_column
from lrviz.io.tables.levels import MAX_LEVELS, NO_LEVEL, find_levels
from lrviz.io.tables.questions import codes, gaps, outcome, similar
from lrviz.io.tables.questions.question import (
    Answer,
    OpenQuestions,
    Question,
    as_is,
    name_for_options,
    skip_title,
)
from lrviz.io.tables.totals import is_summary_word


def _ask_about_totals(reading: TableReading, used: Flags) -> Question | None:
    is_doubtful = reading.doubtful_totals & used
    if (classes := reading.classes) and len(classes.names) > 2 and used[-1]:
        # A class such as "Average" that only the last row has.
        name = classes.names[classes.index[-1]]
        is_doubtful[-1] |= is_summary_word(name) and classes.sizes()[name] == 1
    if len(rows := np.flatnonzero(is_doubtful)):
        table = reading.table
        texts = (column.source.texts_at(rows[:1])[0][:20] for column in reading.columns)
        row = f"{table.row_title(rows[0])} ({', '.join(list(filter(None, texts))[:4])})"
        text = f"Is {row} a row of totals or statistics?"
        if len(rows) > 1:
            text = f"Are {row} and {len(rows) - 1:,} more like it rows of totals?"
        yes = Answer(skip_title(len(rows)), {"skip_rows": table.row_numbers[rows].tolist()})
        return Question("totals-row", text, (yes, as_is("No, it is real data", "totals-row")))
    return None


def _ask_about_levels(reading: TableReading, column: Column, used: Flags) -> Iterator[Question]:
    name, is_label = name_for_options(column, reading.columns), column is reading.choice.label
    # A list of classes says what each of them is.
    if (is_label and reading.options.classes is not None) or column.value_count > 2 * MAX_LEVELS:
        return
    levels = find_levels(column, used)
    yield from codes.ask_about_na(column, name, levels.names)
    sizes = levels.sizes()
    typos = list(similar.ask_about_spellings(column, name, sizes))
    # A rare value gets one question.
    for _, value, _ in (merge for each in typos for merge in each.answers[0].options["merge"]):
        sizes.pop(value, None)
    yield from codes.ask_about_levels(column, name, sizes, is_label)
    yield from typos


def _all_questions(reading: TableReading) -> Iterator[Question]:
    choice, columns, used = reading.choice, reading.columns, reading.usable
    if classes := kept_classes(reading):
        used = used & (classes.index != NO_LEVEL)
    if not reading.options.is_as_is(outcome.CODE):
        yield from outcome.ask_about_counts(columns, choice, used)
    yield from outcome.ask_for_label(columns, choice)
    if totals := _ask_about_totals(reading, used):
        yield totals
        used = used & ~np.isin(reading.table.row_numbers, totals.answers[0].options["skip_rows"])
    # An answer changes how a column of the table is read, so none could help a computed one.
    if choice.label and choice.label.origins is None:
        yield from _ask_about_levels(reading, choice.label, used)
    said_numeric = {find_column(columns, name) for name in reading.options.numeric or ()}
    # A footnote has no outcome.
    has_outcome = choice.outcome.has_value
    has_features = (
        np.all([column.has_value for column in choice.features], axis=0) if choice.counts else used
    )
    for column in (each for each in choice.counts.values() if each.origins is None):
        yield from gaps.ask_about_zeros(column, name_for_options(column, columns), has_features)
    read = dict(reading.sources) | {each: each in choice.categorical for each in choice.features}
    for column, is_text in read.items():
        if column.origins is not None or column in choice.roles.values():
            continue
        name = name_for_options(column, columns)
        yield from gaps.ask_about_blanks(column, name, has_outcome)
        if is_text:
            yield from _ask_about_levels(reading, column, used)
        elif not column.is_time:
            if column not in said_numeric:
                yield from codes.ask_about_text(column, name, has_outcome)
            yield from codes.ask_about_numbers(column, name, used & ~column.lacks_number)


def open_questions(reading: TableReading) -> list[Question]:
    """Return the questions that the options do not answer."""
    return [each for each in _all_questions(reading) if not reading.options.is_as_is(each.code)]


def check_settled(reading: TableReading) -> None:
    if questions := open_questions(reading):
        raise OpenQuestions(questions)
