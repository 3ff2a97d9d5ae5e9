"""The kinds of answer that a question can take, and how each is checked.

An answer is checked against the model at the end of the next page, which explains it, or of the
question's own answer page.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lrviz.core.errors import LrvizError
from lrviz.core.locale import _
from lrviz.io.json_files import member, names, require
from lrviz.lessons.values import PERCENTAGES, LiveValues
from lrviz.scenes.drawing.spans import exact, number, shortened
from lrviz.scenes.text.markup import line_pieces, quotable, without_latex

MAX_CHOICES, MAX_CHOICE_LENGTH, MAX_CHOICE_SOURCE = 4, 40, 200
DEFAULT_TOLERANCE = 0.1
KEYS = "choices", "right", "conditions", "value", "probability", "within"
_OPERAND = r"-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e-?[0-9]+)?|[a-z][\w.]*"
_CONDITION = re.compile(rf"\s*(?:{_OPERAND})(?:\s*[<>]\s*(?:{_OPERAND}))+\s*")
# What the user answered: the index of a choice, a number, or the features at a click.
Response = int | float | tuple[float, ...]


class BeforeAndAfter(NamedTuple):
    """The live values of the page that asks a question, and of the page that answers it."""

    before: LiveValues
    after: LiveValues

    def number(self, name: str) -> float:
        """Return a live value of the answering page or, with "before.", of the asking page."""
        values = self.before if name.startswith("before.") else self.after
        if (found := values.number(name.removeprefix("before."))) is None:
            page = "this" if values is self.before else "the next"
            raise LrvizError(f"[[{name}]] has no value on {page} page.")
        return found

    def holds(self, condition: str) -> bool:
        """Evaluate a condition such as "0 < w1 < before.w1". An empty one always holds."""
        if not condition.strip():
            return True
        if not _CONDITION.fullmatch(condition):
            raise LrvizError(
                f"Write “{shortened(condition, 40)}” as a comparison with < or >, such as w1 > 0."
            )
        sides = re.findall(_OPERAND, condition)
        values = [self.number(side) if side[0].isalpha() else float(side) for side in sides]
        comparisons = zip(pairwise(values), re.findall("[<>]", condition), strict=True)
        return all(a < b if sign == "<" else a > b for (a, b), sign in comparisons)


def _is_near(value: float, right: float, within: float) -> bool:
    return abs(value - right) <= within * (1 + 1e-9)  # In floating point, 0.8 − 0.7 > 0.1.


def _verdict(is_right: bool) -> str:
    return _("✓ Correct.") if is_right else _("✗ Not correct.")


@dataclass(frozen=True)
class ChoiceAnswer:
    """An answer that is one of a few choices.

    With `conditions`, the right choice is the first whose condition the model meets. Without them
    it is number `right`, which counts from 1 as in the file.
    """

    choices: tuple[str, ...]
    right: int = 1
    conditions: tuple[str, ...] = ()

    @property
    def printed_prompt(self) -> tuple[str, ...]:
        return tuple(f"({chr(ord('a') + i)}) {text}" for i, text in enumerate(self.choices))

    def right_index(self, pages: BeforeAndAfter) -> int:
        if not self.conditions:
            return self.right - 1
        holding = [pages.holds(condition) for condition in self.conditions]
        if not any(holding):
            raise LrvizError("The model meets none of the conditions.")
        return holding.index(True)

    def result(self, response: Response | None, pages: BeforeAndAfter) -> str:
        right = self.right_index(pages)
        answer = _("Answer: “{choice}”").format(choice=quotable(self.choices[right]))
        if not isinstance(response, int):
            return answer
        if response == right:
            return f"{_verdict(True)} {answer}"
        chosen = _("You chose “{choice}”.").format(choice=quotable(self.choices[response]))
        return f"{_verdict(False)} {chosen} {answer}"


@dataclass(frozen=True)
class NumberAnswer:
    """An answer that is the live value called `value`, give or take `within`."""

    value: str
    within: float = DEFAULT_TOLERANCE

    @property
    def printed_prompt(self) -> tuple[str, ...]:
        return (_("Answer with a number."),)

    @property
    def is_percentage(self) -> bool:
        return self.value.rpartition(".")[2] in PERCENTAGES

    def written(self, right: float) -> str:
        if right.is_integer():  # Such as a count.
            return number(right, 0)
        # Show two digits of the tolerance, and at least two of the value.
        return number(right, 1 - int(np.floor(np.log10(min(self.within, abs(right))))))

    def result(self, response: Response | None, pages: BeforeAndAfter) -> str:
        right = pages.number(self.value)
        written = self.written(right)
        if response is None or isinstance(response, tuple):
            return _("Answer: {number}").format(number=written)
        verdict = _verdict(_is_near(response, right, self.within))
        said = _("You said {said}, and it is {number}.")
        return f"{verdict} {said.format(said=exact(response), number=written)}"


@dataclass(frozen=True)
class ClickAnswer:
    """An answer that is any place where the model gives `probability`, give or take `within`."""

    probability: float = 0.5
    within: float = DEFAULT_TOLERANCE

    @property
    def printed_prompt(self) -> tuple[str, ...]:
        return (_("Mark your answer on the data plot."),)

    def result(self, response: Response | None, pages: BeforeAndAfter) -> str:
        found = pages.after.probability_at(response) if isinstance(response, tuple) else None
        target = exact(self.probability)
        if found is None:
            return _("Answer: where ŷ = {target}").format(target=target)
        verdict = _verdict(_is_near(found, self.probability, self.within))
        reached = _("At your cross ŷ = {found}, and the target is {target}.")
        return f"{verdict} {reached.format(found=number(found, 2), target=target)}"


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
        conditions = names(block, "conditions", 0, 100) if "conditions" in block else ()
        right = 1 if conditions and "right" not in block else member(block, "right", int)
        return ChoiceAnswer(names(block, "choices", 0, 100), right, conditions)
    if isinstance(block, dict) and block.keys() & {"value", "probability"}:
        within = _number(block, "within", DEFAULT_TOLERANCE, 1e-6, 1e9)
        if "value" in block:
            return NumberAnswer(member(block, "value", str), within)
        return ClickAnswer(_number(block, "probability", 0.5, 0, 1), within)
    raise LrvizError('It must be an object with "choices", a "value" or a "probability".')


def check_choices(answer: ChoiceAnswer) -> None:
    if not 2 <= len(answer.choices) <= MAX_CHOICES:
        raise LrvizError(f"Give 2 to {MAX_CHOICES} choices.")
    for choice in answer.choices:
        if (
            len(choice) > MAX_CHOICE_SOURCE
            or not 0 < len(without_latex(choice)) <= MAX_CHOICE_LENGTH
        ):
            raise LrvizError(f"A choice can have 1 to {MAX_CHOICE_LENGTH} characters.")
        line_pieces(choice)
    if not 1 <= answer.right <= len(answer.choices):
        raise LrvizError(f"The right choice must be from 1 to {len(answer.choices)}.")
    if answer.conditions and len(answer.conditions) != len(answer.choices):
        raise LrvizError(
            "Give one condition for each choice. In the editor, put a semicolon between them. "
            "An empty condition always holds."
        )
