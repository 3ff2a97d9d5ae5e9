"""What a setting must say about itself, and the kinds of value that it can have."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Rational, Real
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import numpy as np

from lrviz.core.errors import MAX_WEIGHT, LrvizError, quoted
from lrviz.core.locale import _

Value = TypeVar("Value")
# The parts of the sidebar, from the top.
Section = Literal[
    "Model", "Optimizer", "Learning rate", "Loss and penalty", "Features", "Starting weights"
]


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise LrvizError(f"The {what} must be one of {', '.join(choices)}, not {quoted(value)}.")


def check_whole_number(what: str, value: object, minimum: int, maximum: int) -> None:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not minimum <= int(value) <= maximum
    ):
        raise LrvizError(
            f"The {what} must be a whole number from {minimum:,} to {maximum:,}, "
            f"not {quoted(value)}."
        )


class Number(NamedTuple):
    """Numbers from 0 to `maximum`, or with no maximum, any finite number above 0.

    `noun` is for error messages. `label` is a format for the title of a compared run, and also
    for notes, unless `note` gives a longer phrase.
    """

    noun: str
    label: str
    maximum: float | None = None
    note: Callable[[float], str] | None = None

    def checked(self, _name: str, value: Any) -> object:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if self.maximum is None:
            is_too_large = isinstance(value, Rational) and not value < 10**308  # For a float.
            is_valid = is_number and not is_too_large and 0 < value < math.inf
            wanted = "a finite number above 0"
        else:
            is_valid = is_number and 0 <= value <= self.maximum
            wanted = f"from 0 to {self.maximum:,.7g}"
        if not is_valid:
            raise LrvizError(f"The {self.noun} must be {wanted}, not {quoted(value)}.")
        return value if isinstance(value, int | float | np.number) else float(value)

    def label_of(self, value: float) -> str:
        return _(self.label).format(value)

    def note_of(self, value: float) -> str:
        return self.note(value) if self.note else self.label_of(value)


class WholeNumber(NamedTuple):
    label: str
    minimum: int
    maximum: int

    def checked(self, name: str, value: object) -> object:
        check_whole_number(name.replace("_", " "), value, self.minimum, self.maximum)
        return value

    def label_of(self, value: int) -> str:
        return _(self.label).format(value)

    def note_of(self, value: int) -> str:
        return self.label_of(value)


class Choice(NamedTuple):
    """`title` is for its button, and is empty if it has none. `about` is its help.

    `label` is for the title of a compared run, and also for notes, unless there is a `note`. With
    `is_hidden`, the menu has it, and the sidebar shows its button only while it is chosen.
    """

    title: str
    about: str
    label: str
    note: str = ""
    is_hidden: bool = False
    # What a {} in the label stands for.
    subject: str = ""


@dataclass(frozen=True)
class Choices:
    """A few values. The sidebar shows `caption` above their buttons."""

    options: Mapping[Any, Choice]
    caption: str = ""

    @property
    def are_whole_numbers(self) -> bool:
        return all(type(value) is int for value in self.options)

    def checked(self, name: str, value: Any) -> object:
        if self.are_whole_numbers:
            check_whole_number(name, value, min(self.options), max(self.options))
        if all(isinstance(each, str) for each in self.options):
            check_choice(name, value, self.options)
        elif not ((value is None or np.isscalar(value)) and value in self.options):
            *first, last = map(repr, self.options)
            raise LrvizError(f"{name} must be {', '.join(first)} or {last}, not {quoted(value)}.")
        return value

    def label_of(self, value: object) -> str:
        choice = self.options[value]
        return _(choice.label).format(choice.subject)

    def note_of(self, value: object) -> str:
        return _(self.options[value].note) or self.label_of(value)


class Start(Choices):
    """A named start, or else the initial parameters, row by row."""

    def checked(self, _name: str, value: Any) -> object:
        if isinstance(value, str):
            check_choice("start", value, self.options)
        elif not all(abs(each) <= MAX_WEIGHT for each in value):
            raise LrvizError(f"Starting weights must be finite and within ±{MAX_WEIGHT:g}.")
        return value


def always(_settings: object) -> bool:
    return True


def never(_settings: object) -> bool:
    return False


@dataclass(frozen=True, kw_only=True)
class Setting(Generic[Value]):
    """The declaration of a setting, from which its flag, argument, control and notes are made.

    `title` names the control, and `about` is its help. With no `section`, users are not offered it.
    `changes_fit` says that the best weights depend on it, so that results carry a note of it.
    `asks_for_descent` says that giving it turns off the exact fit of the command line and Python.
    `restarts` and `applies` are given the Settings: whether a change goes back to step 0, and
    whether the setting has any effect.
    """

    default: Value
    title: str
    about: str
    values: Number | WholeNumber | Choices
    section: Section | None
    changes_fit: bool
    restarts: Callable[[Any], bool]
    applies: Callable[[Any], bool] = always
    asks_for_descent: bool = False
    is_noted: bool = True

    def as_field(self) -> Value:
        return field(default=self.default, metadata={"setting": self})
