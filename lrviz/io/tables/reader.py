"""Importing a table as LabelledData, in three steps.

`propose` looks at the first rows only. `read_cells` is the slow step. `import_cells` is quick, so
it can be repeated each time the user chooses other classes.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from lrviz.core.data.dataset import DEFAULT_FEATURE_NAMES, LabelledData
from lrviz.core.data.labels import LEFT_OUT, MISSING, find_classes, group_labels, keys_named_apart
from lrviz.core.errors import MAX_CLASSES, LrvizError, error_prefix
from lrviz.core.progress import Progress, no_progress
from lrviz.io.files import PathLike, as_path, read_file
from lrviz.io.tables.cells import Cells, SkippedRows, read_cells
from lrviz.io.tables.checks import similar_labels, totals_rows
from lrviz.io.tables.column_selection import ColumnSelection, choose_columns
from lrviz.io.tables.layout import HEAD_ROWS, Layout, find_layout
from lrviz.io.tables.source import TableSource
from lrviz.io.tables.table import Table, TableOptions
from lrviz.training.analysis.diagnostics import TWO_CLASSES_NEEDED
from lrviz.training.diagnosis import Diagnosis

# A column with more labels than this is refused without reading the rest.
MAX_LABELS = 100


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

    def check_label(self) -> None:
        """Raise an error if the first rows show that the label is continuous."""
        if len(group_labels(self.choice.label.cells)) > MAX_LABELS and not self.layout.is_whole:
            raise LrvizError(
                f"The first {HEAD_ROWS} rows have over {MAX_LABELS} different values in "
                f"{self.choice.label.title}, and the limit is {MAX_CLASSES} classes. "
                "A label says which class, not how much."
            )


@dataclass(frozen=True, eq=False)
class ImportedTable:
    """The result of importing a table. `columns` is a sentence that names the columns used."""

    dataset: LabelledData
    columns: str
    skips: SkippedRows
    warnings: tuple[Diagnosis, ...]


def _proposal(source: TableSource, sheet: str | None, options: TableOptions) -> ImportProposal:
    table = source.table(sheet)
    layout = find_layout(table.rows())
    choice = choose_columns(layout, table, options)
    note = f" on the sheet “{sheet}”" if len(source.sheets) > 1 else ""
    return ImportProposal(sheet, note, table, layout, choice)


def propose(source: TableSource, options: TableOptions) -> ImportProposal:
    """Propose how to read the source. The default sheet is the first that looks trainable."""
    if options.sheet is not None:
        asked = str(options.sheet)
        proposal = _proposal(source, source.sheet_called(asked), options)
        if not source.is_renumbered(asked):
            return proposal
        message = f"Sheet {asked} is “{proposal.sheet}”, because hidden sheets are numbered last."
        return replace(proposal, warnings=(Diagnosis("hidden-sheet", message),))
    if len(source.sheets) <= 1:
        return _proposal(source, next(iter(source.sheets), None), options)
    fallback, errors = None, []
    for sheet in source.sheets:
        try:
            proposal = _proposal(source, sheet, options)
        except LrvizError as error:
            errors.append(f"Sheet “{sheet}”: {error}")
            continue
        labels = len(group_labels(proposal.choice.label.cells))
        if labels <= MAX_CLASSES and (labels > 1 or not proposal.layout.is_whole):
            return proposal
        fallback = fallback or proposal
    if fallback is None:
        raise LrvizError(" ".join(islice(errors, 3)))
    return fallback


def count_labels(cells: Cells, keeps_spellings: bool = False) -> dict[str, int]:
    """Count the usable rows of each class, in class order, with no limit on the classes."""
    counts = Counter(cells.labels)
    groups = group_labels(counts, keys_named_apart(counts) if keeps_spellings else ())
    return {name: sum(counts[each] for each in group) for name, group in groups.items()}


def import_cells(
    proposal: ImportProposal,
    cells: Cells,
    wanted: Sequence[object] | None,
    apart: Collection[str] = (),
) -> ImportedTable:
    """Build the data set from the cells. `wanted` and `apart` are as in `find_classes`."""
    choice, classes = proposal.choice, find_classes(cells.labels, wanted, apart)
    skips = cells.skips.plus(classes.index == MISSING, f"with no label in {choice.label.title}")
    skips = skips.plus(classes.index == LEFT_OUT, "in a class that is left out")
    if wanted is not None and len(wanted) < 2:
        message = f"{TWO_CLASSES_NEEDED} The list of classes has {len(wanted)}."
        raise LrvizError(f"{message} {classes.merge_message}".strip())
    if len(classes.names) < 2:
        held = f"only “{classes.names[0][:40]}”" if classes.names else "no labels"
        message = f"{TWO_CLASSES_NEEDED} The usable rows have {held} in {choice.label.title}."
        raise LrvizError(f"{message} {classes.merge_message}".strip())

    used, names = ~skips.flags, zip(choice.features, DEFAULT_FEATURE_NAMES, strict=False)
    dataset = LabelledData.of(
        cells.X[used],
        classes.index[used],
        classes.names,
        tuple(column.name or default for column, default in names),
    ).as_measured()
    warnings = [Diagnosis("rows-skipped", skips.account)] if skips.count else []
    if classes.merges:
        warnings.append(Diagnosis("labels-merged", classes.merge_message))
    warnings += proposal.warnings
    titles = " and ".join(column.title for column in choice.features)
    return ImportedTable(
        dataset,
        f"Predicting {choice.label.title} from {titles}{proposal.sheet_note}.",
        skips,
        (*warnings, *similar_labels(dataset), *totals_rows(cells, used)),
    )


def open_table(origin: Path | str, options: TableOptions) -> tuple[TableSource, ImportProposal]:
    """Open a file, given as a Path, or pasted text, given as a str."""
    content = read_file(origin) if isinstance(origin, Path) else origin
    with error_prefix(f"Cannot use {origin if isinstance(origin, Path) else 'the pasted text'}."):
        source = TableSource(content)
        return source, propose(source, options)


def import_table(
    path: PathLike, options: TableOptions | None = None, progress: Progress = no_progress
) -> ImportedTable:
    options = options or TableOptions()
    _, proposal = open_table(as_path(path), options)
    with error_prefix(f"Cannot use {path}."):
        if options.classes is None:
            proposal.check_label()
        return import_cells(proposal, proposal.read(progress), options.classes)
