"""SPSS and Stata files, which the optional pyreadstat reads."""

import codecs
import math
import pickle
import re
import struct
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from lrviz.core.data.labels import class_name, in_order
from lrviz.core.errors import MAX_CLASSES, MAX_POINTS, MAX_TABLE_CELLS, MAX_TERMS, LrvizError
from lrviz.io.tables.formats import readstat_process
from lrviz.io.tables.table import Declared, Kind, SourceColumn, Table, check_table_size, text_of

_SIGNATURES = {"SPSS": rb"\$FL[23]", "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"}
# Stata stores text in Unicode from format 118, and a newer SPSS file names its encoding.
_NAMES_ITS_ENCODING = re.compile(
    rb"<stata_dta><header><release>(?!117)|\$FL[23](?s:.*?)\x07\0\0\0\x14\0\0\0\x01\0\0\0"
)
MAX_CODES = 100
# The reader may take this long, and a second more for each megabyte.
TIMEOUT_SECONDS = 60


def statistics_package(content: bytes) -> str | None:
    """Return the name of the program whose file this is, if it is one of them."""
    return next((name for name, start in _SIGNATURES.items() if re.match(start, content)), None)


def needs_code_page(content: bytes) -> bool:
    return not _NAMES_ITS_ENCODING.match(content)


def check_extra(module: str, format_name: str) -> None:
    if not find_spec(module):
        raise LrvizError(
            f'{format_name} files need an optional extra. Install lrviz again as ".[stats]", '
            "or save the table as CSV."
        )


def _read(
    content: bytes, package: str, encoding: str | None
) -> tuple[dict[str, list[Any]], dict[str, Any]]:
    check_extra("pyreadstat", package)
    function = "read_sav" if package == "SPSS" else "read_dta"
    # ReadStat uses iconv, which has another name for one of the usual code pages.
    code_page = codecs.lookup(encoding).name.replace("mac-roman", "macintosh") if encoding else ""
    arguments = (
        readstat_process.__file__,
        function,
        str(MAX_POINTS),
        str(MAX_TABLE_CELLS),
        code_page,
    )
    try:
        done = subprocess.run(
            [sys.executable, "-P", *arguments],
            input=content,
            capture_output=True,
            timeout=TIMEOUT_SECONDS + len(content) / 1e6,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise LrvizError(f"The reader of {package} files did not finish.") from error
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines()
        cause = lines[-1].partition(": ")[2][:200] if lines else ""
        raise LrvizError(f"It is a damaged {package} file ({cause or 'the reader crashed'}).")
    if isinstance(result := pickle.loads(done.stdout), str):
        raise LrvizError(result)
    return result


def _value_labels(labels: Mapping[Any, str]) -> dict[str, str]:
    """Return the name of each code, in order. If two names are equal, all get their code."""
    codes = sorted(labels, key=lambda code: (isinstance(code, str), code))
    names = {class_name(code): labels[code].strip() for code in codes}
    if len(set(names.values())) < len(names):
        return {code: f"{name} ({code})" for code, name in names.items()}
    return {code: name or code for code, name in names.items()}


def declared_by_labels(
    values: Sequence[Any], labels: Mapping[Any, str], measure: str = "", is_count: bool = False
) -> Declared:
    present = (
        {value for value in values if text_of(value)} if labels or measure == "nominal" else set()
    )
    # SPSS often marks a measurement as nominal, and a scale may have names for only some values.
    is_category = present and (
        present <= set(labels) or (measure == "nominal" and len(present) <= MAX_CLASSES)
    )
    names = _value_labels(labels)
    codes = (
        in_order({*names, *map(class_name, present)}) if names and len(present) <= MAX_TERMS else ()
    )
    return Declared(
        Kind.CATEGORY if is_category and not is_count else None,
        tuple(names.get(code, code) for code in codes),
        is_ordered=bool(codes),
        is_exact=bool(names),
        value_labels=names,
        is_count=is_count,
    )


def _missing_codes(ranges: Sequence[Mapping[str, Any]]) -> tuple[str, ...]:
    """Return the values that are declared missing. A short range gives its whole numbers."""
    codes = []
    for low, high in ((each["lo"], each["hi"]) for each in ranges):
        if low == high:
            codes.append(low)
        elif high - low <= MAX_CODES:
            codes += range(math.ceil(low), math.floor(high) + 1)
    return tuple(map(class_name, codes))


def _weight_variable(content: bytes, widths: Mapping[str, int]) -> str | None:
    """Return the variable that SPSS weights the cases by, which pyreadstat does not report."""
    order = "<" if content[64] else ">"
    (wanted,) = struct.unpack_from(f"{order}i", content, 76)
    # The header counts blocks of 8 bytes from 1. Long text is split into segments of 252 letters.
    block = 1
    for name, width in widths.items():
        if block == wanted:
            return name
        segments = (width - 1) // 252 if width > 255 else 0
        block += 32 * segments + math.ceil((width - 252 * segments) / 8)
    return None


def statistics_table(content: bytes, package: str, encoding: str | None) -> Table:
    found, meta = _read(content, package, encoding if needs_code_page(content) else None)
    weight = (
        _weight_variable(content, meta["variable_storage_width"]) if package == "SPSS" else None
    )
    size, columns = min(map(len, found.values()), default=0), []
    check_table_size(size, len(found))
    for name, values in found.items():
        labels, measure = (
            meta["variable_value_labels"].get(name, {}),
            meta["variable_measure"].get(name),
        )
        declared = declared_by_labels(values, labels, measure, name == weight)
        declared = replace(declared, missing=_missing_codes(meta["missing_ranges"].get(name, ())))
        if set(map(type, values)) <= {int, float, type(None)}:
            numbers = np.array(values[:size], dtype=float)
            if meta["readstat_variable_types"].get(name) == "float":
                # Stata stores 0.1 in 32 bits, which would show as 0.10000000149.
                numbers = numbers.astype(np.float32).astype(str).astype(float)
            columns.append(SourceColumn(name, numbers, declared))
        else:
            columns.append(SourceColumn.of(name, values[:size], declared))
    return Table(tuple(columns), np.arange(1, size + 1), ("case", "cases"))
