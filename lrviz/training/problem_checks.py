"""What is found out about a training problem: whether it has a minimum, and where."""

import numpy as np

from lrviz.core.accelerators.objective import BlockedObjective
from lrviz.core.arrays import Floats, subsample
from lrviz.core.caching import cached_property
from lrviz.core.checks.convergence import SCORE_TOLERANCE, distance_to_minimum, score_change
from lrviz.core.checks.degeneracy import Degeneracy, find_degeneracy
from lrviz.core.checks.design import Design, robust_design
from lrviz.core.checks.separation import Separation, find_separation
from lrviz.core.data.dataset import LabelledData
from lrviz.core.scaling import FeatureMap, Summary, needs_standardizing
from lrviz.core.solver.trajectory import optimum_from
from lrviz.training.degree_probe import better_degree

# Newton's method goes on until its next step would change no score by more than this.
EXACT_SCORE_TOLERANCE = 1e-6
# With ten times as many points, collinearity is first ruled out on this many.
DEGENERACY_SAMPLE = 2000


class ProblemChecks:
    """Each check is slow, so its result is kept. Any thread may ask.

    The order of the questions changes how long they take, and never their answers.
    """

    def __init__(
        self, training: LabelledData, objective: BlockedObjective, feature_map: FeatureMap
    ) -> None:
        self._training, self._objective, self._feature_map = training, objective, feature_map
        self._is_penalised = bool(objective.l1 or objective.l2)
        self._latest_distance = b"", 0.0
        # Whether the exact solver found the optimum. It gives up on separable or collinear data.
        self._is_solved = False
        self.are_done = False

    def run_all(self) -> None:
        """Compute the slowest checks ahead of their use."""
        _ = self.separation, self.degeneracy, self.better_degree
        self.are_done = True

    def _design(self) -> Design:
        return robust_design(self._training.X, self._feature_map, self._objective.has_bias)

    @cached_property
    def separation(self) -> Separation | None:
        """How the classes are separated. None also where the optimum is finite all the same."""
        if self._is_penalised or self._objective.loss.reaches_zero or self._is_solved:
            return None
        return find_separation(self._objective.family, self._design(), self._training.labels)

    @cached_property
    def degeneracy(self) -> Degeneracy:
        """Collinear terms, and levels that lack a class. Neither matters with a penalty."""
        if self._is_penalised or (self._is_solved and self._objective.largest_inputs.all()):
            return Degeneracy()
        X, has_bias = self._training.X, self._objective.has_bias
        if len(X) > 10 * DEGENERACY_SAMPLE:
            # Terms that are independent on some of the points are independent on all of them.
            sample = X[subsample(len(X), DEGENERACY_SAMPLE)]
            design = robust_design(sample, self._feature_map, has_bias)
            if not (found := find_degeneracy(self._training, design, has_bias)).redundant:
                return found
        return find_degeneracy(self._training, self._design(), has_bias)

    @cached_property
    def better_degree(self) -> int | None:
        return better_degree(self._training) if self._feature_map.degree == 1 else None

    @cached_property
    def is_badly_scaled(self) -> bool:
        training = self._training
        if training.schema.image_shape:
            return False  # Pixels share one unit, although those at the border hardly vary.
        can_centre = self._objective.has_bias and not self._feature_map.active
        numeric = training.schema.numeric_features(training.feature_count)
        if (
            can_centre
            and Summary.of(training.X, training.points.counts).is_off_centre[numeric].any()
        ):
            return True
        terms = Summary.of(self._objective.inputs[:-1].T)
        return needs_standardizing(terms.largest[terms.low < terms.high])

    @property
    def has_minimum(self) -> bool:
        return bool(self._training.class_counts.all()) and not self.separation

    def is_minimum(self, parameters: Floats) -> bool:
        """Whether parameters with a small gradient are a minimum. "Converged" requires this."""
        if not self._training.class_counts.all():
            return False
        # Finding the distance first often spares the search for separation.
        return self.distance_to_minimum(parameters) <= SCORE_TOLERANCE and self.has_minimum

    def distance_to_minimum(self, parameters: Floats) -> float:
        """Return how much the scores differ from those at the optimum, or would in a Newton step.

        See `core.checks.convergence`.
        """
        key, distance = self._latest_distance
        if key != parameters.tobytes():
            distance = self._distance(parameters)
            self._latest_distance = parameters.tobytes(), distance
        return distance

    def _distance(self, parameters: Floats) -> float:
        objective = self._objective
        best = optimum_from(objective, parameters) if objective.loss.is_cross_entropy else None
        if best is None:
            return distance_to_minimum(objective, parameters, self._design())
        self._is_solved = True
        if np.array_equal(best, parameters):
            return 0.0
        return score_change(objective, parameters, best - parameters, objective.inputs)
