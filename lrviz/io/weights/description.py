"""A model as a dict of JSON values, which the JSON, CSV and NPZ formats all use."""

import json
import re
from typing import Any

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.schema import Schema
from lrviz.core.errors import (
    MAX_CASES,
    MAX_CLASSES,
    MAX_FEATURE,
    MAX_PENALTY,
    MAX_TERMS,
    LrvizError,
)
from lrviz.core.families import BINARY, FAMILIES
from lrviz.core.model import LinearModel, TrainingInfo
from lrviz.core.scaling import FeatureMap
from lrviz.core.terms import MAX_DEGREE, MAX_POLYNOMIAL_FEATURE
from lrviz.io.files import PathLike
from lrviz.io.json_files import (
    BadField,
    Format,
    count,
    given_labels,
    labels_field,
    member,
    names,
    numbers,
    require,
)
from lrviz.io.schema_fields import describe_schema, schema_from
from lrviz.training.settings import BALANCED

WEIGHTS = Format("lrviz-weights", 3, "a weights file")
_WHOLE_NUMBERS = re.compile(r"\[\n[\d,\s]+\]")


def listed_terms(schema: Schema, feature_count: int, degree: int) -> list[list[int]]:
    return [term.as_list(feature_count) for term in schema.terms(feature_count, degree)]


def possible_degrees(schema: Schema, features: tuple[str, ...]) -> range:
    """Return the degrees that do not give too many terms."""
    for degree in range(1, MAX_DEGREE + 1):
        try:
            schema.check_size(features, degree, 0)
        except LrvizError:
            return range(1, degree)
    return range(1, MAX_DEGREE + 1)


def _degree_of(terms: object, schema: Schema, features: tuple[str, ...]) -> int:
    for degree in possible_degrees(schema, features):
        if terms == listed_terms(schema, len(features), degree):
            return degree
    raise BadField("terms")


def _weights_and_bias(parameters: Floats) -> dict[str, Any]:
    return {"weights": parameters[:, :-1].tolist(), "bias": parameters[:, -1].tolist()}


def describe_feature_map(feature_map: FeatureMap) -> dict[str, Any]:
    return {"centre": feature_map.centre.tolist(), "scale": feature_map.scale.tolist()}


def feature_map_from(block: object, unscaled: FeatureMap) -> FeatureMap:
    """Read the centre and scale of a feature map that has the terms of `unscaled`."""
    n, schema = len(unscaled.centre), unscaled.schema
    centre, scale = numbers(block, "centre", (n,)), numbers(block, "scale", (n,))
    has_products = unscaled.degree > 1 or schema.interactions
    maximum = 1e3 * MAX_POLYNOMIAL_FEATURE if has_products else MAX_FEATURE
    require(((1 / maximum <= scale) & (scale <= maximum)).all(), "scale")
    require((abs(centre) <= maximum).all(), "centre")
    categories = [index for index in range(n) if schema.category(index)]
    require(not centre[categories].any() and (scale[categories] == 1).all(), "scale")
    return FeatureMap(centre, scale, True, unscaled.degree, schema)


def describe_model(model: LinearModel) -> dict[str, Any]:
    description = {
        **WEIGHTS.header(),
        "model": model.family.name,
        "classes": list(model.classes),
        "features": list(model.feature_names),
        **describe_schema(model.feature_map.schema),
        "term_names": model.term_names,
        "terms": [term.as_list(len(model.feature_names)) for term in model.feature_map.terms],
        **_weights_and_bias(model.user_parameters),
    }
    if model.threshold != LinearModel.threshold:
        description["threshold"] = model.threshold
    if model.feature_map.active:
        scaling = describe_feature_map(model.feature_map)
        description["scaled"] = scaling | _weights_and_bias(model.parameters)
    if info := model.training:
        description["training"] = {
            "l1": info.l1,
            "l2": info.l2,
            "has_bias": info.has_bias,
            "points": info.point_count,
            "extent": info.extent.tolist(),
            "note": info.note,
            **({"class_weight": BALANCED} if info.is_balanced else {}),
        }
    return description | labels_field(model.given_labels)


def model_from(description: dict[str, Any]) -> LinearModel:
    require(member(description, "model", str) in FAMILIES, "model")
    family = FAMILIES[description["model"]]
    classes = names(description, "classes", 2, 2 if family is BINARY else MAX_CLASSES)
    features = names(description, "features", 1, MAX_TERMS)
    rows, n = len(family.row_classes(len(classes))), len(features)
    schema = schema_from(description, features)
    degree = _degree_of(description.get("terms"), schema, features)
    terms = len(description["terms"])

    block, feature_map = description, FeatureMap.identity(n, degree, schema)
    if "scaled" in description:
        block = member(description, "scaled", dict)
        feature_map = feature_map_from(block, feature_map)
    weights, bias = numbers(block, "weights", (rows, terms)), numbers(block, "bias", (rows,))
    parameters = np.column_stack([weights, bias])
    labels = given_labels(description)
    info = _training_from(description["training"], n) if "training" in description else None
    model = LinearModel(family, parameters, feature_map, classes, features, labels, info)
    if "threshold" in description:
        require(0 < member(description, "threshold", float) < 1, "threshold")
        model = model.at_threshold(description["threshold"])
    with np.errstate(all="ignore"):
        require(np.isfinite(model.user_parameters).all(), "weights")
    return model


def _training_from(block: Any, n: int) -> TrainingInfo:
    l1, l2 = (_penalty(block, name) for name in ("l1", "l2"))
    extent = numbers(block, "extent", (2, n), MAX_FEATURE)
    # The note goes into comments in generated code, which a line break would end.
    note = "".join(filter(str.isprintable, member(block, "note", str)))
    has_bias, point_count = member(block, "has_bias", bool), count(block, "points", 2 * MAX_CASES)
    return TrainingInfo(
        l1, l2, has_bias, point_count, extent, note, block.get("class_weight") == BALANCED
    )


def _penalty(block: object, name: str) -> float:
    value: Any = block.get(name) if isinstance(block, dict) else None
    require(isinstance(value, int | float) and 0 <= value <= MAX_PENALTY, name)
    return float(value)


def to_json(model: LinearModel) -> bytes:
    text = json.dumps(describe_model(model), indent=2, allow_nan=False, ensure_ascii=False)
    # With a line for each number, the terms could take 65,000 lines.
    text = _WHOLE_NUMBERS.sub(lambda found: json.dumps(json.loads(found[0])), text)
    return f"{text}\n".encode()


def from_json(content: bytes, path: PathLike) -> LinearModel:
    return WEIGHTS.parse(content, path, model_from)
