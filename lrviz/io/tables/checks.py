"""Warnings about rows that can be used, but that the user probably did not mean as data."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import permutations

import numpy as np

from lrviz.core.arrays import Flags
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.labels import label_key
from lrviz.io.tables.cells import Cells
from lrviz.io.tables.column_selection import ColumnSelection
from lrviz.training.diagnosis import Diagnosis

_TOTAL = re.compile(
    r"(grand |sub)?totals?( .*)?|sum|summe|somme|suma|gesamt|totale|合计|合計"
    r"|mean|average|avg|median|mittelwert|durchschnitt|moyenne|media|promedio|平均",
    re.I,
)


def _normalised(name: str) -> str:
    """Remove case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def _is_typo_of(rare: str, common: str) -> bool:
    """Whether one letter is added, dropped, changed or swapped, but not as in “Class A/B”."""
    words, others = (re.findall(r"[^\W\d_]{3,}", name.casefold()) for name in (rare, common))
    if words == others:
        return False
    rare, common = _normalised(rare), _normalised(common)
    shared = sum(block.size for block in SequenceMatcher(None, rare, common).get_matching_blocks())
    return shared >= max(len(rare), len(common), 3) - 1


def similar_labels(dataset: LabelledData) -> Iterator[Diagnosis]:
    counts = dict(zip(dataset.classes, dataset.class_counts.tolist(), strict=True))
    for rare, common in permutations(counts, 2):
        if label_key(rare) == label_key(common):
            continue  # The user has asked to keep these apart.
        # Signs and digits tell classes apart on purpose: A+ and A-, or 1.5 and 15.
        has_sign_or_digit = re.search(r"\d|[-+−]$|^\W", rare + common)
        is_respelt = _normalised(rare) == _normalised(common) and not has_sign_or_digit
        is_rarer = (counts[rare], rare) < (counts[common], common)
        is_scarce = 2 * counts[rare] <= counts[common]
        if (is_respelt and is_rarer) or (is_scarce and _is_typo_of(rare[:99], common[:99])):
            yield Diagnosis(
                "similar-labels",
                f"The classes “{rare}” ({counts[rare]:,}) and “{common}” ({counts[common]:,}) "
                "are spelt almost alike. If they are one class, correct the table.",
            )


def totals_rows(cells: Cells, choice: ColumnSelection, used: Flags) -> Iterator[Diagnosis]:
    rows, numbers = np.flatnonzero(used), cells.parsed.numbers
    named = {row for row, texts in cells.parsed.last_rows.items() if any(map(_says_total, texts))}
    # A word that most rows have, such as the class “Average”, is no sign of a totals row.
    suspects = {row for row in named if _stands_out(row, cells, named)}
    summed = [numbers[column.index] for column in choice.counts.values()] or list(numbers.values())
    if len(rows) > 4 and summed:
        values = np.column_stack([column[rows] for column in summed[:2]])
        last, rest = values[-1], values[:-1]
        is_sum = np.allclose(rest.sum(axis=0), last, rtol=1e-4, atol=0)
        if is_sum and (abs(last) > abs(rest).mean(axis=0)).all():
            suspects.add(int(rows[-1]))
    for row in sorted(suspects):
        if used[row]:
            yield Diagnosis(
                "totals-row",
                f"Line {cells.skips.lines[row]} looks like a row of totals, and was used as a "
                "point. If it is one, delete it or leave its class out.",
            )


def _says_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(cell.strip(" :")))


def _stands_out(row: int, cells: Cells, named: set[int]) -> bool:
    label = cells.labels[row] if cells.labels else ""
    if _says_total(label):
        return cells.labels.count(label) == 1
    return len(named) < len(cells.parsed.last_rows) - 1
