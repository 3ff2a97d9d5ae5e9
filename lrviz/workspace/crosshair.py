"""Placing, choosing and moving points with no mouse."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.errors import LrvizError
from lrviz.scenes.camera import positions
from lrviz.scenes.drawing.primitives import Items, Lines, Stroke
from lrviz.scenes.drawing.spans import exact
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.ticks import round_up
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.workspace.document import Notice
from lrviz.workspace.workspace import Workspace

# About this many presses cross the plane.
STOPS = 60


class Crosshair:
    """Stands in for the pointer, from a key until the mouse next moves. `position` is in the view."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.position: tuple[float, float] | None = None

    @property
    def _strides(self) -> Floats:
        """Round ones, so that the coordinates stay short."""
        return np.array([round_up(span / STOPS) for span in self._workspace.view.span])

    def _stepped(self, start: Floats, horizontal: int, vertical: int) -> Floats:
        view, strides = self._workspace.view, self._strides
        moved = start + strides * (
            horizontal,
            vertical * (self._workspace.dataset.feature_count == 2),
        )
        inside = (view.origin <= moved) & (moved <= view.origin + view.span)
        return np.array([float(f"{value:.12g}") for value in np.where(inside, moved, start)])

    def _here(self) -> Floats:
        view = self._workspace.view
        if (
            self.position
            and (abs(self.position - view.origin - view.span / 2) <= view.span / 2).all()
        ):
            return np.array(self.position)
        strides = self._strides
        return self._stepped(np.round((view.origin + view.span / 2) / strides) * strides, 0, 0)

    def _rest_at(self, place: Floats, subject: str) -> None:
        self.position = float(place[0]), float(place[1])
        features = ", ".join(map(exact, place[: self._workspace.dataset.feature_count]))
        self._workspace.notice = Notice(subject.format(f"({features})"))

    def _selected(self) -> int:
        """Its index."""
        found = np.flatnonzero(
            self._workspace.dataset.points.ids == self._workspace.view_state.selected
        )
        if not len(found):
            raise LrvizError("No point is selected. Press N to select one.")
        return int(found[0])

    def _follow_selection(self) -> None:
        index, dataset = self._selected(), self._workspace.dataset
        number = dataset.points.ids[index] + 1
        self._rest_at(
            positions(dataset)[index],
            f"Point {number:,} is at {{}}. Ctrl+Shift and an arrow moves it, and Delete erases it.",
        )

    def move(self, horizontal: int, vertical: int) -> None:
        place = self._stepped(self._here(), horizontal, vertical)
        self._rest_at(place, "The crosshair is at {}. A adds a point there.")

    def _check_editable(self) -> None:
        if self._workspace.tool == "read":
            raise LrvizError("The Read only tool is on. To edit the data, choose another tool.")

    def add_point(self) -> None:
        self._check_editable()
        workspace = self._workspace
        (point_id,) = workspace.add_points(self._here()[None, : workspace.dataset.feature_count])
        workspace.select(int(point_id))
        self._follow_selection()

    def select_next(self, direction: int) -> None:
        ids, selected = self._workspace.dataset.points.ids, self._workspace.view_state.selected
        beyond = ids if selected is None else ids[direction * (ids - selected) > 0]
        self._workspace.select(int((beyond if len(beyond) else ids)[::direction][0]))
        self._follow_selection()

    def move_point(self, horizontal: int, vertical: int) -> None:
        self._check_editable()
        index, dataset = self._selected(), self._workspace.dataset
        place = self._stepped(positions(dataset)[index], horizontal, vertical)[
            : dataset.feature_count
        ]
        if (place != dataset.X[index]).any():
            self._workspace.move_point(dataset.points.ids[index], place)
        self._follow_selection()

    def erase_point(self) -> None:
        self._check_editable()
        self._workspace.erase_points(self._workspace.dataset.points.ids[[self._selected()]])

    def items(self, view: Viewport, theme: Theme) -> Items:
        if self.position is None:
            return {}
        ways = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
        arms = np.stack([theme.px(8) * ways, theme.px(26) * ways], axis=1)
        ends = view.from_pixels(view.to_pixels(np.array(self.position)) + arms)
        return {"crosshair": Lines(ends, Stroke(theme.text, 0.7 * theme.main_line))}
