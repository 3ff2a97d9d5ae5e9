"""The columns of a table as lrviz reads them: which cells have a value, and what that value is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Flags, Floats, subsample
from lrviz.core.caching import cache_latest, cached_property
from lrviz.core.data.labels import class_name, folded
from lrviz.core.data.recipe import COUNT_ROLES, PERCENT, ColumnRecipe
from lrviz.core.errors import MAX_CLASSES, MAX_FEATURE, LrvizError
from lrviz.core.progress import check_cancelled
from lrviz.io.tables.missing import MISSING_INITIALS, is_missing, stands_for_no_number
from lrviz.io.tables.numbers import (
    COMMA,
    POINT,
    ParsedNumbers,
    decimal_marks,
    is_number,
    number_of,
    parse_numbers,
    readings,
)
from lrviz.io.tables.options import ColumnName, Merge, TableOptions
from lrviz.io.tables.spellings import are_one, group_spellings, position_of
from lrviz.io.tables.table import (
    Cells,
    Declared,
    Extent,
    Kind,
    SourceColumn,
    Table,
    extent_of,
    selected,
    text_of,
)
from lrviz.io.tables.wording import joined

_GROUPED_COUNT = re.compile(r"\d+|[1-9]\d{0,2}([.,]\d{3})+")
SAMPLE_SIZE = 300
COLUMNS_NAMED = 30
# A column with more distinct cells cannot be a category, so their spellings are not compared.
MAX_SPELLINGS = 10_000


@cache_latest
def _parsed(
    cells: Cells, renamed: tuple[tuple[str, str], ...], marks: frozenset[str]
) -> ParsedNumbers:
    new_text = dict(renamed)
    values = list(map(new_text.get, cells.texts, cells.values)) if renamed else cells.values
    return parse_numbers(values, marks)


@dataclass(frozen=True, eq=False)
class Column:
    """One column, read by a recipe. Every judgement of it rests on all its rows.

    `marks` are the table's decimal marks. The rows in `excluded` are not data, and have no value.
    A computed column has the indices of those that it is made from as its `origins`.
    """

    index: int
    source: SourceColumn
    recipe: ColumnRecipe
    marks: frozenset[str]
    excluded: Flags
    origins: frozenset[int] | None = None

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def number(self) -> int:
        return self.index + 1

    @property
    def declared(self) -> Declared:
        return self.source.declared

    @property
    def title(self) -> str:
        return f"“{self.name}”" if self.name else f"column {self.number}"

    @property
    def is_in_use(self) -> bool:
        return bool(self.name or self.size)

    @property
    def is_time(self) -> bool:
        content = self.source.content
        return not isinstance(content, Cells) and content.dtype.kind in "mM"

    def read_by(self, recipe: ColumnRecipe) -> "Column":
        # A recipe names values by their text, which may say more than the numbers do.
        source = self.source if recipe == ColumnRecipe() else self.source.as_written()
        return replace(self, source=source, recipe=recipe)

    def name_of(self, value: object) -> str:
        """Return what a value is called: its value label, or the value that it was merged into."""
        labels, text = self.declared.value_labels, text_of(value)
        if labels and (not isinstance(value, str) or text not in labels.values()):
            text = labels.get(class_name(text), text)
        return dict(self.recipe.renamed).get(text, text) if self.recipe.renamed else text

    @cached_property
    def names(self) -> list[str]:
        """What each of the source's distinct cells is called."""
        cells = self.source.cells
        if self.declared.value_labels or self.recipe.renamed:
            return list(map(self.name_of, cells.values))
        return cells.texts

    @cached_property
    def is_empty(self) -> Flags:
        """The rows that are empty, or have one of the usual words for a missing value."""
        if self.source.extent:
            return np.zeros(len(self.excluded), bool)
        if not isinstance(cells := self.source.content, Cells):
            return np.isnan(cells) & ("" not in dict(self.recipe.renamed))
        real = {*self.declared.levels, *self.recipe.not_missing} - {""} | set(
            dict(self.recipe.renamed)
        )
        own = self.declared.missing
        flags = np.zeros(len(cells.values), bool)
        for code in cells.starting_with([*MISSING_INITIALS, *(text[:1] for text in own)]):
            text = cells.texts[code]
            flags[code] = (is_missing(text) or text in own) and text not in real
        return flags[cells.codes] if flags.any() else np.zeros(len(cells.codes), bool)

    @cached_property
    def is_coded_missing(self) -> Flags:
        """The rows that have one of the recipe's own codes for a missing value."""
        content, codes = self.source.content, self.recipe.missing
        if not codes or self.is_time:
            return np.zeros(len(self.excluded), bool)
        # −999 also matches −999.0 and −999,0.
        numbers = np.array([x for x in map(number_of, codes) if x is not None])
        if not isinstance(content, Cells) and not self.declared.value_labels:
            # A code such as −99.9 is rounded when it is stored with fewer bits.
            return np.isin(
                content, numbers.astype(content.dtype) if content.dtype.kind == "f" else numbers
            )
        cells = self.source.cells
        given = set(codes)
        keys = {code.casefold(): code for code in codes}

        def is_listed(text: str) -> bool:
            """Case does not matter, unless the column has both "CO" and "Co"."""
            code = keys.get(text.casefold())
            return text in given or (
                code is not None and (code not in cells.texts or are_one([code, text]))
            )

        flags = [
            is_listed(text) or is_listed(name)
            for text, name in zip(cells.texts, self.names, strict=True)
        ]
        is_code = np.array(flags, bool)
        if len(numbers):
            is_code |= np.isin(_parsed(cells, self.recipe.renamed, self.marks).values, numbers)
        return is_code[cells.codes]

    @cached_property
    def has_value(self) -> Flags:
        return ~(self.is_empty | self.is_coded_missing | self.excluded)

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(self.has_value)) if self.source.is_read else 0

    @cached_property
    def sample(self) -> list[str]:
        """Some values as text, from all over the column."""
        check_cancelled()
        rows = np.flatnonzero(self.has_value)
        texts = self.source.texts_at(rows[subsample(len(rows), SAMPLE_SIZE)])
        return list(map(dict(self.recipe.renamed).get, texts, texts))

    @cached_property
    def has_numbers(self) -> bool:
        """Whether most values are numbers, which may still be the codes of a category."""
        if not isinstance(self.source.content, Cells) or self.declared.kind is Kind.NUMBER:
            return self.size > 0
        texts = [text for text in self.sample if not stands_for_no_number(text)]
        distinct = set(texts)
        numbers = set(filter(is_number, distinct))
        # Measurements may mostly be below a limit such as "<5".
        is_mostly_one_word = len(numbers) > 10 * max(len(distinct - numbers), 1)
        return is_mostly_one_word or 2 * sum(map(numbers.__contains__, texts)) > len(texts)

    @property
    def is_numeric(self) -> bool:
        """Whether it holds amounts, unless the user says otherwise."""
        return self.declared.kind in (None, Kind.NUMBER) and self.has_numbers

    @cached_property
    def numbers(self) -> Floats:
        """Each row's number, which is NaN if it has no usable one."""
        content = self.source.content
        if isinstance(content, Cells) or self.recipe.renamed:
            cells = self.source.cells
            values = _parsed(cells, self.recipe.renamed, self.marks).values[cells.codes]
        else:
            values = content.astype(float, copy=False)
        is_usable = self.has_value
        if not self._source_extent:
            is_usable = is_usable & (np.abs(values) <= MAX_FEATURE)
        return values.view() if is_usable.all() else np.where(is_usable, values, np.nan)

    @property
    def _source_extent(self) -> Extent | None:
        return None if self.recipe.renamed else self.source.extent

    @cached_property
    def lacks_number(self) -> Flags:
        """The rows that have no usable number."""
        return ~self.has_value if self._source_extent else np.isnan(self.numbers)

    def extent(self, rows: Flags) -> Extent:
        """Return the extent of the numbers in these rows, each of which must have one."""
        return (rows.all() and self._source_extent) or extent_of(self.numbers[rows])

    @cached_property
    def unit(self) -> str:
        """The unit of `numbers`, as in a ColumnRecipe. Check the numbers first."""
        if not isinstance(content := self.source.content, Cells):
            return str(content.dtype) if self.is_time else ""
        first = self.source.texts_at(np.flatnonzero(~self.lacks_number)[:1])
        return PERCENT if PERCENT in "".join(first) else ""

    @property
    def decimal_mark(self) -> str:
        """The decimal mark, if some number is written with a separator of thousands."""
        is_text = isinstance(self.source.content, Cells) and len(self.marks) == 1
        is_grouped = is_text and any(
            len(set(readings(text).values())) > 1 or (POINT in text and COMMA in text)
            for text in self.sample
            if is_number(text)
        )
        return "".join(self.marks) if is_grouped else ""

    def check_numbers(self, table: Table) -> None:
        """Raise an error if a number could mean more than one value."""
        if not isinstance(cells := self.source.content, Cells):
            return
        code = _parsed(cells, self.recipe.renamed, self.marks).ambiguous
        if code is not None and (is_there := (cells.codes == code) & self.has_value).any():
            low, high = sorted(readings(cells.texts[code]).values(), key=abs)
            raise LrvizError(
                f"At {table.row_title(int(is_there.argmax()))}, “{cells.texts[code]}” in "
                f"{self.title} could mean {low:g} or {high:g}. Save the table with no thousands "
                "separators, or as a workbook."
            )
        if PERCENT in "".join(cells.texts):
            codes = np.unique(cells.codes[~self.lacks_number]).tolist()
            examples = {PERCENT in cells.texts[code]: cells.texts[code] for code in codes}
            if len(examples) > 1:
                raise LrvizError(
                    f"{self.title} mixes percentages ({examples[True]}) with plain numbers "
                    f"({examples[False]}), which may be on another scale. Write them all one way."
                )

    @cached_property
    def value_count(self) -> int:
        """The number of different values."""
        check_cancelled()
        content = self.source.cells if self.recipe.renamed else self.source.content
        if not isinstance(content, Cells):
            ordered = np.sort(selected(content, self.has_value))
            return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(self.size)
        codes = np.flatnonzero(np.bincount(selected(content.codes, self.has_value)))
        if len(codes) > MAX_SPELLINGS or self.declared.is_exact:
            return len(codes)
        return len(group_spellings(self.names[code] for code in codes.tolist()))

    @cached_property
    def capped_count(self) -> int:
        """The `value_count`, up to one more than the limit of classes. It seldom needs a sort."""
        content, cap = self.source.content, MAX_CLASSES + 1
        if not (isinstance(content, Cells) or self.recipe.renamed):
            first = content[:SAMPLE_SIZE][self.has_value[:SAMPLE_SIZE]]
            if len(set(first.tolist())) >= cap:
                return cap
        return min(self.value_count, cap)


def listed(columns: Sequence[Column], limit: int = COLUMNS_NAMED) -> str:
    return joined([column.title for column in columns], limit)


def find_column(columns: Sequence[Column], name: ColumnName) -> Column:
    """Find a column by its header name, or else by its number, counting from 1."""
    wanted = folded(str(name))
    named = columns if isinstance(name, str) else ()
    matches = [each for each in named if folded(each.name) == wanted]
    if len(matches) > 1:
        matches = [column for column in matches if column.name == name] or matches
    if len(matches) > 1:
        raise LrvizError(f"{len(matches)} columns are called “{name}”. Give the column's number.")
    if matches:
        return matches[0]
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(columns):
        return columns[int(wanted) - 1]
    advice = " To compute a column, define it (--define)." * ("(" in wanted)
    raise LrvizError(f"There is no column “{name}”. It has {listed(columns)}.{advice}")


def _renamed(column: Column, merges: Sequence[Merge]) -> Iterator[tuple[str, str]]:
    """Yield each spelling of the merged values, with the value that it is read as."""
    groups = group_spellings(column.names) if merges else {}
    for _, value, into in merges:
        wanted = column.name_of(value)
        found = next((same for same in groups.values() if wanted in same), None)
        if found is None and (position := position_of(list(groups), wanted)) is not None:
            found = list(groups.values())[position]
        if found is None:
            raise LrvizError(f"There is no value “{value}” in {column.title} to merge.")
        yield from ((text, column.name_of(into)) for text in found)


def _with_options(column: Column, columns: Sequence[Column], options: TableOptions) -> Column:
    def applies(name: ColumnName | None) -> bool:
        return name is None or find_column(columns, name) is column

    missing = (text_of(each.value) for each in options.missing or () if applies(each.column))
    recipe = ColumnRecipe(
        tuple(dict.fromkeys(filter(None, missing))),
        tuple(map(text_of, options.not_missing or ())),
        tuple(_renamed(column, [each for each in options.merge or () if applies(each.column)])),
    )
    if any(map(applies, options.fill_down or ())):
        last_filled = np.where(column.is_empty, 0, np.arange(len(column.source)))
        column = replace(column, source=column.source.at(np.maximum.accumulate(last_filled)))
    computed = set(map(folded, options.define or ()))
    named = filter(None, (getattr(options, role) for role in COUNT_ROLES))
    counts = (name for name in named if folded(str(name)) not in computed)
    if any(map(applies, counts)) and all(map(_GROUPED_COUNT.fullmatch, column.sample)):
        # A count has no decimals, so 1,200 is not ambiguous.
        column = replace(
            column, marks=frozenset(COMMA if POINT in "".join(column.sample) else POINT)
        )
    return column.read_by(recipe)


def columns_of(table: Table, options: TableOptions) -> list[Column]:
    """Return the table's columns, with the missing and merged values of the options."""
    excluded = np.zeros(len(table), bool) if table.overlong is None else table.overlong
    marks = table.decimal_marks
    columns = [
        Column(index, source, ColumnRecipe(), marks or frozenset(), excluded)
        for index, source in enumerate(table.columns)
    ]
    if marks is None:
        # A number that is stored as one says nothing about those that are written as text.
        written = [
            [cell for cell in cells.values[:SAMPLE_SIZE] if isinstance(cell, str)]
            for column in columns
            if isinstance(cells := column.source.content, Cells) and column.has_numbers
        ]
        if marks := decimal_marks(written):
            columns = [replace(column, marks=marks) for column in columns]
    changes = (options.missing, options.not_missing, options.merge, options.fill_down)
    if any(changes) or any(getattr(options, role) is not None for role in COUNT_ROLES):
        return [_with_options(column, columns, options) for column in columns]
    return columns
