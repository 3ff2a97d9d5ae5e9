"""Orange's tables, whose header gives each column's type and role."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from lrviz.io.tables.numbers import is_number
from lrviz.io.tables.table import Row, Table

_NUMERIC_TYPES = {"c", "continuous", "t", "time"}
_TYPES = _NUMERIC_TYPES | {"d", "discrete", "s", "string", "text"}
_ROLE = re.compile(r"class|c|meta|m|ignore|i|weight|w|\S+=.*")
_UNUSED_ROLES = {"meta", "m", "ignore", "i", "weight", "w"}
# In the one-line header, letters before # give the role (c, m, i) and the type (C, D, S, T).
_PREFIX = re.compile(r"([cmi]?[CDST]|[CDST]?[cmi])#(?=.)")


def with_header_read(table: Table) -> Table:
    """Apply an Orange header, or return the same table if it has none."""
    return _with_three_line_header(table) or _with_prefixes_read(table)


def _with_three_line_header(table: Table) -> Table | None:
    """Return None unless the second line gives types and the third line gives roles."""
    head = [cells for _, cells in islice(table.rows(), 3)]
    if len(head) < 3 or len(head[0]) < 2:
        return None
    types, roles = [cell.strip() for cell in head[1]], [cell.split() for cell in head[2]]
    are_roles = all(_ROLE.fullmatch(word) for words in roles for word in words)
    # A discrete column may list its values in place of a type.
    if not are_roles or _TYPES.isdisjoint(types) or any(map(is_number, types)):
        return None
    label = next((i for i, words in enumerate(roles) if {"class", "c"} & set(words)), None)
    set_aside = {i for i, words in enumerate(roles) if _UNUSED_ROLES & set(words)}
    set_aside |= {i for i, kind in enumerate(types) if kind and kind not in _NUMERIC_TYPES}

    def rows() -> Iterator[Row]:
        return (row for row in table.rows() if row[0] not in (2, 3))

    return Table(rows, table.line_count, label, frozenset(set_aside))


def _with_prefixes_read(table: Table) -> Table:
    _, header = next(table.rows(), (0, []))
    prefixes = {i: found[1] for i, name in enumerate(header) if (found := _PREFIX.match(name))}
    if not prefixes:
        return table

    def rows() -> Iterator[Row]:
        names = header.copy()
        for i, prefix in prefixes.items():
            names[i] = header[i].removeprefix(f"{prefix}#")
        yield 1, names
        yield from islice(table.rows(), 1, None)

    return replace(
        table,
        rows=rows,
        label=next((i for i, prefix in prefixes.items() if "c" in prefix), None),
        set_aside=frozenset(i for i, prefix in prefixes.items() if set(prefix) & set("miDS")),
    )
