"""Makes the digit keys work without Shift on keyboard layouts such as AZERTY."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from lrviz.interaction.actions import ActionId, class_action

# The system's codes for the keys 1 to 9 and 0, which do not depend on the layout.
KEY_CODES = {"win32": range(2, 12), "darwin": (18, 19, 20, 21, 23, 22, 26, 28, 25, 29)}
LINUX_KEY_CODES = range(10, 20)


def digit_row_action(event: QKeyEvent) -> str | None:
    """Return the action name for a key in the digit row, or None if the key types a digit."""
    is_digit = Qt.Key.Key_0 <= event.key() <= Qt.Key.Key_9
    if is_digit or event.modifiers() != Qt.KeyboardModifier.NoModifier:
        return None
    if event.key() == Qt.Key.Key_ParenRight:
        return ActionId.ZOOM_OUT  # On AZERTY the minus key is the 6, so the ) key replaces it.
    code = event.nativeVirtualKey() if sys.platform == "darwin" else event.nativeScanCode()
    codes = KEY_CODES.get(sys.platform, LINUX_KEY_CODES)
    return class_action(codes.index(code)) if code in codes else None
