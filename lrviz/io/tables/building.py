"""Building the data set from the cells of the chosen columns."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.encoding import encode_category
from lrviz.core.data.labels import Classes, find_classes, group_labels, label_key
from lrviz.core.data.schema import Category, Schema
from lrviz.core.errors import LrvizError
from lrviz.io.tables.cells import Cells
from lrviz.io.tables.column_kinds import listed
from lrviz.io.tables.column_selection import ColumnSelection
from lrviz.io.tables.layout import Column
from lrviz.io.tables.table import Declarations
from lrviz.training.analysis.diagnostics import TWO_CLASSES_NEEDED


def in_code_order(names: Iterable[str], value_labels: Mapping[str, str]) -> list[str]:
    """Sort value labels by their codes. With no value labels, the order is kept."""
    code_of = {label_key(name): code for code, name in value_labels.items()}
    by_code = {code_of.get(label_key(name), name): name for name in names}
    if not value_labels:
        return list(by_code.values())
    return [by_code[code] for codes in group_labels(by_code).values() for code in codes]


def name_of_code(given: object, value_labels: Mapping[str, str]) -> object:
    """Return the name for a class or level that the user gave by its code."""
    if label_key(given) in map(label_key, value_labels.values()):
        return given
    return value_labels.get(label_key(given), given)


def classes_in(
    cells: Cells,
    label: Column,
    declared: Declarations,
    wanted: Sequence[object] | None,
    apart: Collection[str],
    limit: int,
) -> Classes:
    """Find at least two classes. `wanted`, `apart` and `limit` are as in `find_classes`."""
    names = declared.value_labels.get(label.index, {})
    if wanted is not None:
        kept: Sequence[object] | None = [name_of_code(each, names) for each in wanted]
    else:
        kept = in_code_order(group_labels(cells.labels), names) if names else None
    classes = find_classes(cells.labels, kept, apart, limit)
    if wanted is not None and len(wanted) < 2:
        message = f"{TWO_CLASSES_NEEDED} The list of classes has {len(wanted)}."
        raise LrvizError(f"{message} {classes.merge_message}".strip())
    if len(classes.names) < 2:
        held = f"only “{classes.names[0][:40]}”" if classes.names else "no labels"
        message = f"{TWO_CLASSES_NEEDED} The usable rows have {held} in {label.title}."
        skipped = cells.skips.account if cells.skips.count else ""
        raise LrvizError(" ".join(filter(None, (message, classes.merge_message, skipped))))
    return classes


def _encoded(
    name: str, cells: list[str], cases: Ints | None, reference: object, names: Mapping[str, str]
) -> tuple[Category, Ints]:
    given = None if reference is None else name_of_code(reference, names)
    return encode_category(name, cells, given, cases, lambda levels: in_code_order(levels, names))


def _features(
    cells: Cells, choice: ColumnSelection, declared: Declarations, used: Flags
) -> tuple[Floats, Schema]:
    X = np.empty((np.count_nonzero(used), len(choice.features)))
    cases = None if cells.cases is None else cells.cases[used]
    categories: list[Category | None] = []
    for feature, column in enumerate(choice.features):
        category = None
        if column.index in choice.categorical:
            category, X[:, feature] = _encoded(
                column.name or column.title,
                list(compress(cells.parsed.texts[column.index], used.tolist())),
                cases,
                choice.references.get(column.index),
                declared.value_labels.get(column.index, {}),
            )
        else:
            X[:, feature] = cells.parsed.numbers[column.index][used]
        categories.append(category)
    return X, Schema(tuple(categories), choice.interactions)


def build_dataset(
    cells: Cells,
    choice: ColumnSelection,
    declared: Declarations,
    classes: Classes | None,
    used: Flags,
) -> LabelledData:
    """Build the data set from the `used` rows. `classes` is None for a table of successes."""
    cases = None if cells.cases is None else cells.cases[used]
    if classes:
        X, schema = _features(cells, choice, declared, used)
        labels = classes.index[used]
        dataset = LabelledData.of(X, labels, classes.names, choice.feature_names, schema, cases)
    else:
        assert cells.successes is not None and cases is not None
        successes = cells.successes[used]
        for outcome, counts in (("successes", successes), ("failures", cases - successes)):
            if not counts.any():
                raise LrvizError(
                    f"{TWO_CLASSES_NEEDED} By {listed(list(choice.counts.values()))}, the usable "
                    f"rows have no {outcome}."
                )
        X, schema = _features(cells, choice, declared, used)
        names = choice.feature_names
        dataset = LabelledData.of_successes(X, successes, cases - successes, names, schema)
    return replace(dataset, label_name=choice.outcome.name or choice.outcome.title).as_measured()
