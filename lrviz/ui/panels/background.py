"""The base class of the panels whose scene needs a pass over all the points."""

from functools import partial

from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.text.text_grid import waiting_scene
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.jobs import Job


class BackgroundPanel(Panel):
    """A panel that builds its scene in the background when there are many points."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._job: Job | None = None
        self._cached_scene: Scene | None = None
        self._cache_key: tuple[object, ...] = ()

    def scene(self, width: float, height: float) -> Scene:
        """Return the scene, or the last one while the next is being built."""
        make = partial(self.kind.scene, self.panel_input(), width, height, self.theme)
        frame = self.workspace.frame
        if not (frame and frame.problem.is_large):
            self._cached_scene, self._cache_key = None, ()
            return make()

        def show(scene: Scene) -> None:
            self._cached_scene = scene
            self.controller.redraw()

        key = *self._content_inputs(), self.theme, width, height
        if key != self._cache_key and not (self._job and self._job.is_active):
            self._cache_key = key
            self._job = self.controller.start_quietly(lambda _: make(), show)
        if self._cached_scene:
            return self._cached_scene
        return waiting_scene("The numbers", width, height, self.theme, "all are counted")

    def redraw_key(self) -> tuple[object, ...]:
        return *self._content_inputs(), self._cached_scene

    def _content_inputs(self) -> tuple[object, ...]:
        workspace = self.workspace
        selected, features = workspace.view_state.selected, workspace.projection.features
        return workspace.frame, workspace.chosen_slot, selected, features
