"""The base class of the panels that show numbers as text."""

from functools import partial

from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.text.text_grid import waiting_scene
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.jobs import Job
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.buttons import Button


class TablePanel(Panel):
    """A panel with a text grid for the chosen class and point, and a switch to a second page."""

    stretch = 4
    # The name by which lessons refer to the second page.
    second_page: str

    def __init__(self, controller: Controller, page: str, tip: str) -> None:
        super().__init__(controller)
        self.switch = Button(page, "switch")
        self.switch.setToolTip(tip)
        self.switch.setCheckable(True)
        self.switch.toggled.connect(controller.redraw)
        self.buttons.setLayout(row(self.switch))
        self._job: Job | None = None
        self._cached_scene: Scene | None = None
        self._cache_key: tuple[object, ...] = ()

    def scene(self, width: float, height: float) -> Scene:
        """Build the scene. With many points, do so in the background and return the last one."""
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

    @property
    def second_page_shown(self) -> str | None:
        return self.second_page if self.switch.isChecked() else None

    def redraw_key(self) -> tuple[object, ...]:
        return *self._content_inputs(), self._cached_scene

    def _content_inputs(self) -> tuple[object, ...]:
        workspace = self.workspace
        return (
            workspace.frame,
            workspace.chosen_slot,
            workspace.view_state.selected,
            self.switch.isChecked(),
        )
