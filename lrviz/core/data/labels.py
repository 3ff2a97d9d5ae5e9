"""Grouping the labels that a user gives into named, ordered classes."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import TypeVar

import numpy as np

from lrviz.core.arrays import Ints
from lrviz.core.errors import MAX_CLASSES, LrvizError

# A spreadsheet's #N/A in various languages. Its other errors look like #VALUE! or Err:502.
_NOT_AVAILABLE = "#n/a #nv #n/d #n/b #i/t #н/д #δ/υ #yok #hiányzik #není_k_dispozici"
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[^\W\d][\w/. ]*[!?]|(err|fehler):5\d\d")
MISSING_WORDS = frozenset(["", "na", "n/a", "nan", "?", *_NOT_AVAILABLE.split()])
NOT_A_MEASUREMENT = "The label must be a column of classes, not a measurement."
MISSING, LEFT_OUT = -1, -2
# East Asian keyboards type full-width forms of the ASCII characters.
FULL_WIDTH_TO_ASCII = {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}
Label = TypeVar("Label")


def _as_number(name: str) -> float | None:
    try:
        # Python reads "1_0" as ten, which no user means.
        number = math.nan if "_" in name else float(name.replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def spelling(label: object) -> str:
    """Return a label as text, with its Unicode form and whitespace normalised."""
    return " ".join(unicodedata.normalize("NFC", str(label)).split())


def class_name(label: object) -> str:
    """Return a label as a class name. Numbers take their shortest spelling, so 1.0 is "1"."""
    name = spelling(label)
    number = _as_number(name)
    if number is None or abs(number) >= 2**53:
        return name
    return str(int(number)) if number.is_integer() else repr(number)


def label_key(label: object) -> str:
    """Return a key that is equal for labels of the same class."""
    return class_name(str(label).translate(FULL_WIDTH_TO_ASCII)).casefold()


def is_missing(label: object) -> bool:
    is_missing_date = not isinstance(label, str) and str(label) == "NaT"
    is_pandas_missing = is_missing_date or str(label) == "<NA>"
    if label is None or is_pandas_missing:
        return True
    key = label_key(label)
    return key in MISSING_WORDS or bool(_SPREADSHEET_ERROR.fullmatch(key))


def _in_order(names: Iterable[str]) -> list[str]:
    """Sort numbers by value, followed by words in alphabetical order."""

    def rank(name: str) -> tuple[bool, float, str]:
        number = _as_number(name)
        letters = name.translate(FULL_WIDTH_TO_ASCII).casefold()
        return number is None, number or 0.0, unicodedata.normalize("NFD", letters)

    return sorted(names, key=rank)


def _listed(names: Sequence[str]) -> str:
    shown = ", ".join(name[:30] for name in names[:MAX_CLASSES])
    return shown + (", …" if len(names) > MAX_CLASSES else "")


@dataclass(frozen=True, eq=False)
class Classes:
    """The classes found in some labels.

    `values` has each class's label as the user first gave it. `index` has a class index, MISSING
    or LEFT_OUT for each row. `merges` has the spellings of each class that has more than one.
    """

    names: tuple[str, ...]
    values: tuple[object, ...]
    index: Ints
    merges: tuple[tuple[str, ...], ...]

    @property
    def merge_message(self) -> str:
        """A warning about the merged spellings, or "" if none were merged."""
        if not self.merges:
            return ""
        groups = "; ".join(
            " and ".join(f"“{name[:30]}”" for name in group[:MAX_CLASSES]) for group in self.merges
        )
        return (
            f"Labels that differ only in spelling were read as one class: {groups}. "
            "To keep them apart, choose each spelling as a class."
        )


def group_labels(labels: Iterable[Label], apart: Collection[str] = ()) -> dict[str, list[Label]]:
    """Map each class name, in order, to its distinct labels. Missing labels are dropped.

    Labels whose key is in `apart` make one class for each spelling.
    """
    names: dict[str, str] = {}
    groups: dict[str, list[Label]] = {}
    for label in dict.fromkeys(labels):
        if not is_missing(label):
            key = label_key(label)
            name = spelling(label) if key in apart else names.setdefault(key, class_name(label))
            groups.setdefault(name, []).append(label)
    return {name: groups[name] for name in _in_order(groups)}


def spellings(labels: Iterable[object]) -> tuple[str, ...]:
    """Return the distinct spellings. Full-width characters count as their ASCII forms."""
    distinct = {spelling(label).translate(FULL_WIDTH_TO_ASCII): spelling(label) for label in labels}
    return tuple(distinct.values())


def keys_named_apart(wanted: Iterable[object]) -> set[str]:
    """Return the keys for which `wanted` has more than one spelling."""
    counts = Counter(map(label_key, spellings(wanted)))
    return {key for key, count in counts.items() if count > 1}


def find_classes(
    labels: Sequence[object],
    wanted: Sequence[object] | None = None,
    apart: Collection[str] = (),
    limit: int = MAX_CLASSES,
) -> Classes:
    """Group labels into classes. `wanted` keeps only those classes, in that order.

    Spellings stay apart if `wanted` lists them separately, or their key is in `apart`.
    """
    apart = {*apart, *keys_named_apart(wanted or ())}
    groups = group_labels(labels, apart)
    names = list(groups)
    if wanted is not None:
        name_of = {label_key(name): name for name in groups}
        found = [
            spelling(label) if label_key(label) in apart else name_of.get(label_key(label), "")
            for label in wanted
        ]
        for label, name in zip(wanted, found, strict=True):
            if name not in groups:
                raise LrvizError(f"No point has the label “{label}”. Found: {_listed(names)}.")
        names = found
        if len(set(names)) < len(names):
            raise LrvizError("The list of classes names one class twice.")
    if len(names) > limit:
        raise LrvizError(
            f"The labels have {len(names):,} different values ({_listed(names)}), and the limit is "
            f"{limit} classes. {NOT_A_MEASUREMENT}"
        )

    position = {name: index for index, name in enumerate(names)}
    index_of = {
        label: position.get(name, LEFT_OUT) for name, group in groups.items() for label in group
    }
    index = np.fromiter(map(index_of.get, labels, repeat(MISSING)), np.intp, len(labels))
    merges = tuple(each for name in names if len(each := spellings(groups[name])) > 1)
    return Classes(tuple(names), tuple(groups[name][0] for name in names), index, merges)
