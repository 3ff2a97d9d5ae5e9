"""Importing a table as LabelledData, in three steps.

`propose` looks at the first rows only. `read_cells` is the slow step. `import_cells` is quick, so
it can be repeated each time the user chooses other classes, references or interactions.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from lrviz.core.caching import cached_property
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.encoding import merge_classes
from lrviz.core.data.labels import (
    LEFT_OUT,
    MISSING,
    NOT_A_MEASUREMENT,
    group_labels,
    keys_named_apart,
)
from lrviz.core.errors import MAX_CLASSES, LrvizError, error_prefix
from lrviz.core.progress import Progress, no_progress
from lrviz.io.files import PathLike, as_path, read_file
from lrviz.io.tables.building import build_dataset, classes_in, in_code_order, name_of_code
from lrviz.io.tables.cells import Cells, SkippedRows, read_cells
from lrviz.io.tables.checks import merged_levels, similar_labels, totals_rows
from lrviz.io.tables.column_selection import ALL, ColumnSelection, choose_columns
from lrviz.io.tables.doubts import Doubt, guessed_label, suspect_values, unused_counts
from lrviz.io.tables.formats.code_pages import code_page_called, code_page_title
from lrviz.io.tables.layout import HEAD_ROWS, Layout, find_layout
from lrviz.io.tables.missing import MissingCodes
from lrviz.io.tables.source import TableSource
from lrviz.io.tables.table import Table, TableOptions
from lrviz.training.diagnosis import Diagnosis

# A column with more labels than this is refused without reading the rest.
MAX_LABELS = 100
ENCODING_ADVICE = "If names look wrong, give the file's encoding with --encoding."


@dataclass(frozen=True, eq=False)
class ImportProposal:
    """A proposed way to read a table: its sheet, layout and columns.

    `sheet_note` names the sheet if there are several.
    """

    sheet: str | None
    sheet_note: str
    table: Table
    layout: Layout
    choice: ColumnSelection
    warnings: tuple[Diagnosis, ...] = ()

    def read(self, progress: Progress = no_progress) -> Cells:
        return read_cells(self.table, self.layout, self.choice, progress)

    @cached_property
    def doubts(self) -> tuple[Doubt, ...]:
        """The doubts about the choice of columns."""
        return (*unused_counts(self.layout, self.choice), *guessed_label(self.choice))

    def check_label(self) -> None:
        """Raise an error if the first rows show that the label is continuous."""
        label = self.choice.label
        if label and label.value_count > MAX_LABELS and not self.layout.is_whole:
            raise LrvizError(
                f"The first {HEAD_ROWS} rows have over {MAX_LABELS} different values in "
                f"{label.title}, and the limit is {MAX_CLASSES} classes. {NOT_A_MEASUREMENT}"
            )


@dataclass(frozen=True, eq=False)
class ImportedTable:
    """The result of importing a table.

    `columns` is a sentence that names the columns used. `row_count` is the number of rows that
    were not skipped. `remarks` and `doubts` together are the warnings.
    """

    dataset: LabelledData
    columns: str
    skips: SkippedRows
    row_count: int
    remarks: tuple[Diagnosis, ...]
    doubts: tuple[Doubt, ...]

    @property
    def warnings(self) -> tuple[Diagnosis, ...]:
        return (*self.remarks, *(doubt.diagnosis for doubt in self.doubts))


def missing_codes(table: Table, options: TableOptions) -> MissingCodes:
    return MissingCodes([*table.declared.missing, *(options.missing or ())])


def _proposal(
    source: TableSource, sheet: str | None, options: TableOptions, overrides_file: bool = False
) -> ImportProposal:
    table = source.table(sheet, options.encoding)
    layout = find_layout(table, missing_codes(table, options))
    declared = table.declared
    if overrides_file:
        names_features = options.features not in (None, [ALL])
        nominal = frozenset() if names_features else declared.nominal
        declared = replace(declared, count=None, nominal=nominal)
    choice = choose_columns(layout, replace(table, declared=declared), options)
    return ImportProposal(sheet, source.sheet_note(sheet), table, layout, choice)


def propose(
    source: TableSource, options: TableOptions, overrides_file: bool = False
) -> ImportProposal:
    """Propose how to read the source. The default sheet is the first that looks trainable.

    With `overrides_file`, the options replace the counts and categories that the file declares.
    """
    if options.sheet is not None:
        asked = str(options.sheet)
        proposal = _proposal(source, source.sheet_called(asked), options, overrides_file)
        if not source.is_renumbered(asked):
            return proposal
        message = f"Sheet {asked} is “{proposal.sheet}”, because hidden sheets are numbered last."
        return replace(proposal, warnings=(Diagnosis("hidden-sheet", message),))
    if len(source.sheets) <= 1:
        return _proposal(source, next(iter(source.sheets), None), options, overrides_file)
    fallbacks, errors = [], []
    for sheet in source.sheets:
        try:
            proposal = _proposal(source, sheet, options)
        except LrvizError as error:
            errors.append(f"Sheet “{sheet}”: {error}")
            continue
        choice = proposal.choice
        labels = choice.label.value_count if choice.label else 2
        is_trainable = labels <= MAX_CLASSES and (labels > 1 or not proposal.layout.is_whole)
        # A sheet of notes can pass for a table of categories.
        has_numbers = any(column.is_numeric for column in choice.features)
        if is_trainable and (has_numbers or options.features is not None):
            return proposal
        fallbacks.append((is_trainable, sheet))
    if not fallbacks:
        raise LrvizError(" ".join(islice(errors, 3)))
    return _proposal(source, max(fallbacks, key=lambda each: each[0])[1], options)


def count_labels(
    proposal: ImportProposal, cells: Cells, keeps_spellings: bool = False
) -> dict[str, int]:
    """Count the usable cases of each class, in class order, with no limit on the classes."""
    counts = Counter(cells.labels)
    if cells.cases is not None and cells.labels:
        counts = Counter()
        for label, cases in zip(cells.labels, cells.cases.tolist(), strict=True):
            counts[label] += cases
    groups = group_labels(counts, keys_named_apart(counts) if keeps_spellings else ())
    names = proposal.table.declared.value_labels.get(proposal.choice.outcome.index, {})
    return {
        name: sum(counts[each] for each in groups[name]) for name in in_code_order(groups, names)
    }


def import_cells(
    proposal: ImportProposal,
    cells: Cells,
    wanted: Sequence[object] | None,
    apart: Collection[str] = (),
    positive: Sequence[object] | None = None,
) -> ImportedTable:
    """Build the data set from the cells. `wanted` and `apart` are as in `find_classes`."""
    choice, declared, skips = proposal.choice, proposal.table.declared, cells.skips
    has_cases = np.ones(len(skips.flags), bool) if cells.cases is None else cells.cases > 0
    classes, sizes = None, {}
    if label := choice.label:
        limit = MAX_CLASSES if positive is None else MAX_LABELS
        classes = classes_in(cells, label, declared, wanted, apart, limit)
        skips = skips.plus(
            has_cases & (classes.index == MISSING), f"with no label in {label.title}"
        )
        skips = skips.plus(classes.index == LEFT_OUT, "in a class that is left out")
        if wanted is None:
            totals = np.bincount(classes.index - LEFT_OUT, cells.cases)[-LEFT_OUT:]
            sizes = dict(zip(classes.names, totals.tolist(), strict=True))
        if positive is not None:
            names = declared.value_labels.get(label.index, {})
            classes = merge_classes(classes, [name_of_code(each, names) for each in positive])
    used = has_cases & ~skips.flags
    dataset = build_dataset(cells, choice, declared, classes, used)

    remarks = [Diagnosis("rows-skipped", skips.account)] if skips.count else []
    if classes and classes.merges:
        remarks.append(Diagnosis("labels-merged", classes.merge_message))
    remarks += [*merged_levels(cells, choice), *proposal.warnings]
    remarks += [*similar_labels(dataset), *totals_rows(cells, choice, used)]
    return ImportedTable(
        dataset,
        f"{choice.summary}{proposal.sheet_note}. {choice.left_out}".strip(),
        skips,
        len(used) - skips.count,
        tuple(remarks),
        (*proposal.doubts, *suspect_values(dataset, choice, sizes)),
    )


def code_page_note(source: TableSource, encoding: str | None) -> str:
    """Return a sentence that names the code page, or "" if none was needed."""
    if not source.needs_code_page:
        return ""
    return (
        f"The text is not Unicode, and was read as {code_page_title(code_page_called(encoding))}."
    )


@contextmanager
def explaining_errors(
    origin: PathLike, source: TableSource, encoding: str | None
) -> Iterator[None]:
    """Name the file in any error, and the code page, which may be why a name is not found."""
    try:
        yield
    except LrvizError as error:
        message = f"Cannot use {origin}. {error}"
        if source.needs_code_page and "encoding" not in str(error):
            message += f" {code_page_note(source, encoding)} {ENCODING_ADVICE}"
        raise LrvizError(message) from error


def _name_of(origin: PathLike) -> str:
    return str(origin) if isinstance(origin, Path) else "the pasted text"


def open_source(origin: Path | str, encoding: str | None = None) -> TableSource:
    """Open a file, given as a Path, or pasted text, given as a str."""
    code_page_called(encoding)
    content = read_file(origin) if isinstance(origin, Path) else origin
    with error_prefix(f"Cannot use {_name_of(origin)}."):
        return TableSource(content)


def open_table(origin: Path | str, options: TableOptions) -> tuple[TableSource, ImportProposal]:
    source = open_source(origin, options.encoding)
    with explaining_errors(_name_of(origin), source, options.encoding):
        return source, propose(source, options)


def open_for_dialog(origin: Path | str, options: TableOptions) -> TableSource:
    """Open the source, and raise any error that the import dialog could not correct."""
    source = open_source(origin, options.encoding)
    with error_prefix(f"Cannot use {_name_of(origin)}."):
        try:
            propose(source, options)
        except LrvizError:
            if not source.needs_code_page:
                raise
    return source


def _with_code_page_named(table: ImportedTable, note: str, options: TableOptions) -> ImportedTable:
    """Warn if an assumed code page may have changed a name. Otherwise only mention it."""
    dataset = table.dataset
    levels = (level for each in dataset.schema.categories if each for level in each.levels)
    names = "".join([*dataset.feature_names, dataset.label_name, *dataset.classes, *levels])
    # A name that the user typed and lrviz found shows that the code page is right.
    typed = str(replace(options, missing=None, sheet=None))
    if options.encoding is None and typed.isascii() and not names.isascii():
        return replace(
            table, doubts=(*table.doubts, Doubt("encoding-assumed", note, ENCODING_ADVICE))
        )
    return replace(table, columns=f"{table.columns} {note}")


def import_table(
    path: PathLike, options: TableOptions | None = None, progress: Progress = no_progress
) -> ImportedTable:
    options = options or TableOptions()
    source, proposal = open_table(as_path(path), options)
    with explaining_errors(path, source, options.encoding):
        try:
            if options.classes is None:
                proposal.check_label()
            cells = proposal.read(progress)
            table = import_cells(proposal, cells, options.classes, positive=options.positive)
        except LrvizError as error:
            # Unused counts or a wrong guess are often the real cause.
            hints = [doubt.diagnosis.message for doubt in proposal.doubts]
            raise LrvizError(" ".join([str(error), *hints])) from error
    note = code_page_note(source, options.encoding)
    return _with_code_page_named(table, note, options) if note else table
