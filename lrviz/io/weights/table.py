"""Weights as CSV: a row for each row of parameters, in the user's units."""

import numpy as np

from lrviz.core.errors import LrvizError
from lrviz.core.families import BINARY
from lrviz.core.model import LinearModel
from lrviz.core.progress import unwatched
from lrviz.io.files import PathLike
from lrviz.io.spreadsheets import as_csv, guarded, unguarded
from lrviz.io.weights.description import WEIGHTS, linear_terms, model_from

LAST_COLUMNS = ["bias", "model", "against"]


def to_csv(model: LinearModel) -> bytes:
    against = guarded(model.classes[0]) if model.family is BINARY else ""
    rows = zip(model.row_names, model.user_parameters.tolist(), strict=True)
    return as_csv(
        ["class", *model.feature_names, *LAST_COLUMNS],
        ([guarded(name), *values, model.family.name, against] for name, values in rows),
    )


def _description(content: bytes) -> dict[str, object]:
    # Slow to load, and often not needed.
    from lrviz.io.tables import layout, numbers, text

    table = text.delimited_table(text.decode(content))
    filled = [(line, cells) for line, cells in table.rows() if not layout.is_blank(cells)]
    lines, rows = [line for line, _ in filled[1:]], [cells for _, cells in filled[1:]]
    header = [unguarded(cell.strip()) for cell in filled[0][1]] if rows else []
    if len(header) < 5 or [cell.casefold() for cell in header[-3:]] != LAST_COLUMNS:
        raise LrvizError("Its columns must be class, the features, bias, model and against.")
    rows = [[unguarded(cell.strip()) for cell in row] + [""] * len(header) for row in rows]
    classes, *columns, models, against = list(zip(*rows, strict=False))[: len(header)]
    marks = numbers.decimal_marks(cell for column in columns for cell in column)
    values = np.transpose(
        [
            numbers.parse_column(column, lines, f"“{name}”", marks, unwatched)
            for name, column in zip(header[1:], columns, strict=False)
        ]
    )
    return WEIGHTS.header | {
        "model": models[0].casefold(),
        "classes": [*filter(None, against[:1]), *classes],
        "features": header[1:-3],
        "terms": linear_terms(len(header[1:-3])),
        "weights": values[:, :-1].tolist(),
        "bias": values[:, -1].tolist(),
    }


def from_csv(content: bytes, path: PathLike) -> LinearModel:
    try:
        description = _description(content)
    except LrvizError as error:
        raise LrvizError(f"{path} is not a weights file. {error}") from error
    return WEIGHTS.check(description, path, model_from)
