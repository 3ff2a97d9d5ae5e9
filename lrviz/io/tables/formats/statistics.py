"""SPSS and Stata files, which the optional pyreadstat reads."""

import pickle
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from lrviz.core.data.labels import label_key
from lrviz.core.errors import MAX_CLASSES, MAX_DESIGN_CELLS, MAX_POINTS, LrvizError
from lrviz.io.tables.formats import readstat_process
from lrviz.io.tables.numbers import StoredNumber
from lrviz.io.tables.table import Declarations, Grid, Row, Table

_SIGNATURES = {"SPSS": rb"\$FL[23]", "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"}
GRID_ROWS = 1024
# The reader may take this long, and a second more for each megabyte.
TIMEOUT_SECONDS = 60


def statistics_package(content: bytes) -> str | None:
    """Return the name of the program whose file this is, if it is one of them."""
    return next((name for name, start in _SIGNATURES.items() if re.match(start, content)), None)


def _read(content: bytes, package: str) -> tuple[dict[str, list[Any]], dict[str, Any]]:
    if not find_spec("pyreadstat"):
        raise LrvizError(
            f'{package} files need an optional extra. Install lrviz again as ".[stats]", '
            f"or save the table as CSV in {package}."
        )
    function = "read_sav" if package == "SPSS" else "read_dta"
    arguments = readstat_process.__file__, function, str(MAX_POINTS), str(MAX_DESIGN_CELLS)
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


def _text(value: object, is_float32: bool) -> str:
    if value is None or value != value:
        return ""
    if not isinstance(value, int | float):
        return str(value)
    # Stata stores 0.1 in 32 bits, which would show as 0.10000000149.
    return StoredNumber(str(np.float32(value) if is_float32 else value).removesuffix(".0"))


def _value_labels(labels: Mapping[Any, str]) -> dict[str, str]:
    """Return the name of each code, in order. If two names are equal, all get their code."""
    codes = sorted(labels, key=lambda code: (isinstance(code, str), code))
    names = {str(_text(code, False)): labels[code].strip() for code in codes}
    if len(set(map(label_key, names.values()))) < len(names):
        return {code: f"{name} ({code})" for code, name in names.items()}
    return {code: name or code for code, name in names.items()}


def _is_nominal(values: Sequence[Any], labels: Mapping[Any, str], measure: str) -> bool:
    if not labels and measure != "nominal":
        return False
    present = {value for value in values if value is not None and value == value}
    # SPSS often marks a measurement as nominal, and a scale may have names for only some values.
    return present <= set(labels) or (measure == "nominal" and len(present) <= MAX_CLASSES)


def statistics_table(content: bytes, package: str) -> Table:
    columns, meta = _read(content, package)
    names, labels = list(columns), meta["variable_value_labels"]
    row_count = min(map(len, columns.values()), default=0)
    is_float32 = {name: meta["readstat_variable_types"].get(name) == "float" for name in names}

    def grids() -> Iterator[Grid]:
        yield Grid(range(1), [[name] for name in names])
        for start in range(0, row_count, GRID_ROWS):
            stop = min(start + GRID_ROWS, row_count)
            cells = [[_text(v, is_float32[n]) for v in columns[n][start:stop]] for n in names]
            yield Grid(range(start + 1, stop + 1), cells)

    def rows() -> Iterator[Row]:
        return (row for grid in grids() if names for row in grid.rows())

    nominal = (
        index
        for index, name in enumerate(names)
        if _is_nominal(columns[name], labels.get(name, {}), meta["variable_measure"].get(name))
    )
    declared = Declarations(
        has_header=True,
        nominal=frozenset(nominal),
        value_labels={i: _value_labels(labels[n]) for i, n in enumerate(names) if n in labels},
    )
    return Table(rows, row_count + 1, declared, pieces=grids)
