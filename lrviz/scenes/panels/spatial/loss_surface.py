"""The loss surface in 3-D, with the path of each run. Runs with different losses get a box each."""

import math

import numpy as np
from numpy.typing import NDArray

from lrviz.core.arrays import Floats
from lrviz.core.caching import cache_latest
from lrviz.core.locale import N_, _
from lrviz.scenes.drawing.pixels import pixel_view, shades
from lrviz.scenes.drawing.primitives import (
    Circles,
    Items,
    Label,
    LegendEntry,
    Mesh,
    Path,
    Scene,
    Stroke,
    as_xy,
)
from lrviz.scenes.drawing.spans import bold, number, prose, spoken
from lrviz.scenes.drawing.theme import Colour, Theme
from lrviz.scenes.panels.kind import Gestures, PanelInput, PanelKind, Place
from lrviz.scenes.panels.landscape import (
    colour_values,
    parameter_title,
    shown_surfaces,
    surface_notes,
    without_surface,
)
from lrviz.scenes.panels.spatial.box import BOX_HEIGHT, TURN_HINT, BoxView, Range
from lrviz.scenes.panels.spatial.mesh import grid_faces, lit, unit_grid
from lrviz.scenes.text.typesetting import Box
from lrviz.scenes.view_state import Angles, ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.loss_surface import LossSurface, runs_by_objective, trajectory
from lrviz.training.analysis.predictions import Fit

DEFAULT_ANGLES = Angles(20, 36)
MAX_VALLEYS = 3
# A valley is magnified if its depth is less than this fraction of the range of the loss.
SHALLOW = 0.25
# Each step of a path gets this many points, so that a long step follows the surface.
POINTS_PER_STEP = 6
MAX_PATH_POINTS = 240
# While the view turns: the most nodes along a side of the grid, and the pixels between vertices.
TURNING_NODES, TURNING_SPACING = 14, 16


@cache_latest
def _height_scale(surface: LossSurface) -> tuple[list[float], list[float]]:
    """Return some losses and the height of each, from 0 to 1. Heights are linear between them.

    A local minimum is shallow, so the range from its floor up to its ridge is magnified.
    """
    grid, valleys = surface.grid, _valleys(surface)
    low = float(grid.min())
    high = low + max(float(np.ptp(grid)), 1e-9 * low, 1e-300)
    if len(valleys) > 1:
        floor = valleys[1][1]
        ridge = float(surface.profile(np.array([place for place, _ in valleys[:2]])).max())
        if low < floor < ridge < min(high, floor + SHALLOW * (high - low)):
            return [low, floor, ridge, high], [0, 0.4, 0.75, 1]
    return [low, high], [0, 1]


def _heights(surface: LossSurface) -> Floats:
    return np.interp(surface.grid, *_height_scale(surface))


def _loss_axis(surface: LossSurface, box: BoxView) -> Items:
    losses, heights = _height_scale(surface)
    axis = Range(prose(_("loss J")), losses[0], losses[-1])
    ticks = axis.ticks(8, 1)
    if len(losses) > 2:
        ticks = [(height, f"{loss:.2f}") for loss, height in zip(losses, heights, strict=True)]
    return box.vertical_axis(axis, ticks)


def on_surface(surface: LossSurface, parameters: Floats) -> Floats:
    """Return the positions in the box of pairs of parameters, with heights interpolated."""
    heights, last = _heights(surface), len(surface.grid) - 1
    places = ((parameters - surface.low) / (surface.high - surface.low)).clip(0, 1)
    cells = np.minimum((places * last).astype(np.intp), last - 1)
    (column, row), (across, up) = cells.T, (places * last - cells).T
    near, far = (
        heights[r, column] * (1 - across) + heights[r, column + 1] * across for r in (row, row + 1)
    )
    return np.column_stack([places, near * (1 - up) + far * up])


@cache_latest
def _path_on_surface(run: Frame, surface: LossSurface) -> Floats:
    path = trajectory(run, surface.pair)
    times = np.arange(len(path))
    between = np.linspace(0, times[-1], min(POINTS_PER_STEP * len(path), MAX_PATH_POINTS))
    between = np.union1d(times, between)
    dense = np.column_stack([np.interp(between, times, column) for column in path.T])
    return on_surface(surface, dense)


def _path_items(
    run: Frame, surface: LossSurface, stroke: Stroke, box: BoxView, theme: Theme, spacing: int
) -> Items:
    pixels = box.to_pixels(_path_on_surface(run, surface))
    # Vertices within `spacing` pixels add nothing but time.
    is_kept = np.append(np.diff((pixels / spacing).round(), axis=0).any(axis=1), True)
    is_kept[0] = True
    pixels = pixels[is_kept]
    return {
        "halo": Path(pixels, Stroke(theme.card, 1.8 * stroke.width), is_rounded=True),
        "path": Path(pixels, stroke, is_rounded=True),
        "start": Circles(pixels[:1], theme.px(6), Stroke(stroke.colour, 1), filled=True),
        "here halo": Circles(pixels[-1:], theme.px(17), Stroke(theme.card, 1), filled=True),
        "here": Circles(pixels[-1:], theme.px(13), Stroke(stroke.colour, 1), filled=True),
    }


@cache_latest
def _faces(
    surface: LossSurface, scale: tuple[Colour, ...], is_turning: bool
) -> tuple[Floats, NDArray[np.uint8]]:
    side, heights = len(surface.grid), _heights(surface)
    nodes = np.dstack([unit_grid(side), heights, colour_values(heights)])
    if is_turning and side > TURNING_NODES:
        kept = np.linspace(0, side - 1, TURNING_NODES).round().astype(np.intp)
        nodes = nodes[np.ix_(kept, kept)]
    faces = grid_faces(nodes)
    return faces[..., :3], lit(shades(faces[..., 3].mean(axis=1), scale), faces, BOX_HEIGHT)


def _surface_items(
    surface: LossSurface, frame: Frame, box: BoxView, theme: Theme, is_turning: bool
) -> Items:
    grid, (left, right, bottom, top) = surface.grid, surface.extent
    x_title, y_title = (parameter_title(frame, index) for index in surface.pair)
    items = box.floor() | box.floor_axes(Range(x_title, left, right), Range(y_title, bottom, top))
    if np.ptp(grid) > 1e-9 * grid.max():
        items |= _loss_axis(surface, box)
    faces, colours = _faces(surface, theme.loss_scale, is_turning)
    order = box.far_to_near(faces[:, 0])
    items["surface"] = Mesh(box.to_pixels(faces[order]), colours[order])
    if surface.optimum is not None:
        at = box.to_pixels(on_surface(surface, surface.optimum[None]))
        items["optimum"] = Circles(at, theme.px(22), _optimum_stroke(theme))
    return items


@cache_latest
def _valleys(surface: LossSurface) -> list[tuple[Floats, float]]:
    # A convex loss has one minimum, and a slice's minima say nothing about the whole loss.
    is_whole = surface.base_parameters.size == 2
    is_convex = surface.problem.objective.loss.is_convex
    return surface.valleys()[:MAX_VALLEYS] if is_whole and not is_convex else []


def _valley_labels(surface: LossSurface, box: BoxView, theme: Theme) -> Items:
    items, size, earlier = Items(), theme.small_size, list[Floats]()
    for index, (place, loss) in enumerate(_valleys(surface)):
        ring = box.to_pixels(on_surface(surface, place[None]))
        words = _("local: {loss:.2f}") if index else _("lowest: {loss:.2f}")
        name = prose(words.format(loss=loss))
        at = ring[0] - (0, theme.px(14) + 0.7 * size)
        for other in earlier:  # Move above a label that is in the way.
            if (abs(at - other) < (7 * size, 1.6 * size)).all():
                at[1] = other[1] - 1.6 * size
        earlier.append(at)
        items[f"valley {index}"] = Circles(ring, theme.px(22), _optimum_stroke(theme))
        items[f"valley name {index}"] = Label(
            (name,), as_xy(at), size, theme.text, background=theme.card
        )
    return items


def _optimum_stroke(theme: Theme) -> Stroke:
    return Stroke(theme.text, 0.6 * theme.main_line)


def _areas(count: int, width: float, height: float) -> list[Box]:
    """Divide the scene into equal areas, as nearly 4:3 as possible."""
    columns = max(
        range(1, count + 1), key=lambda n: min(width / n / 4, height / math.ceil(count / n) / 3)
    )
    size = width / columns, height / math.ceil(count / columns)
    return [Box(i % columns * size[0], i // columns * size[1], *size) for i in range(count)]


def _loss_name(run: Frame) -> str:
    loss = run.settings.loss_function
    return f"{_(loss.noun)} ({loss.title})" if loss.title.isupper() else _(loss.noun)


def _scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    frame, surfaces = inputs.frame, shown_surfaces(inputs, per_objective=True)
    if not (frame and surfaces):
        return without_surface(frame, width, height, theme)
    groups, angles = runs_by_objective(frame), inputs.view_state.loss_angles or DEFAULT_ANGLES
    heading = 1.6 * theme.body_size if len(groups) > 1 else 0
    names = [_loss_name(frame.runs[group[0]]) for group in groups]
    if len(set(names)) < len(names):
        names = [frame.titles[group[0]] for group in groups]
    items, legend = Items(), []
    areas = _areas(len(groups), width, height)
    for place, (group, surface, area) in enumerate(zip(groups, surfaces, areas, strict=False)):
        below = area._replace(top=area.top + heading, height=area.height - heading)
        box = BoxView(angles, below, theme)
        own = _surface_items(surface, frame, box, theme, inputs.is_turning)
        if heading:
            at = area.left + area.width / 2, area.top + heading / 2
            own["title"] = Label(
                (bold(names[place]),), at, theme.body_size, theme.text, max_width=area.width
            )
        items |= {f"box {place} {key}": item for key, item in own.items()}
        for index in group:
            run, stroke = frame.runs[index], Stroke(theme.runs[index], theme.main_line)
            spacing = TURNING_SPACING if inputs.is_turning else 1
            path = _path_items(run, surface, stroke, box, theme, spacing)
            items |= {f"run {index} {key}": item for key, item in path.items()}
            name = frame.titles[index] if frame.compared else _("path taken")
            loss = f", J = {number(run.fit.loss)}" if run.fit and not run.has_diverged else ""
            legend.append(LegendEntry(prose(name + loss), stroke, is_line=True))
        items |= {
            f"box {place} {key}": item for key, item in _valley_labels(surface, box, theme).items()
        }
    if any(surface.optimum is not None or _valleys(surface) for surface in surfaces):
        legend.append(LegendEntry(prose(_("minimum")), _optimum_stroke(theme)))
    for losses, _levels in map(_height_scale, surfaces):
        if len(losses) > 2:
            legend.append(
                LegendEntry(
                    prose(
                        _("J is magnified from {low:.2f} to {high:.2f}").format(
                            low=losses[1], high=losses[2]
                        )
                    )
                )
            )
    legend += [LegendEntry(prose(note)) for note in surface_notes(inputs, frame)]
    return Scene(pixel_view(width, height), items, legend=tuple(legend))


def _describe(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    return [_("A 3-D view of the loss"), *(spoken(entry.text) for entry in scene.legend)]


PANEL = PanelKind(
    N_("Loss surface"),
    _scene,
    place=Place.LANDSCAPE_TAB,
    about="The loss as a height over two parameters, in 3-D, with the path of each run.",
    describe=_describe,
    shows_compared=True,
    tab_label=N_("Loss 3-D"),
    hint=TURN_HINT,
    keys=("Shift+S",),
    options=lambda state: state.loss_angles,
    gestures=Gestures.TURN_LOSS_SURFACE,
    shows_loss_surface=True,
    has_plot_per_run=lambda _: True,
    has_legend=True,
    is_tall=True,
    magnification=1.3,
    fills_window=True,
)
