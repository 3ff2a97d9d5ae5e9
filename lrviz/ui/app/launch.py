"""The entry point that opens the window. It imports Qt only after checking that Qt can start."""

import gc
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from lrviz.core.errors import LrvizError
from lrviz.ui.app.preflight import launch_error
from lrviz.workspace.load_request import LoadRequest

if TYPE_CHECKING:
    from lrviz.ui.window import MainWindow


def launch(request: LoadRequest, prepare: "Callable[[MainWindow], None] | None" = None) -> None:
    """Open the window and return when it closes. `prepare(window)` runs before it is shown."""
    if threading.current_thread() is not threading.main_thread():
        raise LrvizError("The window can be opened only from the main thread of a program.")
    if reason := launch_error():
        raise LrvizError(reason)
    # Objects created by the imports are never freed. Letting the garbage collector scan them would
    # slow the launch, and drop frames later.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        from lrviz.ui.app.application import run_window
    finally:
        if was_collecting:
            gc.enable()
    gc.freeze()
    try:
        run_window(request, prepare)
    finally:
        gc.unfreeze()
