"""The user's points and labels."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lrviz.api.arguments import as_list, errors_for_python, table_options, with_keywords
from lrviz.api.display import dataset_html, dataset_png
from lrviz.api.from_arrays import import_arrays
from lrviz.core.arrays import Ints
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.schema import Schema
from lrviz.core.errors import LrvizError
from lrviz.io.files import PathLike
from lrviz.io.samples import find_sample
from lrviz.io.tables.builder import ImportedTable
from lrviz.io.tables.formats.frames import column_names
from lrviz.io.tables.options import ColumnName


def levels_of(names: Sequence[str], schema: Schema) -> dict[str, list[str]]:
    pairs = zip(names, schema.categories, strict=False)
    return {name: list(category.levels) for name, category in pairs if category}


def references_of(names: Sequence[str], schema: Schema) -> dict[str, str]:
    pairs = zip(names, schema.categories, strict=False)
    return {name: category.levels[category.reference] for name, category in pairs if category}


def label_array(classes: Sequence[str], given: Mapping[str, object]) -> NDArray[Any]:
    """Return the label of each class, as the user gave it."""
    values = [given.get(name, name) for name in classes]
    # NumPy would turn a mixture of numbers and strings into strings.
    return np.array(values, dtype=object if len(set(map(type, values))) > 1 else None)


def _warn_about(imported: ImportedTable) -> None:
    messages = (imported.choice.left_out_note, *(each.message for each in imported.warnings))
    for message in filter(None, messages):
        warnings.warn(with_keywords(message), stacklevel=3)


class Dataset:
    """A set of points with any number of features, and a label for each point.

    `X` and `y` are arrays, lists or data frames. `classes` keeps only those classes, in that
    order; with two, the last is the positive one. A column of text is a category, as is one that
    `categorical` names. With `counts`, each row stands for that many cases. With `trials` or
    `failures`, `y` has the number of successes. Rows with a value in `missing` are skipped.
    `define` computes more columns, which are features too unless `features` chooses among them all.
    If the data can be read in more than one way, the error names the option for each.
    """

    # The names in the data frame that X came from, which `feature_names` may have replaced.
    _columns: tuple[str, ...] | None = None

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: Iterable[object] | None = None,
        feature_names: Iterable[object] | None = None,
        *,
        counts: ArrayLike | None = None,
        trials: ArrayLike | None = None,
        failures: ArrayLike | None = None,
        categorical: ColumnName | Iterable[ColumnName] | None = None,
        reference: Mapping[Any, object] | None = None,
        interaction: Iterable[Sequence[ColumnName]] | None = None,
        positive: object = None,
        missing: object = None,
        as_is: str | Iterable[str] | None = None,
        not_missing: object = None,
        numeric: ColumnName | Iterable[ColumnName] | None = None,
        merge: Mapping[Any, Mapping[Any, object]] | None = None,
        skip_rows: int | Iterable[int] | None = None,
        fill_down: ColumnName | Iterable[ColumnName] | None = None,
        features: ColumnName | Iterable[ColumnName] | None = None,
        define: Mapping[str, str] | None = None,
        where: str | None = None,
        test_where: str | None = None,
    ) -> None:
        cases = {"counts": counts, "trials": trials, "failures": failures}
        names = [feature_names] if isinstance(feature_names, str) else feature_names
        options = table_options(
            classes=classes,
            categorical=categorical,
            reference=reference,
            interaction=interaction,
            positive=positive,
            missing=missing,
            as_is=as_is,
            not_missing=not_missing,
            numeric=numeric,
            merge=merge,
            skip_rows=skip_rows,
            fill_down=fill_down,
            features=features,
            define=define,
            where=where,
            test_where=test_where,
        )
        given = {name: values for name, values in cases.items() if values is not None}
        with errors_for_python(takes_arrays=True):
            imported = import_arrays(X, y, given, as_list("feature_names", names), options)
        _warn_about(imported)
        self._dataset = imported.dataset
        self._columns = column_names(X) if features is None and not define else None

    @property
    def X(self) -> NDArray[Any]:
        """The features, as a read-only array of shape (m, n).

        With categories it is an array of objects, which holds the names of the levels.
        """
        values, categories = self._dataset.X, self._dataset.schema.categories
        X: NDArray[Any] = values.astype(object) if categories else values.view()
        for j, category in enumerate(categories):
            if category:
                X[:, j] = np.array(category.levels, dtype=object)[values[:, j].astype(np.intp)]
        X.flags.writeable = False
        return X

    @property
    def counts(self) -> Ints:
        """The number of cases that each point stands for, with shape (m,)."""
        return self._dataset.points.cases.copy()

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

    @property
    def levels(self) -> dict[str, list[str]]:
        """The levels of each categorical feature."""
        return levels_of(self._dataset.feature_names, self._dataset.schema)

    @property
    def reference(self) -> dict[str, str]:
        """The level of each categorical feature that has no weight."""
        return references_of(self._dataset.feature_names, self._dataset.schema)

    @property
    def term_names(self) -> list[str]:
        """The names of the terms at degree 1, such as "age", "sex[male]" and "age*sex[male]"."""
        return self._dataset.schema.term_names(self._dataset.feature_names, 1)

    def __len__(self) -> int:
        return len(self._dataset)

    def _repr_html_(self) -> str:
        return dataset_html(self._dataset)

    def _repr_png_(self) -> bytes:
        return dataset_png(self._dataset)

    def __repr__(self) -> str:
        cases = self._dataset.case_count
        size = f"{len(self)} points" + (f" for {cases} cases" if cases != len(self) else "")
        return f"<Dataset: {size}, features {self.feature_names}, classes {self.classes}>"


def read_table(
    path: PathLike,
    x1: str | int | None = None,
    x2: str | int | None = None,
    label: str | int | None = None,
    classes: Iterable[object] | None = None,
    sheet: str | None = None,
    *,
    features: ColumnName | Iterable[ColumnName] | None = None,
    categorical: ColumnName | Iterable[ColumnName] | None = None,
    reference: Mapping[Any, object] | None = None,
    interaction: Iterable[Sequence[ColumnName]] | None = None,
    count: ColumnName | None = None,
    successes: ColumnName | None = None,
    trials: ColumnName | None = None,
    failures: ColumnName | None = None,
    positive: object = None,
    missing: object = None,
    encoding: str | None = None,
    as_is: str | Iterable[str] | None = None,
    not_missing: object = None,
    numeric: ColumnName | Iterable[ColumnName] | None = None,
    merge: Mapping[Any, Mapping[Any, object]] | None = None,
    skip_rows: int | Iterable[int] | None = None,
    fill_down: ColumnName | Iterable[ColumnName] | None = None,
    define: Mapping[str, str] | None = None,
    where: str | None = None,
    test_where: str | None = None,
) -> Dataset:
    """Read a Dataset from a file. Skipped rows, and columns that were left out, raise a warning.

    Give a column by its header name or by its number, counting from 1. The options are those of
    the command line, and `features` may be "all".
    """
    from lrviz.io.tables.reader import import_table  # Slow to load, and often not needed.

    if hasattr(path, "columns"):
        raise LrvizError("read_table reads a file. For a data frame, use lrviz.Dataset(X, y).")
    options = table_options(
        x1=x1,
        x2=x2,
        label=label,
        sheet=sheet,
        features=features,
        count=count,
        successes=successes,
        trials=trials,
        failures=failures,
        encoding=None if encoding is None else str(encoding),
        classes=classes,
        categorical=categorical,
        reference=reference,
        interaction=interaction,
        positive=positive,
        missing=missing,
        as_is=as_is,
        not_missing=not_missing,
        numeric=numeric,
        merge=merge,
        skip_rows=skip_rows,
        fill_down=fill_down,
        define=define,
        where=where,
        test_where=test_where,
    )
    with errors_for_python(takes_arrays=False):
        imported = import_table(path, options)
    _warn_about(imported)
    return _wrapped(imported.dataset)


def sample(
    name: str, *, size: int | None = None, noise: float | None = None, seed: int | None = None
) -> Dataset:
    """Return a built-in sample. A generated one can have another size, noise or seed."""
    return _wrapped(find_sample(name, size, noise, seed).load())


def _wrapped(dataset: LabelledData) -> Dataset:
    data = Dataset.__new__(Dataset)
    data._dataset = dataset
    return data
