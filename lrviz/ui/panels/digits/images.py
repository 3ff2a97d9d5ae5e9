"""The panel of weight images."""

from dataclasses import replace

from lrviz.core.arrays import Floats
from lrviz.scenes.panels.kind import PanelInput
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller


class ImagesPanel(Panel):
    """A panel with each class's weights as an image. Pointing at a pixel reads its weight."""

    name = "images"
    title = "Weight images"
    magnification = 1.2

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.plot.moved.connect(self._point_at)
        self.plot.left.connect(lambda: self._point_at(None))

    def redraw_key(self) -> tuple[object, ...]:
        return self.workspace.frame, self.workspace.interaction.image_pointer

    def panel_input(self) -> PanelInput:
        return replace(super().panel_input(), crosshair=self.workspace.interaction.image_pointer)

    def draw(self) -> None:
        super().draw()
        # The title is hidden to make room for the weight under the pointer.
        self.title_label.setVisible(not self.headline.shown)

    def _point_at(self, pixel: Floats | None) -> None:
        position = None if pixel is None else tuple(pixel.tolist())
        self.controller.do(self.workspace.interact, image_pointer=position)
