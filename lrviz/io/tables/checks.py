"""Warnings about rows that can be used, but that the user probably did not mean as data."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import islice, permutations

import numpy as np

from lrviz.core.arrays import Flags
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.labels import group_labels, label_key, spellings
from lrviz.io.tables.cells import Cells
from lrviz.io.tables.column_selection import ColumnSelection
from lrviz.training.diagnosis import Diagnosis

MAX_LEVELS_COMPARED = 40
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
    """Point out the classes, and the levels of each category, that may be typing mistakes."""
    counts = dict(zip(dataset.classes, dataset.class_counts.tolist(), strict=True))
    for pair in _similar_names(counts):
        yield Diagnosis(
            "similar-labels",
            f"The classes {pair} are spelt almost alike. If they are one class, correct the table.",
        )
    for feature, category in enumerate(dataset.schema.categories):
        if category and len(category.levels) <= MAX_LEVELS_COMPARED:
            sizes = np.bincount(dataset.X[:, feature].astype(np.intp)).tolist()
            pairs = _similar_names(dict(zip(category.levels, sizes, strict=True)), True)
            for pair in islice(pairs, 3):
                yield Diagnosis(
                    "similar-labels",
                    f"The levels {pair} of “{dataset.feature_names[feature]}” are spelt almost "
                    "alike. If they are one level, correct the table.",
                )


def merged_levels(cells: Cells, choice: ColumnSelection) -> Iterator[Diagnosis]:
    for column in choice.features:
        if column.index in choice.categorical:
            groups = map(spellings, group_labels(cells.parsed.texts[column.index]).values())
            merged = [" and ".join(f"“{n[:30]}”" for n in g[:5]) for g in groups if len(g) > 1]
            if merged:
                yield Diagnosis(
                    "labels-merged",
                    f"Levels of {column.title} that differ only in spelling were read as one: "
                    f"{'; '.join(merged[:5])}. To keep them apart, rename them in the table.",
                )


def _similar_names(counts: Mapping[str, int], are_levels: bool = False) -> Iterator[str]:
    for rare, common in permutations(counts, 2):
        if label_key(rare) == label_key(common):
            continue  # The user has asked to keep these apart.
        # Signs and digits tell classes apart on purpose: A+ and A-, or 1.5 and 15.
        has_sign_or_digit = re.search(r"\d|[-+−]$|^\W", rare + common)
        is_respelt = _normalised(rare) == _normalised(common) and not has_sign_or_digit
        is_rarer = (counts[rare], rare) < (counts[common], common)
        is_scarce = 2 * counts[rare] <= counts[common]
        # Real levels are often rare and alike, so only a single row counts as a mistake.
        is_scarce &= not are_levels or counts[rare] == 1
        if (is_respelt and is_rarer) or (is_scarce and _is_typo_of(rare[:99], common[:99])):
            yield f"“{rare}” ({counts[rare]:,}) and “{common}” ({counts[common]:,})"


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
