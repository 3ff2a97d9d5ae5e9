"""Importing a file or pasted text: choosing its sheet, and naming it in errors."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from lrviz.core.errors import MAX_CLASSES, LrvizError, error_prefix
from lrviz.core.progress import Progress, no_progress
from lrviz.io.files import PathLike, as_path, read_file
from lrviz.io.tables.builder import ImportedTable, TableReading, build_dataset, read_columns
from lrviz.io.tables.column_selection import choose_columns
from lrviz.io.tables.columns import listed
from lrviz.io.tables.computing import columns_to_choose_from
from lrviz.io.tables.formats.code_pages import NotText, code_page_called, code_page_title
from lrviz.io.tables.options import TableOptions
from lrviz.io.tables.questions.asking import check_settled
from lrviz.io.tables.questions.question import OpenQuestions
from lrviz.io.tables.source import TableSource
from lrviz.io.tables.wording import quoted_values
from lrviz.training.analysis.run_checks import TWO_CLASSES_NEEDED
from lrviz.training.diagnosis import Diagnosis

ENCODING_ADVICE = "If names look wrong, give the file's encoding with --encoding."
SHEET_ERRORS_SHOWN = 3


def choose_sheet(source: TableSource, options: TableOptions) -> str | None:
    """Return the sheet that the options name, or else the first that looks trainable."""
    if options.sheet is not None:
        return source.sheet_called(str(options.sheet))
    if len(source.sheets) <= 1:
        return next(iter(source.sheets), None)
    options.check()
    fallbacks, errors = [], []
    for sheet in source.sheets:
        try:
            choice = choose_columns(columns_to_choose_from(source.table(sheet), options), options)
        except LrvizError as error:
            errors.append(f"Sheet “{sheet}”: {error}")
            continue
        is_trainable = not choice.label or 2 <= choice.label.value_count <= MAX_CLASSES
        # A sheet of notes can pass for a table of categories.
        if is_trainable and (choice.numeric or options.features is not None):
            return sheet
        fallbacks.append((is_trainable, sheet))
    if not fallbacks:
        raise LrvizError(" ".join(errors[:SHEET_ERRORS_SHOWN]))
    return max(fallbacks, key=lambda each: each[0])[1]


def code_page_note(source: TableSource, encoding: str | None) -> str:
    """Return a sentence that names the code page, or "" if none was needed."""
    if not source.needs_code_page:
        return ""
    return (
        f"The text is not Unicode, and was read as {code_page_title(code_page_called(encoding))}."
    )


def _check_two_classes(reading: TableReading, table: ImportedTable) -> None:
    dataset, choice = table.dataset, table.choice
    if dataset.is_trainable:
        return
    found = dataset.classes[dataset.class_counts.argmax()]
    if not choice.label:
        lack = "failures" if found == "success" else "successes"
        cause = f"By {listed(list(choice.counts.values()))}, the usable rows have no {lack}."
    elif reading.options.classes is not None:
        cause = "The list of classes has 1."
    else:
        cause = f"The usable rows have only {quoted_values([found])} in {choice.label.title}."
    raise LrvizError(" ".join([TWO_CLASSES_NEEDED, cause, *(w.message for w in table.warnings)]))


def build_table(source: TableSource, sheet: str | None, reading: TableReading) -> ImportedTable:
    """Build the data set of a file, and say which sheet and which code page it has come from."""
    table, options = build_dataset(reading), reading.options
    _check_two_classes(reading, table)
    summary, warnings = f"{table.summary}{source.sheet_note(sheet)}.", list(table.warnings)
    if options.sheet is not None and source.is_renumbered(str(options.sheet)):
        message = f"Sheet {options.sheet} is “{sheet}”, because hidden sheets are numbered last."
        warnings.append(Diagnosis("hidden-sheet", message))
    if note := code_page_note(source, options.encoding):
        dataset, choice = table.dataset, table.choice
        levels = (level for each in dataset.schema.categories if each for level in each.levels)
        names = "".join([*dataset.feature_names, dataset.label_name, *dataset.classes, *levels])
        # A name that the user typed and lrviz found shows that the code page is right.
        typed = [*options.feature_names, *(getattr(options, role) for role in choice.roles)]
        typed += [*(options.classes or ()), *(options.positive or ())]
        if (
            options.encoding is None
            and not names.isascii()
            and all(str(name).isascii() for name in typed)
        ):
            warnings.append(Diagnosis("encoding-assumed", f"{note} {ENCODING_ADVICE}"))
        else:
            summary += f" {note}"
    return replace(table, summary=summary, warnings=tuple(warnings))


def _name_of(origin: Path | str) -> str:
    return str(origin) if isinstance(origin, Path) else "the pasted text"


@contextmanager
def explaining_errors(
    origin: Path | str, source: TableSource, encoding: str | None
) -> Iterator[None]:
    """Name the file in any error, and the code page, which may be why a name is not found."""
    try:
        yield
    except OpenQuestions:
        raise
    except LrvizError as error:
        message = f"Cannot use {_name_of(origin)}. {error}"
        if source.needs_code_page and not isinstance(error, NotText):
            message += f" {code_page_note(source, encoding)} {ENCODING_ADVICE}"
        raise LrvizError(message) from error


def open_source(
    origin: Path | str, encoding: str | None = None, wanted: Collection[str] | None = None
) -> TableSource:
    """Open a file, given as a Path, or pasted text, given as a str."""
    code_page_called(encoding)
    content = read_file(origin) if isinstance(origin, Path) else origin
    with error_prefix(f"Cannot use {_name_of(origin)}."):
        return TableSource(content, wanted)


def open_for_dialog(
    origin: Path | str, options: TableOptions, progress: Progress = no_progress
) -> TableSource:
    """Open the source, and raise any error that the import dialog could not correct."""
    source = open_source(origin, options.encoding)
    with error_prefix(f"Cannot use {_name_of(origin)}."):
        try:
            options.check()
            table = source.table(choose_sheet(source, options), options.encoding, progress)
            choose_columns(columns_to_choose_from(table, options), options)
        except LrvizError:
            if not source.needs_code_page:
                raise
    return source


def import_table(
    path: PathLike, options: TableOptions | None = None, progress: Progress = no_progress
) -> ImportedTable:
    """Import a file, or raise OpenQuestions if it can be read in more than one way."""
    options, origin = options or TableOptions(), as_path(path)
    options.check()
    source = open_source(origin, options.encoding)
    with explaining_errors(origin, source, options.encoding):
        sheet = choose_sheet(source, options)
        reading = read_columns(source.table(sheet, options.encoding, progress), options, progress)
        check_settled(reading)
        return build_table(source, sheet, reading)
