"""Delimited text, whose cells pandas parses."""

import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, takewhile
from operator import call
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrviz.core.accelerators.threads import in_parallel
from lrviz.core.arrays import Flags
from lrviz.core.caching import cached_property
from lrviz.core.errors import MAX_DESIGN_CELLS, MAX_FEATURE, MAX_POINTS, LrvizError
from lrviz.core.progress import Progress, check_cancelled, no_progress
from lrviz.io.spreadsheets import unguarded
from lrviz.io.tables.formats.dialect import SPACES, find_delimiter, first_rows
from lrviz.io.tables.formats.header import (
    Header,
    Row,
    are_mostly_numbers,
    find_header,
    values_by_column,
)
from lrviz.io.tables.formats.orange import orange_header
from lrviz.io.tables.numbers import COMMA, POINT, decimal_marks
from lrviz.io.tables.table import (
    UNDECLARED,
    Cells,
    Kind,
    Remainder,
    SourceColumn,
    Table,
    check_table_size,
)

# pandas holds the GIL while it converts a chunk, so the window needs them short.
CHUNK_CELLS = 400_000
# Of a table that is too large to read whole, this many rows are used to choose the columns.
PREVIEW_ROWS = 5000
_USUAL_GAPS = ["", "NA", "NaN", "nan", "N/A", "?"]
# The types that pandas reads. Bytes of a fixed width are much faster than Python's strings.
SHORT_WIDTH = 32
NUMBER, SHORT_TEXT, ANY_TEXT = None, f"S{SHORT_WIDTH}", "object"
_LINE_END = re.compile(rb"\r\n?|\n")
_PARSABLE_NUMBER = {
    mark: re.compile(rf"[-+]?\d*[{mark}]?\d*([eE][-+]?\d+)?") for mark in (POINT, COMMA)
}


def _without_doubled_tabs(text: bytes) -> bytes:
    """Remove the tabs that were typed to align a row, which is full without them."""
    head = [cells for _, cells in first_rows(text, "\t")]
    width = max((sum(map(bool, cells)) for cells in head), default=0)
    lengths = {len(cells) for cells in head if sum(map(bool, cells)) == width}
    if (len(lengths) == 1 and width not in lengths) or b"\t\t" not in text:
        return text  # The same tabs in every row are empty columns.

    def closed(line: re.Match[bytes]) -> bytes:
        filled = [cell for cell in line[0].split(b"\t") if cell.strip()]
        return b"\t".join(filled) if len(filled) == width else line[0]

    return re.sub(rb"(?<![^\r\n])(?:[^\t\r\n]*+\t){%d}[^\r\n]*" % width, closed, text)


def _width(header: Header, rows: Sequence[Row]) -> int:
    """Return the number of columns. An unquoted decimal comma gives a row more cells than that."""
    usual = Counter(len(cells) for _, cells in rows).most_common(1)[0][0] if rows else 0
    named = max((i for i, name in enumerate(header.names, 1) if name), default=0)
    filled = (
        i for _, cells in rows if len(cells) == usual for i, cell in enumerate(cells, 1) if cell
    )
    return max([named, *filled])


def _words(texts: NDArray[np.bytes_]) -> NDArray[np.int64]:
    """View each text as a row of integers, on which NumPy and pandas are much faster."""
    return texts[:, None].view(np.int64)


def _trimmed(texts: NDArray[Any]) -> NDArray[np.bytes_]:
    words = _words(texts.astype(SHORT_TEXT, copy=False))
    count = 1 + len(list(takewhile(np.count_nonzero, words.T[1:])))
    return words[:, :count].copy().view(f"S{8 * count}")[:, 0]


def _fits(array: NDArray[Any], kind: str | None) -> bool:
    if kind == SHORT_TEXT:
        # Text that fills the width may have been cut.
        return array.itemsize < SHORT_WIDTH or np.strings.str_len(array).max() < SHORT_WIDTH
    return kind == ANY_TEXT or array.dtype.kind in "if"


def _cells(array: NDArray[Any]) -> Cells:
    import pandas as pd

    check_cancelled()
    if array.dtype == object:
        codes, values = pd.factorize(array, use_na_sentinel=False)
        texts = [value if isinstance(value, str) else "" for value in values]
    else:
        first, *others = _words(array).T
        codes = pd.factorize(first)[0]
        for part in others:
            codes = pd.factorize(codes * len(array) + pd.factorize(part)[0])[0]
        a_row = np.empty(codes.max(initial=-1) + 1, np.intp)
        a_row[codes] = np.arange(len(codes))
        texts = list(map(bytes.decode, array[a_row].tolist()))
    return Cells(list(map(unguarded, texts)) if "'" in "".join(texts) else texts, codes)


@dataclass(frozen=True, eq=False)
class _Body:
    """The rows below the header. `types` has the type that suits each column's first rows.

    With `keeps_text`, a column of numbers also keeps the way that each is written.
    """

    text: bytes
    header: Header
    width: int
    delimiter: str
    marks: frozenset[str]
    types: Sequence[str | None]
    keeps_text: bool

    @cached_property
    def line_count(self) -> int:
        # NumPy counts several times faster than `bytes.count`.
        parts = np.array_split(np.frombuffer(self.text, np.uint8), len(self.text) // 2**18 + 1)
        return max(sum(int(np.count_nonzero(part == end)) for part in parts) for end in b"\n\r")

    def _chunks(self, types: Mapping[int, str | None], limit: int | None) -> Iterator[Any]:
        import pandas as pd  # Slow to load, and only text needs it.

        try:
            with pd.read_csv(
                io.BytesIO(self.text),
                sep=r"\s+" if self.delimiter == SPACES else self.delimiter,
                decimal=COMMA if self.marks == {COMMA} else POINT,
                usecols=sorted(types),
                dtype={index: kind for index, kind in types.items() if kind != NUMBER},
                keep_default_na=False,
                na_values={index: _USUAL_GAPS for index in types if types[index] == NUMBER},
                index_col=False,
                skipinitialspace=b" " in self.text,
                skip_blank_lines=False,
                nrows=limit,
                chunksize=CHUNK_CELLS // (self.width + 1),
                low_memory=False,
            ) as chunks:
                yield from chunks
        except pd.errors.ParserError as error:
            if row := re.search(r"EOF inside string starting at row (\d+)", str(error)):
                raise _never_closed(self.header.first_line + int(row[1]) - 1) from error
            raise LrvizError(f"It cannot be read as CSV: {str(error).strip()}") from error

    def _arrays(
        self, types: Mapping[int, str | None], limit: int | None, progress: Progress
    ) -> dict[int, NDArray[Any]]:
        """Return the columns that fit their type, which is NUMBER, SHORT_TEXT or ANY_TEXT."""
        parts: dict[int, list[NDArray[Any]]] = {index: [] for index in sorted(types)}
        done, lines = 0, self.line_count + 1
        for chunk in self._chunks(types, limit) if types else ():
            for (index, arrays), (_, series) in zip(parts.items(), chunk.items(), strict=True):
                array = series.to_numpy()
                arrays.append(_trimmed(array) if types[index] == SHORT_TEXT else array)
            done += len(chunk)
            check_table_size(min(done, MAX_POINTS), len(types), are_all_read=True)
            if done > 2 * MAX_POINTS:  # Up to every other line may be blank.
                check_table_size(done, 0)
            progress(done / lines)
        found = {}
        for index, kind in types.items():
            check_cancelled()
            arrays = parts.pop(index)
            if all(_fits(array, kind) for array in arrays):
                found[index] = np.concatenate(arrays)
        return found

    def read(
        self, types: Mapping[int, str | None], limit: int | None, progress: Progress
    ) -> dict[int, NDArray[Any] | Cells]:
        """Return the columns as numbers or as text. Any that do not fit are read again."""
        arrays = self._arrays(types, limit, progress)
        arrays |= self._arrays({i: ANY_TEXT for i in types if i not in arrays}, limit, no_progress)
        return {
            index: array if array.dtype.kind in "if" else _cells(array)
            for index, array in arrays.items()
        }

    def _read_with_text(
        self, types: Mapping[int, str | None], progress: Progress
    ) -> tuple[dict[int, NDArray[Any] | Cells], dict[int, NDArray[np.bytes_]]]:
        """Return the columns, and the text of those that are numbers."""
        numeric = {i: SHORT_TEXT for i in types if types[i] == NUMBER and i < self.width}
        passes: list[Callable[[], Any]] = [
            partial(self.read, types, None, progress),
            partial(self._arrays, numeric, None, no_progress),
        ]
        contents, texts = in_parallel(call, passes)  # pandas does much of its work without the GIL.
        written, gaps = {}, np.array(_USUAL_GAPS, "S")
        for index in numeric:
            if isinstance(numbers := contents[index], Cells):
                continue
            is_gap = ~(np.abs(numbers) <= MAX_FEATURE)
            if index in texts and np.isin(texts[index][is_gap], gaps).all():
                written[index] = np.strings.strip(texts.pop(index))
            else:  # A cell such as "-inf" is text, which a spreadsheet would take for a formula.
                contents[index] = self.spellings(index, None)
        return contents, written

    def spellings(self, index: int, limit: int | None) -> Cells:
        cells = self.read({index: SHORT_TEXT}, limit, no_progress)[index]
        assert isinstance(cells, Cells), "it was read as text"
        return cells

    def _check_quotes(self, cells: Cells) -> None:
        """Refuse a cell that has taken in whole rows, up to the next stray quotation mark."""
        for code, text in enumerate(cells.texts):
            later = text.splitlines()[1:]
            if (
                later
                and all(
                    line.count(self.delimiter) >= max(self.width - 1, 1)
                    for line in later[:-1] or later
                )
                and self.delimiter != SPACES
            ):
                raise _never_closed(self.header.first_line + int((cells.codes == code).argmax()))

    def table(
        self, columns: Collection[int], progress: Progress, limit: int | None = None
    ) -> Table:
        types = {index: self.types[index] for index in columns} | {self.width: NUMBER}
        if self.keeps_text:
            contents, written = self._read_with_text(types, progress)
        else:
            contents, written = self.read(types, limit, progress), {}
        overlong = _is_filled(contents[self.width])
        size = len(overlong)
        if limit is None and size < self.line_count and b'"' in self.text:
            for content in contents.values():
                if isinstance(content, Cells):
                    self._check_quotes(content)
        is_row = np.zeros(size, bool)
        for content in (contents | written).values():
            if not is_row.all():
                is_row |= _is_filled(content)
        if not (is_row.all() or self.keeps_text) and NUMBER in self.types[:1]:
            # A row of NA is a row, and a blank line is not.
            is_row = is_row | _is_filled(self.spellings(0, limit))
        rows = np.flatnonzero(is_row)
        check_table_size(len(rows), self.width)
        names, declared = dict(enumerate(self.header.names)), dict(enumerate(self.header.declared))

        def column(index: int) -> SourceColumn:
            name, kind = names.get(index, ""), declared.get(index, UNDECLARED)
            if index not in contents:
                return SourceColumn(name, np.broadcast_to(np.nan, len(rows)), kind, is_read=False)
            read = partial(self.spellings, index, limit)
            whole = SourceColumn(name, contents.pop(index), kind, read, written=written.get(index))
            return whole if len(rows) == size else whole.at(rows)

        return Table(
            tuple(map(column, range(self.width))),
            rows + self.header.first_line,
            overlong=overlong[rows],
            delimiter=self.delimiter,
            decimal_marks=self.marks,
        )


def _never_closed(line: int) -> LrvizError:
    return LrvizError(f"Line {line} opens a quotation mark that is never closed.")


def _is_filled(content: NDArray[Any] | Cells) -> Flags:
    if isinstance(content, Cells):
        return np.array(list(map(bool, content.texts)), bool)[content.codes]
    return content != b"" if content.dtype.kind == "S" else ~np.isnan(content)


def _body(text: bytes, wanted: Collection[str] | None) -> _Body:
    delimiter = find_delimiter(text, wanted)
    if delimiter == "\t":
        text = _without_doubled_tabs(text)
    head = first_rows(text, delimiter)
    header = orange_header(head) or find_header(head, delimiter == SPACES, wanted)
    rows = [row for row in head if row[0] >= header.first_line and any(row[1])]
    width, values = _width(header, rows), values_by_column(rows)
    numeric = {
        index: cells for index, cells in enumerate(values[:width]) if are_mostly_numbers(cells)
    }
    marks = decimal_marks(list(numeric.values()), delimiter)
    if len(marks) > 1 and any(each.kind is Kind.NUMBER for each in header.declared):
        marks = frozenset(POINT)  # Orange writes no other mark.
    # With an unknown decimal mark, a number can be parsed only beside the others of its column.
    may_parse = len(marks) < 2 and (wanted is None or not header.declared)
    pattern = _PARSABLE_NUMBER[next(iter(marks), POINT)] if may_parse else None
    types: list[str | None] = [SHORT_TEXT] * width
    for index, cells in enumerate(values[:width]):
        if pattern and index in numeric and all(map(pattern.fullmatch, cells)):
            types[index] = NUMBER
        elif any(len(cell.encode()) >= SHORT_WIDTH for cell in cells):
            types[index] = ANY_TEXT

    ends = islice(_LINE_END.finditer(text), header.first_line - 1)
    start = max((end.end() for end in ends), default=0)
    # This line sets the number of columns for pandas. One more finds the rows that are too long.
    columns = delimiter.join(f"c{index}" for index in range(width + 1)).encode() + b"\n"
    body = columns + memoryview(text)[start:]
    return _Body(body, header, width, delimiter, marks, types, wanted is not None)


def text_table(text: bytes, progress: Progress, wanted: Collection[str] | None = None) -> Table:
    """Read UTF-8 text. With the `wanted` names of a model's features, every cell keeps its text."""
    body = _body(text, wanted)
    line_count, columns = body.line_count, range(body.width)
    if line_count * body.width <= MAX_DESIGN_CELLS or wanted is not None:
        return body.table(columns, progress)

    def read(needed: Collection[int], progress: Progress) -> Table:
        check_table_size(line_count - 1, len(needed), are_all_read=True)
        return body.table(needed, progress)

    first = body.table(columns, no_progress, PREVIEW_ROWS)
    return replace(first, remainder=Remainder(line_count - 1, read))
