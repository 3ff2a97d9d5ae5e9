"""Round numbers for axes."""

import math
from collections.abc import Sequence
from functools import lru_cache

from lrviz.scenes.drawing.spans import MINUS

Tick = tuple[float, str]

ROUND = (1.0, 2.0, 5.0)
FINE = (1.0, 1.5, 2.0, 3.0, 5.0, 7.5)


def round_up(value: float, round_values: Sequence[float] = ROUND) -> float:
    """Return the smallest round number at or above a positive value.

    An axis that ends at a round number seldom changes, and so is seldom redrawn.
    """
    power = 10.0 ** math.floor(math.log10(value))
    candidates = (each * power for each in (*round_values, 10.0))
    return next(each for each in candidates if each >= value * (1 - 1e-12))


def _label(value: float, step: float) -> str:
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    if value and (decimals > 5 or step >= 1e7 or abs(value) >= 1e12):
        digits = max(0, math.floor(math.log10(abs(value))) - math.floor(math.log10(step) + 1e-9))
        return f"{value:.{digits}e}".replace("e+", "e").replace("-", MINUS)
    return f"{value:z,.{decimals if decimals <= 5 else 0}f}".replace("-", MINUS)


@lru_cache(maxsize=64)
def linear_ticks(
    low: float, high: float, pixels: float, gap: float, char_width: float = 0, minimum: float = 0
) -> tuple[Tick, ...]:
    """Return ticks at least `gap` pixels apart, and far enough apart for their labels to fit."""
    per_pixel = (high - low) / max(pixels, 1)
    step = round_up(max(gap * per_pixel, minimum))
    while True:
        first, last = math.ceil(low / step), math.floor(high / step + 1e-9)
        values = [n * step for n in range(first, last + 1)]
        ticks = tuple((value, _label(value, step)) for value in values)
        longest = max((len(label) for _, label in ticks), default=0)
        if len(ticks) < 2 or step / per_pixel >= (longest + 2) * char_width:
            return ticks
        step = round_up(step * 1.01)


def decade_ticks(low: int, high: int, pixels: float, gap: float) -> tuple[Tick, ...]:
    """Return ticks for a logarithmic axis, whose coordinates are exponents of ten."""
    ticks = linear_ticks(low, high, pixels, gap, minimum=1)
    return tuple(
        (power, f"{10.0**power:g}" if abs(power) <= 3 else f"1e{power:.0f}".replace("-", MINUS))
        for power, _ in ticks
    )
