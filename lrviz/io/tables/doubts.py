"""Signs that a table was not read as the user meant it, and the options that would help."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.labels import class_name, label_key
from lrviz.io.tables.column_kinds import folded, is_named_as_id, is_row_number, listed
from lrviz.io.tables.column_selection import ColumnSelection
from lrviz.io.tables.guessing import is_named_as_outcome
from lrviz.io.tables.layout import Column, Layout
from lrviz.io.tables.missing import suspect_levels, suspect_numbers
from lrviz.io.tables.numbers import readings, whole_number
from lrviz.training.diagnosis import Diagnosis, Remedy

_COUNT_NAME = re.compile(
    r"counts?|cnt|freq\w*|n|num|number|cases|total|f|fw|anzahl|häufigkeit|effectifs?|frecuencia"
    r"|(number|no\.?|n)[ _.](of .*|cases|people|obs)"
)
_TRIALS_NAME = re.compile(
    r"n|m|num|number|total|cases|size|(.*[ _.]|n)?(trials|total|tested|exposed|treated|attempts"
    r"|subjects|at risk)|gesamt"
)
_SUCCESSES_NAME = re.compile(
    r"y|r|k|(.*[ _.]|n|num)?(yes|success(es)?|events|dead|deaths|died|killed|positive|cases|cured"
    r"|survived|passed|admitted|germinated)"
)
_OPPOSITES = {
    "yes": "no",
    "success": "failure",
    "successes": "failures",
    "dead": "alive",
    "survived": "died",
    "cases": "controls",
    "ncases": "ncontrols",
    "positive": "negative",
    "passed": "failed",
    "pass": "fail",
    "admitted": "rejected",
    "ja": "nein",
}
OTHER_LABELS_NAMED = 3


@dataclass(frozen=True)
class Doubt:
    """A warning about how a table was read.

    `advice` names the flags to give. Each of the `offers` has changes to the TableOptions.
    """

    code: str
    finding: str
    advice: str
    offers: tuple[Remedy, ...] = ()

    @property
    def diagnosis(self) -> Diagnosis:
        return Diagnosis(self.code, f"{self.finding} {self.advice}".strip())


def _flags(columns: Mapping[str, Column]) -> str:
    names = {role: column.name or str(column.index + 1) for role, column in columns.items()}
    return " ".join(
        f"--{role} {name}" if shlex.quote(name) == name else f'--{role} "{name}"'
        for role, name in names.items()
    )


def _offer(title: str, columns: Mapping[str, Column]) -> Remedy:
    return Remedy(title, {role: column.index + 1 for role, column in columns.items()})


def guessed_label(choice: ColumnSelection) -> Iterator[Doubt]:
    if not choice.other_labels:
        return
    other_labels = [column for column in choice.other_labels if column.cells][:OTHER_LABELS_NAMED]
    finding = f"The label is a guess: {choice.outcome.title}."
    if empty := [column for column in choice.other_labels if not column.cells]:
        finding += f" It may be {empty[0].title}, but that column is empty."
    if other_labels:
        finding += f" {listed(other_labels)} {'is' if len(other_labels) == 1 else 'are'} as likely."
    offers = tuple(_offer(f"Predict {each.title}", {"label": each}) for each in other_labels)
    yield Doubt("columns-guessed", finding, "Choose the label with --label.", offers)


# Counts


def _count_values(rows: Sequence[Sequence[str]], column: Column) -> list[int] | None:
    """Return the column's values if they could all be counts."""
    values = []
    for row in rows:
        if (value := whole_number(row[column.index])) is None or value < 0:
            return None
        values.append(value)
    return values


def _distinct_row_count(rows: Sequence[Sequence[str]], columns: Sequence[Column]) -> int:
    return len({tuple(row[column.index] for column in columns) for row in rows})


def _frequency_column(
    layout: Layout,
    choice: ColumnSelection,
    rows: Sequence[Sequence[str]],
    integer_columns: Sequence[Column],
) -> Column | None:
    """Return a likely column of counts, or None.

    In a frequency table, each combination of the other features has one row for each class.
    """
    label = choice.outcome
    filled = [each for each in layout.columns if each.cells and not is_named_as_id(layout, each)]
    candidates = [each for each in integer_columns if each in filled and not is_row_number(each)]
    for column in sorted(candidates, key=lambda c: (not _is_named(_COUNT_NAME, c), -c.index)):
        is_named = _is_named(_COUNT_NAME, column)
        # A designed experiment has the same shape, with a measurement in place of the count.
        may_be_measured = column in choice.features and not (
            choice.other_labels is not None and is_named_as_outcome(label)
        )
        is_last = column is filled[-1] and column is not label
        if not is_named and (not is_last or label.value_count > 2 or may_be_measured):
            continue
        others = [each for each in filled if each is not column]
        chosen = [each for each in (*choice.features, label) if each is not column]
        for keys in (others, chosen) if is_named else (others,):
            if len(keys) < 2 or _distinct_row_count(rows, keys) < len(rows):
                continue
            classes = keys[-1] if column is label else label
            groups = _distinct_row_count(rows, [each for each in keys if each is not classes])
            is_full_grid = groups * _distinct_row_count(rows, [classes]) == len(rows) > groups > 1
            # Empty combinations may be absent, but a quarter of the rows must repeat a group.
            if is_full_grid or (is_named and 4 * groups <= 3 * len(rows)):
                return column
    return None


def _is_named(pattern: re.Pattern[str], column: Column) -> bool:
    return bool(pattern.fullmatch(folded(column.name)))


def _binomial_columns(
    choice: ColumnSelection, integer_columns: Mapping[Column, list[int]]
) -> dict[str, Column] | None:
    """Return columns of successes and of trials or failures."""
    label = choice.outcome
    found: list[tuple[bool, dict[str, Column]]] = []
    for (column, values), (other, totals) in permutations(integer_columns.items(), 2):
        # With only 0 and 1, each row is one case.
        if max(values) < 2 or (column is not label and not _is_named(_SUCCESSES_NAME, column)):
            continue
        if choice.other_labels is None and column in choice.features and other in choice.features:
            continue
        if _OPPOSITES.get(folded(column.name)) == folded(other.name):
            return {"successes": column, "failures": other}
        if values == totals or any(map(int.__gt__, values, totals)) or is_row_number(other):
            continue
        reaches_total = any(map(int.__eq__, values, totals))
        is_constant = len(set(totals)) == 1 and 2 * max(values) >= totals[0]
        is_named = _is_named(_TRIALS_NAME, other)
        if column is label:
            is_varied = len(set(values)) >= 4 and 2 * len(set(values)) > len(values)
            is_likely = (is_named or is_constant) and (is_varied or reaches_total)
            is_likely |= is_named and is_constant
            # Among many columns of integers, one is often below another by chance.
            is_likely |= is_varied and reaches_total and len(integer_columns) <= 4
        else:
            is_likely = is_named and len(values) <= 100  # Grouped tables are short.
        if is_likely:
            found.append((is_named or is_constant, {"successes": column, "trials": other}))
    return max(found, key=lambda each: each[0])[1] if found else None


def _has_proportions(column: Column) -> bool:
    values = [min(found.values()) for cell in column.cells if (found := readings(cell))]
    if all("%" in cell for cell in column.cells):
        values = [value / 100 for value in values]
    inside = {value for value in values if 0 < value < 1}
    return column.is_numeric and len(inside) >= 2 and min(values) >= 0 and max(values) <= 1


def _has_a_class_for_each_row(choice: ColumnSelection) -> bool:
    label = choice.outcome
    is_meant = choice.other_labels is None or _is_named(_SUCCESSES_NAME, label)
    return is_meant and label.value_count >= 5 and 3 * label.value_count > 2 * len(label.cells)


def unused_counts(layout: Layout, choice: ColumnSelection) -> Iterator[Doubt]:
    if choice.counts:
        return
    label = choice.outcome
    chosen = (*choice.features, label)
    rows = [row for row in layout.head if all(row[column.index] for column in chosen)]
    numeric = [column for column in layout.columns if column.is_numeric][-40:] if rows else []
    integer_columns = {
        column: values for column in numeric if (values := _count_values(rows, column))
    }
    if columns := _binomial_columns(choice, integer_columns):
        successes, total = (column.title for column in columns.values())
        relation = "out of" if "trials" in columns else "against"
        finding = f"{successes} looks like a number of successes, {relation} {total}."
        offer = _offer(f"Use {successes} {relation} {total}", columns)
        advice = f"If it is, give {_flags(columns)} and no --label."
        yield Doubt("counts-unused", finding, advice, (offer,))
    elif len(rows) >= 4 and (
        count := _frequency_column(layout, choice, rows, list(integer_columns))
    ):
        finding = f"{count.title} looks like a count of cases, but each row was used as one case."
        offer = _offer(f"Use {count.title} as the count", {"count": count})
        advice = f"If it is a count, give {_flags({'count': count})}."
        yield Doubt("counts-unused", finding, advice, (offer,))
    elif _has_proportions(label):
        finding = (
            f"{label.title} looks like proportions, which are not classes. "
            "lrviz needs a column of successes and a column of trials."
        )
        yield Doubt("counts-unused", finding, "Give them as --successes and --trials.")
    elif label in integer_columns and _has_a_class_for_each_row(choice):
        finding = f"Nearly every row has its own value of {label.title}, as a count would."
        advice = "If it counts successes, give --successes with --trials or --failures."
        yield Doubt("counts-unused", finding, advice)


# Missing values


def suspect_values(
    dataset: LabelledData, choice: ColumnSelection, classes: Mapping[str, int]
) -> Iterator[Doubt]:
    """Look for missing-value codes. `classes` has the number of rows with each label."""
    found: dict[str, list[Column]] = {}
    for feature, column in enumerate(choice.features):
        values = dataset.X[:, feature]
        if category := dataset.schema.category(feature):
            sizes = np.bincount(values.astype(np.intp), dataset.points.counts).tolist()
            codes = suspect_levels(dict(zip(category.levels, sizes, strict=True)))
            # As a level, "None" usually means that there is none of something.
            codes = [code for code in codes if label_key(code) != "none"]
        else:
            codes = [class_name(code) for code in suspect_numbers(values)]
        for code in codes:
            found.setdefault(code, []).append(column)
    for code in suspect_levels(classes):
        found.setdefault(code, []).append(choice.outcome)
    for code, columns in found.items():
        yield Doubt(
            "suspect-missing",
            f"“{code}” in {listed(columns, 5)} may mean a missing value, but was used as data.",
            f"Give --missing={code} to skip those rows.",
            (Remedy(f"Treat “{code}” as missing", {"missing": [code]}),),
        )
