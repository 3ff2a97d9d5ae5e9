"""The parts that lrviz's JSON formats share: a name, a version and checked fields."""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import uuid4

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.errors import MAX_FILE_BYTES, LrvizError
from lrviz.core.progress import check_cancelled
from lrviz.io.files import PathLike, as_path, read_file, stamp_of

Content = TypeVar("Content")
Json = dict[str, Any]
# Each version that needs one, in order, with the function that brings the version before up to it.
Migrations = tuple[tuple[int, Callable[[Json], Json]], ...]
# Encoding holds the GIL, so long arrays are encoded in short pieces to keep the window responsive.
PIECE = 512
# A longer array is written in binary, which is many times faster to write and to read.
MAX_LISTED = 10_000
FLOAT64 = np.dtype("<f8")
_LONG_BINARY = re.compile(rb'\{"float64": "([\w+/=]{1000,})"\}')
MAX_BRACKETS = 200


class BadField(Exception):
    """Raised when a field is missing or invalid. Its argument is the name of the field."""


def require(condition: object, field: str) -> None:
    if not condition:
        raise BadField(field)


def member(block: object, field: str, kind: type) -> Any:
    value = block.get(field) if isinstance(block, dict) else None
    require(type(value) is kind, field)
    return value


def count(block: object, field: str, maximum: int = 2**62) -> int:
    require(0 <= member(block, field, int) <= maximum, field)
    return member(block, field, int)


def names(block: object, field: str, minimum: int, maximum: int) -> tuple[str, ...]:
    found = member(block, field, list)
    require(minimum <= len(found) <= maximum, field)
    require(all(isinstance(name, str) for name in found), field)
    # JSON can hold a lone surrogate, which could not be written to a file later.
    return tuple(name.encode(errors="replace").decode() for name in found)


def _as_array(value: object) -> Floats:
    """Convert numbers as `encode` or an autosave gives them, or a list of rows of those."""
    check_cancelled()
    if isinstance(value, dict):
        return np.frombuffer(b64decode(value["float64"], validate=True), FLOAT64)
    if isinstance(value, list) and value and isinstance(value[0], list | dict | np.ndarray):
        rows = [_as_array(row) for row in value]
        return np.array(rows)
    return np.array(value, dtype=float)


def numbers(block: object, field: str, shape: tuple[int, ...], maximum: float = 1e308) -> Floats:
    """Read a field as an array of this shape, where −1 means any length."""
    try:
        found = _as_array(block.get(field) if isinstance(block, dict) else None)
    except (TypeError, ValueError, OverflowError, KeyError, RecursionError):
        raise BadField(field) from None
    require(found.ndim == len(shape), field)
    require(-maximum <= found.min(initial=0) and found.max(initial=0) <= maximum, field)
    require(all(size in (-1, got) for size, got in zip(shape, found.shape, strict=True)), field)
    return found


def counts(block: object, field: str, maximum: int) -> Ints:
    found = numbers(block, field, (-1,), maximum)
    require((found == np.abs(found.round())).all(), field)
    return found.astype(np.int64)


def can_be_saved(value: object) -> bool:
    """Return False for NaN and very deep nesting, which can be read from JSON but not written."""
    try:
        return len(re.findall(r"[\[{]", json.dumps(value, allow_nan=False))) < MAX_BRACKETS
    except (ValueError, RecursionError):
        return False


def given_labels(block: Mapping[str, Any]) -> dict[str, object]:
    found = member(block, "labels", dict) if "labels" in block else {}
    require(all(isinstance(value, str | int | float) for value in found.values()), "labels")
    require(all(can_be_saved(each) for each in found.values() if isinstance(each, float)), "labels")
    return found


def labels_field(labels: Mapping[str, object]) -> dict[str, Any]:
    """Return the "labels" field. Labels that JSON cannot hold, such as dates, are left out.

    Those labels are read back as their class names.
    """
    built_in = {name: np.asarray(value).tolist() for name, value in labels.items()}
    kept = {name: value for name, value in built_in.items() if isinstance(value, str | int | float)}
    return {"labels": kept} if kept else {}


def read_saved_work(path: PathLike) -> bytes:
    """Read a file of any size. Saving has no limit, so opening can have none."""
    _, size = stamp_of(as_path(path)) or (0, 0)
    try:
        return read_file(path, max(size, MAX_FILE_BYTES))
    except MemoryError:
        raise LrvizError(f"There is not enough memory to open {path}.") from None


def parse_json(content: bytes) -> object:
    """Parse JSON. The Python callbacks let the GUI thread run while a long file is parsed."""
    texts: list[str] = []
    key = uuid4().hex

    # `json` first decodes the whole file, holding the GIL. So the long arrays go round it.
    def set_aside(match: re.Match[bytes]) -> bytes:
        check_cancelled()
        texts.append(match[1].decode())
        return json.dumps({key: len(texts) - 1}).encode()

    return json.loads(
        _LONG_BINARY.sub(set_aside, content),
        parse_float=lambda text: float(text),
        object_hook=lambda block: {"float64": texts[block[key]]} if key in block else block,
    )


@dataclass(frozen=True)
class Format:
    """A JSON file format, with its name and newest version. `noun` names it in error messages.

    An older file is migrated before it is read. A version that only adds optional keys needs no
    migration.
    """

    name: str
    version: int
    noun: str
    migrations: Migrations = ()

    def header(self) -> Json:
        return {"format": self.name, "version": self.version}

    def parse(self, content: bytes, path: PathLike, read: Callable[[Any], Content]) -> Content:
        try:
            whole = parse_json(content)
        except (ValueError, RecursionError) as error:
            raise LrvizError(
                f"{path} is damaged or cut short, or is not {self.noun}. Its JSON fails: {error}."
            ) from error
        return self.check(whole, path, read)

    def check(self, whole: object, path: PathLike, read: Callable[[Any], Content]) -> Content:
        if not isinstance(whole, dict) or whole.get("format") != self.name:
            raise LrvizError(f'{path} is not {self.noun}: its "format" is not "{self.name}".')
        try:
            require(count(whole, "version"), "version")
            if whole["version"] > self.version:
                raise LrvizError(
                    f"{path} is version {whole['version']} of {self.name}, and this lrviz reads "
                    f"up to version {self.version}. Update lrviz to open it."
                )
            for version, migrate in self.migrations:
                if whole["version"] < version:
                    whole = migrate(whole)
            return read(whole)
        except BadField as field:
            raise LrvizError(f'{path} is damaged: "{field}" is missing or wrong.') from None


def _needs_splitting(items: Collection[object]) -> bool:
    if set(map(type, items)) <= {float, int}:  # Much quicker, for the long lists in a lesson.
        return False
    return any(
        isinstance(item, dict | list) or (isinstance(item, np.ndarray) and len(item) > PIECE)
        for item in items
    )


def encode(value: object) -> Iterator[str]:
    """Yield the value as JSON, in pieces. Arrays must be one-dimensional."""
    if isinstance(value, dict) and _needs_splitting(value.values()):
        yield "{"
        for index, (key, item) in enumerate(value.items()):
            separator = ", " if index else ""
            yield f"{separator}{json.dumps(key)}: "
            yield from encode(item)
        yield "}"
    elif isinstance(value, np.ndarray) and len(value) > MAX_LISTED:
        yield '{"float64": "'
        size = 3 * MAX_LISTED  # Base64 pads any piece that is not a multiple of three bytes.
        for start in range(0, len(value), size):
            yield b64encode(value[start : start + size].astype(FLOAT64).tobytes()).decode()
        yield '"}'
    elif isinstance(value, np.ndarray):
        yield "["
        for start in range(0, len(value), PIECE):
            piece = value[start : start + PIECE].tolist()
            separator = ", " if start else ""
            yield separator + json.dumps(piece, allow_nan=False)[1:-1]
        yield "]"
    elif isinstance(value, list) and _needs_splitting(value):
        yield "["
        for index, item in enumerate(value):
            yield ",\n" if index else ""
            yield from encode(item)
        yield "]"
    else:
        yield json.dumps(value, allow_nan=False, default=np.ndarray.tolist)
