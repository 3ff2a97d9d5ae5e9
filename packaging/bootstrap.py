#!/usr/bin/env python3
"""Makes an environment in .venv, installs lrviz into it and starts it.

python3 packaging/bootstrap.py [ARGUMENTS]        the arguments go to lrviz
python3 packaging/bootstrap.py test [ARGUMENTS]   the arguments go to pytest
"""

from __future__ import annotations

import hashlib
import importlib.util
import os
import runpy
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
OLDEST_PYTHON = (3, 11)
# A later Python may have no wheels for the pinned versions.
NEWEST_PINNED_PYTHON = (3, 13)
NEEDS_NO_WINDOW = {"train", "export", "lessons", "samples", "--version", "--help", "-h"}


def show_message(message: str) -> None:
    print(f"bootstrap: {message}", file=sys.stderr, flush=True)


def run(command: list[str], environment: dict[str, str] | None = None) -> None:
    # Standard output is kept for lrviz's own, which may be JSON.
    if subprocess.call(command, stdout=sys.stderr, env=environment):
        sys.exit(f"bootstrap: this command failed: {shlex.join(command)}")


def install_system_packages(command: list[str], purpose: str) -> None:
    prefix = []
    if os.geteuid() != 0:
        show_message(f"{purpose} This installs what is missing:\n    sudo {shlex.join(command)}")
        if not (sys.stdin.isatty() and shutil.which("sudo")):
            sys.exit("bootstrap: run that command, then start again.")
        show_message("Run it now? [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            sys.exit("bootstrap: nothing was installed.")
        prefix = ["sudo"]
    if command[0] == "apt-get":
        # A fresh system has no package lists. One dead source among them need not stop us.
        subprocess.call([*prefix, "apt-get", "update"], stdout=sys.stderr)
    run([*prefix, *command], {**os.environ, "DEBIAN_FRONTEND": "noninteractive"})


def preflight() -> dict[str, Any]:
    """Load lrviz's library checks from their file. Call it after checking the Python version."""
    return runpy.run_path(str(ROOT / "lrviz" / "ui" / "app" / "preflight.py"))


def provide_qt_libraries(platform: str | None) -> None:
    missing = preflight()["missing_libraries"](platform) if platform else {}
    if not missing:
        return
    command = preflight()["install_command"](missing)
    if command is None:
        sys.exit(f"bootstrap: install these libraries, which Qt needs: {', '.join(missing)}")
    install_system_packages(command, "Qt needs some system libraries.")


def provide_environment() -> None:
    if PYTHON.exists() and PYTHON.with_name("pip" + PYTHON.suffix).exists():
        return
    if importlib.util.find_spec("ensurepip") is None and shutil.which("apt-get"):
        package = "python{}.{}-venv".format(*sys.version_info[:2])
        install_system_packages(
            ["apt-get", "install", "-y", package], "This Python cannot make an environment."
        )
    show_message(f"Making an environment in {ENVIRONMENT}")
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")


def provide_packages(extra: str) -> None:
    """Installs once, and again only when the requirements change or the folder moves."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + bytes(ROOT)
    digest, receipt = hashlib.sha256(recipe).hexdigest(), ENVIRONMENT / f"installed{extra}.txt"
    if receipt.exists() and receipt.read_text() == digest:
        return
    show_message("Installing lrviz and its libraries. This takes a minute, once.")
    pins = ["-c", str(CONSTRAINTS)] if sys.version_info[:2] <= NEWEST_PINNED_PYTHON else []
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    run([*pip, *pins, "--editable", f"{ROOT}{extra}"])
    receipt.write_text(digest)


def main(arguments: list[str]) -> int:
    if sys.version_info[:2] < OLDEST_PYTHON:
        sys.exit(f"bootstrap: lrviz needs Python 3.11 or newer, not {sys.version.split()[0]}.")
    is_test = arguments[:1] == ["test"]
    if NEEDS_NO_WINDOW.isdisjoint(arguments[:1]):
        provide_qt_libraries("offscreen" if is_test else preflight()["qt_platform"]())
    provide_environment()
    provide_packages("[test]" if is_test else "")
    if is_test:
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    command = [str(PYTHON), "-m", "lrviz", *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)  # Signals then reach lrviz itself.
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
