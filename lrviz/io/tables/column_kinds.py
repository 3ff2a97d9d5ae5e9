"""Finding a column by its name, and recognising IDs, constants and dates."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from lrviz.core.data.labels import label_key
from lrviz.core.errors import MAX_CLASSES, LrvizError
from lrviz.core.progress import check_cancelled
from lrviz.io.tables.layout import Column, Layout, is_blank, is_comment
from lrviz.io.tables.numbers import is_number
from lrviz.io.tables.table import ColumnName, Grid, Table

# These names can also mean a count, so the values must look like identifiers too.
_NUMBERING_NAME = re.compile(
    r"(?i:.*([ _.](no\.?|num|number)|nr\.?|nummer|#|号)|matri[ck].*|matrícula|roll|serial|code"
    r"|(student|pupil|candidate|applicant|participant|respondent|subject|patient|customer|case"
    r"|person|user|record)(id|no)?|id[ _.]?(no|num|code)|ident\w*|seqn?)"
)
_ID_NAME = re.compile(
    r"(?i:#|id|idx|index|no\.?|nr\.?|row|rownames|row[ _.]?n\w*|obs|unnamed.*|.*[ _.]id)"
    r"|.*[a-z](Id|ID)"
)
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|\d{{4}}年\d\d?月\d\d?日|{_MONTH} \d\d?,? \d{{4}}"
    rf"|\d\d?\.?[- ]?{_MONTH}[- ]?\d{{2,4}})(?:[ T]{_TIME}\S*)?|{_TIME}",
    re.IGNORECASE,
)
_WITH_UNIT = re.compile(r"[-−]?\d[\d.,]* ?([^\d.,]+)")
# A shorter run of 1, 2, 3 … is as likely to be doses or hours.
MIN_ROW_NUMBERS = 21
COLUMNS_NAMED = 30


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split()).casefold()


def listed(columns: Sequence[Column], limit: int = COLUMNS_NAMED) -> str:
    """Return the titles as in "a, b and c"."""
    titles = [column.title for column in columns[:limit]]
    if len(columns) > limit:
        titles.append(f"{len(columns) - limit:,} more")
    return " and ".join(filter(None, [", ".join(titles[:-1]), *titles[-1:]]))


def find_column(layout: Layout, name: ColumnName) -> Column:
    """Find a column by its header name, or else by its number, counting from 1."""
    wanted = folded(str(name))
    matches = [column for column in layout.columns if folded(column.name) == wanted]
    if len(matches) > 1:
        matches = [column for column in matches if column.name == name] or matches
    if len(matches) > 1 and not isinstance(name, int):
        raise LrvizError(f"{len(matches)} columns are called “{name}”. Give the column's number.")
    if matches and not isinstance(name, int):
        return matches[0]
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(layout.columns):
        return layout.columns[int(wanted) - 1]
    titles = ", ".join(column.title for column in layout.columns[:COLUMNS_NAMED])
    raise LrvizError(f"There is no column “{name}”. It has {titles}.")


def is_row_number(column: Column) -> bool:
    cells = [cell for cell in column.cells if is_number(cell)]
    return len(cells) > 3 and any(
        cells == [str(first + row) for row in range(len(cells))] for first in (0, 1)
    )


def is_named_as_id(layout: Layout, column: Column) -> bool:
    if _NUMBERING_NAME.fullmatch(column.name):
        # A last row may say "Average" there.
        cells = [cell for cell in column.cells if is_number(cell) or not column.is_numeric]
        if all(map(str.isdecimal, cells)):
            return len(set(cells)) == len(cells)
    return bool(_ID_NAME.fullmatch(column.name)) or (layout.has_header and not column.name)


def is_id_by_values(layout: Layout, column: Column) -> bool:
    """Whether it is a first column of row numbers, or has text that seldom repeats."""
    if column.is_numeric:
        is_first = not any(each.cells for each in layout.columns if each.index < column.index)
        return is_first and len(column.cells) >= MIN_ROW_NUMBERS and is_row_number(column)
    if column.value_count > MAX_CLASSES:
        return 2 * column.value_count > len(column.cells)
    return column.value_count == len(column.cells)


def has_dates(column: Column) -> bool:
    return 2 * sum(bool(_DATE.fullmatch(cell)) for cell in column.cells) > len(column.cells)


def has_units(column: Column) -> bool:
    """Whether it has many values such as "5 kg", which are measurements and not levels."""
    units = {found[1] if (found := _WITH_UNIT.fullmatch(cell)) else "" for cell in column.cells}
    return column.value_count > MAX_CLASSES and len(units) == 1 and "" not in units


def constant_columns(table: Table, layout: Layout, columns: Iterable[Column]) -> set[int]:
    """Return the indices of the constant columns. In a sorted file, this may need every row."""
    first = {each.index: label_key(each.cells[0]) for each in columns if each.value_count == 1}
    for piece in (table.pieces or table.rows)() if first and not layout.is_whole else ():
        check_cancelled()
        if isinstance(piece, Grid):
            skipped = max(layout.first_line - piece.lines.start, 0)
            cells = [column[skipped:] for column in piece.columns]
        elif piece[0] < layout.first_line or is_blank(piece[1]) or is_comment(piece[1]):
            continue
        else:
            cells = [[cell] for cell in piece[1]]
        for index in [index for index in first if index < len(cells)]:
            others = {cell for cell in set(cells[index]) if label_key(cell) != first[index]}
            if any(cell not in layout.missing for cell in others):
                del first[index]
        if not first:
            break
    return set(first)
