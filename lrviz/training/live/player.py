"""Playback of an experiment: playing, pausing and speed.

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
# An exact fit that needs more steps has met rounding errors. It stops there, and Space goes on.
MAX_STEPS_AT_ONCE = 60


@dataclass(frozen=True, eq=False)
class PlayerReport:
    """The playback state after `commands_done` commands. After a failure there is no frame."""

    commands_done: int
    frame: Frame | None
    playing: bool = False
    failure: str | None = None


class Player:
    """The owner of the live experiment and its playback state.

    `goal` is a step at which to pause. With `is_fast_forwarding`, the player runs to that step at
    maximum speed.
    """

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
        if not advanced or self._is_finished() or primary.state.step == self.goal:
            self.pause()

    @property
    def shows_exact_fit(self) -> bool:
        """Whether the cursor is at the end of an exact fit, which then follows every edit."""
        run = self.experiment.primary
        return run.problem.settings.is_exact and run.last_step > 0 and not run.is_rewound

    def finish_exact_fit(self) -> None:
        """Take its steps at once, so that no frame shows those in between."""
        self.pause()
        exact = [run for run in self.experiment.runs if run.problem.settings.is_second_order]
        for _ in range(MAX_STEPS_AT_ONCE):
            if not self.experiment.advance() or all(run.is_finished for run in exact):
                return

    def _is_finished(self) -> bool:
        experiment = self.experiment
        return not experiment.primary.is_rewound and all(run.is_finished for run in experiment.runs)

    def frame(self) -> Frame:
        return take_frame(*self.experiment.runs)
