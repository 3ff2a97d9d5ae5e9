"""Keeping garbage collection on the GUI thread."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from pyqtgraph.util.garbage_collector import GarbageCollector

SECONDS_BETWEEN_CHECKS = 0.25


@contextmanager
def collecting_on_gui_thread() -> Iterator[None]:
    """Collect on a timer. Python would use any thread, and Qt can crash if one frees its objects.

    The timer also lets Python see a signal, which it does only while Python code runs.
    """
    was_enabled = gc.isenabled()
    collector = GarbageCollector(SECONDS_BETWEEN_CHECKS)
    try:
        yield
    finally:
        collector.timer.stop()
        if was_enabled:
            gc.enable()
