"""Progress reports and cancellation for long computations."""

from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from typing import TypeVar

# A callback that receives the fraction done, from 0 to 1. It may raise Cancelled.
Progress = Callable[[float], None]
Item = TypeVar("Item")


class Cancelled(Exception):
    """Raised to stop a computation whose result is no longer wanted."""


def no_progress(share: float) -> None:
    """Ignore a progress report."""


_cancel_check: ContextVar[Callable[[bool], object]] = ContextVar(
    "cancel_check", default=lambda _: None
)


def check_cancelled(is_in_numpy: bool = False) -> None:
    """Let this thread yield to the window, or raise Cancelled. Long loops must call this.

    A loop that `is_in_numpy` spends its time in long calls that release the GIL, so the window
    can draw on another core meanwhile.
    """
    _cancel_check.get()(is_in_numpy)


def set_cancel_check(pause: Callable[[bool], object]) -> None:
    """Set the function that `check_cancelled` calls on this thread. It may raise Cancelled."""
    _cancel_check.set(pause)


def part_of(progress: Progress, start: float, stop: float) -> Progress:
    return lambda share: progress(start + share * (stop - start))


def with_progress(items: Collection[Item], progress: Progress) -> Iterator[Item]:
    """Yield the items, and report progress up to about 1,000 times."""
    every = len(items) // 1000 + 1
    for count, item in enumerate(items):
        if count % every == 0:
            progress(count / len(items))
        yield item
