"""The panels that judge the classifier. Each has a control for the threshold."""

from PySide6.QtCore import Qt

from lrviz.core.arrays import Floats
from lrviz.scenes.drawing.primitives import Path
from lrviz.scenes.panels.metrics.dragging import threshold_at
from lrviz.ui.panels.background import BackgroundPanel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.threshold import ThresholdBar


class MetricsPanel(BackgroundPanel):
    """A panel with the confusion matrix, the ROC curve and the main scores."""

    name = "metrics"
    title = "Metrics"
    hint = "Click the tab again for the ROC curve, precision and recall, or calibration."
    fills_window = True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.threshold = ThresholdBar(controller, is_large=self.is_tall)
        self.body.addWidget(self.threshold)

    @property
    def notes(self) -> list[str]:
        return [*super().notes, *self.run_title]

    def draw(self) -> None:
        self.threshold.refresh()
        super().draw()


class ConfusionPanel(MetricsPanel):
    """A panel with the confusion matrix."""

    name = "confusion"
    title = "Confusion matrix"
    short_title = "Confusion"
    hint = "With two classes, drag or type the threshold. Z enlarges or shrinks the panel."
    is_tall = True


class CurvePanel(MetricsPanel):
    """A panel with a curve along which the user can drag the threshold."""

    hint = "With two classes, drag in the plot to move the threshold. Z enlarges or shrinks it."
    is_tall = True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._is_dragging = False
        self.plot.pressed.connect(self._press)
        self.plot.moved.connect(self._move)
        self.plot.released.connect(self._release)

    def _press(self, pixel: Floats, button: Qt.MouseButton) -> None:
        frame = self.plot.shown.items.get("frame") if self.plot.shown else None
        if isinstance(frame, Path) and button == Qt.MouseButton.LeftButton:
            margin = self.theme.px(12)
            low, high = frame.points.min(axis=0) - margin, frame.points.max(axis=0) + margin
            self._is_dragging = bool(((low <= pixel) & (pixel <= high)).all())
        self._move(pixel)

    def _move(self, pixel: Floats) -> None:
        frame, area = self.workspace.frame, self.plot.area
        if self._is_dragging and frame:
            value = threshold_at(self.name, frame, pixel, area.width(), area.height(), self.theme)
            if value is not None:
                self.controller.do(self.workspace.set_threshold, value)

    def _release(self) -> None:
        self._is_dragging = False


class RocPanel(CurvePanel):
    """A panel with the ROC curve."""

    name = "roc"
    title = "ROC curve"
    short_title = "ROC"


class PrecisionRecallPanel(CurvePanel):
    """A panel with the precision-recall curve."""

    name = "precision-recall"
    title = "Precision–recall"
    short_title = "PR curve"


class CalibrationPanel(CurvePanel):
    """A panel with the calibration curve."""

    name = "calibration"
    title = "Calibration"
