"""The steps that the exact solver takes on one problem, kept so that a run can show them."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from lrviz.core.accelerators.objective import BlockedObjective, CachingObjective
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


# As in `core.caching`, this holds only results of a pure function.
_latest: WeakKeyDictionary[Objective, Trajectory] = WeakKeyDictionary()


def _owner(objective: BlockedObjective) -> Objective:
    return objective.source if isinstance(objective, CachingObjective) else objective


def _searched(objective: BlockedObjective, start: Floats) -> Trajectory:
    iterates: list[Iterate] = []
    _, is_optimum = search(ProblemStack(objective), start[None], iterates.append)
    return Trajectory(start, iterates, bool(is_optimum[0]))


def path_from(objective: BlockedObjective, start: Floats) -> Trajectory:
    path = _latest.get(_owner(objective))
    if path is None or path.start.tobytes() != start.tobytes():
        path = _latest[_owner(objective)] = _searched(objective, start)
    return path


def optimum_from(objective: BlockedObjective, parameters: Floats) -> Floats | None:
    """Return the optimum that a search from these parameters finds, or None if it gives up."""
    path, key = _latest.get(_owner(objective)), parameters.tobytes()
    if path is None or not any(each.tobytes() == key for each in path.points):
        path = _searched(objective, parameters)
    return path.points[-1] if path.ends_at_optimum else None
