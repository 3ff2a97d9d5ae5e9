"""How the user chose to look at a run. It changes pictures, never numbers."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from lrviz.core.data.dataset import LabelledData
from lrviz.scenes.camera import Camera
from lrviz.scenes.drawing.viewport import LARGEST_SPAN, SMALLEST_SPAN, Viewport
from lrviz.scenes.projection import Projection
from lrviz.training.analysis.loss_surface import Extent, ParameterPair

# What the sigmoid panel can plot, with the title of each.
SIGMOID_MODES = {
    "probability": "Sigmoid",
    "odds": "Odds",
    "log-odds": "Log-odds",
    "slope": "Slope",
    "loss 0/1": "Loss, y = 0, 1",
    "loss ±1": "Loss, s = ±1",
    "line": "Least squares",
    "likelihood": "Likelihood",
}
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
_OTHERS = "pair", "landscape", "chord"
VIEW_STATE_KEYS = (*_PLAIN, *_OTHERS, *vars(LossOptions()), "reading", "plane", "equal_aspect")
MIN_THRESHOLD = 0.01


def valid_threshold(value: float) -> float:
    """In hundredths, and away from 0 and 1, where the log-odds are infinite."""
    return round(min(1 - MIN_THRESHOLD, max(MIN_THRESHOLD, float(value))), 2)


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
class ViewState:
    """With no camera the points are fitted. `slot` is the class that the sigmoid singles out."""

    camera: Camera | None = None
    loss: LossOptions = field(default_factory=LossOptions)
    slot: int = -1
    selected: int | None = None
    threshold: float = 0.5
    sized_by_error: bool = False
    side_by_side: bool = False
    model_hidden: bool = False
    sigmoid_mode: str = "probability"
    # The landscape's two parameters, their ranges, and a chord across it.
    pair: ParameterPair = (0, 1)
    landscape: Extent | None = None
    chord: Chord | None = None

    def projection_for(self, dataset: LabelledData) -> Projection:
        return Projection.of_first_features(dataset.feature_count)

    def plotted(self, dataset: LabelledData) -> LabelledData:
        return self.projection_for(dataset).points(dataset)

    def camera_for(self, dataset: LabelledData) -> Camera:
        return self.camera or Camera.fitting(self.plotted(dataset))

    def for_saving(self) -> "ViewState":
        """Unless the user chose the view, it is fitted afresh, so that no new point is cut off."""
        return self if self.camera and self.camera.is_chosen else replace(self, camera=None)

    def to_dict(self) -> dict[str, Any]:
        view = {
            **vars(self.loss),
            "reading": self.sigmoid_mode,
            **{name: getattr(self, name) for name in (*_PLAIN, *_OTHERS)},
        }
        if self.camera:
            box = self.camera.box
            view["plane"] = [box.left, box.right, box.bottom, box.top]
            view["equal_aspect"] = self.camera.equal_aspect
        return view

    @staticmethod
    def from_dict(view: dict[str, Any]) -> "ViewState":
        """From a document's view. What makes no sense in it is ignored."""
        loss = LossOptions(view.get("by_epoch") is True, view.get("logarithmic") is True)
        plain = {name: view[name] for name, kind in _PLAIN.items() if type(view.get(name)) is kind}
        plain["threshold"] = valid_threshold(plain.get("threshold", 0.5))
        if not 0 <= plain.get("selected", 0) < 2**52:
            del plain["selected"]
        if view.get("reading") in list(SIGMOID_MODES):
            plain["sigmoid_mode"] = view["reading"]
        match view.get("pair"):
            case [int(horizontal), int(vertical)]:
                plain["pair"] = horizontal, vertical
        landscape = _extent(view, "landscape")
        return ViewState(_camera(view), loss, **plain, chord=_chord(view), landscape=landscape)
