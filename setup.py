"""Copies the manual into the built package, for the Help menu. pyproject.toml has the rest."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithManual(build_py):
    """The step that collects the package's files, extended to the manual and its pictures."""

    def run(self) -> None:
        super().run()
        for path in (*Path("docs").glob("*.md"), *Path("assets").glob("*.png")):
            target = Path(self.build_lib, "lrviz", "resources", "manual", path)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)


setup(cmdclass={"build_py": BuildWithManual})
