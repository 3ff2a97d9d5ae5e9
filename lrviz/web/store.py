"""The data of a web page, in which each repeated value is stored only once."""

import gzip
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrviz.core.arrays import Floats

Json = dict[str, Any]
# Positions are 16-bit integers, in this many parts of a pixel. data.js has the same number.
SUBPIXELS = 8


def _as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False, default=lambda x: x.item())


def bounded(values: Floats, limit: float) -> Floats:
    """Clip the values to ±limit. NaN becomes the limit, which is outside any plot."""
    return np.fmax(np.fmin(values, limit), -limit)


class Store:
    """A table of JSON values and a table of byte strings. Adding an entry returns its index."""

    def __init__(self) -> None:
        self._values: dict[str, int] = {}
        self._arrays: dict[bytes, int] = {}
        # The characters that the embedded font of formulas must have.
        self.math_characters: set[str] = set()

    def add(self, value: object) -> int:
        return self._values.setdefault(_as_json(value), len(self._values))

    def add_bytes(self, array: NDArray[Any]) -> int:
        return self._arrays.setdefault(array.astype(np.uint8).tobytes(), len(self._arrays))

    def add_points(self, pixels: Floats) -> int:
        """Add positions as differences from the previous position, which compress much better."""
        integers = bounded(pixels.reshape(-1, 2) * SUBPIXELS, 32767).round().astype("<i2")
        integers[1:] -= integers[:-1].copy()  # A difference may wrap round, and so does the sum.
        return self.add_bytes(np.frombuffer(integers.tobytes(), np.uint8))

    def compressed(self, content: Json) -> bytes:
        """Return one line of JSON and then all the byte strings, compressed with gzip."""
        lengths = _as_json([*map(len, self._arrays)])
        values = ",".join(self._values)
        line = f'{{"content":{_as_json(content)},"lengths":{lengths},"values":[{values}]}}\n'
        return gzip.compress(line.encode() + b"".join(self._arrays), compresslevel=6, mtime=0)
