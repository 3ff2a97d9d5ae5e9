"""What a pickled model holds: the contents of its weights file, and no internal class.

lrviz 0.1 pickled its internal objects. Those pickles still load, as long as these classes can be
imported from where they are now: LinearModel, TrainingInfo, FeatureMap (also as Scaler), Schema,
Category and the three families.
"""

from dataclasses import replace
from typing import Any

from lrviz.core.data.schema import NUMERIC, Category, Schema
from lrviz.core.families import FAMILIES
from lrviz.core.model import LinearModel, TrainingInfo
from lrviz.core.scaling import FeatureMap
from lrviz.io.weights.description import WEIGHTS, describe_model, model_from

Columns = tuple[str, ...] | None


def pickled_state(model: LinearModel, columns: Columns) -> dict[str, Any]:
    # A weights file cannot hold every label, such as a date, or its exact type.
    weights = describe_model(replace(model, given_labels={}))
    return {"weights": weights, "labels": dict(model.given_labels), "columns": columns}


def unpickled(state: dict[str, Any]) -> tuple[LinearModel, Columns]:
    """Read the state of a Model or a PointReader."""
    if "weights" not in state:
        old = {name.removeprefix("_"): value for name, value in state.items()}
        return _model_of_0_1(vars(old["model"])), old.get("columns")
    model = WEIGHTS.check(state["weights"], "The pickle", model_from)
    return replace(model, given_labels=state["labels"]), state["columns"]


# Pickle fills an object's `vars` without calling its class. So these functions take only the
# fields that 0.1 stored, and leave its cached properties behind.


def _model_of_0_1(stored: dict[str, Any]) -> LinearModel:
    scaling = vars(stored.get("scaler") or stored["feature_map"])
    schema = _schema_of_0_1(vars(scaling["schema"])) if "schema" in scaling else NUMERIC
    return LinearModel(
        FAMILIES[stored["family"].name],
        stored["parameters"],
        FeatureMap(
            scaling["centre"], scaling["scale"], scaling["active"], scaling["degree"], schema
        ),
        stored["classes"],
        stored["feature_names"],
        stored["given_labels"],
        TrainingInfo(**vars(stored["training"])) if stored.get("training") else None,
    )


def _schema_of_0_1(stored: dict[str, Any]) -> Schema:
    categories = tuple(Category(**vars(each)) if each else None for each in stored["categories"])
    return Schema(categories, stored["interactions"], stored["image_shape"])
