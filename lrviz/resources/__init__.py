"""Files that ship inside the package."""

from importlib.resources import files


def read_bytes(*parts: str) -> bytes:
    return files(__name__).joinpath(*parts).read_bytes()
