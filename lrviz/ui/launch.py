"""The way into the window. Qt is imported only once it is known to be able to start."""

from lrviz.core.errors import LrvizError
from lrviz.ui.preflight import obstacle
from lrviz.workspace.opening import Opening


def launch(opening: Opening) -> None:
    if reason := obstacle():
        raise LrvizError(reason)
    from lrviz.ui.application import run_window

    run_window(opening)
