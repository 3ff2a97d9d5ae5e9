"""The images panel: each class's weights, drawn as an image."""

import math
from functools import lru_cache

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.caching import cache_latest
from lrviz.core.locale import N_, _
from lrviz.core.scaling import FeatureMap
from lrviz.scenes.descriptions import first_line
from lrviz.scenes.drawing.pixels import (
    NEEDS_IMAGES,
    diverging_colours,
    grid_corners,
    has_images,
    image_size,
    outlines,
    pixel_view,
)
from lrviz.scenes.drawing.primitives import Items, Label, Markers, PixelImages, Scene, Stroke
from lrviz.scenes.drawing.spans import MINUS, Text, bold, named, number, phrase, prose, spoken
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.ticks import round_up
from lrviz.scenes.panels.kind import Gestures, PanelInput, PanelKind, Place
from lrviz.scenes.text.abbreviations import short_name
from lrviz.scenes.text.text_grid import message_scene, waiting_scene
from lrviz.scenes.text.typesetting import Box
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

ROUND_LIMITS = (1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0)
# The indices of the saved states that set the colour scale. From 4 on, they grow by at most 25 %.
SCALE_STATES = (*range(4), *(first << shift for shift in range(11) for first in range(4, 8)))
BAR_SHADES = 41
NAME_LENGTH = 20


@cache_latest
def _largest_weight(feature_map: FeatureMap, states: tuple[bytes, ...]) -> float:
    parameters = np.frombuffer(b"".join(states)).reshape(-1, len(feature_map.terms) + 1)
    with np.errstate(all="ignore"):
        weights = abs(feature_map.to_user_units(parameters)[:, :-1])
    return float(weights.max(initial=0, where=weights < 1e300))


def colour_limit(frame: Frame) -> float:
    """Return the weight at the end of the colour scale.

    It is at least 1, so the images start blank. It comes from the whole run and not from the step
    on screen, so it does not flicker, and does not change when the run is rewound.
    """
    largest = 1.0
    for run in frame.runs:
        states = [run.states[i] for i in SCALE_STATES if i < len(run.states)]
        shape = run.state.parameters.shape
        alike = (each.parameters.tobytes() for each in states if each.parameters.shape == shape)
        largest = max(largest, _largest_weight(run.feature_map, tuple(alike)))
    return round_up(largest, ROUND_LIMITS)


def weight_images(run: Frame) -> Floats:
    """Return the weights of the pixels, in the user's units, as (images, rows, columns)."""
    assert run.fit and run.dataset.schema.image_shape
    weights = run.fit.model.user_parameters[:, : run.dataset.feature_count]
    return weights.reshape(-1, *run.dataset.schema.image_shape)


@lru_cache(maxsize=8)
def _place(
    count: int, image_shape: tuple[int, int], box: Box, theme: Theme
) -> tuple[Floats, Floats]:
    """Return the corners and size of the largest images that fit, with a name above each."""
    gap, name = theme.px(8), theme.px(25)

    def size_with(columns: int) -> Floats:
        rows = math.ceil(count / columns)
        return image_size(image_shape, box.width / columns - gap, box.height / rows - name - 2)

    columns = max(range(count, 0, -1), key=lambda n: (size_with(n)[0], -(-count % n)))
    size = size_with(columns)
    cells = np.array([columns, math.ceil(count / columns)])
    pitch = np.floor(np.minimum(np.array(box[2:]) / cells, size + np.add((0, name), 2 * gap)))
    margin = np.floor((box[2:] - (cells - 1) * pitch - size + (0, name)) / 2)
    return grid_corners(count, columns, pitch) + margin + np.round(box[:2]), size


def _run_items(
    run: Frame, box: Box, limit: float, pointer: tuple[float, float] | None, theme: Theme
) -> tuple[Items, Text]:
    """Return one run's images, and text with the weight under the pointer, if there is one."""
    assert run.fit
    model, weights = run.fit.model, weight_images(run)
    count, rows, columns = weights.shape
    corners, size = _place(count, (rows, columns), box, theme)
    slots = np.array([run.dataset.slots[k] for k in model.family.row_classes(len(model.classes))])
    text_size = min(theme.px(18), max(int(size[0] / 3), theme.px(11)))
    marker = 0.75 * text_size
    items: Items = {
        "weights": PixelImages(diverging_colours(weights / limit, theme), corners, size),
        "frames": outlines(corners, size, Stroke(theme.border, theme.hairline)),
        "markers": Markers(corners + np.array([0.6, -0.95]) * marker, slots, marker),
    }
    names, room = model.row_names, size[0] - 1.5 * marker
    for slot, name, (left, top) in zip(slots, names, corners.tolist(), strict=True):
        words = named(name, model.classes, "bold")
        if count == 1:
            other = named(model.classes[0], model.classes, "bold")
            words = phrase(_("{name} against {other}"), "bold", name=words, other=other)
        at = left + 1.5 * marker, top - 0.95 * marker
        items[f"name {slot}"] = Label((words,), at, text_size, theme.text, (0, 0.5), max_width=room)
    side = size / (columns, rows)
    for index, cell in enumerate((pointer - corners) // side if pointer else ()):
        column, row = map(int, cell)
        if 0 <= column < columns and 0 <= row < rows:
            stroke = Stroke(theme.text, theme.px(2))
            items["pixel"] = outlines(corners[[index]] + cell * side, side, stroke)
            name = short_name(names[index], model.classes, NAME_LENGTH)
            place = _("Weight for {name} in row {row}, column {column}: ").format(
                name=name, row=row + 1, column=column + 1
            )
            return items, prose(place) + prose(number(weights[index, row, column]))
    return items, ()


@lru_cache(maxsize=4)
def _colour_bar(limit: float, width: float, top: float, theme: Theme, meaning: str) -> Items:
    size = np.array([round(min(0.76 * width, theme.px(460))), theme.px(14)], float)
    corner = np.round([[(width - size[0]) / 2, top]])
    colours = diverging_colours(np.linspace(-1, 1, BAR_SHADES)[None, None], theme)
    items: Items = {
        "bar": PixelImages(colours, corner, size),
        "bar frame": outlines(corner, size, Stroke(theme.border, theme.hairline)),
    }
    # A weight can pass the end of the scale for a few steps, before the scale grows.
    ticks = {-1: "≤ ", -0.5: "", 0: "", 0.5: "", 1: "≥ "}
    for share, sign in ticks.items():
        at = width / 2 + share * size[0] / 2, top + size[1] + theme.px(2)
        text = prose(sign + f"{share * limit:zg}".replace("-", MINUS))
        items[f"tick {share}"] = Label(
            (text,), at, theme.small_size, theme.text, (0.5, 0), max_width=size[0] / 4
        )
    at = width / 2, top + theme.px(37)
    items["meaning"] = Label(
        (prose(meaning),),
        at,
        theme.small_size,
        theme.muted,
        (0.5, 0),
        max_width=width - theme.px(8),
    )
    return items


def images_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    """Return the images of every run on one colour scale. `inputs.crosshair` reads a pixel."""
    frame = inputs.frame
    if not has_images(frame.dataset if frame else inputs.dataset):
        return message_scene(_(NEEDS_IMAGES), width, height, theme)
    if frame is None or frame.fit is None:
        return waiting_scene(width, height, theme)
    limit, room = colour_limit(frame), height - theme.px(66)
    meaning = _("Ink on orange pixels raises the score; on blue, lowers it.")
    items = dict(_colour_bar(limit, width, room + theme.px(8), theme, meaning))
    headline: Text = ()
    heading, band = theme.px(22) if frame.compared else 0, room / len(frame.runs)
    for index, run in enumerate(frame.runs):
        if run.fit is None:
            continue
        box = Box(0, index * band + heading, width, band - heading)
        own, reading = _run_items(run, box, limit, inputs.crosshair, theme)
        if frame.compared:
            title, at = bold(frame.titles[index]), (width / 2, box.top)
            own["title"] = Label(
                (title,), at, theme.small_size, theme.runs[index], (0.5, 1), max_width=width
            )
        items |= {f"{key} of run {index}" if index else key: item for key, item in own.items()}
        headline = headline or reading
    return Scene(pixel_view(width, height), items, headline=headline)


def _describe(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    if not has_images(frame.dataset):
        return [first_line(scene, "hint")]
    weights = weight_images(frame)
    if not weights.any():
        return [_("Every weight is 0, so the images are blank")]

    def pixel(name: str, index: int) -> str:
        row, column = np.unravel_index(index, weights.shape[1:])
        value = weights[fit.model.row_names.index(name), row, column]
        return _("{value} in row {row}, column {column}").format(
            value=number(value), row=row + 1, column=column + 1
        )

    return [
        spoken(scene.headline),
        *(
            _("Weights for {name}: from {low} to {high}").format(
                name=name, low=pixel(name, each.argmin()), high=pixel(name, each.argmax())
            )
            for name, each in zip(fit.model.row_names, weights, strict=True)
        ),
    ]


PANEL = PanelKind(
    N_("Weight images"),
    images_scene,
    place=Place.MAIN,
    about="Each class's weights, drawn as an image.",
    describe=_describe,
    shows_compared=True,
    suits=has_images,
    options=lambda _: (),
    gestures=Gestures.READ_PIXEL,
    magnification=1.2,
)
