"""Finds out what a set of points allows, on a thread of its own, while training goes on."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from lrviz.core.progress import Cancelled, breathe_by
from lrviz.training.stage import Stage


class Examiner:
    """Only the stage last asked about is examined. `done` is called on the examiner's thread."""

    def __init__(self, give_way: Callable[[], None], done: Callable[[], None]) -> None:
        self._give_way, self._done = give_way, done
        self._threads = ThreadPoolExecutor(1, "lrviz-examiner")
        self._wanted: Stage | None = None
        self._work: Future[None] | None = None

    def examine(self, stage: Stage) -> None:
        if stage is not self._wanted:
            self._wanted = stage
            self._work = self._threads.submit(self._examine, stage)
            self._work.add_done_callback(lambda _: self._done())

    def _examine(self, stage: Stage) -> None:
        def pause() -> None:
            if stage is not self._wanted:
                raise Cancelled
            self._give_way()

        pause()
        breathe_by(pause)
        stage.examine()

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
