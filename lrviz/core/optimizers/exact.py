"""The exact fit, as a run: each step is the next on the exact solver's path."""

from dataclasses import replace

import numpy as np

from lrviz.core.accelerators.objective import BlockedObjective, CachingObjective
from lrviz.core.optimizers import newton
from lrviz.core.optimizers.base import Evaluation, OptimizerState, Update
from lrviz.core.solver.path import path_from


def exact(evaluation: Evaluation, state: OptimizerState | None, rate: float) -> Update:
    """The state holds the start of the path and the steps taken, so a replay finds it again."""
    objective, parameters, _, _ = evaluation
    assert isinstance(objective, BlockedObjective), "every run trains on one"
    start, taken = (state.averages[0], state.age) if state else (parameters, 0)
    path = path_from(objective, start)
    if taken >= len(path.iterates) or not np.array_equal(path.points[taken], parameters):
        if state:  # The points or the settings have changed on the way.
            return exact(evaluation, None, rate)
        return Update(parameters) if path.ends_at_optimum else newton.newton(evaluation, None, rate)
    reached = path.iterates[taken]
    if isinstance(objective, CachingObjective):
        objective.remember(reached.parameters[0], float(reached.values[0]), reached.gradient[0])
    has_more = taken + 1 < len(path.iterates)
    state = OptimizerState(start[None], taken + 1) if has_more else None
    return Update(reached.parameters[0], state=state)


OPTIMIZER = replace(
    newton.OPTIMIZER,
    title="Exact fit",
    about="The quickest way to the optimum. On small data its steps are those of Newton's method",
    update=exact,
    rule="Δ𝐰 ≈ −𝐻^{−1}𝐠",
    shortcut_of="newton",
    keeps_start=True,
)
