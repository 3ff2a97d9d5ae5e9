"""Lists of names and values in messages."""

from collections.abc import Iterable, Sequence


def joined(words: Sequence[str], limit: int) -> str:
    """Return the words as in "a, b and c"."""
    shown = [*words[:limit], *([f"{len(words) - limit:,} more"] if len(words) > limit else [])]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted_values(values: Iterable[object], limit: int = 10) -> str:
    return joined([f"“{str(value)[:30]}”" for value in values], limit)
