"""Draws a Scene's items with a QPainter.

Positions become pixels in float64 before Qt gets them, so data near 1e9 or 1e-9 draws correctly.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPolygonF

from lrviz.core.arrays import Floats
from lrviz.scenes.drawing.pixels import shades
from lrviz.scenes.drawing.primitives import (
    AlphaImage,
    Circles,
    ClassImage,
    Glyphs,
    HeatMap,
    Label,
    Lines,
    Markers,
    Mesh,
    Path,
    PixelImages,
    Polygon,
    Scene,
    Stroke,
)
from lrviz.scenes.drawing.theme import MAX_SHAPED, Colour, Theme, channels, mix
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.ui.render import point_raster, sprites
from lrviz.ui.render.text import draw_glyphs, draw_label

MAX_PLACED = 3000
# Far enough outside any plot to be unseen, and small enough for Qt's fixed-point rasteriser.
FAR = 30_000.0
SMOOTH = QPainter.RenderHint.Antialiasing
INTERPOLATE = QPainter.RenderHint.SmoothPixmapTransform
IMAGE_PIXELS = 320
SHADES = 256


@lru_cache(maxsize=128)
def _pen(stroke: Stroke) -> QPen:
    colour = QColor(stroke.colour)
    colour.setAlphaF(stroke.opacity)
    pen = QPen(colour, stroke.width)
    if stroke.dashed:
        pen.setDashPattern([4, 3] if stroke.width > 1 else [5, 4])
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    return pen


@lru_cache(maxsize=16_384)
def _brush(rgba: int) -> QBrush:
    return QBrush(QColor.fromRgba(rgba))


@lru_cache(maxsize=32)
def _opacity_ramp(colour: Colour) -> np.typing.NDArray[np.uint32]:
    """Return the premultiplied pixel value for each of the 256 opacities."""
    alpha = np.arange(256, dtype=np.uint32)
    red, green, blue = (alpha * channel // 255 for channel in channels(colour))
    return (alpha << 24 | red << 16 | green << 8 | blue).astype(np.uint32)


@lru_cache(maxsize=4)
def _tint_ramps(tints: tuple[Colour, ...], base: Colour) -> np.typing.NDArray[np.uint8]:
    """Return SHADES colours from the base to each tint, one tint after another."""
    start, ends = np.array(channels(base)), np.array([channels(tint) for tint in tints])
    shares = np.linspace(0, 1, SHADES)[:, None]
    return (start + shares * (ends[:, None] - start)).round().astype(np.uint8).reshape(-1, 3)


def _polygon(pixels: Floats) -> QPolygonF:
    # Neither helper is documented, but Qt itself takes vertices only one Python object at a time.
    polygon = pg.functions.create_qpolygonf(len(pixels))
    if len(pixels):
        pg.functions.ndarray_from_qpolygonf(polygon)[:] = pixels
    return polygon


def pixel_ratio(painter: QPainter) -> float:
    return round(abs(painter.deviceTransform().m11()), 3)


@dataclass(frozen=True, eq=False)
class _Layer:
    """A cached image of a set of markers. The marker at `dragged` is left out of the image."""

    item: Markers
    cache_key: tuple[object, ...]
    image: QImage
    dragged: int | None = None


class ScenePainter:
    """A painter of scenes, which caches the image of each static layer of markers."""

    def __init__(self) -> None:
        self._layers: dict[str, _Layer] = {}

    def paint(self, painter: QPainter, scene: Scene, theme: Theme) -> None:
        view = scene.view
        painter.setRenderHint(INTERPOLATE)
        for key, item in scene.items.items():
            painter.setRenderHint(SMOOTH)
            match item:
                case Label():
                    draw_label(painter, item, *view.to_pixels(np.array(item.at)).tolist())
                case Glyphs():
                    draw_glyphs(painter, item, *view.to_pixels(np.array(item.at)).tolist())
                case Markers(static=True):
                    painter.setRenderHint(SMOOTH, False)
                    layer = self._layer(key, item, view, theme, pixel_ratio(painter))
                    painter.drawImage(QPointF(), layer.image)
                    if layer.dragged is not None:
                        _place_markers(painter, _part(item, [layer.dragged], theme), view, theme)
                case Markers():
                    _place_markers(painter, item, view, theme)
                case Circles():
                    _draw_circles(painter, item, view)
                case Lines():
                    _draw_lines(painter, _pixels(view, item.ends), item.stroke)
                case Path(is_rounded=True):
                    _draw_rounded_path(painter, _pixels(view, item.points), item.stroke)
                case Path():
                    _draw_path(painter, _pixels(view, item.points), item.stroke)
                case Polygon():
                    _draw_polygon(painter, item, view)
                case Mesh():
                    _draw_mesh(painter, item, view)
                case HeatMap():
                    _draw_cells(painter, shades(item.values, item.stops), None, view)
                case AlphaImage():
                    _draw_alpha_image(painter, item, view)
                case ClassImage():
                    _draw_class_image(painter, item, view)
                case PixelImages():
                    _draw_pixel_images(painter, item, view)

    def _layer(self, key: str, item: Markers, view: Viewport, theme: Theme, ratio: float) -> _Layer:
        cache_key, cached = (view, theme, ratio, item.size), self._layers.get(key)
        dragged = None
        if cached and cached.cache_key == cache_key:
            count = _common_prefix_length(cached.item, item)
            if count is None:
                dragged = _only_moved_index(cached.item, item)
            elif count < len(item.positions):  # A click or a brush only adds to the picture.
                with QPainter(cached.image) as painter:
                    _place_markers(painter, _part(item, slice(count, None), theme), view, theme)
            if count is not None or (dragged is not None and dragged == cached.dragged):
                layer = self._layers[key] = replace(cached, item=item)
                return layer
        size = QSize(math.ceil(view.width * ratio), math.ceil(view.height * ratio))
        if cached and cached.image.size() == size:
            image = cached.image
        else:
            image = QImage(size, sprites.FORMAT)
        image.setDevicePixelRatio(ratio)
        drawn = item
        if dragged is not None:
            positions, slots = np.delete(item.positions, dragged, 0), np.delete(item.slots, dragged)
            drawn = replace(item, positions=positions, slots=slots)
        _render_layer(image, drawn, len(item.positions), view, theme)
        layer = self._layers[key] = _Layer(item, cache_key, image, dragged)
        return layer


def _render_layer(image: QImage, item: Markers, count: int, view: Viewport, theme: Theme) -> None:
    """Draw the markers by the fastest method that suits a layer of `count` of them."""
    ratio = image.devicePixelRatio()
    if count > MAX_SHAPED:
        solid = [QColor(colour).rgba() for colour in theme.classes]
        hollow = [QColor(mix(theme.card, colour, 0.5)).rgba() for colour in theme.classes]
        side = max(1, round(item.size * ratio))
        point_raster.dot(image, view, item.positions, item.slots, solid + hollow, side)
    elif count > MAX_PLACED:
        shapes = _marker_sprites(item, theme, ratio)
        point_raster.stamp(image, view, item.positions, item.slots, shapes)
    else:
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            _place_markers(painter, item, view, theme)


def _part(item: Markers, rows: slice | list[int], theme: Theme) -> Markers:
    """Return some of the markers. Among dots they get their full size, so that they are seen."""
    size = theme.marker_size(1) if len(item.positions) > MAX_SHAPED else item.size
    return replace(item, positions=item.positions[rows], slots=item.slots[rows], size=size)


def _only_moved_index(old: Markers, new: Markers) -> int | None:
    """Return the index of the one marker that has moved, in a layer that is slow to draw."""
    if not len(old.positions) == len(new.positions) > MAX_PLACED:
        return None
    if old.slots is not new.slots and not np.array_equal(old.slots, new.slots):
        return None
    moved = np.flatnonzero(old.positions != new.positions) // 2
    return int(moved[0]) if len(moved) and moved[0] == moved[-1] else None


def _common_prefix_length(old: Markers, new: Markers) -> int | None:
    """Return the number of old markers if `new` only appends a few to them, or else None."""
    count = len(old.positions)
    if old.positions is new.positions and old.slots is new.slots:
        return count
    if not 0 <= len(new.positions) - count <= MAX_PLACED:
        return None
    pairs = (old.positions, new.positions), (old.slots, new.slots)
    return count if all(np.array_equal(before, now[:count]) for before, now in pairs) else None


def _place_markers(painter: QPainter, item: Markers, view: Viewport, theme: Theme) -> None:
    shapes = _marker_sprites(item, theme, pixel_ratio(painter))
    sprites.place(painter, shapes, _pixels(view, item.positions), item.slots)


def _pixels(view: Viewport, points: Floats) -> Floats:
    return np.minimum(np.maximum(view.to_pixels(points), -FAR), FAR)


def _marker_sprites(item: Markers, theme: Theme, ratio: float) -> list[QImage]:
    count = int(item.slots.max(initial=0)) + 1
    return [sprites.marker_sprite(slot, item.size, theme, ratio) for slot in range(count)]


def _draw_circles(painter: QPainter, item: Circles, view: Viewport) -> None:
    sprite = sprites.circle_sprite(item.size, item.stroke, item.filled, pixel_ratio(painter))
    centres = _pixels(view, item.positions)
    sprites.place(painter, [sprite], centres, np.zeros(len(centres), np.intp))


def _draw_lines(painter: QPainter, ends: Floats, stroke: Stroke) -> None:
    # Thin lines in these plots are horizontal or vertical, and sharper without antialiasing.
    painter.setRenderHint(SMOOTH, stroke.width > 1 or stroke.opacity < 1)
    painter.setPen(_pen(stroke))
    if ends.shape[1] == 2:
        painter.drawLines([QLineF(*line) for line in ends.reshape(-1, 4).tolist()])
    else:
        for line in ends:
            painter.drawPolyline(_polygon(line))


def _zigzags(pixels: Floats) -> bool:
    return abs(np.diff(pixels, axis=0)).sum() > 1.5 * np.ptp(pixels, axis=0).sum()


def _draw_path(painter: QPainter, pixels: Floats, stroke: Stroke) -> None:
    if stroke.width > 1 and not stroke.dashed and _zigzags(pixels):
        # Qt outlines a thick path as one shape, which is very slow where it crosses itself.
        _draw_lines(painter, np.stack([pixels[:-1], pixels[1:]], axis=1), stroke)
    else:
        painter.setPen(_pen(stroke))
        painter.drawPolyline(_polygon(pixels))


def _draw_rounded_path(painter: QPainter, pixels: Floats, stroke: Stroke) -> None:
    pen = QPen(_pen(stroke))
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    painter.setPen(pen)
    # Separate lines stay fast where the path crosses itself.
    painter.drawLines([QLineF(*line) for line in np.hstack([pixels[:-1], pixels[1:]]).tolist()])


def _draw_polygon(painter: QPainter, item: Polygon, view: Viewport) -> None:
    colour = QColor(item.colour)
    colour.setAlphaF(item.opacity)
    painter.setRenderHint(SMOOTH, item.smooth)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(_polygon(_pixels(view, item.corners)))


def _draw_mesh(painter: QPainter, item: Mesh, view: Viewport) -> None:
    # Without antialiasing, neighbouring polygons meet with no seam.
    painter.setRenderHint(SMOOTH, False)
    painter.setPen(Qt.PenStyle.NoPen)
    # Refilling one polygon is several times faster than making a new one for each face.
    polygon = pg.functions.create_qpolygonf(item.corners.shape[1])
    buffer = pg.functions.ndarray_from_qpolygonf(polygon)
    colours = item.colours @ np.array([1 << 16, 1 << 8, 1]) | round(255 * item.opacity) << 24
    for corners, colour in zip(_pixels(view, item.corners), colours.tolist(), strict=True):
        buffer[:] = corners
        painter.setBrush(_brush(colour))
        painter.drawPolygon(polygon)  # `drawConvexPolygon` is three times slower.


def _draw_alpha_image(painter: QPainter, item: AlphaImage, view: Viewport) -> None:
    rows, columns = item.opacity.shape
    image = QImage(columns, rows, sprites.FORMAT)
    sprites.pixels_of(image)[:] = _opacity_ramp(item.colour)[item.opacity]
    first, second = _pixels(view, np.array([item.top_left, item.bottom_right])).tolist()
    painter.setRenderHint(SMOOTH, False)
    painter.drawImage(QRectF(QPointF(*first), QPointF(*second)), image)


def _draw_pixel_images(painter: QPainter, item: PixelImages, view: Viewport) -> None:
    count, rows, columns, _ = item.colours.shape
    strip = QImage(
        item.colours.data, columns, count * rows, 3 * columns, QImage.Format.Format_RGB888
    )
    strip = strip.convertToFormat(QImage.Format.Format_RGB32)
    boxes = np.hstack([_pixels(view, item.corners), _pixels(view, item.corners + item.size)])
    painter.setRenderHints(SMOOTH | INTERPOLATE, False)
    for index, (left, top, right, bottom) in enumerate(boxes.round(3).tolist()):
        target = QRectF(left, top, right - left, bottom - top)
        painter.drawImage(target, strip, QRectF(0, index * rows, columns, rows))
    painter.setRenderHint(INTERPOLATE)


def _draw_class_image(painter: QPainter, item: ClassImage, view: Viewport) -> None:
    index = item.owner * SHADES + (item.strength * (SHADES - 1) + 0.5).astype(np.intp)
    _draw_cells(painter, _tint_ramps(item.tints, item.base).take(index, axis=0), item.corners, view)


def _draw_cells(
    painter: QPainter,
    colours: np.typing.NDArray[np.uint8],
    corners: tuple[tuple[float, float], tuple[float, float]] | None,
    view: Viewport,
) -> None:
    """Interpolate only up to IMAGE_PIXELS, because that is four times slower than copying."""
    rows, columns, _ = colours.shape
    cells = QImage(colours.data, columns, rows, 3 * columns, QImage.Format.Format_RGB888)
    smooth = cells.convertToFormat(QImage.Format.Format_RGB32).scaled(
        IMAGE_PIXELS, IMAGE_PIXELS, mode=Qt.TransformationMode.SmoothTransformation
    )
    painter.setRenderHints(SMOOTH | INTERPOLATE, False)
    corners = corners or ((view.left, view.top), (view.right, view.bottom))
    first, second = view.to_pixels(np.array(corners)).round(3).tolist()
    painter.drawImage(QRectF(QPointF(*first), QPointF(*second)), smooth)
    painter.setRenderHint(INTERPOLATE)
