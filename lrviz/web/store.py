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
        self._new_values: list[str] = []
        self._new_arrays: list[bytes] = []
        # The characters that the embedded font of formulas must have.
        self.math_characters: set[str] = set()
        # The indices of entries that are slow to make, by any key.
        self.known: dict[object, list[int]] = {}

    def add(self, value: object) -> int:
        if (text := _as_json(value)) not in self._values:
            self._values[text] = len(self._values)
            self._new_values.append(text)
        return self._values[text]

    def add_raw(self, content: bytes) -> int:
        if content not in self._arrays:
            self._arrays[content] = len(self._arrays)
            self._new_arrays.append(content)
        return self._arrays[content]

    def add_bytes(self, array: NDArray[Any]) -> int:
        return self.add_raw(array.astype(np.uint8).tobytes())

    def add_points(self, pixels: Floats) -> int:
        """Add positions as differences from the previous position, which compress much better."""
        integers = bounded(pixels.reshape(-1, 2) * SUBPIXELS, 32767).round().astype("<i2")
        integers[1:] -= integers[:-1].copy()  # A difference may wrap round, and so does the sum.
        return self.add_raw(integers.tobytes())

    def take_new(self, content: Json) -> bytes:
        """Return a line of JSON and then the byte strings, with the entries since the last call."""
        values, arrays = ",".join(self._new_values), self._new_arrays
        self._new_values, self._new_arrays = [], []
        lengths = _as_json([*map(len, arrays)])
        line = f'{{"content":{_as_json(content)},"lengths":{lengths},"values":[{values}]}}\n'
        return line.encode() + b"".join(arrays)

    def compressed(self, content: Json) -> bytes:
        return gzip.compress(self.take_new(content), compresslevel=6, mtime=0)
