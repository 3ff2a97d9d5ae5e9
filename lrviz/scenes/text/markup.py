"""The markup of a lesson's text: formulas, live values, bold words, bullets and links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from lrviz.core.errors import LrvizError
from lrviz.scenes.drawing.spans import Span, prose, shortened
from lrviz.scenes.text.formulas import LIVE, Formula, Lookup, typeset, with_live_values
from lrviz.scenes.text.spoken_math import as_plain_text

# This follows Pandoc's rule, so that "$5 or $10" is not read as a formula.
INLINE = re.compile(r"(?<!\\)\$(?!\s)([^$\n]+)(?<![\s\\])\$(?!\d)")
# A link is [words](address), or a web address alone.
LINK = re.compile(
    r"(?<!\\)\[(?P<words>[^\[\]\n]+)\]\((?P<url>(?:[A-Za-z][\w+.-]+:|www\.)(?:[^\s()]|\([^\s()]*\))+)\)"
    r"|(?P<bare>(?<![A-Za-z])https?://[A-Za-z0-9](?:(?!\[\[|\*\*)[!#%-;=?-~])*(?<![.,;:!?)\]'*]))"
)
_MATHEMATICS = re.compile(f"{INLINE.pattern}|{LIVE.pattern}")
_MARKUP = re.compile(f"{_MATHEMATICS.pattern}|{LINK.pattern}")
# A backslash keeps a dollar sign, a dash or a bracket from being read as markup.
_ESCAPE = re.compile(r"(?m)\\(?=\$|\[[^\[\]\n]+\]\()|^\\(?=- )")
BULLET = Span("•\u00a0")
_BOLD = re.compile(r"\*\*(?=\S)([^*\n]+)(?<=\S)\*\*")

Piece = Span | Formula


@dataclass(frozen=True)
class Caption:
    """The text of a lesson page. `text` and `question` may hold $formulas$ and [[live values]]."""

    text: str = ""
    question: str = ""
    formulas: tuple[str, ...] = ()

    def spoken(self, lookup: Lookup) -> str:
        """Return the text for a screen reader, with each formula as one line of plain text."""
        formulas = (f"${source.strip().strip('$')}$" for source in self.formulas)
        whole = "\n".join(filter(None, [self.text, *formulas, self.question]))
        whole = LINK.sub(lambda link: link["words"] or link[0], "".join(_split_at_bold(whole)))
        return with_live_values(without_latex(whole), lookup)


def without_latex(text: str) -> str:
    return unescaped(INLINE.sub(lambda match: as_plain_text(match[1]), text))


def unescaped(text: str) -> str:
    return _ESCAPE.sub("", text)


def quotable(line: str) -> str:
    """Escape the dollar signs that begin no formula, so that they pair up with no others."""
    return re.sub(rf"{INLINE.pattern}|(?<!\\)\$", lambda sign: sign[0] if sign[1] else "\\$", line)


class Recap(NamedTuple):
    """A question, in a caption's format, and its result, in that of `line_pieces`."""

    question: str
    result: str


def word_pieces(text: str, style: Literal["plain", "bold"] = "plain") -> Iterator[Piece]:
    for word in re.findall(r"\n|[^\S\n\u00a0]+|[\S\u00a0]+", text):
        if word.isspace() and "\u00a0" not in word:
            yield Span(word if word == "\n" else " ")
        else:
            yield prose(word)[0]._replace(style=style)


def _split_at_bold(text: str) -> list[str]:
    """Return parts that are plain and bold in turn. Asterisks inside a formula do not count."""
    masked = _MARKUP.sub(lambda match: "x" * len(match[0]), text)
    edges = [
        edge
        for match in _BOLD.finditer(masked)
        for edge in (match.start(), *match.span(1), match.end())
    ]
    return [text[a:b] for a, b in zip([0, *edges[1::2]], [*edges[::2], None], strict=True)]


def _link_pieces(link: re.Match[str]) -> Iterator[Piece]:
    url = link["url"] or link["bare"]
    if not re.match(r"https?://[^/]|mailto:", url, re.IGNORECASE):
        raise LrvizError(
            f"The link “{shortened(url, 40)}” must begin with http://, https:// or mailto:."
        )
    for word in re.findall(r"\s|\S+", link["words"] or url):
        yield prose(word)[0]._replace(url=url)


def _marked_up(
    text: str, markup: re.Pattern[str], style: Literal["plain", "bold"], lookup: Lookup
) -> Iterator[Piece]:
    start = 0
    for match in (*markup.finditer(text), None):
        words = text[start : match.start() if match else None]
        yield from word_pieces(unescaped(words), style)
        if match:
            start = match.end()
            if match.lastgroup:  # Only the groups of a link have names.
                yield from _link_pieces(match)
            else:
                yield typeset(match[1] or match[0], lookup, is_inline=True)


def pieces(text: str, lookup: Lookup) -> Iterator[Piece]:
    """Split text into words, single spaces, line breaks and formulas."""
    # Indentation is kept as spaces that do not break.
    text = re.sub(r"(?m)^ +", lambda indent: "\u00a0" * len(indent[0]), text)
    for number, line in enumerate(text.split("\n")):
        if number:
            yield Span("\n")
        if line.startswith("- "):
            yield BULLET
        for index, part in enumerate(_split_at_bold(line.removeprefix("- "))):
            yield from _marked_up(part, _MARKUP, "bold" if index % 2 else "plain", lookup)


def _no_live_value(name: str, _decimals: int | None) -> str:
    raise LrvizError(f"A title or a choice cannot have a live value such as [[{name}]].")


def line_pieces(text: str, style: Literal["plain", "bold"] = "plain") -> list[Piece]:
    """Split a title or a choice, whose only markup is $LaTeX$."""
    return [*_marked_up(text.replace("\n", " "), INLINE, style, _no_live_value)]
