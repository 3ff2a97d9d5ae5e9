"""A fixed data set and settings prepared for training."""

from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.accelerators.blocks import Blocks, pass_blocks
from lrviz.core.accelerators.objective import BlockedObjective
from lrviz.core.arrays import Flags, Floats, Ints, ReadOnlyArrays
from lrviz.core.caching import cached_property
from lrviz.core.data.dataset import LabelledData
from lrviz.core.locale import N_, _
from lrviz.core.scaling import FeatureMap
from lrviz.training.problem_checks import ProblemChecks
from lrviz.training.settings import Settings
from lrviz.training.step import has_multi_step

EDITED = N_("edited data")
# Above this many points, the window draws a sample of about half as many.
LARGE = 20_000
# 2⁶⁴ times the fraction of √2. It is unrelated to the number that chooses what is held out.
SCATTER = np.uint64(0x6A09E667F3BCC909)


@dataclass(frozen=True, eq=False)
class Subsample(ReadOnlyArrays):
    rows: Ints
    dataset: LabelledData
    inputs: Floats


def _objective(
    dataset: LabelledData, settings: Settings, feature_map: FeatureMap, class_weights: Floats | None
) -> BlockedObjective:
    family = settings.family(len(dataset.slots))
    return BlockedObjective(
        family,
        feature_map.inputs(dataset.X),
        family.targets(dataset.labels, len(dataset.slots)),
        settings.l2,
        settings.l1,
        settings.loss_function,
        settings.bias,
        sample_weight=None if class_weights is None else class_weights[dataset.labels],
        counts=dataset.points.counts,
    )


@dataclass(frozen=True, eq=False)
class TrainingProblem(ReadOnlyArrays):
    """The points and settings of one segment of a run, prepared for training.

    `index` is the number of the segment. `dataset` has every point, and `training` those that are
    not held out. `held_out_objective` is the loss on the held-out points, with no penalty. With
    counts, a point can have cases in both parts, and `held_out` marks those with none in training.
    """

    index: int
    dataset: LabelledData
    settings: Settings
    held_out: Flags
    training: LabelledData
    objective: BlockedObjective
    held_out_objective: BlockedObjective | None
    feature_map: FeatureMap

    @staticmethod
    def of(
        index: int, dataset: LabelledData, settings: Settings, feature_map: FeatureMap
    ) -> "TrainingProblem":
        held_out, training = settings.held_out(dataset), settings.training_part(dataset)
        held_out_objective, weights = None, settings.class_weights(training)
        if training.case_count < dataset.case_count:
            rest = dataset.with_points(
                dataset.points.with_cases(settings.held_out_cases(dataset.points, dataset.test_ids))
            )
            held_out_objective = replace(
                _objective(rest, settings, feature_map, weights), l1=0, l2=0
            )
        objective = _objective(training, settings, feature_map, weights)
        return TrainingProblem(
            index, dataset, settings, held_out, training, objective, held_out_objective, feature_map
        )

    @cached_property
    def size(self) -> int:
        """The number of training cases, m. Without counts, each point is one case."""
        return self.training.case_count

    @property
    def has_test_set(self) -> bool:
        return self.settings.has_test_set(self.dataset)

    @property
    def held_out_size(self) -> int:
        return self.dataset.case_count - self.size

    @cached_property
    def class_weights(self) -> Floats | None:
        return self.settings.class_weights(self.training)

    @cached_property
    def held_out_cases(self) -> Ints:
        """How many cases of each point in `dataset` are held out."""
        return self.settings.held_out_cases(self.dataset.points, self.dataset.test_ids)

    @cached_property
    def training_cases(self) -> Ints:
        """How many cases of each point in `dataset` are used for training."""
        return self.dataset.points.cases - self.held_out_cases

    def points_of(self, batch: Ints) -> Ints:
        """Return the index in `dataset` of each case of a batch."""
        rows = self.objective.points_of(batch)
        return self.training_rows[rows] if self.held_out_objective else rows

    def held_out_loss(self, parameters: Floats) -> float | None:
        objective = self.held_out_objective
        return objective.value_and_gradient(parameters)[0] if objective else None

    @property
    def notes(self) -> list[str]:
        """The ways in which this differs from an ordinary fit of the original data."""
        is_chosen, is_edited = self.dataset.test_ids is not None, self.dataset.is_edited
        return [*self.settings.notes, *[_("chosen test set")] * is_chosen, *[_(EDITED)] * is_edited]

    @property
    def steps_per_epoch(self) -> int:
        return self.settings.steps_per_epoch(self.size)

    @property
    def is_large(self) -> bool:
        return len(self.dataset) > LARGE

    @property
    def is_evaluated_incrementally(self) -> bool:
        """Whether a full pass over the points would cause a long pause between fast steps."""
        return self.is_large and self.steps_per_epoch > 1

    @cached_property
    def has_multi_step(self) -> bool:
        return has_multi_step(self.objective, self.settings)

    @cached_property
    def inputs(self) -> Floats:
        """The inputs of all points, including those held out."""
        return (
            self.feature_map.inputs(self.dataset.X)
            if self.held_out_objective
            else self.objective.inputs
        )

    @cached_property
    def blocks(self) -> Blocks:
        """The blocks of a Pass over all points."""
        return pass_blocks(
            len(self.dataset), len(self.objective.targets), len(self.objective.inputs)
        )

    @cached_property
    def largest_input(self) -> float:
        return float(self.objective.largest_inputs.max())

    @cached_property
    def sample(self) -> Subsample:
        """The points to draw for a large data set. They are chosen by id, so edits change few."""
        points = self.dataset.points
        limit = np.uint64(2**63 * LARGE // max(len(points), LARGE))
        rows = np.flatnonzero(points.ids.astype(np.uint64) * SCATTER < limit)
        rows = rows if len(rows) else np.arange(1)
        subset = self.dataset.with_points(points[rows])
        return Subsample(rows, subset, self.inputs.take(rows, axis=1))

    @cached_property
    def training_rows(self) -> Ints:
        """The index in `dataset` of each training point."""
        return np.flatnonzero(~self.held_out)

    @cached_property
    def null_loss(self) -> float:
        """The loss when all parameters are 0. It is the same for every point, so one is enough."""
        zeros = np.zeros((len(self.objective.targets), len(self.objective.inputs)))
        return self.objective.on_subset(np.arange(1)).value_and_gradient(zeros)[0]

    @cached_property
    def initial_weights_loss(self) -> float | None:
        """The loss of the initial weights that the user gave, if it is below `null_loss`."""
        if isinstance(self.settings.init, str):
            return None
        loss, _ = self.objective.value_and_gradient(self.settings.starting_parameters(self.dataset))
        return loss if loss < self.null_loss else None

    @property
    def empty_classes(self) -> list[str]:
        """The names of the classes that have no training points."""
        pairs = zip(self.training.classes, self.training.class_counts, strict=True)
        return [name for name, count in pairs if not count]

    @cached_property
    def checks(self) -> ProblemChecks:
        return ProblemChecks(self.training, self.objective, self.feature_map)
