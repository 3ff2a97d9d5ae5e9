"""Which spellings are one value, such as Yes and yes, and which may not be, such as CO and Co."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from lrviz.core.data.labels import FULL_WIDTH_TO_ASCII, class_name, label_key, spelling

# In other short words, case often has a meaning: CO and Co, or mM and mm.
SHORT_WORDS = (*"ynmft", "no", "ok", "ja", "si", "sí", "sì", "da", "ne", "ei", "да", "ні")
_GENOTYPE = re.compile(r"(?:(\w)\1+)+")


def exact_key(name: object) -> str:
    """Return a key that ignores only spaces and the Unicode form of the characters."""
    return spelling(name).translate(FULL_WIDTH_TO_ASCII)


def are_one(spellings: Collection[str]) -> bool:
    """Whether spellings that have the same `label_key` certainly mean the same."""
    distinct = set(map(exact_key, spellings))
    if len(distinct) == 1:
        return True
    key = label_key(next(iter(distinct)))
    if len({name.casefold() for name in distinct}) > 1:
        # 1 and 1.0 are one number, but 250.1 and 250.10 may be two codes.
        return key.lstrip("-").isdecimal()
    if sum(map(str.isalpha, key)) <= 2:
        return key in SHORT_WORDS
    words = (word for name in distinct for word in re.findall(r"[^\W\d_]+", name))
    return not _GENOTYPE.fullmatch(key) and all(
        w.isupper() or w[1:] == w[1:].lower() for w in words
    )


def keys_named_apart(wanted: Iterable[object]) -> set[str]:
    """Return the keys for which `wanted` has more than one spelling."""
    counts = Counter(map(label_key, set(map(exact_key, wanted))))
    return {key for key, count in counts.items() if count > 1}


def group_spellings(texts: Iterable[str], apart: Collection[str] = ()) -> dict[str, list[str]]:
    """Map the name of each value to its spellings. It is named by the first of them.

    Spellings are kept apart if they may differ in meaning, or if their `label_key` is in `apart`.
    """
    by_key: dict[str, list[str]] = {}
    for text in dict.fromkeys(texts):
        by_key.setdefault(label_key(text), []).append(text)
    groups: dict[str, list[str]] = {}
    for key, same in by_key.items():
        if key not in apart and (len(same) == 1 or are_one(same)):
            groups[class_name(same[0])] = same
        else:
            for text in same:
                groups.setdefault(exact_key(text), []).append(text)
    return groups


def position_of(names: Sequence[str], wanted: object) -> int | None:
    """Return the index of the name that is spelt as `wanted`, or of the only one like it."""
    for key in (exact_key, label_key):
        if len(found := [k for k, name in enumerate(names) if key(name) == key(wanted)]) == 1:
            return found[0]
    return None
