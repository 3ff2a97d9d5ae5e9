"""Text in the controls. None of it is read as markup."""

import sys
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QSizePolicy, QWidget

from lrviz.core.notation import in_words
from lrviz.interaction.session import Session
from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import Text, as_string, spoken
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.text.glossary import meanings
from lrviz.ui.render.text import draw_label, text_width
from lrviz.ui.render.tooltips import show_tooltip, tooltip_request
from lrviz.ui.runtime.exception_guard import guarded
from lrviz.ui.widgets.base import Themed


def label(text: str, kind: str = "", wraps: bool = False) -> QLabel:
    widget = QLabel(text, wordWrap=wraps)
    widget.setObjectName(kind)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    return widget


def follow_notation(control: QWidget, session: Session) -> QWidget:
    """Keep a control's fixed words in the notation. They must be lrviz's own, in w and b."""
    sources = [
        (widget, name, widget.property(name))
        for widget in (control, *control.findChildren(QWidget))
        for name in ("toolTip", "accessibleName", *["text"] * (not isinstance(widget, QLineEdit)))
    ]
    sources = [each for each in sources if each[2]]

    def reword() -> None:
        for widget, name, words in sources:
            widget.setProperty(name, in_words(words))

    reword()
    session.locale_listeners.append(reword)
    return control


def with_native_keys(text: str) -> str:
    """Use macOS key symbols on macOS, where Qt maps Ctrl to Command and Alt to Option."""
    return text.replace("Ctrl+", "⌘").replace("Alt+", "⌥") if sys.platform == "darwin" else text


def show_note(note: QLabel, phrases: Sequence[str]) -> None:
    """Show the phrases in the label, or hide it if there are none."""
    note.setText(", ".join(phrases))
    note.setVisible(bool(phrases))


def announce(widget: QWidget, words: str) -> None:
    """Make a screen reader say the words, wherever the focus is."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, words))


def set_tone(text: QLabel, tone: str) -> None:
    if text.property("tone") != tone:
        text.setProperty("tone", tone)
        text.style().polish(text)


@guarded
class LiveText(QLabel, Themed):
    """A line of text that can change every frame without moving its neighbours.

    It is as wide as `widest`. Without `widest`, it takes all the available width.
    """

    def __init__(self, widest: Text = (), align_right: bool = False, size: int = 15) -> None:
        super().__init__()
        self.shown: Text = ()
        self._widest, self._align_right, self._size = widest, align_right, size
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        width_policy = QSizePolicy.Policy.Fixed if widest else QSizePolicy.Policy.Expanding
        self.setSizePolicy(width_policy, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return as_string(self.shown)

    def show_text(self, text: Text) -> None:
        if text != self.shown:
            self.shown = text
            self.update()

    def make_room_for(self, widest: Text) -> None:
        if widest != self._widest:
            self._widest = widest
            self.updateGeometry()

    def describe(self) -> None:
        """Pass the text to screen readers. They could not follow an update at every frame."""
        if (words := spoken(self.shown)) != self.accessibleName():
            self.setAccessibleName(words)

    def event(self, event: QEvent) -> bool:
        if request := tooltip_request(event):
            return show_tooltip(self, request, meanings(self.shown))
        return super().event(event)

    def minimumSizeHint(self) -> QSize:
        return QSize()

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(int(text_width(self._widest, self.theme.body_size)) + 3, self.theme.px(30))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.theme
        side = 1.0 if self._align_right else 0.0
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.card))
            if self.shown:
                size = theme.formula_size if self.shown[0].style == "math" else theme.px(self._size)
                room = self.width() - 2
                line = Label((self.shown,), (0, 0), size, theme.text, (side, 0.5), max_width=room)
                draw_label(painter, line, side * room, self.height() / 2)
