"""Reading and writing whole files, with error messages that a user can understand."""

import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from lrviz.core.errors import MAX_FILE_BYTES, LrvizError

PathLike = str | os.PathLike[str]
Result = TypeVar("Result")
Pieces = Iterable[bytes | memoryview]
# The name of a file while it is being written.
TEMPORARY_NAME = ".lrviz-{}.tmp"
# Windows denies access to a file that another program has open. A virus scanner keeps
# a file open only briefly, so it is worth trying again.
LOCKS_OPEN_FILES = sys.platform == "win32"
RETRY_DELAYS = (0.05, 0.1, 0.2, 0.4, 0.75)


def as_path(path: object) -> Path:
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(name, str):
        raise LrvizError(f"Give the name of a file, not an object of type {type(path).__name__}.")
    if "\0" in name:
        raise LrvizError("The name of a file cannot contain a null character.")
    return Path(name)


def suffix_of(path: PathLike) -> str:
    return as_path(path).suffix.lower()


def known_suffix(path: PathLike, known: Collection[str]) -> str:
    """Check the name of an output file before any work is done, and return its suffix."""
    if suffix_of(path) not in known:
        raise LrvizError(f"Cannot write {path}: its name must end in {' or '.join(known)}.")
    with _writing(path):
        if not Path(path).parent.is_dir():
            raise LrvizError(f"Cannot write {path}: there is no folder {Path(path).parent}.")
    return suffix_of(path)


def file_name(title: str, suffix: str) -> str:
    """Return a file name for the title, without characters that any system forbids."""
    return " ".join(re.sub(r'[<>:"/\\|?*]', " ", title).split()) + suffix


def stamp_of(path: Path | None) -> tuple[int, int] | None:
    """Return the modification time and size, or None if the file cannot be accessed."""
    try:
        return (path.stat().st_mtime_ns, path.stat().st_size) if path else None
    except OSError:
        return None


def _with_retries(operation: Callable[[], Result]) -> Result:
    for seconds in RETRY_DELAYS if LOCKS_OPEN_FILES else ():
        with suppress(PermissionError):
            return operation()
        time.sleep(seconds)
    return operation()


def _cause(error: OSError, path: PathLike) -> str:
    may_be_locked = LOCKS_OPEN_FILES and isinstance(error, PermissionError)
    if may_be_locked and os.path.isfile(path):  # noqa: PTH113 (Path.is_file can raise)
        return "access was denied. If the file is open, close it in the other program and try again"
    return str(error.strerror).rstrip(".")


def read_file(path: PathLike, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with _with_retries(lambda: as_path(path).open("rb")) as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            # A pipe reports no size, so the read is bounded too.
            content = b"" if too_large else file.read(-1 if Path(path).is_file() else limit + 1)
    except OSError as error:
        raise LrvizError(f"Cannot read {path}: {_cause(error, path)}.") from error
    if too_large or len(content) > limit:
        raise LrvizError(f"{path} is larger than the limit of {limit // 1_000_000} MB.")
    return content


def read_ends(path: PathLike, size: int) -> tuple[bytes, bytes]:
    """Return up to `size` bytes from each end, with no overlap. Both are empty with no file."""
    if not os.path.isfile(as_path(path)):  # noqa: PTH113 (Path.is_file can raise)
        return b"", b""
    with _writing(path), _with_retries(lambda: Path(path).open("rb")) as file:
        head = file.read(size)
        file.seek(max(len(head), file.seek(0, os.SEEK_END) - size))
        return head, file.read()


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LrvizError(f"Cannot write {path}: {_cause(error, path)}.") from error


def _store(file: BinaryIO, pieces: Pieces) -> None:
    with file:
        file.writelines(pieces)
        file.flush()
        os.fsync(file.fileno())


def write_file(path: PathLike, content: bytes | Pieces) -> None:
    """Replace the file atomically, so that a failure leaves the earlier version intact."""
    target = as_path(path).resolve()
    temporary = target.parent / TEMPORARY_NAME.format(os.urandom(8).hex())
    with _writing(path):
        file = temporary.open("xb", buffering=2**20)
        try:
            _store(file, [content] if isinstance(content, bytes) else content)
            if target.is_file():
                shutil.copymode(target, temporary)
            _with_retries(lambda: temporary.replace(target))
        finally:
            temporary.unlink(missing_ok=True)


def append_file(path: Path, pieces: Pieces) -> None:
    with _writing(path):
        _store(_with_retries(lambda: path.open("ab")), pieces)


def remove_file(path: Path) -> None:
    """Remove the file. Do nothing if it is missing or cannot be removed."""
    with suppress(OSError):
        _with_retries(path.unlink)
