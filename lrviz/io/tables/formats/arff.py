"""Weka's ARFF: declared attributes, then dense or sparse rows."""

import re
from dataclasses import replace

import numpy as np

from lrviz.core.errors import LrvizError
from lrviz.core.progress import check_cancelled
from lrviz.io.tables.formats.dialect import lines_of
from lrviz.io.tables.numbers import POINT
from lrviz.io.tables.table import Declared, Kind, SourceColumn, Table, check_table_size

WEIGHT_NAME = "instance weight"
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_VALUE = re.compile(rf"{_QUOTED}|[^,\t%{{}}\s][^,\t%{{}}\n]*|%.*|\{{.*")
_WORD = re.compile(rf"{_QUOTED}|[^,%{{}}\s]+|%.*|\{{.*")
_WEIGHT = re.compile(r"(?<=.)\{ *([-+.\deE]+) *\}\s*(?:%.*)?$")
_SPARSE_ENTRY = re.compile(rf"(\d+)\s+({_QUOTED}|[^,}}]+)")
_ATTRIBUTE = re.compile(rf"\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)


def is_arff(text: bytes) -> bool:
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


def _declared(kind: str) -> Declared:
    if kind.startswith("{"):
        levels = tuple(_values(kind[1:].rpartition("}")[0]))
        return Declared(Kind.CATEGORY, levels, is_exact=True)
    if kind.lower().startswith("date"):
        return Declared(Kind.DATE)
    is_number = kind.lower().startswith(("numeric", "real", "integer"))
    return Declared(Kind.NUMBER) if is_number else Declared(is_ignored=True)


def arff_table(text: bytes) -> Table:
    lines = enumerate(map(str.strip, lines_of(text)), 1)
    names, declared = [], []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            names.append(_unquoted(attribute[1]))
            declared.append(_declared(attribute[2]))
    else:
        raise LrvizError("It is an ARFF file with no @data line.")
    if not names:
        raise LrvizError("It is an ARFF file with no attributes.")
    if declared[-1].kind is Kind.CATEGORY:  # By Weka's convention the class comes last.
        declared[-1] = replace(declared[-1], is_label=True)

    # A sparse row leaves out zeros and first levels.
    zeros, width = [(*each.levels, "0")[0] for each in declared], len(names)
    rows: list[list[str]] = []
    numbers, weights = [], []
    for number, line in lines:
        if line and line[0] != "%":
            check_cancelled()
            check_table_size(len(rows) + 1, width, are_all_read=True)
            if line[0] == "{":
                given = dict(_SPARSE_ENTRY.findall(line))
                rows.append([_unquoted(given.get(str(i), zero)) for i, zero in enumerate(zeros)])
            else:
                rows.append(_values(line, width))
            numbers.append(number)
            weights.append(weight[1] if "{" in line and (weight := _WEIGHT.search(line)) else None)
    columns = [
        SourceColumn.of(name, [row[i] if i < len(row) else "" for row in rows], declared[i])
        for i, name in enumerate(names)
    ]
    if any(weights):
        counts = [weight or "1" for weight in weights]
        columns.append(SourceColumn.of(WEIGHT_NAME, counts, Declared(Kind.NUMBER, is_count=True)))
    overlong = np.array([len(row) > width for row in rows], bool)
    return Table(
        tuple(columns),
        np.array(numbers, np.intp),
        overlong=overlong,
        decimal_marks=frozenset(POINT),
    )
