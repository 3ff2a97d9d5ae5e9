"""Questions about values that may be codes for a missing value, and about text among numbers."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.data.labels import class_name, label_key
from lrviz.io.tables.columns import Column
from lrviz.io.tables.levels import MAX_LEVELS
from lrviz.io.tables.missing import NO_ANSWER, PLACEHOLDERS, is_missing, stands_for_no_number
from lrviz.io.tables.numbers import is_number, number_of
from lrviz.io.tables.options import ColumnName, Merge, Missing
from lrviz.io.tables.questions.question import Answer, Question, as_is, skip_title
from lrviz.io.tables.table import Cells, extent_of, selected
from lrviz.io.tables.wording import joined, quoted_values

CODE = "suspect-missing"
_NINES = [float("9" * digits + end) for digits in range(1, 11) for end in ("", ".9", ".99")]
# Surveys give their several kinds of missing value neighbouring codes: 97, 98 and 99.
_NEIGHBOURS = [10**digits - below for digits in range(1, 7) for below in (2, 3)]
_REPEATED_DIGITS = [int(digit * digits) for digit in "78" for digits in range(2, 7)]
_CODES = frozenset(
    sign * code for sign in (1, -1) for code in (*_NINES, *_NEIGHBOURS, *_REPEATED_DIGITS, 1, 2, 3)
)
_OFTEN_REAL = frozenset(["-", "--", "–", "none"])
_BOUND = re.compile(
    r"[<>≤≥].*\d.*|.*\d ?(\+|(or|and) \w+)|\d+ ?[-–] ?\d+|(under|over) \d.*", re.IGNORECASE
)
_BINARY_PAIRS = [
    set(pair.split("/")) for pair in ("0/1", "no/yes", "n/y", "false/true", "fail/pass", "nein/ja")
]
_REGIONS = frozenset(["EU", "EMEA", "APAC", "LATAM"])


def _is_beside_scale(codes: Sequence[float], repeats: int, others: Floats, sizes: Ints) -> bool:
    """Whether 9, and perhaps 7 and 8, lie beyond a short scale of whole numbers such as 1 to 5."""
    is_scale = others[0] in (0, 1) and (np.diff(others) == 1).all()
    # In a short table, one value of a longer scale may be absent by chance.
    is_apart = codes[0] - others[-1] >= (2 if sizes.sum() >= 40 else 3)
    if codes[-1] != 9 or not (is_scale and is_apart) or 3 * repeats > sizes.sum():
        return False
    # A scale ends abruptly, while a count has a thin tail.
    return len(others) == 2 or (repeats > 1 and sizes[-1] >= max(3, sizes.sum() / 10))


def _is_negative_code(code: float, repeats: int, kinds: int, others: Floats) -> bool:
    """Whether a code, one of so many kinds, stands apart from values that are never negative."""
    if not code < 0 <= others.min():
        return False
    if code <= -99:
        return repeats > 1 or -code in _NINES
    if code == -9 and len(others) > 10 and np.ptp(others) < 18:
        return True
    # Among whole numbers such as temperatures, a small negative one may only continue the scale.
    is_beyond_gap = others.min() - code >= 2 * np.diff(np.sort(others)[:5]).max()
    is_apart = (others.min() >= 1 and is_beyond_gap) or (others % 1).any()
    is_repeated = repeats > 1 if code <= -7 else is_apart and repeats > kinds
    return bool(is_repeated and len(others) >= 3)


def _is_far(code: float, repeats: int, others: Floats) -> bool:
    """Whether a code is further from the other values than a real one would be."""
    is_nines = abs(code) in _NINES
    # The gap that it needs, in widths of their range. The likelier a real value, the wider.
    if is_nines and repeats > 1 and len(others) > 10:
        widths = 0.5
    elif is_nines or repeats > 1:
        widths = 1 if abs(code) > 700 else 2
    else:
        widths = 5 if abs(code) > 700 else math.inf
    return abs(code) > 9 and abs(code - others[-1]) > widths * np.ptp(others)


def _codes_at_end(distinct: Floats, sizes: Ints) -> list[float]:
    """Return the last of these sorted values, if they are codes that lie far from the rest."""
    count = len(list(takewhile(_CODES.__contains__, distinct[::-1])))
    for start in range(max(len(distinct) - count, 2), len(distinct)):
        codes, repeats = distinct[start:].tolist(), int(sizes[start:].sum())
        # Beside 99, a code such as 98 or 88 needs no evidence of its own if there is a gap.
        others, digits = distinct[:start], len(class_name(codes[0]))
        nines = [x for x in codes if abs(x) in _NINES and len(class_name(x)) == digits]
        is_apart = bool(nines) and abs(codes[0] - others[-1]) >= abs(nines[0] - codes[0]) + 2
        code = nines[0] if is_apart else codes[0]
        if (
            _is_far(code, repeats, others)
            or _is_negative_code(code, repeats, len(codes), others)
            or _is_beside_scale(codes, repeats, others, sizes[:start])
        ):
            return codes
    return []


def _may_have_codes(low: float, high: float) -> bool:
    """Whether values with this extent may end in a code. Numbers from 0 to 8 alone are none."""
    return (low in _CODES or high in _CODES) and (low < 0 or high >= 9)


def suspect_numbers(values: Floats) -> list[float]:
    """Return the codes such as −999, 998 and 999 that lie far from all the other values."""
    if not _may_have_codes(*extent_of(values)):
        return []
    distinct, sizes = np.unique(values, return_counts=True)
    found = []
    for sign in (1, -1):
        # A code at the other end would hide these, unless it is a small number.
        kept = sign * distinct >= -90
        if not kept.all():
            kept |= ~np.isin(distinct, list(_CODES))
        found += _codes_at_end(distinct[kept][::sign], sizes[kept][::sign])
    return sorted(found)


def _labelled_codes(column: Column, values: Floats) -> list[float]:
    """Return the codes with value labels that are no part of the scale of the other values."""
    labels, distinct = column.declared.value_labels, np.unique(values)
    is_labelled = np.array([class_name(value) in labels for value in distinct.tolist()], bool)
    unlabelled = distinct[~is_labelled]
    # The ends of a scale have labels, and follow on from the values between them.
    step = 2 * np.diff(unlabelled).max(initial=0.5) if len(unlabelled) else np.inf
    return [
        value
        for value in distinct[is_labelled].tolist()
        if NO_ANSWER.search(labels[class_name(value)])
        or (
            len(unlabelled) > 1
            and max(unlabelled[0] - value, value - unlabelled[-1]) > max(step, 2)
        )
    ]


def _question(column: Column, name: ColumnName, codes: Sequence[str], rows: int) -> Question:
    labels = column.declared.value_labels
    shown = quoted_values(
        [f"{code} ({labels[code]})" if code in labels else code for code in codes], 4
    )
    verb = "Does" if len(codes) == 1 else "Do"
    text = f"{verb} {shown} in {column.title} mean that a value is missing?"
    yes = Answer(skip_title(rows), {"missing": [Missing(name, code) for code in codes]})
    return Question(CODE, text, (yes, as_is("No, it is real data", CODE)))


def ask_about_numbers(
    column: Column, name: ColumnName, rows: Flags, trained_on: Floats | None = None
) -> Iterator[Question]:
    """Ask about numbers that look like codes. `trained_on` is the range that a model has seen."""
    least, most = column.extent(rows)
    if trained_on is not None:
        least, most = min(least, trained_on[0]), max(most, trained_on[1])
    if not (_may_have_codes(least, most) or column.declared.value_labels):
        return
    values = selected(column.numbers, rows)
    if trained_on is None:
        codes = set(suspect_numbers(values))
    else:
        low, high = trained_on
        codes = {x for x in suspect_numbers(np.append(values, trained_on)) if not low <= x <= high}
    if column.declared.value_labels:
        codes.update(_labelled_codes(column, values))
    if codes:
        size = np.count_nonzero(np.isin(values, list(codes)))
        yield _question(column, name, list(map(class_name, sorted(codes))), int(size))


def _stray_classes(sizes: Mapping[str, int]) -> list[str]:
    """Return the rare classes that keep a label from having the usual two."""
    by_size, total = sorted(sizes, key=sizes.__getitem__, reverse=True), sum(sizes.values())
    usual, rare = {label_key(name) for name in by_size[:2]}, by_size[2:]
    if 20 * sum(map(sizes.__getitem__, rare)) > total:
        return []
    if usual not in _BINARY_PAIRS:
        return [name for name in rare if sizes[name] == 1]
    # A 2 beside 0 and 1 may be a real count or grade.
    return [name for name in rare if not (name.isdecimal() and "0" in usual) or sizes[name] <= 2]


def ask_about_levels(
    column: Column, name: ColumnName, sizes: Mapping[str, int], is_label: bool
) -> Iterator[Question]:
    """Ask about classes or levels that look like missing values. `sizes` has their rows."""
    if len(sizes) < 3:
        return
    numbers = {level: value for level in sizes if (value := number_of(level)) is not None}
    far = suspect_numbers(np.repeat(list(numbers.values()), [sizes[each] for each in numbers]))
    if len(numbers) == 1:  # One number among words.
        far = [value for value in numbers.values() if abs(value) in _NINES]
    strays = _stray_classes(sizes) if is_label else []

    def is_suspect(level: str) -> bool:
        key = level.casefold()
        if is_label and NO_ANSWER.fullmatch(level):
            return True
        if column.declared.is_exact or level in column.recipe.not_missing:
            return False
        if numbers.get(level) in far or level in strays:
            return True
        if key in _OFTEN_REAL:
            # Beside a "+", a dash is a negative result. As a level, "None" is none of something.
            is_rare = 2 * sizes[level] <= (sum(sizes.values()) - sizes[level]) / (len(sizes) - 1)
            is_real = "+" in sizes or (key == "none" and not is_label)
            return is_rare and sizes[level] == min(sizes.values()) and not is_real
        return key in PLACEHOLDERS or (key != "na" and is_missing(key))

    if codes := list(filter(is_suspect, sizes)):
        yield _question(column, name, codes, sum(map(sizes.__getitem__, codes)))


def ask_about_na(column: Column, name: ColumnName, levels: Sequence[str]) -> Iterator[Question]:
    """Ask if "NA" stands among codes such as "EU", where it may be North America or Namibia."""
    cells = column.source.content
    if (
        not isinstance(cells, Cells)
        or "NA" not in cells.texts
        or "NA" in levels
        or "NA" in column.recipe.missing
    ):
        return
    is_genotype = set("".join(levels)) <= set("ABCGT")
    are_codes = len(levels) > 1 and all(re.fullmatch("[A-Z]{2}", level) for level in levels)
    if (are_codes and not is_genotype) or _REGIONS.intersection(levels):
        text = f"Is “NA” in {column.title} a real value, like {quoted_values(levels, 3)}?"
        real = Answer("Yes, it is a real value", {"not_missing": ["NA"]})
        absent = Answer("No, it means missing", {"missing": [Missing(name, "NA")]})
        yield Question("missing-word", text, (real, absent))


def ask_about_text(column: Column, name: ColumnName, rows: Flags) -> Iterator[Question]:
    """Ask about text among numbers, such as "3+", if skipping it could bias the fit."""
    if not len(strays := (rows & column.has_value & column.lacks_number).nonzero()[0]):
        return
    sizes = Counter(column.source.texts_at(strays))
    texts = [
        text
        for text, _ in sizes.most_common()
        if not (stands_for_no_number(text) or is_number(text))
    ]
    count = sum(map(sizes.__getitem__, texts))
    # One stray cell is a slip of the hand, and its row is reported as skipped.
    if count > 1 or any(map(_BOUND.fullmatch, texts)):
        text = f"{column.title} has numbers, but also {quoted_values(texts, 4)}. What is it?"
        answers = [Answer(skip_title(count, "Numbers:"), {"numeric": [name]})]
        if column.value_count <= MAX_LEVELS:
            title = f"A category with {column.value_count} levels"
            answers.insert(0, Answer(title, {"categorical": [name]}))
        numbers = [re.fullmatch(r"\D*?(\d+(?:\.\d+)?)\D*", text) for text in texts[:5]]
        if len(texts) < 5 and all(numbers):
            merges = [Merge(name, found[0], found[1]) for found in numbers if found]
            title = f"Numbers: read as {joined([str(each.into) for each in merges], 4)}"
            answers.append(Answer(title, {"merge": merges}))
        yield Question("text-among-numbers", text, tuple(answers))
