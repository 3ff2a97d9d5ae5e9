"""The probability surface: the model's probability as a height over the plane of the data."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lrviz.core.arrays import Floats, Ints, subsample
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.locale import N_, _
from lrviz.scenes.descriptions import spoken_points, spoken_weights
from lrviz.scenes.drawing.pixels import pixel_view, shades
from lrviz.scenes.drawing.primitives import (
    Circles,
    Items,
    LegendEntry,
    Markers,
    Mesh,
    Path,
    Polygon,
    Scene,
    Series,
    Stroke,
    class_series,
)
from lrviz.scenes.drawing.spans import exact, formula, phrase, prose
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.annotations import axis_titles, slice_notes
from lrviz.scenes.panels.data.boundary import has_zero_weights
from lrviz.scenes.panels.data.single_run import marker_styles
from lrviz.scenes.panels.kind import Gestures, PanelInput, PanelKind, Place
from lrviz.scenes.panels.spatial.box import BOX_HEIGHT, FLOOR, STEEP, TURN_HINT, UP, BoxView, Range
from lrviz.scenes.panels.spatial.mesh import lit
from lrviz.scenes.panels.spatial.probability import ProbabilityGeometry
from lrviz.scenes.projection import Projection
from lrviz.scenes.text.names import outcome_text, some_points
from lrviz.scenes.text.text_grid import message_scene, waiting_scene
from lrviz.scenes.text.typesetting import Box
from lrviz.scenes.view_state import Angles, ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit
from lrviz.training.settings import Settings

# More points would hide the surface, and would be slow to turn.
LIVE_POINTS, FIGURE_POINTS = 700, 2000
MAX_WHOLE_SURFACES = 4
# The nodes along each side of the grid. The window has fewer, so that it turns smoothly.
TURNING_NODES, LIVE_NODES, FIGURE_NODES = 11, 19, 49
DEFAULT_ELEVATION = 24
# The default view is turned this far from the one along the boundary.
DEFAULT_TURN = 35
SURFACE_OPACITY, LOWER_OPACITY, PLANE_OPACITY = 0.82, 0.45, 0.2
NEEDS_TWO_AXES = N_(
    "A probability surface needs two numeric features on the axes of the data panel."
)


def _plane(inputs: PanelInput) -> Viewport:
    camera = inputs.view_state.camera_for(inputs.dataset)
    return camera.viewport(inputs.projection.points(inputs.dataset), 1, 1)


@cache_latest
def _placed_points(
    plotted: LabelledData, plane: Viewport, settings: Settings, maximum: int
) -> tuple[Floats, Ints, int]:
    """Return the places and styles of the points to draw, and how many points are in view."""
    places = (plotted.X - plane.origin) / plane.span
    inside = np.flatnonzero(((places >= 0) & (places <= 1)).all(axis=1))
    kept = inside[subsample(len(inside), maximum)]
    # With several classes, each point is at height 1, the target of its own class's surface.
    heights = plotted.labels[kept] if len(plotted.slots) == 2 else np.ones(len(kept))
    return (
        np.column_stack([places[kept], heights]),
        marker_styles(plotted, settings)[kept],
        len(inside),
    )


@cache_latest
def _default_angles(plotted: LabelledData, plane: Viewport) -> Angles:
    """Estimate the slope from the class means, so that training does not turn the view."""
    is_last = plotted.labels == len(plotted.slots) - 1
    azimuth = 0.0
    if is_last.any() and not is_last.all():
        du, dv = (plotted.X[is_last].mean(axis=0) - plotted.X[~is_last].mean(axis=0)) / plane.span
        azimuth = math.degrees(math.atan2(dv, du)) - DEFAULT_TURN
    # Seen along one of its edges, the box would not look solid.
    quarter, within = divmod(azimuth, 90)
    return Angles(90 * quarter + min(max(5 * round(within / 5), 20), 70), DEFAULT_ELEVATION)


@cache_latest
def _latest_geometry(
    fit: Fit, projection: Projection, plane: Viewport, nodes: int
) -> ProbabilityGeometry:
    return ProbabilityGeometry(projection.model(fit.model), plane, fit.cut, nodes)


def _geometry(fit: Fit, inputs: PanelInput) -> ProbabilityGeometry:
    nodes = TURNING_NODES if inputs.is_turning else LIVE_NODES if inputs.is_live else FIGURE_NODES
    return _latest_geometry(fit, inputs.projection, _plane(inputs), nodes)


def surface_angles(inputs: PanelInput) -> Angles | None:
    """Return the direction of the view, or None if there is no surface."""
    frame, view_state = inputs.frame, inputs.view_state
    if not (frame and frame.fit and inputs.projection.has_two_axes):
        return None
    if view_state.tilt is None:
        plotted = inputs.projection.points(inputs.dataset)
        return view_state.surface_angles or _default_angles(plotted, _plane(inputs))
    uphill = _geometry(frame.fit, inputs).uphill_angle(frame.class_index(view_state.slot))
    return Angles(view_state.tilt * uphill, (1 - view_state.tilt) * 90)


class _Layer(NamedTuple):
    """A set of faces with their lit colours, which do not depend on the direction of the view."""

    faces: Floats
    centres: Floats
    colours: NDArray[np.uint8]
    opacity: float

    @classmethod
    def of(
        cls, faces: Floats, colours: NDArray[np.uint8], opacity: float = SURFACE_OPACITY
    ) -> "_Layer":
        return cls(faces, faces.mean(axis=1), lit(colours, faces, BOX_HEIGHT), opacity)

    def mesh(self, box: BoxView) -> Mesh:
        order = box.far_to_near(self.centres)
        return Mesh(box.to_pixels(self.faces[order]), self.colours[order], self.opacity)


def _class_colours(certainty: Floats, slot: int, theme: Theme) -> NDArray[np.uint8]:
    colour = theme.classes[slot]
    return shades(certainty, (mix(theme.well, colour, 0.1), mix(theme.card, colour, 0.62)))


@cache_latest
def _binary_faces(
    geometry: ProbabilityGeometry, threshold: float, slots: tuple[int, ...], theme: Theme
) -> tuple[_Layer, _Layer]:
    lower, upper = geometry.binary_faces()
    below = _class_colours(1 - lower[..., 2].mean(axis=1) / threshold, slots[0], theme)
    certainty = (upper[..., 2].mean(axis=1) - threshold) / (1 - threshold)
    return _Layer.of(lower, below), _Layer.of(upper, _class_colours(certainty, slots[1], theme))


def _binary_layers(
    geometry: ProbabilityGeometry, frame: Frame, box: BoxView, theme: Theme
) -> tuple[Items, Items]:
    """Return what lies below the threshold, and the threshold with what lies above it."""
    threshold = frame.threshold
    lower, upper = _binary_faces(geometry, threshold, frame.dataset.slots, theme)
    corners = box.to_pixels(FLOOR[[0, 1, 2, 3, 0]] + threshold * UP)
    # From above, the plane would only darken the lower half.
    opacity = PLANE_OPACITY * math.cos(math.radians(box.angles.elevation))
    return {"lower surface": lower.mesh(box)}, {
        "threshold": Polygon(corners, theme.muted, opacity),
        "threshold edge": Path(corners, _threshold_stroke(theme)),
        "upper surface": upper.mesh(box),
    }


def _threshold_stroke(theme: Theme) -> Stroke:
    return Stroke(theme.muted, theme.hairline)


@cache_latest
def _class_surfaces(
    geometry: ProbabilityGeometry, slots: tuple[int, ...], chosen: int, theme: Theme
) -> dict[str, _Layer]:
    rows, surfaces = range(len(slots)), {}
    # The lower parts of many surfaces are a tangle, so then only the chosen class has one.
    lower = rows if len(slots) <= MAX_WHOLE_SURFACES else [chosen]
    layers = {
        "lower surfaces": {row: geometry.lower_faces(row) for row in lower},
        "highest surfaces": {row: geometry.highest_faces(row) for row in rows},
    }
    for key, layer in layers.items():
        colours = [
            _class_colours(0.35 + 0.65 * faces[..., 2].mean(axis=1), slots[row], theme)
            for row, faces in layer.items()
        ]
        opacity = LOWER_OPACITY if key == "lower surfaces" else 1
        surfaces[key] = _Layer.of(np.vstack([*layer.values()]), np.vstack(colours), opacity)
    return surfaces


def _axes(inputs: PanelInput, frame: Frame, geometry: ProbabilityGeometry, box: BoxView) -> Items:
    plane, (x_title, y_title) = _plane(inputs), axis_titles(inputs)
    title = prose(_("probability"))
    if frame.is_binary:
        title = phrase(_("probability of {name}"), name=outcome_text(frame.dataset, 1))
    items = box.floor() | box.vertical_axis(
        Range(title, 0, 1), ((0, "0"), (frame.threshold, exact(frame.threshold)), (1, "1"))
    )
    z = geometry.scores(FLOOR[:, :2])[0]
    if inputs.view_state.tilt == 1 and geometry.has_straight_boundary and np.ptp(z) > 1e-6:
        # Along the boundary, the position from left to right is the score.
        ends, title_text = box.to_pixels(FLOOR[[z.argmin(), z.argmax()]]), formula("𝑧 = 𝐰^{T}𝐱 + 𝑏")
        return items | box.edge_labels("z", Range(title_text, z.min(), z.max()), ends)
    x_axis = Range(x_title, plane.left, plane.right)
    y_axis = Range(y_title, plane.bottom, plane.top)
    return items | box.floor_axes(x_axis, y_axis)


def _surface_lines(
    geometry: ProbabilityGeometry, box: BoxView, theme: Theme, has_grid: bool
) -> Items:
    lines = box.to_pixels(geometry.grid_lines()) if has_grid else ()
    stroke = Stroke(mix(theme.card, theme.muted, 0.45), 1)
    items: Items = {f"grid {index}": Path(line, stroke) for index, line in enumerate(lines)}
    if geometry.has_straight_boundary and box.angles.elevation < 3:
        # Seen exactly along the boundary, the faces have no area.
        corners = FLOOR[:, :2][geometry.scores(FLOOR[:, :2])[0].argsort()[[0, -1]]]
        curve = box.to_pixels(geometry.lifted(np.linspace(corners[0], corners[1], 200)))
        items["curve"] = Path(curve, Stroke(theme.text, theme.main_line))
    return items


def _scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    frame, angles = inputs.frame, surface_angles(inputs)
    if frame is None or frame.fit is None:
        return waiting_scene(width, height, theme)
    if angles is None:
        return message_scene(_(NEEDS_TWO_AXES), width, height, theme)
    box, geometry = BoxView(angles, Box(0, 0, width, height), theme), _geometry(frame.fit, inputs)
    plotted = inputs.projection.points(inputs.dataset)
    places, styles, count = _placed_points(
        plotted, _plane(inputs), frame.settings, LIVE_POINTS if inputs.is_live else FIGURE_POINTS
    )
    size, pixels, is_high = theme.marker_size(len(places)), box.to_pixels(places), places[:, 2] == 1
    low, high = (Markers(pixels[rows], styles[rows], size) for rows in (~is_high, is_high))

    # The view is never from below, so what is higher is drawn later.
    items, series = _axes(inputs, frame, geometry, box), class_series(frame.dataset)
    legend = slice_notes(replace(inputs, is_live=False))
    if frame.is_binary:
        below, above = _binary_layers(geometry, frame, box, theme)
        items |= below | {"points at 0": low} | above
        name = _("threshold {threshold}").format(threshold=exact(frame.threshold))
        series += (Series(name, _threshold_stroke(theme)),)
    else:
        chosen = frame.class_index(inputs.view_state.slot)
        surfaces = _class_surfaces(geometry, frame.dataset.slots, chosen, theme)
        items |= {key: layer.mesh(box) for key, layer in surfaces.items()} | {"points at 0": low}
    items |= _surface_lines(geometry, box, theme, has_grid=not inputs.is_turning)
    stroke = Stroke(theme.text, theme.main_line * (1 if frame.is_binary else 0.7))
    lines = [] if has_zero_weights(frame.fit) else geometry.boundaries
    items |= {f"boundary {i}": Path(box.to_pixels(line), stroke) for i, line in enumerate(lines)}
    if (
        "curve" in items or angles.elevation > STEEP
    ):  # These views are flat, so nothing hides a point.
        items["points at 0"] = items.pop("points at 0")
    if "curve" in items:
        ends = np.array([box.to_pixels(line[0]) for line in lines]).reshape(-1, 2)
        items["boundary end"] = Circles(ends, theme.px(10), stroke, filled=True)
    items["points at 1"] = high
    if lines:
        series += (Series(_("boundary"), stroke),)
    if inputs.is_live:
        strokes = ((name, sample) for name, sample in series if isinstance(sample, Stroke))
        legend += [LegendEntry(prose(name), sample, is_line=True) for name, sample in strokes]
    if count > len(places):
        legend.append(LegendEntry(prose(some_points(len(places), count))))
    return Scene(pixel_view(width, height), items, legend=tuple(legend), series=series)


def _describe(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    if scene.why_empty:
        return [scene.why_empty]
    return [
        _("A 3-D view of the probability over the plane"),
        spoken_points(frame),
        *spoken_weights(fit),
    ]


PANEL = PanelKind(
    N_("Probability surface"),
    _scene,
    place=Place.CLASSES_TAB,
    about="The probability as a height over the plane, in 3-D. Drag to turn it.",
    describe=_describe,
    tab_label=N_("Surface"),
    hint=f"{TURN_HINT} V tilts it from the view from above to the S-curve.",
    keys=("S",),
    gestures=Gestures.TURN_PROBABILITY_SURFACE,
    has_legend=True,
    is_tall=True,
    magnification=1.3,
    fills_window=True,
)
