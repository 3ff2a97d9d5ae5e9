"""Two ways to choose the exact solver's next move: Newton's, and a cheaper one for large data."""

from collections import deque

import numpy as np

from lrviz.core.accelerators.objective import BlockedObjective
from lrviz.core.arrays import Flags, Floats, subsample
from lrviz.core.families import SOFTMAX
from lrviz.core.objective import Objective
from lrviz.core.solver.curvature import Curvature, centred, move_of_mean
from lrviz.core.solver.stack import Iterate, ProblemStack

# With less curvature, for terms scaled to at most 1, rounding in the gradient could hide a step.
MIN_CURVATURE = 1e-9
# Up to these sizes, a new Hessian at every step costs little.
FEW_PARAMETERS, FEW_POINTS = 64, 3000
# A sample has one point in SAMPLE_RATIO, and at least SAMPLE_PER_TERM for each term. L1 has no
# corrections, so it needs more. With fewer numbers than MIN_SAMPLE, a sample saves no time.
SAMPLE_RATIO, SAMPLE_PER_TERM, L1_SAMPLE_PER_TERM, MIN_SAMPLE = 16, 20, 300, 64_000
SAMPLE_GROWTH = 4
# If no score has changed by more than this, no curvature has changed by more than a factor e².
MAX_DRIFT = 1.0
# Within this, an old Hessian still gains about two digits in each step. The quick bound on the
# drift is too high by about the root of the number of terms, so it is multiplied by that.
SMALL_DRIFT = 0.1
# A Hessian costs about as much as one gradient for every this many terms.
TERMS_PER_GRADIENT = 8
# The number of recent steps that correct the Hessian.
MEMORY = 12
# After this many steps with no better Hessian, progress is too slow.
PATIENCE = 30
# See `QuasiNewton.confirms`.
MAX_HIDDEN_CHANGE = 1e-3


def is_small(objective: Objective) -> bool:
    size = len(objective.targets) * len(objective.inputs)
    return size <= FEW_PARAMETERS and objective.point_count <= FEW_POINTS


def sample_size(objective: Objective) -> int:
    rows, terms = len(objective.targets), len(objective.inputs)
    per_term = L1_SAMPLE_PER_TERM if objective.l1 else SAMPLE_PER_TERM
    return max(
        objective.point_count // SAMPLE_RATIO, per_term * terms, MIN_SAMPLE // (rows * terms)
    )


def sample_of(objective: BlockedObjective, size: int) -> BlockedObjective:
    """Return the objective on about that many points, or on all if that saves little."""
    m = objective.point_count
    return objective if 2 * size > m else objective.on_subset(subsample(m, size))


class Newton:
    """The textbook's step, for every problem of a stack at once."""

    def __init__(self, stack: ProblemStack) -> None:
        self._scaling = stack.scaling(is_joint=stack.objective.family is SOFTMAX)

    def move(self, stack: ProblemStack, at: Iterate, is_flat: bool) -> tuple[Floats, Flags]:
        """Return what to subtract from the parameters, and whether that can be relied on.

        With `is_flat`, the move is probably too small to be taken, so the last Hessian may do.
        Nobody watches the steps of several problems, so they also keep it near the optimum.
        """
        near = 0 if stack.shares is None else SMALL_DRIFT * len(stack.objective.inputs) ** 0.5
        curvature = stack.curvature(at.parameters, self._scaling, MAX_DRIFT if is_flat else near)
        return curvature.newton_move(at.parameters, at.gradient), curvature.exceeds(MIN_CURVATURE)

    def note_overshoot(self) -> None:
        """Learn that the last move had to be shortened."""

    def confirms(self, _stack: ProblemStack, _at: Iterate) -> bool:
        """Whether a tiny move shows that the Newton step is tiny too."""
        return True


class QuasiNewton:
    """L-BFGS for one large problem, starting from an approximate Hessian.

    That Hessian comes from a sample of the points, is kept for several steps, and for a wide
    softmax leaves out the derivatives between rows. If it proves too poor, it is improved in
    those respects. With L1, it is used as it is, without the corrections of L-BFGS.
    """

    def __init__(self, objective: BlockedObjective, sample: BlockedObjective) -> None:
        self._objective, self._sample = objective, sample
        size = len(objective.targets) * len(objective.inputs)
        self._is_softmax = objective.family is SOFTMAX
        self._is_joint = self._is_softmax and (size <= FEW_PARAMETERS or bool(objective.l1))
        # The Hessian, and the parameters at which it was computed.
        self._known: tuple[Curvature, Floats] | None = None
        self._steps = self._age = self._since_improved = 0
        self._previous: Iterate | None = None
        # The changes of the parameters and of the gradient in recent steps, and their product.
        self._memory: deque[tuple[Floats, Floats, float]] = deque(maxlen=MEMORY)

    def _improve(self, may_join: bool) -> bool:
        """Make the next Hessian more accurate. Return False if it cannot be."""
        if self._sample is not self._objective:
            self._sample = sample_of(self._objective, SAMPLE_GROWTH * self._sample.point_count)
        elif may_join and self._is_softmax and not self._is_joint:
            self._is_joint = True
        else:
            return False
        self._known, self._since_improved = None, 0
        return True

    def note_overshoot(self) -> None:
        if not self._improve(may_join=False):
            self._known = None

    def _is_stale(self, stack: ProblemStack, at: Iterate) -> bool:
        if not self._known:
            return True
        return bool(stack.largest_change(at.parameters - self._known[1])[0] > MAX_DRIFT)

    def _is_due(self, stack: ProblemStack, at: Iterate) -> bool:
        """Renew the Hessian once the steps have cost as much as it does, and sooner at first."""
        objective, share = self._objective, self._sample.point_count / self._objective.point_count
        cost = share * len(objective.inputs) / TERMS_PER_GRADIENT
        if self._is_joint:
            cost *= (len(objective.targets) - 1) / 2
        return self._age >= min(cost, self._steps / 2) and self._is_stale(stack, at)

    def move(self, stack: ProblemStack, at: Iterate, _is_flat: bool) -> tuple[Floats, Flags]:
        if self._since_improved >= PATIENCE:
            self._improve(may_join=True)
        if self._is_due(stack, at):
            self._known = None
        while not self._known:
            sample = ProblemStack(self._sample)
            curvature = sample.curvature(at.parameters, stack.scaling(self._is_joint))
            if curvature.exceeds(MIN_CURVATURE)[0]:
                self._known, self._age, self._previous = (curvature, at.parameters), 0, None
                self._memory.clear()
            elif not self._improve(may_join=False):
                return np.zeros(at.parameters.shape), np.array([False])
        self._steps, self._age = self._steps + 1, self._age + 1
        self._since_improved += 1
        if self._objective.l1:
            return self._known[0].newton_move(at.parameters, at.gradient), np.array([True])
        move = self._corrected(self._known[0], at) + move_of_mean(self._objective, at.parameters)
        return move, np.array([True])

    def _corrected(self, curvature: Curvature, at: Iterate) -> Floats:
        """Return H⁻¹·gradient, with H corrected to explain the recent steps."""
        previous, self._previous = self._previous, at
        if previous:
            s = centred(self._objective, at.parameters - previous.parameters)
            y = centred(self._objective, at.gradient - previous.gradient)
            if (product := float(np.vdot(s, y))) > 0:
                self._memory.append((s, y, product))
        rest, factors = centred(self._objective, at.gradient), []
        for s, y, product in reversed(self._memory):
            factors.append(np.vdot(s, rest) / product)
            rest = rest - factors[-1] * y
        move = curvature.solve(rest)
        if self._is_softmax and not self._is_joint:
            # Without the derivatives between rows, a step is too long by about this factor.
            move *= 1 - 1 / len(self._objective.targets)
        for (s, y, product), factor in zip(self._memory, reversed(factors), strict=True):
            move += (factor - np.vdot(y, move) / product) * s
        return move

    def confirms(self, stack: ProblemStack, at: Iterate) -> bool:
        """Whether a tiny move shows that the Newton step is tiny too. If not, ask for it again.

        An old Hessian may have curvature that has since gone. One of single rows cannot see that
        a group of classes is separable from the rest, unless L2 limits the step anyway.
        """
        objective = self._objective
        if self._is_softmax and not self._is_joint:
            longest = np.linalg.norm(at.gradient) * np.linalg.norm(objective.largest_inputs)
            if not longest < MAX_HIDDEN_CHANGE * objective.l2:
                self._is_joint, self._known = True, None
        if self._is_stale(stack, at):
            self._known = None
        return self._known is not None
