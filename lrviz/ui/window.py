"""The main window. It only assembles: panels, controls, and the actions that join them."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QSettings, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from lrviz.io.documents.document import SUFFIX
from lrviz.io.documents.journal import JOURNAL_SUFFIX
from lrviz.lessons import lesson
from lrviz.scenes.panels import PANELS
from lrviz.scenes.theme import LIGHT, THEMES, Theme
from lrviz.ui import style
from lrviz.ui.actions import Actions
from lrviz.ui.authoring import Author
from lrviz.ui.autosaver import Autosaver
from lrviz.ui.controls.guidance import GuidanceLine
from lrviz.ui.controls.lesson_card import LessonCard
from lrviz.ui.controls.sidebar import Sidebar
from lrviz.ui.controls.timeline import Timeline
from lrviz.ui.controls.top_bar import TopBar
from lrviz.ui.dialogs.files import FileChooser
from lrviz.ui.digit_row import digit_row_action
from lrviz.ui.documents import Documents
from lrviz.ui.driver import Driver
from lrviz.ui.exporting import Exporter
from lrviz.ui.files import Files, Opener
from lrviz.ui.lecture import Lecture
from lrviz.ui.menus import menus_of
from lrviz.ui.mishaps import Mishaps
from lrviz.ui.overrides import guarded
from lrviz.ui.pacing import Pacer
from lrviz.ui.panels.board import GAP, Board
from lrviz.ui.panels.classes import ClassesPanel
from lrviz.ui.panels.data import DataPanel
from lrviz.ui.panels.landscape import LandscapePanel
from lrviz.ui.panels.loss import LossPanel
from lrviz.ui.panels.metrics import MetricsPanel
from lrviz.ui.panels.panel import Panel
from lrviz.ui.panels.plain import PlainPanel
from lrviz.ui.panels.sigmoid import SigmoidPanel
from lrviz.ui.panels.step import StepPanel
from lrviz.ui.presenting import Presenter
from lrviz.ui.quitting import QuitCheck
from lrviz.ui.screen_reader import Describer
from lrviz.ui.view import Themed, View, column, row
from lrviz.ui.work import OpenWork
from lrviz.workspace.opening import Opening

TABBED_PANELS: dict[str, Callable[[Driver], Panel]] = {
    "step": StepPanel,
    "classes": ClassesPanel,
    "landscape": LandscapePanel,
    "metrics": MetricsPanel,
}
SMALLEST_SIZE = (480, 340)
STAGE_MARGINS = (0, 0, 12, 2)


@guarded
class MainWindow(QMainWindow):
    def __init__(self, opening: Opening) -> None:
        super().__init__()
        self.driver = Driver(opening, self)
        self.workspace = self.driver.workspace
        self.mishaps = Mishaps(self.driver)
        self._preferences = QSettings(
            QSettings.defaultFormat(), QSettings.Scope.UserScope, "lrviz", "lrviz"
        )
        self.theme = THEMES.get(str(self._preferences.value("theme")), LIGHT)
        self.chooser = FileChooser(self, self.driver, self._preferences)
        self.open_work = OpenWork(self.workspace)
        self.documents = Documents(self, self.driver, self.chooser, self.open_work)
        self.autosaver = Autosaver(self.driver, self.open_work)
        self.exporter = Exporter(self, self.driver, self.chooser)
        if opening.source.path:
            self.chooser.remember(opening.source.path)

        self.data_panel = DataPanel(self.driver)
        self.sigmoid_panel, self.loss_panel = SigmoidPanel(self.driver), LossPanel(self.driver)
        stacked = {"sigmoid": self.sigmoid_panel, "loss": self.loss_panel}
        tabbed = {name: panel(self.driver) for name, panel in TABBED_PANELS.items()}
        for name, kind in PANELS.items():
            if name not in ("data", *stacked, *tabbed, MetricsPanel.second_page):
                tabbed[name] = PlainPanel(self.driver, kind)
        self.board = Board(self.data_panel, stacked, tabbed, "classes")
        self.panels = self.board.panels
        self.lecture = Lecture(self.driver, self.board, self.chooser)
        openers: dict[str, Opener] = {
            SUFFIX: self.documents.open,
            JOURNAL_SUFFIX: self.autosaver.recover,
            lesson.SUFFIX: self.lecture.open,
        }
        self.files = Files(self, self.driver, self.chooser, openers)
        self.author = Author(self, self.driver, self.chooser, self.board, self.lecture)
        self._quit_check = QuitCheck(self, self.driver, self.documents, self.autosaver, self.author)
        self.presenter = Presenter(self, self.driver, self._preferences, self._restyle)
        self.commands = Actions(self, self.driver, menus_of(self), self._is_presenting_lesson)
        actions, menus = self.commands.by_name, self.commands.menus
        self.sigmoid_panel.reading.setMenu(menus["Sigmoid panel"])
        self.top_bar = TopBar(self.driver, actions, menus)
        self.sidebar = Sidebar(self.driver, actions)
        self.timeline = Timeline(self.driver)
        timers = self.autosaver.timer, self.author.store.timer
        self.guidance = GuidanceLine(self.driver, self.autosaver, timers, self.mishaps, actions)
        self.lesson_card = LessonCard(self.driver, self.lecture, actions)
        self.content = self._arranged()
        self.setCentralWidget(self.content)
        side = [*stacked.values(), *tabbed.values()]
        controls = [view for view in self.findChildren(View) if not isinstance(view, Panel)]
        self._pacer = Pacer(self.driver, self.data_panel, side, controls)
        self._describer = Describer(self, self.driver, self.board)

        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setMinimumSize(*SMALLEST_SIZE)
        self.resize(*style.DESIGN_SIZE)
        self.data_panel.plot.setFocus()

    def _is_presenting_lesson(self) -> bool:
        return self.presenter.is_on and self.lecture.rehearsed is not None

    def _arranged(self) -> QWidget:
        stage = column(self.lesson_card, self.board, self.timeline, gap=GAP)
        stage.setStretchFactor(self.board, 1)
        self._stage = column(stage, self.guidance, gap=2, margins=STAGE_MARGINS)
        content = QWidget()
        content.setLayout(column(self.top_bar, row(self.sidebar, self._stage), gap=GAP))
        content.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # A click anywhere leaves a text field.
        return content

    def show_to_suit_screen(self) -> None:
        state = self.windowState()  # Resizing ends full screen.
        self.resize(self.screen().availableSize())
        self.setWindowState(state | Qt.WindowState.WindowMaximized)
        self.show()

    def choose_theme(self, name: str) -> None:
        self._preferences.setValue("theme", name)
        self._restyle(THEMES[name])

    def _restyle(self, colours: Theme | None = None) -> None:
        scale, is_projected = self.presenter.scale, self.presenter.is_projected
        theme = replace(colours or self.theme, scale=scale, is_projected=is_projected)
        self.driver.redraw()
        if theme == self.theme and self.styleSheet():
            return
        if theme.is_projected != self.theme.is_projected:
            self.setFocus()  # Or the focus would pass down the controls as each is hidden.
        self.theme = theme
        self.menuBar().setHidden(is_projected)
        self._stage.set_margins((6, 6, 6, 4) if is_projected else STAGE_MARGINS)
        QApplication.setPalette(style.palette(theme))
        self.setStyleSheet(style.style_sheet(theme))
        for child in self.findChildren(QObject):
            if isinstance(child, Themed):
                child.set_theme(theme)

    def when_shown(self, command: Callable[[], object]) -> None:
        QTimer.singleShot(0, self, lambda: self.driver.do(command))

    def export_window(self) -> None:
        self._pacer.draw_all()
        self.exporter.screenshot(self.content, self.theme)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            # A move would let the file manager or the spreadsheet delete the original.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.driver.do(self.files.receive, event.mimeData())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()
        self.presenter.blank.resize(self.size())

    def showEvent(self, event: QShowEvent) -> None:
        self.driver.tick()  # So that the first paint is a whole one.

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self.autosaver.renew_offer()
        elif event.type() == QEvent.Type.WindowStateChange:
            self.presenter.follow_window()
        elif isinstance(event, QKeyEvent) and (name := digit_row_action(event)):
            if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
                self.commands.by_name[name].trigger()
            event.accept()  # Which keeps the key from a shortcut for its symbol.
            return True
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with self.driver.worker.giving_way():
            return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # So that an error below leaves the window open.
        if not self.driver.worker.is_running or self._quit_check.may_quit():
            event.accept()
            self.shut_down()

    def shut_down(self) -> None:
        """Ends the work with no question asked. What is unsaved is autosaved."""
        if self.driver.worker.is_running:
            with ExitStack() as steps:  # In reverse order, each even if an earlier one fails.
                steps.callback(self.driver.stop)
                steps.callback(self.author.close)
                steps.callback(self.documents.finish_saving)
                steps.callback(self.autosaver.close)
                steps.callback(self.lecture.leave)  # The user's own work is then the newest.
