"""The widget that holds the panels' cards, where the PanelLayout puts them."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from lrviz.interaction.layout import PanelLayout
from lrviz.interaction.pacing import Pacer
from lrviz.interaction.panels.coefficients import TablePanel
from lrviz.interaction.panels.data import EditingPanel
from lrviz.interaction.panels.panel import LivePanel
from lrviz.interaction.panels.shares import SharesPanel
from lrviz.interaction.panels.threshold import SigmoidPanel
from lrviz.scenes.drawing.theme import Theme
from lrviz.ui.panels.coefficients import TableCard
from lrviz.ui.panels.data.panel import DataCard
from lrviz.ui.panels.panel import Panel
from lrviz.ui.panels.shares import SharesCard
from lrviz.ui.panels.sigmoid import SigmoidCard
from lrviz.ui.panels.tabs import TabStrip
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import Themed, chain_focus, column, row
from lrviz.ui.widgets.buttons import Button

GAP = 10


def _card(controller: Controller, live: LivePanel) -> Panel:
    """Return a card for the panel. A few need widgets besides a plot and buttons."""
    match live:
        case EditingPanel():
            return DataCard(controller, live)
        case SigmoidPanel():
            return SigmoidCard(controller, live)
        case TablePanel():
            return TableCard(controller, live)
        case SharesPanel():
            return SharesCard(controller, live)
    return Panel(controller, live)


@guarded
class PanelArea(QWidget, Themed):
    """The Screen of the PanelLayout. A card is built when it is first needed."""

    built = Signal(object)

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.panel_layout = PanelLayout(controller, self)
        self.pacer = Pacer(controller, self.panel_layout)
        self.panels: dict[str, Panel] = {}
        self.strips: dict[str, TabStrip] = {}
        self.main_switches: dict[str, Button] = {}
        self._columns = column(gap=GAP), column(gap=GAP)
        self._row = row(*self._columns, gap=GAP)
        self.setLayout(self._row)
        self.panel("data")  # The pacer draws it even when it is hidden.
        self.panel_layout.before_drawing()
        controller.about_to_draw.connect(self.panel_layout.before_drawing)
        controller.interacting.connect(self._answer)

    def _answer(self) -> None:
        """Show the result of a gesture without waiting for the other panels."""
        primary = self.panels[self.panel_layout.primary]
        if primary.underMouse():
            primary.refresh()
            self._controller.paint_now()

    def window_size(self) -> tuple[int, int]:
        return self.window().width(), self.window().height()

    def panel_under_pointer(self) -> str | None:
        shown = self.panel_layout.shown
        return next((name for name in shown if self.panel(name).underMouse()), None)

    def type_threshold(self, name: str) -> None:
        if bar := self.panels[name].threshold:
            bar.refresh()
            bar.field.start_typing()

    def panel(self, name: str) -> Panel:
        if name in self.panels:
            return self.panels[name]
        layout = self.panel_layout
        panel = self.panels[name] = _card(self._controller, layout.panel(name))
        panel.setParent(self)
        panel.hide()
        panel.enlarge_button.clicked.connect(lambda: layout.toggle_size(name))
        if name in layout.tab_names:
            self.strips[name] = TabStrip(panel, name, layout)
        elif name == "images":
            self._add_main_switches()
        self.pacer.add_panel(name, panel)
        self.built.emit(panel)
        return panel

    def _add_main_switches(self) -> None:
        for name, other in (("images", "data"), ("data", "images")):
            button = self.main_switches[name] = Button(other.capitalize(), "switch")
            button.setToolTip(f"Show the {other} here (D)")
            button.clicked.connect(lambda: self.panel_layout.switch_main())
            self.panels[name].heading.addWidget(button)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self.panel_layout.set_theme(theme)

    def arrange(self) -> None:
        layout = self.panel_layout
        for name in layout.shown:
            self.panel(name)
        # Hide first, or the column would briefly hold too many panels.
        for panel in self.panels.values():
            for each in self._columns:
                each.removeWidget(panel)
            if not panel.live.is_visible:
                panel.hide()
            panel.show_size()
        for each, names in zip(self._columns, layout.columns, strict=True):
            for name in names:
                each.addWidget(self.panels[name], layout.height_share(name))
                if name in self.strips:
                    self.strips[name].show_tabs()
                self.panels[name].show()
        for button in self.main_switches.values():
            button.setHidden(self.theme.is_projected or not layout.suits("images"))
        self._share_width()
        chain_focus(self.window())

    def _share_width(self) -> None:
        for index, share in enumerate(self.panel_layout.width_shares):
            self._row.setStretch(index, share)
