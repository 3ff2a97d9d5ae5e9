"""Terms and levels whose weights the data cannot determine."""

from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.checks.design import Design
from lrviz.core.data.dataset import LabelledData
from lrviz.core.solver.hessian import COLLINEAR
from lrviz.core.solver.linear_algebra import triangle_of

# A Gram matrix whose smallest eigenvalue is above this is certainly not singular.
CLEARLY_REGULAR = 1e-9
# A term is collinear if its component in the null space is larger than this.
SMALLEST_SHARE = 1e-6


class MissingClass(NamedTuple):
    """A level of a category in which one class has no cases. All three fields are indices."""

    feature: int
    level: int
    class_index: int


class Degeneracy(NamedTuple):
    """The reasons why some weights have no single best value.

    `collinear` lists the terms that are combinations of other terms or of the intercept.
    `aliased` lists those that are combinations of the intercept and of earlier terms. Leaving them
    out removes the collinearity.
    """

    collinear: tuple[int, ...] = ()
    aliased: tuple[int, ...] = ()
    missing_classes: tuple[MissingClass, ...] = ()

    @property
    def redundant(self) -> int:
        return len(self.aliased)


def find_degeneracy(dataset: LabelledData, design: Design, has_bias: bool) -> Degeneracy:
    inputs = design.inputs if has_bias else design.inputs[:-1]
    # With every point and then every term scaled to size 1, neither outliers nor units matter.
    sizes = np.abs(inputs).max(axis=0)
    inputs = inputs / np.where(sizes > 0, sizes, 1)
    lengths = np.linalg.norm(inputs, axis=1, keepdims=True)
    inputs /= np.where(lengths > 0, lengths, 1)
    missing = _missing_classes(dataset)
    if np.linalg.eigvalsh(inputs @ inputs.T)[0] > CLEARLY_REGULAR:
        return Degeneracy(missing_classes=missing)
    triangle = triangle_of(lambda block: inputs[:, block].T, inputs.shape[1], len(inputs))
    _, values, vectors = np.linalg.svd(triangle)
    null_space = vectors[values <= max(COLLINEAR, design.rounding) * values[0]]
    shares = np.linalg.norm(null_space, axis=0)[: len(design.inputs) - 1]
    collinear = tuple(np.flatnonzero(shares > SMALLEST_SHARE).tolist())
    return Degeneracy(collinear, _last_pivots(null_space, collinear), missing)


def _last_pivots(null_space: Floats, terms: tuple[int, ...]) -> tuple[int, ...]:
    """Choose a term for each vector of the null space, as late in the order as is possible."""
    rest, pivots = null_space.copy(), []
    for term in reversed(terms):
        if (length := np.linalg.norm(rest[:, term])) > SMALLEST_SHARE:
            direction = rest[:, term] / length
            rest -= np.outer(direction, direction @ rest)
            pivots.append(term)
    return tuple(reversed(pivots))


def _missing_classes(dataset: LabelledData) -> tuple[MissingClass, ...]:
    found, class_count = [], len(dataset.slots)
    for feature, category in enumerate(dataset.schema.categories):
        if category:
            cells = dataset.X[:, feature].astype(np.intp) * class_count + dataset.labels
            table = np.bincount(cells, minlength=len(category.levels) * class_count)
            table = table.reshape(-1, class_count)
            is_missing = (table == 0) & table.any(axis=0) & table.any(axis=1, keepdims=True)
            found += [MissingClass(feature, *cell) for cell in np.argwhere(is_missing).tolist()]
    return tuple(found)
