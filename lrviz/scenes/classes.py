"""The classes panel: a probability map for each class, the weights, and bars for one spot."""

from collections.abc import Sequence

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.families import BINARY, OVR
from lrviz.core.model import LinearModel
from lrviz.scenes.data import point_text
from lrviz.scenes.primitives import (
    Circles,
    Items,
    Label,
    Markers,
    Path,
    Polygon,
    Scene,
    Stroke,
    Veil,
)
from lrviz.scenes.shading import cell_centres, score_planes
from lrviz.scenes.text import Text, formula, number, plain, weight_decimals
from lrviz.scenes.theme import Colour, Theme
from lrviz.scenes.viewport import Viewport
from lrviz.training.frame import Frame

MAP_CELLS = 32
MAP_STRENGTH = 0.85
DIGIT_WIDTH = 0.64


def preferred_height(class_count: int, theme: Theme) -> int:
    return theme.px(22) * (class_count + 2) + theme.px(84 if class_count <= 4 else 44)


def classes_scene(
    frame: Frame | None,
    plane: Viewport,
    pointed_at: Sequence[float] | None,
    width: float,
    height: float,
    theme: Theme,
) -> Scene:
    """`plane` is the data panel's view. With no pointer, the bars are for its centre."""
    view = Viewport.of_pixels(width, height)
    if frame is None or frame.fit is None:
        hint = plain("Weights appear once two classes have points.")
        label = Label(
            (hint,), (width / 2, height / 2), theme.small_size, theme.muted, max_width=width
        )
        return Scene(view, {"hint": label})

    model, slots = frame.fit.model, frame.dataset.slots
    centre = plane.snapped(plane.from_unit(np.full(2, 0.5)))
    pointer = np.resize(pointed_at or centre, len(model.feature_names))
    rows = len(slots) + 2
    row_height = min(theme.px(26), theme.px(22) * height / preferred_height(len(slots), theme))
    maps_height = height - rows * row_height
    items = _maps(model, slots, plane, pointer, width, maps_height, theme)
    items |= _table(model, slots, pointer, width, maps_height, row_height, theme)
    return Scene(view, items, headline=plain("at ") + point_text(pointer))


def _box(left: float, top: float, width: float, height: float) -> Floats:
    return np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * (width, height) + (left, top)


def _maps(
    model: LinearModel,
    slots: tuple[int, ...],
    plane: Viewport,
    pointer: Floats,
    width: float,
    height: float,
    theme: Theme,
) -> Items:
    scores = score_planes(model, plane) @ cell_centres(MAP_CELLS)
    probabilities = model.family.raw_probabilities(scores).reshape(-1, MAP_CELLS, MAP_CELLS)
    opacities = (255 * MAP_STRENGTH * probabilities).astype(np.uint8)

    gap, shape = theme.px(8 if len(slots) <= 5 else 3), np.array([plane.width, plane.height])
    room = (width - 2 + gap) / len(slots) - gap, height - theme.px(4)
    size = np.floor(shape * max((room / shape).min(), 0))
    first = round((width - len(slots) * (size[0] + gap) + gap) / 2)
    share = plane.to_pixels(np.resize(pointer, 2)) / shape
    if len(pointer) == 1:
        share[1] = 0.5

    items: Items = {}
    corners = np.array([(first + index * (size[0] + gap), 1) for index in range(len(slots))])
    for slot, (left, top), opacity in zip(slots, corners.tolist(), opacities, strict=True):
        far_corner = left + size[0], top + size[1]
        items[f"map {slot}"] = Veil(opacity, theme.classes[slot], (left, top), far_corner)
        items[f"frame {slot}"] = Path(_box(left, top, *size), Stroke(theme.border, 1))
    badge = min(theme.px(12), size.min() / 3)
    items["badges"] = Markers(corners + 0.85 * badge, np.array(slots), badge)
    items["spot"] = Circles(corners + share * size, badge / 2, Stroke(theme.text, theme.thin_line))
    return items


def _table(
    model: LinearModel,
    slots: tuple[int, ...],
    pointer: Floats,
    width: float,
    top: float,
    row_height: float,
    theme: Theme,
) -> Items:
    size = min(theme.small_size, int(row_height * 0.85))
    decimals = weight_decimals(model.scaler)
    probabilities = model.family.raw_probabilities(model.scores(pointer[None]))[:, 0]
    rows = model.family.row_classes(len(slots))
    weights = {
        index: [number(*pair) for pair in zip(row, decimals, strict=True)]
        for index, row in zip(rows, model.user_parameters.tolist(), strict=True)
    }

    # Columns have room for a sign and two whole digits, so they seldom need to move.
    lengths = [
        max(min(places, 10) + 4, *(len(row[column]) for row in weights.values()))
        for column, places in enumerate(decimals)
    ]
    widths = np.array(lengths) * size * DIGIT_WIDTH + theme.px(2)
    widths *= min(1.0, 0.56 * width / widths.sum())
    value_width = 6.6 * size * DIGIT_WIDTH
    spare = width - widths.sum() - value_width
    bar_width = 0.34 * spare
    name_width = spare - bar_width - theme.px(8)
    rights = name_width + np.cumsum(widths)
    bar_left, indent = width - value_width - bar_width, theme.px(18)

    items: Items = {}

    def write(key: str, text: Text, row: int, x: float, room: float, colour: Colour) -> None:
        """Right-aligned at x; names, whose room is negative, start at x instead."""
        y = top + (row + 0.5) * row_height
        items[key] = Label(
            (text,), (x, y), size, colour, (float(room > 0), 0.5), max_width=abs(room)
        )

    symbols = [f"𝑤_{{{index + 1}}}" for index in range(len(decimals) - 1)] + ["𝑏"]
    for column, symbol in enumerate(symbols):
        write(f"head {column}", formula(symbol), 0, rights[column], widths[column], theme.text)
    heading = formula("𝜎(𝑧_{𝑘})" if model.family is OVR else "𝑃(𝑘|𝐱)")
    write("head p", heading, 0, width, value_width + bar_width, theme.text)

    for index, slot in enumerate(slots):
        row, name = index + 1, plain(model.classes[index])
        write(f"name {slot}", name, row, indent, indent - name_width, theme.text)
        for column, text in enumerate(weights.get(index, [])):
            room = widths[column] - theme.px(4)
            write(f"weight {slot}.{column}", plain(text), row, rights[column], room, theme.text)
        bar_top, bar_height = top + (row + 0.22) * row_height, 0.56 * row_height
        items[f"track {slot}"] = Polygon(_box(bar_left, bar_top, bar_width, bar_height), theme.well)
        items[f"bar {slot}"] = Polygon(
            _box(bar_left, bar_top, bar_width * probabilities[index], bar_height),
            theme.classes[slot],
        )
        write(f"p {slot}", plain(number(probabilities[index])), row, width, value_width, theme.text)
    if model.family is BINARY:
        write("complement", formula("1 − 𝜎(𝑧)"), 1, rights[-1], widths.sum(), theme.muted)

    centres = [(indent * 0.4, top + (index + 1.5) * row_height) for index in range(len(slots))]
    items["markers"] = Markers(np.array(centres), np.array(slots), 0.8 * size)
    last = len(slots) + 1
    note = "raw sum, which need not be 1" if model.family is OVR else "sum"
    write("sum label", plain(note), last, width - value_width, width - value_width, theme.muted)
    write("sum", plain(number(probabilities.sum())), last, width, value_width, theme.text)
    return items
