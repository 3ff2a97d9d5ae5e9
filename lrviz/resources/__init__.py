"""Files that ship inside the package."""

from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path


def read_bytes(*parts: str) -> bytes:
    return files(__name__).joinpath(*parts).read_bytes()


def math_font_path() -> Path:
    # Found without importing ziamath, which would add a third of a second to the launch.
    package = find_spec("ziamath")
    assert package and package.origin
    return Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"
