"""What every loss must say about itself."""

from collections.abc import Callable
from dataclasses import dataclass

from lrviz.core.arrays import Flags, Floats


@dataclass(frozen=True)
class LossForm:
    """A loss for one link from scores to probabilities: the sigmoid, or the softmax.

    `evaluate` takes scores z and targets y, both (R, m), and returns the losses and ∂L/∂z. The
    losses are (R, m) or (1, m), to be summed over the rows. `formula` is L as the panels write it.

    `code` is L in NumPy, from z, p and y with the points as rows. For the softmax, it has one value
    for each point. `derivative_code` has expressions that are assigned to `error` in turn, so that
    the last is ∂L/∂z.
    """

    evaluate: Callable[[Floats, Flags], tuple[Floats, Floats]]
    formula: str
    code: str
    derivative_code: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Loss:
    """`title` is for a button, `noun` is for a sentence, and `about` is the help.

    `is_cross_entropy` says that L = −ln ŷ of the true class. Then ∂L/∂z = ŷ − y, and the Hessian
    is that of the Family. Newton's method, standard errors and the accelerators rest on this.
    `reaches_zero` says that L is 0 at a finite score, so that even separable data has a minimum.
    """

    title: str
    noun: str
    about: str
    is_convex: bool
    is_cross_entropy: bool
    reaches_zero: bool
    sigmoid: LossForm
    softmax: LossForm
