"""Building a data set from the arguments of `Dataset`."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lrviz.api import arrays
from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.data import encoding
from lrviz.core.data.dataset import DEFAULT_FEATURE_NAMES, LabelledData
from lrviz.core.data.labels import LEFT_OUT, MISSING, Classes, find_classes, is_missing, label_key
from lrviz.core.data.schema import NUMERIC, Category, Schema
from lrviz.core.errors import MAX_POINTS, MAX_TERMS, LrvizError


@dataclass(frozen=True)
class ArrayOptions:
    """The options of `Dataset`, as lists. `cases` has counts, trials or failures, if given."""

    classes: list[object] | None
    feature_names: list[object] | None
    cases: Mapping[str, ArrayLike]
    categorical: list[object]
    reference: Mapping[object, object]
    interaction: list[tuple[object, object]]
    positive: list[object] | None
    missing: list[object]

    @property
    def has_successes(self) -> bool:
        return "trials" in self.cases or "failures" in self.cases

    def __post_init__(self) -> None:
        if len(self.cases) > 1:
            raise LrvizError("Give only one of counts, trials and failures.")
        if self.has_successes and (self.classes is not None or self.positive is not None):
            raise LrvizError(
                "With trials or failures, y has the successes, and the classes are “failure” and "
                "“success”. Leave out classes and positive."
            )


def _feature_names(X: ArrayLike, given: list[object] | None, count: int) -> tuple[str, ...]:
    if count > MAX_TERMS:
        raise LrvizError(f"X has {count:,} columns, and the limit is {MAX_TERMS} terms.")
    if given is None:
        return arrays.column_names(X) or DEFAULT_FEATURE_NAMES[:count]
    if len(given) != count:
        raise LrvizError(f"X has {count} feature(s), but {len(given)} feature names were given.")
    return tuple(map(str, given))


def _is_listed(column: NDArray[Any], missing: Sequence[object]) -> Flags:
    """Return which cells are among the values. None or NaN stands for every usual missing value."""
    keys, has_usual = set(map(label_key, missing)), any(map(is_missing, missing))
    if column.dtype.kind in "mM":
        return np.isnat(column) & has_usual
    if column.dtype.kind in "fiu":
        codes = np.array([key for key in keys if _is_number(key)], dtype=float)
        # A code such as −99.9 is rounded when it is stored with fewer bits.
        codes = codes.astype(column.dtype) if column.dtype.kind == "f" else codes
        return np.isin(column, codes) | (np.isnan(column) & has_usual)
    cells = list(map(str, ["" if cell is None else cell for cell in arrays.as_cells(column)]))
    listed = {c for c in set(cells) if label_key(c) in keys or (has_usual and is_missing(c))}
    return np.fromiter(map(listed.__contains__, cells), bool, len(cells))


def _is_number(text: str) -> bool:
    return not arrays.is_text(np.array([text]))


def _complete_rows(columns: Sequence[NDArray[Any]], missing: Sequence[object]) -> Ints:
    is_skipped = np.zeros(len(columns[0]), bool)
    for column in columns if missing else ():
        is_skipped |= _is_listed(column, missing)
    if is_skipped.any():
        warnings.warn(
            f"Skipped {is_skipped.sum():,} of {len(is_skipped):,} rows with a missing value. "
            f"The first is at index {is_skipped.argmax()}.",
            stacklevel=4,
        )
    return np.flatnonzero(~is_skipped)


def _counts(name: str, cells: NDArray[Any]) -> Ints:
    try:
        return encoding.as_counts(name, cells.astype(float))
    except (TypeError, ValueError, OverflowError) as error:
        raise LrvizError(f"The column “{name}” must hold whole numbers: {error}.") from error


def _classes(labels: list[object], rows: Ints, options: ArrayOptions) -> Classes:
    try:
        if options.positive is not None and options.classes is None:
            found = encoding.find_binary_classes(labels, options.positive)
        else:
            found = find_classes(labels, options.classes)
            if options.positive is not None:
                found = encoding.merge_classes(found, options.positive)
    except (TypeError, ValueError) as error:
        raise LrvizError(f"Labels and classes must be numbers or text: {error}.") from error
    if (found.index == MISSING).any():
        row = int((found.index == MISSING).argmax())
        raise LrvizError(f"The label at index {rows[row]} is missing: {labels[row]!r}.")
    if not found.names:
        raise LrvizError("The list of classes is empty.")
    if found.merges:
        warnings.warn(found.merge_message, stacklevel=4)
    return found


def _category(
    name: str,
    column: NDArray[Any],
    reference: object,
    rows: Ints,
    counts: Ints | None,
    declared: Sequence[str],
) -> tuple[Category, Ints]:
    rank = {key: k for k, key in enumerate(declared)}

    def order(levels: list[str]) -> list[str]:
        return sorted(levels, key=lambda level: rank.get(label_key(level), 0))

    try:
        cells = arrays.as_cells(column)
        category, index = encoding.encode_category(name, cells, reference, counts, order)
    except TypeError as error:
        raise LrvizError(f"The levels of “{name}” must be numbers or text: {error}.") from error
    arrays.check_levels_present(name, index, rows)
    return category, index


def _warn_if_mostly_numbers(name: str, category: Category) -> None:
    words = [level for level in category.levels if not _is_number(level)]
    if words and 2 * len(words) < len(category.levels):
        warnings.warn(
            f"The column “{name}” has numbers, but also the text “{words[0][:30]}”, so it was read "
            "as a category. If that is right, name the column in `categorical`. If the text means "
            "that a value is missing, name it in `missing`.",
            stacklevel=5,
        )


def _features(
    source: ArrayLike,
    columns: Sequence[NDArray[Any]],
    names: tuple[str, ...],
    rows: Ints,
    counts: Ints | None,
    options: ArrayOptions,
) -> tuple[Floats, Schema]:
    def position(feature: object, option: str) -> int:
        if isinstance(feature, Integral) and 1 <= int(feature) <= len(names):
            arrays.check_column_number(source, int(feature), option)
            return int(feature) - 1
        return encoding.feature_index(names, feature, option)

    NUMERIC.check_size(names, 1, len(rows))
    coded = {position(feature, "categorical") for feature in options.categorical}
    references = {position(key, "reference"): level for key, level in options.reference.items()}
    pairs = [
        (position(a, "interaction"), position(b, "interaction")) for a, b in options.interaction
    ]
    X, declared = np.empty((len(rows), len(names))), arrays.declared_levels(source)
    categories: list[Category | None] = []
    for j, (name, whole) in enumerate(zip(names, columns, strict=True)):
        column, category = whole if len(rows) == len(whole) else whole[rows], None
        if j in coded or arrays.is_text(column):
            category, X[:, j] = _category(
                name, column, references.get(j), rows, counts, declared.get(j, ())
            )
            if j not in coded:
                _warn_if_mostly_numbers(name, category)
        elif j in references:
            raise LrvizError(
                f"“{name}” holds numbers, so it has no reference level. If they are codes, name "
                "the column in `categorical`."
            )
        else:
            X[:, j] = arrays.as_numbers(name, column, j + 1, rows)
        categories.append(category)
    return X, Schema(tuple(categories), encoding.distinct_pairs(pairs))


def _name_of(values: ArrayLike, default: str) -> str:
    return (arrays.column_names(values) or [default])[0]


def dataset_from(X: ArrayLike, y: ArrayLike, options: ArrayOptions) -> LabelledData:
    columns = arrays.as_columns(X)
    names, size = _feature_names(X, options.feature_names, len(columns)), len(columns[0])
    if not size:
        raise LrvizError("There are no points.")
    if size > MAX_POINTS:
        raise LrvizError(f"There are {size:,} points, and the limit is {MAX_POINTS:,}.")
    labels = arrays.as_vector("y", y, size, "count" if options.has_successes else "label")
    cases = {
        _name_of(values, option): arrays.as_vector(option, values, size, "count")
        for option, values in options.cases.items()
    }
    rows, counts = _complete_rows([*columns, labels, *cases.values()], options.missing), None
    for name, cells in cases.items():
        counts = _counts(name, cells[rows])
        if options.has_successes:
            successes = _counts(_name_of(y, "y"), labels[rows])
            if "trials" in options.cases:
                counts = encoding.failures_of(_name_of(y, "y"), successes, name, counts)
            counts = counts + successes
            successes = successes[counts > 0]
        rows, counts = rows[counts > 0], counts[counts > 0]
    if not len(rows):
        raise LrvizError("There are no points: every row has a missing value or a count of 0.")

    if options.has_successes and counts is not None:
        features, schema = _features(X, columns, names, rows, counts, options)
        dataset = LabelledData.of_successes(features, successes, counts - successes, names, schema)
    else:
        found = _classes(labels[rows].tolist(), rows, options)
        kept = found.index != LEFT_OUT
        counts = None if counts is None else counts[kept]
        features, schema = _features(X, columns, names, rows[kept], counts, options)
        dataset = LabelledData.of(features, found.index[kept], found.names, names, schema, counts)
        pairs = zip(found.names, found.values, strict=True)
        dataset = replace(dataset, given_labels={k: label for k, label in pairs if label != k})
    return replace(dataset, label_name=_name_of(y, "")).as_measured()
