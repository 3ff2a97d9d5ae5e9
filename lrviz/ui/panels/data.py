"""The plane: where points are placed and the boundary moves."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QPixmap

from lrviz.core.arrays import Floats
from lrviz.core.dataset import Dataset
from lrviz.scenes.panels.data import is_divided, plane_scene, plane_view
from lrviz.scenes.plane import Camera, points_within
from lrviz.scenes.primitives import KeyEntry, Scene, Stroke
from lrviz.scenes.text import bold, plain, shortened
from lrviz.scenes.viewport import Viewport
from lrviz.ui.controls.buttons import Button
from lrviz.ui.controls.key import Key
from lrviz.ui.driver import Driver
from lrviz.ui.panels import gestures
from lrviz.ui.panels.keyboard import Crosshair
from lrviz.ui.panels.panel import Panel
from lrviz.ui.render.sprites import circle_sprite
from lrviz.ui.view import row
from lrviz.workspace.guidance import SIDE_BY_SIDE_HINT

ZOOM_STEP = 1.25
SNAP_RADIUS = 8
SMALL_PLOT = 500
NARROW = 580
NAME_LENGTH = 16
RING_CURSORS = {"brush": gestures.BRUSH_RADIUS, "erase": gestures.GRAB_RADIUS}


@lru_cache(maxsize=1)
def _spot_at(
    dataset: Dataset, view: Viewport, pixel: tuple[float, float], radius: float
) -> tuple[float, ...]:
    """The features under the pointer: exactly a point's own, if it is over one."""
    near = points_within(dataset, view, np.array(pixel), radius)
    spot = dataset.X[near[0]] if len(near) else view.snapped(view.from_pixels(np.array(pixel)))
    return tuple(spot[: dataset.feature_count].tolist())


class DataPanel(Panel):
    title = "Data and boundary"
    magnification = 1.2

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._hover: tuple[float, float] | None = None
        self._drag: gestures.Drag | None = None
        self._cursor_for: tuple[object, ...] = ()

        self.key, self.crosshair = Key(), Crosshair(self.workspace)
        buttons = [Button(text, "link") for text in ("−", "+", "Fit")]
        for button, tip, command in zip(
            buttons,
            ("Zoom out (−)", "Zoom in (+)", "Fit the points (F)"),
            (self.zoom_out, self.zoom_in, self.fit),
            strict=True,
        ):
            button.setToolTip(tip)
            button.setAccessibleName(tip)
            button.clicked.connect(command)
        self.buttons.setLayout(row(*buttons, gap=0))
        self.body.insertLayout(2, row(self.key, self.buttons, margins=(10, 0, 8, 0)))

        self.plot.pressed.connect(partial(self._handle, self._press))
        self.plot.moved.connect(partial(self._handle, self._move))
        self.plot.released.connect(self._release)
        self.plot.left.connect(self._leave)
        self.plot.scrolled.connect(lambda pixel, notches: self._zoom(ZOOM_STEP**notches, pixel))

    def inputs(self) -> tuple[object, ...]:
        workspace = self.workspace
        looks = workspace.look, workspace.marked, workspace.tool, self._hover, self.crosshair.spot
        return workspace.frame, workspace.dataset, looks

    def begin_afresh(self) -> None:
        super().begin_afresh()
        self.crosshair.spot = self._hover = None
        self._release()

    def draw(self) -> None:
        # The equation needs the room more than the title does.
        is_narrow = self.width() < self.theme.px(NARROW)
        self.title_label.setText("Data" if is_narrow else self.title)
        super().draw()
        # The sidebar names the classes, unless it is tucked away.
        dataset = self.workspace.dataset
        slots = dataset.slots if self.theme.is_projected else ()
        names = (
            KeyEntry(plain(shortened(dataset.slot_names[s], NAME_LENGTH)), slot=s) for s in slots
        )
        frame = self.workspace.frame
        self.key.fewest_rows = 2 if frame and frame.stage.is_tallied_between_steps else 1
        notes = [KeyEntry(bold(", ".join(frame.notes)))] if frame and frame.notes else []
        if self.plot.shown:
            self.key.show_entries((*names, *notes, *self.plot.shown.key))
        self._show_cursor()

    def show_notes(self) -> None:
        """This panel shows the notes in its legend, under the equation."""

    def scene(self, width: float, height: float) -> Scene:
        workspace, dataset, look = self.workspace, self.workspace.dataset, self.workspace.look
        workspace.view = view = plane_view(dataset, look, width, height)
        if self._is_divided:
            workspace.view = plane_view(dataset, look, SMALL_PLOT, SMALL_PLOT)
        hover = None if self._is_divided else self._hover
        workspace.pointer = hover and _spot_at(dataset, view, hover, self.theme.px(SNAP_RADIUS))
        if self.crosshair.spot and not self._is_divided:
            workspace.pointer = self.crosshair.spot[: dataset.feature_count]
        role = "selected" if workspace.marked == look.selected else "largest error"
        look = replace(look, selected=workspace.marked)
        marks = workspace.pointer, role
        scene = plane_scene(workspace.frame, dataset, look, view, self.theme, *marks)
        if self._is_divided:
            return scene
        return replace(scene, items=scene.items | self.crosshair.items(view, self.theme))

    @property
    def _is_divided(self) -> bool:
        return is_divided(self.workspace.frame, self.workspace.look)

    def _show_cursor(self) -> None:
        tool, theme = self.workspace.tool, self.theme
        if (tool, theme) == self._cursor_for:
            return
        self._cursor_for = tool, theme
        if tool in RING_CURSORS:
            size, stroke = 2 * theme.px(RING_CURSORS[tool]), Stroke(theme.text, theme.thin_line)
            ring = circle_sprite(size, stroke, False, self.devicePixelRatioF())
            cursor = QCursor(QPixmap.fromImage(ring))
        else:
            shapes = Qt.CursorShape
            special = {"move": shapes.OpenHandCursor, "read": shapes.ArrowCursor}
            cursor = QCursor(special.get(tool, shapes.CrossCursor))
        self.plot.viewport().setCursor(cursor)

    # The camera

    def _look_at(self, view: Viewport) -> None:
        workspace = self.workspace
        camera = replace(workspace.look.camera_for(workspace.dataset), box=view, is_chosen=True)
        workspace.view = view
        self.driver.do(workspace.adjust, camera=camera)

    def _zoom(self, factor: float, pixel: Floats | None = None) -> None:
        view = self.workspace.view
        pixel = None if self._is_divided else pixel
        about = view.from_unit(np.full(2, 0.5)) if pixel is None else view.from_pixels(pixel)
        self._look_at(view.zoomed(factor, about))

    def zoom_in(self) -> None:
        self._zoom(ZOOM_STEP)

    def zoom_out(self) -> None:
        self._zoom(1 / ZOOM_STEP)

    def fit(self) -> None:
        self.driver.do(self.workspace.adjust, camera=Camera.fitting(self.workspace.dataset))

    def _pan_from(self, start: Floats) -> gestures.Drag:
        view = self.workspace.view
        return lambda pixel: self._look_at(view.panned(pixel - start))

    # The pointer

    def _handle(self, gesture: Callable[..., None], *arguments: object) -> None:
        with self.driver.worker.giving_way():
            self.driver.do(gesture, *arguments)

    def _press(self, pixel: Floats, button: Qt.MouseButton) -> None:
        self._release()
        if self.shows_replaced_data:
            return
        if self._is_divided:
            self.driver.say(SIDE_BY_SIDE_HINT)
        elif button == Qt.MouseButton.LeftButton:
            self.workspace.history.begin_gesture()
            press = gestures.PRESSES[self.workspace.tool]
            self._drag = press(self.workspace, pixel, self.theme) or self._pan_from(pixel)
        elif button == Qt.MouseButton.MiddleButton:
            self._drag = self._pan_from(pixel)

    def _move(self, pixel: Floats) -> None:
        self.crosshair.spot = None
        (x, y), view = pixel.tolist(), self.workspace.view
        self._hover = (x, y) if 0 <= x <= view.width and 0 <= y <= view.height else None
        if self._drag and not self.shows_replaced_data:
            self._drag(pixel)

    def _release(self) -> None:
        self._drag = None
        self.workspace.history.end_gesture()

    def _leave(self) -> None:
        self._hover = None
        self.driver.redraw()
