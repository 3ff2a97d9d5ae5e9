"""A question about a table, and its answers as options."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lrviz.core.errors import LrvizError
from lrviz.io.tables.columns import Column
from lrviz.io.tables.options import ColumnName, Merge, Missing


@dataclass(frozen=True)
class Answer:
    """One reading of the table, and the data options that choose it. Lists are added to."""

    title: str
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    """A doubt about a table. Its text names the column and the values."""

    code: str
    text: str
    answers: tuple[Answer, ...]


def name_for_options(column: Column, columns: Sequence[Column]) -> ColumnName:
    """Return the column's name, or its number if the name would not identify it."""
    is_unique = sum(each.name == column.name for each in columns) == 1
    is_typable = is_unique and re.fullmatch(r"[^-=][^=]*", column.name)
    return column.name if is_typable else column.number


def as_is(title: str, code: str) -> Answer:
    return Answer(title, {"as_is": [code]})


def _words(item: object) -> list[str]:
    if isinstance(item, Missing):
        return [f"{item.column}={item.value}"]
    return list(map(str, item if isinstance(item, Merge) else [item]))


def as_flags(options: Mapping[str, Any]) -> str:
    """Write options as they are typed on the command line, in any shell."""

    def flags() -> Iterator[str]:
        for name, value in options.items():
            for item in value if isinstance(value, list) else [value]:
                yield f"--{name.replace('_', '-')}"
                for word in _words(item):
                    yield word if re.fullmatch(r"[\w.+=-]+", word) else f'"{word}"'

    return " ".join(flags())


def as_keywords(options: Mapping[str, Any]) -> str:
    """Write options as they are given in Python."""

    def argument(name: str, value: Any) -> object:
        if name not in ("missing", "merge"):
            return value[0] if isinstance(value, list) and len(value) == 1 else value
        if name == "missing":
            return {value[0].column: [each.value for each in value]}
        return {value[0].column: {each.value: each.into for each in value}}

    return ", ".join(f"{name}={argument(name, value)!r}" for name, value in options.items())


def questions_text(questions: Sequence[Question], write: Callable[[Mapping[str, Any]], str]) -> str:
    lines = [
        "The data can be read in more than one way. Try again with an answer to each question."
    ]
    for question in questions:
        lines += ["", question.text]
        for answer in question.answers:
            lines.append(
                f"  {answer.title}: {write(answer.options)}"
                if answer.options
                else f"  {answer.title}."
            )
    return "\n".join(lines)


class OpenQuestions(LrvizError):
    """Raised in place of a fit that may be wrong. The message gives the answers as flags."""

    def __init__(self, questions: Sequence[Question]) -> None:
        super().__init__(questions_text(questions, as_flags))
        self.questions = tuple(questions)
