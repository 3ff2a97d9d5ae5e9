"""The Mistakes panel."""

from lrviz.core.arrays import Floats
from lrviz.scenes.drawing.primitives import PixelImages
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller


class MistakesPanel(Panel):
    """A panel with the misclassified images. A click selects one."""

    name = "mistakes"
    title = "Mistakes"
    hint = "The most confident mistakes come first. Click one, or press X, to select it."
    magnification = 1.3

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.plot.pressed.connect(lambda pixel, _: controller.do(self._select_at, pixel))

    def redraw_key(self) -> tuple[object, ...]:
        return self.workspace.frame, self.workspace.view_state.selected

    @property
    def notes(self) -> list[str]:
        return [*super().notes, *self.run_title]

    def _select_at(self, pixel: Floats) -> None:
        images = self.plot.shown.items.get("images") if self.plot.shown else None
        if self.shows_replaced_data or not isinstance(images, PixelImages) or images.ids is None:
            return
        offsets = pixel - images.corners
        clicked = images.ids[((offsets >= 0) & (offsets <= images.size)).all(axis=1)]
        self.workspace.select(int(clicked[0]) if len(clicked) else None)
