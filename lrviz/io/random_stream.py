"""Uniform and normal random numbers that no NumPy upgrade can change.

Lessons quote numbers from the generated samples, but NumPy fixes only the raw output of PCG64,
not the output of `numpy.random.Generator`. This module matches the Generator of NumPy 2.4,
up to and including the first call of `normal`.
Normal numbers come from the ziggurat method (Marsaglia and Tsang, 2000) with 256 layers.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from lrviz.core.arrays import Floats

LAYERS = 256
SPARE_DRAWS = 64
# Where the tail of the distribution begins, so that all the layers have equal areas.
TAIL = 3.6541528853610088


def _density(x: float) -> float:
    return math.exp(-x * x / 2)


@cache
def _layers() -> tuple[Floats, Floats]:
    """Return the width of each layer, and how much of it lies wholly under the density.

    Layer 0 is the base, with the tail. The others go from the top down.
    """
    area = TAIL * _density(TAIL) + math.sqrt(math.pi / 2) * math.erfc(TAIL / math.sqrt(2))
    widths = [TAIL]
    while len(widths) < LAYERS - 1:
        widths.insert(0, math.sqrt(-2 * math.log(area / widths[0] + _density(widths[0]))))
    return np.array([area / _density(TAIL), *widths]), np.array([TAIL, 0, *widths[:-1]])


def _fractions(raw: NDArray[np.uint64]) -> Floats:
    return (raw >> 11) / 2**53


def _from_tail(fractions: Floats) -> tuple[float, int]:
    """Return a number beyond TAIL, and how many of the fractions were used to find it."""
    used = 0
    while True:
        beyond, height = -np.log1p(-fractions[used : used + 2]) / (TAIL, 1)
        used += 2
        if 2 * height > beyond**2:
            return TAIL + beyond, used


class RandomStream:
    def __init__(self, seed: int) -> None:
        self._bits = np.random.PCG64(seed)

    def uniform(self, high: float, count: int) -> Floats:
        """Return numbers from the uniform distribution on [0, high)."""
        return high * _fractions(self._bits.random_raw(count))

    def normal(self, count: int) -> Floats:
        """Return numbers from the standard normal distribution."""
        # About one draw in 45 gives no number, so 5 % more draws are enough.
        raw = self._bits.random_raw(count + count // 20 + 2 * SPARE_DRAWS)
        layers, mantissas = raw.astype(np.uint8), raw >> 9 & (2**52 - 1)
        widths, inner_widths = (values[layers] for values in _layers())
        x, is_negative = mantissas / 2**52 * widths, (raw >> 8 & 1).astype(bool)
        is_kept, next_unused = np.ones(len(raw), bool), 0
        # A draw near the edge of its layer uses the draws that follow it to decide.
        for i in np.flatnonzero(x >= inner_widths).tolist():
            if not next_unused <= i < len(raw) - SPARE_DRAWS:
                continue
            if layers[i] == 0:
                x[i], used = _from_tail(_fractions(raw[i + 1 : i + SPARE_DRAWS]))
                is_negative[i] = mantissas[i] >> 8 & 1
            else:
                bottom, top, used = _density(widths[i]), _density(inner_widths[i]), 1
                is_kept[i] = bottom + (top - bottom) * _fractions(raw[i + 1]) < _density(x[i])
            next_unused = i + 1 + used
            is_kept[i + 1 : next_unused] = False
        return np.where(is_negative, -x, x)[is_kept][:count]
