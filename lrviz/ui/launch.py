"""The way into the window. Qt is imported only once it is known to be able to start."""

import gc
from collections.abc import Callable
from typing import TYPE_CHECKING

from lrviz.core.errors import LrvizError
from lrviz.ui.preflight import obstacle
from lrviz.workspace.opening import Opening

if TYPE_CHECKING:
    from lrviz.ui.window import MainWindow


def launch(opening: Opening, prepare: "Callable[[MainWindow], None] | None" = None) -> None:
    """Returns when the window closes. `prepare` is given the window before it is shown."""
    if reason := obstacle():
        raise LrvizError(reason)
    # What the imports make lives for good. Searching it for garbage would slow the launch, and
    # later drop frames.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        from lrviz.ui.application import run_window
    finally:
        if was_collecting:
            gc.enable()
    gc.freeze()
    try:
        run_window(opening, prepare)
    finally:
        gc.unfreeze()
