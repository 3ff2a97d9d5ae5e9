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


_cancel_check: ContextVar[Callable[[], object]] = ContextVar("cancel_check", default=lambda: None)


def check_cancelled() -> None:
    """Let this thread yield to the window, or raise Cancelled. Long loops must call this."""
    _cancel_check.get()()


def set_cancel_check(pause: Callable[[], object]) -> None:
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
