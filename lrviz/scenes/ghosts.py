"""Boundaries that the user has kept, to compare later ones with."""

from dataclasses import dataclass
from textwrap import shorten
from typing import Any

import numpy as np

from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import MAX_CLASSES, MAX_FEATURE, MAX_TERMS, MAX_WEIGHT, LrvizError
from lrviz.core.families import BINARY, FAMILIES
from lrviz.core.model import LinearModel
from lrviz.core.scaling import FeatureMap
from lrviz.core.terms import MAX_DEGREE

MAX_GHOSTS, MAX_LABEL = 4, 100


@dataclass(frozen=True)
class Ghost:
    """A model as plain values, which can be compared and saved."""

    label: str
    family: str
    degree: int
    centre: tuple[float, ...]
    scale: tuple[float, ...]
    parameters: tuple[tuple[float, ...], ...]
    threshold: float

    @staticmethod
    def of(model: LinearModel, threshold: float, label: str) -> "Ghost":
        centre, scale = model.feature_map.centre.tolist(), model.feature_map.scale.tolist()
        rows = tuple(map(tuple, model.parameters.tolist()))
        family, degree = model.family.name, model.feature_map.degree
        label = shorten(label, MAX_LABEL, placeholder=" …")
        return Ghost(label, family, degree, (*centre,), (*scale,), rows, threshold)

    def model(self, dataset: LabelledData) -> LinearModel | None:
        """Return the model for these features, or None if it is for others."""
        if len(self.centre) != dataset.feature_count:
            return None
        try:
            dataset.schema.check_size(dataset.feature_names, self.degree, 1)
        except LrvizError:
            return None
        scaling = np.array(self.centre), np.array(self.scale)
        feature_map = FeatureMap(*scaling, True, self.degree, dataset.schema)
        parameters, family = np.array(self.parameters), FAMILIES[self.family]
        if parameters.shape[1] != len(feature_map.terms) + 1:
            return None
        classes = ("",) * max(len(parameters), 2)
        names = classes, dataset.feature_names
        return LinearModel(family, parameters, feature_map, *names, {}, None, self.threshold)

    def to_dict(self) -> dict[str, Any]:
        return {name: np.array(value).tolist() for name, value in vars(self).items()}


def _ghost(saved: Any) -> Ghost | None:
    try:
        centre, scale, rows = (
            np.array(saved[key], float) for key in ("centre", "scale", "parameters")
        )
        label, family, degree = saved["label"], FAMILIES[saved["family"]], saved["degree"]
        threshold = float(saved["threshold"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    is_valid = (
        isinstance(label, str)
        and type(degree) is int
        and 1 <= degree <= MAX_DEGREE
        and 0 < threshold < 1
        and centre.ndim == 1
        and centre.shape == scale.shape
        and rows.ndim == 2
        and rows.shape[1] <= MAX_TERMS + 1
        and (len(rows) == 1 if family is BINARY else 2 <= len(rows) <= MAX_CLASSES)
        and (abs(centre) <= MAX_FEATURE).all()
        and ((scale >= 1 / MAX_FEATURE) & (scale <= 2 * MAX_FEATURE)).all()
        and (abs(rows) <= MAX_WEIGHT).all()
    )
    if not is_valid:
        return None
    label = "".join(filter(str.isprintable, label))[:MAX_LABEL]
    values = (*centre.tolist(),), (*scale.tolist(),), tuple(map(tuple, rows.tolist()))
    return Ghost(label, family.name, degree, *values, threshold)


def read_ghosts(saved: object) -> tuple[Ghost, ...]:
    """Return the valid ones of a document's ghosts."""
    listed = saved[:MAX_GHOSTS] if isinstance(saved, list) else []
    return tuple(filter(None, map(_ghost, listed)))
