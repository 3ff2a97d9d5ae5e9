"""Finds out what a set of points allows, on a thread of its own, while training goes on."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from lrviz.core.progress import Cancelled, set_cancel_check
from lrviz.training.problem import TrainingProblem


class Examiner:
    """Only the stage last asked about is examined. `done` is called on the examiner's thread."""

    def __init__(self, yield_to_gui: Callable[[], None], done: Callable[[], None]) -> None:
        self._yield_to_gui, self._done = yield_to_gui, done
        self._threads = ThreadPoolExecutor(1, "lrviz-examiner")
        self._wanted: TrainingProblem | None = None
        self._work: Future[None] | None = None

    def examine(self, problem: TrainingProblem) -> None:
        if problem is not self._wanted:
            self._wanted = problem
            self._work = self._threads.submit(self._examine, problem)
            self._work.add_done_callback(lambda _: self._done())

    def _examine(self, problem: TrainingProblem) -> None:
        def pause() -> None:
            if problem is not self._wanted:
                raise Cancelled
            self._yield_to_gui()

        pause()
        set_cancel_check(pause)
        problem.examine()

    def has_just_finished(self) -> bool:
        """Raises whatever went wrong."""
        work = self._work
        if not (work and work.done()):
            return False
        self._work = self._wanted = None
        work.result()
        return True

    def stop(self) -> None:
        self._wanted = None
        self._threads.shutdown()
