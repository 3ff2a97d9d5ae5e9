"""The transport of an experiment, and the commands that drive it.

One thread owns the Player. Others send it commands and read the reports that it makes.
"""

import math
from dataclasses import dataclass

from lrviz.core.data.dataset import LabelledData
from lrviz.training.analysis.frame import Frame, take_frame
from lrviz.training.history.experiment import Experiment
from lrviz.training.settings import Settings

DEFAULT_SPEED = 20.0
MAX_SPEED = math.inf


@dataclass(frozen=True, eq=False)
class PlayerReport:
    """The state of play after `commands_done` commands. After a failure there is no frame."""

    commands_done: int
    frame: Frame | None
    playing: bool = False
    failure: str | None = None


class Player:
    """`goal` is a step at which to pause; with `is_fast_forwarding`, it is approached flat out."""

    def __init__(self) -> None:
        self.experiment = Experiment.start(LabelledData.blank(), [Settings()])
        self.playing = False
        self.speed = DEFAULT_SPEED
        self.goal: int | None = None
        self.is_fast_forwarding = False

    @property
    def steps_per_second(self) -> float:
        return MAX_SPEED if self.is_fast_forwarding else self.speed

    def pause(self) -> None:
        if self.is_fast_forwarding:
            self.goal, self.is_fast_forwarding = None, False
        self.playing = False

    def advance(self, max_steps: int = 1) -> None:
        primary = self.experiment.primary
        if self.goal is not None and self.goal > primary.state.step:
            max_steps = min(max_steps, self.goal - primary.state.step)
        advanced = self.experiment.advance(max_steps)
        is_done = not advanced or (
            not primary.is_rewound and all(run.is_finished for run in self.experiment.runs)
        )
        if is_done or primary.state.step == self.goal:
            self.pause()

    def frame(self) -> Frame:
        return take_frame(*self.experiment.runs)
