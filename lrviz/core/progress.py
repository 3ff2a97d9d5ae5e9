"""How long work tells of its progress, and is stopped."""

from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from typing import TypeVar

# Is given the share that is done, from 0 to 1. It may raise Cancelled.
Progress = Callable[[float], None]
Item = TypeVar("Item")


class Cancelled(Exception):
    """The user no longer wants the result."""


def no_progress(share: float) -> None:
    """The Progress of work that nobody waits for."""


_cancel_check: ContextVar[Callable[[], object]] = ContextVar("breath", default=lambda: None)


def check_cancelled() -> None:
    """Long loops call this, so that their thread can give way to the window, or be stopped."""
    _cancel_check.get()()


def set_cancel_check(pause: Callable[[], object]) -> None:
    """What `check_cancelled` does on this thread from now on. It may raise Cancelled."""
    _cancel_check.set(pause)


def part_of(progress: Progress, start: float, stop: float) -> Progress:
    return lambda share: progress(start + share * (stop - start))


def with_progress(items: Collection[Item], progress: Progress) -> Iterator[Item]:
    """The items, with a report for about every thousandth part of them."""
    every = len(items) // 1000 + 1
    for count, item in enumerate(items):
        if count % every == 0:
            progress(count / len(items))
        yield item
