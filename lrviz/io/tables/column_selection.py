"""Turning the user's options into the role of each column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from lrviz.core.data.encoding import distinct_pairs
from lrviz.core.data.schema import NUMERIC
from lrviz.core.errors import LrvizError
from lrviz.io.tables.column_kinds import find_column, has_dates, has_units, is_named_as_id, listed
from lrviz.io.tables.guessing import (
    guess_features,
    guess_label,
    other_likely_labels,
    usable_features,
)
from lrviz.io.tables.layout import Column, Layout
from lrviz.io.tables.numbers import is_number
from lrviz.io.tables.table import ColumnName, Table, TableOptions

ALL = "all"
COUNT_ROLES = ("count", "successes", "trials", "failures")
FEATURES_NAMED = 8


@dataclass(frozen=True)
class ColumnSelection:
    """The columns that are used, and how.

    `counts` has a column for each of the COUNT_ROLES in use. With successes there is no label.
    `categorical` and `references` use column indices, and `interactions` uses positions in
    `features`. `left_out` is a sentence about what `--features all` left out. `other_labels` is
    None if the user named the label. Otherwise it has the columns that were as likely a choice.
    """

    features: tuple[Column, ...]
    label: Column | None
    counts: Mapping[str, Column] = field(default_factory=dict)
    categorical: frozenset[int] = frozenset()
    references: Mapping[int, object] = field(default_factory=dict)
    interactions: tuple[tuple[int, int], ...] = ()
    left_out: str = ""
    other_labels: tuple[Column, ...] | None = None

    @property
    def outcome(self) -> Column:
        return self.label or self.counts["successes"]

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(column.name or f"x{n}" for n, column in enumerate(self.features, 1))

    @property
    def summary(self) -> str:
        """What is predicted from what, as a sentence with no full stop."""
        outcome, counts = self.outcome.title, self.counts
        if "trials" in counts:
            outcome += f" out of {counts['trials'].title}"
        elif "failures" in counts:
            outcome += f" against {counts['failures'].title}"
        sentence = f"Predicting {outcome} from {listed(self.features, FEATURES_NAMED)}"
        return sentence + (f", with counts in {counts['count'].title}" if "count" in counts else "")


def _check_combination(options: TableOptions) -> None:
    if options.x1 is None and options.x2 is not None:
        raise LrvizError("A second feature (x2) needs a first (x1).")
    if options.x1 is not None and options.features is not None:
        raise LrvizError("Give either x1 and x2, or a list of features, but not both.")
    totals = (options.trials is not None) + (options.failures is not None)
    if options.successes is None:
        if totals:
            raise LrvizError("A column of trials or failures needs a column of successes.")
        return
    if totals != 1:
        raise LrvizError("A column of successes needs one of either trials or failures.")
    for name in ("label", "count", "classes", "positive"):
        if getattr(options, name) is not None:
            raise LrvizError(f"Successes take the place of a label, so leave out --{name}.")


def _feature_names(options: TableOptions) -> list[ColumnName]:
    if options.features is None:
        return [name for name in (options.x1, options.x2) if name is not None]
    return [options.features] if isinstance(options.features, str) else list(options.features)


def _check_roles(features: Sequence[Column], roles: Mapping[str, Column]) -> None:
    taken = {column.index: "a feature" for column in features}
    for role, column in roles.items():
        if column.index in taken:
            raise LrvizError(f"{column.title} cannot be both {taken[column.index]} and the {role}.")
        taken[column.index] = f"the {role}"


def _is_text(column: Column, is_in_feature_list: bool) -> bool:
    """Whether the column is read as text. As x1 or x2, one number makes it numeric."""
    has_numbers = column.is_numeric if is_in_feature_list else any(map(is_number, column.cells))
    return bool(column.cells) and not has_numbers


def _check_category(column: Column) -> None:
    if has_dates(column):
        raise LrvizError(
            f"{column.title} holds dates or times, such as “{column.cells[0]}”, which cannot be a "
            "feature. Add a column of numbers, such as the days since the first date."
        )
    if has_units(column):
        raise LrvizError(
            f"{column.title} holds numbers with a unit, such as “{column.cells[0][:30]}”. "
            "Remove the unit from the cells."
        )


def _with_terms(
    choice: ColumnSelection, layout: Layout, table: Table, options: TableOptions
) -> ColumnSelection:
    """Add the categories, their references and the interactions."""
    features, is_in_feature_list = choice.features, options.features is not None

    def feature_called(name: ColumnName, purpose: str) -> Column:
        if (column := find_column(layout, name)) not in features:
            raise LrvizError(
                f"{column.title} is given {purpose}, but the features are {listed(features)}."
            )
        return column

    named = [
        name for name in options.categorical or () if find_column(layout, name) != choice.label
    ]
    categorical = {feature_called(name, "as categorical").index for name in named}
    for column in features:
        if column.index not in categorical and _is_text(column, is_in_feature_list):
            _check_category(column)
            categorical.add(column.index)
        elif is_in_feature_list and column.index in table.declared.nominal:
            categorical.add(column.index)
    references = {}
    for name, level in (options.reference or {}).items():
        if (column := feature_called(name, "a reference level")).index not in categorical:
            raise LrvizError(
                f"{column.title} is read as numbers, so it has no reference level. "
                "If the numbers are codes, name it after --categorical."
            )
        references[column.index] = level
    pairs = []
    for pair in options.interaction or ():
        a, b = (features.index(feature_called(name, "in an interaction")) for name in pair)
        pairs.append((a, b))
    return replace(
        choice,
        categorical=frozenset(categorical),
        references=references,
        interactions=distinct_pairs(pairs),
    )


def _no_features(outcome: Column, free: Sequence[Column]) -> LrvizError:
    message = f"It has no column of numbers or categories besides the label, {outcome.title}."
    if dates := [column for column in free if has_dates(column)]:
        message += f" The dates in {listed(dates)} cannot be a feature."
    elif constants := [column for column in free if column.value_count == 1]:
        message += f" A constant, such as {constants[0].title}, cannot be a feature."
    elif units := [column for column in free if has_units(column)]:
        message += f" Remove the unit from the cells of {listed(units)}."
    return LrvizError(message)


def choose_columns(layout: Layout, table: Table, options: TableOptions) -> ColumnSelection:
    _check_combination(options)
    names = _feature_names(options)
    takes_all = options.features is not None and [str(name).lower() for name in names] == [ALL]
    names = [] if takes_all else names
    given = {role: getattr(options, role) for role in ("label", *COUNT_ROLES)}
    given = {role: name for role, name in given.items() if name is not None}
    if not all(find_column(layout, name).is_in_use for name in (*names, *given.values())):
        # The user did not count the empty columns when giving these numbers.
        layout = replace(layout, columns=tuple(each for each in layout.columns if each.is_in_use))
    features = [find_column(layout, name) for name in names]
    roles = {role: find_column(layout, name) for role, name in given.items()}
    if options.features is not None and not (takes_all or features):
        raise LrvizError("Choose at least one feature.")
    if options.features is not None and len({each.index for each in features}) < len(features):
        twice = next(column for column in features if features.count(column) > 1)
        raise LrvizError(f"{twice.title} is in the list of features twice.")

    def unused() -> list[Column]:
        taken = {column.index for column in (*features, *roles.values())}
        return [each for each in layout.columns if each.is_in_use and each.index not in taken]

    def free() -> list[Column]:
        return [each for each in unused() if each.cells and not is_named_as_id(layout, each)]

    weights = [column for column in unused() if column.index == table.declared.count]
    if weights and roles.keys().isdisjoint(COUNT_ROLES):
        roles["count"] = weights[0]
    other_labels = None
    if roles.keys().isdisjoint(("label", "successes")):
        if not (candidates := free()):
            raise LrvizError("No column is left for the labels.")
        declared = [column for column in candidates if column.index == table.declared.label]
        roles["label"] = declared[0] if declared else guess_label(layout, candidates)
        other_labels = (
            ()
            if declared
            else tuple(other_likely_labels(table, layout, candidates, roles["label"]))
        )
    _check_roles(features, roles)

    counts = {role: roles[role] for role in COUNT_ROLES if role in roles}
    left_out = ""
    if takes_all:
        features, reasons = usable_features(table, layout, unused(), bool(counts))
        parts = (f"{listed(columns, FEATURES_NAMED)} ({why})" for why, columns in reasons.items())
        left_out = f"Left out: {'; '.join(parts)}." if reasons else ""
    elif not features:
        features = guess_features(table, layout, free(), bool(counts))
    choice = ColumnSelection(
        tuple(features), roles.get("label"), counts, left_out=left_out, other_labels=other_labels
    )
    if not features:
        raise _no_features(choice.outcome, free())
    NUMERIC.check_size(choice.feature_names, 1, 0)
    return _with_terms(choice, layout, table, options)
