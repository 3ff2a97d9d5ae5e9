"""The card that shows a panel, and passes the mouse's events to it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QPixmap
from PySide6.QtWidgets import QLayout, QMenu, QSizePolicy, QWidget

from lrviz.core.arrays import Floats
from lrviz.core.locale import _
from lrviz.interaction.actions import PanelButton
from lrviz.interaction.panels.panel import LivePanel, MouseButton
from lrviz.scenes.drawing.primitives import Stroke
from lrviz.scenes.drawing.theme import Theme
from lrviz.ui.render.plot import Plot
from lrviz.ui.render.sprites import circle_sprite
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import WorkspaceWidget, column, row, widget_of
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.labels import LiveText, label, show_note
from lrviz.ui.widgets.legend import LegendWidget
from lrviz.ui.widgets.menus import fill_menu
from lrviz.ui.widgets.temperature import TemperatureBar
from lrviz.ui.widgets.threshold import ThresholdBar

MOUSE_BUTTONS: dict[Qt.MouseButton, MouseButton] = {
    Qt.MouseButton.LeftButton: "left",
    Qt.MouseButton.MiddleButton: "middle",
}
MARGINS, STAGED_MARGINS = (8, 7, 5, 5), (8, 2, 5, 0)
STAGED_ROW = 25
CURSORS = {
    "default": Qt.CursorShape.ArrowCursor,
    "crosshair": Qt.CursorShape.CrossCursor,
    "pointer": Qt.CursorShape.PointingHandCursor,
    "grab": Qt.CursorShape.OpenHandCursor,
    "ns-resize": Qt.CursorShape.SizeVerCursor,
}


class Panel(WorkspaceWidget):
    """A card with the plot, the legend and the controls that a LivePanel asks for."""

    def __init__(self, controller: Controller, live: LivePanel) -> None:
        super().__init__(controller)
        self.live, kind = live, live.kind
        self.setObjectName("card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._title_controls: QWidget | None = None
        self._shape = False, False
        self._cursor_for: tuple[object, ...] = ()
        self.enlarge_button = Button("", "corner", "enlarge")
        self.enlarge_button.setToolTip("Enlarge this panel, or put it back (Z)")
        self.enlarge_button.setAccessibleName(f"Enlarge {kind.title}")
        self.plot, self.headline = Plot(), LiveText(align_right=True)
        self.plot.setAccessibleName(kind.title)
        self.plot.about = kind.about
        self.plot.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._connect_plot()
        self.note = label("", "summary", wraps=True)
        self.note.hide()
        self.title_label = label(kind.title, "heading")
        self.title_label.setToolTip(kind.about)
        self.heading = row(self.title_label, self.headline, gap=6)
        self._top_row = row(self.heading, self.enlarge_button, gap=2, margins=(10, 0, 3, 0))
        self._top = top = widget_of(self._top_row)
        self.body = column(
            top, row(self.note, margins=(10, 0, 0, 0)), self.plot, gap=0, margins=MARGINS
        )
        self.body.setStretchFactor(self.plot, 1)
        self.setLayout(self.body)

        self.legend = LegendWidget(self.plot) if kind.has_legend else None
        self._legend_row = row(margins=(10, 0, 8, 0))
        if self.legend:
            self._legend_row.addWidget(self.legend)
            self.body.insertLayout(2, self._legend_row)
        self.buttons = {record.title: self._button(record) for record in live.buttons}
        self.button_row = QWidget(self)
        self.button_row.resize(0, 0)  # Some panels have no buttons.
        if self.buttons:
            self._place_buttons()
        self.threshold: ThresholdBar | None = None
        if kind.threshold_slider != "never":
            self.threshold = ThresholdBar(controller, is_large=kind.is_tall)
            self.body.addWidget(self.threshold)
            self.threshold.setVisible(kind.threshold_slider == "always")
        self.temperature = TemperatureBar(controller) if kind.has_temperature_slider else None
        if self.temperature:
            self.body.addWidget(self.temperature)
            self.temperature.hide()

    def _connect_plot(self) -> None:
        plot, live = self.plot, self.live

        def press(pixel: Floats, button: Qt.MouseButton, keys: Qt.KeyboardModifier) -> None:
            name = MOUSE_BUTTONS.get(button, "other")
            if name == "left" and keys & Qt.KeyboardModifier.ShiftModifier:
                name = "shift+left"
            self._handle(live.press, pixel, name)

        plot.pressed.connect(press)
        plot.moved.connect(partial(self._handle, live.move))
        plot.released.connect(partial(self._handle, live.release))
        plot.left.connect(partial(self._handle, live.leave))
        plot.scrolled.connect(partial(self._handle, live.scroll))
        plot.tabbed_into.connect(self._show_focus)
        plot.resized.connect(self.refresh)
        # Queued, because the size is found during drawing, which must not change the workspace.
        plot.area_changed.connect(self._report_size, Qt.ConnectionType.QueuedConnection)

    def _handle(self, gesture: Callable[..., None], *arguments: object) -> None:
        with self.controller.worker.gui_priority():
            gesture(*arguments)
        self._show_cursor()

    def _report_size(self) -> None:
        self.live.resized()

    def _button(self, record: PanelButton) -> Button:
        is_link = self.live.button_place == "legend"
        button = Button(record.title, "link" if is_link else "switch")
        button.setToolTip(record.tip)
        if is_link:  # Its title may be only a sign.
            button.setAccessibleName(record.tip)
        button.setCheckable(record.checked is not None)
        if run := record.run:
            button.clicked.connect(lambda: self.controller.do(run))
        if entries := record.entries:
            menu = QMenu(self)
            menu.aboutToShow.connect(lambda: fill_menu(menu, entries(), self.controller))
            button.setMenu(menu)
        return button

    def _place_buttons(self) -> None:
        buttons, holder = self.buttons.values(), self.button_row
        if self.live.button_place != "footer":
            holder.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        match self.live.button_place:
            case "corner":  # Over the plot, where they take no room.
                holder.setLayout(row(*buttons, gap=4))
                self.plot.setLayout(column(None, row(holder, None), margins=(2, 0, 0, 1)))
            case "heading":
                holder.setLayout(row(*buttons, gap=4))
                self.heading.insertWidget(1, holder)
            case "legend":
                holder.setLayout(row(*buttons, gap=0))
                self._legend_row.addWidget(holder)
            case "footer":
                holder.setLayout(row(*buttons, None, gap=4, margins=(8, 2, 0, 0)))
                self.body.addWidget(holder)

    def replace_title(self, controls: QLayout, stretch: int = 0) -> None:
        """Show `controls` in place of the title, except while presenting hides the controls."""
        self._title_controls = widget_of(controls)
        self.heading.insertWidget(0, self._title_controls, stretch)

    def set_theme(self, theme: Theme) -> None:
        live = self.live
        if self._title_controls:
            self._title_controls.setHidden(theme.is_projected)
        has_buttons = live.projects_buttons and not live.is_staged
        self.button_row.setHidden(theme.is_projected and not has_buttons)
        if self.threshold:
            is_offered = live.kind.offers_threshold(live.is_enlarged)
            self.threshold.setVisible(is_offered and not live.is_staged)
        # On the stage, one row is above every plot. The lesson's text has the numbers.
        is_bare = live.is_staged and not live.is_enlarged
        self._top.setHidden(is_bare and self.legend is not None)
        holder = self._legend_row if self._top.isHidden() else self._top_row
        if holder.indexOf(self.enlarge_button) < 0:
            holder.addWidget(self.enlarge_button)
        # With no keyboard, this button is the only way to fill the screen, and to go back.
        self.enlarge_button.setHidden(
            theme.is_projected and not (live.is_enlarged or live.is_staged)
        )
        self._top.setMaximumHeight(theme.px(STAGED_ROW if is_bare else 100))
        self._top.setMinimumHeight(theme.px(STAGED_ROW) * is_bare)
        if self.legend:
            self.legend.max_rows = 1 if is_bare else 2 if theme.is_projected else None
        self.body.set_margins(STAGED_MARGINS if is_bare else MARGINS)
        self.body.set_theme(theme)
        live.set_theme(theme)
        super().set_theme(self.live.theme)
        self.plot.set_theme(self.live.theme)
        self._show_title()

    def show_size(self) -> None:
        """Follow the layout, if it has enlarged or staged the panel, or put it back."""
        live = self.live
        if (live.is_enlarged, live.is_staged) == self._shape:
            return
        self._shape = live.is_enlarged, live.is_staged
        verb = "Shrink" if live.is_enlarged else "Enlarge"
        self.enlarge_button.setAccessibleName(f"{verb} {live.kind.title}")
        self.enlarge_button.set_symbol(verb.lower())
        self.set_theme(live.window_theme)

    @property
    def is_out_of_date(self) -> bool:
        return not self.isHidden() and super().is_out_of_date

    @property
    def cost(self) -> float:
        return self.plot.cost

    def layout_inputs(self) -> tuple[object, ...]:
        return self.theme, self.plot.size(), self.live.notes, self._shape

    def redraw_key(self) -> tuple[object, ...]:
        return self.live.redraw_key()

    def _show_focus(self, has_focus: bool) -> None:
        if bool(self.property("focused")) != has_focus:
            self.setProperty("focused", has_focus)
            self.style().polish(self)
            self.update()

    def describe(self) -> None:
        """Update the text for screen readers."""
        if (text := self.live.description) != self.plot.accessibleDescription():
            self.plot.setAccessibleDescription(text)

    def on_new_data(self) -> None:
        self.plot.forget_margin()
        self.live.check_for_new_data()  # A resize can draw before `before_drawing` has run.

    def draw(self) -> None:
        live = self.live
        show_note(self.note, live.notes)
        if self.threshold and not self.threshold.isHidden():
            self.threshold.refresh()
        if self.temperature:
            self.temperature.setVisible(self.workspace.shows_temperature)
            self.temperature.refresh()
        scene = self.plot.show_scene(live.scene)
        live.show(scene)
        self.headline.show_text(scene.headline)
        if self.legend:
            self.legend.show_entries(live.legend, scene.readout)
        for record, button in zip(live.buttons, self.buttons.values(), strict=True):
            # Setting any of these is slow even when it changes nothing.
            if button.text() != _(record.title):
                button.setText(_(record.title))
            if button.isHidden() == bool(record.visible()):
                button.setVisible(button.isHidden())
            if button.isEnabled() != bool(record.enabled()):
                button.setEnabled(not button.isEnabled())
            if record.checked:
                button.setChecked(record.checked())
        self._show_title()
        self._show_cursor()

    def _show_title(self) -> None:
        title, has_controls = self.live.title, self._title_controls and not self.theme.is_projected
        self.title_label.setText(title)
        self.title_label.setVisible(bool(title) and not has_controls)

    def _show_cursor(self) -> None:
        cursor, theme = self.live.cursor, self.theme
        if (cursor, theme) == self._cursor_for:
            return
        self._cursor_for = cursor, theme
        if isinstance(cursor, str):
            self.plot.viewport().setCursor(CURSORS[cursor])
        else:
            size, stroke = 2 * theme.px(cursor), Stroke(theme.text, theme.thin_line)
            ring = circle_sprite(size, stroke, False, self.devicePixelRatioF())
            self.plot.viewport().setCursor(QCursor(QPixmap.fromImage(ring)))
