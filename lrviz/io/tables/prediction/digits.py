"""Probabilities as text, exactly as `repr` writes them, for a whole array at once.

`repr` gives the fewest digits that read back as the same float. Called for each value, it would
take longer than all the rest of a prediction.
"""

import numpy as np
from numpy.typing import NDArray

from lrviz.core.arrays import Flags, Floats

Bytes = NDArray[np.uint8]
# The most places by which the first digit may follow the decimal point. Products overflow beyond.
MAX_PLACES = 280
# A value is left to `repr` if its rounding is this close to a tie, in units of the 17th digit.
MARGIN = 1e-6
_PLACES = range(MAX_PLACES + 1)
# Each power of ten is the sum of two floats, which together have about 32 digits.
_POWERS = np.array([float(10 ** (16 + n)) for n in _PLACES])
_POWER_ERRORS = np.array([float(10 ** (16 + n) - int(_POWERS[n])) for n in _PLACES])
# From the fifth place on, `repr` uses an exponent.
_PREFIXES = np.array(["0." + "0" * (n - 1) if n < 5 else "" for n in _PLACES], "S")
_SUFFIXES = np.array(["" if n < 5 else f"e-{n:02}" for n in _PLACES], "S")
_FOUR_DIGITS = np.array([f"{number:04}" for number in range(10_000)], "S")


def as_bytes(texts: NDArray[np.bytes_]) -> Bytes:
    """Return a row of bytes for each text, which is padded with zero bytes."""
    return texts[:, None].view(np.uint8)


def _halves(x: Floats) -> tuple[Floats, Floats]:
    """Split each float into two of 26 bits, whose products are exact (Dekker, 1971)."""
    scaled = x * (2**27 + 1)
    high = scaled - (scaled - x)
    return high, x - high


def _shortest_digits(x: Floats, places: NDArray[np.intp]) -> tuple[NDArray[np.int64], Flags]:
    """Return the digits of each value, filled up to 17 with zeros, and whether they are certain."""
    power = _POWERS[places]
    product, (a, b), (c, d) = x * power, _halves(x), _halves(power)
    error = a * c - product + a * d + b * c + b * d + x * _POWER_ERRORS[places]
    hundreds = product.astype(np.int64) // 100 * 100
    rest = product.astype(np.int64) - hundreds + error
    # Any number within this distance reads back as x. It is between 0.55 and 11.2, so 17 digits
    # are always enough, and only one number of 15 digits or fewer can be so near.
    reach = np.spacing(x) / 2 * power
    # Below a power of two, the floats are closer together.
    is_certain, ending = np.frexp(x)[0] != 0.5, rest
    for unit in (1, 10, 100):
        rounded = np.rint(rest / unit) * unit
        distance = np.abs(rounded - rest)
        ending = np.where(distance < reach, rounded, ending)
        is_certain &= (np.abs(distance - reach) > MARGIN) & (unit / 2 - distance > MARGIN)
    digits = hundreds + ending.astype(np.int64)
    # Beside a power of ten, `places` may be wrong by one. A single digit needs no decimal point.
    return digits, is_certain & (digits > 10**16) & (digits < 10**17) & (digits % 10**16 > 0)


def probability_texts(values: Floats, mark: str) -> Bytes:
    """Return a row of ASCII for each value, with zero bytes anywhere in it. NaN has no text."""
    is_usual = (values > 10.0 ** (1 - MAX_PLACES)) & (values < 1)
    x = np.where(is_usual, values, 0.5)
    places = -np.floor(np.log10(x)).astype(np.intp)
    digits, is_certain = _shortest_digits(x, places)
    groups = np.empty((len(x), 4), _FOUR_DIGITS.dtype)
    for group in (3, 2, 1, 0):
        higher = digits // 10_000
        groups[:, group], digits = _FOUR_DIGITS.take(digits - 10_000 * higher), higher
    texts = np.column_stack(
        [
            as_bytes(np.strings.replace(_PREFIXES, b".", mark.encode()).take(places)),
            (digits + ord("0")).astype(np.uint8),
            (places >= 5) * np.uint8(ord(mark)),
            as_bytes(np.strings.rstrip(groups.view("S16")[:, 0], b"0")),
            as_bytes(_SUFFIXES.take(places)),
        ]
    )
    texts[is_empty := np.isnan(values)] = 0
    others = np.flatnonzero(~((is_usual & is_certain) | is_empty))
    written = [repr(value).replace(".", mark) for value in values[others].tolist()]
    texts[others] = as_bytes(np.array(written, f"S{texts.shape[1]}"))
    return texts
