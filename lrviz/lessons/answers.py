"""The kinds of answer that a question can take, and how each is checked.

A number or a click is checked against the model at the end of the next page, which explains it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lrviz.core.errors import LrvizError
from lrviz.io.json_files import member, names, require
from lrviz.lessons.values import LiveValues
from lrviz.scenes.drawing.spans import exact, number

MAX_CHOICES, MAX_CHOICE_LENGTH = 4, 40
DEFAULT_TOLERANCE = 0.1
KEYS = "choices", "right", "value", "probability", "within"
# What the user answered: the index of a choice, a number, or the features at a click.
Response = int | float | tuple[float, ...]


def _verdict(is_right: bool) -> str:
    return "✓ Correct" if is_right else "✗ Not correct"


@dataclass(frozen=True)
class ChoiceAnswer:
    """An answer that is one of a few choices. `right` counts from 1, as in the file."""

    choices: tuple[str, ...]
    right: int

    @property
    def printed_prompt(self) -> tuple[str, ...]:
        return tuple(f"({chr(ord('a') + i)}) {text}" for i, text in enumerate(self.choices))

    def result(self, response: Response | None, _values: LiveValues) -> str:
        answer = f"Answer: “{self.choices[self.right - 1]}”"
        if not isinstance(response, int):
            return answer
        if response == self.right - 1:
            return f"{_verdict(True)}. {answer}"
        return f"{_verdict(False)}: you chose “{self.choices[response]}”. {answer}"


@dataclass(frozen=True)
class NumberAnswer:
    """An answer that is the live value called `value`, give or take `within`."""

    value: str
    within: float = DEFAULT_TOLERANCE
    printed_prompt = ("Answer with a number.",)

    def result(self, response: Response | None, values: LiveValues) -> str:
        right = values.number(self.value)
        if right is None:
            raise LrvizError(f"[[{self.value}]] has no value on the next page.")
        written = number(right, max(0, 1 - int(np.floor(np.log10(self.within)))))
        if response is None or isinstance(response, tuple):
            return f"Answer: {written}"
        verdict = _verdict(abs(response - right) <= self.within)
        return f"{verdict}: you said {exact(response)}, and it is {written}."


@dataclass(frozen=True)
class ClickAnswer:
    """An answer that is any place where the model gives `probability`, give or take `within`."""

    probability: float = 0.5
    within: float = DEFAULT_TOLERANCE
    printed_prompt = ("Mark your answer on the data plot.",)

    def result(self, response: Response | None, values: LiveValues) -> str:
        found = values.probability_at(response) if isinstance(response, tuple) else None
        target = exact(self.probability)
        if found is None:
            return f"Answer: where ŷ = {target}"
        verdict = _verdict(abs(found - self.probability) <= self.within)
        return f"{verdict}: ŷ = {number(found, 2)} at your cross, and the target is {target}."


Answer = ChoiceAnswer | NumberAnswer | ClickAnswer


def _number(block: dict[str, Any], field: str, default: float, low: float, high: float) -> float:
    value = block.get(field, default)
    require(type(value) in (int, float) and low <= value <= high, field)
    return value


def parse_answer(block: object) -> Answer:
    """Read an answer. `check_choices` is separate, so that an unfinished draft can be opened."""
    if isinstance(block, dict) and (unknown := block.keys() - KEYS):
        raise LrvizError(f'It has no key "{min(unknown)[:40]}". Choose from: {", ".join(KEYS)}.')
    if isinstance(block, dict) and "choices" in block:
        return ChoiceAnswer(names(block, "choices", 0, 100), member(block, "right", int))
    if isinstance(block, dict) and block.keys() & {"value", "probability"}:
        within = _number(block, "within", DEFAULT_TOLERANCE, 1e-6, 1e9)
        if "value" in block:
            return NumberAnswer(member(block, "value", str), within)
        return ClickAnswer(_number(block, "probability", 0.5, 0, 1), within)
    raise LrvizError('It must be an object with "choices", a "value" or a "probability".')


def check_choices(answer: ChoiceAnswer) -> None:
    if not 2 <= len(answer.choices) <= MAX_CHOICES:
        raise LrvizError(f"Give 2 to {MAX_CHOICES} choices.")
    if not all(0 < len(choice) <= MAX_CHOICE_LENGTH for choice in answer.choices):
        raise LrvizError(f"A choice can have 1 to {MAX_CHOICE_LENGTH} characters.")
    if not 1 <= answer.right <= len(answer.choices):
        raise LrvizError(f"The right choice must be from 1 to {len(answer.choices)}.")
