"""A question about a table, and its answers as options."""

import re
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lrviz.core.errors import LrvizError
from lrviz.io.tables.columns import Column
from lrviz.io.tables.options import ColumnName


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
    is_unique = [each.source.name for each in columns].count(column.name) == 1
    is_typable = is_unique and re.fullmatch(r"[^-=][^=]*", column.name)
    return column.name if is_typable else column.number


def as_is(title: str, code: str) -> Answer:
    return Answer(title, {"as_is": [code]})


def skip_title(rows: int, opening: str = "Yes,") -> str:
    return f"{opening} skip {'that row' if rows == 1 else f'those {rows:,} rows'}"


def _quoted(word: object) -> str:
    text = str(word)
    if text.startswith("-"):
        text = f" {text}"  # With a space it is not taken for a flag, and values are stripped.
    if re.fullmatch(r"[\w.+=-]+", text):
        return text
    return f'"{text}"' if sys.platform == "win32" else shlex.quote(text)


def as_flags(options: Mapping[str, Any]) -> str:
    """Write options as they are typed on the command line."""
    groups: list[tuple[str, Sequence[object]]] = []
    for name, value in options.items():
        if name == "missing":
            groups += [(name, [f"{column}={code}"]) for column, code in value]
        elif name == "merge":
            groups += [(name, merge) for merge in value]
        else:
            groups.append((name, value if isinstance(value, list) else [value]))
    return " ".join(
        f"--{name.replace('_', '-')} {' '.join(map(_quoted, words))}" for name, words in groups
    )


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
