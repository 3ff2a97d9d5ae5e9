"""The main window, which assembles the panels, controls and actions."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from PySide6.QtCore import QEvent, QSettings, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from lrviz.core.locale import LANGUAGES, NOTATION_NAMES, Locale
from lrviz.interaction.actions import Menu, MenuId
from lrviz.interaction.lesson_player import LessonPlayer
from lrviz.interaction.menus.compare import compare_menu
from lrviz.interaction.menus.edit import edit_menu
from lrviz.interaction.menus.model import model_menu
from lrviz.interaction.menus.train import train_menu
from lrviz.interaction.menus.view import view_entries
from lrviz.interaction.panels.data import EditingPanel
from lrviz.io.file_kinds import FileKind
from lrviz.scenes.drawing.theme import LIGHT, THEMES, Theme
from lrviz.ui.actions.digit_row import digit_row_action
from lrviz.ui.actions.display import locale_entries, presenting_entries, theme_entries
from lrviz.ui.actions.file import export_menu, file_menu
from lrviz.ui.actions.help import help_menu
from lrviz.ui.actions.lessons import lessons_menu
from lrviz.ui.actions.registry import Actions
from lrviz.ui.controls.guidance import GuidanceLine
from lrviz.ui.controls.ink import InkLayer
from lrviz.ui.controls.lesson_card import LessonCard
from lrviz.ui.controls.sidebar import Sidebar
from lrviz.ui.controls.timeline import Timeline
from lrviz.ui.controls.top_bar import TopBar
from lrviz.ui.dialogs.files import FileChooser
from lrviz.ui.panels.area import GAP, PanelArea
from lrviz.ui.panels.panel import Panel
from lrviz.ui.panels.sigmoid import SigmoidCard
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.screen_reader import DescriptionUpdater
from lrviz.ui.services.autosaver import Autosaver
from lrviz.ui.services.documents import Documents
from lrviz.ui.services.error_reporting import ErrorReporter
from lrviz.ui.services.exporter import Exporter
from lrviz.ui.services.file_opener import FileOpener, Opener
from lrviz.ui.services.lesson_author import LessonAuthor
from lrviz.ui.services.lesson_files import LessonFiles
from lrviz.ui.services.open_work import OpenWork
from lrviz.ui.services.presenter import Presenter
from lrviz.ui.services.quitting import QuitCheck
from lrviz.ui.widgets import style
from lrviz.ui.widgets.base import WorkspaceWidget, apply_theme, column, row, widget_of
from lrviz.ui.widgets.tips import add_tooltips
from lrviz.workspace.load_request import LoadRequest

SMALLEST_SIZE = (480, 340)
MAIN_MARGINS = (0, 0, 12, 2)


@guarded
class MainWindow(QMainWindow):
    def __init__(self, request: LoadRequest) -> None:
        super().__init__()
        self.controller = Controller(request, self)
        self.workspace = self.controller.workspace
        self.error_reporter = ErrorReporter(self.controller)
        self._preferences = QSettings(
            QSettings.defaultFormat(), QSettings.Scope.UserScope, "lrviz", "lrviz"
        )
        self.theme = THEMES.get(str(self._preferences.value("theme")), LIGHT)
        self.chooser = FileChooser(self, self.controller, self._preferences)
        self.open_work = OpenWork(self.workspace)
        self.documents = Documents(self, self.controller, self.chooser, self.open_work)
        self.autosaver = Autosaver(self.controller, self.open_work)
        self.exporter = Exporter(self, self.controller, self.chooser)
        if request.source.path:
            self.chooser.remember(request.source.path)

        self.panel_area = PanelArea(self.controller)
        self.panel_layout, self.panels = self.panel_area.panel_layout, self.panel_area.panels
        self.data_panel, self.sigmoid_panel, self.loss_panel = map(
            self.panel_area.panel, ("data", "sigmoid", "loss")
        )
        self.lesson_player = LessonPlayer(self.controller, self.panel_layout, self.chooser.remember)
        openers: dict[FileKind, Opener] = {
            FileKind.DOCUMENT: self.documents.open,
            FileKind.AUTOSAVE: self.autosaver.recover,
            FileKind.LESSON: self.lesson_player.open,
        }
        self.files = FileOpener(self, self.controller, self.chooser, openers)
        self.author = LessonAuthor(
            self, self.controller, self.chooser, self.panel_layout, self.lesson_player
        )
        self._quit_check = QuitCheck(
            self, self.controller, self.documents, self.autosaver, self.author
        )
        self.presenter = Presenter(self, self.controller, self._preferences, self._restyle)
        self.commands = Actions(self, self.controller, self._menus(), self._is_presenting_lesson)
        actions, menus = self.commands.by_name, self.commands.menus
        assert isinstance(self.sigmoid_panel, SigmoidCard)
        self.sigmoid_panel.mode_button.setMenu(menus[MenuId.SIGMOID_MODE])
        self.top_bar = TopBar(self.controller, actions, menus)
        self.sidebar = Sidebar(self.controller, actions)
        self.timeline = Timeline(self.controller, actions)
        timers = self.autosaver.timer, self.author.store.timer
        self.guidance = GuidanceLine(
            self.controller, self.autosaver, timers, self.error_reporter, actions
        )
        self.lesson_card = LessonCard(
            self.controller, self.lesson_player, self.panel_layout, actions
        )
        self.lesson_card.staged.connect(self._arrange_for_lesson)
        assert isinstance(self.data_panel.live, EditingPanel)
        self.data_panel.live.answer_at = self.lesson_player.respond_at
        self.content = self._build_content()
        self.setCentralWidget(self.content)
        self._add_controls(self)
        self.ink_layer = InkLayer(self, self.content, self.lesson_player.ink)
        self.controller.changed.connect(self.ink_layer.refresh)
        self.panel_area.built.connect(self._adopt)
        self.controller.changed.connect(self.panel_area.pacer.draw)
        self._description_updater = DescriptionUpdater(self, self.controller, self.panel_area)

        add_tooltips(self)
        notation, language = (str(self._preferences.value(key)) for key in Locale._fields)
        self.override_locale(
            notation if notation in NOTATION_NAMES else None,
            language if language in LANGUAGES else None,
        )
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setMinimumSize(*SMALLEST_SIZE)
        self.resize(*style.DESIGN_SIZE)
        self.panels[self.panel_layout.main].plot.setFocus()

    def _adopt(self, panel: Panel) -> None:
        """Theme and draw a panel that was built after the window."""
        apply_theme(panel, self.theme)
        add_tooltips(panel)
        self._add_controls(panel)

    def _add_controls(self, root: QWidget) -> None:
        widgets = root.findChildren(WorkspaceWidget)
        self.panel_area.pacer.add_controls(each for each in widgets if not isinstance(each, Panel))

    def _is_presenting_lesson(self) -> bool:
        player = self.lesson_player
        return self.presenter.is_on and (player.is_loading or player.prepared_lesson is not None)

    def _menus(self) -> list[Menu]:
        """Build the menus. Lambdas refer to the sidebar, which is built later from the actions."""
        controller, workspace, recover = self.controller, self.workspace, self.autosaver.recover
        export = export_menu(
            self.exporter, lambda: self.theme, self.export_window, self.panel_layout
        )
        view = [
            *presenting_entries(self.presenter, self.panel_layout, self.lesson_player.ink),
            None,
            *view_entries(workspace, self.panel_layout, self.panel_area.type_threshold),
            None,
            *theme_entries(self.panel_layout, self.choose_theme),
            *locale_entries(controller, self.choose_locale),
        ]
        return [
            file_menu(controller, self.files, self.documents, recover, export, self.close),
            edit_menu(workspace, lambda: self.sidebar.classes.start_renaming()),
            model_menu(workspace, lambda name: self.sidebar.type_into(name)),
            train_menu(controller),
            compare_menu(workspace, self.panel_layout),
            lessons_menu(
                self.lesson_player,
                LessonFiles(self.controller, self.lesson_player, self.chooser),
                self.author,
            ),
            Menu("&View", view),
            help_menu(self, self.error_reporter),
        ]

    def _build_content(self) -> QWidget:
        main_area = column(self.lesson_card, self.panel_area, self.timeline, gap=GAP)
        main_area.setStretchFactor(self.panel_area, 1)
        self._pages = main_area
        self._main_area = column(main_area, self.guidance, gap=2, margins=MAIN_MARGINS)
        content = widget_of(column(self.top_bar, row(self.sidebar, self._main_area), gap=GAP))
        content.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # A click anywhere leaves a text field.
        return content

    def _arrange_for_lesson(self, has_plots: bool, is_staged: bool) -> None:
        """On the stage, messages lie over the plots, so that nothing moves when one appears."""
        self.panel_area.setVisible(has_plots)
        self.timeline.setVisible(has_plots and not is_staged)
        if is_staged != self.guidance.is_floating:
            if is_staged:
                self._main_area.removeWidget(self.guidance)
            else:
                self._main_area.addWidget(self.guidance)
            self.guidance.set_floating(is_staged)

    def show_to_suit_screen(self) -> None:
        state = self.windowState()  # Resizing ends full screen.
        self.resize(self.screen().availableSize())
        self.setWindowState(state | Qt.WindowState.WindowMaximized)
        self.show()

    def choose_theme(self, name: str) -> None:
        self._preferences.setValue("theme", name)
        self._restyle(THEMES[name])

    def override_locale(self, notation: str | None, language: str | None) -> None:
        """Change those that are given, without remembering them."""
        own = self.controller.locale
        self.controller.set_locale(Locale(notation or own.notation, language or own.language))

    def choose_locale(self, locale: Locale) -> None:
        controller, player, before = self.controller, self.lesson_player, self.controller.locale
        for key, value in locale._asdict().items():
            if value != getattr(before, key):
                self._preferences.setValue(key, value)
        controller.set_locale(locale)
        player.follow_locale()

    def _restyle(self, colours: Theme | None = None) -> None:
        scale, is_projected = self.presenter.scale, self.presenter.is_projected
        theme = replace(colours or self.theme, scale=scale, is_projected=is_projected)
        self.controller.redraw()
        self.timeline.buttons.setVisible(self.presenter.is_on)
        if theme == self.theme and self.styleSheet():
            return
        if theme.is_projected != self.theme.is_projected:
            self.setFocus()  # Otherwise the focus would jump from control to control as they hide.
        self.theme = theme
        self.menuBar().setHidden(is_projected)
        self._main_area.set_margins((4, 4, 4, 4) if is_projected else MAIN_MARGINS)
        self._pages.gap = 4 if is_projected else GAP
        self.lesson_player.ink.clear()  # What it marked has moved.
        QApplication.setPalette(style.palette(theme))
        self.setStyleSheet(style.style_sheet(theme))
        apply_theme(self, theme)

    def when_shown(self, command: Callable[[], object]) -> None:
        QTimer.singleShot(0, self, lambda: self.controller.do(command))

    def export_window(self) -> None:
        self.panel_area.pacer.draw_all()
        self.exporter.screenshot(self.content, self.theme)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            # A move would let the file manager or the spreadsheet delete the original.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.controller.do(self.files.receive, event.mimeData())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()
        self.presenter.blank.resize(self.size())
        self.workspace.interact(hover=None)  # The plot has moved under the pointer.

    def showEvent(self, event: QShowEvent) -> None:
        self.controller.tick()  # Draw everything before the first paint.

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self.autosaver.renew_offer()
        elif event.type() == QEvent.Type.WindowStateChange:
            self.presenter.follow_window()
        elif isinstance(event, QKeyEvent) and (name := digit_row_action(event)):
            if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
                self.commands.by_name[name].trigger()
            event.accept()  # Stop the key from also triggering the shortcut for its symbol.
            return True
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with self.controller.worker.gui_priority():
            return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # If the code below raises, the window stays open.
        if not self.controller.worker.is_running or self._quit_check.may_quit():
            event.accept()
            self.shut_down()

    def shut_down(self) -> None:
        """Autosave and stop all background work, without asking the user anything."""
        if self.controller.worker.is_running:
            with ExitStack() as steps:  # Runs in reverse order, and goes on if a step fails.
                steps.callback(self.controller.stop)
                steps.callback(self.author.close)
                steps.callback(self.documents.finish_saving)
                steps.callback(self.autosaver.close)
                steps.callback(self.lesson_player.leave)  # First, so the user's work is saved last.
