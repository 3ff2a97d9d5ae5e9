"""Training from Python."""

from dataclasses import asdict

import numpy as np
from numpy.typing import ArrayLike

from lrviz.api.data import Dataset
from lrviz.api.model import Model
from lrviz.core.errors import LrvizError
from lrviz.training.completion import Outcome, train_to_end
from lrviz.training.run import Stage
from lrviz.training.settings import Settings, check_whole_number
from lrviz.training.step import State


class Run:
    """A finished training, any step of which can be looked at. Comes from `train`."""

    def __init__(self, data: Dataset, outcome: Outcome) -> None:
        self._data, self._outcome = data, outcome

    @property
    def steps(self) -> int:
        return self._outcome.run.last_step

    @property
    def status(self) -> str:
        """converged, finished or diverged."""
        return self._outcome.status

    @property
    def warnings(self) -> list[dict[str, str]]:
        """Each has a `code` and a `message`."""
        return [asdict(warning) for warning in self._outcome.warnings]

    @property
    def standardized(self) -> bool:
        return self._outcome.run.scaler.active

    @property
    def model(self) -> Model:
        return self.model_at(self.steps)

    def _recall(self, step: int) -> tuple[Stage, State]:
        check_whole_number("step", step, 0, self.steps)
        return self._outcome.run.recall(int(step))

    def model_at(self, step: int) -> Model:
        return Model(self._outcome.run.model(*self._recall(step)), self._data._label_values)

    def loss_at(self, step: int) -> float:
        """The objective over all points: the mean loss plus any penalty."""
        stage, state = self._recall(step)
        return stage.objective.value_and_gradient(state.parameters)[0]

    def __repr__(self) -> str:
        return f"<Run: {self.status} after {self.steps} steps>"


def _as_start(init: str | ArrayLike) -> str | tuple[float, ...]:
    if isinstance(init, str):
        return init
    try:
        return tuple(np.array(init, dtype=float).ravel().tolist())
    except (TypeError, ValueError, OverflowError) as error:
        raise LrvizError(f'init must be "zeros", "random" or numbers, not {init!r}.') from error


def train(
    data: Dataset,
    *,
    model: str = Settings.model,
    optimizer: str = Settings.optimizer,
    learning_rate: float = Settings.learning_rate,
    steps: int | None = None,
    epochs: int | None = None,
    batch_size: int = Settings.batch_size,
    l2: float = Settings.l2,
    standardize: bool | None = None,
    init: str | ArrayLike = "zeros",
    seed: int = Settings.seed,
    shuffle: bool = Settings.shuffle,
) -> Run:
    """Train for exactly `steps` or `epochs`, or with neither until the gradient vanishes."""
    if not isinstance(data, Dataset):
        raise LrvizError(f"train needs an lrviz.Dataset(X, y), not {type(data).__name__}.")
    settings = Settings(
        model=model,
        optimizer=optimizer,
        learning_rate=learning_rate,
        batch_size=batch_size,
        l2=l2,
        standardize=standardize,
        init=_as_start(init),
        seed=seed,
        shuffle=shuffle,
    )
    return Run(data, train_to_end(data._dataset, settings, steps, epochs))
