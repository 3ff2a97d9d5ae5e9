"""Copies the manual into the built package, for the Help menu. pyproject.toml has the rest."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

# The users' pages link to the developers' pages, so both are included.
MANUAL = (*Path("docs").rglob("*.md"), *Path("assets").glob("*.png"))


class BuildWithManual(build_py):
    """The step that collects the package's files, extended to the manual and its pictures."""

    def run(self) -> None:
        super().run()
        for path in MANUAL:
            target = Path(self.build_lib, "lrviz", "resources", "manual", path)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)

    def get_source_files(self) -> list[str]:
        """Return the files for a source distribution, from which a wheel can then be built."""
        return [*super().get_source_files(), *(path.as_posix() for path in MANUAL)]


setup(cmdclass={"build_py": BuildWithManual})
