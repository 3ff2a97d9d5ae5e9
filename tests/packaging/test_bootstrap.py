import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from lrviz.ui.app import preflight

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system packages")
SCRIPT = str(Path(__file__).parents[2] / "packaging" / "bootstrap.py")
INSTALL = ["apt-get", "install", "-y", "libegl1"]


@pytest.fixture
def install(monkeypatch):
    """Runs the script's installer as some user, and returns the commands that it would run."""
    script = runpy.run_path(SCRIPT)

    def install(user_id, answer=None):
        commands = []
        keyboard = SimpleNamespace(isatty=lambda: answer is not None, readline=lambda: answer)
        monkeypatch.setattr(os, "geteuid", lambda: user_id)
        monkeypatch.setattr(shutil, "which", lambda name: name)
        monkeypatch.setattr(sys, "stdin", keyboard)
        monkeypatch.setattr(subprocess, "call", lambda command, **_: commands.append(command))
        script["install_system_packages"](INSTALL, "Needed.")
        return commands

    return install


def test_an_old_python_is_refused_before_any_of_lrviz_is_loaded(monkeypatch):
    run_path = runpy.run_path
    monkeypatch.setattr(runpy, "run_path", lambda path: pytest.fail(f"{path} was loaded"))
    monkeypatch.setattr(sys, "version_info", (3, 9, 0))
    with pytest.raises(SystemExit, match="or newer"):
        run_path(SCRIPT, run_name="__main__")


def test_root_is_not_asked(install):
    assert install(0) == [["apt-get", "update"], INSTALL]


def test_others_are_asked_first(install):
    assert install(1000, "y\n")[-1] == ["sudo", *INSTALL]
    with pytest.raises(SystemExit, match="nothing was installed"):
        install(1000, "\n")
    with pytest.raises(SystemExit, match="run that command"):
        install(1000)


def test_lrviz_names_the_missing_packages(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(preflight, "_loads", lambda library: "xcb-cursor" not in library)
    monkeypatch.setattr(shutil, "which", lambda name: name == "apt-get")
    assert preflight.launch_error().endswith("sudo apt-get install -y libxcb-cursor0")
