"""The objects in an R data file, as plain values. The optional rdata parses them, and none is run.

rdata's own conversion is not used. It loses dates, is slow with factors, and one object that it
cannot convert, such as a fitted model, would spoil the whole file.
"""

import struct
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from rdata.parser import CharFlags, RObject, RObjectType
from rdata.parser._parser import BYTECODE_SPECIAL_SET, get_altrep_name
from rdata.parser._xdr import ParserXDR

from lrviz.core.caching import cached_property
from lrviz.core.errors import LrvizError
from lrviz.core.progress import check_cancelled
from lrviz.io.tables.table import Cells, check_table_size

# rdata is slow with each part of a list or a function, and a small file can have millions.
MAX_PARTS = 500_000
_TEXT_HEADER = struct.Struct(">ii")
# Fitted models have types that rdata lacks. Each is read as a type that is stored in the same way:
# raw bytes as text, a package as a namespace, and two markers as a third.
_STAND_INS = {24: b"\x09", 248: b"\xf9", 250: b"\xfb", 252: b"\xfb"}
_TYPES = {"LGL": "logical", "INT": "number", "REAL": "number", "STR": "text", "VEC": "list"}


class _Parser(ParserXDR):
    """It adds limits, and reads text many times as fast, with one object for each distinct text."""

    _part_count = 0

    def _count_parts(self, count: int) -> None:
        check_cancelled()
        self._part_count += count
        if self._part_count > MAX_PARTS:
            raise LrvizError("It has too many R objects. In R, save the table alone.")

    def parse_int(self) -> int:
        self._count_parts(1)
        return super().parse_int()

    def _next_int(self) -> int:
        number = super().parse_int()
        self.file.seek(-4, 1)
        return number

    def parse_R_object(
        self, references: Any = None, repeated: Any = None, info_int: int | None = None
    ) -> RObject:
        if info_int is not None and RObjectType(info_int) in BYTECODE_SPECIAL_SET:
            return super().parse_R_object(references, repeated, info_int)
        if stand_in := _STAND_INS.get(self._next_int() & 0xFF):
            self.file.seek(3, 1)
            self.file.write(stand_in)
            self.file.seek(-4, 1)
        # Given `info_int`, rdata would misread a function inside compiled code.
        return super().parse_R_object(references, repeated)

    def _parse_bytecode(self, references: Any, repeated: Any = None) -> Any:
        if repeated is None:  # rdata makes a list of this length.
            self._count_parts(max(self._next_int(), 0))
        return super()._parse_bytecode(references, repeated)

    def _parse_vector_value(self, references: Any, repeated: Any = None) -> Any:
        length = self.parse_int()
        check_table_size(length, 1)
        if not length or self._next_int() & 0xFF != RObjectType.CHAR.value:
            return [self.parse_R_object(references, repeated) for _ in range(length)]
        read = self.file.read

        def text() -> tuple[int, bytes | None]:
            flags, size = _TEXT_HEADER.unpack(read(_TEXT_HEADER.size))
            return flags, None if size < 0 else read(size)

        return Cells.of([text() for _ in range(length)])


# It takes a text and the encoding that the file gives for it.
Decode = Callable[[bytes, str], str]


class RValue:
    """One R object. Its content is converted only when it is asked for."""

    def __init__(self, node: RObject, encoding: str, decode: Decode) -> None:
        self._encoding, self._decode = encoding, decode
        self._node, self._attributes, self._compact_form = node, node.attributes, b""
        # R stores sequences, sorted vectors and numbers that became text in compact forms.
        while self._node.info.type is RObjectType.ALTREP and not self._compact_form:
            form, state, attributes = self._node.value
            self._attributes = self._attributes or attributes
            if (name := get_altrep_name(form)).startswith(b"wrap_"):
                self._node = state.value[0]
            else:
                self._node, self._compact_form = state, name

    def _child(self, node: RObject) -> "RValue":
        return RValue(node, self._encoding, self._decode)

    def _text(self, flags: int, text: bytes | None) -> str | None:
        if text is None:
            return None
        marks = flags >> 12
        if marks & CharFlags.LATIN1:
            return text.decode("cp1252", "replace")  # As R does.
        return self._decode(text, "utf-8" if marks & CharFlags.UTF8 else self._encoding)

    def _pairs(self, node: RObject | None) -> Iterator[tuple[str, "RValue"]]:
        while node and node.tag:
            name = (node.tag.referenced_object or node.tag).value
            yield str(self._text(name.info.gp << 12, name.value)), self._child(node.value[0])
            node = node.value[1]

    def variables(self) -> dict[str, "RValue"]:
        """Return the objects that `save` wrote, if this is the root of its file."""
        return dict(self._pairs(self._node))

    @cached_property
    def attributes(self) -> dict[str, "RValue"]:
        return dict(self._pairs(self._attributes))

    def texts(self, attribute: str) -> list[Any]:
        """Return an attribute that holds text, such as the names. It is empty if there is none."""
        return self.attributes[attribute].as_texts() if attribute in self.attributes else []

    @property
    def type(self) -> str:
        """It is "logical", "number", "text", "list" or "other"."""
        if self._compact_form:
            is_text = self._compact_form == b"deferred_string"
            return "text" if is_text else "number" if b"seq" in self._compact_form else "other"
        return _TYPES.get(self._node.info.type.name, "other")

    def numbers(self) -> Any:
        """Return a masked array, with NA masked."""
        if not self._compact_form:
            return np.ma.asarray(self._node.value)
        length, start, step = map(int, self._node.value)
        check_table_size(length, 1)
        return np.ma.asarray(start + step * np.arange(length))

    def cells(self) -> Cells:
        """Return text, with None for NA."""
        if self._compact_form:
            numbers = Cells.of(self._child(self._node.value[0]).numbers().tolist())
            texts = [None if x is None or x != x else f"{x:.15g}" for x in numbers.values]
            return Cells(texts, numbers.codes)
        cells: Any = self._node.value or Cells.of([])
        return Cells([self._text(*each) for each in cells.values], cells.codes)

    def as_texts(self) -> list[Any]:
        cells = self.cells() if self.type == "text" else Cells.of([])
        return [cells.values[code] for code in cells.codes.tolist()]

    def items(self) -> list["RValue"]:
        return list(map(self._child, self._node.value))


def parse(serialised: bytes) -> tuple[RObject, str]:
    """Return the root of what follows the signature, and the encoding of unmarked text."""
    parser = _Parser(memoryview(serialised), expand_altrep=False, altrep_constructor_dict={})
    with warnings.catch_warnings(action="ignore"):
        parsed = parser.parse_all()
    return parsed.object, parsed.extra.encoding or "utf-8"
