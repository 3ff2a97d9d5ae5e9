"""Computed columns and row filters, on the columns of a table."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lrviz.core.arrays import Flags
from lrviz.core.data.labels import find_name, folded, label_key
from lrviz.core.data.recipe import ColumnRecipe, Computed
from lrviz.core.errors import LrvizError, error_prefix
from lrviz.core.progress import check_cancelled
from lrviz.io.expressions.evaluator import Evaluator, Labels, Node, Undefined
from lrviz.io.expressions.parser import Parsed, ValueKind, as_kind, columns_in, parse, quote, walk
from lrviz.io.tables.columns import Column, columns_of, find_column
from lrviz.io.tables.levels import find_levels
from lrviz.io.tables.options import TableOptions
from lrviz.io.tables.spellings import are_one
from lrviz.io.tables.table import Cells, Declared, Kind, SourceColumn, Table
from lrviz.io.tables.wording import quoted_values

WHERE, TEST_WHERE = "the filter (--where)", "the test set (--test-where)"


def is_same_value(a: str, b: str) -> bool:
    return a == b or (label_key(a) == label_key(b) and are_one([a, b]))


def values_of(column: Column, table: Table, as_text: bool) -> Any:
    """Return a column as the Evaluator takes it."""
    if as_text:
        levels = find_levels(column, column.has_value)
        return Labels(list(levels.names), levels.index)
    if column.size and (column.is_time or column.lacks_number.all()):
        raise LrvizError(
            f"{column.title} holds {'dates' if column.is_time else 'text'} such as "
            f"“{column.sample[0][:30]}”, and a number is needed. Put text in quotation marks."
        )
    column.check_numbers(table)
    return column.numbers


def _as_source(name: str, parsed: Parsed, value: Any, size: int) -> SourceColumn:
    if parsed.kind is ValueKind.NUMBER:
        return SourceColumn(name, np.broadcast_to(value, size), Declared(Kind.NUMBER))
    if parsed.kind is ValueKind.TRUTH:
        names: Sequence[object] = False, True
        codes = np.where(np.isnan(value), 2, value).astype(np.intp)
    else:
        names, codes = value.names, np.where(value.codes < 0, len(value.names), value.codes)
    levels, is_ordered = tuple(map(str, names)), parsed.node[0] in ("cut", "texts")
    declared = Declared(Kind.CATEGORY, levels, is_ordered, is_exact=True)
    return SourceColumn(name, Cells([*names, None], np.broadcast_to(codes, size)), declared)


@dataclass(eq=False)
class Computation:
    """The computed columns of one table, each evaluated when it is first needed.

    `read(name, as_text)` gives a column of the table itself.
    """

    table: Table
    parsed: Mapping[str, Parsed]
    read: Callable[[str, bool], Any]
    rows: Flags
    statistics: dict[str, dict[str, float]] = field(default_factory=dict)
    _values: dict[str, Any] = field(default_factory=dict)

    def _read(self, name: str, as_text: bool) -> Any:
        check_cancelled()
        return self._values[name] if name in self.parsed else self.read(name, as_text)

    def _compute(self, names: Iterable[str]) -> None:
        """A definition uses only earlier ones, so no recursion is needed."""
        needed = set(names)
        for name in reversed(list(self.parsed)):
            if name in needed and name not in self._values:
                is_stored = bool(self.statistics.get(name))
                needed.update(columns_in(self.parsed[name].node, skips_statistics=is_stored))
        for name, each in self.parsed.items():
            if name in needed and name not in self._values:
                with error_prefix(f"Cannot compute “{name}”."):
                    statistics = self.statistics.setdefault(name, {})
                    self._values[name] = self._evaluated(each.node, statistics)

    def _evaluated(self, node: Node, statistics: dict[str, float]) -> Any:
        try:
            return Evaluator(self._read, is_same_value, statistics, self.rows).value(
                node, self.rows
            )
        except Undefined as error:
            sentence, rows = error.args
            if not np.ndim(rows):
                raise LrvizError(f"{sentence}.") from None
            row, cells = int(rows.argmax()), []
            for name in columns_in(node, skips_statistics=True)[:3]:
                cells.append(f"{name} is {self._cell(node, name, row)}")
            where = f", where {' and '.join(cells)}" if cells else ""
            advice = " Leave such rows out with a filter (--where)." * ("finite" in sentence)
            raise LrvizError(f"{sentence} at {self.table.row_title(row)}{where}.{advice}") from None

    def _cell(self, node: Node, name: str, row: int) -> str:
        as_text = any(each[0] == "texts" and each[2] == name for each in walk(node))
        value = self._read(name, as_text)
        if as_text:
            return quote([*value.names, ""][np.broadcast_to(value.codes, len(self.rows))[row]])
        return f"{np.broadcast_to(value, len(self.rows))[row]:g}"

    def truth(self, node: Node, subject: str) -> Any:
        with error_prefix(f"Cannot use {subject}."):
            self._compute(columns_in(node))
            return np.broadcast_to(self._evaluated(node, {}), len(self.rows))

    def column(self, name: str, index: int, excluded: Flags) -> Column:
        self._compute([name])
        source = _as_source(name, self.parsed[name], self._values[name], len(self.table))
        return Column(index, source, ColumnRecipe(), frozenset(), excluded)


class Expressions:
    """The parsed `define`, `where` and `test_where` options, for the columns of one table.

    `sources` has the index of each column that they name, by the name that is stored for it.
    """

    def __init__(self, table: Table, columns: Sequence[Column], options: TableOptions) -> None:
        self._table, self._columns, self._texts = table, columns, dict(options.define or {})
        self.sources: dict[str, int] = {}
        self.parsed: dict[str, Parsed] = {}
        for name, text in self._texts.items():
            if folded(name) in {
                folded(each) for each in (*(c.name for c in columns), *self.parsed)
            }:
                raise LrvizError(
                    f"There is already a column “{name}”. Compute one with a new name."
                )
            with error_prefix(f"Cannot compute “{name}”."):
                self.parsed[name] = parse(text, self._lookup)
        self.filters: dict[str, Node] = {}
        for option, given in ((WHERE, options.where), (TEST_WHERE, options.test_where)):
            if given is not None:
                with error_prefix(f"Cannot use {option}."):
                    self.filters[option] = as_kind(parse(given, self._lookup), ValueKind.TRUTH)

    def _lookup(self, name: str) -> tuple[str, ValueKind, bool]:
        if own := find_name(self.parsed, name):
            return own, self.parsed[own].kind, False
        try:
            column = find_column(self._columns, name)
        except LrvizError as error:
            raise LrvizError(f"{error} If it is a value, put it in quotation marks.") from None
        # A column that has no name, or shares it, is known by the number that was typed.
        own = column.name if folded(column.name) == folded(name) else name
        self.sources[own] = column.index
        return own, ValueKind.NUMBER if column.is_numeric else ValueKind.TEXT, True

    @property
    def nodes(self) -> list[Node]:
        return [*(each.node for each in self.parsed.values()), *self.filters.values()]

    def is_numeric(self, name: str) -> bool:
        return self._columns[self.sources[name]].is_numeric

    def uses(self) -> list[tuple[int, bool]]:
        """Return the index of each column that is read, and whether it is read as text."""
        parts = (part for node in self.nodes for part in walk(node))
        read = (each for each in parts if each[0] in ("numbers", "texts"))
        found = ((self.sources[x[2]], x[0] == "texts") for x in read if x[2] in self.sources)
        return list(dict.fromkeys(found))

    def computation(self, columns: Sequence[Column], rows: Flags) -> Computation:
        def read(name: str, as_text: bool) -> Any:
            return values_of(columns[self.sources[name]], self._table, as_text)

        return Computation(self._table, self.parsed, read, rows)

    def _texts_of(self, name: str) -> Sequence[str]:
        if name in self.sources:
            column = self._columns[self.sources[name]]
            return *find_levels(column, column.has_value).names, *column.declared.levels
        unchecked = self.computation(self._columns, np.zeros(len(self._table), bool))
        levels = unchecked.column(name, 0, unchecked.rows).declared.levels
        # Bands whose edges are statistics have no names yet.
        return () if any(re.search(r"\(nan,|, nan]", each) for each in levels) else levels

    def check_values(self) -> None:
        """Refuse a comparison with text that the column never has, which is most likely a typo."""
        for node in (part for each in self.nodes for part in walk(each)):
            operands = {"compare": node[3:], "in": node[2:]}.get(node[0], ())
            names, texts = ([x[2] for x in operands if x[0] == kind] for kind in ("texts", "text"))
            for name in names if texts else ():
                found = self._texts_of(name)
                for text in texts if found else ():
                    if not any(is_same_value(level, text) for level in found):
                        raise LrvizError(
                            f"{quote(node[1])} names a value that “{name}” does not have: "
                            f"{quote(text)}. It has {quoted_values(dict.fromkeys(found))}."
                        )

    def kept(self, rows: Flags) -> Any:
        """Return the value of `where` in each row. Only these `rows` are data."""
        node, computation = self.filters[WHERE], self.computation(self._columns, rows)
        truth = computation.truth(node, WHERE)
        if name := next((name for name, used in computation.statistics.items() if used), None):
            raise LrvizError(
                f"The filter cannot depend on “{name}”, which has a statistic of the rows that the "
                "filter keeps. Write that expression in the filter itself."
            )
        return truth

    def with_computed(self, computation: Computation, columns: Sequence[Column]) -> list[Column]:
        """Return the columns, and then the computed ones, which know what they are made from."""
        index_of, found = dict(self.sources), list(columns)
        for name, each in self.parsed.items():
            index_of[name] = len(found)
            column = computation.column(name, len(found), columns[0].excluded)
            direct = [found[index_of[used]] for used in columns_in(each.node)]
            origins = {k for used in direct for k in (used.index, *(used.origins or ()))}
            found.append(replace(column, origins=frozenset(origins)))
        return found

    def stored(self, computation: Computation, names: Iterable[str]) -> tuple[Computed, ...]:
        """Return the definitions of these columns, and of those that they use."""
        needed = set(names)
        for name in reversed(self.parsed):
            needed.update(columns_in(self.parsed[name].node) if name in needed else ())
        return tuple(
            Computed(name, self._texts[name], tuple(computation.statistics[name].items()))
            for name in self.parsed
            if name in needed
        )


def columns_to_choose_from(table: Table, options: TableOptions) -> list[Column]:
    """Return the table's columns and the computed ones, with no filter and no check of any row."""
    columns = columns_of(table, options)
    if not options.define:
        return columns
    expressions = Expressions(table, columns, options)
    unchecked = expressions.computation(columns, np.zeros(len(table), bool))
    return expressions.with_computed(unchecked, columns)
