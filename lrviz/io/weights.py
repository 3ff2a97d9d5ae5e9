"""The weights file: a model as JSON. docs/formats.md describes it."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.errors import MAX_CLASSES, LrvizError
from lrviz.core.families import BINARY, FAMILIES
from lrviz.core.model import LinearModel
from lrviz.core.scaling import Scaler
from lrviz.io.files import PathLike, read_file, write_file

FORMAT = "lrviz-weights"
VERSION = 1
MAX_BYTES = 1_000_000


def _terms(feature_count: int) -> list[list[int]]:
    return np.eye(feature_count, dtype=int).tolist()


def _weights_and_bias(parameters: Floats) -> dict[str, Any]:
    return {"weights": parameters[:, :-1].tolist(), "bias": parameters[:, -1].tolist()}


def describe_model(model: LinearModel) -> dict[str, Any]:
    description = {
        "format": FORMAT,
        "version": VERSION,
        "model": model.family.name,
        "classes": list(model.classes),
        "features": list(model.feature_names),
        "terms": _terms(len(model.feature_names)),
        **_weights_and_bias(model.user_parameters),
    }
    if model.scaler.active:
        description["scaled"] = {
            "centre": model.scaler.centre.tolist(),
            "scale": model.scaler.scale.tolist(),
            **_weights_and_bias(model.parameters),
        }
    return description


def check_weights_path(path: PathLike) -> None:
    if Path(path).suffix.lower() != ".json":
        raise LrvizError(f"Cannot write {path}: the name of a weights file must end in .json.")


def save_weights(model: LinearModel, path: PathLike) -> None:
    check_weights_path(path)
    text = json.dumps(describe_model(model), indent=2, allow_nan=False, ensure_ascii=False)
    write_file(path, f"{text}\n".encode())


def load_weights(path: PathLike) -> LinearModel:
    try:
        description = json.loads(read_file(path, MAX_BYTES))
    except (ValueError, RecursionError) as error:
        raise LrvizError(
            f"{path} is not a weights file: it is not valid JSON ({error})."
        ) from error
    if not isinstance(description, dict) or description.get("format") != FORMAT:
        raise LrvizError(f'{path} is not a weights file: its "format" is not "{FORMAT}".')
    version = description.get("version")
    if isinstance(version, int) and version > VERSION:
        raise LrvizError(
            f"{path} is version {version} of {FORMAT}, and this lrviz reads up to version "
            f"{VERSION}. Update lrviz to open it."
        )
    try:
        return _model_from(description)
    except _BadField as field:
        raise LrvizError(f'{path} is damaged: "{field}" is missing or wrong.') from None


class _BadField(Exception):
    """Carries the name of the field."""


def _require(condition: object, field: str) -> None:
    if not condition:
        raise _BadField(field)


def _names(description: dict[str, Any], field: str, least: int, most: int) -> tuple[str, ...]:
    names: Any = description.get(field)
    _require(isinstance(names, list) and least <= len(names) <= most, field)
    _require(all(isinstance(name, str) for name in names), field)
    return tuple(names)


def _numbers(block: dict[str, Any], field: str, shape: tuple[int, ...]) -> Floats:
    try:
        numbers = np.array(block.get(field), dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise _BadField(field) from None
    _require(numbers.shape == shape and np.isfinite(numbers).all(), field)
    return numbers


def _model_from(description: dict[str, Any]) -> LinearModel:
    _require(description.get("version") == VERSION, "version")
    _require(description.get("model") in list(FAMILIES), "model")
    family = FAMILIES[description["model"]]
    classes = _names(description, "classes", 2, 2 if family is BINARY else MAX_CLASSES)
    features = _names(description, "features", 1, 2)
    rows, n = len(family.row_classes(len(classes))), len(features)
    _require(description.get("terms") == _terms(n), "terms")

    block, scaler = description, Scaler.identity(n)
    if "scaled" in description:
        block = description["scaled"]
        _require(isinstance(block, dict), "scaled")
        scaler = Scaler(_numbers(block, "centre", (n,)), _numbers(block, "scale", (n,)))
        _require((scaler.scale > 0).all(), "scale")
    weights, bias = _numbers(block, "weights", (rows, n)), _numbers(block, "bias", (rows,))
    return LinearModel(family, np.column_stack([weights, bias]), scaler, classes, features)
