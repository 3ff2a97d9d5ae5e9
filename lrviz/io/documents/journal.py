"""The autosave file: a document that is brought up to date by adding only what is new.

Writing a million points as JSON takes far longer than a teacher can afford to lose. Here numbers
are raw, and points, segments and checkpoints are written once. docs/formats.md has the layout.
"""

import json
import struct
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrviz.core.progress import check_cancelled
from lrviz.io.documents.document import Document
from lrviz.io.documents.reader import document_from, load_document
from lrviz.io.documents.writer import describe_document
from lrviz.io.file_kinds import FileKind
from lrviz.io.files import PathLike, append_file, read_file, stamp_of, write_file
from lrviz.io.json_files import BadField, Format, count

JOURNAL = Format("lrviz-autosave", 1, "an lrviz autosave")
JOURNAL_SUFFIX = FileKind.AUTOSAVE.suffix
# The bytes of an entry's text, those of its numbers, and the CRC-32 of both.
HEADING = struct.Struct("<QQI")
NUMBER = np.dtype("<f8")
# The file is begun afresh once it has doubled, and grown by this much more.
SLACK_BYTES = 20_000_000

# By the id of what it describes, which is kept so that nothing else can get that id.
_Parts = dict[int, tuple[object, int]]


class _Entry:
    """What one autosave adds, after `part_count` earlier parts of which some are still `known`."""

    def __init__(self, known: _Parts, part_count: int) -> None:
        self._known, self.part_count = known, part_count
        self.used: _Parts = {}
        self._lines: list[str] = []
        self._arrays: list[NDArray[Any]] = []
        self._encode = json.JSONEncoder(allow_nan=False, default=self._set_aside).encode

    def _set_aside(self, array: NDArray[Any]) -> dict[str, int]:
        self._arrays.append(array)
        return {"numbers": len(array)}

    def refer_to(self, things: Sequence[object], describe: Callable[[Any], object]) -> list[object]:
        for thing in things:
            if (part := self._known.get(id(thing))) is None:
                check_cancelled()
                self._lines.append(self._encode(describe(thing)))
                part, self.part_count = (thing, self.part_count), self.part_count + 1
            self.used[id(thing)] = part
        return [self.used[id(thing)][1] for thing in things]

    def pieces(self, document: Document) -> list[bytes | memoryview]:
        outline = self._encode(describe_document(document, self.refer_to))
        text = "\n".join([*self._lines, outline]).encode()
        numbers = np.concatenate(self._arrays, dtype=NUMBER).data
        checksum = zlib.crc32(numbers, zlib.crc32(text))
        return [HEADING.pack(len(text), numbers.nbytes, checksum), text, numbers]


class Journal:
    """One thread at a time may write. Nothing that is in the file is ever written over."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._parts: _Parts = {}
        self._part_count = self._first_size = 0
        self._stamp: tuple[int, int] | None = None

    @property
    def is_as_written(self) -> bool:
        """Not after a write that failed half way, or one by someone else."""
        return self._stamp is not None and stamp_of(self.path) == self._stamp

    def write(self, document: Document) -> None:
        size = self._stamp[1] if self._stamp else 0
        if self.is_as_written and size <= 2 * self._first_size + SLACK_BYTES:
            entry = _Entry(self._parts, self._part_count)
            append_file(self.path, entry.pieces(document))
        else:
            entry = _Entry({}, 0)
            pieces = [f"{json.dumps(JOURNAL.header)}\n".encode(), *entry.pieces(document)]
            write_file(self.path, pieces)
            self._first_size = sum(memoryview(piece).nbytes for piece in pieces)
        self._parts, self._part_count = entry.used, entry.part_count
        self._stamp = stamp_of(self.path)


def _whole_entries(rest: memoryview) -> Iterator[tuple[memoryview, memoryview]]:
    """The text and numbers of each, up to one that a crash cut short."""
    while len(rest) > HEADING.size:
        (text_size, numbers_size, checksum), rest = HEADING.unpack_from(rest), rest[HEADING.size :]
        entry, rest = rest[: text_size + numbers_size], rest[text_size + numbers_size :]
        if not text_size or zlib.crc32(entry) != checksum:
            return
        yield entry[:text_size], entry[text_size:]


def _values(text: memoryview, raw: memoryview) -> list[Any]:
    """One for each line. Each array takes the next of the entry's numbers."""
    numbers = np.frombuffer(raw, NUMBER)

    def filled(block: dict[str, Any]) -> object:
        nonlocal numbers
        # The labels are an object too, and a class may be called "numbers".
        if block.keys() != {"numbers"} or isinstance(block["numbers"], str):
            return block
        check_cancelled()
        size = count(block, "numbers", len(numbers))
        array, numbers = numbers[:size], numbers[size:]
        return array.tolist()

    return [json.loads(line, object_hook=filled) for line in bytes(text).split(b"\n")]


def _latest(entries: memoryview) -> object:
    parts: list[object] = []
    whole: dict[str, Any] = {}
    try:
        for entry in _whole_entries(entries):
            *new, whole = _values(*entry)
            parts += new
        whole["points"] = parts[whole["points"]]
        for run in whole["runs"]:
            for field in ("segments", "checkpoints"):
                run[field] = [parts[number] for number in run[field]]
    except (LookupError, TypeError, ValueError, RecursionError):
        raise BadField("entries") from None
    return whole


def load_journal(path: Path) -> Document:
    content = read_file(path)
    start = content.find(b"\n") + 1
    whole = JOURNAL.parse(content[:start], path, lambda _: _latest(memoryview(content)[start:]))
    return document_from(whole, str(path))


def load_saved_work(path: PathLike) -> Document:
    """From a document or an autosave."""
    return (
        load_journal(Path(path)) if FileKind.of(path) is FileKind.AUTOSAVE else load_document(path)
    )
