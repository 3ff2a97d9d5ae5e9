"""The licences that travel with the runtime."""

import re
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path

from lrviz import resources
from lrviz.web.runtime.downloads import PYODIDE

LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
PYODIDE_NOTICE = """Pyodide is under the Mozilla Public License 2.0 (https://mozilla.org/MPL/2.0/).
Its source is at https://github.com/pyodide/pyodide, with the licences of the libraries that are
compiled into it. This page has pyodide.asm.mjs as a plain script: its export statement is removed,
and import.meta.url is replaced with location.href."""
FONT_NOTICE = "STIX Two Math is copyright The STIX Fonts Project Authors, under this licence.\n\n"


def read_text(path: object) -> str:
    return Path(str(path)).read_text("utf-8", errors="replace")


def python_licence() -> str:
    folders = sysconfig.get_path("stdlib"), sys.base_prefix
    places = (Path(folder, "LICENSE.txt") for folder in folders)
    found = (read_text(each) for each in places if each.exists())
    return next(found, "https://docs.python.org/3/license.html")


def _open_font_licence() -> str:
    """The package with the font lacks this text. Matplotlib has it, for an earlier STIX font."""
    path = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/LICENSE_STIX")
    return "".join(read_text(path).partition("SIL OPEN FONT LICENSE Version")[1:])


def joined(sections: Iterable[tuple[str, str]]) -> str:
    return "".join(f"{title}\n{'=' * len(title)}\n\n{text}\n\n\n" for title, text in sections)


def runtime_licences(packages: Path) -> str:
    """Return the licences of Pyodide, and of the wheels that are unpacked in `packages`."""
    sections = [
        (f"Pyodide {PYODIDE.version}", PYODIDE_NOTICE),
        ("Python", python_licence()),
        ("Font", FONT_NOTICE + _open_font_licence()),
        ("Sample data", resources.read_bytes("samples", "CREDITS.txt").decode()),
    ]
    for folder in sorted(packages.glob("*.dist-info")):
        files = sorted(each for each in folder.rglob("*") if LICENCE_FILE.match(each.name))
        texts = [read_text(each) for each in files if each.is_file()]
        stated = re.findall(r"(?m)^License.*", read_text(folder / "METADATA"))
        sections.append((folder.stem.replace("-", " "), "\n\n".join(texts or stated)))
    return joined(sections)
