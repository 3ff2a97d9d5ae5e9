"""Orange's tables, whose header gives each column's type and role."""

import re
from collections.abc import Sequence

from lrviz.io.tables.formats.header import Header, Row
from lrviz.io.tables.numbers import is_number
from lrviz.io.tables.table import Declared, Kind

_KINDS = {
    **dict.fromkeys(["c", "continuous", "n", "numeric"], Kind.NUMBER),
    **dict.fromkeys(["d", "discrete", "categorical"], Kind.CATEGORY),
    **dict.fromkeys(["t", "time"], Kind.DATE),
}
_STRING_TYPES = {"s", "string", "text"}
_ROLE = re.compile(r"class|c|meta|m|ignore|i|weight|w|\S+=.*")
# In the one-line header, letters before # give the role (c, m, i, w) and the type (C, N, D, S, T).
_PREFIX = re.compile(r"(?:([cmiw]?[CNDST]|[CNDST]?[cmiw])#(?=\S))?")
_LEVEL = re.compile(r"(?:\\.|\S)+")


def _levels(type_cell: str) -> tuple[str, ...]:
    """Return the values that a discrete column lists in place of a type."""
    words = _LEVEL.findall(type_cell)
    return tuple(word.replace("\\ ", " ") for word in words) if len(words) > 1 else ()


def _declared(type_cell: str, roles: Sequence[str]) -> Declared:
    levels = _levels(type_cell)
    return Declared(
        Kind.CATEGORY if levels else _KINDS.get(type_cell),
        levels,
        is_exact=bool(levels),
        missing=(".", "~"),
        is_ignored=type_cell in _STRING_TYPES or bool({"meta", "m", "ignore", "i"} & set(roles)),
        is_label=bool({"class", "c"} & set(roles)),
        is_count=bool({"weight", "w"} & set(roles)),
    )


def _three_line_header(head: Sequence[Row]) -> Header | None:
    if len(head) < 4 or len(head[0][1]) < 2:
        return None
    (_, names), (_, types), (line, role_cells) = head[:3]
    roles = [cell.split() for cell in role_cells]
    if not all(_ROLE.fullmatch(word) for words in roles for word in words):
        return None
    lists_its_values = any(
        all(cells[i] in (*_levels(cell), "", "?") for _, cells in head[3:] if i < len(cells))
        for i, cell in enumerate(types)
        if _levels(cell)
    )
    has_type = not {*_KINDS, *_STRING_TYPES}.isdisjoint(types)
    if not (has_type or lists_its_values) or any(map(is_number, types)):
        return None
    padding = len(names) * [""]
    pairs = zip([*types, *padding], [*roles, *padding], strict=False)
    return Header(names, line + 1, [_declared(*pair) for pair in pairs][: len(names)])


def _one_line_header(head: Sequence[Row]) -> Header | None:
    line, cells = head[0]
    prefixes = [found[1] or "" for cell in cells if (found := _PREFIX.match(cell))]
    # One letter on one column is more likely a name such as "C#" or "F#major".
    if not (prefixes and all(prefixes)) and all(len(prefix) < 2 for prefix in prefixes):
        return None
    names = [
        cell.removeprefix(f"{p}#") if p else cell for cell, p in zip(cells, prefixes, strict=True)
    ]
    declared = [
        _declared("".join(filter(str.isupper, each)).lower(), list(filter(str.islower, each)))
        for each in prefixes
    ]
    return Header(names, line + 1, declared)


def orange_header(head: Sequence[Row]) -> Header | None:
    """Return the header of these first rows, if it is in one of Orange's two forms."""
    return (_three_line_header(head) or _one_line_header(head)) if head else None
