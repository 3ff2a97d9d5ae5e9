"""The user's points and labels."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lrviz.core import dataset
from lrviz.core.arrays import Floats
from lrviz.core.errors import LrvizError
from lrviz.core.labels import LEFT_OUT, MISSING, find_classes
from lrviz.io.files import PathLike
from lrviz.io.tables.table import Request


def as_features(X: ArrayLike) -> Floats:
    """A fresh (m, n) array."""
    try:
        if np.iscomplexobj(X):
            raise TypeError("they are complex")
        features = np.array(X, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise LrvizError(f"X must be a table of real numbers: {error}.") from error
    if features.ndim == 1:
        features = features[:, None]
    if features.ndim != 2 or features.shape[1] not in (1, 2):
        raise LrvizError(f"X must have shape (m,), (m, 1) or (m, 2), not {features.shape}.")
    dataset.check_points(features)
    return features


def _as_labels(y: ArrayLike, point_count: int) -> list[object]:
    labels = np.array(y, dtype=object)
    if labels.shape not in [(point_count,), (point_count, 1)]:
        raise LrvizError(
            f"y must hold one label for each of the {point_count:,} points, "
            f"but its shape is {labels.shape}."
        )
    return labels.ravel().tolist()


def _as_feature_names(X: Any, names: Iterable[object] | None, count: int) -> tuple[str, ...] | None:
    if names is None:
        carried = list(getattr(X, "columns", [getattr(X, "name", None)]))
        return tuple(carried) if all(isinstance(name, str) for name in carried) else None
    given = (names,) if isinstance(names, str) else tuple(map(str, names))
    if len(given) != count:
        raise LrvizError(f"X has {count} feature(s), but {len(given)} feature names were given.")
    return given


def label_array(classes: Sequence[str], given: Mapping[str, object]) -> NDArray[Any]:
    """Each class's label as it was given."""
    values = [given.get(name, name) for name in classes]
    # NumPy would turn a mixture of numbers and words into words.
    return np.array(values, dtype=object if len(set(map(type, values))) > 1 else None)


class Dataset:
    """Points with one or two features, and a label for each.

    `X` and `y` are arrays, lists or data frames. `classes` keeps only those classes, in that
    order; with two, the last is the positive one.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: Iterable[object] | None = None,
        feature_names: Iterable[object] | None = None,
    ) -> None:
        features = as_features(X)
        if not len(features):
            raise LrvizError("There are no points.")
        labels = _as_labels(y, len(features))
        try:
            found = find_classes(labels, None if classes is None else list(classes))
        except TypeError as error:
            raise LrvizError(f"Labels and classes must be numbers or text: {error}.") from error
        if (found.index == MISSING).any():
            row = int((found.index == MISSING).argmax())
            raise LrvizError(f"The label at index {row} is missing: {labels[row]!r}.")
        if not found.names:
            raise LrvizError("The list of classes is empty.")
        kept = found.index != LEFT_OUT
        names = _as_feature_names(X, feature_names, features.shape[1])
        points = dataset.Dataset.of(features[kept], found.index[kept], found.names, names)
        pairs = zip(found.names, found.values, strict=True)
        self._adopt(replace(points, given_labels={name: y for name, y in pairs if y != name}))

    def _adopt(self, points: dataset.Dataset) -> None:
        points.X.flags.writeable = False
        self._dataset = points

    @property
    def X(self) -> Floats:
        """(m, n), read-only."""
        return self._dataset.X

    @property
    def y(self) -> NDArray[Any]:
        """(m,) labels, as they were given."""
        return label_array(self.classes, self._dataset.given_labels)[self._dataset.labels]

    @property
    def classes(self) -> list[str]:
        return list(self._dataset.classes)

    @property
    def feature_names(self) -> list[str]:
        return list(self._dataset.feature_names)

    def __len__(self) -> int:
        return len(self._dataset)

    def __repr__(self) -> str:
        return (
            f"<Dataset: {len(self)} points, features {self.feature_names}, classes {self.classes}>"
        )


def read_table(
    path: PathLike,
    x1: str | int | None = None,
    x2: str | int | None = None,
    label: str | int | None = None,
    classes: Iterable[object] | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Columns are header names or numbers from 1. Skipped or suspect rows raise a warning."""
    from lrviz.io.tables.reader import import_table  # Slow to load, and often not needed.

    wanted = None if classes is None else list(classes)
    imported = import_table(path, Request(x1, x2, label, wanted, sheet))
    for warning in imported.warnings:
        warnings.warn(warning.message, stacklevel=2)
    data = Dataset.__new__(Dataset)
    data._adopt(imported.dataset)
    return data
