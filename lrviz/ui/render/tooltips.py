"""Tooltips for text that is drawn by lrviz, with the meanings of its symbols and terms."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip, QWidget


def as_tooltip(lines: Sequence[str]) -> str:
    """Return rich text, which Qt wraps. The lines are escaped, so a user's name stays text."""
    return "".join(f'<p style="margin: 2px">{html.escape(line, False)}</p>' for line in lines)


def show_tooltip(widget: QWidget, event: QHelpEvent, lines: Sequence[str]) -> bool:
    QToolTip.showText(event.globalPos(), as_tooltip(lines), widget)
    return True


def tooltip_request(event: QEvent) -> QHelpEvent | None:
    is_request = event.type() == QEvent.Type.ToolTip
    return event if is_request and isinstance(event, QHelpEvent) else None
