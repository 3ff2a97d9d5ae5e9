"""A fixed data set and settings prepared for training, with cached checks on them."""

from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints, ReadOnlyArrays, extremes, subsample
from lrviz.core.caching import cached_property
from lrviz.core.checks.convergence import distance_to_minimum
from lrviz.core.checks.degeneracy import Degeneracy, find_degeneracy
from lrviz.core.checks.degree_probe import better_degree
from lrviz.core.checks.design import Design, robust_design
from lrviz.core.checks.separation import Separation, find_separation
from lrviz.core.checks.step_bound import PROVES_OVERLAP, step_bound
from lrviz.core.data.dataset import LabelledData
from lrviz.core.objective import Objective
from lrviz.core.scaling import FeatureMap, is_off_centre, needs_standardizing
from lrviz.training.settings import Settings
from lrviz.training.step import has_multi_step

EDITED = "edited data"
# Above this many points, the window draws a sample of about half as many.
LARGE = 20_000
# At a minimum, one more Newton step would change no score by more than this.
SCORE_TOLERANCE = 1e-3
# Newton's method goes on until its next step would change no score by more than this.
EXACT_SCORE_TOLERANCE = 1e-6
# Scores that change by less than this change a standard error by at most this share.
NEGLIGIBLE_SCORE_CHANGE = 1e-4
# 2⁶⁴ times the fraction of √2. It is unrelated to the number that chooses what is held out.
SCATTER = np.uint64(0x6A09E667F3BCC909)


@dataclass(frozen=True, eq=False)
class Subsample(ReadOnlyArrays):
    """A subset of a large data set: its row indices, its points and their inputs."""

    rows: Ints
    dataset: LabelledData
    inputs: Floats


def _objective(
    dataset: LabelledData, settings: Settings, feature_map: FeatureMap, class_weights: Floats | None
) -> Objective:
    family = settings.family(len(dataset.slots))
    return Objective(
        family,
        feature_map.inputs(dataset.X),
        family.targets(dataset.labels, len(dataset.slots)),
        settings.l2,
        settings.l1,
        settings.loss,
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
    objective: Objective
    held_out_objective: Objective | None
    feature_map: FeatureMap

    @staticmethod
    def of(
        index: int, dataset: LabelledData, settings: Settings, feature_map: FeatureMap
    ) -> "TrainingProblem":
        held_out, training = settings.held_out(dataset.points), settings.training_part(dataset)
        held_out_objective, weights = None, settings.class_weights(training)
        if training.case_count < dataset.case_count:
            rest = dataset.with_points(
                dataset.points.with_cases(settings.held_out_cases(dataset.points))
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
    def held_out_size(self) -> int:
        return self.dataset.case_count - self.size

    @cached_property
    def class_weights(self) -> Floats | None:
        return self.settings.class_weights(self.training)

    @cached_property
    def held_out_cases(self) -> Ints:
        """How many cases of each point in `dataset` are held out."""
        return self.settings.held_out_cases(self.dataset.points)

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
        """The ways in which this differs from a plain fit of the original data."""
        return [*self.settings.notes, *([EDITED] if self.dataset.is_edited else [])]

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

    @cached_property
    def separation(self) -> Separation | None:
        """How the classes are separated. None with a penalty, which makes the optimum finite."""
        if self.settings.is_penalised:
            return None
        return find_separation(self.objective.family, self._design(), self.training.labels)

    @cached_property
    def degeneracy(self) -> Degeneracy:
        """Collinear terms, and levels that lack a class. Neither matters with a penalty."""
        if self.settings.is_penalised:
            return Degeneracy()
        X, has_bias = self.training.X, self.settings.bias
        if len(X) > LARGE:
            # Terms that are independent on some of the points are independent on all of them.
            design = robust_design(X[subsample(len(X), LARGE // 10)], self.feature_map, has_bias)
            if not (found := find_degeneracy(self.training, design, has_bias)).redundant:
                return found
        return find_degeneracy(self.training, self._design(), has_bias)

    @property
    def empty_classes(self) -> list[str]:
        """The names of the classes that have no training points."""
        pairs = zip(self.training.classes, self.training.class_counts, strict=True)
        return [name for name, count in pairs if not count]

    @property
    def has_minimum(self) -> bool:
        return not (self.empty_classes or self.separation)

    def _design(self) -> Design:
        return robust_design(self.training.X, self.feature_map, self.settings.bias)

    def distance_to_minimum(self, parameters: Floats, gradient: Floats | None = None) -> float:
        """See `core.checks.convergence`. It costs a Newton step, so the latest result is kept.

        Below EXACT_SCORE_TOLERANCE it may be an upper bound. Passing `gradient` saves time.
        """
        key = parameters.tobytes()
        known_key, distance = vars(self).get("_latest_distance", (None, 0.0))
        if key != known_key:
            distance = self._distance(parameters, gradient)
            vars(self)["_latest_distance"] = key, distance
        return distance

    def _distance(self, parameters: Floats, gradient: Floats | None) -> float:
        with np.errstate(all="ignore"):
            bound = step_bound(self.objective, parameters, gradient)
        if not bound < PROVES_OVERLAP:
            return distance_to_minimum(self.objective, parameters, self._design())
        vars(self).setdefault("separation", None)  # This spares the search for it.
        if bound <= EXACT_SCORE_TOLERANCE:
            return bound
        # The bound also shows that the training inputs have lost no detail.
        return distance_to_minimum(self.objective, parameters, Design(self.objective.inputs, 0.0))

    def is_minimum(self, parameters: Floats) -> bool:
        """Whether parameters with a small gradient are a minimum. "Converged" requires this."""
        return self.minimum_at(parameters) is not None

    def minimum_at(self, parameters: Floats) -> Floats | None:
        """Return the parameters if they are a minimum, and otherwise None.

        Gradient descent keeps changing the last digits at a minimum, and with many points the test
        takes longer than a frame. So an earlier minimum with nearly the same scores is reused.
        """
        if (known := vars(self).get("_known_minimum")) is not None:
            score_changes = np.abs(parameters - known) @ self.objective.largest_inputs
            if score_changes.max() <= NEGLIGIBLE_SCORE_CHANGE:
                return known
        if not (self.has_minimum and self.distance_to_minimum(parameters) <= SCORE_TOLERANCE):
            return None
        if self.is_large and not self.settings.is_second_order:
            vars(self)["_known_minimum"] = parameters
        return parameters

    @cached_property
    def better_degree(self) -> int | None:
        return better_degree(self.training) if self.settings.degree == 1 else None

    @cached_property
    def is_badly_scaled(self) -> bool:
        if self.dataset.schema.image_shape:
            return False  # Pixels share one unit, although those at the border hardly vary.
        can_centre = self.settings.bias and not self.feature_map.active
        if can_centre and is_off_centre(self.training.numeric_X, self.training.points.counts):
            return True
        ends = extremes(self.objective.inputs[:-1].T)
        varying = ends[:, ends[1] > ends[0]]
        return needs_standardizing(varying)

    def run_slow_checks(self) -> object:
        """Compute the slow checks ahead of their use, on any thread."""
        return self.separation, self.degeneracy, self.better_degree

    @property
    def slow_checks_done(self) -> bool:
        return {"separation", "degeneracy", "better_degree"} <= vars(self).keys()
