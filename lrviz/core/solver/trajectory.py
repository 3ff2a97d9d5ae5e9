"""The steps that the exact solver takes on one problem, kept so that a run can show them."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from lrviz.core.accelerators.objective import BlockedObjective
from lrviz.core.arrays import Floats
from lrviz.core.objective import Objective
from lrviz.core.solver.search import search
from lrviz.core.solver.stack import Iterate, ProblemStack


class Trajectory(NamedTuple):
    """`iterates` are those after each step from `start`, as stacks of one."""

    start: Floats
    iterates: list[Iterate]
    ends_at_optimum: bool

    @property
    def points(self) -> list[Floats]:
        return [self.start, *(each.parameters[0] for each in self.iterates)]


# Each objective's latest search. A repeated search would give the same steps.
_latest: WeakKeyDictionary[Objective, Trajectory] = WeakKeyDictionary()


def _searched(objective: BlockedObjective, start: Floats) -> Trajectory:
    iterates: list[Iterate] = []
    _, is_optimum = search(ProblemStack(objective), start[None], iterates.append)
    return Trajectory(start, iterates, bool(is_optimum[0]))


def trajectory_from(objective: BlockedObjective, start: Floats) -> Trajectory:
    trajectory = _latest.get(objective.uncached)
    if trajectory is None or trajectory.start.tobytes() != start.tobytes():
        trajectory = _latest[objective.uncached] = _searched(objective, start)
    return trajectory


def optimum_from(objective: BlockedObjective, parameters: Floats) -> Floats | None:
    """Return the optimum that a search from these parameters finds, or None if it gives up.

    If the latest search passed through them, its end is used, which differs only by rounding.
    """
    trajectory, key = _latest.get(objective.uncached), parameters.tobytes()
    if trajectory is None or not any(each.tobytes() == key for each in trajectory.points):
        trajectory = _searched(objective, parameters)
    return trajectory.points[-1] if trajectory.ends_at_optimum else None
