"""Reading and writing whole files, with failures put in the user's words."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from lrviz.core.errors import MAX_FILE_BYTES, LrvizError

PathLike = str | os.PathLike[str]
Pieces = Iterable[bytes | memoryview]
# The name of a file while it is being written.
DRAFT = ".lrviz-{}.tmp"


def suffix_of(path: PathLike) -> str:
    return Path(path).suffix.lower()


def known_suffix(path: PathLike, known: Collection[str]) -> str:
    """Checks the name of a file to be written, so that a slip is caught before the work is done."""
    if suffix_of(path) not in known:
        raise LrvizError(f"Cannot write {path}: its name must end in {' or '.join(known)}.")
    with _writing(path):
        if not Path(path).parent.is_dir():
            raise LrvizError(f"Cannot write {path}: there is no folder {Path(path).parent}.")
    return suffix_of(path)


def stamp_of(path: Path | None) -> tuple[int, int] | None:
    """It differs once the file has been written again. None if there is no file to be seen."""
    try:
        return (path.stat().st_mtime_ns, path.stat().st_size) if path else None
    except OSError:
        return None


def read_file(path: PathLike, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            # A pipe reports no size, so the read is bounded too.
            content = b"" if too_large else file.read(-1 if Path(path).is_file() else limit + 1)
    except OSError as error:
        raise LrvizError(f"Cannot read {path}: {error.strerror}.") from error
    if too_large or len(content) > limit:
        raise LrvizError(f"{path} is larger than the limit of {limit // 1_000_000} MB.")
    return content


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LrvizError(f"Cannot write {path}: {error.strerror}.") from error


def _store(file: BinaryIO, pieces: Pieces) -> None:
    with file:
        file.writelines(pieces)
        file.flush()
        os.fsync(file.fileno())


def write_file(path: PathLike, content: bytes | Pieces) -> None:
    """Replace the file in one move, so that a failure leaves the earlier version whole."""
    target = Path(path).resolve()
    draft = target.parent / DRAFT.format(os.urandom(8).hex())
    with _writing(path):
        file = draft.open("xb", buffering=2**20)
        try:
            _store(file, [content] if isinstance(content, bytes) else content)
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def append_file(path: Path, pieces: Pieces) -> None:
    with _writing(path):
        _store(path.open("ab"), pieces)
