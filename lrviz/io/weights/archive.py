"""Weights as NumPy arrays: the JSON file's keys, with `scaled_` before those of that block."""

import io
import math
import zipfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel
from lrviz.io.files import PathLike
from lrviz.io.weights.description import WEIGHTS, describe_model, model_from

SCALED = "scaled_"
MOST_UNPACKED, MOST_ENTRIES = 1_000_000, 10_000


def to_npz(model: LinearModel) -> bytes:
    arrays = describe_model(model)
    arrays |= {SCALED + key: value for key, value in arrays.pop("scaled", {}).items()}
    if labels := arrays.pop("labels", None):
        arrays["labels"] = [labels.get(name, name) for name in model.classes]
    out = io.BytesIO()
    np.savez(out, **arrays)
    return out.getvalue()


def _as_lists(array: NDArray[Any]) -> Any:
    # An array of shape (10⁹, 0) takes no room until it is lists.
    if math.prod(max(side, 1) for side in array.shape) > MOST_ENTRIES:
        raise ValueError("it is far too large")
    return array.tolist()


def from_npz(content: bytes, path: PathLike) -> LinearModel:
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(part.file_size for part in parts) > MOST_UNPACKED:
            raise ValueError("it is far too large")
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            whole = {key: _as_lists(np.asarray(value)) for key, value in arrays.items()}
    except Exception as error:  # NumPy reads a header as Python, which can fail in any way.
        raise LrvizError(f"{path} is damaged, or is not a weights file: {error}.") from error
    if scaled := {key.removeprefix(SCALED): whole[key] for key in whole if key.startswith(SCALED)}:
        whole["scaled"] = scaled
    if all(isinstance(whole.get(key), list) for key in ("classes", "labels")):
        whole["labels"] = dict(zip(map(str, whole["classes"]), whole["labels"], strict=False))
    return WEIGHTS.check(whole, path, model_from)
