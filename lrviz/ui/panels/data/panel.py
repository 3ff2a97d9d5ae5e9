"""The card of the data panel, with the menus of its axes and the sliders of held features."""

from lrviz.interaction.panels.data import EditingPanel
from lrviz.ui.panels.data.axis_menus import AxisMenu
from lrviz.ui.panels.data.case_controls import CaseControls
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller


class DataCard(Panel):
    live: EditingPanel

    def __init__(self, controller: Controller, live: EditingPanel) -> None:
        super().__init__(controller, live)
        self.axis_menus = [AxisMenu(controller, self.plot, is_y) for is_y in (False, True)]
        self.case_controls = CaseControls(controller, live)
        self.body.addWidget(self.case_controls)

    def draw(self) -> None:
        frame = self.workspace.frame
        if self.legend:
            self.legend.min_rows = 2 if frame and frame.problem.is_evaluated_incrementally else 1
        super().draw()
        self._show_axis_menus()
        self.case_controls.refresh()

    def _show_axis_menus(self) -> None:
        scene, has_choice = self.plot.shown, self.live.has_axis_choice
        axes = scene.axes if scene and has_choice and not self.theme.is_projected else None
        for index, menu in enumerate(self.axis_menus):
            menu.setVisible(axes is not None)
            if axes:
                menu.cover(axes[index].title)
