"""Frames for the window, which cannot wait for a pass over very many points."""

from collections.abc import Callable

from lrviz.training.experiment import Experiment
from lrviz.training.frame import Frame, frame_of
from lrviz.training.run import Run
from lrviz.training.stage import Stage
from lrviz.training.tally import Chore, Tally


class Lookout:
    """While steps on a few points each are being taken, the tally of all goes on between them.

    `examine` is given a stage whose diagnosis is slow, to have `Stage.examine` called meanwhile.
    """

    def __init__(self, examine: Callable[[Stage], None]) -> None:
        self._examine = examine
        self._tallies: dict[Run, Tally] = {}
        self._chores: dict[Run, Chore[Tally]] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._chores)

    def go_on(self) -> None:
        for run, chore in list(self._chores.items()):
            chore.go_on(1)
            if chore.result:
                self._tallies[run] = chore.result
                del self._chores[run]

    def _tally(self, run: Run, is_playing: bool) -> Tally | None:
        stage, state, latest = run.stage, run.state, self._tallies.get(run)
        if not stage.training.is_trainable:
            return None
        if latest and latest.stage is stage:
            if latest.state is state and run not in self._chores:
                return latest
            if is_playing and stage.is_tallied_between_steps and latest.state.step <= state.step:
                if run not in self._chores:
                    self._chores[run] = Chore(Tally(stage, state).by_blocks)
                return latest
        self._chores.pop(run, None)
        tally = self._tallies[run] = Tally(stage, state)
        return tally.taken() if stage.is_large else tally

    def frame(self, experiment: Experiment, is_playing: bool) -> Frame:
        for gone in self._tallies.keys() - set(experiment.runs):
            del self._tallies[gone]
            self._chores.pop(gone, None)

        def frame(run: Run, *rivals: Run) -> Frame:
            return frame_of(
                run,
                self._tally(run, is_playing),
                run.curve.snapshot(may_lag=is_playing),
                tuple(map(frame, rivals)),
                is_sampled=run.stage.is_large,
                is_patient=not (is_playing or run.stage.is_large),
                is_rival=run is not experiment.lead,
            )

        made = frame(*experiment.runs)
        if made.awaits_diagnosis:
            self._examine(made.stage)
        return made
