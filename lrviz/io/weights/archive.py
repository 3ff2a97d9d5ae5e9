"""Weights as NumPy arrays. The keys are those of the JSON file, flattened to `block_key`."""

import io
import json
import math
import zipfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrviz.core.errors import MAX_TERMS, LrvizError
from lrviz.core.model import LinearModel
from lrviz.io.files import PathLike
from lrviz.io.weights.description import WEIGHTS, describe_model, model_from

BLOCKS = ("scaled", "training")
# No array can hold these, so they are stored as JSON.
NESTED = ("categories", "recipe")
MAX_UNPACKED, MAX_ARRAYS, MAX_ENTRIES = 4_000_000, 50, MAX_TERMS**2


def to_npz(model: LinearModel) -> bytes:
    arrays = describe_model(model)
    for block in BLOCKS:
        arrays |= {f"{block}_{key}": value for key, value in arrays.pop(block, {}).items()}
    if labels := arrays.pop("labels", None):
        listed = [labels.get(name, name) for name in model.classes]
        array = np.array(listed)
        if array.dtype != object and array.tolist() == listed:
            arrays["labels"] = array
        else:  # An array has one type, so it cannot hold both numbers and words.
            arrays["labels_json"] = json.dumps(labels)
    for key in NESTED:
        if key in arrays:
            arrays[f"{key}_json"] = json.dumps(arrays.pop(key), ensure_ascii=False)
    out = io.BytesIO()
    np.savez(out, **arrays)
    return out.getvalue()


def _as_lists(array: NDArray[Any]) -> Any:
    # An array of shape (10⁹, 0) uses no memory until it is converted to lists.
    if math.prod(max(side, 1) for side in array.shape) > MAX_ENTRIES:
        raise ValueError("it is far too large")
    return array.tolist()


def from_npz(content: bytes, path: PathLike) -> LinearModel:
    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if len(parts) > MAX_ARRAYS or sum(part.file_size for part in parts) > MAX_UNPACKED:
            raise ValueError("it is far too large")
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            whole = {key: _as_lists(np.asarray(value)) for key, value in arrays.items()}
        for key in ("labels", *NESTED):
            if f"{key}_json" in whole:
                whole[key] = json.loads(whole[f"{key}_json"])
    except Exception as error:  # NumPy reads a header as Python, which can fail in any way.
        raise LrvizError(f"{path} is damaged, or is not a weights file: {error}.") from error
    for block in BLOCKS:
        if keys := [key for key in whole if key.startswith(f"{block}_")]:
            whole[block] = {key.removeprefix(f"{block}_"): whole[key] for key in keys}
    if all(isinstance(whole.get(key), list) for key in ("classes", "labels")):
        whole["labels"] = dict(zip(map(str, whole["classes"]), whole["labels"], strict=False))
    return WEIGHTS.check(whole, path, model_from)
