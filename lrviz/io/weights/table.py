"""Weights as CSV: a row for each row of parameters, in the user's units."""

import numpy as np

from lrviz.core.data.schema import NUMERIC
from lrviz.core.errors import LrvizError, error_prefix
from lrviz.core.families import BINARY
from lrviz.core.model import LinearModel
from lrviz.core.polynomial import MAX_DEGREE
from lrviz.core.progress import no_progress
from lrviz.io.files import PathLike
from lrviz.io.spreadsheets import as_csv, escape_formula, unguarded
from lrviz.io.weights.description import WEIGHTS, listed_terms, model_from

LAST_COLUMNS = ["bias", "model", "against"]
ADVICE = "Save it as .json, .npz or .py."


def to_csv(model: LinearModel) -> bytes:
    """Return the CSV file. Raise an error if, read back, it would not predict the same."""
    against = escape_formula(model.classes[0]) if model.family is BINARY else ""
    note = [escape_formula(model.note)] if model.note else []
    rows = zip(model.row_names, model.user_parameters.tolist(), strict=True)
    content = as_csv(
        ["class", *model.term_names, *LAST_COLUMNS, *(["note"] if note else [])],
        (
            [escape_formula(name), *values, model.family.name, against, *note]
            for name, values in rows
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
        return model.agrees_with(from_csv(content, "The file"))
    except LrvizError:
        return False


def _description(content: bytes) -> dict[str, object]:
    # Slow to load, and often not needed.
    from lrviz.io.tables import layout, numbers
    from lrviz.io.tables.formats import text

    table = text.delimited_table(text.decode(content))
    rows = [(line, [unguarded(cell.strip()) for cell in cells]) for line, cells in table.rows()]
    rows = [row for row in rows if not layout.is_blank(row[1])]
    while rows and not {"class", *LAST_COLUMNS} <= {cell.casefold() for cell in rows[0][1]}:
        del rows[0]
    if len(rows) < 2:
        raise LrvizError("It needs the columns class, the features, bias, model and against.")
    (_, header), lines = rows[0], [line for line, _ in rows[1:]]
    columns = [["".join(cells[i : i + 1]) for _, cells in rows[1:]] for i in range(len(header))]

    # A feature may have one of these names, so take the first "class" and the last of the others.
    keys = [name.casefold() for name in header]
    classes = keys.index("class")
    bias, model, against = (len(keys) - 1 - keys[::-1].index(name) for name in LAST_COLUMNS)
    others = (i for i in range(len(header)) if i not in (classes, bias, model, against))
    features = [i for i in others if any(map(numbers.is_number, columns[i]))]
    marks = numbers.decimal_marks(cell for i in (*features, bias) for cell in columns[i])
    values = [
        numbers.parse_column(columns[i], lines, f"“{header[i]}”", marks, no_progress)
        for i in (*features, bias)
    ]
    terms = [header[i] for i in features]
    shapes = [(n, degree) for n in (1, 2) for degree in range(MAX_DEGREE, 0, -1)]
    fitting = (
        (n, d) for n, d in shapes if n <= len(terms) and NUMERIC.term_names(terms[:n], d) == terms
    )
    n, degree = next(fitting, (0, 1))
    kinds = {kind.casefold() for kind in columns[model]}
    return WEIGHTS.header() | {
        "model": kinds.pop() if len(kinds) == 1 else None,
        "classes": [*filter(None, columns[against][:1]), *columns[classes]],
        "features": terms[:n],
        "terms": listed_terms(n, degree),
        "weights": np.transpose(values[:-1]).tolist(),
        "bias": values[-1].tolist(),
    }


def from_csv(content: bytes, path: PathLike) -> LinearModel:
    with error_prefix(f"{path} is not a weights file."):
        description = _description(content)
    return WEIGHTS.check(description, path, model_from)
