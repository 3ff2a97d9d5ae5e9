"""Files that ship inside the package."""

import gettext
import io
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path


def read_bytes(*parts: str) -> bytes:
    return files(__name__).joinpath(*parts).read_bytes()


def exists(name: str) -> bool:
    return files(__name__).joinpath(name).is_file()


@cache
def translations(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    import polib

    catalogue = polib.pofile(read_bytes("languages", f"{language}.po").decode())
    return gettext.GNUTranslations(io.BytesIO(catalogue.to_binary()))


def math_font_path() -> Path:
    # Found without importing ziamath, which would add a third of a second to the launch.
    package = find_spec("ziamath")
    assert package and package.origin
    return Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"


def manual_folder() -> Path:
    """Return the folder of the manual's pages. A checkout has no copy inside the package."""
    here = Path(__file__).parent
    packaged = here / "manual" / "docs"
    return packaged if packaged.is_dir() else here.parents[1] / "docs"
