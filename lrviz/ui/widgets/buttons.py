"""Buttons, rows of exclusive buttons, and sections that fold away."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QWidget,
)

from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.ui.render.text import TYPESETTER, draw_label
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import Themed, column, row
from lrviz.ui.widgets.icons import icon

# A scroll area learns the new size of its content a few events after a widget is shown.
LAYOUT_MS = 30
ARROW_WIDTH = 13


def escape_ampersands(text: str) -> str:
    """Escape ampersands, which would mark a shortcut in a button or a menu."""
    return text.replace("&", "&&")


class Button(QPushButton, Themed):
    """A push button whose style is chosen by `kind`.

    A click does not take the focus, so that the keyboard shortcuts keep working.
    """

    def __init__(self, text: str, kind: str = "", symbol: str = "", trailing: bool = False) -> None:
        super().__init__(text)
        self._symbol = symbol
        self.setObjectName(kind)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(True)  # Space trains, so Enter presses the button that has the focus.
        if trailing:
            self.setLayoutDirection(Qt.LayoutDirection.RightToLeft)

    def setMenu(self, menu: QMenu) -> None:
        super().setMenu(menu)
        # The menu grabs the pointer, so the button gets no leave event.
        menu.aboutToHide.connect(lambda: self.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))

    def bound_to(self, action: QAction) -> "Button":
        self.setAccessibleName(action.iconText())
        self._show_keys(action)
        action.changed.connect(partial(self._show_keys, action))
        self.setEnabled(action.isEnabled())
        self.clicked.connect(action.trigger)
        action.enabledChanged.connect(self.setEnabled)
        return self

    def _show_keys(self, action: QAction) -> None:
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        self.setToolTip(f"{action.iconText()} ({keys})" if keys else action.iconText())

    def set_symbol(self, symbol: str) -> None:
        self._symbol = symbol
        colour = self.theme.on_accent if self.objectName() == "primary" else self.theme.text
        self.setIcon(icon(symbol, colour))

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        if self._symbol:
            self.set_symbol(self._symbol)


class Segmented(QFrame):
    """A group of exclusive buttons. Only `show_choice` changes which one is checked."""

    def __init__(
        self, name: str, titles: Mapping[Any, str], choose: Callable[[Any], None], per_row: int = 4
    ) -> None:
        super().__init__()
        self.setObjectName("well")
        self.setAccessibleName(name)
        self._choose, self._shown = choose, None
        self.buttons = {value: Button(title, "segment") for value, title in titles.items()}
        for value, button in self.buttons.items():
            button.setAccessibleName(f"{name}: {button.text()}")
            button.setCheckable(True)
            button.clicked.connect(partial(self._on_click, value))
        buttons = list(self.buttons.values())
        rows = (row(*buttons[i : i + per_row], gap=0) for i in range(0, len(buttons), per_row))
        self.setLayout(column(*rows, gap=0, margins=(2, 2, 2, 2)))

    def _on_click(self, value: Any, _checked: bool = False) -> None:
        self.show_choice(self._shown)
        if value != self._shown:
            self._choose(value)

    def show_choice(self, chosen: Any) -> None:
        self._shown = chosen
        for value, button in self.buttons.items():
            button.setChecked(value == chosen)


@guarded
class StateButton(Button):
    """A button that the program checks, not a click. Screen readers announce its state."""

    def __init__(self, text: str, kind: str = "", symbol: str = "") -> None:
        super().__init__(text, kind, symbol)
        self.setCheckable(True)

    def nextCheckState(self) -> None:
        pass


@guarded
class Tab(StateButton):
    """A tab with an arrow after its title. A title that does not fit is made smaller."""

    def __init__(self) -> None:
        super().__init__("", "tab")
        self.was_arrow_pressed = False
        self._arrow = QRect()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @property
    def text_length(self) -> int:
        """The width of the title and the arrow, in pixels before scaling."""
        return round(TYPESETTER.width(prose(self.text()), 14)) + ARROW_WIDTH

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.was_arrow_pressed = self._arrow.contains(event.position().toPoint())
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.was_arrow_pressed = False
        super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, option = self.theme, QStyleOptionButton()
        self.initStyleOption(option)
        option.text, side = "", theme.px(ARROW_WIDTH)
        spare = self.width() - side - TYPESETTER.width(prose(self.text()), theme.small_size)
        if spare < theme.px(10) and not (self.isChecked() or self.underMouse()):
            side = 0  # In a crowded row, an arrow would seem to belong to the next tab.
        text, size = TYPESETTER.fitted(prose(self.text()), theme.small_size, self.width() - side)
        width = TYPESETTER.width(text, size)
        left, middle = (self.width() - width - side) / 2, (self.height() - theme.px(3)) / 2
        colour = theme.accent if self.isChecked() else theme.muted
        self._arrow = QRect(round(left + width), 0, side + theme.px(4), self.height())
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)
            draw_label(painter, Label((text,), (0, 0), size, colour, (0, 0.5)), left, middle)
            box = QRect(self._arrow.left(), round(middle - side / 2) + 1, side, side)
            icon("down", colour).paint(painter, box)


@guarded
class _FoldButton(Button):
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        side = self.theme.px(19)
        box = QRect(self.width() - side - 2, (self.height() - side) // 2, side, side)
        with QPainter(self) as painter:
            icon("down" if self.isChecked() else "right", self.theme.muted).paint(painter, box)


class _FoldBody(QWidget):
    def __init__(self, heading: Button) -> None:
        super().__init__()
        self.heading = heading

    def scroll_into_view(self) -> None:
        """Scroll to the content once it is laid out. If it is too high, show its start."""
        area: QWidget | None = self
        while area and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if isinstance(area, QScrollArea) and self.isVisible():
            for widget in (self, self.heading):
                QTimer.singleShot(LAYOUT_MS, self, partial(area.ensureWidgetVisible, widget, 0, 0))


def unfold(control: QWidget) -> None:
    """Expand the collapsible section that contains the control, if there is one."""
    parent = control.parentWidget()
    if isinstance(parent, _FoldBody):
        parent.heading.setChecked(True)
    elif parent:
        unfold(parent)


def collapsible(title: str, content: QLayout, summary: QWidget | None = None) -> QLayout:
    """Return a collapsible section. The `summary` under its heading is always visible."""
    heading = _FoldButton(title, "fold")
    body = _FoldBody(heading)
    body.setLayout(column(content, margins=(0, 0, 0, 12)))
    body.hide()
    heading.setCheckable(True)
    heading.toggled.connect(body.setVisible)
    heading.clicked.connect(body.scroll_into_view)
    parts = (heading, summary, body) if summary else (heading, body)
    return column(*parts, gap=0)
