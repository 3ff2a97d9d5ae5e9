"""The gestures for data whose features are the pixels of an image."""

from dataclasses import replace
from functools import partial

from lrviz.core.arrays import Floats
from lrviz.core.locale import N_
from lrviz.interaction.actions import PanelButton
from lrviz.interaction.panels.panel import LivePanel, MouseButton
from lrviz.interaction.session import Session
from lrviz.scenes.drawing.primitives import PixelImages, Polygon, as_xy
from lrviz.scenes.panels.kind import PanelInput, PanelKind
from lrviz.workspace.digits import clear_pad, draw_to


class PixelReadingPanel(LivePanel):
    @property
    def title(self) -> str:
        """The title makes room for the weight under the pointer."""
        return "" if self.shown and self.shown.headline else super().title

    def redraw_key(self) -> tuple[object, ...]:
        return *super().redraw_key(), self.workspace.interaction.image_pointer

    def panel_input(self) -> PanelInput:
        return replace(super().panel_input(), crosshair=self.workspace.interaction.image_pointer)

    def move(self, pixel: Floats) -> None:
        self.session.do(self.workspace.interact, image_pointer=as_xy(pixel))

    def leave(self) -> None:
        self.session.do(self.workspace.interact, image_pointer=None)


class ImageSelectingPanel(LivePanel):
    def press(self, pixel: Floats, button: MouseButton) -> None:
        images = self.shown.items.get("images") if self.shown else None
        if self.shows_replaced_data or not isinstance(images, PixelImages) or images.ids is None:
            return
        offsets = pixel - images.corners
        clicked = images.ids[((offsets >= 0) & (offsets <= images.size)).all(axis=1)]
        self.session.do(self.workspace.select, int(clicked[0]) if len(clicked) else None)


class PadPanel(LivePanel):
    def __init__(self, session: Session, kind: PanelKind) -> None:
        super().__init__(session, kind)
        self.buttons = [
            PanelButton(N_("Clear"), "Clear the pad (C)", partial(clear_pad, self.workspace))
        ]

    def on_new_data(self) -> None:
        super().on_new_data()
        self.release()

    def _on_pad(self, pixel: Floats) -> Floats | None:
        """Return the position as fractions of the pad, or None if there is no pad."""
        pad = self.shown.items.get("pad") if self.shown else None
        if self.shows_replaced_data or not isinstance(pad, Polygon):
            return None
        return (pixel - pad.corners[0]) / (pad.corners[2] - pad.corners[0])

    def press(self, pixel: Floats, button: MouseButton) -> None:
        position = self._on_pad(pixel)
        if position is not None and button == "left" and _is_inside(position):
            self.is_drawing = True
            self.session.do(draw_to, self.workspace, position, True)

    def move(self, pixel: Floats) -> None:
        if (position := self._on_pad(pixel)) is None:
            return
        self.cursor = "crosshair" if _is_inside(position) else "default"
        if self.is_drawing:
            self.session.do(draw_to, self.workspace, position, False)

    def release(self) -> None:
        self.is_drawing = False


def _is_inside(position: Floats) -> bool:
    return bool(((position >= 0) & (position <= 1)).all())
