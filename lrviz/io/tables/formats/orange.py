"""Orange's tables, whose header gives each column's type and role."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from lrviz.io.tables.numbers import is_number
from lrviz.io.tables.table import Declarations, Row, Table

_NUMERIC_TYPES = {"c", "continuous", "n", "numeric", "t", "time"}
_STRING_TYPES = {"s", "string", "text"}
_TYPES = _NUMERIC_TYPES | _STRING_TYPES | {"d", "discrete", "categorical"}
_ROLE = re.compile(r"class|c|meta|m|ignore|i|weight|w|\S+=.*")
# In the one-line header, letters before # give the role (c, m, i, w) and the type (C, N, D, S, T).
_PREFIX = re.compile(r"([cmiw]?[CNDST]|[CNDST]?[cmiw])#(?=.)")
_MISSING = (".", "~")


def _declarations(types: Sequence[str], roles: Sequence[Sequence[str]]) -> Declarations:
    def with_role(*words: str) -> list[int]:
        return [i for i, given in enumerate(roles) if not set(words).isdisjoint(given)]

    strings = {i for i, kind in enumerate(types) if kind in _STRING_TYPES}
    others = {i for i, kind in enumerate(types) if kind and kind not in _NUMERIC_TYPES}
    return Declarations(
        has_header=True,
        label=next(iter(with_role("class", "c")), None),
        count=next(iter(with_role("weight", "w")), None),
        nominal=frozenset(others - strings),
        ignored=frozenset(strings.union(with_role("meta", "m", "ignore", "i"))),
        missing=_MISSING,
    )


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

    def rows() -> Iterator[Row]:
        return (row for row in table.rows() if row[0] not in (2, 3))

    return Table(rows, table.line_count, _declarations(types, roles))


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

    letters = [prefixes.get(i, "") for i in range(len(header))]
    types = ["".join(filter(str.isupper, each)).lower() for each in letters]
    roles = [list(filter(str.islower, each)) for each in letters]
    return replace(table, rows=rows, declared=_declarations(types, roles))
