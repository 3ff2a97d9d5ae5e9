"""The loss as a function of two parameters: its surface, its profiles and its optimum."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lrviz.core.accelerators.blocks import BLOCK_SCORES
from lrviz.core.accelerators.objective import BlockedObjective
from lrviz.core.arrays import Floats, ReadOnlyArrays
from lrviz.core.caching import cache_latest
from lrviz.core.exact_fit import exact_fit
from lrviz.core.objective import Objective
from lrviz.core.progress import Progress, no_progress, with_progress
from lrviz.training.analysis.frame import Frame
from lrviz.training.problem import TrainingProblem

MAX_SURFACE_POINTS = 1000
COARSE, FINE = 14, 44
CHORD_POINTS = 41
TRAJECTORY_POINTS = 120
ParameterPair = tuple[int, int]
# Left, right, bottom and top.
Extent = tuple[float, float, float, float]


@cache_latest
def sampled(problem: TrainingProblem) -> BlockedObjective:
    objective = problem.objective
    if objective.point_count <= MAX_SURFACE_POINTS:
        return objective
    chosen = np.random.default_rng(0).choice(
        objective.point_count, MAX_SURFACE_POINTS, replace=False
    )
    return objective.on_subset(chosen)


def evaluate_stack(objective: Objective, stack: Floats, progress: Progress = no_progress) -> Floats:
    """Return J for each set of parameters in a stack (count, R, terms + 1)."""
    rows, m = objective.targets.shape
    size = max(1, BLOCK_SCORES // (rows * m))
    found = []
    for start in with_progress(range(0, len(stack), size), progress):
        part = stack[start : start + size]
        z = (part @ objective.inputs).transpose(1, 0, 2).reshape(rows, -1)
        y = np.tile(objective.targets, len(part))
        losses, _ = objective.loss_form.evaluate(z, y)
        found.append(objective.mean.of(losses.sum(axis=0).reshape(len(part), m)))
    return np.concatenate(found) + objective.penalty(stack)


def moved_to(parameters: Floats, pair: ParameterPair, places: Floats) -> Floats:
    """Return a copy of the parameters for each of `places`, with `pair` set to that place.

    `pair` indexes the parameters flattened row by row.
    """
    stack = np.tile(parameters.ravel(), (len(places), 1))
    stack[:, list(pair)] = places
    return stack.reshape(-1, *parameters.shape)


@cache_latest
def optimum(problem: TrainingProblem) -> Floats | None:
    """Return the optimal parameters, or None if there are none or the solver does not apply."""
    if problem.settings.obstacle_to_newton or not problem.checks.has_minimum:
        return None
    return exact_fit(sampled(problem) if problem.is_large else problem.objective)


@cache_latest
def _sampling_error(problem: TrainingProblem) -> tuple[Floats, float, Floats] | None:
    """Return the optimum, and how much too high the sample's loss and gradient are there."""
    is_sampled = sampled(problem) is not problem.objective
    if not is_sampled or problem.is_large or (best := optimum(problem)) is None:
        return None
    loss, gradient = sampled(problem).value_and_gradient(best)
    true_loss, true_gradient = problem.objective.value_and_gradient(best)
    return best, loss - true_loss, gradient - true_gradient


def surface_losses(
    problem: TrainingProblem, stack: Floats, progress: Progress = no_progress
) -> Floats:
    """Return J for each set of parameters, from at most MAX_SURFACE_POINTS points.

    A plane is subtracted from a sample's loss, so that it has the minimum of all the points.
    """
    losses = evaluate_stack(sampled(problem), stack, progress)
    if error := _sampling_error(problem):
        best, excess, slope = error
        losses -= excess + ((stack - best) * slope).sum(axis=(1, 2))
    return losses


def trajectory(frame: Frame, pair: ParameterPair) -> Floats:
    """Return the path (count, 2) of two parameters up to the cursor, densest at early steps."""
    shape = frame.state.parameters.shape
    past = [state for state in frame.states if state.step < frame.step]
    fractions = np.linspace(0, 1, TRAJECTORY_POINTS if past else 0) ** 2
    kept = (fractions * (len(past) - 1)).astype(int).tolist()
    states = [*(past[index] for index in dict.fromkeys(kept)), frame.state]
    return np.array(
        [each.parameters.ravel()[list(pair)] for each in states if each.parameters.shape == shape]
    )


@dataclass(frozen=True, eq=False)
class LossSurface(ReadOnlyArrays):
    """The loss on a grid over two parameters.

    `grid` holds J from `low` to `high`, bottom row first. The other parameters keep their values in
    `base_parameters`.
    """

    problem: TrainingProblem
    pair: ParameterPair
    base_parameters: Floats
    low: Floats
    high: Floats
    grid: Floats
    optimum: Floats | None

    @property
    def extent(self) -> Extent:
        (left, bottom), (right, top) = self.low.tolist(), self.high.tolist()
        return left, right, bottom, top

    def matches(self, frame: Frame, pair: ParameterPair) -> bool:
        return self.pair == pair and self.base_parameters.shape == frame.state.parameters.shape

    def is_final_for(self, frame: Frame, pair: ParameterPair) -> bool:
        is_same = self.problem is frame.problem and self.base_parameters is frame.state.parameters
        return is_same and self.pair == pair and len(self.grid) == FINE

    def valleys(self) -> list[tuple[Floats, float]]:
        """Return the parameters and loss at each local minimum of the grid, the lowest first."""
        radius = max(len(self.grid) // 11, 1)  # A narrow, slanting valley has many tiny minima.
        padded = np.pad(self.grid, radius, constant_values=np.inf)
        around = sliding_window_view(padded, (2 * radius + 1,) * 2)
        is_lowest = (around <= self.grid[..., None, None] + 1e-9).sum(axis=(2, 3)) == 1
        cells = np.argwhere(is_lowest[1:-1, 1:-1]) + 1
        places = self.low + (self.high - self.low) * cells[:, ::-1] / (len(self.grid) - 1)
        losses = self.grid[*cells.T].tolist()
        return sorted(zip(places, losses, strict=True), key=lambda valley: valley[1])

    def profile(self, ends: Floats) -> Floats:
        """Return J along the straight line between the two `ends`."""
        stack = moved_to(
            self.base_parameters, self.pair, np.linspace(ends[0], ends[1], CHORD_POINTS)
        )
        return surface_losses(self.problem, stack)


def _optimum_of(frame: Frame, pair: ParameterPair) -> Floats | None:
    best = optimum(frame.problem)
    return None if best is None else best.ravel()[list(pair)]


def extent_for(frame: Frame, pair: ParameterPair, earlier: Extent | None) -> Extent:
    """Return the range to plot. `earlier` is kept while it fits the path and the optimum."""
    best = _optimum_of(frame, pair)
    # Later steps count too, so that the range stays fixed while the user drags the timeline.
    whole = replace(frame, state=max(frame.state, frame.states[-1], key=lambda state: state.step))
    has_same_shape = whole.state.parameters.shape == frame.state.parameters.shape
    runs = [whole if has_same_shape else frame]
    runs += [
        each for each in frame.compared if each.shares_coordinates(frame) and not each.has_diverged
    ]
    points = np.vstack(
        [*(trajectory(each, pair) for each in runs), np.zeros(2) if best is None else best]
    )
    low, high = points.min(axis=0), points.max(axis=0)
    half_width = max(2.0, 0.8 * float((high - low).max()))
    if earlier:
        first, last = np.reshape(earlier, (2, 2)).T
        if (last - first).max() < 8 * half_width and (first < low).all() and (high < last).all():
            return earlier
    x, y = ((low + high) / 2).tolist()
    return x - half_width, x + half_width, y - half_width, y + half_width


def runs_by_objective(frame: Frame) -> list[list[int]]:
    """Group the indices of the runs that minimise the same function, the primary run's first.

    A run whose parameters multiply other inputs cannot be drawn on the same axes, and is left out.
    """
    groups: dict[object, list[int]] = {}
    for index, run in enumerate(frame.runs):
        if run.fit and run.shares_coordinates(frame):
            each = run.settings
            key = run.fit.model.family, each.loss, each.l1, each.l2, each.class_weight
            groups.setdefault(key, []).append(index)
    return list(groups.values())


def compute_surfaces(
    frame: Frame,
    pair: ParameterPair,
    cells: int,
    earlier: Extent | None,
    per_objective: bool,
    progress: Progress = no_progress,
) -> tuple[LossSurface, ...]:
    """Return the primary run's surface, or one for each of `runs_by_objective`."""
    low, high = np.reshape(extent_for(frame, pair, earlier), (2, 2)).T
    places = np.stack(np.meshgrid(*np.linspace(low, high, cells).T), axis=-1).reshape(-1, 2)

    def surface_of(run: Frame) -> LossSurface:
        base, best = run.state.parameters, _optimum_of(run, pair)
        grid = surface_losses(run.problem, moved_to(base, pair, places), progress)
        return LossSurface(run.problem, pair, base, low, high, grid.reshape(cells, cells), best)

    groups = runs_by_objective(frame) if per_objective else [[0]]
    return tuple(surface_of(frame.runs[group[0]]) for group in groups)
