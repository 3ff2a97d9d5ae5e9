"""The base class of all panels."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from lrviz.scenes.descriptions import description
from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput, PanelKind
from lrviz.ui.render.plot import Plot
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import WorkspaceWidget, column, row
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.labels import LiveText, label, show_note
from lrviz.ui.widgets.legend import LegendWidget

PROJECTED_MAGNIFICATION = 1.2


class Panel(WorkspaceWidget):
    """A card that shows the Scene of one PanelKind.

    A subclass defines `name`, `title` and `redraw_key`.
    """

    # The key in PANELS.
    name: str
    title: str
    # The title on its tab, if that must be shorter.
    short_title = ""
    # Shown in the status line when the panel's tab is opened.
    hint = ""
    # Whether opening its tab gives it the whole height of the column.
    is_tall = False
    # Whether it needs the wider column, even when large text leaves little room for the data.
    is_wide = False
    # The scale of its content while the panel is enlarged.
    magnification = 1.5
    # Whether it also takes the place of the main panel while it is enlarged.
    fills_window = False

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.is_enlarged, self._window_theme = False, self.theme
        self._title_controls: QWidget | None = None
        self._legend: LegendWidget | None = None
        self.enlarge_button = Button("", "corner", "enlarge")
        self.enlarge_button.setToolTip("Enlarge this panel, or put it back (Z)")
        self.enlarge_button.setAccessibleName(f"Enlarge {self.title}")
        self.plot, self.headline = Plot(), LiveText(align_right=True)
        self.plot.setAccessibleName(self.title)
        self.plot.about = self.kind.about
        self.plot.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.plot.tabbed_into.connect(self._show_focus)
        # The first panel in the layout lists the settings that change the fit.
        self.is_first, self.note = False, label("", "summary")
        self.note.setWordWrap(True)
        self.note.hide()
        self.plot.resized.connect(self.refresh)
        self.buttons = QWidget(self)
        self.buttons.resize(0, 0)  # Some panels have no buttons.
        self.buttons.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.title_label = label(self.title, "heading")
        self.title_label.setToolTip(self.kind.about)
        self.heading = row(self.title_label, self.headline, gap=6)
        top = row(self.heading, self.enlarge_button, gap=2, margins=(10, 0, 3, 0))
        self.body = column(
            top, row(self.note, margins=(10, 0, 0, 0)), self.plot, gap=0, margins=(8, 7, 5, 5)
        )
        self.body.setStretchFactor(self.plot, 1)
        self.setLayout(self.body)

    @property
    def kind(self) -> PanelKind:
        return PANELS[self.name]

    def panel_input(self) -> PanelInput:
        return self.workspace.panel_input()

    def scene(self, width: float, height: float) -> Scene:
        return self.kind.scene(self.panel_input(), width, height, self.theme)

    def add_corner_buttons(self, *buttons: Button) -> None:
        """Put buttons over the bottom left corner of the plot, where they take no room."""
        self.buttons.setLayout(row(*buttons, gap=4))
        self.plot.setLayout(column(None, row(self.buttons, None), margins=(2, 0, 0, 1)))

    def add_legend(self) -> None:
        """Show the scene's legend above the plot."""
        self._legend = LegendWidget()
        self.body.insertLayout(2, row(self._legend, margins=(10, 0, 8, 0)))

    def replace_title(self, controls: QLayout, stretch: int = 0) -> None:
        """Show `controls` in place of the title, except while presenting hides the controls."""
        self._title_controls = QWidget()
        self._title_controls.setLayout(controls)
        self.heading.insertWidget(0, self._title_controls, stretch)

    def set_theme(self, theme: Theme) -> None:
        self._window_theme = theme
        for control in filter(None, (self.buttons, self.enlarge_button, self._title_controls)):
            control.setHidden(theme.is_projected)
        self.title_label.setHidden(bool(self._title_controls) and not theme.is_projected)
        if self.is_enlarged:
            factor = self.magnification
            factor = min(factor, PROJECTED_MAGNIFICATION) if theme.is_projected else factor
            theme = replace(theme, scale=theme.scale * factor)
        super().set_theme(theme)
        self.plot.set_theme(theme)

    def set_enlarged(self, is_enlarged: bool) -> None:
        if is_enlarged != self.is_enlarged:
            self.is_enlarged = is_enlarged
            verb = "Shrink" if is_enlarged else "Enlarge"
            self.enlarge_button.setAccessibleName(f"{verb} {self.title}")
            self.enlarge_button.set_symbol("shrink" if is_enlarged else "enlarge")
            self.set_theme(self._window_theme)

    @property
    def is_out_of_date(self) -> bool:
        return not self.isHidden() and super().is_out_of_date

    def layout_inputs(self) -> tuple[object, ...]:
        return self.theme, self.plot.size(), self.notes

    @property
    def notes(self) -> list[str]:
        frame = self.workspace.frame
        return frame.problem.notes if frame and self.is_first else []

    @property
    def run_title(self) -> list[str]:
        """A note that names the primary run, for a panel that shows only it in a comparison."""
        frame = self.workspace.frame
        return [frame.titles[0]] if frame and frame.compared else []

    def _show_focus(self, has_focus: bool) -> None:
        if bool(self.property("focused")) != has_focus:
            self.setProperty("focused", has_focus)
            self.style().polish(self)
            self.update()

    def describe(self) -> None:
        """Update the text for screen readers."""
        workspace = self.workspace
        text = description(self.name, workspace.frame, workspace.view_state, self.plot.shown)
        if text != self.plot.accessibleDescription():
            self.plot.setAccessibleDescription(text)

    def show_notes(self) -> None:
        show_note(self.note, self.notes)

    def on_new_data(self) -> None:
        self.plot.forget_margin()

    def draw(self) -> None:
        self.show_notes()
        scene = self.plot.show_scene(self.scene)
        self.headline.show_text(scene.headline)
        if self._legend:
            self._legend.show_entries(scene.legend)
