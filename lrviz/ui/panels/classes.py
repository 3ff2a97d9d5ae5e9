"""The Classes panel."""

from lrviz.ui.panels.panel import Panel


class ClassesPanel(Panel):
    """A panel with each class's probability map, weights and probability."""

    name = "classes"
    title = "Classes"

    def redraw_key(self) -> tuple[object, ...]:
        workspace = self.workspace
        return (
            workspace.frame,
            workspace.view,
            workspace.projection,
            workspace.pointer,
            workspace.view_state.selected,
        )
