"""The exact fit, as a run: each step is the next on the exact solver's trajectory."""

from dataclasses import replace

import numpy as np

from lrviz.core.accelerators.objective import BlockedObjective, CachingObjective
from lrviz.core.locale import N_
from lrviz.core.optimizers import newton
from lrviz.core.optimizers.base import Evaluation, OptimizerState, Update
from lrviz.core.solver.trajectory import trajectory_from


def exact(evaluation: Evaluation, state: OptimizerState | None, rate: float) -> Update:
    """The state holds the start of the trajectory and the steps taken, for a replay."""
    objective, parameters, _, _ = evaluation
    assert isinstance(objective, BlockedObjective), "every run trains on one"
    start, taken = (state.averages[0], state.age) if state else (parameters, 0)
    trajectory = trajectory_from(objective, start)
    if taken >= len(trajectory.iterates) or not np.array_equal(
        trajectory.points[taken], parameters
    ):
        if state:  # Another machine has rounded differently.
            return exact(evaluation, None, rate)
        return (
            Update(parameters)
            if trajectory.ends_at_optimum
            else newton.newton(evaluation, None, rate)
        )
    reached = trajectory.iterates[taken]
    if isinstance(objective, CachingObjective):
        objective.remember(reached.parameters[0], float(reached.values[0]), reached.gradient[0])
    has_more = taken + 1 < len(trajectory.iterates)
    state = OptimizerState(start[None], taken + 1) if has_more else None
    return Update(reached.parameters[0], state=state)


OPTIMIZER = replace(
    newton.OPTIMIZER,
    title=N_("Exact fit"),
    about="The quickest way to the optimum. On small data its steps are those of Newton's method",
    update=exact,
    rule="Δ𝐰 ≈ −𝐻^{−1}𝐠",
    shortcut_of="newton",
)
