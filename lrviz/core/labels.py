"""From the labels that a user gives to named, ordered classes."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import TypeVar

import numpy as np

from lrviz.core.arrays import Ints
from lrviz.core.errors import MAX_CLASSES, LrvizError

_SHEET_ERRORS = "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc!"
MISSING_WORDS = frozenset(["", "na", "n/a", "nan", "?", *_SHEET_ERRORS.split()])
MISSING, LEFT_OUT = -1, -2
# East Asian keyboards type full-width twins of the ASCII characters.
NARROWED = {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}
Label = TypeVar("Label")


def _as_number(name: str) -> float | None:
    try:
        # Python reads "1_0" as ten, which no user means.
        number = math.nan if "_" in name else float(name.replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def class_name(label: object) -> str:
    """A label as text. Numbers take their shortest spelling, so 1.0 is "1"."""
    name = " ".join(unicodedata.normalize("NFC", str(label)).split())
    number = _as_number(name)
    if number is None or abs(number) >= 2**53:
        return name
    return str(int(number)) if number.is_integer() else repr(number)


def label_key(label: object) -> str:
    """Labels with equal keys are one class."""
    return class_name(str(label).translate(NARROWED)).casefold()


def is_missing(label: object) -> bool:
    return label is None or label_key(label) in MISSING_WORDS or str(label) == "<NA>"


def _in_order(names: Iterable[str]) -> list[str]:
    """Numbers by value, then words alphabetically."""

    def rank(name: str) -> tuple[bool, float, str]:
        number = _as_number(name)
        return number is None, number or 0.0, unicodedata.normalize("NFD", name.casefold())

    return sorted(names, key=rank)


def _listed(names: Sequence[str]) -> str:
    shown = ", ".join(name[:30] for name in names[:MAX_CLASSES])
    return shown + (", …" if len(names) > MAX_CLASSES else "")


@dataclass(frozen=True, eq=False)
class Classes:
    """Class names, each as the user first gave it, and a class index, MISSING or LEFT_OUT a row."""

    names: tuple[str, ...]
    values: tuple[object, ...]
    index: Ints


def group_labels(labels: Iterable[Label]) -> dict[str, list[Label]]:
    """Each class's name, in order, with the ways that its label was given. Missing ones go."""
    groups: dict[str, list[Label]] = {}
    for label in dict.fromkeys(labels):
        if not is_missing(label):
            groups.setdefault(label_key(label), []).append(label)
    named = {class_name(group[0]): group for group in groups.values()}
    return {name: named[name] for name in _in_order(named)}


def find_classes(labels: Sequence[object], wanted: Sequence[object] | None = None) -> Classes:
    """Group labels into classes. `wanted` keeps only those classes, in that order."""
    groups = group_labels(labels)
    names = list(groups)
    if wanted is not None:
        name_of = {label_key(name): name for name in groups}
        for label in wanted:
            if label_key(label) not in name_of:
                raise LrvizError(f"No point has the label “{label}”. Found: {_listed(names)}.")
        names = [name_of[label_key(label)] for label in wanted]
        if len(set(names)) < len(names):
            raise LrvizError("The list of classes names one class twice.")
    if len(names) > MAX_CLASSES:
        raise LrvizError(
            f"The labels have {len(names):,} different values ({_listed(names)}), and the limit is "
            f"{MAX_CLASSES} classes. A label says which class, not how much."
        )

    position = {name: index for index, name in enumerate(names)}
    index_of = {
        label: position.get(name, LEFT_OUT) for name, group in groups.items() for label in group
    }
    index = np.fromiter(map(index_of.get, labels, repeat(MISSING)), np.intp, len(labels))
    return Classes(tuple(names), tuple(groups[name][0] for name in names), index)
