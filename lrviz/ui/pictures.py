"""The window and its panels as PNG files, painted by the code that paints the screen."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QSize
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QWidget

from lrviz.core.errors import LrvizError
from lrviz.io.files import write_file
from lrviz.scenes.primitives import KeyEntry
from lrviz.scenes.text import plain
from lrviz.scenes.theme import Colour
from lrviz.ui.panels.panel import Panel
from lrviz.ui.render.key import draw_key, key_height

LEGEND_INSET = 18


def _blank(size: QSize, scale: int, colour: Colour) -> QImage:
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill(QColor(colour))
    return image


def window_picture(content: QWidget, scale: int, background: Colour) -> QImage:
    image = _blank(content.size(), scale, background)
    content.render(image)
    return image


def panel_picture(panel: Panel, scale: int) -> QImage:
    """Without its buttons and border, and with a legend in place of the sidebar's."""
    theme, dataset, inside = (
        panel.theme,
        panel.workspace.dataset,
        panel.rect().adjusted(4, 4, -4, -4),
    )
    legend = [KeyEntry(plain(dataset.slot_names[slot]), slot) for slot in dataset.slots]
    legend = legend if panel.needs_legend else []
    inset = theme.px(LEGEND_INSET)
    room = inside.width() - 2 * inset
    extra = QSize(0, key_height(legend, room, theme) + inset // 3)
    image = _blank(inside.size() + extra, scale, theme.card)

    had_buttons = panel.buttons.isVisible()
    panel.buttons.hide()
    panel.render(image, QPoint(), inside)
    panel.buttons.setVisible(had_buttons)
    with QPainter(image) as painter:
        painter.translate(inset, inside.height())
        draw_key(painter, legend, room, theme)
    return image


def save_picture(image: QImage, path: str) -> None:
    if Path(path).suffix.lower() != ".png":
        raise LrvizError(f"Cannot write {path}: the name of a picture must end in .png.")
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    write_file(path, bytes(buffer.data().data()))
