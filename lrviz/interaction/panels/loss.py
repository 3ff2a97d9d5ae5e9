"""Going to a step by clicking or dragging in the loss history."""

from functools import partial

from lrviz.core.arrays import Floats
from lrviz.core.locale import N_
from lrviz.interaction.actions import PanelButton
from lrviz.interaction.panels.panel import LivePanel, MouseButton
from lrviz.interaction.session import Session
from lrviz.scenes.panels.kind import PanelKind
from lrviz.scenes.panels.loss import step_at


class SeekingPanel(LivePanel):
    """A panel whose x axis is the timeline."""

    button_place = "heading"
    cursor = "pointer"

    def __init__(self, session: Session, kind: PanelKind) -> None:
        super().__init__(session, kind)
        workspace = self.workspace
        self.buttons = [
            PanelButton(
                N_("Epochs"),
                "Count epochs in place of steps",
                partial(workspace.toggle_loss_option, "by_epoch"),
                checked=lambda: workspace.view_state.loss.by_epoch,
                visible=lambda: not workspace.shown.compared,
            ),
            PanelButton(
                N_("Log"),
                "Put the loss on a logarithmic scale",
                partial(workspace.toggle_loss_option, "logarithmic"),
                checked=lambda: workspace.view_state.loss.logarithmic,
            ),
        ]

    def press(self, pixel: Floats, button: MouseButton) -> None:
        self._is_dragging = button == "left"
        self.move(pixel)

    def move(self, pixel: Floats) -> None:
        frame, scene = self.workspace.frame, self.shown
        if self._is_dragging and frame and scene:
            x = scene.view.from_pixels(pixel)[0]
            self.session.do(self.workspace.seek, step_at(frame, self.workspace.view_state.loss, x))
