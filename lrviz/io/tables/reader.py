"""From a source and what the user asked for to a Dataset, in three stages.

`propose` looks at the first rows only. `read_cells` takes the time. `import_cells` is quick, so the
classes can be chosen again and again.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from lrviz.core.dataset import DEFAULT_FEATURE_NAMES, Dataset
from lrviz.core.errors import MAX_CLASSES, LrvizError, prefaced
from lrviz.core.labels import LEFT_OUT, MISSING, find_classes, group_labels, keys_named_apart
from lrviz.core.progress import Progress, unwatched
from lrviz.io.files import PathLike, as_path, read_file
from lrviz.io.tables.cells import Cells, Skips, read_cells
from lrviz.io.tables.choice import Choice, choose_columns
from lrviz.io.tables.layout import HEAD_ROWS, Layout, find_layout
from lrviz.io.tables.source import TableSource
from lrviz.io.tables.suspicions import similar_labels, totals_rows
from lrviz.io.tables.table import Request, Table
from lrviz.training.diagnoses import TWO_CLASSES_NEEDED, Diagnosis

# A column with more labels than this is refused without reading the rest.
MOST_LABELS = 100


@dataclass(frozen=True, eq=False)
class Proposal:
    """`sheet_note` names the sheet if there were several."""

    sheet: str | None
    sheet_note: str
    table: Table
    layout: Layout
    choice: Choice
    warnings: tuple[Diagnosis, ...] = ()

    def read(self, progress: Progress = unwatched) -> Cells:
        return read_cells(self.table, self.layout, self.choice, progress)

    def check_label(self) -> None:
        """Refuses a continuous label from the first rows alone."""
        if len(group_labels(self.choice.label.cells)) > MOST_LABELS and not self.layout.is_whole:
            raise LrvizError(
                f"The first {HEAD_ROWS} rows have over {MOST_LABELS} different values in "
                f"{self.choice.label.title}, and the limit is {MAX_CLASSES} classes. "
                "A label says which class, not how much."
            )


@dataclass(frozen=True, eq=False)
class Imported:
    """`columns` says in a sentence which columns were used."""

    dataset: Dataset
    columns: str
    skips: Skips
    warnings: tuple[Diagnosis, ...]


def _proposal(source: TableSource, sheet: str | None, request: Request) -> Proposal:
    table = source.table(sheet)
    layout = find_layout(table.rows())
    choice = choose_columns(layout, table, request)
    note = f" on the sheet “{sheet}”" if len(source.sheets) > 1 else ""
    return Proposal(sheet, note, table, layout, choice)


def propose(source: TableSource, request: Request) -> Proposal:
    """Of a workbook's sheets, the first whose first rows can be trained on."""
    if request.sheet is not None:
        asked = str(request.sheet)
        proposal = _proposal(source, source.sheet_called(asked), request)
        if not source.is_renumbered(asked):
            return proposal
        message = f"Sheet {asked} is “{proposal.sheet}”, because hidden sheets are numbered last."
        return replace(proposal, warnings=(Diagnosis("hidden-sheet", message),))
    if len(source.sheets) <= 1:
        return _proposal(source, next(iter(source.sheets), None), request)
    fallback, refusals = None, []
    for sheet in source.sheets:
        try:
            proposal = _proposal(source, sheet, request)
        except LrvizError as error:
            refusals.append(f"Sheet “{sheet}”: {error}")
            continue
        labels = len(group_labels(proposal.choice.label.cells))
        if labels <= MAX_CLASSES and (labels > 1 or not proposal.layout.is_whole):
            return proposal
        fallback = fallback or proposal
    if fallback is None:
        raise LrvizError(" ".join(islice(refusals, 3)))
    return fallback


def count_labels(cells: Cells, keeps_spellings: bool = False) -> dict[str, int]:
    """The usable rows of each class, in the classes' order, however many there are."""
    counts = Counter(cells.labels)
    groups = group_labels(counts, keys_named_apart(counts) if keeps_spellings else ())
    return {name: sum(counts[each] for each in group) for name, group in groups.items()}


def import_cells(
    proposal: Proposal, cells: Cells, wanted: Sequence[object] | None, apart: Collection[str] = ()
) -> Imported:
    """`wanted` and `apart` are as in `find_classes`."""
    choice, classes = proposal.choice, find_classes(cells.labels, wanted, apart)
    skips = cells.skips.plus(classes.index == MISSING, f"with no label in {choice.label.title}")
    skips = skips.plus(classes.index == LEFT_OUT, "in a class that is left out")
    if wanted is not None and len(wanted) < 2:
        problem = f"{TWO_CLASSES_NEEDED} The list of classes has {len(wanted)}."
        raise LrvizError(f"{problem} {classes.merge_message}".strip())
    if len(classes.names) < 2:
        held = f"only “{classes.names[0][:40]}”" if classes.names else "no labels"
        problem = f"{TWO_CLASSES_NEEDED} The usable rows have {held} in {choice.label.title}."
        raise LrvizError(f"{problem} {classes.merge_message}".strip())

    used, names = ~skips.flags, zip(choice.features, DEFAULT_FEATURE_NAMES, strict=False)
    dataset = Dataset.of(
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
    return Imported(
        dataset,
        f"Predicting {choice.label.title} from {titles}{proposal.sheet_note}.",
        skips,
        (*warnings, *similar_labels(dataset), *totals_rows(cells, used)),
    )


def open_table(origin: Path | str, request: Request) -> tuple[TableSource, Proposal]:
    """From a file, or from pasted text."""
    content = read_file(origin) if isinstance(origin, Path) else origin
    with prefaced(f"Cannot use {origin if isinstance(origin, Path) else 'the pasted text'}."):
        source = TableSource(content)
        return source, propose(source, request)


def import_table(
    path: PathLike, request: Request | None = None, progress: Progress = unwatched
) -> Imported:
    request = request or Request()
    _, proposal = open_table(as_path(path), request)
    with prefaced(f"Cannot use {path}."):
        if request.classes is None:
            proposal.check_label()
        return import_cells(proposal, proposal.read(progress), request.classes)
