"""The timeline below the panels."""

from collections.abc import Mapping

from PySide6.QtGui import QAction

from lrviz.core.locale import _
from lrviz.scenes.drawing.spans import bold, prose
from lrviz.ui.controls.ink import PresentingButtons
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import WorkspaceWidget, row
from lrviz.ui.widgets.labels import LiveText
from lrviz.ui.widgets.slider import Slider


class Timeline(WorkspaceWidget):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__(controller)
        self.setObjectName("card")
        self.step, self.epoch, self.accuracy = (
            LiveText(prose("0")) for _text in range(3)
        )  # `draw` sizes them.
        self.slider = Slider("Timeline", 200)
        self.slider.valueChanged.connect(lambda step: controller.do(self.workspace.seek, step))
        self.slider.sliderPressed.connect(lambda: controller.do(self.workspace.pause))
        self.buttons = PresentingButtons(actions)
        layout = row(
            self.step,
            self.slider,
            self.epoch,
            self.accuracy,
            self.buttons,
            margins=(18, 6, 14, 6),
        )
        layout.setStretchFactor(self.slider, 1)
        self.setLayout(layout)

    def redraw_key(self) -> tuple[object, ...]:
        return self.workspace.frame, self.workspace.view_state.model_hidden

    def draw(self) -> None:
        frame = self.workspace.frame
        step, epoch, last = (frame.step, frame.epoch, frame.last_step) if frame else (0, 0, 0)
        in_batches = frame is not None and frame.settings.points_per_step is not None
        steps, epochs = _("Step {step:,}"), _("Epoch {epoch}")
        self.step.make_room_for(bold(steps.format(step=888_888)))
        self.step.show_text(bold(steps.format(step=step)))
        decimals = 2 if in_batches else 0
        self.epoch.make_room_for(prose(epochs.format(epoch="8,888.88")))
        self.epoch.show_text(prose(epochs.format(epoch=f"{epoch:,.{decimals}f}")))
        name = _("Training accuracy") if frame and frame.problem.has_test_set else _("Accuracy")
        widest = f"{name} 100.0 %"
        if frame and frame.problem.is_evaluated_incrementally:
            widest += _(" at step {step:,}").format(step=8_888_888)
        self.accuracy.make_room_for(prose(widest))
        is_hidden = self.workspace.view_state.model_hidden
        if frame and not is_hidden and (accuracy := frame.accuracy()) is not None:
            self.accuracy.show_text(prose(f"{name} {100 * accuracy:.1f} %{frame.step_suffix}"))
        else:
            self.accuracy.show_text(())
        self.slider.show_position(step, last)
