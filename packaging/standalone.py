"""The standalone app's two programs, told apart by their names."""

import os
import sys
from pathlib import Path

from lrviz.cli import desktop, main


def cache_folder() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home()) / "lrviz" / "cache"
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Caches" / "lrviz"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lrviz"


# PyInstaller gives matplotlib a new folder at each launch, so it would list the fonts every time.
# The list holds the paths of the app's own fonts. Matplotlib makes it again if the app has moved.
os.environ["MPLCONFIGDIR"] = str(cache_folder() / "matplotlib")

if Path(sys.executable).stem == "lrviz-window":
    desktop.main()
else:
    sys.exit(main.main())
