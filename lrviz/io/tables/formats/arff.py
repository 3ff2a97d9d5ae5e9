"""Weka's ARFF: declared attributes, then dense or sparse rows."""

import re
from collections.abc import Iterator
from itertools import islice

from lrviz.core.errors import LrvizError
from lrviz.io.tables.formats.text import count_lines, lines_of
from lrviz.io.tables.table import Declarations, Row, Table

WEIGHT_NAME = "instance weight"
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_VALUE = re.compile(rf"{_QUOTED}|[^,\t%{{}}\s][^,\t%{{}}\n]*|%.*|\{{.*")
_WORD = re.compile(rf"{_QUOTED}|[^,%{{}}\s]+|%.*|\{{.*")
_WEIGHT = re.compile(r"(?<=.)\{ *([-+.\deE]+) *\}\s*(?:%.*)?$")
_SPARSE_ENTRY = re.compile(rf"(\d+)\s+({_QUOTED}|[^,}}]+)")
_ATTRIBUTE = re.compile(rf"\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)


def is_arff(text: str) -> bool:
    content = (line.strip() for line in lines_of(text))
    first = next((line for line in content if line and not line.startswith("%")), "")
    return first.lower().startswith("@relation")


def _unquoted(value: str) -> str:
    value = value.strip()
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if value.startswith(("'", '"')) else value


def _values(line: str, expected: int = 2) -> list[str]:
    """Split at commas and tabs, or at spaces too if that gives too few values."""
    for pattern in (_VALUE, _WORD):
        # A comment or a {weight} may follow the values.
        values = [_unquoted(value) for value in pattern.findall(line) if value[0] not in "%{"]
        if len(values) >= expected:
            break
    return values


def arff_table(text: str) -> Table:
    names: list[str] = []
    zeros, nominal, strings = [], set(), set()  # A sparse row leaves out zeros and first levels.
    for data_line, line in enumerate(lines_of(text), 1):  # noqa: B007
        if line.strip().lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            levels = _values(attribute[2][1:].split("}")[0]) if attribute[2][:1] == "{" else []
            if levels:
                nominal.add(len(names))
            elif attribute[2].lower().startswith("string"):
                strings.add(len(names))
            names.append(_unquoted(attribute[1]))
            zeros.append(levels[0] if levels else "0")
    else:
        raise LrvizError("It is an ARFF file with no @data line.")

    def data_lines() -> Iterator[tuple[int, str]]:
        lines = islice(enumerate(map(str.strip, lines_of(text)), 1), data_line, None)
        return ((number, line) for number, line in lines if line and line[0] != "%")

    width = len(names)
    is_weighted = any("{" in line and _WEIGHT.search(line) for _, line in data_lines())

    def rows() -> Iterator[Row]:
        yield data_line, [*names, WEIGHT_NAME] if is_weighted else names.copy()
        for number, line in data_lines():
            if line[0] == "{":
                given = dict(_SPARSE_ENTRY.findall(line))
                cells = [_unquoted(given.get(str(i), zero)) for i, zero in enumerate(zeros)]
            else:
                cells = _values(line, width)
            if is_weighted:
                cells += [""] * (width - len(cells))
                cells.insert(width, weight[1] if (weight := _WEIGHT.search(line)) else "1")
            yield number, cells

    declared = Declarations(
        has_header=True,
        label=width - 1 if width - 1 in nominal else None,  # By Weka's convention it comes last.
        count=width if is_weighted else None,
        nominal=frozenset(nominal),
        ignored=frozenset(strings),
    )
    return Table(rows, count_lines(text), declared)
