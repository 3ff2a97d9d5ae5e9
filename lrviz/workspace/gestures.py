"""What each tool does on a mouse press and drag in the data panel. Positions are in pixels."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.errors import LrvizError
from lrviz.core.links import logit
from lrviz.scenes.camera import points_within, positions, row_at
from lrviz.scenes.drawing.geometry import zero_line
from lrviz.scenes.drawing.primitives import as_xy
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.shading import score_planes
from lrviz.scenes.proportions import observed_groups
from lrviz.workspace.input_state import Hover, features_under
from lrviz.workspace.workspace import Workspace

GRAB_RADIUS = 14
BRUSH_RADIUS = 34
BRUSH_SPACING = 9
FIRST_SPRAY = 5
# A press that moves fewer pixels than this is a click, not a drag.
DRAG_THRESHOLD = 4
# A drag rotates the boundary if it starts beyond this fraction of its length from the middle.
TURNING_GRIP = 0.2
NOT_EDITABLE = "This plot shows proportions, not single points, so it cannot be edited."

# A press returns this callback, which receives each later position of the pointer.
Drag = Callable[[Floats], None]


def is_editable(workspace: Workspace) -> bool:
    return observed_groups(workspace.plotted) is None


def check_editable(workspace: Workspace) -> None:
    if not is_editable(workspace):
        raise LrvizError(NOT_EDITABLE)


def _features_at(workspace: Workspace, pixels: Floats, held: Floats | None = None) -> Floats:
    view = workspace.view
    return workspace.projection.to_features(view.snapped(view.from_pixels(pixels)), held)


def _inside(view: Viewport, pixel: Floats) -> Floats:
    return pixel.clip(0, (view.width, view.height))


def _drag_point(
    workspace: Workspace, point_id: int, start: Floats, grip: Floats, title: str
) -> Drag:
    has_moved = False
    index, _ = workspace.dataset.points.find(np.array([point_id]))
    features = workspace.dataset.X[index[0]].copy()

    def drag(pixel: Floats) -> None:
        nonlocal has_moved
        has_moved = has_moved or np.hypot(*(pixel - start)) >= DRAG_THRESHOLD
        if has_moved:
            position = _features_at(workspace, _inside(workspace.view, pixel + grip), features)
            workspace.move_point(point_id, position, title)

    return drag


def _along_path(start: Floats, spacing: float, visit: Callable[[Floats], None]) -> Drag:
    """Call `visit` with evenly spaced pixels along the drag, however fast the pointer moves."""
    last = start

    def drag(pixel: Floats) -> None:
        nonlocal last
        distance = float(np.hypot(*(pixel - last)))
        if distance >= spacing:
            fractions = np.arange(1, distance // spacing + 1) * spacing / distance
            stops = last + fractions[:, None] * (pixel - last)
            last = stops[-1]
            visit(stops)

    return drag


def place(workspace: Workspace, start: Floats, theme: Theme) -> Drag:
    check_editable(workspace)
    features, split = _features_at(workspace, start[None]), workspace.projection.split
    if row := row_at(workspace.plotted, workspace.view.from_pixels(start)[1]):
        workspace.choose_class(row[0])
        if split is not None and len(workspace.dataset.slots) == 2:
            features[0, split] = row[1]
    (point_id,) = workspace.add_points(features)
    return _drag_point(workspace, point_id, start, np.zeros(2), "add points")


def brush(workspace: Workspace, start: Floats, theme: Theme) -> Drag:
    check_editable(workspace)
    rng = np.random.default_rng()

    def spray(centres: Floats) -> None:
        radii = theme.px(BRUSH_RADIUS) * np.sqrt(rng.random((len(centres), 1)))
        angles = rng.uniform(0, 2 * np.pi, len(centres))
        pixels = centres + radii * np.column_stack([np.cos(angles), np.sin(angles)])
        in_view = pixels[(pixels == _inside(workspace.view, pixels)).all(axis=1)]
        if len(in_view):
            workspace.add_points(_features_at(workspace, in_view))

    spray(np.tile(start, (FIRST_SPRAY, 1)))
    return _along_path(start, theme.px(BRUSH_SPACING), spray)


def _drag_boundary(workspace: Workspace, start: Floats, radius: float) -> Drag | None:
    """Start a drag that shifts a straight boundary by its middle, or rotates it by an end."""
    frame, view = workspace.frame, workspace.view
    if not (frame and frame.fit and frame.is_binary and frame.feature_map.is_linear):
        return None
    if workspace.view_state.model_hidden or not workspace.projection.is_identity:
        return None
    model, n = frame.fit.model, frame.dataset.feature_count
    cut = logit(frame.threshold)
    ends = zero_line(score_planes(model, view)[0] - (0, 0, cut))
    if ends is None:
        return None
    first, last = view.to_pixels(view.from_unit(ends))
    # Pixels are complex numbers here, so one division gives the position along and across the line.
    middle, along = complex(*(first + last) / 2), complex(*(last - first))
    grip = (complex(*start) - middle) / along
    if abs(grip.imag * along) > radius:
        return None

    def inputs_at(pixel: complex) -> Floats:
        position = view.from_pixels(np.array([[pixel.real, pixel.imag]]))
        return frame.feature_map.inputs(workspace.projection.to_features(position))[:n, 0]

    def normal_to(direction: complex) -> Floats:
        dx, dy = inputs_at(middle + direction) - inputs_at(middle)
        return np.array([-dy, dx]) / np.hypot(dx, dy)

    def drag(pixel: Floats) -> None:
        w, through = model.parameters[0, :n], complex(*pixel)
        if n == 2 and abs(grip.real) > TURNING_GRIP and through != middle:
            w = normal_to((through - middle) / grip.real) * (w @ normal_to(along))
        parameters = np.append(w, cut - w @ inputs_at(through))[None]
        workspace.start_at(replace(model, parameters=parameters))

    return drag


def read(workspace: Workspace, start: Floats, theme: Theme) -> None:
    """Select the point under the pointer, if any, without changing the data.

    While the Predict panel is open, the click also pins its case there.
    """
    dataset, view, radius = workspace.plotted, workspace.view, theme.px(GRAB_RADIUS)
    near = points_within(dataset, view, start, radius)
    workspace.select(int(dataset.points.ids[near[0]]) if len(near) else None)
    if workspace.interaction.shows_predict_panel:
        hover = Hover(as_xy(start), radius)
        workspace.set_case(features_under(workspace.dataset, workspace.projection, view, hover))


def move(workspace: Workspace, start: Floats, theme: Theme) -> Drag | None:
    """Start to drag a point or the boundary. Return None if neither is under the pointer."""
    dataset, view = workspace.plotted, workspace.view
    near = points_within(dataset, view, start, theme.px(GRAB_RADIUS))
    if not len(near) or observed_groups(dataset):
        workspace.select(None)
        return _drag_boundary(workspace, start, theme.px(GRAB_RADIUS) * 0.7)
    workspace.select(int(dataset.points.ids[near[0]]))
    grip = view.to_pixels(positions(dataset)[near[0]]) - start
    return _drag_point(workspace, dataset.points.ids[near[0]], start, grip, "move a point")


def check_tool(workspace: Workspace) -> None:
    if workspace.tool == "read":
        raise LrvizError("The Read only tool is on. To edit the data, choose another tool.")
    check_editable(workspace)


def change_class(workspace: Workspace, start: Floats, theme: Theme) -> None:
    check_tool(workspace)
    near = points_within(workspace.plotted, workspace.view, start, theme.px(GRAB_RADIUS))
    if len(near):
        workspace.change_class(int(workspace.plotted.points.ids[near[0]]))


def erase(workspace: Workspace, start: Floats, theme: Theme) -> Drag:
    check_editable(workspace)
    radius = theme.px(GRAB_RADIUS)

    def erase_along(centres: Floats) -> None:
        dataset, view = workspace.plotted, workspace.view
        in_view = centres[(centres == _inside(view, centres)).all(axis=1)]
        if len(in_view):
            near = np.concatenate([points_within(dataset, view, at, radius) for at in in_view])
            workspace.erase_points(dataset.points.ids[near])

    erase_along(start[None])
    return _along_path(start, radius / 2, erase_along)


def pan(workspace: Workspace, start: Floats) -> Drag:
    view = workspace.view
    return lambda pixel: workspace.set_view(view.panned(pixel - start))


PRESSES: dict[str, Callable[[Workspace, Floats, Theme], Drag | None]] = {
    "read": read,
    "point": place,
    "brush": brush,
    "move": move,
    "erase": erase,
}
