"""The user's points and labels."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lrviz.api.arrays import as_features, as_labels, as_list, column_names
from lrviz.core.arrays import Floats
from lrviz.core.data import dataset
from lrviz.core.data.labels import LEFT_OUT, MISSING, find_classes
from lrviz.core.errors import LrvizError
from lrviz.io.files import PathLike
from lrviz.io.tables.table import TableOptions


def _as_feature_names(X: Any, names: Iterable[object] | None, count: int) -> tuple[str, ...] | None:
    listed = [names] if isinstance(names, str) else as_list("feature_names", names)
    if listed is None:
        return column_names(X)
    if len(listed) != count:
        raise LrvizError(f"X has {count} feature(s), but {len(listed)} feature names were given.")
    return tuple(map(str, listed))


def label_array(classes: Sequence[str], given: Mapping[str, object]) -> NDArray[Any]:
    """Return the label of each class, as the user gave it."""
    values = [given.get(name, name) for name in classes]
    # NumPy would turn a mixture of numbers and strings into strings.
    return np.array(values, dtype=object if len(set(map(type, values))) > 1 else None)


class Dataset:
    """A set of points with one or two features, and a label for each point.

    `X` and `y` are arrays, lists or data frames. `classes` keeps only those classes, in that
    order; with two, the last is the positive one.
    """

    # The names in the data frame that X came from, which `feature_names` may have replaced.
    _columns: tuple[str, ...] | None = None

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
        dataset.check_points(features)
        labels = as_labels(y, len(features))
        try:
            found = find_classes(labels, as_list("classes", classes))
        except (TypeError, ValueError) as error:
            raise LrvizError(f"Labels and classes must be numbers or text: {error}.") from error
        if (found.index == MISSING).any():
            row = int((found.index == MISSING).argmax())
            raise LrvizError(f"The label at index {row} is missing: {labels[row]!r}.")
        if not found.names:
            raise LrvizError("The list of classes is empty.")
        if found.merges:
            warnings.warn(found.merge_message, stacklevel=2)
        kept = found.index != LEFT_OUT
        names = _as_feature_names(X, feature_names, features.shape[1])
        points = dataset.LabelledData.of(features[kept], found.index[kept], found.names, names)
        pairs = zip(found.names, found.values, strict=True)
        given = {name: label for name, label in pairs if label != name}
        self._dataset = replace(points, given_labels=given).as_measured()
        self._columns = column_names(X)

    @property
    def X(self) -> Floats:
        """The features, as a read-only array of shape (m, n)."""
        X = self._dataset.X.view()
        X.flags.writeable = False
        return X

    @property
    def y(self) -> NDArray[Any]:
        """The labels as they were given, with shape (m,)."""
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
    """Read a Dataset from a file. Skipped or suspect rows raise a warning.

    Give a column by its header name or by its number, counting from 1.
    """
    from lrviz.io.tables.reader import import_table  # Slow to load, and often not needed.

    if hasattr(path, "columns"):
        raise LrvizError("read_table reads a file. For a data frame, use lrviz.Dataset(X, y).")
    imported = import_table(path, TableOptions(x1, x2, label, as_list("classes", classes), sheet))
    for warning in imported.warnings:
        warnings.warn(warning.message, stacklevel=2)
    data = Dataset.__new__(Dataset)
    data._dataset = imported.dataset
    return data
