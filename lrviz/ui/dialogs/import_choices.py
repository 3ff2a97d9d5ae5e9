"""The user's choices in the import dialog, kept as TableOptions that give columns by number."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lrviz.core.data.labels import class_name
from lrviz.core.data.recipe import COUNT_ROLES, LABEL
from lrviz.core.errors import LrvizError
from lrviz.core.progress import Progress
from lrviz.io.tables.builder import ImportedTable, TableReading, read_columns
from lrviz.io.tables.column_selection import ColumnSelection, choose_columns
from lrviz.io.tables.columns import Column, columns_of, find_column
from lrviz.io.tables.computing import columns_to_choose_from
from lrviz.io.tables.levels import MAX_LEVELS, find_levels
from lrviz.io.tables.options import ALL, Missing, TableOptions
from lrviz.io.tables.questions.asking import open_questions
from lrviz.io.tables.questions.question import Answer, Question, name_for_options
from lrviz.io.tables.reader import build_table, choose_sheet
from lrviz.io.tables.source import TableSource
from lrviz.io.tables.spellings import position_of
from lrviz.io.tables.table import Table
from lrviz.scenes.text.abbreviations import short_name

ROLES = (LABEL, *COUNT_ROLES)
TERM_OPTIONS = ("features", "categorical", "numeric", "reference", "interaction")
MAX_CODES_OFFERED = 80


def titles_of(columns: Sequence[Column], length: int = 60) -> dict[int, str]:
    """Return a short title for each column, by its number."""
    names = tuple(column.name or column.title for column in columns)
    return {
        each.number: short_name(name, names, length)
        for each, name in zip(columns, names, strict=True)
    }


@dataclass(eq=False)
class ImportAttempt:
    """An attempt to read a table with some options. An `error` leaves the later fields unset.

    `levels` has those of each category, by its number. `codes` are the values that the user can
    mark as missing.
    """

    options: TableOptions
    table: Table | None = None
    columns: Sequence[Column] = ()
    choice: ColumnSelection | None = None
    reading: TableReading | None = None
    levels: dict[int, tuple[str, ...]] = field(default_factory=dict)
    codes: list[Missing] = field(default_factory=list)
    questions: Sequence[Question] = ()
    imported: ImportedTable | None = None
    error: LrvizError | None = None

    @staticmethod
    def of(source: TableSource, options: TableOptions, progress: Progress) -> "ImportAttempt":
        attempt = ImportAttempt(options)
        try:
            attempt._read(source, progress)
        except LrvizError as error:
            attempt.error = error
            # The controls can still show the columns, so that the user can choose others.
            if attempt.table and not attempt.choice:
                with suppress(LrvizError):
                    options.check()
                    attempt.choice = choose_columns(attempt.columns, options)
        return attempt

    def _read(self, source: TableSource, progress: Progress) -> None:
        sheet = choose_sheet(source, self.options)
        self.options = replace(self.options, sheet=sheet)
        self.table = source.table(sheet, self.options.encoding, progress)
        # Each of these replaces the one before, which the controls show if it fails.
        self.columns = columns_of(self.table, self.options)
        self.columns = columns_to_choose_from(self.table, self.options)
        reading = read_columns(self.table, self.options, progress)
        own = len(self.table.columns)
        self.columns = [*self.columns[:own], *reading.columns[own:]]
        self.reading = reading = replace(reading, options=_with_existing_classes(reading))
        self.choice = choice = reading.choice
        for column in choice.features:
            values: Sequence[str] = ()
            if column not in choice.categorical:
                values = [class_name(end(column.numbers)) for end in (np.nanmin, np.nanmax)]
            elif column.value_count <= MAX_LEVELS:
                values = self.levels[column.number] = find_levels(column, reading.usable).names
            self._offer(column, values)
        self._offer(choice.outcome, reading.classes.names if reading.classes else ())
        self.questions = open_questions(reading)
        self.imported = build_table(source, sheet, reading)

    def _offer(self, column: Column, values: Sequence[str]) -> None:
        if column.origins is not None:
            return
        name, room = name_for_options(column, self.columns), MAX_CODES_OFFERED - len(self.codes)
        self.codes += [Missing(name, value) for value in values[:room]]

    @property
    def shown(self) -> TableOptions:
        """The options, with every column in use named by its number."""
        options, choice = self.options, self.choice
        if choice is None:
            return options
        features = [column.number for column in choice.features]
        roles: dict[str, Any] = {role: column.number for role, column in choice.roles.items()}
        return replace(
            options,
            x1=None,
            x2=None,
            features=list(dict.fromkeys(features)),
            categorical=[each.number for each in choice.categorical if each.is_numeric],
            numeric=[find_column(self.columns, name).number for name in options.numeric or ()],
            reference={column.number: level for column, level in choice.references.items()},
            interaction=[(features[a], features[b]) for a, b in choice.interactions],
            **roles,
        )

    def edited(self, changes: Mapping[str, Any]) -> TableOptions:
        """Return the options after a change. Guesses stay guesses, so their questions stay open."""
        options = self.shown
        if self.choice and self.choice.other_labels:
            options = replace(options, label=None)
        if "define" in changes and self.table:
            options = _renumbered(options, len(self.table.columns), changes["define"] or {})
        options = changed(options, changes)
        terms = (getattr(self.options, name) for name in TERM_OPTIONS[1:])
        if self.options.feature_names or any(terms) or not changes.keys().isdisjoint(TERM_OPTIONS):
            return options
        return replace(options, **{name: getattr(self.options, name) for name in TERM_OPTIONS})

    def answered(self, answer: Answer) -> TableOptions:
        shown, changes = self.shown, dict(answer.options)
        for name, value in answer.options.items():
            if name in ROLES:
                changes[name] = find_column(self.columns, value).number
            elif name in ("categorical", "numeric"):
                changes[name] = [
                    *(getattr(shown, name) or ()),
                    find_column(self.columns, *value).number,
                ]
            else:
                changes[name] = [*(getattr(shown, name) or ()), *value]
        return self.edited(changes)


def _with_existing_classes(reading: TableReading) -> TableOptions:
    """Drop the classes that another choice, such as a missing value, has taken away."""
    label, classes = reading.choice.label, reading.classes

    def existing(given: Sequence[object] | None) -> list[str] | None:
        if given is None or label is None or classes is None:
            return None
        found = (position_of(classes.names, label.name_of(each)) for each in given)
        return list(dict.fromkeys(classes.names[k] for k in found if k is not None))

    kept = existing(reading.options.classes)
    positive = [
        name for name in existing(reading.options.positive) or () if kept is None or name in kept
    ]
    return replace(reading.options, classes=kept, positive=positive or None)


def _renumbered(options: TableOptions, own_count: int, define: Mapping[str, str]) -> TableOptions:
    """Follow the computed columns to their new numbers, and drop the choices of those that went."""
    old, new = list(options.define or ()), list(define)
    if len(old) == len(new) and set(old) != set(new):
        return options  # One has been renamed.

    def moved(number: Any) -> Any:
        if not isinstance(number, int) or number <= own_count:
            return number
        name = old[number - own_count - 1]
        return own_count + 1 + new.index(name) if name in new else None

    def all_moved(numbers: Iterable[Any] | None) -> list[Any]:
        return [*filter(None, map(moved, numbers or ()))]

    changes: dict[str, Any] = {role: moved(getattr(options, role)) for role in ROLES}
    changes |= {name: all_moved(getattr(options, name)) for name in TERM_OPTIONS[:3]}
    changes["reference"] = {moved(n): level for n, level in (options.reference or {}).items()}
    changes["interaction"] = [tuple(map(moved, pair)) for pair in options.interaction or ()]
    if options.label and not changes[LABEL]:
        changes["classes"] = changes["positive"] = None
    return replace(options, **changes)


def changed(options: TableOptions, changes: Mapping[str, Any]) -> TableOptions:
    """Apply the changes, and drop the choices that they contradict."""
    new = {**vars(options), **changes}
    given = {role: changes[role] for role in ROLES if changes.get(role) is not None}
    for role, number in given.items():
        for other in ROLES:
            if other not in given and new[other] == number:
                # Two columns of counts change places. A label is guessed again.
                new[other] = None if other == LABEL else getattr(options, role)
    if "successes" in given:
        new[LABEL] = new["count"] = new["classes"] = new["positive"] = None
    elif LABEL in given:
        new["successes"] = new["trials"] = new["failures"] = None
    if new[LABEL] != options.label:
        new["classes"] = new["positive"] = None
    features = [number for number in new["features"] or () if number not in given.values()]
    # If the last feature has been given another role, others are guessed.
    new["features"] = features if features or "features" in changes else None
    if features == [ALL]:
        return TableOptions(**new)
    for name in ("categorical", "numeric"):
        new[name] = [number for number in new[name] or () if number in features]
    new["reference"] = {n: v for n, v in (new["reference"] or {}).items() if n in features}
    new["interaction"] = [pair for pair in new["interaction"] or () if set(pair) <= set(features)]
    return TableOptions(**new)
