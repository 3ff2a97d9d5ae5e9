"""Training options, checked in one place for the window, the command line and Python."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral, Rational, Real

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints, extremes
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.points import Points
from lrviz.core.errors import MAX_PENALTY, MAX_POINTS, MAX_WEIGHT, LrvizError, quoted
from lrviz.core.families import BINARY, FAMILIES, SOFTMAX, Family
from lrviz.core.losses import CROSS_ENTROPY, LOSSES
from lrviz.core.optimizers import OPTIMIZERS
from lrviz.core.polynomial import MAX_DEGREE, MAX_POLYNOMIAL_FEATURE, Term
from lrviz.core.rng import even_fractions, random_fractions, random_parameters
from lrviz.core.scaling import FeatureMap, is_off_centre, needs_standardizing

MODELS = ("auto", *FAMILIES)
NAMED_STARTS = ("zeros", "random")
MAX_SEED = 2**63 - 1
MAX_HOLDOUT = 0.9
CENTRE = "centre"
BALANCED = "balanced"
# The ways to choose a test set. "even" is that of work saved by lrviz 0.1. It divides each group
# of adjacent rows in proportion, so its test set resembles the training set too closely.
SPLITS = {"random": random_fractions, "even": even_fractions}


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise LrvizError(f"The {what} must be one of {', '.join(choices)}, not {quoted(value)}.")


def check_whole_number(what: str, value: object, minimum: int, maximum: int) -> None:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not minimum <= int(value) <= maximum
    ):
        raise LrvizError(
            f"The {what} must be a whole number from {minimum:,} to {maximum:,}, "
            f"not {quoted(value)}."
        )


def _check_cases(case_count: int, subject: str) -> None:
    if case_count > MAX_POINTS:
        raise LrvizError(
            f"{subject} works on single cases, and is limited to {MAX_POINTS:,} of them. The "
            f"counts add up to {case_count:,}. Use batch GD or Newton, with no cases held out."
        )


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _is_one_of(value: object, choices: Collection[object]) -> bool:
    return (value is None or np.isscalar(value)) and value in choices


@dataclass(frozen=True)
class Settings:
    """The hyperparameters of a run, which are validated on creation.

    `standardize` is True, False, "centre", or None for automatic. `init` is "zeros", "random", or
    the initial parameters, row by row. `class_weight` is None or "balanced". `split` is a key of
    SPLITS.
    """

    model: str = "auto"
    optimizer: str = "gd"
    learning_rate: float = 0.1
    batch_size: int = 16
    l2: float = 0.0
    standardize: bool | str | None = None
    init: str | tuple[float, ...] = "zeros"
    seed: int = 0
    shuffle: bool = True
    loss: str = CROSS_ENTROPY
    l1: float = 0.0
    degree: int = 1
    bias: bool = True
    holdout: float = 0.0
    class_weight: str | None = None
    split: str = "random"

    def __post_init__(self) -> None:
        check_choice("model", self.model, MODELS)
        check_choice("optimizer", self.optimizer, OPTIMIZERS)
        check_choice("loss", self.loss, LOSSES)
        check_choice("split", self.split, SPLITS)
        check_whole_number("degree", self.degree, 1, MAX_DEGREE)
        check_whole_number("batch size", self.batch_size, 1, MAX_POINTS)
        check_whole_number("seed", self.seed, 0, MAX_SEED)
        rate = self.learning_rate
        is_too_large = isinstance(rate, Rational) and not rate < 10**308  # Overflows a float.
        if is_too_large or not (_is_number(rate) and 0 < rate < math.inf):
            raise LrvizError(
                f"The learning rate must be a finite number above 0, not {quoted(rate)}."
            )
        for what, value, maximum in [
            ("L1 penalty", self.l1, MAX_PENALTY),
            ("L2 penalty", self.l2, MAX_PENALTY),
            ("held-out fraction", self.holdout, MAX_HOLDOUT),
        ]:
            if not (_is_number(value) and 0 <= value <= maximum):
                raise LrvizError(
                    f"The {what} must be from 0 to {maximum:,.7g}, not {quoted(value)}."
                )
        for name in ("learning_rate", "l1", "l2", "holdout"):
            if not isinstance(getattr(self, name), int | float | np.number):  # Such as a Fraction.
                object.__setattr__(self, name, float(getattr(self, name)))
        if not self.holdout:  # There is no test set to keep, so the next one is random.
            object.__setattr__(self, "split", Settings.split)
        if not _is_one_of(self.standardize, (None, True, False, CENTRE)):
            raise LrvizError(f'standardize must be True, False, None or "{CENTRE}".')
        if not all(_is_one_of(flag, (True, False)) for flag in (self.shuffle, self.bias)):
            raise LrvizError("shuffle and bias must be True or False.")
        if not _is_one_of(self.class_weight, (None, BALANCED)):
            raise LrvizError(f'class_weight must be None or "{BALANCED}".')
        if self.is_second_order and self.loss != CROSS_ENTROPY:
            raise LrvizError(
                "Newton's method needs a convex loss, and squared error through a sigmoid is not. "
                "Use cross-entropy, or another optimizer."
            )
        if self.is_second_order and self.l1:
            raise LrvizError(
                "Newton's method needs second derivatives, and the L1 penalty has none at 0. "
                "Set it to 0, or use another optimizer."
            )
        if isinstance(self.init, str):
            check_choice("start", self.init, NAMED_STARTS)
        elif not all(abs(value) <= MAX_WEIGHT for value in self.init):
            raise LrvizError(f"Starting weights must be finite and within ±{MAX_WEIGHT:g}.")

    @property
    def points_per_step(self) -> int | None:
        """The batch size in effect, or None if every step uses every point."""
        mode = OPTIMIZERS[self.optimizer].batch_mode
        if mode == "all":
            return None
        return self.batch_size if mode == "batch" else 1

    @property
    def has_batch_size(self) -> bool:
        return OPTIMIZERS[self.optimizer].batch_mode == "batch"

    @property
    def is_penalised(self) -> bool:
        return bool(self.l1 or self.l2)

    @property
    def penalty_text(self) -> str:
        """A phrase such as "L2 penalty 0.01", or "" if there is no penalty."""
        sizes = {"L1": self.l1, "L2": self.l2}
        return " and ".join(f"{name} penalty {size:.3g}" for name, size in sizes.items() if size)

    @property
    def notes(self) -> list[str]:
        """A phrase for each setting that makes the fit differ from plain logistic regression."""
        applies = {
            self.penalty_text: self.is_penalised,
            f"degree {self.degree}": self.degree > 1,
            f"{100 * self.holdout:g} % held out": self.holdout > 0,
            "squared error": self.loss != CROSS_ENTROPY,
            "b fixed at 0": not self.bias,
            "balanced class weights": self.class_weight is not None,
        }
        return [phrase for phrase, is_shown in applies.items() if is_shown]

    @property
    def is_second_order(self) -> bool:
        return OPTIMIZERS[self.optimizer].is_second_order

    def steps_per_epoch(self, point_count: int) -> int:
        size = self.points_per_step
        return 1 if size is None else max(1, math.ceil(point_count / size))

    def family(self, class_count: int) -> Family:
        if self.model == "auto":
            return BINARY if class_count == 2 else SOFTMAX
        if self.model == "binary" and class_count != 2:
            raise LrvizError(
                f"The binary model needs exactly two classes, not {class_count}. "
                "Use ovr or softmax, or keep two classes."
            )
        return FAMILIES[self.model]

    def class_weights(self, training: LabelledData) -> Floats | None:
        """Return the weight of a case of each class, or None if all cases count equally.

        Balanced weights are m / (K·mₖ), so every class has the same total weight.
        """
        if self.class_weight is None:
            return None
        counts = training.class_counts.astype(float)
        equal_share = counts.sum() / max(np.count_nonzero(counts), 1)
        return np.divide(equal_share, counts, out=np.ones(len(counts)), where=counts > 0)

    def held_out_cases(self, points: Points) -> Ints:
        """Return how many of each point's cases are held out.

        This depends only on a case's id and the seed, so an edit does not affect other points.
        """
        if not self.holdout:
            return np.zeros(len(points), np.intp)
        if points.counts is None:
            return self._is_held_out(points.ids).astype(np.intp)
        _check_cases(int(points.counts.sum()), "Holding out")
        starts = np.cumsum(points.counts) - points.counts
        ids = np.repeat(points.ids - starts, points.counts) + np.arange(points.counts.sum())
        return np.add.reduceat(self._is_held_out(ids), starts, dtype=np.intp)

    def _is_held_out(self, ids: Ints) -> Flags:
        return SPLITS[self.split](self.seed, ids) < self.holdout

    def held_out(self, points: Points) -> Flags:
        """Return which points have all their cases held out."""
        if not self.holdout:
            return np.zeros(len(points), bool)
        return self.held_out_cases(points) == points.cases

    def training_part(self, dataset: LabelledData) -> LabelledData:
        if not self.holdout:
            return dataset
        points = dataset.points
        return dataset.with_points(points.with_cases(points.cases - self.held_out_cases(points)))

    def feature_map(self, dataset: LabelledData) -> FeatureMap:
        training = self.training_part(dataset)
        is_automatic = self.standardize is None
        if not (self._needs_scaling(training) if is_automatic else self.standardize):
            return FeatureMap.identity(dataset.feature_count, self.degree, dataset.schema)
        only_centre, counts = self.standardize == CENTRE, training.points.counts
        fitted = FeatureMap.fit(training.X, self.degree, only_centre, dataset.schema, counts)
        # With no bias, centring would change the model, and not only the units of its weights.
        return fitted.through_origin() if is_automatic and not self.bias else fitted

    def _needs_scaling(self, training: LabelledData) -> bool:
        X, counts = training.numeric_X, training.points.counts
        # The first few drawn points are often close together, which says nothing about the rest.
        can_centre = self.bias and training.is_measured
        return needs_standardizing(X) or (can_centre and is_off_centre(X, counts))

    def terms(self, dataset: LabelledData) -> tuple[Term, ...]:
        dataset.schema.check_size(dataset.feature_names, self.degree, len(dataset))
        return dataset.schema.terms(dataset.feature_count, self.degree)

    def shape(self, dataset: LabelledData) -> tuple[int, int]:
        """Return the shape of the parameters."""
        rows = self.family(len(dataset.slots)).row_classes(len(dataset.slots))
        return len(rows), len(self.terms(dataset)) + 1

    def starting_parameters(self, dataset: LabelledData) -> Floats:
        rows, columns = self.shape(dataset)
        start = np.zeros((rows, columns))
        if self.init == "random":
            start = random_parameters(self.seed, (rows, columns))
            if not self.bias:
                start[:, -1] = 0
        elif not self.bias and len(self.init) == rows * (columns - 1) and self.init != "zeros":
            start[:, :-1] = np.reshape(self.init, (rows, -1))
        elif self.init != "zeros":
            if len(self.init) != start.size:
                raise LrvizError(
                    f"This model needs {start.size} starting numbers ({columns} a row, bias "
                    f"last), not {len(self.init)}."
                )
            start[:] = np.reshape(self.init, start.shape)
            if not self.bias and start[:, -1].any():
                raise LrvizError("With no bias, the starting b must be 0.")
        return start

    def check(self, dataset: LabelledData) -> None:
        """Raise LrvizError if these settings cannot be used with this data set."""
        self.starting_parameters(dataset)
        if self.holdout:
            _check_cases(dataset.case_count, "Holding out")
        if self.points_per_step:
            _check_cases(dataset.case_count, OPTIMIZERS[self.optimizer].title)
        if (self.degree > 1 or dataset.schema.interactions) and len(dataset):
            ends, maximum = extremes(dataset.X), MAX_POLYNOMIAL_FEATURE
            spans = ends[1] - ends[0]
            if np.abs(ends).max() > maximum or ((spans > 0) & (spans < 1 / maximum)).any():
                raise LrvizError(
                    f"For polynomial terms and interactions, features must lie within ±{maximum:g} "
                    f"and spread over more than {1 / maximum:g}."
                )

    def check_reference_levels(self, dataset: LabelledData) -> None:
        """Refuse a new run on categories with no bias. `check` allows one, so saved runs open."""
        for name, category in zip(dataset.feature_names, dataset.schema.categories, strict=False):
            if category and not self.bias:
                raise LrvizError(
                    f"The category “{name}” needs a bias. Its reference level "
                    f"“{category.levels[category.reference]}” has no weight, so the bias is what "
                    "fits that level. Leave out --no-bias, or bias=False in Python."
                )

    def restarts(self, other: "Settings") -> bool:
        """Whether changing to the other settings means starting again from step 0."""
        fixed = ["model", "standardize", "init", "degree", "bias", "holdout", "split"]
        if self.init == "random" or self.holdout:
            fixed.append("seed")
        return any(getattr(self, name) != getattr(other, name) for name in fixed)
