"""Caches that belong to an immutable object, and are freed with it.

Both store only the results of pure functions. Two threads may compute the same result, but
neither can see a wrong or partial one, so no lock is needed.
"""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from lrviz.core.arrays import read_only

Owner = TypeVar("Owner")
Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")


class cached_property(functools.cached_property[Value]):
    """A cached property that takes no lock, and makes an array read-only.

    Python 3.11 holds one lock for all instances, so a paused thread would block the others.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        @functools.wraps(compute)
        def compute_read_only(owner: Any) -> Value:
            value = compute(owner)
            if isinstance(value, np.ndarray):
                read_only(value)
            return value

        super().__init__(compute_read_only)
        self.lock = nullcontext()


def cache_latest(
    function: Callable[Concatenate[Owner, Arguments], Value],
) -> Callable[Concatenate[Owner, Arguments], Value]:
    """Keep the latest result for each first argument, for as long as that argument lives."""
    latest: WeakKeyDictionary[Any, tuple[object, Value]] = WeakKeyDictionary()

    @functools.wraps(function)
    def call(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        entry = latest.get(owner)
        if entry is None or entry[0] != (args, kwargs):
            entry = latest[owner] = (args, kwargs), function(owner, *args, **kwargs)
        return entry[1]

    return call
