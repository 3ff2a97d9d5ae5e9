"""A model as plain values, which the JSON, CSV and NPZ forms all pass through."""

import json
from typing import Any

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.errors import MAX_CLASSES
from lrviz.core.families import BINARY, FAMILIES
from lrviz.core.model import LinearModel
from lrviz.core.scaling import Scaler
from lrviz.io.files import PathLike
from lrviz.io.json_files import Format, given_labels, labels_field, member, names, numbers, require

WEIGHTS = Format("lrviz-weights", 1, "a weights file")


def linear_terms(feature_count: int) -> list[list[int]]:
    return np.eye(feature_count, dtype=int).tolist()


def _weights_and_bias(parameters: Floats) -> dict[str, Any]:
    return {"weights": parameters[:, :-1].tolist(), "bias": parameters[:, -1].tolist()}


def describe_scaler(scaler: Scaler) -> dict[str, Any]:
    return {"centre": scaler.centre.tolist(), "scale": scaler.scale.tolist()}


def scaler_from(block: object, n: int) -> Scaler:
    scaler = Scaler(numbers(block, "centre", (n,)), numbers(block, "scale", (n,)))
    require((scaler.scale >= 1e-100).all(), "scale")
    return scaler


def describe_model(model: LinearModel) -> dict[str, Any]:
    description = {
        **WEIGHTS.header,
        "model": model.family.name,
        "classes": list(model.classes),
        "features": list(model.feature_names),
        "terms": linear_terms(len(model.feature_names)),
        **_weights_and_bias(model.user_parameters),
    }
    if model.scaler.active:
        description["scaled"] = describe_scaler(model.scaler) | _weights_and_bias(model.parameters)
    return description | labels_field(model.given_labels)


def model_from(description: dict[str, Any]) -> LinearModel:
    require(member(description, "model", str) in FAMILIES, "model")
    family = FAMILIES[description["model"]]
    classes = names(description, "classes", 2, 2 if family is BINARY else MAX_CLASSES)
    features = names(description, "features", 1, 2)
    rows, n = len(family.row_classes(len(classes))), len(features)
    require(description.get("terms") == linear_terms(n), "terms")

    block, scaler = description, Scaler.identity(n)
    if "scaled" in description:
        block = member(description, "scaled", dict)
        scaler = scaler_from(block, n)
    weights, bias = numbers(block, "weights", (rows, n)), numbers(block, "bias", (rows,))
    parameters = np.column_stack([weights, bias])
    return LinearModel(family, parameters, scaler, classes, features, given_labels(description))


def to_json(model: LinearModel) -> bytes:
    text = json.dumps(describe_model(model), indent=2, allow_nan=False, ensure_ascii=False)
    return f"{text}\n".encode()


def from_json(content: bytes, path: PathLike) -> LinearModel:
    return WEIGHTS.parse(content, path, model_from)
