"""The Classes panel."""

from PySide6.QtCore import QSize

from lrviz.scenes.panels.classes import preferred_height
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.exception_guard import guarded

HEADING_HEIGHT = 44
# The largest fraction that it takes of the column, which it shares with two plots.
LARGEST_SHARE = 0.47


@guarded
class ClassesPanel(Panel):
    """A panel with each class's probability map, weights and probability."""

    name = "classes"
    title = "Classes"
    stretch = 0

    def redraw_key(self) -> tuple[object, ...]:
        workspace = self.workspace
        return (
            workspace.frame,
            workspace.view,
            workspace.projection,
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
        # Only request the resize: Qt drops a plot's resize if it happens during another resize.
        if self.height() != self._wanted_height():
            self.updateGeometry()
        super().draw()
