"""Placing, selecting and moving points with the keyboard."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.errors import LrvizError
from lrviz.scenes.camera import positions
from lrviz.scenes.drawing.primitives import as_xy
from lrviz.scenes.drawing.spans import exact
from lrviz.scenes.drawing.ticks import round_up
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.workspace.document import Notice
from lrviz.workspace.gestures import check_tool, is_editable
from lrviz.workspace.workspace import Workspace

# About this many key presses move the crosshair across the plot.
STOPS = 60


def _strides(view: Viewport) -> Floats:
    """Return round step lengths, so that the coordinates stay short."""
    return np.array([round_up(span / STOPS) for span in view.span])


def _stepped(workspace: Workspace, start: Floats, right: int, up: int) -> Floats:
    view = workspace.view
    moved = start + _strides(view) * (right, up if workspace.projection.has_two_axes else 0)
    inside = (view.origin <= moved) & (moved <= view.origin + view.span)
    return np.array([float(f"{value:.12g}") for value in np.where(inside, moved, start)])


def _position(workspace: Workspace) -> Floats:
    """Return the crosshair's position if it is in view, or else one near the centre."""
    view, position = workspace.view, workspace.interaction.crosshair
    centre, strides = view.origin + view.span / 2, _strides(view)
    if position and (abs(position - view.origin - view.span / 2) <= view.span / 2).all():
        return np.array(position)
    return _stepped(workspace, np.round(centre / strides) * strides, 0, 0)


def _place(workspace: Workspace, position: Floats, template: str) -> None:
    workspace.interact(crosshair=as_xy(position))
    coordinates = ", ".join(map(exact, position[: len(workspace.projection.axes)]))
    workspace.show_notice(Notice(template.format(f"({coordinates})")))


def _selected_index(workspace: Workspace) -> int:
    found = np.flatnonzero(workspace.plotted.points.ids == workspace.view_state.selected)
    if not len(found):
        raise LrvizError("No point is selected. Press N to select one.")
    return int(found[0])


def _can_edit(workspace: Workspace) -> bool:
    return workspace.tool != "read" and is_editable(workspace)


def _follow_selection(workspace: Workspace) -> None:
    index = _selected_index(workspace)
    number = workspace.plotted.points.ids[index] + 1
    hint = " Ctrl+Shift and an arrow moves it, and Delete erases it." * _can_edit(workspace)
    template = f"Point {number:,} is at {{}}.{hint}"
    _place(workspace, positions(workspace.plotted)[index], template)


def move(workspace: Workspace, right: int, up: int) -> None:
    position = _stepped(workspace, _position(workspace), right, up)
    hint = " A adds a point there." * _can_edit(workspace)
    _place(workspace, position, f"The crosshair is at {{}}.{hint}")


def add_point(workspace: Workspace) -> None:
    check_tool(workspace)
    (point_id,) = workspace.add_points(workspace.projection.to_features(_position(workspace)[None]))
    workspace.select(int(point_id))
    _follow_selection(workspace)


def select_next(workspace: Workspace, direction: int) -> None:
    ids, selected = workspace.plotted.points.ids, workspace.view_state.selected
    if not len(ids):
        raise LrvizError("There are no points in this plot.")
    beyond = ids if selected is None else ids[direction * (ids - selected) > 0]
    candidates = beyond if len(beyond) else ids  # After the last point comes the first.
    workspace.select(int(candidates[0] if direction > 0 else candidates[-1]))
    _follow_selection(workspace)


def move_point(workspace: Workspace, right: int, up: int) -> None:
    check_tool(workspace)
    row, dataset = _selected_index(workspace), workspace.dataset
    position = _stepped(workspace, positions(workspace.plotted)[row], right, up)
    (index,), _ = dataset.points.find(workspace.plotted.points.ids[[row]])
    features = workspace.projection.to_features(position, dataset.X[index])
    if (features != dataset.X[index]).any():
        workspace.move_point(dataset.points.ids[index], features)
    _follow_selection(workspace)


def change_class(workspace: Workspace) -> None:
    check_tool(workspace)
    workspace.change_class(int(workspace.plotted.points.ids[_selected_index(workspace)]))


def erase_point(workspace: Workspace) -> None:
    check_tool(workspace)
    workspace.erase_points(workspace.plotted.points.ids[[_selected_index(workspace)]])
