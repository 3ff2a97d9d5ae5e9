"""The three kinds of model: binary, one-vs-rest and softmax."""

from abc import ABC, abstractmethod

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.links import log_softmax, log_sum_exp, sigmoid, sigmoid_slope, softmax, softplus
from lrviz.core.losses.base import Loss, LossForm
from lrviz.core.mean import outer_sums


def _as_matrix(blocks: Floats) -> Floats:
    """Join the blocks between each pair of rows, (R, R, ..., T, T), into (..., R·T, R·T)."""
    size = len(blocks) * blocks.shape[-1]
    return np.einsum("kj...ab->...kajb", blocks).reshape(*blocks.shape[2:-2], size, size)


class Family(ABC):
    """A kind of model, with the formulas that depend on it. Scores z are (R, m)."""

    name: str

    def __reduce__(self) -> str:
        """Copy and pickle as the name of a constant, since families are compared with `is`."""
        return self.name.upper()

    def row_classes(self, class_count: int) -> range:
        """Return the class index of each row of parameters."""
        return range(class_count)

    def targets(self, labels: Ints, class_count: int) -> Flags:
        """Return y, (R, m): whether each point belongs to each row's class."""
        return np.array(self.row_classes(class_count))[:, None] == labels

    def form_of(self, loss: Loss) -> LossForm:
        return loss.sigmoid

    def activation(self, z: Floats) -> Floats:
        """Return ŷ, (R, m): the probability that each row of parameters gives to its class."""
        return sigmoid(z)

    def cross_entropy(self, z: Floats, p: Floats, y: Flags) -> Floats:
        """Return each point's loss, to be summed over the rows. `p` is `activation(z)`."""
        return softplus(np.where(y, -z, z))

    def variances(self, z: Floats) -> Floats:
        """Return ŷ(1 − ŷ), (R, m), which is ∂²L/∂z² within each row."""
        return sigmoid_slope(z)

    def row_hessians(self, z: Floats, x: Floats, share: Floats | float) -> Floats:
        """Return Σ share·ŷ(1 − ŷ)·xxᵀ for each row of parameters, as (R, T, T)."""
        return outer_sums(share * self.variances(z), x)

    def hessian(self, z: Floats, x: Floats, share: Floats | float) -> Floats:
        """Return the Hessian of the loss, with the parameters flattened row by row.

        For a stack of S problems, z is (R, S, m), and the result has S matrices.
        """
        within = self.row_hessians(z, x, share)
        return _as_matrix(np.einsum("kj,k...->kj...", np.eye(len(z)), within))

    def hessian_root(self, z: Floats) -> Floats:
        """Return C, (R, R, m), such that CᵀC is each point's ∂²L/∂z²."""
        return np.eye(len(z))[:, :, None] * np.sqrt(sigmoid_slope(z))

    def exact_errors(self, z: Floats, y: Flags) -> Floats:
        """Return ŷ − y, (R, m), at full precision even where ŷ rounds to 1."""
        return np.where(y, -1, 1) * sigmoid(np.where(y, -z, z))

    def class_scores(self, z: Floats) -> Floats:
        """Return one score for each class, (K, m). The largest gives the prediction."""
        return z

    def predict(self, z: Floats) -> Ints:
        """Return each point's predicted class. A tie goes to the first class."""
        # This equals z.argmax(axis=0), which is slow across so few rows. The rows count down from
        # K to 1, so among the largest scores the highest number belongs to the first row.
        countdown = np.arange(len(z), 0, -1, dtype=np.uint8)[:, None]
        return len(z) - ((z == z.max(axis=0)) * countdown).max(axis=0).astype(np.intp)

    def raw_probabilities(self, z: Floats) -> Floats:
        """Return the model's output for each class, (K, m), which may not sum to 1."""
        return self.activation(z)

    def probabilities(self, z: Floats) -> Floats:
        """Return P(k|x), (K, m), which sums to 1."""
        return self.raw_probabilities(z)

    def log_odds(self, z: Floats, class_index: int) -> Floats:
        """Return the log-odds, (m,), whose sigmoid is that class's raw probability."""
        return z[class_index]

    @abstractmethod
    def log_probabilities(self, z: Floats) -> Floats:
        """Return ln P(k|x), (K, m), for probabilities that sum to 1."""


class Binary(Family):
    name = "binary"

    def row_classes(self, class_count: int) -> range:
        return range(1, 2)

    def class_scores(self, z: Floats) -> Floats:
        return np.concatenate([-z, z]) / 2

    def predict(self, z: Floats) -> Ints:
        """A score of exactly 0 predicts the positive class."""
        return (z[0] >= 0).astype(np.intp)

    def raw_probabilities(self, z: Floats) -> Floats:
        return sigmoid(np.concatenate([-z, z]))

    def log_odds(self, z: Floats, class_index: int) -> Floats:
        return z[0] if class_index == 1 else -z[0]

    def log_probabilities(self, z: Floats) -> Floats:
        return -softplus(np.concatenate([z, -z]))


class OneVsRest(Family):
    name = "ovr"

    def probabilities(self, z: Floats) -> Floats:
        return np.exp(self.log_probabilities(z))

    def log_probabilities(self, z: Floats) -> Floats:
        # σ(zₖ) / Σⱼ σ(zⱼ), taken through logarithms because every σ may round to 0.
        return log_softmax(-softplus(-z))


class Softmax(Family):
    """The multinomial model, whose probabilities are the softmax of the class scores."""

    name = "softmax"

    def form_of(self, loss: Loss) -> LossForm:
        return loss.softmax

    def activation(self, z: Floats) -> Floats:
        return softmax(z)

    def cross_entropy(self, z: Floats, p: Floats, y: Flags) -> Floats:
        of_true_class = (p * y).sum(axis=0, keepdims=True)
        if of_true_class.min() > 1e-300:
            return -np.log(of_true_class)
        return np.where(y, -log_softmax(z), 0.0)  # A probability has underflowed.

    def variances(self, z: Floats) -> Floats:
        p = softmax(z)
        return p * (1 - p)

    def hessian(self, z: Floats, x: Floats, share: Floats | float) -> Floats:
        """Each point adds its share of −PₖPⱼ·xxᵀ between rows k and j, and Pₖ(1 − Pₖ)·xxᵀ in k."""
        p, rows = softmax(z), np.arange(len(z))
        k, j = np.nonzero(rows[:, None] < rows)
        blocks = np.zeros((len(z), *z.shape[:-1], x.shape[-2], x.shape[-2]))
        blocks[k, j] = blocks[j, k] = -outer_sums((share * p)[k] * p[j], x)
        # 1 − Pₖ is taken as the sum of the other probabilities, since Pₖ may round to 1.
        blocks[rows, rows] = -blocks.sum(axis=1)
        return _as_matrix(blocks)

    def hessian_root(self, z: Floats) -> Floats:
        """Row j is √Pⱼ times (1[j = k] − Pₖ)."""
        p, rows = softmax(z), np.arange(len(z))
        root = np.tile(-p, (len(z), 1, 1))
        root[rows, rows] = 0
        root[rows, rows] = -root.sum(axis=1)
        return np.sqrt(p)[:, None] * root

    def exact_errors(self, z: Floats, y: Flags) -> Floats:
        others = np.where(y, 0, softmax(z))
        return others - y * others.sum(axis=0)

    def log_odds(self, z: Floats, class_index: int) -> Floats:
        return z[class_index] - log_sum_exp(np.delete(z, class_index, axis=0))

    def log_probabilities(self, z: Floats) -> Floats:
        return log_softmax(z)


BINARY, OVR, SOFTMAX = Binary(), OneVsRest(), Softmax()
FAMILIES: dict[str, Family] = {family.name: family for family in (BINARY, OVR, SOFTMAX)}


def carry_parameters(
    parameters: Floats,
    old: Family,
    old_slots: tuple[int, ...],
    new: Family,
    new_slots: tuple[int, ...],
) -> Floats:
    """Convert parameters to other classes or another model, keeping the decision boundaries.

    A new class starts with a row of zeros.
    """
    if old is new and old_slots == new_slots:
        return parameters
    rows = dict(zip(old_slots, old.class_scores(parameters), strict=True))
    carried = np.array([rows.get(slot, np.zeros(parameters.shape[1])) for slot in new_slots])
    return carried[1:] - carried[:1] if new is BINARY else carried
