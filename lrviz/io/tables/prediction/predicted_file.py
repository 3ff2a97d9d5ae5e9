"""Applying a model to a table file, and writing that table with its predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.accelerators.blocks import blocks
from lrviz.core.arrays import Floats
from lrviz.core.data.labels import find_name, label_key
from lrviz.core.data.recipe import ColumnRecipe
from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel
from lrviz.core.progress import Progress, part_of
from lrviz.io.expressions.definitions import input_names, inputs_by_name
from lrviz.io.spreadsheets import escape_formula
from lrviz.io.tables.columns import Column, columns_of, find_column, listed
from lrviz.io.tables.levels import NO_LEVEL
from lrviz.io.tables.numbers import COMMA, POINT, is_number
from lrviz.io.tables.options import ColumnName, TableOptions
from lrviz.io.tables.prediction.computed import FeatureComputer, Inputs
from lrviz.io.tables.prediction.output import OutputColumn, csv_of
from lrviz.io.tables.prediction.points import read_points
from lrviz.io.tables.prediction.scoring import outcome_columns, score_note
from lrviz.io.tables.prediction.units import ask_about_units, far_values
from lrviz.io.tables.questions.codes import ask_about_numbers
from lrviz.io.tables.questions.question import OpenQuestions, name_for_options
from lrviz.io.tables.reader import SHEET_ERRORS_SHOWN
from lrviz.io.tables.source import TableSource
from lrviz.io.tables.table import Cells, Table
from lrviz.io.tables.wording import quoted_values


@dataclass(frozen=True, eq=False)
class PredictedTable:
    content: bytes
    summary: str
    warnings: tuple[str, ...]


def _unnamed_features(columns: Sequence[Column], model: LinearModel) -> list[Column]:
    """Take the columns in order, if there are no others besides the labels."""
    columns, count = [each for each in columns if each.is_in_use], len(input_names(model))
    classes = set(map(label_key, model.classes))
    if len(columns) == count + 1:
        labels = [end for end in (0, count) if set(map(label_key, columns[end].sample)) <= classes]
        if len(labels) == 1:
            del columns[labels[0]]
    if len(columns) != count:
        raise LrvizError(
            f"It has no header and {len(columns)} columns, but the model takes {count}. "
            "Give their numbers, in the model's order, after --features."
        )
    return columns


def _find_inputs(columns: Sequence[Column], model: LinearModel, options: TableOptions) -> Inputs:
    names = input_names(model)
    if options.features:
        return Inputs([find_column(columns, name) for name in options.features])
    if not any(column.name for column in columns):
        return Inputs(_unnamed_features(columns, model))
    headers = [column.name for column in columns]
    if (found := inputs_by_name(model, headers)) is None:
        absent = next(name for name in names if not find_name(headers, name))
        raise LrvizError(
            f"There is no column “{absent}”, which the model needs. It has {listed(columns)}. "
            "If it has another name, list the model's features after --features."
        )
    return Inputs([find_column(columns, name) for name in found], are_features=found != names)


def _first_fitting_sheet(
    source: TableSource, model: LinearModel, options: TableOptions, progress: Progress
) -> tuple[str | None, Table, list[Column], Inputs]:
    """Return the sheet, its table, all its columns, and those that the model takes."""
    sheets: Sequence[str | None] = source.sheets or [None]
    if options.sheet is not None:
        sheets = [source.sheet_called(options.sheet)]
    errors = []
    for sheet in sheets:
        try:
            table = source.table(sheet, options.encoding, progress)
            columns = columns_of(table, options)
            return sheet, table, columns, _find_inputs(columns, model, options)
        except LrvizError as error:
            if len(sheets) == 1:
                raise
            errors.append(f"Sheet “{sheet}”: {error}")
    raise LrvizError(" ".join(errors[:SHEET_ERRORS_SHOWN]))


def _scores(model: LinearModel, table: Table, X: Floats) -> Floats:
    z = np.empty((len(model.parameters), len(X)))
    with np.errstate(all="ignore"):
        for part in blocks(len(X), len(z)):
            z[:, part] = model.scores(X[part])
    if not (is_finite := np.isfinite(z).all(axis=0)).all():
        where = table.row_title(int(is_finite.argmin()))
        raise LrvizError(f"The values at {where} are too large for this model.")
    return z


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula. A negative number stays as it is."""
    return cell if cell[:1].isalnum() or is_number(cell) else escape_formula(cell)


def _unchanged(column: Column) -> OutputColumn:
    if column.source.written is not None:
        return column.source.written
    names = replace(column, recipe=ColumnRecipe()).names
    return Cells(list(map(_as_text, names)), column.source.cells.codes)


def _dialect(table: Table, marks: frozenset[str]) -> tuple[str, str]:
    """Return the delimiter and the decimal mark that the input has, or that suit it."""
    # One column shows no delimiter, and spaces do not suit a CSV file.
    delimiter = table.delimiter.strip(" ") if len(table.columns) > 1 else ""
    if marks == {COMMA} or (delimiter == ";" and marks != {POINT}):
        return delimiter or ";", COMMA
    return delimiter or ",", POINT


def _written(
    table: Table, columns: Sequence[Column], added: Mapping[str, OutputColumn], progress: Progress
) -> bytes:
    """Return the table's own columns as they were, and then the added ones."""
    delimiter, mark = _dialect(table, columns[0].marks)
    own = [column for column in columns if column.is_in_use]
    names = [column.name if table.has_header else column.title for column in own]
    header = [f"{name} (input)" if name in added else name for name in names] + list(added)
    cells = [*map(_unchanged, own), *added.values()]
    return csv_of(list(map(escape_formula, header)), cells, len(table), delimiter, mark, progress)


def predict_table(
    model: LinearModel,
    source: TableSource,
    options: TableOptions,
    scales: Mapping[ColumnName, float],
    progress: Progress,
) -> PredictedTable:
    """Predict each row. `scales` has a factor for each column that is in another unit."""
    options.check()
    if options.features and len(options.features) != len(needed := input_names(model)):
        raise LrvizError(
            f"The model has the features {quoted_values(needed, 30)}, "
            f"so --features needs {len(needed)} and not {len(options.features)}."
        )
    sheet, table, columns, inputs = _first_fitting_sheet(
        source, model, options, part_of(progress, 0, 0.3)
    )
    if not len(table):
        raise LrvizError("It has no rows of data.")
    factors = {find_column(columns, name).index: factor for name, factor in scales.items()}
    computer = FeatureComputer(model, table, columns, inputs, factors)
    features = computer.features()
    points = read_points(model, table, features, factors)
    skips, questions = points.skips, list(ask_about_units(model, points, factors))
    for feature in model.feature_map.schema.numeric_features(len(features)):
        if (column := points.columns[feature]).origins is not None:
            continue
        extent = model.training.extent[:, feature] if model.training else None
        questions += ask_about_numbers(
            column, name_for_options(column, points.columns), ~skips.flags, extent
        )
    for column in computer.numeric_sources:
        name, rows = name_for_options(column, columns), ~(skips.flags | column.lacks_number)
        questions += ask_about_numbers(column, name, rows)
    if questions := [each for each in questions if not options.is_as_is(each.code)]:
        raise OpenQuestions(questions)

    z = _scores(model, table, points.X)
    p = model.family.probabilities(z)
    predicted = model.predicted(z)
    names = Cells(
        [*map(escape_formula, model.classes), ""], np.where(skips.flags, NO_LEVEL, predicted)
    )
    added: dict[str, OutputColumn] = {"predicted": names}
    added |= {
        f"p({name})": np.where(skips.flags, np.nan, row)
        for name, row in zip(model.classes, p, strict=True)
    }

    count = len(table) - skips.count
    summary = f"Predicted {count:,} {'row' if count == 1 else 'rows'}{source.sheet_note(sheet)}"
    is_usual = model.threshold == LinearModel.threshold
    summary += "." if is_usual else f", at the threshold of {model.threshold:g}."
    warnings = (
        [f"No prediction for {skips.counted}: {'; '.join(skips.reasons)}."] if skips.count else []
    )
    warnings += far_values(model, points)
    label = None if options.label is None else find_column(columns, options.label)
    others = [each for each in columns if each.is_in_use and each not in features]
    try:
        if roles := outcome_columns(model, [*others, *computer.outcomes()], label):
            summary = f"{summary} {score_note(model, roles, ~skips.flags, z, predicted)}".strip()
    except LrvizError as error:
        warnings.append(f"No accuracy is given. {error}")
    return PredictedTable(
        _written(table, columns, added, part_of(progress, 0.3, 1)), summary, tuple(warnings)
    )
