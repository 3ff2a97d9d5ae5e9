"""The user's display options. They affect what is drawn, and never the training."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import MAX_FEATURE, MAX_TERMS
from lrviz.core.families import SOFTMAX
from lrviz.core.locale import N_
from lrviz.core.model import LinearModel
from lrviz.scenes.camera import Camera
from lrviz.scenes.drawing.viewport import LARGEST_SPAN, SMALLEST_SPAN, Viewport
from lrviz.scenes.ghosts import Ghost, read_ghosts
from lrviz.scenes.handwriting import Strokes, read_strokes
from lrviz.scenes.projection import (
    Projection,
    can_plot,
    default_features,
    is_valid_case,
    typical_case,
)
from lrviz.training.analysis.further import INTERVALS
from lrviz.training.analysis.likelihood_ratio import MAX_TESTS, Dropped
from lrviz.training.analysis.loss_surface import Extent, ParameterPair
from lrviz.training.settings import Settings
from lrviz.training.what_if.overlays import overlays_among
from lrviz.training.what_if.penalty_path import (
    DEFAULT_FOLDS,
    MAX_FOLDS,
    STRENGTHS,
    PathFits,
    Penalty,
)

# What the sigmoid panel can plot, with the title of each.
SIGMOID_MODES = {
    "probability": N_("Sigmoid"),
    "odds": N_("Odds"),
    "log-odds": N_("Log-odds"),
    "log-odds by x": N_("Log-odds over x"),
    "slope": N_("Slope"),
    "loss by p": N_("Loss over ŷ"),
    "loss 0/1": N_("Loss, y = 0, 1"),
    "loss ±1": N_("Loss, s = ±1"),
    "margin losses": N_("Four losses"),
    "line": N_("Least squares"),
    "likelihood": N_("Likelihood"),
    "likelihood by w": N_("Likelihood over w"),
}
Chord = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True)
class LossOptions:
    by_epoch: bool = False
    logarithmic: bool = False
    # The ends of a linear loss axis, or None for an axis from 0 that fits the losses.
    loss_range: tuple[float, float] | None = None


_SCALARS = {
    "slot": int,
    "selected": int,
    "threshold": float,
    "sized_by_error": bool,
    "side_by_side": bool,
    "model_hidden": bool,
    "band_hidden": bool,
    "error_hidden": bool,
    "update_only": bool,
    "first_row": int,
    "column_page": int,
}
_TUPLES = "pair", "landscape", "chord", "axes", "case", "surface_angles", "loss_angles"
VIEW_STATE_KEYS = (
    *_SCALARS,
    *_TUPLES,
    *vars(LossOptions()),
    "reading",
    "units",
    "plane",
    "equal_aspect",
    "drawing",
    "tilt",
    "ghosts",
    "overlays",
    "temperature",
    "path_penalty",
    "folds",
    "lr_tests",
    "intervals",
)
# The stops of the slider. Any value between the ends can be typed.
TEMPERATURES = (0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0)
THRESHOLD_DECIMALS = 4
MIN_THRESHOLD = 10**-THRESHOLD_DECIMALS
MAX_UNIT_NAME = 20


def valid_threshold(value: float, decimals: int = THRESHOLD_DECIMALS) -> float:
    """Round the value and keep it away from 0 and 1, where the log-odds are infinite."""
    return round(min(1 - 10**-decimals, max(10**-decimals, float(value))), decimals)


class Angles(NamedTuple):
    """The direction of a 3-D view, in degrees. At (0, 90) it looks straight down at the plane."""

    azimuth: float
    elevation: float


def _angles(saved: dict[str, Any], key: str) -> Angles | None:
    match saved.get(key):
        case [int(turn) | float(turn), int(up) | float(up)] if abs(turn) <= 360 and 0 <= up <= 90:
            return Angles(turn, up)
    return None


def _extent(saved: dict[str, Any], key: str) -> Extent | None:
    try:
        left, right, bottom, top = map(float, saved[key])
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    for low, high in ((left, right), (bottom, top)):
        if not max(SMALLEST_SPAN, 1000 * math.ulp(low)) <= high - low <= LARGEST_SPAN:
            return None
    return left, right, bottom, top


def _loss_range(saved: dict[str, Any]) -> tuple[float, float] | None:
    match saved.get("loss_range"):
        case [int(low) | float(low), int(high) | float(high)] if 0 <= low <= high - 1e-6 < 1e6:
            return low, high
    return None


def _camera(saved: dict[str, Any]) -> Camera | None:
    box = _extent(saved, "plane")
    if box is None:
        return None
    return Camera(Viewport(*box), saved.get("equal_aspect") is True, is_user_set=True)


def _chord(saved: dict[str, Any]) -> Chord | None:
    try:
        (a, b), (c, d) = (map(float, end) for end in saved["chord"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return ((a, b), (c, d)) if abs(a) + abs(b) + abs(c) + abs(d) < 1e100 else None


def _axes(saved: dict[str, Any]) -> tuple[int, ...] | None:
    axes = saved.get("axes")
    is_valid = isinstance(axes, list | tuple) and all(type(each) is int for each in axes)
    return tuple(saved["axes"]) if is_valid else None


def _case(saved: dict[str, Any]) -> tuple[float, ...] | None:
    try:
        case = tuple(map(float, saved["case"]))
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return case if all(abs(value) <= MAX_FEATURE for value in case) else None


class Unit(NamedTuple):
    """The change in a feature that an odds ratio is for, such as 10 years."""

    size: float
    name: str = ""


def _units(saved: dict[str, Any]) -> tuple[tuple[str, Unit], ...]:
    units, found = saved.get("units"), []
    for feature, value in units.items() if isinstance(units, dict) else ():
        match value if isinstance(value, list) else [value, ""]:
            case [int(size) | float(size), str(name)] if 1 / MAX_FEATURE <= size <= MAX_FEATURE:
                printable = "".join(filter(str.isprintable, name))
                found.append((feature, Unit(float(size), printable[:MAX_UNIT_NAME])))
    return tuple(found)


def _is_list_of_names(value: object) -> bool:
    if not (isinstance(value, list) and 0 < len(value) <= MAX_TERMS):
        return False
    return all(isinstance(each, str) for each in value)


def _what_if(saved: dict[str, Any]) -> dict[str, Any]:
    names, temperature, folds = map(saved.get, ("overlays", "temperature", "folds"))
    options: dict[str, Any] = {"ghosts": read_ghosts(saved.get("ghosts"))}
    if isinstance(names, list):
        options["overlays"] = overlays_among(names)
    if isinstance(temperature, int | float) and TEMPERATURES[0] <= temperature <= TEMPERATURES[-1]:
        options["temperature"] = float(temperature)
    if saved.get("path_penalty") in list(STRENGTHS):
        options["path_penalty"] = saved["path_penalty"]
    if type(folds) is int and 2 <= folds <= MAX_FOLDS:
        options["folds"] = folds
    if saved.get("intervals") in INTERVALS:
        options["intervals"] = saved["intervals"]
    if isinstance(tests := saved.get("lr_tests"), list):
        options["lr_tests"] = tuple(tuple(x) for x in tests[:MAX_TESTS] if _is_list_of_names(x))
    match saved.get("sample"):
        case [str(name), int(size), int(noise) | float(noise), int(seed)]:
            options["sample"] = name, size, noise, seed
    return options


@dataclass(frozen=True)
class ViewState:
    """The display options of all the panels.

    With no `camera`, the data panel is fitted to the points. `slot` identifies the chosen class.
    Clicks add points to it, and panels such as the sigmoid show it against the rest.
    """

    camera: Camera | None = None
    loss: LossOptions = field(default_factory=LossOptions)
    slot: int = -1
    selected: int | None = None
    threshold: float = 0.5
    sized_by_error: bool = False
    side_by_side: bool = False
    model_hidden: bool = False
    sigmoid_mode: str = "probability"
    # For lessons: the sigmoid without the selected point's error, and Step without the chain rule.
    error_hidden: bool = False
    update_only: bool = False
    # The landscape's two parameters, their ranges, and a chord across it.
    pair: ParameterPair = (0, 1)
    landscape: Extent | None = None
    chord: Chord | None = None
    # The features that the data panel plots. See `Projection.features`.
    axes: tuple[int, ...] | None = None
    # A value for each feature. The slice passes through this case, and Predict uses it.
    case: tuple[float, ...] | None = None
    band_hidden: bool = False
    # The units of odds ratios, as pairs of a feature's name and its unit.
    units: tuple[tuple[str, Unit], ...] = ()
    # The part of the coefficient table that is shown, if it does not all fit.
    first_row: int = 0
    column_page: int = 0
    drawing: Strokes = ()
    # The directions of the 3-D views, or None for the usual ones.
    surface_angles: Angles | None = None
    loss_angles: Angles | None = None
    # In place of `surface_angles`: from 0, the view from above, to 1, the view along the boundary.
    tilt: float | None = None
    # The data panel's other lines. `overlays` are names in OVERLAYS, in that order.
    ghosts: tuple[Ghost, ...] = ()
    overlays: tuple[str, ...] = ()
    # Of softmax in the Data and Classes panels. With None, it is 1 and its slider is hidden.
    temperature: float | None = None
    # The penalty whose path is shown, or None for the one that is in use.
    path_penalty: Penalty | None = None
    folds: int = DEFAULT_FOLDS
    # The likelihood-ratio tests under the coefficient table. The data panel draws the first.
    lr_tests: tuple[Dropped, ...] = ()
    intervals: str = INTERVALS[0]
    # The name, size, noise and seed of the generated sample that the points came from.
    sample: tuple[str, int, float, int] | None = None

    @property
    def has_other_lines(self) -> bool:
        return bool(self.ghosts or self.overlays or self.lr_tests)

    def with_path(self, path: PathFits | None) -> "ViewState":
        """Return a view whose path panel shows that cross-validation."""
        return replace(self, path_penalty=path.penalty, folds=path.fold_count) if path else self

    def penalty_for(self, settings: Settings) -> Penalty:
        return self.path_penalty or ("l1" if settings.l1 and not settings.l2 else "l2")

    def temperature_of(self, model: LinearModel) -> float:
        return self.temperature if self.temperature and model.family is SOFTMAX else 1.0

    def pictured(self, model: LinearModel) -> LinearModel:
        """Return the model whose scores are z / T."""
        temperature = self.temperature_of(model)
        return (
            model if temperature == 1 else replace(model, parameters=model.parameters / temperature)
        )

    def case_for(self, dataset: LabelledData) -> tuple[float, ...]:
        return (
            self.case if self.case and is_valid_case(self.case, dataset) else typical_case(dataset)
        )

    def projection_for(self, dataset: LabelledData) -> Projection:
        features = (
            self.axes if self.axes and can_plot(self.axes, dataset) else default_features(dataset)
        )
        is_whole = len(features) == dataset.feature_count and not dataset.schema.categories
        fixed_values = (0.0,) * len(features) if is_whole else self.case_for(dataset)
        if len(features) == 2 and dataset.schema.category(features[1]):
            return Projection(features[:1], fixed_values, features[1], dataset.schema)
        return Projection(features, fixed_values, None, dataset.schema)

    def plotted(self, dataset: LabelledData) -> LabelledData:
        return self.projection_for(dataset).points(dataset)

    def camera_for(self, dataset: LabelledData) -> Camera:
        return self.camera or Camera.fitting(self.plotted(dataset))

    def for_saving(self) -> "ViewState":
        """Drop the camera unless the user chose it, so that new points are in view on loading."""
        return self if self.camera and self.camera.is_user_set else replace(self, camera=None)

    def to_dict(self) -> dict[str, Any]:
        saved = {
            **vars(self.loss),
            "reading": self.sigmoid_mode,
            "units": {key: [*unit] if unit.name else unit.size for key, unit in self.units},
            **{name: getattr(self, name) for name in (*_SCALARS, *_TUPLES, "tilt")},
            **{name: getattr(self, name) for name in ("temperature", "path_penalty", "folds")},
            "ghosts": [ghost.to_dict() for ghost in self.ghosts],
            "overlays": list(self.overlays),
            "lr_tests": [*map(list, self.lr_tests)],
            "intervals": self.intervals,
            "sample": self.sample and list(self.sample),
        }
        if self.drawing:
            saved["drawing"] = [[list(point) for point in stroke] for stroke in self.drawing]
        if self.camera:
            box = self.camera.box
            saved["plane"] = [box.left, box.right, box.bottom, box.top]
            saved["equal_aspect"] = self.camera.equal_aspect
        return saved

    @staticmethod
    def from_dict(saved: dict[str, Any]) -> "ViewState":
        """Read the "view" section of a document, ignoring invalid values."""
        switches = saved.get("by_epoch") is True, saved.get("logarithmic") is True
        loss = LossOptions(*switches, _loss_range(saved))
        options = {
            key: saved[key] for key, kind in _SCALARS.items() if type(saved.get(key)) is kind
        }
        options["threshold"] = valid_threshold(options.get("threshold", 0.5))
        if not 0 <= options.get("selected", 0) < 2**52:
            del options["selected"]
        if saved.get("reading") in list(SIGMOID_MODES):
            options["sigmoid_mode"] = saved["reading"]
        match saved.get("pair"):
            case [int(x_index), int(y_index)]:
                options["pair"] = x_index, y_index
        options["axes"], options["case"] = _axes(saved), _case(saved)
        options["drawing"] = read_strokes(saved.get("drawing"))
        options["units"] = _units(saved)
        options |= {key: _angles(saved, key) for key in ("surface_angles", "loss_angles")}
        if isinstance(tilt := saved.get("tilt"), int | float) and 0 <= tilt <= 1:
            options["tilt"] = float(tilt)
        options |= _what_if(saved)
        landscape = _extent(saved, "landscape")
        return ViewState(_camera(saved), loss, **options, chord=_chord(saved), landscape=landscape)
