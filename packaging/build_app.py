#!/usr/bin/env python3
"""Builds dist/lrviz, an app that needs no Python, and checks it.

python3 packaging/build_app.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from bootstrap import provide_qt_libraries

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
APP = ROOT / "dist" / "lrviz"
MAX_MEGABYTES = 420


def build(work: Path) -> None:
    """In an environment of its own, so that nothing gets in that lrviz does not need."""
    venv.create(work / "environment", with_pip=True)
    python = work / "environment" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def run(*arguments: object) -> None:
        subprocess.run([python, *map(str, arguments)], check=True, cwd=work)

    install = "-m", "pip", "install", "--quiet", "-c", HERE / "constraints.txt"
    run(*install, f"{ROOT}[app]")
    run(HERE / "build_wheel.py", work / "wheel")  # It carries the runtime of live pages.
    run(*install, "--force-reinstall", "--no-deps", *work.glob("wheel/*.whl"))
    options = "--noconfirm", "--log-level", "WARN", "--distpath", APP.parent, "--workpath", work
    run("-m", "PyInstaller", *options, HERE / "lrviz.spec")
    run(HERE / "notices.py", APP / "THIRD-PARTY-NOTICES.txt", work / "lrviz" / "COLLECT-00.toc")
    if sys.platform == "linux":
        shutil.copytree(HERE / "linux", APP / "desktop")
        shutil.copy(ROOT / "assets" / "icon.svg", APP / "desktop")


def main() -> int:
    # PyInstaller copies these libraries into the app, so its users need not install them.
    provide_qt_libraries("xcb")
    with tempfile.TemporaryDirectory() as work:
        build(Path(work))
    size = sum(path.lstat().st_size for path in APP.rglob("*")) / 1e6
    print(f"{APP} is {size:.0f} MB, and the limit is {MAX_MEGABYTES}.")
    # On macOS, what is shipped is the bundle beside that folder.
    programs = APP.with_suffix(".app") / "Contents" / "MacOS" if sys.platform == "darwin" else APP
    check = [sys.executable, str(HERE / "check_install.py"), str(programs / "lrviz"), "--carried"]
    return subprocess.call(check) or size > MAX_MEGABYTES


if __name__ == "__main__":
    sys.exit(main())
