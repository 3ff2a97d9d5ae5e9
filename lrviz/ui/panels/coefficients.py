"""The card of a table of coefficients, with its scroll bar and the dialog for a unit."""

from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QScrollBar

from lrviz.core.arrays import Floats
from lrviz.interaction.actions import Entries
from lrviz.interaction.panels.coefficients import UNIT_PROMPT, TablePanel
from lrviz.ui.dialogs.questions import ask_for_text
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.menus import fill_menu


class TableCard(Panel):
    live: TablePanel

    def __init__(self, controller: Controller, live: TablePanel) -> None:
        super().__init__(controller, live)
        live.open_menu, live.ask_for_unit = self._open_menu, self._ask_for_unit
        self.row_menu = QMenu(self)
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        self.scroll_bar.setAccessibleName("Rows of coefficients")
        self.scroll_bar.setToolTip("Show the rows that do not fit")
        self.scroll_bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scroll_bar.valueChanged.connect(
            lambda value: controller.do(self.workspace.adjust, first_row=value)
        )
        self.scroll_bar.hide()
        # The hidden bar keeps its space. Otherwise showing it could change whether it is needed.
        policy = self.scroll_bar.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.scroll_bar.setSizePolicy(policy)
        index = self.body.indexOf(self.plot)
        self.body.removeWidget(self.plot)
        self.body.insertLayout(index, row(self.plot, self.scroll_bar, gap=0), 1)

    def draw(self) -> None:
        super().draw()
        live = self.live
        self.button_row.setVisible(bool(live.inference) and not self.theme.is_projected)
        self.scroll_bar.setVisible(live.hidden_rows > 0)
        if live.page:
            with QSignalBlocker(self.scroll_bar):
                self.scroll_bar.setRange(0, live.hidden_rows)
                self.scroll_bar.setPageStep(len(live.page.rows))
                self.scroll_bar.setValue(live.page.rows.start)

    def _open_menu(self, entries: Entries, pixel: Floats) -> None:
        fill_menu(self.row_menu, entries, self.controller)
        self.row_menu.popup(self.plot.mapToGlobal(QPoint(int(pixel[0]), int(pixel[1]))))

    def _ask_for_unit(self, feature: int) -> None:
        enter = partial(self.controller.do, self.live.enter_unit, feature)
        ask_for_text(self, "Unit of the odds ratio", UNIT_PROMPT, enter)
