"""Training options, checked in one place for the window, the command line and Python."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.dataset import Dataset
from lrviz.core.errors import MAX_PENALTY, MAX_POINTS, MAX_WEIGHT, LrvizError
from lrviz.core.families import BINARY, FAMILIES, SOFTMAX, Family
from lrviz.core.optimizers import OPTIMIZERS, random_parameters
from lrviz.core.scaling import Scaler, needs_standardizing

MODELS = ("auto", *FAMILIES)
NAMED_STARTS = ("zeros", "random")
MAX_SEED = 2**63 - 1


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise LrvizError(f"The {what} must be one of {', '.join(choices)}, not {value!r}.")


def check_whole_number(what: str, value: object, least: int, most: int) -> None:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        raise LrvizError(
            f"The {what} must be a whole number from {least:,} to {most:,}, not {value!r}."
        )


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


@dataclass(frozen=True)
class Settings:
    """`standardize` is None for automatic. `init` is a name or the numbers, row by row."""

    model: str = "auto"
    optimizer: str = "gd"
    learning_rate: float = 0.1
    batch_size: int = 16
    l2: float = 0.0
    standardize: bool | None = None
    init: str | tuple[float, ...] = "zeros"
    seed: int = 0
    shuffle: bool = True

    def __post_init__(self) -> None:
        check_choice("model", self.model, MODELS)
        check_choice("optimizer", self.optimizer, OPTIMIZERS)
        check_whole_number("batch size", self.batch_size, 1, MAX_POINTS)
        check_whole_number("seed", self.seed, 0, MAX_SEED)
        if not (_is_number(self.learning_rate) and 0 < self.learning_rate < math.inf):
            raise LrvizError(
                f"The learning rate must be a finite number above 0, not {self.learning_rate!r}."
            )
        if not (_is_number(self.l2) and 0 <= self.l2 <= MAX_PENALTY):
            raise LrvizError(
                f"The L2 penalty must be from 0 to {MAX_PENALTY:,.0f}, not {self.l2!r}."
            )
        if self.standardize not in (None, True, False) or self.shuffle not in (True, False):
            raise LrvizError("standardize must be True, False or None, and shuffle True or False.")
        if isinstance(self.init, str):
            check_choice("start", self.init, NAMED_STARTS)
        elif not all(abs(value) <= MAX_WEIGHT for value in self.init):
            raise LrvizError(f"Starting weights must be finite and within ±{MAX_WEIGHT:g}.")

    @property
    def points_per_step(self) -> int | None:
        """None when every step uses every point."""
        return OPTIMIZERS[self.optimizer].points_per_step(self.batch_size)

    @property
    def is_exact(self) -> bool:
        return OPTIMIZERS[self.optimizer].is_exact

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

    def scaler(self, dataset: Dataset) -> Scaler:
        wanted = needs_standardizing(dataset.X) if self.standardize is None else self.standardize
        return Scaler.fit(dataset.X) if wanted else Scaler.identity(dataset.feature_count)

    def starting_parameters(self, dataset: Dataset) -> Floats:
        class_count = len(dataset.slots)
        rows = len(self.family(class_count).row_classes(class_count))
        shape = (rows, dataset.feature_count + 1)
        if self.init == "zeros":
            return np.zeros(shape)
        if self.init == "random":
            return random_parameters(self.seed, shape)
        if len(self.init) != rows * shape[1]:
            raise LrvizError(
                f"This model needs {rows * shape[1]} starting numbers ({shape[1]} a row, bias "
                f"last), not {len(self.init)}."
            )
        return np.array(self.init, dtype=float).reshape(shape)

    def restarts(self, other: "Settings") -> bool:
        """Whether changing to the other settings means starting again from step 0."""
        return (
            (self.model, self.standardize, self.init)
            != (other.model, other.standardize, other.init)
        ) or (self.init == "random" and self.seed != other.seed)
