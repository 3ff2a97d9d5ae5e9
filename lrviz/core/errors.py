"""The exception for errors that the user can correct, and the limits that cause some of them."""

from collections.abc import Iterator
from contextlib import contextmanager

MAX_CLASSES = 10
MAX_POINTS = 2_000_000
# A point with a count stands for that many cases. Totals up to this are exact in float64.
MAX_CASES = 10**15
MAX_TERMS = 256
MAX_DESIGN_CELLS = 60_000_000
# The most cells that are read from a table. It leaves room for columns that are not features.
MAX_TABLE_CELLS = 75_000_000
MAX_COLUMNS = 1000
MAX_STEPS = 10_000_000
MAX_FILE_BYTES = 500_000_000

# Together these keep z = wᵀx, ‖w‖² and every loss inside float64.
MAX_FEATURE = 1e100
MAX_WEIGHT = 1e150
MAX_PENALTY = 1e6


class LrvizError(Exception):
    """Raised when lrviz cannot do what was asked. The message is written for the user."""


def quoted(value: object) -> str:
    """Return the repr of a value that the user gave, shortened to fit in a message."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to write an integer of thousands of digits.
        return "a number of that size"
    return text if len(text) <= 60 else f"{text[:60]}…"


@contextmanager
def error_prefix(preface: str) -> Iterator[None]:
    """Add `preface` to the start of the message of any LrvizError raised in the block."""
    try:
        yield
    except LrvizError as error:
        raise LrvizError(f"{preface} {error}") from error
