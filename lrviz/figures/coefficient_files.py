"""The coefficient table of every class as CSV, LaTeX and plain text."""

import math
import re
import unicodedata
from collections.abc import Iterator

from lrviz.core.locale import _
from lrviz.io.latex_text import escape_latex, with_stand_ins
from lrviz.io.spreadsheets import as_csv, escape_formula
from lrviz.scenes.drawing.spans import MINUS, as_string, prose
from lrviz.scenes.text.coefficient_rows import (
    HEADERS,
    RATIO_COLUMNS,
    TableRow,
    Units,
    all_notes,
    columns_of,
    compared_classes,
    first_notes,
    table_rows,
)
from lrviz.training.analysis.inference import COLUMNS, MAX_EXPONENT, Inference

UNIT_COLUMNS = "unit", "unit_odds_ratio", "unit_ci_low", "unit_ci_high"
# LaTeX cannot break a tabular between pages, so a long table is written as several.
ROWS_PER_TABULAR = 35
LINE_LENGTH = 100
# Other programs can read a number only if its sign is a hyphen.
_ASCII = str.maketrans({MINUS: "-"})


def coefficients_csv(inference: Inference, units: Units) -> bytes:
    """Return the rows of `lrviz train --json`, with the odds ratios for the units added."""
    note = " ".join([*_settings_note(inference), *first_notes(inference)])
    lines = []
    for index in inference.class_indices:
        for row in table_rows(inference, index, units):
            if found := row.coefficient:
                ratios = [math.exp(x) if x < MAX_EXPONENT else None for x in row.log_ratios]
                per_unit = [row.unit if ratios else None, *ratios, None, None, None][:4]
                names = map(escape_formula, (found.class_name, found.term))
                lines.append([*names, *found[2:], *per_unit, *([note] if note else [])])
    return as_csv([*COLUMNS, *UNIT_COLUMNS, *(["note"] if note else [])], lines)


def _settings_note(inference: Inference) -> list[str]:
    """Return the sentences that say how these weights differ from a plain, exact fit."""
    notes, sentences = inference.fit.problem.notes, []
    if not inference.is_at_optimum:
        sentence = _("These are the weights at step {step:,}, not an optimum.")
        sentences.append(sentence.format(step=inference.fit.metrics.state.step))
    return sentences + (
        [_("Fitted with: {settings}.").format(settings=", ".join(notes))] if notes else []
    )


def _at_step(inference: Inference) -> str:
    return "" if inference.is_at_optimum else f" at step {inference.fit.metrics.state.step:,}"


def table_title(inference: Inference, name: str, other: str) -> str:
    return f"Coefficients{_at_step(inference)} for {name} against {other}:"


def table_cells(rows: list[TableRow], columns: list[str]) -> list[list[str]]:
    header = [_("term"), *(_(HEADERS[key]) for key in columns)]
    return [header, *([row.name, *(row.cells.get(key, "") for key in columns)] for row in rows)]


def _two_tables(rows: list[TableRow]) -> Iterator[tuple[list[TableRow], list[str]]]:
    """Yield the rows and columns of the estimates, and then of the odds ratios if there are any."""
    columns = columns_of(rows)
    yield rows, [key for key in columns if key not in RATIO_COLUMNS]
    if with_ratio := [row for row in rows if row.log_ratios]:
        yield with_ratio, [key for key in columns if key in RATIO_COLUMNS]


def _tabular(rows: list[TableRow], columns: list[str]) -> list[str]:
    def line(cells: list[str]) -> str:
        numbers = (
            re.sub(r"(?<=\d)e(?:\$(-)\$)?(\d+)", r"$\\times10^{\1\2}$", escape_latex(cell))
            for cell in cells[1:]
        )
        # The braces keep a name that starts with [ or * from joining the \\ before it.
        return " & ".join([f"{{{escape_latex(cells[0])}}}", *numbers]) + r" \\"

    header, *body = map(line, table_cells(rows, columns))
    alignment = "".join("l" if key == "unit" else "r" for key in columns)
    begin = rf"\noindent\begin{{tabular}}{{l{alignment}}}"
    return [begin, r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}\par\medskip"]


def coefficients_latex(inference: Inference, units: Units) -> bytes:
    lines = [r"\par{\footnotesize\setlength{\tabcolsep}{4pt}"]
    for index in inference.class_indices:
        name, other = compared_classes(inference, index)
        title = _("Coefficients for {name} against {other}").format(name=name, other=other)
        lines.append(rf"\noindent\textbf{{{escape_latex(title)}}}\par\nopagebreak\smallskip")
        rows = table_rows(inference, index, units)
        parts = _two_tables(rows) if inference.reason is None else [(rows, columns_of(rows))]
        for part, columns in parts:
            for start in range(0, len(part), ROWS_PER_TABULAR):
                lines += _tabular(part[start : start + ROWS_PER_TABULAR], columns)
    notes = *all_notes(inference), *_settings_note(inference)
    lines += [rf"\noindent {escape_latex(note)}\par" for note in notes]
    comment = "% The coefficient table, to \\input in a document. It needs no package.\n"
    return (comment + with_stand_ins("\n".join([*lines, "}", ""]))).encode()


def _length(text: str) -> int:
    """Return the number of terminal columns that the text takes."""
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)


def _aligned(rows: list[TableRow], columns: list[str]) -> list[str]:
    table = [[as_string(prose(cell)) for cell in line] for line in table_cells(rows, columns)]
    widths = [max(map(_length, column)) for column in zip(*table, strict=True)]

    def padded(cell: str, width: int, key: str) -> str:
        space = " " * (width - _length(cell))
        return cell + space if key in ("term", "unit") else space + cell.translate(_ASCII)

    return ["  ".join(map(padded, line, widths, ["term", *columns])).rstrip() for line in table]


def coefficients_text(inference: Inference) -> str:
    """Return the table for a terminal, with the odds ratios apart if the lines would be long."""
    blocks: list[str] = []
    for index in inference.class_indices:
        rows = table_rows(inference, index, {})
        tables = [_aligned(rows, columns_of(rows))]
        if max(map(len, tables[0])) > LINE_LENGTH:
            tables = [_aligned(*part) for part in _two_tables(rows)]
        title = table_title(inference, *compared_classes(inference, index))
        blocks += map("\n".join, [[title, *tables[0]], *tables[1:]])
    return "\n\n".join([*blocks, "\n".join(all_notes(inference))])
