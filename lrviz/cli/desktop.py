"""`lrviz-window [FILE]`: the entry point for icons and double clicks, with no terminal."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from lrviz.cli.window import load_request_from
from lrviz.core.errors import LrvizError
from lrviz.ui.app.launch import launch

if TYPE_CHECKING:
    from lrviz.ui.window import MainWindow


def _open_file(window: "MainWindow") -> None:
    if sys.argv[1:]:
        window.when_shown(lambda: window.files.open(Path(sys.argv[1])))


def main() -> None:
    try:
        launch(load_request_from([]), _open_file)
    except LrvizError as error:
        sys.exit(f"lrviz: {error}")
