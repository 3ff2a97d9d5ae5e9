"""How the user chose to look at a run. It changes pictures, never numbers."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from lrviz.core.dataset import Dataset
from lrviz.scenes.plane import Camera
from lrviz.scenes.readings import VIEWS
from lrviz.scenes.viewport import LARGEST_SPAN, SMALLEST_SPAN, Viewport
from lrviz.training.terrain import Extent, Pair

Chord = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True)
class LossOptions:
    by_epoch: bool = False
    logarithmic: bool = False


_PLAIN = {
    "slot": int,
    "selected": int,
    "threshold": float,
    "sized_by_error": bool,
    "side_by_side": bool,
    "model_hidden": bool,
}
_OTHERS = "reading", "pair", "landscape", "chord"
VIEW_KEYS = (*_PLAIN, *_OTHERS, *vars(LossOptions()), "plane", "equal_aspect")
LEAST_THRESHOLD = 0.01


def valid_threshold(value: float) -> float:
    """In hundredths, and away from 0 and 1, where the log-odds are infinite."""
    return round(min(1 - LEAST_THRESHOLD, max(LEAST_THRESHOLD, float(value))), 2)


def _extent(view: dict[str, Any], key: str) -> Extent | None:
    try:
        left, right, bottom, top = map(float, view[key])
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    for low, high in ((left, right), (bottom, top)):
        if not max(SMALLEST_SPAN, 1000 * math.ulp(low)) <= high - low <= LARGEST_SPAN:
            return None
    return left, right, bottom, top


def _camera(view: dict[str, Any]) -> Camera | None:
    box = _extent(view, "plane")
    return box and Camera(Viewport(*box), view.get("equal_aspect") is True, True)


def _chord(view: dict[str, Any]) -> Chord | None:
    try:
        (a, b), (c, d) = (map(float, end) for end in view["chord"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return ((a, b), (c, d)) if abs(a) + abs(b) + abs(c) + abs(d) < 1e100 else None


@dataclass(frozen=True)
class Look:
    """With no camera the points are fitted. `slot` is the class that the sigmoid singles out."""

    camera: Camera | None = None
    loss: LossOptions = field(default_factory=LossOptions)
    slot: int = -1
    selected: int | None = None
    threshold: float = 0.5
    sized_by_error: bool = False
    side_by_side: bool = False
    model_hidden: bool = False
    reading: str = "probability"
    # The landscape's two parameters, their ranges, and a chord across it.
    pair: Pair = (0, 1)
    landscape: Extent | None = None
    chord: Chord | None = None

    def camera_for(self, dataset: Dataset) -> Camera:
        return self.camera or Camera.fitting(dataset)

    def to_keep(self) -> "Look":
        """Unless the user chose the view, it is fitted afresh, so that no new point is cut off."""
        return self if self.camera and self.camera.is_chosen else replace(self, camera=None)

    def as_view(self) -> dict[str, Any]:
        view = {
            **vars(self.loss),
            **{name: getattr(self, name) for name in (*_PLAIN, *_OTHERS)},
        }
        if self.camera:
            box = self.camera.box
            view["plane"] = [box.left, box.right, box.bottom, box.top]
            view["equal_aspect"] = self.camera.equal_aspect
        return view

    @staticmethod
    def of_view(view: dict[str, Any]) -> "Look":
        """From a document's view. What makes no sense in it is ignored."""
        loss = LossOptions(view.get("by_epoch") is True, view.get("logarithmic") is True)
        plain = {name: view[name] for name, kind in _PLAIN.items() if type(view.get(name)) is kind}
        plain["threshold"] = valid_threshold(plain.get("threshold", 0.5))
        if not 0 <= plain.get("selected", 0) < 2**52:
            del plain["selected"]
        if view.get("reading") in list(VIEWS):
            plain["reading"] = view["reading"]
        match view.get("pair"):
            case [int(across), int(up)]:
                plain["pair"] = across, up
        landscape = _extent(view, "landscape")
        return Look(_camera(view), loss, **plain, chord=_chord(view), landscape=landscape)
