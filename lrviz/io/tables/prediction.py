"""Applying a model to a second table, and writing that table with its predictions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.encoding import level_indices
from lrviz.core.data.labels import MISSING, label_key
from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel
from lrviz.core.progress import Progress, part_of
from lrviz.io.spreadsheets import BLOCK, as_csv, escape_formula
from lrviz.io.tables.cells import SkippedRows, parse_columns
from lrviz.io.tables.column_kinds import find_column, folded, has_dates
from lrviz.io.tables.layout import Column, Layout, find_layout, first_rows, is_blank, layout_of
from lrviz.io.tables.missing import MissingCodes, suspect_numbers
from lrviz.io.tables.numbers import is_number
from lrviz.io.tables.reader import missing_codes
from lrviz.io.tables.source import TableSource
from lrviz.io.tables.table import ColumnName, Row, Table, TableOptions


@dataclass(frozen=True, eq=False)
class PredictedTable:
    """A CSV file of predictions, and sentences that tell the user about it."""

    content: bytes
    summary: str
    warnings: tuple[str, ...]


def _as_one_column(table: Table) -> Table:
    """Join the cells of each row, which a decimal comma or a space has split."""

    def rows() -> Iterator[Row]:
        return ((line, [table.delimiter.join(cells)]) for line, cells in table.rows())

    return replace(table, rows=rows, pieces=None)


def _layout_with(
    table: Table, names: Sequence[ColumnName], missing: MissingCodes
) -> tuple[Table, Layout]:
    """Find the layout. The known names help in a table with only one row or column."""
    wanted = {folded(str(name)) for name in names}
    layout, failure = None, None
    try:
        layout = find_layout(table, missing)
    except LrvizError as error:
        failure = error
    titles = [column.name for column in layout.columns] if layout else []
    is_found = wanted <= set(map(folded, titles))
    is_single = len(wanted) == 1 and table.delimiter in (",", " ")
    for each in (_as_one_column(table), table) if is_single else (table,):
        head = first_rows(each)
        for row, (_, cells) in enumerate(head):
            if wanted <= set(map(folded, cells)) and not all(map(is_number, cells)):
                # Every row below the header is kept, even one that looks like units.
                header = titles if is_found and each is table else cells
                return each, layout_of(head, header, row + 1, missing)
    if layout:
        return table, layout
    if len(names) == 1 and all(len(cells) == 1 and is_number(cells[0]) for _, cells in head):
        return table, layout_of(head, [], 0, missing)
    raise LrvizError(f"{failure} The model needs {', '.join(f'“{name}”' for name in names[:30])}.")


def _unnamed_features(layout: Layout, model: LinearModel) -> list[Column]:
    """Take the columns in order, if there are no others besides the labels."""
    columns, count = [each for each in layout.columns if each.is_in_use], len(model.feature_names)
    classes = set(map(label_key, model.classes))
    if len(columns) == count + 1:
        labels = [end for end in (0, count) if set(map(label_key, columns[end].cells)) <= classes]
        if len(labels) == 1:
            del columns[labels[0]]
    if len(columns) != count:
        raise LrvizError(
            f"It has no header and {len(columns)} columns, but the model takes {count}. "
            "Give their numbers, in the model's order, after --features."
        )
    return columns


def _find_features(
    source: TableSource, sheet: str | None, model: LinearModel, options: TableOptions
) -> tuple[Table, Layout, list[Column]]:
    table = source.table(sheet, options.encoding)
    names = options.features or model.feature_names
    if len(names) != len(model.feature_names):
        raise LrvizError(
            f"The model has the features {', '.join(model.feature_names[:30])}, "
            f"so --features needs {len(model.feature_names)} and not {len(names)}."
        )
    table, layout = _layout_with(table, names, missing_codes(table, options))
    if options.features:
        return table, layout, [find_column(layout, name) for name in names]
    if not layout.has_header:
        return table, layout, _unnamed_features(layout, model)
    headers = {folded(column.name) for column in layout.columns}
    if absent := [name for name in model.feature_names if folded(name) not in headers]:
        titles = ", ".join(column.title for column in layout.columns[:30])
        raise LrvizError(
            f"There is no column “{absent[0]}”, which the model needs. It has {titles}. "
            "If it has another name, list the model's features after --features."
        )
    return table, layout, [find_column(layout, name) for name in names]


def _first_fitting_sheet(
    source: TableSource, model: LinearModel, options: TableOptions
) -> tuple[str | None, Table, Layout, list[Column]]:
    sheets: Sequence[str | None] = source.sheets or [None]
    if options.sheet is not None:
        sheets = [source.sheet_called(options.sheet)]
    errors = []
    for sheet in sheets:
        try:
            return sheet, *_find_features(source, sheet, model, options)
        except LrvizError as error:
            errors.append(f"Sheet “{sheet}”: {error}" if len(sheets) > 1 else str(error))
    raise LrvizError(" ".join(errors[:3]))


def _read_features(
    table: Table, layout: Layout, features: list[Column], model: LinearModel, progress: Progress
) -> tuple[Floats, SkippedRows, list[str]]:
    """Return X, the rows that have no prediction, and warnings about suspect values."""
    categories = [model.feature_map.schema.category(index) for index in range(len(features))]
    text = [column for column, category in zip(features, categories, strict=True) if category]
    numeric = [
        column for column, category in zip(features, categories, strict=True) if not category
    ]
    # The model was trained either on a column's codes or on its value labels.
    levels = {level for category in categories if category for level in category.levels}
    named = {i: v for i, v in table.declared.value_labels.items() if levels & set(v.values())}
    table = replace(table, declared=replace(table.declared, value_labels=named))
    parsed = parse_columns(table, layout, numeric, text, progress)
    skips = parsed.skips
    for column in numeric:
        if column.cells and np.isnan(parsed.numbers[column.index]).all():
            kind = "dates" if has_dates(column) else "text"
            raise LrvizError(
                f"The model needs numbers in {column.title}, but it holds {kind} such as "
                f"“{column.cells[0][:30]}”."
            )
    for column in (*numeric, *text):
        skips = skips.plus(*parsed.gaps(column))
    X, warnings = np.empty((len(skips.flags), len(features))), []
    for index, (column, category) in enumerate(zip(features, categories, strict=True)):
        if category:
            cells = parsed.texts[column.index]
            for row in np.flatnonzero(skips.flags).tolist():
                cells[row] = ""  # A footnote is not an unseen level.
            X[:, index] = level_indices(column.name or column.title, cells, category)
            skips = skips.plus(X[:, index] == MISSING, f"with no value in {column.title}")
        else:
            X[:, index] = parsed.numbers[column.index]
            warnings += [
                f"{code:.15g} in {column.title} may mean a missing value, but was used as data. "
                f"Give --missing={code:.15g} to leave those rows without a prediction."
                for code in suspect_numbers(X[~skips.flags, index])
            ]
    X[skips.flags] = 0
    return X, skips, warnings


def _predictions(model: LinearModel, X: Floats, skips: SkippedRows) -> Iterator[list[object]]:
    names = [escape_formula(name) for name in model.classes]
    for start in range(0, len(X), BLOCK):
        with np.errstate(all="ignore"):
            z = model.scores(X[start : start + BLOCK])
        if not (is_finite := np.isfinite(z).all(axis=0)).all():
            line = skips.lines[start + int(is_finite.argmin())]
            raise LrvizError(f"The values in line {line} are too large for this model.")
        predicted, p = model.family.predict(z).tolist(), model.family.probabilities(z).T.tolist()
        for row, is_skipped in enumerate(skips.flags[start : start + BLOCK].tolist()):
            yield [""] * (1 + len(names)) if is_skipped else [names[predicted[row]], *p[row]]


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula. A negative number stays as it is."""
    escaped = escape_formula(cell)
    return cell if escaped == cell or is_number(cell) else escaped


def predict_table(
    model: LinearModel, source: TableSource, options: TableOptions, progress: Progress
) -> PredictedTable:
    sheet, table, layout, features = _first_fitting_sheet(source, model, options)
    X, skips, warnings = _read_features(table, layout, features, model, part_of(progress, 0, 0.2))
    kept = [column.index for column in layout.columns if column.is_in_use]
    width, value_labels = len(layout.columns), table.declared.value_labels

    def rows() -> Iterator[list[object]]:
        own = table.rows()
        for row, predicted in enumerate(_predictions(model, X, skips)):
            if row % BLOCK == 0:
                progress(0.2 + 0.8 * row / len(X))
            cells = next(cells for line, cells in own if line == skips.lines[row])
            cells = [*map(str.strip, cells), *[""] * (width - len(cells))]
            for index, names in value_labels.items():
                cells[index] = names.get(cells[index], cells[index])
            extra = [] if is_blank(cells[width:]) else map(_as_text, cells[width:])
            yield [*(_as_text(cells[index]) for index in kept), *predicted, *extra]

    columns = [layout.columns[index] for index in kept]
    header = [column.name if layout.has_header else column.title for column in columns]
    content = as_csv([*header, "predicted", *(f"p({name})" for name in model.classes)], rows())
    if skips.count:
        warnings.insert(0, f"No prediction for {skips.counted}: {'; '.join(skips.reasons)}.")
    count = len(X) - skips.count
    summary = f"Predicted {count:,} {'row' if count == 1 else 'rows'}{source.sheet_note(sheet)}."
    return PredictedTable(content, summary, tuple(warnings))
