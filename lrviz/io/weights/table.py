"""Weights as CSV: a row for each row of parameters, in the user's units."""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile, islice

import numpy as np

from lrviz.core.errors import MAX_CLASSES, MAX_TERMS, LrvizError, error_prefix
from lrviz.core.families import BINARY
from lrviz.core.model import LinearModel
from lrviz.io.files import PathLike
from lrviz.io.schema_fields import describe_recipe, describe_schema
from lrviz.io.spreadsheets import as_csv, escape_formula
from lrviz.io.tables.numbers import decimal_marks, is_number, parse_numbers
from lrviz.io.weights.description import WEIGHTS, listed_terms, model_from
from lrviz.io.weights.headings import read_headings, reference_columns

LAST_COLUMNS = ["bias", "model", "against"]
REFERENCE = "reference"
ADVICE = "Save it as .json, .npz or .py."


def to_csv(model: LinearModel) -> bytes:
    """Return the CSV file. Raise an error if, read back, it would not predict the same."""
    against = escape_formula(model.classes[0]) if model.family is BINARY else ""
    recipe = describe_recipe(replace(model.feature_map.schema.recipe, outcome=()))
    optional = {
        "threshold": model.threshold != LinearModel.threshold and model.threshold,
        "recipe": recipe and json.dumps(recipe),
        "note": escape_formula(model.note),
    }
    optional = {name: cell for name, cell in optional.items() if cell}
    headings, rows = model.term_names, model.user_parameters.tolist()
    for position, heading in reference_columns(model.feature_map.schema, model.feature_names):
        headings.insert(position, heading)
        for row in rows:
            row.insert(position, REFERENCE)
    content = as_csv(
        ["class", *headings, *LAST_COLUMNS, *optional],
        (
            [escape_formula(name), *values, model.family.name, against, *optional.values()]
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
    from lrviz.io.tables.formats.code_pages import as_utf8
    from lrviz.io.tables.formats.dialect import find_delimiter, first_rows

    text = as_utf8(content)[0]
    filled = (row for row in first_rows(text, find_delimiter(text)) if any(row[1]))
    from_header = dropwhile(lambda row: not _is_header(row[1]), filled)
    rows = list(islice(from_header, MAX_CLASSES + 2))  # One too many is enough to refuse.
    if len(rows) < 2:
        raise LrvizError("It needs the columns class, the features, bias, model and against.")
    header = rows[0][1]
    if sum(map(bool, header)) > 3 * MAX_TERMS:
        raise LrvizError(f"It has {len(header):,} columns, and the limit is {MAX_TERMS} terms.")
    columns = [["".join(cells[i : i + 1]) for _, cells in rows[1:]] for i in range(len(header))]

    # A feature may have one of these names, so take the first "class" and the last of the others.
    keys = [name.casefold() for name in header]
    classes = keys.index("class")
    bias, model, against = (len(keys) - 1 - keys[::-1].index(name) for name in LAST_COLUMNS)
    optional = {
        name: keys.index(name, against)
        for name in ("threshold", "recipe")
        if name in keys[against:]
    }
    own = classes, bias, model, against, *optional.values()
    others = [i for i in range(len(header)) if i not in own]
    features = [i for i in others if any(map(is_number, columns[i]))]
    marks = decimal_marks([columns[i] for i in (*features, bias)])
    parsed = [parse_numbers(columns[i], marks) for i in (*features, bias)]
    if any(each.ambiguous is not None for each in parsed):
        raise LrvizError("A comma or a point in it could separate decimals or thousands.")
    values = [each.values for each in parsed]
    fields: dict[str, object] = {name: columns[index][0] for name, index in optional.items()}
    if "threshold" in fields:
        fields["threshold"] = parse_numbers([fields["threshold"]], marks).values.item()
    if "recipe" in fields:
        with suppress(ValueError, RecursionError):  # If it is not JSON, it is reported as damaged.
            fields["recipe"] = json.loads(str(fields["recipe"]))
    references = [i for i in others if columns[i][0] == REFERENCE and header[i].endswith("]")]
    names, schema, degree = read_headings(
        [(header[i], i in references) for i in sorted({*features, *references})]
    )
    kinds = {kind.casefold() for kind in columns[model]}
    return (
        WEIGHTS.header()
        | describe_schema(schema)
        | fields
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
