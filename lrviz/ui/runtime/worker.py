"""The thread that trains. No other thread changes the Player."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lrviz.core.accelerators.threads import core_count
from lrviz.core.progress import set_cancel_check
from lrviz.interaction.training_loop import TrainingLoop
from lrviz.training.live.commands import Command
from lrviz.training.live.player import PlayerReport

# All times are in seconds.
# A background job works for this long between rests.
WORK_PERIOD = 0.0005
# However slow painting gets, training goes on after this long.
LONGEST_YIELD = 0.05
# The GUI waits this long for a report that is nearly ready, since missing it costs a whole frame.
REPORT_GRACE = 0.006


class _Stopping(BaseException):
    """Raised to end a long replay when the window closes."""


class Worker(TrainingLoop):
    """The training loop on a thread of its own, which gives way to the GUI thread."""

    def __init__(self) -> None:
        super().__init__()
        self._wake = threading.Event()
        self._gui_is_idle = threading.Event()
        self._gui_is_idle.set()
        self._published = threading.Event()
        self._stopping = self._is_for_gesture = False
        self._last_rest = threading.local()
        self._thread = threading.Thread(target=self._run, name="lrviz-worker", daemon=True)

    def start(self) -> None:
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()
        if self.is_running:
            self._thread.join()

    def send(self, command: Command) -> None:
        super().send(command)
        self._wake.set()

    def take_report(self, may_wait: bool = False) -> PlayerReport | None:
        self._published.clear()
        if may_wait and self._has_changes and not self._reports:
            self._published.wait(REPORT_GRACE)
        if report := super().take_report():
            self._wake.set()
        return report

    @contextmanager
    def gui_priority(self, is_for_gesture: bool = True) -> Iterator[None]:
        """Keep the other threads waiting, so that the GUI need not compete for the GIL.

        Unless the user's hand is waiting, a long pass in NumPy goes on with one core.
        """
        if is_outermost := self._gui_is_idle.is_set():
            self._is_for_gesture = is_for_gesture
        self._gui_is_idle.clear()
        try:
            yield
        finally:
            if is_outermost:
                self._gui_is_idle.set()

    def _check_cancelled(self, is_in_numpy: bool = False) -> None:
        if self._stopping:
            raise _Stopping
        if self._is_for_gesture or not is_in_numpy or core_count() == 1:
            self._wait_for_gui()

    def yield_to_gui(self) -> None:
        """Pause a background job for the GUI. During training it also rests as long as it works."""
        worked = time.thread_time() - getattr(self._last_rest, "at", 0.0)
        if worked > WORK_PERIOD:
            time.sleep(min(worked, LONGEST_YIELD) if self._player.playing else 0)
            self._last_rest.at = time.thread_time()
        self._wait_for_gui()

    def _wait_for_gui(self) -> None:
        if not self._gui_is_idle.is_set():
            self._gui_is_idle.wait(LONGEST_YIELD)

    def _run(self) -> None:
        set_cancel_check(self._check_cancelled)
        with suppress(_Stopping):
            while True:
                self._wake.clear()
                self._check_cancelled()
                if rest := self.run_once():
                    self._wake.wait(min(rest, threading.TIMEOUT_MAX))

    def _publish(self) -> None:
        super()._publish()
        self._published.set()
