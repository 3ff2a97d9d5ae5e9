"""The classes panel: each class's probability map, weights and probability at one position."""

from dataclasses import dataclass

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.core.families import BINARY, OVR
from lrviz.core.locale import N_, _
from lrviz.core.model import LinearModel
from lrviz.scenes.descriptions import spoken_labels, spoken_weights
from lrviz.scenes.drawing.pixels import pixel_view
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
    named,
    number,
    phrase,
    prose,
    weight_decimals,
)
from lrviz.scenes.drawing.theme import Colour, Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.readout import point_text
from lrviz.scenes.panels.data.shading import grid_scores
from lrviz.scenes.panels.kind import Numbers, PanelInput, PanelKind, Place
from lrviz.scenes.projection import Projection
from lrviz.scenes.text.abbreviations import in_two_lines, name_lines
from lrviz.scenes.text.names import class_text, has_names, shown_terms, term_names_and_features
from lrviz.scenes.text.text_grid import waiting_scene
from lrviz.scenes.text.typesetting import MIN_SHRINK
from lrviz.scenes.text.widths import ems
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

MAP_CELLS = 32
# The size in pixels of the view that the maps show when there is no data panel.
PLANE_SIZE = 500
MAP_STRENGTH = 0.85
# In multiples of the text size.
DIGIT_WIDTH = 0.64
VALUE_EMS = 4.2
MARKER_EMS = 1.3
HEAD_LINE = 1.15
GAP = 0.6
# The text shrinks a little to give the classes' names NAME_EMS, and further for MIN_NAME_EMS.
NAME_EMS, MIN_NAME_EMS = 5.4, 3.3
# A bar beside its number needs this many ems. With less, it goes under the number.
BAR_EMS = 4


def preferred_height(class_count: int, theme: Theme) -> int:
    return theme.px(22) * (class_count + 2) + theme.px(84 if class_count <= 4 else 44)


def classes_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    """Return maps of the data panel's view, and a table of weights and probabilities.

    The probabilities are at the pointer, or else the selected point, or else the view's centre.
    """
    frame, view_state = inputs.frame, inputs.view_state
    if frame is None or frame.fit is None:
        return waiting_scene(width, height, theme)
    inset = theme.px(9)
    view = pixel_view(width, height, inset)
    width -= 2 * inset

    model, slots = frame.fit.model, frame.dataset.slots
    projection, plane = view_state.projection_for(frame.dataset), inputs.data_view
    if plane is None:
        camera = view_state.camera_for(frame.dataset)
        plane = camera.viewport(projection.points(frame.dataset), PLANE_SIZE, PLANE_SIZE)
    centre = projection.to_features(plane.snapped(plane.from_unit(np.full(2, 0.5))))
    pointer = np.array(inputs.pointer or frame.features_of(view_state.selected) or centre)
    row_height = min(theme.px(32), theme.px(22) * height / preferred_height(len(slots), theme))
    table = _Table.of(model, frame.dataset, projection)
    columns = _columns(table, width, min(theme.small_size, int(row_height * 0.85)))
    head_height = row_height + HEAD_LINE * columns.size * (max(map(len, columns.heads)) - 1)
    tallest_maps = width / len(slots) * plane.height / plane.width + theme.px(12)
    maps_height = min(height - head_height - (len(slots) + 1) * row_height, tallest_maps)
    temperature = view_state.temperature_of(model)
    scores, position = (
        _map_scores(model, projection, plane) / temperature,
        projection.to_plot(pointer),
    )
    items = _maps(
        model.family.raw_probabilities(scores), slots, plane, position, width, maps_height, theme
    )
    top = maps_height + head_height - row_height
    items |= _table_items(table, columns, pointer, temperature, width, top, row_height, theme)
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
class _Table:
    """The content of the table. Only two weights and the bias fit here.

    `weights` has the cells of each class that has any, and `widths` the ems that each column needs.
    """

    model: LinearModel
    dataset: LabelledData
    projection: Projection
    terms: list[int]
    weights: dict[int, list[str]]
    widths: Floats

    @staticmethod
    def of(model: LinearModel, dataset: LabelledData, projection: Projection) -> "_Table":
        terms = shown_terms(model.feature_map, projection)
        decimals = [weight_decimals(model.feature_map)[column] for column in (*terms, -1)]
        rows = model.family.row_classes(len(dataset.slots))
        weights = {
            index: [number(*pair) for pair in zip(row, decimals, strict=True)]
            for index, row in zip(
                rows, model.user_parameters[:, [*terms, -1]].tolist(), strict=True
            )
        }
        # Columns always have room for a sign, so they seldom need to move.
        lengths = [
            max(min(places, 10) + 2, *(len(row[column].lstrip(MINUS)) for row in weights.values()))
            for column, places in enumerate(decimals)
        ]
        widths = (np.array(lengths) - 1) * DIGIT_WIDTH + ems(f"{MINUS}.")
        return _Table(model, dataset, projection, terms, weights, widths)


@dataclass(frozen=True)
class _Columns:
    size: int
    name_width: float
    rights: list[float]
    heads: list[list[Text]]
    bar_left: float
    bar_width: float
    has_bar_column: bool


def _grown(widths: Floats, wanted: Floats, total: float) -> Floats:
    """Widen the columns towards the `wanted` widths, until they add up to `total`."""
    lacking = np.maximum(wanted - widths, 0)
    return widths + lacking * np.clip((total - widths.sum()) / max(lacking.sum(), 1e-9), 0, 1)


def _columns(table: _Table, width: float, largest_size: int) -> _Columns:
    """Lay out the table. To fit, put bars under their numbers, wrap names, then shorten them."""
    among = term_names_and_features(table.model)
    others = "…  " * (len(table.model.feature_map.terms) > 2)
    names = [*(among[index] for index in table.terms), others + _("intercept")]
    names *= has_names(table.dataset)
    class_width = max(map(ems, table.model.classes))
    fixed = MARKER_EMS + GAP * len(table.widths) + VALUE_EMS
    usual, largest = (
        int(width / (fixed + table.widths.sum() + min(class_width, limit)))
        for limit in (NAME_EMS, MIN_NAME_EMS)
    )
    size = max(1, min(largest_size, largest, max(usual, round(MIN_SHRINK * largest_size))))
    total = width / size - fixed
    # In ems: the classes' names, and then the weights.
    widths = np.array([min(class_width, NAME_EMS, total - table.widths.sum()), *table.widths])
    whole = wrapped = np.array([class_width, *table.widths])
    if names:
        whole = np.array([class_width, *map(ems, names)])
        wrapped = np.array([class_width, *(max(map(ems, in_two_lines(name))) for name in names)])
    widths = _grown(widths, wrapped, total)
    if np.maximum(widths, whole).sum() <= total:
        widths = np.maximum(widths, whole)
    spare = total - widths.sum()
    has_bar_column = spare >= BAR_EMS + GAP
    bar_width = size * (max(0.45 * spare, BAR_EMS) if has_bar_column else 5.6 * DIGIT_WIDTH)
    bar_left = width - bar_width - size * VALUE_EMS * has_bar_column
    widths[0] += spare - (bar_width / size + GAP) * has_bar_column

    heads = [[formula(f"𝑤_{{{index + 1}}}")] for index in table.terms]
    heads.append([formula(others + "𝑏")])
    # A head may be a little wider than its column, since its text then shrinks.
    for column, name in enumerate(names):
        lines = name_lines(name, among, round(widths[column + 1] / MIN_SHRINK, 1))
        heads[column] = [*map(named, lines)]
    name_width = size * (MARKER_EMS + widths[0])
    rights = (name_width + size * np.cumsum(widths[1:] + GAP)).tolist()
    return _Columns(size, name_width, rights, heads, bar_left, bar_width, has_bar_column)


def _table_items(
    table: _Table,
    columns: _Columns,
    pointer: Floats,
    temperature: float,
    width: float,
    top: float,
    row_height: float,
    theme: Theme,
) -> Items:
    """Draw the table. `top` is that of the last line of its head."""
    model, dataset, slots = table.model, table.dataset, table.dataset.slots
    probabilities = model.family.raw_probabilities(model.scores(pointer[None]) / temperature)[:, 0]
    size, rights, indent = columns.size, columns.rights, MARKER_EMS * columns.size
    rule = np.array([[(0, top + row_height), (width, top + row_height)]])
    items: Items = {"rule": Lines(rule, Stroke(theme.border, theme.hairline))}

    def write(key: str, text: Text, row: int, right: float, colour: Colour = theme.text) -> None:
        items[key] = Label((text,), (right, top + (row + 0.5) * row_height), size, colour, (1, 0.5))

    rooms = np.diff(rights, prepend=columns.name_width) - GAP * size
    for column, (lines, right, room) in enumerate(zip(columns.heads, rights, rooms, strict=True)):
        for line, text in enumerate(lines):
            at = right, top + row_height / 2 - (len(lines) - 1 - line) * HEAD_LINE * size
            key = f"head {column}" + ", second line" * line
            items[key] = Label((text,), at, size, theme.text, (1, 0.5), max_width=room)
    write("head p", formula("𝜎(𝑧_{𝑘})" if model.family is OVR else "𝑃(𝑘|𝐱)"), 0, width)

    bar_top, bar_height = (0.22, 0.56) if columns.has_bar_column else (0.86, 0.16)
    for index, slot in enumerate(slots):
        row, name, room = index + 1, class_text(dataset, index), columns.name_width - indent
        at = indent, top + (row + 0.5) * row_height
        items[f"name {slot}"] = Label((name,), at, size, theme.text, (0, 0.5), max_width=room)
        for column, cell in enumerate(table.weights.get(index, [])):
            write(f"weight {slot}.{column}", prose(cell), row, rights[column])
        corner = columns.bar_left, top + (row + bar_top) * row_height
        for key, fraction, colour in (
            (f"track {slot}", 1.0, theme.well),
            (f"bar {slot}", probabilities[index], theme.classes[slot]),
        ):
            bar = rectangle(*corner, fraction * columns.bar_width, bar_height * row_height)
            items[key] = Polygon(bar, colour)
        write(f"p {slot}", prose(number(probabilities[index])), row, width)
    if model.family is BINARY:
        complement = phrase(_("what is left, {formula}"), formula=formula("1 − 𝜎(𝑧)"))
        at, room = (
            (rights[-1], top + 1.5 * row_height),
            rights[-1] - columns.name_width - GAP * size,
        )
        items["complement"] = Label((complement,), at, size, theme.muted, (1, 0.5), max_width=room)

    centres = [(size / 2, top + (index + 1.5) * row_height) for index in range(len(slots))]
    items["markers"] = Markers(np.array(centres), np.array(slots), 0.8 * size)
    last = len(slots) + 1
    note = _("raw sum") if model.family is OVR else _("sum")
    place = phrase(_("at {place}"), place=point_text(pointer, dataset, table.projection))
    if temperature != 1:
        place += formula(f",  𝑇 = {temperature:g}")
    at = (0, top + (last + 0.5) * row_height)
    items["place"] = Label((place,), at, size, theme.muted, (0, 0.5), max_width=width - 9 * size)
    write("sum label", prose(note), last, width - size * VALUE_EMS, theme.muted)
    write("sum", prose(number(probabilities.sum())), last, width)
    return items


def _describe(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    labels, dataset = spoken_labels(scene), frame.dataset
    pairs = zip(dataset.classes, dataset.slots, strict=True)
    probabilities = ", ".join(f"{name} {labels.get(f'p {slot}', '')}" for name, slot in pairs)
    return [
        *spoken_weights(fit),
        _("Probabilities {place}: {values}").format(
            place=labels.get("place", ""), values=probabilities
        ),
    ]


PANEL = PanelKind(
    N_("Classes"),
    classes_scene,
    place=Place.CLASSES_TAB,
    about="Each class's weights, and its probability at the pointer.",
    describe=_describe,
    numbers=(Numbers.WEIGHTS,),
    options=lambda state: (state.selected, state.temperature),
    has_temperature_slider=True,
    follows_pointer=True,
)
