"""An immutable picture of a run at its cursor: all that the panels are given."""

from dataclasses import dataclass

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.dataset import Dataset
from lrviz.core.model import LinearModel
from lrviz.core.scaling import Scaler
from lrviz.training.curve import Curve
from lrviz.training.diagnoses import Diagnosis, diagnose
from lrviz.training.run import Run
from lrviz.training.settings import Settings
from lrviz.training.step import next_batch


@dataclass(frozen=True, eq=False)
class Fit:
    """How the model does on the points. `batch` is what the next step uses, if not every point."""

    model: LinearModel
    loss: float
    scores: Floats
    wrong: Flags
    batch: Ints | None

    @property
    def accuracy(self) -> float:
        return int(np.count_nonzero(~self.wrong)) / len(self.wrong)


@dataclass(frozen=True, eq=False)
class Frame:
    """`fit` is None until two classes have points."""

    dataset: Dataset
    settings: Settings
    scaler: Scaler
    step: int
    epoch: float
    last_step: int
    curve: Curve
    edit_steps: Ints
    fit: Fit | None
    diagnosis: Diagnosis | None


def measure_fit(run: Run) -> Fit:
    stage, state = run.stage, run.state
    scores = state.parameters @ stage.objective.inputs
    return Fit(
        run.model(stage, state),
        run.loss,
        scores,
        stage.objective.family.predict(scores) != stage.dataset.labels,
        next_batch(state, len(stage.dataset), stage.settings),
    )


def take_frame(run: Run) -> Frame:
    stage, state, dataset = run.stage, run.state, run.stage.dataset
    curve = run.curve.snapshot()
    return Frame(
        dataset=dataset,
        settings=stage.settings,
        scaler=run.scaler,
        step=state.step,
        epoch=state.epochs(len(dataset)),
        last_step=run.last_step,
        curve=curve,
        edit_steps=np.array([segment.start.step for segment in run.segments[1:]], np.intp),
        fit=measure_fit(run) if dataset.is_trainable else None,
        diagnosis=diagnose(run, curve),
    )
