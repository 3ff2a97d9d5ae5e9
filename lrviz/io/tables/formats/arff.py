"""Weka's ARFF: declared attributes, then dense or sparse rows."""

import re
from collections.abc import Iterator

from lrviz.core.errors import LrvizError
from lrviz.io.tables.formats.text import count_lines, lines_of
from lrviz.io.tables.table import Row, Table

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_VALUE = re.compile(rf"{_QUOTED}|[^,\t%{{}}\s][^,\t%{{}}\n]*|%.*|\{{.*")
_SPARSE_ENTRY = re.compile(rf"(\d+)\s+({_QUOTED}|[^,}}]+)")
_ATTRIBUTE = re.compile(rf"\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)


def is_arff(text: str) -> bool:
    content = (line.strip() for line in lines_of(text))
    first = next((line for line in content if line and not line.startswith("%")), "")
    return first.lower().startswith("@relation")


def _unquoted(value: str) -> str:
    value = value.strip()
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if value.startswith(("'", '"')) else value


def _values(line: str) -> list[str]:
    # A comment or a {weight} may follow the values.
    return [_unquoted(value) for value in _VALUE.findall(line) if value[0] not in "%{"]


def arff_table(text: str) -> Table:
    names: list[str] = []
    zeros, nominal = [], []  # A sparse row leaves out zeros and first levels.
    for data_line, line in enumerate(lines_of(text), 1):  # noqa: B007
        if line.strip().lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            levels = _values(attribute[2][1:].split("}")[0]) if attribute[2][:1] == "{" else []
            if levels:
                nominal.append(len(names))
            names.append(_unquoted(attribute[1]))
            zeros.append(levels[0] if levels else "0")
    else:
        raise LrvizError("It is an ARFF file with no @data line.")

    def rows() -> Iterator[Row]:
        yield data_line, names.copy()
        for number, line in enumerate(lines_of(text), 1):
            if number > data_line and line.lstrip().startswith("{"):
                given = dict(_SPARSE_ENTRY.findall(line))
                yield number, [_unquoted(given.get(str(i), zero)) for i, zero in enumerate(zeros)]
            elif number > data_line:
                yield number, _values(line)

    # By Weka's convention the class comes last.
    label = nominal[-1] if nominal[-1:] == [len(names) - 1] else None
    return Table(rows, count_lines(text), label, frozenset(nominal))
