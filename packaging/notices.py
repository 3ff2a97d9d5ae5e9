"""Writes the licences of all that is in the standalone app. Run in the environment that built it.

python notices.py OUT PYINSTALLER'S_LIST_OF_FILES
"""

import ast
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

from lrviz import resources
from lrviz.web.runtime.licences import LICENCE_FILE, joined, python_licence, read_text

ONLY_FOR_BUILDING = {
    "lrviz",
    "pip",
    "setuptools",
    "build",
    "pyproject_hooks",
    "altgraph",
    "pyinstaller-hooks-contrib",
}
COMMON_LICENCES = Path("/usr/share/common-licenses")
QT = """Qt and PySide6 are used under the GNU Lesser General Public License, version 3
(https://www.gnu.org/licenses/lgpl-3.0.html). They are separate, unchanged libraries in this folder,
which you may replace. Their source is at https://code.qt.io, and the licences of what they
contain are at https://doc.qt.io/qt-6/licenses-used-in-qt.html."""
FONTS = """STIX Two Math is under the SIL Open Font License 1.1 (https://openfontlicense.org).
That licence, and the one for the DejaVu fonts, are among matplotlib's below."""
LIVE_PAGES = """resources/runtime.txt holds Pyodide (Mozilla Public License 2.0), Python and several
of the packages below, built for browsers. A live page offers their licences in its More menu."""


def python_packages() -> Iterator[tuple[str, str]]:
    for package in sorted(distributions(), key=lambda each: each.name.lower()):
        if package.name.lower() in ONLY_FOR_BUILDING:
            continue
        files = (each for each in package.files or () if LICENCE_FILE.match(each.name))
        texts = [read_text(each.locate()) for each in files if each.suffix not in (".py", ".pyc")]
        stated = package.metadata.get_all("License-Expression") or package.metadata.get_all(
            "License"
        )
        yield f"{package.name} {package.version}", "\n\n".join(texts or stated or ["See its page."])


def system_libraries(listing: Path) -> Iterator[tuple[str, str]]:
    """Those that PyInstaller copied from a Debian system, and the licences that they refer to."""
    if not shutil.which("dpkg"):
        return
    (files,) = ast.literal_eval(read_text(listing))
    names = [f"*/{Path(source).name}" for _, source, _ in files if re.match("/(usr/)?lib/", source)]
    owners = subprocess.run(["dpkg", "-S", *names], capture_output=True, text=True).stdout
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        if (copyright_file := Path("/usr/share/doc", package, "copyright")).exists():
            yield package, read_text(copyright_file)
    yield from ((path.name, read_text(path)) for path in sorted(COMMON_LICENCES.glob("*-*")))


if __name__ == "__main__":
    sections = [
        ("Qt", QT),
        ("Fonts", FONTS),
        ("Live pages", LIVE_PAGES),
        ("Sample data", resources.read_bytes("samples", "CREDITS.txt").decode()),
        (f"Python {sys.version.split()[0]}", python_licence()),
        *python_packages(),
        *system_libraries(Path(sys.argv[2])),
    ]
    Path(sys.argv[1]).write_text(joined(sections), "utf-8")
