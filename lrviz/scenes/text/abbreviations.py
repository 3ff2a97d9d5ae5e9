"""Shortening a name so that it still differs from the other names of its kind."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from lrviz.scenes.drawing.spans import Text, as_string, isolated, named, shortened
from lrviz.scenes.text.widths import ems

# A number or a word, with any opening bracket, or else any other character.
_WORD = re.compile(r"[(\[]?(?:(?P<number>\d+(?:[.,]\d+)*)|[^\W\d_]+)|\S")
# A word needs about this many letters to be recognised.
FEW_LETTERS = 3
# The width of the narrowest letters, in ems.
NARROWEST = 0.35


def _shared_length(first: Sequence[str], second: Sequence[str]) -> int:
    differences = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))


@lru_cache(maxsize=32)
def _next_words(names: tuple[str, ...]) -> dict[tuple[str, ...], set[str]]:
    """Return the words that follow each beginning of a name. "" stands for the end."""
    following = defaultdict(set)
    for name in names:
        words = [word[0] for word in _WORD.finditer(name)]
        for index, word in enumerate([*words, ""]):
            following[tuple(words[:index])].add(word)
    return dict(following)


@lru_cache(maxsize=1024)
def _by_importance(name: str, among: tuple[str, ...]) -> tuple[list[int], list[int]]:
    """Return the positions in the name, the most important first, and how many may be kept."""
    words = list(_WORD.finditer(name))
    ranks = [0, *[1] * (FEW_LETTERS - 1), *[len(name) + FEW_LETTERS] * len(name)]

    def promote(start: int, end: int, rank: int) -> None:
        ranks[start:end] = (min(each, rank) for each in ranks[start:end])

    # For each other name, keep the word in which the two first differ.
    following, texts = _next_words(among), tuple(word[0] for word in words)
    for index, word in enumerate(words):
        others = following.get(texts[:index], set()) - {word[0]}
        if others and word["number"]:
            # Part of a number would mislead. The word before says what it counts.
            promote(*word.span(), 0)
            promote(words[max(index - 1, 0)].start(), word.start(), len(name))
            continue
        for shared in {_shared_length(word[0], other or "(") for other in others}:
            fork = min(word.start() + shared, word.end() - 1)
            start = word.start() if shared <= FEW_LETTERS else fork
            promote(start, fork + 1, 0)
            for position in range(fork + 1, word.end()):
                promote(position, position + 1, position - start)
    order = sorted(range(len(name)), key=ranks.__getitem__)
    # The words before numbers are kept whole, or not at all.
    counts = range(ranks.count(0), len(name))
    return order, [n for n in counts if not ranks[order[n - 1]] == ranks[order[n]] == len(name)]


def _with_gaps(name: str, kept: list[int]) -> str:
    """Return the kept characters, with an ellipsis for each gap of more than one."""
    parts, end = [], 0
    for position in (*sorted(kept), len(name)):
        gap = name[end:position]
        parts += [gap if len(gap) <= 1 else "…", name[position : position + 1]]
        end = position + 1
    return re.sub(r"[ ,]*… *", "…", "".join(parts))


@lru_cache(maxsize=4096)
def abbreviated(name: str, among: tuple[str, ...], maximum: int) -> str:
    """Return at most `maximum` characters, or more if the name needs them to differ from the rest.

    For example, "Blood pressure (systolic)" may become "Blood…(systolic)".
    """
    if len(name) <= maximum or not among:
        return shortened(name, maximum)
    order, counts = _by_importance(name, among)
    short = name
    for count in reversed(counts[: max(bisect_right(counts, maximum), 1)]):
        if len(short := _with_gaps(name, order[:count])) <= maximum:
            break
    return short


def short_name(name: str, among: tuple[str, ...], maximum: int) -> str:
    """Return an abbreviated name that can be put in a sentence or a menu."""
    return isolated(abbreviated(name, among, maximum))


def short_string(text: Text, maximum: int) -> str:
    """Join the spans for a menu, with each name abbreviated to `maximum`."""
    return "".join(
        short_name(span.text, span.among, maximum) if span.is_name else span.text for span in text
    )


def in_two_lines(name: str) -> tuple[str, ...]:
    """Break a name between words, as evenly as possible. A single word stays on one line."""
    breaks = (found.start() for found in re.finditer(r"(?<=[ _…*-])\S|(?<=\S)[(\[]", name))
    at = min(breaks, key=lambda each: abs(2 * each - len(name)), default=None)
    return (name,) if at is None else (name[:at].rstrip(), name[at:])


@lru_cache(maxsize=1024)
def name_lines(name: str, among: tuple[str, ...], room: float) -> tuple[str, ...]:
    """Fit a name into one or two lines of `room` ems. It is abbreviated only if it must be."""
    lines: tuple[str, ...] = (name,)
    length = min(len(name), int(2 * room / NARROWEST))
    while max(map(ems, lines)) > room and length > 0:
        lines = in_two_lines(abbreviated(name, among, length))
        length -= 1
    return lines


def title_lines(title: Text, room: float) -> tuple[Text, ...]:
    """Break a title into two lines of about `room` ems: in its name, or else between its spans."""
    *start, last = title
    indent = ems(as_string(tuple(start)))
    if last.among and indent < room / 4:
        first, *rest = map(named, name_lines(last.text, last.among, round(room - indent)))
        return (*start, *first), *rest
    options = ((title[:index], title[index:]) for index in range(1, len(title)))
    return min(options, key=lambda lines: max(ems(as_string(x)) for x in lines), default=(title,))
