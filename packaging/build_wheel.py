#!/usr/bin/env python3
"""Builds a release wheel, which carries the runtime of live pages. It needs the `release` extra.

.venv/bin/python packaging/build_wheel.py [FOLDER]      the default folder is dist
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def build_wheel(folder: Path) -> None:
    from lrviz.web.runtime.bundle import CARRIED, runtime_text

    with tempfile.TemporaryDirectory() as source:
        # From a copy, so that nothing left over from another build gets in.
        for name in ("lrviz", "docs", "assets"):
            shutil.copytree(ROOT / name, Path(source, name))
        for name in ("pyproject.toml", "setup.py", "README.md"):
            shutil.copy(ROOT / name, source)
        Path(source, "lrviz", "resources", CARRIED.name).write_bytes(runtime_text())
        build = [sys.executable, "-m", "build", "--outdir", str(folder), source]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    build_wheel(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist")
