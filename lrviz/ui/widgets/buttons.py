"""Buttons, rows of exclusive buttons, and sections that fold away."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLayout, QMenu, QPushButton, QStyleOptionButton, QWidget

from lrviz.scenes.drawing.theme import Theme
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import Themed, column, row
from lrviz.ui.widgets.icons import icon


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

    def __init__(self, text: str, kind: str = "") -> None:
        super().__init__(text, kind)
        self.setCheckable(True)

    def nextCheckState(self) -> None:
        pass


@guarded
class Tab(StateButton):
    """A tab that shortens the end of a title that does not fit. Qt would cut off both ends."""

    def initStyleOption(self, option: QStyleOptionButton) -> None:
        super().initStyleOption(option)
        cut = Qt.TextElideMode.ElideRight
        option.text = self.fontMetrics().elidedText(self.text(), cut, self.width() + 1)


@guarded
class _FoldButton(Button):
    """The heading of a collapsible section, with an arrow that shows whether it is open."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        side = self.theme.px(19)
        box = QRect(self.width() - side - 2, (self.height() - side) // 2, side, side)
        with QPainter(self) as painter:
            icon("down" if self.isChecked() else "right", self.theme.muted).paint(painter, box)


class _FoldBody(QWidget):
    """The content of a collapsible section."""

    def __init__(self, heading: Button) -> None:
        super().__init__()
        self.heading = heading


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
    parts = (heading, summary, body) if summary else (heading, body)
    return column(*parts, gap=0)
