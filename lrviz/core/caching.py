"""A cached property for values that several threads may ask for."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """As in Python 3.12. Before, its lock on all instances let a resting thread halt others."""

    def __init__(self, work: Callable[[Any], Value]) -> None:
        super().__init__(work)
        self.lock = nullcontext()
