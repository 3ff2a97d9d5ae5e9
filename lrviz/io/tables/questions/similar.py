"""Questions about classes or levels that may be spellings of one another."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import combinations

from lrviz.core.data.labels import label_key
from lrviz.io.tables.columns import Column
from lrviz.io.tables.options import ColumnName, Merge
from lrviz.io.tables.questions.question import Answer, Question, as_is
from lrviz.io.tables.wording import joined

CODE = "similar-labels"
MAX_LEVELS_COMPARED = 40
MAX_QUESTIONS = 3
_ABBREVIATIONS = {"y": "yes", "n": "no", "m": "male", "f": "female", "t": "true"}


def _letters(name: str) -> str:
    """Remove case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name[:99].casefold())))


def _is_typo_of(rare: str, common: str, level_count: int) -> bool:
    """Whether one letter is added, dropped, changed or swapped."""
    # Short words and Roman numerals differ on purpose, as in "Class A" and "Stage III".
    words, others = (
        re.findall(r"\b(?![ivx]+\b)[^\W\d_]{3,}", name.casefold()) for name in (rare, common)
    )
    if words == others or (rare.isupper() and common.isupper() and level_count > 3):
        return False
    if any(unicodedata.east_asian_width(letter) == "W" for letter in rare):
        return False  # One such character is a whole word, such as "not".
    rare, common = _letters(rare), _letters(common)
    if f"a{common}" == rare or f"a{rare}" == common:
        return False  # Such as "typical" and "atypical".
    is_changed = len(rare) == len(common) and sorted(rare) != sorted(common)
    if is_changed and len(rare) <= 4 and level_count > 3:
        return False  # Such as "Jun" and "Jul", or "Iran" and "Iraq".
    shared = sum(block.size for block in SequenceMatcher(None, rare, common).get_matching_blocks())
    return shared >= max(len(rare), len(common), 3) - 1


def _may_be_one(rare: str, common: str, sizes: Mapping[str, int]) -> bool:
    # Signs and digits tell values apart on purpose: A+ and A-, or 1.5 and 15.
    if _letters(rare) == _letters(common):
        return not any(re.search(r"\d|[-+−]$|^\W", name) for name in (rare, common))
    short, long = sorted((rare.casefold(), common.casefold()), key=len)
    if _ABBREVIATIONS.get(short) == long:
        return True
    is_scarce = 2 * sizes[rare] <= sizes[common] and sizes[rare] <= max(1, sizes[common] / 10)
    if not is_scarce or re.findall(r"\d", rare) != re.findall(r"\d", common):
        return False
    return _is_typo_of(rare, common, len(sizes))


def ask_about_spellings(
    column: Column, name: ColumnName, sizes: Mapping[str, int]
) -> Iterator[Question]:
    """Ask about values that are spelt alike. `sizes` has the rows of each."""
    if column.declared.is_exact:
        return
    by_size = sorted(sizes, key=sizes.__getitem__, reverse=True)
    by_key: dict[str, list[str]] = {}
    for level in by_size:
        by_key.setdefault(label_key(level), []).append(level)
    groups = [same for same in by_key.values() if len(same) > 1]
    if len(sizes) <= MAX_LEVELS_COMPARED:
        firsts = [same[0] for same in by_key.values()]
        groups += [[a, b] for a, b in combinations(firsts, 2) if _may_be_one(b, a, sizes)]
    for common, *others in groups[:MAX_QUESTIONS]:
        shown = [f"“{level[:30]}” ({sizes[level]:,})" for level in (common, *others)]
        text = f"Are {joined(shown, 5)} in {column.title} the same?"
        merges = [Merge(name, other, common) for other in others]
        yes = Answer(f"Yes, read as “{common[:30]}”", {"merge": merges})
        yield Question(CODE, text, (yes, as_is("No, keep them apart", CODE)))
