"""The base class of the panels whose scene needs a pass over all the points."""

import time
from functools import partial

from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.text.text_grid import waiting_scene
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.jobs import Job

# During training, the seconds between two scenes. More would slow the data panel down.
INTERVAL = 1.0


class BackgroundPanel(Panel):
    """A panel that builds its scene in the background when there are many points."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._job: Job | None = None
        self._scene: Scene | None = None
        self._built_from: tuple[object, ...] = ()
        self._due = 0.0
        controller.about_to_draw.connect(self._start_job)
        self.plot.area_changed.connect(controller.redraw)

    @property
    def _is_large(self) -> bool:
        frame = self.workspace.frame
        return frame is not None and frame.problem.is_large

    def _start_job(self) -> None:
        if self.isHidden() or not self._is_large:
            self._scene, self._built_from = None, ()
            return
        workspace, size = self.workspace, self.plot.area.size().toTuple()
        inputs = *self._content_inputs(), workspace.view_state.threshold, self.theme, size
        is_only_trained = workspace.playing and inputs[1:] == self._built_from[1:]
        is_waiting = is_only_trained and time.monotonic() < self._due
        if inputs == self._built_from or is_waiting or (self._job and self._job.is_active):
            return

        def show(scene: Scene) -> None:
            self._scene = scene
            self.controller.redraw()

        make = partial(self.kind.scene, self.panel_input(), *size, self.theme)
        self._built_from, self._due = inputs, time.monotonic() + INTERVAL
        self._job = self.controller.start_quietly(lambda _: make(), show)

    def scene(self, width: float, height: float) -> Scene:
        """Return the scene, or the last one while the next is being built."""
        if not self._is_large:
            return super().scene(width, height)
        return self._scene or waiting_scene(
            "The numbers", width, height, self.theme, "all are counted"
        )

    def redraw_key(self) -> tuple[object, ...]:
        return (self._scene,) if self._is_large else self._content_inputs()

    def _content_inputs(self) -> tuple[object, ...]:
        workspace = self.workspace
        selected, features = workspace.view_state.selected, workspace.projection.features
        update_only = workspace.view_state.update_only
        return workspace.frame, workspace.chosen_slot, selected, features, update_only
