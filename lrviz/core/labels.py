"""From the labels that a user gives to named, ordered classes."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lrviz.core.arrays import Ints
from lrviz.core.errors import MAX_CLASSES, LrvizError

_SHEET_ERRORS = "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc!"
MISSING_WORDS = frozenset(["", "na", "n/a", "nan", "?", *_SHEET_ERRORS.split()])
MISSING, LEFT_OUT = -1, -2


def _as_number(name: str) -> float | None:
    try:
        # Python reads "1_0" as ten, which no user means.
        number = math.nan if "_" in name else float(name.replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def class_name(label: object) -> str:
    """A label as text. Numbers take their shortest spelling, so 1.0 is "1"."""
    name = unicodedata.normalize("NFC", str(label)).strip()
    number = _as_number(name)
    if number is None or abs(number) >= 2**53:
        return name
    return str(int(number)) if number.is_integer() else repr(number)


def label_key(label: object) -> str:
    """Labels with equal keys are one class."""
    return class_name(label).casefold()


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


def find_classes(labels: Sequence[object], wanted: Sequence[object] | None = None) -> Classes:
    """Group labels into classes. `wanted` keeps only those classes, in that order."""
    distinct = dict.fromkeys(labels)
    first_seen: dict[str, object] = {}
    for label in distinct:
        if not is_missing(label):
            first_seen.setdefault(label_key(label), label)
    found = _in_order(class_name(label) for label in first_seen.values())

    if wanted is None:
        keys = [label_key(name) for name in found]
    else:
        keys = [label_key(label) for label in wanted]
        if len(set(keys)) < len(keys):
            raise LrvizError("The list of classes names one class twice.")
        for key, label in zip(keys, wanted, strict=True):
            if key not in first_seen:
                raise LrvizError(f"No point has the label “{label}”. Found: {_listed(found)}.")
    if len(keys) > MAX_CLASSES:
        raise LrvizError(
            f"The labels have {len(keys):,} different values ({_listed(found)}), and the limit is "
            f"{MAX_CLASSES} classes. A label says which class, not how much."
        )

    position = {key: index for index, key in enumerate(keys)}
    index_of = {
        label: MISSING if is_missing(label) else position.get(label_key(label), LEFT_OUT)
        for label in distinct
    }
    values = tuple(first_seen[key] for key in keys)
    index = np.fromiter(map(index_of.__getitem__, labels), np.intp, len(labels))
    return Classes(tuple(class_name(value) for value in values), values, index)
