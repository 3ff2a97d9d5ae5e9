"""Turning the user's options into the role of each column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from lrviz.core.data.recipe import COUNT_ROLES, LABEL
from lrviz.core.errors import LrvizError
from lrviz.io.tables.column_kinds import has_dates, has_units, is_named_as_id
from lrviz.io.tables.columns import Column, find_column, listed
from lrviz.io.tables.guessing import (
    follows_from_counts,
    guess_features,
    guess_label,
    other_likely_labels,
    why_no_feature,
)
from lrviz.io.tables.options import ColumnName, TableOptions

FEATURES_NAMED = 8
NOT_CHOSEN = "not chosen by default"


@dataclass(frozen=True)
class ColumnSelection:
    """The columns that are used, and how.

    `counts` has a column for each of the COUNT_ROLES in use. With successes there is no label.
    `interactions` uses positions in `features`. `left_out` has the reason for each column that
    lrviz itself passed over. `other_labels` is None unless lrviz guessed the label. Then it has the
    columns that were as likely a choice. `are_features_named` says that the user listed them.
    """

    features: tuple[Column, ...]
    label: Column | None
    counts: Mapping[str, Column] = field(default_factory=dict)
    left_out: Mapping[Column, str] = field(default_factory=dict)
    other_labels: tuple[Column, ...] | None = None
    are_features_named: bool = False
    categorical: frozenset[Column] = frozenset()
    references: Mapping[Column, object] = field(default_factory=dict)
    interactions: tuple[tuple[int, int], ...] = ()

    @property
    def outcome(self) -> Column:
        return self.label or self.counts["successes"]

    @property
    def roles(self) -> dict[str, Column]:
        """The columns that say what happened, by their role."""
        return {**({LABEL: self.label} if self.label else {}), **self.counts}

    @property
    def numeric(self) -> list[Column]:
        return [column for column in self.features if column not in self.categorical]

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

    @property
    def left_out_note(self) -> str:
        groups: dict[str, list[Column]] = {}
        for column, reason in self.left_out.items():
            groups.setdefault(reason, []).append(column)
        parts = (f"{listed(columns, FEATURES_NAMED)} ({why})" for why, columns in groups.items())
        return f"Left out: {'; '.join(parts)}." if groups else ""


def _check_roles(features: Sequence[Column], roles: Mapping[str, Column]) -> None:
    taken = dict.fromkeys(features, "a feature")
    for role, column in roles.items():
        if column in taken:
            raise LrvizError(f"{column.title} cannot be both {taken[column]} and the {role}.")
        taken[column] = f"the {role}"


def _check_is_measurable(column: Column) -> None:
    if has_dates(column):
        raise LrvizError(
            f"{column.title} holds dates or times, such as “{column.sample[0]}”, which cannot be a "
            "feature. Add a column of numbers, such as the days since the first date, or make "
            "each value a level (--categorical)."
        )
    if has_units(column):
        raise LrvizError(
            f"{column.title} holds numbers with a unit, such as “{column.sample[0][:30]}”. "
            "Remove the unit from the cells."
        )


def _with_terms(
    choice: ColumnSelection, columns: Sequence[Column], options: TableOptions
) -> ColumnSelection:
    """Add the categories, their references and the interactions."""
    features = choice.features

    def feature_called(name: ColumnName, purpose: str) -> Column:
        if (column := find_column(columns, name)) not in features:
            raise LrvizError(
                f"{column.title} is given {purpose}, but the features are {listed(features)}."
            )
        return column

    codes = (
        name for name in options.categorical or () if find_column(columns, name) != choice.label
    )
    categorical = {feature_called(name, "as categorical") for name in codes}
    numeric = {feature_called(name, "as numeric") for name in options.numeric or ()}
    for column in features:
        if column in categorical and column in numeric:
            raise LrvizError(f"{column.title} cannot be both categorical and numeric.")
        if column not in categorical | numeric and column.size and not column.is_numeric:
            _check_is_measurable(column)
            categorical.add(column)
    references = {}
    for name, level in (options.reference or {}).items():
        if (column := feature_called(name, "a reference level")) not in categorical:
            raise LrvizError(
                f"{column.title} holds numbers, so it has no reference level. "
                "If the numbers are codes, name it with --categorical."
            )
        references[column] = level
    pairs: dict[frozenset[int], tuple[int, int]] = {}
    for pair in options.interaction or ():
        a, b = (features.index(feature_called(name, "in an interaction")) for name in pair)
        pairs.setdefault(frozenset([a, b]), (a, b))
    return replace(
        choice,
        categorical=frozenset(categorical),
        references=references,
        interactions=tuple(pairs.values()),
    )


def _no_features(outcome: Column, free: Sequence[Column]) -> LrvizError:
    message = f"It has no column of numbers or categories besides the label, {outcome.title}."
    if dates := [column for column in free if has_dates(column)]:
        message += f" The dates in {listed(dates)} cannot be a feature."
    elif constants := [column for column in free if column.value_count == 1]:
        message += f" A constant, such as {constants[0].title}, cannot be a feature."
    elif units := [column for column in free if has_units(column)]:
        message += f" Remove the unit from the cells of {listed(units)}."
    if outcome.has_numbers and outcome.value_count == outcome.size:
        message += " If the table counts cases, name those columns (--successes, --trials)."
    return LrvizError(message)


def choose_columns(columns: Sequence[Column], options: TableOptions) -> ColumnSelection:
    names = options.feature_names
    given = {role: getattr(options, role) for role in (LABEL, *COUNT_ROLES)}
    given = {role: name for role, name in given.items() if name is not None}
    if not all(find_column(columns, name).is_in_use for name in (*names, *given.values())):
        # The user did not count the empty columns when giving these numbers.
        columns = [column for column in columns if column.is_in_use]
    features = [find_column(columns, name) for name in names]
    roles = {role: find_column(columns, name) for role, name in given.items()}
    if options.features is not None and len(set(features)) < len(features):
        twice = next(column for column in features if features.count(column) > 1)
        raise LrvizError(f"{twice.title} is in the list of features twice.")

    def unused() -> list[Column]:
        taken = {*features, *roles.values()}
        return [column for column in columns if column.is_in_use and column not in taken]

    def free() -> list[Column]:
        return [each for each in unused() if each.size and not is_named_as_id(columns, each)]

    if roles.keys().isdisjoint(COUNT_ROLES) and not options.is_as_is("counts-unused"):
        weights = [column for column in unused() if column.declared.is_count]
        roles |= {"count": weights[0]} if weights else {}
    other_labels = None
    if roles.keys().isdisjoint((LABEL, "successes")):
        if not (candidates := free()):
            raise LrvizError("No column is left for the labels.")
        if declared := [column for column in candidates if column.declared.is_label]:
            roles[LABEL] = declared[0]
        else:
            roles[LABEL] = guess_label(candidates)
            other_labels = tuple(other_likely_labels(columns, candidates, roles[LABEL]))
    _check_roles(features, roles)

    counts = {role: roles[role] for role in COUNT_ROLES if role in roles}
    left_out = {}
    if not features:
        # In a table of counts, each row may well have its own level.
        may_be_id = not counts and len(unused()) > 1
        reasons = {column: why_no_feature(columns, column, may_be_id) for column in unused()}
        reasons |= {column: "weights" for column in unused() if column.declared.is_count}
        restated = [column for column in unused() if follows_from_counts(column, counts)]
        reasons |= dict.fromkeys(restated, "given by the counts")
        # These would give the label away.
        origins = {index for column in roles.values() for index in column.origins or ()}
        giveaways = [each for each in unused() if origins & {each.index, *(each.origins or ())}]
        reasons |= dict.fromkeys(giveaways, "the label is computed from it")
        restated += giveaways
        if options.takes_all:
            features = [column for column, reason in reasons.items() if not reason]
        else:
            features = guess_features(
                columns, [each for each in free() if each not in restated], bool(counts)
            )
        left_out = {column: reasons[column] or NOT_CHOSEN for column in unused()}
    choice = ColumnSelection(
        tuple(features), roles.get(LABEL), counts, left_out, other_labels, bool(names)
    )
    if not features:
        raise _no_features(choice.outcome, free())
    return _with_terms(choice, columns, options)
