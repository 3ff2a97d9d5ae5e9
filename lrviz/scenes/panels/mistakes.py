"""The mistakes panel: the misclassified images, with the most confident mistakes first."""

from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.locale import N_, _, ngettext
from lrviz.scenes.descriptions import first_line
from lrviz.scenes.drawing.pixels import (
    NEEDS_IMAGES,
    grid_corners,
    has_images,
    image_size,
    ink_colours,
    outlines,
    pixel_view,
)
from lrviz.scenes.drawing.primitives import Items, Label, PixelImages, Scene, Stroke
from lrviz.scenes.drawing.spans import bold, named, number, prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.kind import Gestures, PanelInput, PanelKind, Place
from lrviz.scenes.text.text_grid import message_scene, waiting_scene
from lrviz.scenes.text.typesetting import LINE_HEIGHT
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

IMAGE_SIDE, NARROWEST_CELL, WIDEST_CELL = 48, 58, 150

SPOKEN_MISTAKES = 10


class Mistakes(NamedTuple):
    """The misclassified points: their indices, predicted classes and those classes' probability."""

    rows: Ints
    predicted: Ints
    probabilities: Floats


def find_mistakes(fit: Fit) -> Mistakes:
    """Return the mistakes in order of falling probability, held-out points included."""
    predicted = fit.all_points.predicted
    rows = np.flatnonzero(predicted != fit.problem.dataset.labels)
    probabilities = fit.model.family.raw_probabilities(fit.scores_of(rows))
    chosen = probabilities[predicted[rows], np.arange(len(rows))]
    order = np.argsort(-chosen, kind="stable")
    return Mistakes(rows[order], predicted[rows[order]], chosen[order])


def _captions(frame: Frame, rows: Ints, shown: range, width: float, theme: Theme) -> Items:
    count = bold(
        ngettext("{count:,} of {total:,} wrong", "{count:,} of {total:,} wrong", len(rows)).format(
            count=len(rows), total=len(frame.dataset)
        )
    )
    if frame.problem.held_out_size:
        held_out = frame.problem.held_out[rows].sum()
        words = ngettext("{count:,} held out (dashed)", "{count:,} held out (dashed)", held_out)
        count += prose(", " + (words.format(count=held_out) if held_out else _("0 held out")))
    key = _("true → predicted, probability")
    if len(shown) < len(rows):
        page = _("{low} to {high}").format(low=f"{shown.start + 1:,}", high=f"{shown.stop:,}")
        key = f"{page}: {key}"
    size, left = theme.small_size, theme.px(9)
    lines = {"count": (count, theme.text), "key": (prose(key), theme.muted)}
    return {
        name: Label(
            (text,), (left, 3 + row * 1.3 * size), size, colour, (0, 0), max_width=width - left
        )
        for row, (name, (text, colour)) in enumerate(lines.items())
        if len(rows) or name == "count"
    }


def mistakes_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    """Return as many mistakes as fit: the first page, or the page that has the selected one."""
    frame = inputs.frame
    image_shape = (frame.dataset if frame else inputs.dataset).schema.image_shape
    if image_shape is None:
        return message_scene(_(NEEDS_IMAGES), width, height, theme)
    if frame is None or frame.fit is None:
        return waiting_scene(width, height, theme)
    dataset, mistakes, text_size = frame.dataset, find_mistakes(frame.fit), theme.small_size
    names = dataset.classes
    origin = np.array([theme.px(4), round(2.6 * text_size) + theme.px(10)])
    room, text_height = (width, height) - origin, 2 * LINE_HEIGHT * text_size + theme.px(4)
    cell_width = min(NARROWEST_CELL + 16 * (max(map(len, names)) - 1), WIDEST_CELL)
    smallest = theme.px(cell_width), theme.px(0.85 * IMAGE_SIDE) + text_height
    cells = np.maximum(room // smallest, 1).astype(int)
    pitch, capacity = room // cells, int(cells.prod())
    size = image_size(image_shape, pitch[0] - theme.px(10), pitch[1] - text_height)

    ids = dataset.points.ids[mistakes.rows]
    selected = np.flatnonzero(ids == inputs.view_state.selected)
    first = int(selected[0]) // capacity * capacity if len(selected) else 0
    shown = range(first, min(first + capacity, len(ids)))
    rows = mistakes.rows[first : shown.stop]
    corners = grid_corners(len(rows), cells[0], pitch) + origin + ((pitch[0] - size[0]) // 2, 0)
    items = _captions(frame, mistakes.rows, shown, width, theme)
    if not len(rows):
        return Scene(pixel_view(width, height), items)

    colours = ink_colours(dataset.X[rows].reshape(-1, *image_shape), theme)
    items["images"] = PixelImages(colours, corners, size, ids[first : shown.stop])
    is_held_out = frame.problem.held_out[rows]
    for key, chosen, stroke in (
        ("frames", corners[~is_held_out], Stroke(theme.border, theme.hairline)),
        ("held out", corners[is_held_out], Stroke(theme.error, theme.px(2), dashed=True)),
    ):
        if len(chosen):
            items[key] = outlines(chosen, size, stroke)
    if len(selected):
        stroke, gap = Stroke(theme.accent, theme.px(3)), theme.px(3)
        items["selected"] = outlines(corners[selected - first] - gap, size + 2 * gap, stroke)
    for index, (left, top) in zip(shown, corners.tolist(), strict=True):
        true, predicted = dataset.labels[mistakes.rows[index]], mistakes.predicted[index]
        lines = {
            "classes": named(names[true], names, "bold")
            + bold(" → ")
            + named(names[predicted], names, "bold"),
            "probability": prose(number(mistakes.probabilities[index], 2)),
        }
        for row, (key, text) in enumerate(lines.items()):
            at = left + size[0] / 2, top + size[1] + theme.px(2) + row * 1.15 * text_size
            items[f"{key} {index}"] = Label(
                (text,), at, text_size, theme.text, (0.5, 0), max_width=pitch[0] - 2
            )
    return Scene(pixel_view(width, height), items)


def _describe(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    if not has_images(frame.dataset):
        return [first_line(scene, "hint")]
    dataset, selected = frame.dataset, frame.point_of(view_state.selected)
    sentences, names = [first_line(scene, "count")], dataset.classes
    for rank, (row, predicted, p) in enumerate(zip(*find_mistakes(fit), strict=True)):
        if rank < SPOKEN_MISTAKES or row == selected:
            words = _("{name} predicted as {predicted} with probability {p:.2f}").format(
                name=names[dataset.labels[row]], predicted=names[predicted], p=p
            )
            words += ", " + _("held out") if frame.problem.held_out[row] else ""
            sentences.append(_("Selected") + f": {words}" if row == selected else words)
    return sentences


PANEL = PanelKind(
    N_("Mistakes"),
    mistakes_scene,
    place=Place.METRICS_TAB,
    about="The images that the model gets wrong.",
    describe=_describe,
    suits=has_images,
    hint="The most confident mistakes come first. Click one, or press X, to select it.",
    keys=("Shift+W",),
    options=lambda state: state.selected,
    gestures=Gestures.SELECT_IMAGE,
    names_run=True,
    magnification=1.3,
)
