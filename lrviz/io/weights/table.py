"""Weights as CSV: a row for each row of parameters, in the user's units."""

from itertools import dropwhile, islice

import numpy as np

from lrviz.core.errors import MAX_CLASSES, MAX_TERMS, LrvizError, error_prefix
from lrviz.core.families import BINARY
from lrviz.core.model import LinearModel
from lrviz.core.progress import no_progress
from lrviz.io.files import PathLike
from lrviz.io.schema_fields import describe_schema
from lrviz.io.spreadsheets import as_csv, escape_formula, unguarded
from lrviz.io.weights.description import WEIGHTS, listed_terms, model_from
from lrviz.io.weights.headings import read_headings, reference_columns

LAST_COLUMNS = ["bias", "model", "against"]
REFERENCE = "reference"
ADVICE = "Save it as .json, .npz or .py."


def to_csv(model: LinearModel) -> bytes:
    """Return the CSV file. Raise an error if, read back, it would not predict the same."""
    against = escape_formula(model.classes[0]) if model.family is BINARY else ""
    note = [escape_formula(model.note)] if model.note else []
    headings, rows = model.term_names, model.user_parameters.tolist()
    for position, heading in reference_columns(model.feature_map.schema, model.feature_names):
        headings.insert(position, heading)
        for row in rows:
            row.insert(position, REFERENCE)
    content = as_csv(
        ["class", *headings, *LAST_COLUMNS, *(["note"] if note else [])],
        (
            [escape_formula(name), *values, model.family.name, against, *note]
            for name, values in zip(model.row_names, rows, strict=True)
        ),
    )
    if not model.agrees_with(model.in_user_units()):
        raise LrvizError(
            "A CSV file cannot hold this model accurately: the features are far from 0 compared "
            "with their spread, so the weights in your units lose too many digits. " + ADVICE
        )
    if not _reads_back(model, content):
        raise LrvizError(
            "A CSV file cannot hold this model: its column names would be read back as other "
            "terms. " + ADVICE
        )
    return content


def _reads_back(model: LinearModel, content: bytes) -> bool:
    try:
        again = from_csv(content, "The file")
    except LrvizError:
        return False
    is_same = again.feature_map.schema.categories == model.feature_map.schema.categories
    return is_same and model.agrees_with(again)


def _is_header(cells: list[str]) -> bool:
    return {"class", *LAST_COLUMNS} <= {cell.casefold() for cell in cells}


def _description(content: bytes) -> dict[str, object]:
    # Slow to load, and often not needed.
    from lrviz.io.tables import layout, numbers
    from lrviz.io.tables.formats import text

    table = text.delimited_table(text.decode(content))
    every_row = ((line, [unguarded(c.strip()) for c in cells]) for line, cells in table.rows())
    filled = (row for row in every_row if not layout.is_blank(row[1]))
    from_header = dropwhile(lambda row: not _is_header(row[1]), filled)
    rows = list(islice(from_header, MAX_CLASSES + 2))  # One too many is enough to refuse.
    if len(rows) < 2:
        raise LrvizError("It needs the columns class, the features, bias, model and against.")
    (_, header), lines = rows[0], [line for line, _ in rows[1:]]
    if sum(map(bool, header)) > 3 * MAX_TERMS:
        raise LrvizError(f"It has {len(header):,} columns, and the limit is {MAX_TERMS} terms.")
    columns = [["".join(cells[i : i + 1]) for _, cells in rows[1:]] for i in range(len(header))]

    # A feature may have one of these names, so take the first "class" and the last of the others.
    keys = [name.casefold() for name in header]
    classes = keys.index("class")
    bias, model, against = (len(keys) - 1 - keys[::-1].index(name) for name in LAST_COLUMNS)
    others = [i for i in range(len(header)) if i not in (classes, bias, model, against)]
    features = [i for i in others if any(map(numbers.is_number, columns[i]))]
    marks = numbers.decimal_marks(cell for i in (*features, bias) for cell in columns[i])
    values = [
        numbers.parse_column(columns[i], lines, f"“{header[i]}”", marks, no_progress)
        for i in (*features, bias)
    ]
    references = [i for i in others if columns[i][0] == REFERENCE and header[i].endswith("]")]
    names, schema, degree = read_headings(
        [(header[i], i in references) for i in sorted({*features, *references})]
    )
    kinds = {kind.casefold() for kind in columns[model]}
    return (
        WEIGHTS.header()
        | describe_schema(schema)
        | {
            "model": kinds.pop() if len(kinds) == 1 else None,
            "classes": [*filter(None, columns[against][:1]), *columns[classes]],
            "features": list(names),
            "terms": listed_terms(schema, len(names), degree),
            "weights": np.transpose(values[:-1]).tolist(),
            "bias": values[-1].tolist(),
        }
    )


def from_csv(content: bytes, path: PathLike) -> LinearModel:
    with error_prefix(f"{path} is not a weights file."):
        description = _description(content)
    return WEIGHTS.check(description, path, model_from)
