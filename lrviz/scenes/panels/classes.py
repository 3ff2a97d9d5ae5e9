"""The classes panel: each class's probability map, weights and probability at one position."""

from dataclasses import dataclass

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.core.families import BINARY, OVR
from lrviz.core.model import LinearModel
from lrviz.scenes.drawing.primitives import (
    AlphaImage,
    Circles,
    Items,
    Label,
    Lines,
    Markers,
    Path,
    Polygon,
    Scene,
    Stroke,
    rectangle,
)
from lrviz.scenes.drawing.spans import (
    MINUS,
    Text,
    formula,
    number,
    plain,
    shortened,
    weight_decimals,
)
from lrviz.scenes.drawing.theme import Colour, Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.readout import point_text
from lrviz.scenes.panels.data.shading import grid_scores
from lrviz.scenes.panels.kind import PanelInput, PanelKind
from lrviz.scenes.projection import Projection
from lrviz.scenes.text.names import has_names, shown_terms
from lrviz.scenes.text.text_grid import waiting_scene
from lrviz.scenes.text.widths import ems

MAP_CELLS = 32
# The size in pixels of the view that the maps show when there is no data panel.
PLANE_SIZE = 500
MAP_STRENGTH = 0.85
# In multiples of the text size.
DIGIT_WIDTH = 0.64
VALUE_EMS = 4.2
MARKER_EMS = 1.3
# In a table that is narrower than this many ems, the names of the terms are shortened further.
NAMED_WIDTH, MAX_HEAD_LENGTH, MIN_HEAD_LENGTH = 40, 16, 8


def preferred_height(class_count: int, theme: Theme) -> int:
    return theme.px(22) * (class_count + 2) + theme.px(84 if class_count <= 4 else 44)


def classes_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    """Return maps of the data panel's view, and a table of weights and probabilities.

    The probabilities are at the pointer, or else the selected point, or else the view's centre.
    """
    frame, view_state = inputs.frame, inputs.view_state
    if frame is None or frame.fit is None:
        return waiting_scene("Weights", width, height, theme)
    inset = theme.px(9)
    view = Viewport(-inset, width - inset, height, 0, width, height)
    width -= 2 * inset

    model, slots = frame.fit.model, frame.dataset.slots
    projection, plane = view_state.projection_for(frame.dataset), inputs.data_view
    if plane is None:
        camera = view_state.camera_for(frame.dataset)
        plane = camera.viewport(projection.points(frame.dataset), PLANE_SIZE, PLANE_SIZE)
    centre = projection.to_features(plane.snapped(plane.from_unit(np.full(2, 0.5))))
    pointer = np.array(inputs.pointer or frame.features_of(view_state.selected) or centre)
    rows = len(slots) + 2
    row_height = min(theme.px(32), theme.px(22) * height / preferred_height(len(slots), theme))
    tallest_maps = width / len(slots) * plane.height / plane.width + theme.px(12)
    maps_height = min(height - rows * row_height, tallest_maps)
    scores, position = _map_scores(model, projection, plane), projection.to_plot(pointer)
    items = _maps(
        model.family.raw_probabilities(scores), slots, plane, position, width, maps_height, theme
    )
    items |= _table(
        model, frame.dataset, projection, pointer, width, maps_height, row_height, theme
    )
    return Scene(view, items)


def _map_scores(model: LinearModel, projection: Projection, plane: Viewport) -> Floats:
    fractions = (np.arange(MAP_CELLS) + 0.5) / MAP_CELLS
    if not projection.has_levels:
        return grid_scores(projection.model(model), plane, fractions)
    X = projection.to_features(plane.from_unit(fractions[:, None]))
    return model.scores(X)[:, None].repeat(MAP_CELLS, axis=1)


def _maps(
    probabilities: Floats,
    slots: tuple[int, ...],
    plane: Viewport,
    pointer: Floats,
    width: float,
    height: float,
    theme: Theme,
) -> Items:
    opacities = (255 * MAP_STRENGTH * probabilities).astype(np.uint8)

    gap, shape = theme.px(8 if len(slots) <= 5 else 3), np.array([plane.width, plane.height])
    room = (width - 2 + gap) / len(slots) - gap, height - theme.px(9)
    size = np.floor(shape * max((room / shape).min(), 0))
    first = round((width - len(slots) * (size[0] + gap) + gap) / 2)
    fraction = plane.to_pixels(np.resize(pointer, 2)) / shape
    if len(pointer) == 1:
        fraction[1] = 0.5

    items: Items = {}
    lefts = [first + index * (size[0] + gap) for index in range(len(slots))]
    corners = np.array([(x, theme.px(4)) for x in lefts])
    border = Stroke(theme.border, theme.hairline)
    for slot, (left, top), opacity in zip(slots, corners.tolist(), opacities, strict=True):
        far_corner = left + size[0], top + size[1]
        items[f"map {slot}"] = AlphaImage(opacity, theme.classes[slot], (left, top), far_corner)
        items[f"frame {slot}"] = Path(rectangle(left, top, *size), border)
    badge = min(theme.px(12), size.min() / 4)
    items["badges"] = Markers(corners + 0.85 * badge, np.array(slots), badge)
    stroke = Stroke(theme.text, theme.thin_line)
    items["spot"] = Circles(corners + fraction * size, badge / 2, stroke)
    return items


@dataclass(frozen=True)
class _Columns:
    """The text size and column positions of the table."""

    size: int
    name_width: float
    rights: list[float]
    bar_left: float
    bar_width: float
    has_bar_column: bool


def _columns(lengths: list[int], width: float, largest_size: int, theme: Theme) -> _Columns:
    """Lay out the table. To fit, put bars under their numbers, drop names, then shrink text."""
    digits = np.array(lengths) * DIGIT_WIDTH + 0.4
    min_name_width, ems = theme.px(78), digits.sum() + VALUE_EMS
    size = max(1, min(largest_size, int(width / (ems + MARKER_EMS))))
    spare = width - size * ems
    has_bar_column = spare >= min_name_width + theme.px(56)
    if has_bar_column:
        bar_width = 0.45 * (spare - min_name_width) + theme.px(20)
        bar_left = width - bar_width - size * VALUE_EMS
        name_width = spare - bar_width - theme.px(8)
    else:
        bar_width = 5.6 * DIGIT_WIDTH * size
        bar_left = width - bar_width
        name_width = spare
    rights = (name_width + size * np.cumsum(digits)).tolist()
    return _Columns(size, name_width, rights, bar_left, bar_width, has_bar_column)


def _table(
    model: LinearModel,
    dataset: LabelledData,
    projection: Projection,
    pointer: Floats,
    width: float,
    top: float,
    row_height: float,
    theme: Theme,
) -> Items:
    # Only two weights and the bias fit here. The coefficients panel lists them all.
    slots, shown = dataset.slots, [*shown_terms(model.feature_map, projection), -1]
    decimals = [weight_decimals(model.feature_map)[column] for column in shown]
    probabilities = model.family.raw_probabilities(model.scores(pointer[None]))[:, 0]
    rows = model.family.row_classes(len(slots))
    weights = {
        index: [number(*pair) for pair in zip(row, decimals, strict=True)]
        for index, row in zip(rows, model.user_parameters[:, shown].tolist(), strict=True)
    }
    # Columns always have room for a sign, so they seldom need to move.
    lengths = [
        max(min(places, 10) + 3, *(len(row[column].lstrip(MINUS)) + 1 for row in weights.values()))
        for column, places in enumerate(decimals)
    ]
    heads = [formula(f"𝑤_{{{index + 1}}}") for index in shown[:-1]]
    heads.append(formula("…  𝑏" if len(model.feature_map.terms) > 2 else "𝑏"))
    if has_names(dataset):
        letters = MAX_HEAD_LENGTH if width > NAMED_WIDTH * theme.small_size else MIN_HEAD_LENGTH
        names = [
            *(shortened(model.term_names[index], letters) for index in shown[:-1]),
            "intercept",
        ]
        heads = [*map(plain, names)]
        lengths = [
            max(n, round(ems(name) / DIGIT_WIDTH)) + 1
            for n, name in zip(lengths, names, strict=True)
        ]
    columns = _columns(lengths, width, min(theme.small_size, int(row_height * 0.85)), theme)
    size, rights, indent = columns.size, columns.rights, MARKER_EMS * columns.size
    rule = np.array([[(0, top + row_height), (width, top + row_height)]])
    items: Items = {"rule": Lines(rule, Stroke(theme.border, theme.hairline))}

    def write(key: str, text: Text, row: int, right: float, colour: Colour = theme.text) -> None:
        items[key] = Label((text,), (right, top + (row + 0.5) * row_height), size, colour, (1, 0.5))

    for column, head in enumerate(heads):
        write(f"head {column}", head, 0, rights[column])
    write("head p", formula("𝜎(𝑧_{𝑘})" if model.family is OVR else "𝑃(𝑘|𝐱)"), 0, width)

    bar_top, bar_height = (0.22, 0.56) if columns.has_bar_column else (0.86, 0.16)
    for index, slot in enumerate(slots):
        row, name, room = index + 1, plain(model.classes[index]), columns.name_width - indent
        at = indent, top + (row + 0.5) * row_height
        if room >= 3.3 * size:
            items[f"name {slot}"] = Label((name,), at, size, theme.text, (0, 0.5), max_width=room)
        for column, text in enumerate(weights.get(index, [])):
            write(f"weight {slot}.{column}", plain(text), row, rights[column])
        corner = columns.bar_left, top + (row + bar_top) * row_height
        for key, fraction, colour in (
            (f"track {slot}", 1.0, theme.well),
            (f"bar {slot}", probabilities[index], theme.classes[slot]),
        ):
            bar = rectangle(*corner, fraction * columns.bar_width, bar_height * row_height)
            items[key] = Polygon(bar, colour)
        write(f"p {slot}", plain(number(probabilities[index])), row, width)
    if model.family is BINARY:
        complement = plain("what is left, ") + formula("1 − 𝜎(𝑧)")
        write("complement", complement, 1, rights[-1], theme.muted)

    centres = [(size / 2, top + (index + 1.5) * row_height) for index in range(len(slots))]
    items["markers"] = Markers(np.array(centres), np.array(slots), 0.8 * size)
    last = len(slots) + 1
    note = "raw sum" if model.family is OVR else "sum"
    place = plain("at ") + point_text(pointer, dataset, projection)
    at = (0, top + (last + 0.5) * row_height)
    items["place"] = Label((place,), at, size, theme.muted, (0, 0.5), max_width=width - 9 * size)
    write("sum label", plain(note), last, width - size * VALUE_EMS, theme.muted)
    write("sum", plain(number(probabilities.sum())), last, width)
    return items


PANEL = PanelKind(
    "Classes", classes_scene, about="Each class's weights, and its probability at the pointer."
)
