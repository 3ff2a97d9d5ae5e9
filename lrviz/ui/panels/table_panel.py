"""A panel of numbers, with a second page."""

from functools import partial

from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.text.text_grid import waiting_scene
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.jobs import Job
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.buttons import Button


class TablePanel(Panel):
    """A sheet of numbers about the chosen class and point, with a switch to a second page."""

    stretch = 4
    # Its name in lessons.
    second_page: str

    def __init__(self, controller: Controller, page: str, tip: str) -> None:
        super().__init__(controller)
        self.switch = Button(page, "switch")
        self.switch.setToolTip(tip)
        self.switch.setCheckable(True)
        self.switch.toggled.connect(controller.redraw)
        self.buttons.setLayout(row(self.switch))
        self._job: Job | None = None
        self._made: Scene | None = None
        self._made_for: tuple[object, ...] = ()

    def scene(self, width: float, height: float) -> Scene:
        """With very many points it is made in the background, and the last stays meanwhile."""
        make = partial(self.kind.scene, self.panel_input(), width, height, self.theme)
        frame = self.workspace.frame
        if not (frame and frame.problem.is_large):
            self._made, self._made_for = None, ()
            return make()

        def show(scene: Scene) -> None:
            self._made = scene
            self.controller.redraw()

        wanted = *self._subject(), self.theme, width, height
        if wanted != self._made_for and not (self._job and self._job.is_active):
            self._made_for = wanted
            self._job = self.controller.start_quietly(lambda _: make(), show)
        return self._made or waiting_scene(
            "The numbers", width, height, self.theme, "all are counted"
        )

    @property
    def second_page_shown(self) -> str | None:
        return self.second_page if self.switch.isChecked() else None

    def inputs(self) -> tuple[object, ...]:
        return *self._subject(), self._made

    def _subject(self) -> tuple[object, ...]:
        workspace = self.workspace
        return (
            workspace.frame,
            workspace.chosen_slot,
            workspace.view_state.selected,
            self.switch.isChecked(),
        )
