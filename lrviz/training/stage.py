"""Fixed points and settings, laid out for stepping, and what can be known of them in advance."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.curvature import better_degree
from lrviz.core.dataset import Dataset
from lrviz.core.objective import Objective
from lrviz.core.scaling import Scaler, needs_standardizing
from lrviz.core.separation import Separation, find_separation
from lrviz.training.settings import Settings


def _objective(dataset: Dataset, settings: Settings, scaler: Scaler) -> Objective:
    family = settings.family(len(dataset.slots))
    targets = family.targets(dataset.labels, len(dataset.slots))
    penalties = settings.l2, settings.l1
    return Objective(
        family, scaler.inputs(dataset.X), targets, *penalties, settings.loss, settings.bias
    )


@dataclass(frozen=True, eq=False)
class Stage:
    """`dataset` has every point, and `training` those that are not held out.

    `validation` is the unpenalised loss on the rest, if there are any.
    """

    index: int
    dataset: Dataset
    settings: Settings
    held_out: Flags
    training: Dataset
    objective: Objective
    validation: Objective | None

    @staticmethod
    def of(index: int, dataset: Dataset, settings: Settings, scaler: Scaler) -> "Stage":
        held_out, training = settings.held_out(dataset.points), settings.training_part(dataset)
        validation = None
        if held_out.any():
            rest = dataset.with_points(dataset.points[held_out])
            validation = replace(_objective(rest, settings, scaler), l1=0, l2=0)
        objective = _objective(training, settings, scaler)
        return Stage(index, dataset, settings, held_out, training, objective, validation)

    @property
    def size(self) -> int:
        """m: the number of points that train."""
        return len(self.training)

    @property
    def steps_per_epoch(self) -> int:
        return self.settings.steps_per_epoch(self.size)

    def log_loss(self, parameters: Floats) -> float:
        """The mean of −ln P(true class) over the training points, with no penalty."""
        logs = self.objective.family.log_probabilities(parameters @ self.objective.inputs)
        return abs(float(logs[self.training.labels, np.arange(self.size)].mean()))

    @cached_property
    def training_rows(self) -> Ints:
        """Where each training point is in `dataset`."""
        return np.flatnonzero(~self.held_out)

    @cached_property
    def idle_loss(self) -> float:
        """The loss when all parameters are 0."""
        zeros = np.zeros((len(self.objective.targets), len(self.objective.inputs)))
        return self.objective.value_and_gradient(zeros, np.arange(1))[0]

    @cached_property
    def mark_to_beat(self) -> float | None:
        """The loss of starting weights that the user gave, if they beat having none."""
        if isinstance(self.settings.init, str):
            return None
        loss, _ = self.objective.value_and_gradient(self.settings.starting_parameters(self.dataset))
        return loss if loss < self.idle_loss else None

    @cached_property
    def separation(self) -> Separation | None:
        """A penalty gives even separated classes a finite optimum."""
        if self.settings.is_penalised:
            return None
        objective, labels = self.objective, self.training.labels
        return find_separation(
            objective.family, objective.inputs[:-1].T, labels, objective.has_bias
        )

    @cached_property
    def better_degree(self) -> int | None:
        return better_degree(self.training) if self.settings.degree == 1 else None

    @cached_property
    def is_badly_scaled(self) -> bool:
        terms = self.objective.inputs[:-1].T
        varying = terms[:, np.ptp(terms, axis=0) > 0]
        return self.settings.standardize is not True and needs_standardizing(varying)
