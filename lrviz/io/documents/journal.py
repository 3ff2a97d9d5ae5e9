"""The autosave file: a document that is updated by appending only what is new.

Writing a whole document is too slow for frequent autosaves of many points. So numbers are stored
in binary, and points, segments and checkpoints are written once. See docs/development/formats.md.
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
from lrviz.io.files import PathLike, append_file, stamp_of, write_file
from lrviz.io.json_files import FLOAT64, MAX_LISTED, BadField, Format, count, read_saved_work

JOURNAL = Format("lrviz-autosave", 1, "an lrviz autosave")
JOURNAL_SUFFIX = FileKind.AUTOSAVE.suffix
# The sizes in bytes of an entry's text and of its numbers, and the CRC-32 of both.
HEADING = struct.Struct("<QQI")
# The file is rewritten when it exceeds twice its first size plus this many bytes.
SLACK_BYTES = 20_000_000

# Maps an object's id to the object and its part number. Keeping it prevents reuse of the id.
_Parts = dict[int, tuple[object, int]]


class _Entry:
    """The data that one autosave appends.

    The file already has `part_count` parts. Those in `known` can be referred to again.
    """

    def __init__(self, known: _Parts, part_count: int) -> None:
        self._known, self.part_count = known, part_count
        self.used: _Parts = {}
        self._lines: list[str] = []
        self._arrays: list[NDArray[Any]] = []
        self._encode = json.JSONEncoder(allow_nan=False, default=self._defer_array).encode

    def _defer_array(self, array: NDArray[Any]) -> dict[str, int]:
        self._arrays.append(array)
        return {"numbers": len(array)}

    def refer_to(
        self, objects: Sequence[object], describe: Callable[[Any], object]
    ) -> list[object]:
        for item in objects:
            if (part := self._known.get(id(item))) is None:
                check_cancelled()
                self._lines.append(self._encode(describe(item)))
                part, self.part_count = (item, self.part_count), self.part_count + 1
            self.used[id(item)] = part
        return [self.used[id(item)][1] for item in objects]

    def pieces(self, document: Document) -> list[bytes | memoryview]:
        outline = self._encode(describe_document(document, self.refer_to))
        text = "\n".join([*self._lines, outline]).encode()
        numbers = np.concatenate(self._arrays, dtype=FLOAT64).data
        checksum = zlib.crc32(numbers, zlib.crc32(text))
        return [HEADING.pack(len(text), numbers.nbytes, checksum), text, numbers]


class Journal:
    """An autosave file that is being written.

    Only one thread may write at a time. Data in the file is never overwritten in place.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._parts: _Parts = {}
        self._part_count = self._first_size = 0
        self._stamp: tuple[int, int] | None = None

    @property
    def is_as_written(self) -> bool:
        """Whether the file is as the last write left it. A failed or outside write changes it."""
        return self._stamp is not None and stamp_of(self.path) == self._stamp

    def write(self, document: Document) -> None:
        size = self._stamp[1] if self._stamp else 0
        if self.is_as_written and size <= 2 * self._first_size + SLACK_BYTES:
            entry = _Entry(self._parts, self._part_count)
            append_file(self.path, entry.pieces(document))
        else:
            entry = _Entry({}, 0)
            pieces = [f"{json.dumps(JOURNAL.header())}\n".encode(), *entry.pieces(document)]
            write_file(self.path, pieces)
            self._first_size = sum(memoryview(piece).nbytes for piece in pieces)
        self._parts, self._part_count = entry.used, entry.part_count
        self._stamp = stamp_of(self.path)


def _complete_entries(rest: memoryview) -> Iterator[tuple[memoryview, memoryview]]:
    """Yield the text and numbers of each entry. Stop at an entry that a crash cut short."""
    while len(rest) > HEADING.size:
        text_size, numbers_size, checksum = HEADING.unpack_from(rest)
        rest = rest[HEADING.size :]
        entry, rest = rest[: text_size + numbers_size], rest[text_size + numbers_size :]
        if not text_size or zlib.crc32(entry) != checksum:
            return
        yield entry[:text_size], entry[text_size:]


def _values(text: memoryview, raw: memoryview) -> list[Any]:
    """Parse one value from each line. Each array takes its numbers from `raw`, in order."""
    numbers = np.frombuffer(raw, FLOAT64)

    def with_arrays(block: dict[str, Any]) -> object:
        nonlocal numbers
        # The labels are an object too, and a class may be called "numbers".
        if block.keys() != {"numbers"} or isinstance(block["numbers"], str):
            return block
        check_cancelled()
        size = count(block, "numbers", len(numbers))
        array, numbers = numbers[:size], numbers[size:]
        return array if size > MAX_LISTED else array.tolist()

    return [json.loads(line, object_hook=with_arrays) for line in bytes(text).split(b"\n")]


def _latest(entries: memoryview) -> object:
    parts: list[object] = []
    whole: dict[str, Any] = {}
    try:
        for entry in _complete_entries(entries):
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
    content = read_saved_work(path)
    start = content.find(b"\n") + 1
    whole = JOURNAL.parse(content[:start], path, lambda _: _latest(memoryview(content)[start:]))
    return document_from(whole, str(path))


def load_saved_work(path: PathLike) -> Document:
    """Load a document or an autosave."""
    if FileKind.of(path) is FileKind.AUTOSAVE:
        return load_journal(Path(path))
    return load_document(path)
