"""The standalone app's two programs, told apart by their names."""

import sys
from pathlib import Path

from lrviz.cli import desktop, main

if Path(sys.executable).stem == "lrviz-window":
    desktop.main()
else:
    sys.exit(main.main())
