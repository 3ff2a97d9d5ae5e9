"""Questions about values that may be codes for a missing value, and about text among numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.data.labels import class_name
from lrviz.io.tables.columns import Column, quoted_values
from lrviz.io.tables.levels import MAX_LEVELS
from lrviz.io.tables.missing import NO_ANSWER, PLACEHOLDERS, is_missing, stands_for_no_number
from lrviz.io.tables.numbers import is_number, readings
from lrviz.io.tables.options import ColumnName, Merge, Missing
from lrviz.io.tables.questions.question import Answer, Question, as_is
from lrviz.io.tables.table import Cells

CODE = "suspect-missing"
_NINES = [float("9" * digits + end) for digits in range(1, 11) for end in ("", ".9", ".99")]
# Surveys give their several kinds of missing value neighbouring codes: 97, 98 and 99.
_NEIGHBOURS = [10**digits - below for digits in range(1, 7) for below in (2, 3, 4)]
_REPEATED_DIGITS = [int(digit * digits) for digit in "78" for digits in range(2, 7)]
_CODES = np.outer([1, -1], [*_NINES, *_NEIGHBOURS, *_REPEATED_DIGITS, 1, 2, 3]).ravel()
_OFTEN_REAL = frozenset(["-", "--", "–", "none"])
_BOUND = re.compile(
    r"[<>≤≥].*\d.*|.*\d ?(\+|(or|and) \w+)|\d+ ?[-–] ?\d+|(under|over) \d.*", re.IGNORECASE
)
_REGIONS = frozenset(["EU", "EMEA", "APAC", "LATAM"])


def _is_far(code: float, repeats: int, others: Floats, sizes: Ints) -> bool:
    """Whether a code lies too far outside the other distinct values to be one of them."""
    low, high = float(others.min()), float(others.max())
    gap, spread = max(low - code, code - high), high - low
    is_nines, is_repeated = abs(code) in _NINES, repeats > 1
    if code <= -99 and low >= 0:
        return is_nines or is_repeated
    if code < 0 <= low and is_repeated and gap >= max(10, spread / 5):
        return True
    if abs(code) < 9 or not (is_nines or is_repeated or abs(code) > 700):
        return False
    if abs(code) < 10 and not (np.diff(others) ** 2 == 1).all():
        return False  # One digit is a code only beside a short scale.
    # 9 and 99 are common as real values, so they must lie further away.
    if gap > spread * (1 if abs(code) > 700 else 2):
        return True
    if not (is_nines and is_repeated and code > high):
        return False
    if code > 9:
        return len(others) > 10 and gap > spread / 2
    # A scale such as 1 to 5 ends abruptly, while a count has a thin tail.
    is_scale = len(others) >= 3 and sizes[-1] >= max(3, sizes.sum() / 20)
    return bool(is_scale and gap >= 4)


def _codes_at_end(distinct: Floats, sizes: Ints) -> list[float]:
    """Return the last of these sorted values, if they are codes that lie far from the rest."""
    is_code = np.logical_and.accumulate(np.isin(distinct[::-1], _CODES))
    for start in range(max(len(distinct) - int(is_code.sum()), 2), len(distinct)):
        codes, repeats = distinct[start:].tolist(), int(sizes[start:].sum())
        # Beside 9 or 99, a neighbouring code such as 8 or 98 needs no evidence of its own.
        is_apart = abs(codes[0] - distinct[start - 1]) >= 2
        nines = [code for code in codes if abs(code) in _NINES and abs(code - codes[0]) <= 3]
        code = nines[0] if nines and is_apart else codes[0]
        if _is_far(code, repeats, distinct[:start], sizes[:start]):
            return codes
    return []


def suspect_numbers(values: Floats) -> list[float]:
    """Return the codes such as −999, 998 and 999 that lie far from all the other values."""
    if not len(values) or not np.isin([values.min(), values.max()], _CODES).any():
        return []
    distinct, sizes = np.unique(values, return_counts=True)
    found = []
    for sign in (1, -1):
        # A code at the other end would hide these, unless it is a small number.
        kept = ~(np.isin(distinct, _CODES) & (sign * distinct < -90))
        found += _codes_at_end(distinct[kept][::sign], sizes[kept][::sign])
    return sorted(found)


def _labelled_codes(column: Column, values: Floats) -> list[float]:
    """Return the codes with value labels that are no part of the scale of the other values."""
    labels, distinct = column.declared.value_labels, np.unique(values)
    is_labelled = np.array([class_name(value) in labels for value in distinct.tolist()], bool)
    plain = distinct[~is_labelled]
    # The ends of a scale have labels, and follow on from the values between them.
    step = 2 * np.diff(plain).max(initial=0.5) if len(plain) else np.inf
    return [
        value
        for value in distinct[is_labelled].tolist()
        if NO_ANSWER.search(labels[class_name(value)])
        or (len(plain) > 1 and max(plain[0] - value, value - plain[-1]) > max(step, 2))
    ]


def _question(column: Column, name: ColumnName, codes: Sequence[str], rows: int) -> Question:
    labels = column.declared.value_labels
    shown = quoted_values(
        [f"{code} ({labels[code]})" if code in labels else code for code in codes], 4
    )
    verb = "Does" if len(codes) == 1 else "Do"
    text = f"{verb} {shown} in {column.title} mean that a value is missing?"
    skip = f"Yes, skip {'that row' if rows == 1 else f'those {rows:,} rows'}"
    yes = Answer(skip, {"missing": [Missing(name, code) for code in codes]})
    return Question(CODE, text, (yes, as_is("No, it is real data", CODE)))


def ask_about_numbers(
    column: Column, name: ColumnName, rows: Flags, trained_on: Floats | None = None
) -> Iterator[Question]:
    """Ask about numbers that look like codes. `trained_on` is the range that a model has seen."""
    values = column.numbers[rows]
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


def ask_about_levels(
    column: Column, name: ColumnName, sizes: Mapping[str, int], is_label: bool
) -> Iterator[Question]:
    """Ask about classes or levels that look like missing values. `sizes` has their rows."""
    if len(sizes) < 3:
        return

    def is_suspect(level: str) -> bool:
        key = level.casefold()
        if column.declared.is_exact or level in column.recipe.not_missing:
            return (
                is_label and bool(NO_ANSWER.fullmatch(level)) and bool(column.declared.value_labels)
            )
        if key in _OFTEN_REAL:
            # Beside a "+", a dash is a negative result. As a level, "None" is none of something.
            is_rare = 2 * sizes[level] <= (sum(sizes.values()) - sizes[level]) / (len(sizes) - 1)
            is_real = "+" in sizes or (key == "none" and not is_label)
            return is_rare and sizes[level] == min(sizes.values()) and not is_real
        return key in PLACEHOLDERS or (key != "na" and is_missing(key))

    numbers = {level: value for level in sizes for value in list(readings(level).values())[:1]}
    far = [] if column.declared.is_exact else suspect_numbers(np.array(list(numbers.values())))
    if codes := [level for level in sizes if numbers.get(level) in far or is_suspect(level)]:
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
    strays = np.flatnonzero(rows & column.has_value & np.isnan(column.numbers))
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
        skip = f"Numbers: skip {'that row' if count == 1 else f'those {count:,} rows'}"
        answers = [Answer(skip, {"numeric": [name]})]
        if column.value_count <= MAX_LEVELS:
            title = f"A category with {column.value_count} levels"
            answers.insert(0, Answer(title, {"categorical": [name]}))
        if len(texts) == 1 and (bound := re.fullmatch(r"\D*?(\d+(?:\.\d+)?)\D*", texts[0])):
            merge = {"merge": [Merge(name, texts[0], bound[1])]}
            answers.append(Answer(f"Numbers: read “{texts[0][:20]}” as {bound[1]}", merge))
        yield Question("text-among-numbers", text, tuple(answers))
