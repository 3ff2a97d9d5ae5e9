"""Each class's probability map, weights and probability."""

from PySide6.QtCore import QSize

from lrviz.scenes.panels.classes import preferred_height
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.exception_guard import guarded

HEADING_HEIGHT = 44
# Of the column that it shares with two plots.
LARGEST_SHARE = 0.47


@guarded
class ClassesPanel(Panel):
    name = "classes"
    title = "Classes"
    stretch = 0

    def inputs(self) -> tuple[object, ...]:
        workspace = self.workspace
        return (
            workspace.frame,
            workspace.view,
            workspace.pointer,
            workspace.view_state.selected,
            self._wanted_height(),
        )

    def _wanted_height(self) -> int:
        wanted = preferred_height(len(self.workspace.dataset.slots), self.theme)
        column = self.parentWidget()
        if self.fills:
            return self.height()
        maximum = round(LARGEST_SHARE * column.height()) if column else wanted
        return min(wanted + self.theme.px(HEADING_HEIGHT), maximum)

    def sizeHint(self) -> QSize:
        return QSize(0, self._wanted_height())

    def draw(self) -> None:
        # Not resized here and now: Qt drops a resize of a plot that comes during another.
        if self.height() != self._wanted_height():
            self.updateGeometry()
        super().draw()
