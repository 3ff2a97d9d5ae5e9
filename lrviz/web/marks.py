"""A Scene's primitives as data for the page's renderer, with positions in pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrviz.core.arrays import Floats
from lrviz.scenes.drawing.pixels import shades
from lrviz.scenes.drawing.primitives import (
    AlphaImage,
    Circles,
    ClassImage,
    HeatMap,
    Label,
    Lines,
    Markers,
    Mesh,
    Path,
    PixelImages,
    Polygon,
    Primitive,
    Stroke,
)
from lrviz.scenes.drawing.spans import Text
from lrviz.scenes.drawing.theme import channels
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.text.typesetting import SCRIPT_SIZE, Typesetter
from lrviz.scenes.text.widths import ems
from lrviz.web.store import Json, Store, bounded

# The most shades of one colour scale in an image. More would compress badly.
SHADES = 64
# The estimated widths are those of a wide font, so text is seldom drawn as small as this.
SMALLEST_SCALE = 0.75
_TYPESETTER = Typesetter(
    lambda span, size: ems(span.text) * size * (SCRIPT_SIZE if span.level else 1)
)


def spans(text: Text, store: Store) -> list[Any]:
    store.math_characters.update(*(span.text for span in text if span.style == "math"))
    return [[span.drawn_text, span.style, span.level] for span in text]


def _stroke(stroke: Stroke) -> Json:
    return {"colour": stroke.colour, "width": round(stroke.width, 2), "dashed": stroke.dashed}


def _cut(line: Text, label: Label) -> Text:
    """Cut a line that the page could not shrink enough to fit."""
    room = label.max_width / SMALLEST_SCALE
    is_too_wide = _TYPESETTER.width(line, label.size) > room
    return _TYPESETTER.cut(line, label.size, room) if is_too_wide else line


def _label(label: Label, view: Viewport, store: Store) -> Json:
    return {
        "kind": "label",
        "lines": [spans(_cut(line, label), store) for line in label.lines],
        "at": bounded(view.to_pixels(np.array(label.at)) + label.offset, 1e6).round(1).tolist(),
        "size": label.size,
        "colour": label.colour,
        "anchor": [round(float(each), 2) for each in label.anchor],
        "angle": round(float(label.angle), 1),
        "background": label.background,
        "room": round(float(label.max_width)),
    }


def _images(
    indices: NDArray[Any],
    palette: NDArray[Any],
    boxes: Floats,
    store: Store,
    is_smooth: bool = True,
) -> Json:
    """Return images of `indices` (count, rows, columns) into a palette of RGB or RGBA colours.

    Only the palette differs between the themes, so the pixels are stored once.
    """
    opaque = np.pad(palette, ((0, 0), (0, 4 - palette.shape[1])), constant_values=255)
    return {
        "kind": "images",
        "indices": store.add_bytes(indices),
        "palette": store.add_bytes(opaque),
        "columns": indices.shape[-1],
        "rows": indices.shape[-2],
        "boxes": store.add_points(boxes),
        "isSmooth": is_smooth,
    }


def _image(
    item: HeatMap | AlphaImage | ClassImage | PixelImages, view: Viewport, store: Store
) -> Json:
    full_box = (view.left, view.top), (view.right, view.bottom)
    match item:
        case HeatMap():
            indices = (np.nan_to_num(item.values).clip(0, 1) * (SHADES - 1)).round()
            palette, box = shades(np.linspace(0, 1, SHADES), item.stops), full_box
        case AlphaImage():
            indices, box = item.opacity // (256 // SHADES), (item.top_left, item.bottom_right)
            opacities = np.linspace(0, 255, SHADES).round()
            palette = np.array([(*channels(item.colour), opacity) for opacity in opacities])
        case ClassImage():
            count = min(SHADES, 256 // len(item.tints))
            indices = item.owner * count + (item.strength * (count - 1)).round()
            ramps = [shades(np.linspace(0, 1, count), (item.base, tint)) for tint in item.tints]
            palette, box = np.vstack(ramps), item.corners or full_box
        case PixelImages():
            keys = item.colours.astype(int) @ (1 << 16, 1 << 8, 1)
            colours, inverse = np.unique(keys, return_inverse=True)
            boxes = view.to_pixels(np.stack([item.corners, item.corners + item.size], axis=1))
            rgb = colours[:, None] >> (16, 8, 0) & 255
            return _images(inverse.reshape(keys.shape), rgb, boxes, store, is_smooth=False)
    return _images(indices, palette, view.to_pixels(np.array(box)), store)


def mark(item: Primitive, view: Viewport, store: Store) -> int:
    """Store a primitive, and return its index."""

    def points(positions: Floats) -> int:
        return store.add_points(view.to_pixels(positions))

    data: Json
    match item:
        case Label():
            data = _label(item, view, store)
        case Markers():
            data = {"kind": "markers", "points": points(item.positions), "size": item.size}
            data["slots"] = store.add_bytes(item.slots)
        case Circles():
            centres = points(item.positions)
            data = {"kind": "circles", "points": centres, "size": item.size, "filled": item.filled}
            data |= _stroke(item.stroke)
        case Lines(ends=lines) | Path(points=lines):
            data = {"kind": "lines", "points": points(lines), "pointsPerLine": lines.shape[-2]}
            data["opacity"] = item.stroke.opacity
            data |= _stroke(item.stroke)
        case Polygon():
            data = {"kind": "polygons", "points": points(item.corners), "opacity": item.opacity}
            data["colours"] = store.add_bytes(np.array(channels(item.colour)))
        case Mesh():
            data = {"kind": "polygons", "points": points(item.corners), "opacity": item.opacity}
            data["colours"] = store.add_bytes(item.colours)
        case HeatMap() | AlphaImage() | ClassImage() | PixelImages():
            data = _image(item, view, store)
        case _:
            raise TypeError(f"Cannot draw {item!r}.")
    return store.add(data)
