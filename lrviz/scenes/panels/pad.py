"""The pad panel: a drawn or selected digit, the pixels that the model sees, and its output."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.families import OVR
from lrviz.core.locale import N_, _
from lrviz.scenes.descriptions import first_line
from lrviz.scenes.drawing.pixels import (
    NEEDS_IMAGES,
    has_images,
    image_size,
    ink_colours,
    outlines,
    pixel_view,
)
from lrviz.scenes.drawing.primitives import (
    Circles,
    Items,
    Label,
    Markers,
    Path,
    PixelImages,
    Polygon,
    Scene,
    Stroke,
    rectangle,
)
from lrviz.scenes.drawing.spans import Text, bold, isolated, named, number, phrase, prose
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.handwriting import Strokes, pixels_of
from lrviz.scenes.panels.kind import Gestures, PanelInput, PanelKind, Place
from lrviz.scenes.text.text_grid import message_scene, waiting_scene
from lrviz.scenes.text.typesetting import Box
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

# As a fraction of the pad's side.
PEN = 0.07


def _boxes(width: float, height: float, theme: Theme) -> tuple[Box, Box, Box]:
    """Return the places of the pad, of the model's input with its caption, and of the bars."""
    gap, top = theme.px(9), theme.px(28)
    width, height = width - 2 * gap, height - top - theme.px(4)
    if width > 1.9 * height:  # All three fit side by side.
        side = min(height, round(0.38 * width))
        input_box = Box(2 * gap + side, top, round(0.16 * width), side)
        left = input_box.left + input_box.width + 2 * gap
    else:
        side = round(min(0.5 * width, 0.72 * height))
        input_box = Box(gap, top + side + gap, side, min(height - side - gap, side / 2))
        left = side + 3 * gap
    return Box(gap, top, side, side), input_box, Box(left, top, width + gap - left, height)


def _drawing(strokes: Strokes, pad: Box, theme: Theme) -> Items:
    items: Items = {}
    pen = Stroke(theme.text, PEN * pad.width)
    for index, stroke in enumerate(strokes):
        # The margin keeps the whole width of the pen on the pad.
        points = np.clip(stroke, PEN / 2, 1 - PEN / 2) * pad.width + pad[:2]
        items[f"stroke {index}"] = (
            Path(points, pen, is_rounded=True)
            if np.ptp(points, axis=0).any()
            else Circles(points[:1], pen.width, Stroke(theme.text, 1), filled=True)
        )
    return items


def _model_input(pixels: Floats, box: Box, theme: Theme) -> Items:
    rows, columns = pixels.shape
    is_beside = box.width > box.height
    size = image_size((rows, columns), box.width / (2 if is_beside else 1), box.height)
    corner, gap = np.array([box[:2]]), theme.px(6)
    at = corner[0] + ((size[0] + gap, 0) if is_beside else (0, size[1] + gap))
    room = box.left + box.width + gap - at[0]
    words = _("model’s\n{rows}×{columns} input").format(rows=rows, columns=columns)
    lines = tuple(map(prose, words.splitlines()))
    return {
        "input": PixelImages(ink_colours(pixels[None], theme), corner, size),
        "input frame": outlines(corner, size, Stroke(theme.border, theme.hairline)),
        "input title": Label(
            lines, tuple(at), theme.small_size, theme.muted, (0, 0), max_width=room
        ),
    }


def _bars(
    frame: Frame, probabilities: Floats | None, predicted: int | None, box: Box, theme: Theme
) -> Items:
    slots = frame.dataset.slots
    names = frame.dataset.classes
    row_height = min(box.height / len(slots), theme.px(36))
    size = max(1, min(theme.px(17), int(0.8 * row_height), int(box.width / 11)))
    name_width = min(0.7 * size * max(map(len, names)) + 2, 0.3 * box.width)
    left = box.left + 1.6 * size + name_width
    length, right = max(box.left + box.width - left - 3.6 * size, 1), box.left + box.width
    middles = box.top + (np.arange(len(slots)) + 0.5) * row_height
    centres = np.column_stack([np.full(len(slots), box.left + 0.4 * size), middles])
    items: Items = {"markers": Markers(centres, np.array(slots), 0.75 * size)}
    for index, (slot, y) in enumerate(zip(slots, middles.tolist(), strict=True)):
        style = bold if index == predicted else prose
        name = named(names[index], names, "bold" if index == predicted else "plain")
        at, top = (box.left + 1.2 * size, y), y - 0.33 * row_height
        items[f"name {slot}"] = Label((name,), at, size, theme.text, (0, 0.5), max_width=name_width)
        items[f"track {slot}"] = Polygon(
            rectangle(left, top, length, 0.66 * row_height), theme.well
        )
        if probabilities is not None:
            bar = rectangle(left, top, probabilities[index] * length, 0.66 * row_height)
            items[f"bar {slot}"] = Polygon(bar, theme.classes[slot])
            value = style(number(probabilities[index], 3))
            items[f"p {slot}"] = Label((value,), (right, y), size, theme.text, (1, 0.5))
    return items


def _prediction_text(frame: Frame, point: int | None, predicted: int | None) -> Text:
    if predicted is None:
        return prose(_("Draw a digit, or press N to select one."))
    dataset, details = frame.dataset, []
    if point is not None:
        is_held_out = frame.problem.held_out[point]
        words = _("true class {name} (held out)") if is_held_out else _("true class {name}")
        details.append(words.format(name=isolated(dataset.classes[dataset.labels[point]])))
    if frame.fit and frame.fit.model.family is OVR:
        details.append(_("each against the rest"))
    name = named(dataset.classes[predicted], dataset.classes, "bold")
    verdict = phrase(_("Predicted {name}"), "bold", name=name)
    return verdict + (prose(", " + ", ".join(details)) if details else ())


def pad_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    """Return the selected point if there is one, and otherwise the drawing."""
    frame, strokes = inputs.frame, inputs.view_state.drawing
    image_shape = (frame.dataset if frame else inputs.dataset).schema.image_shape
    if image_shape is None:
        return message_scene(_(NEEDS_IMAGES), width, height, theme)
    if frame is None or frame.fit is None:
        return waiting_scene(width, height, theme)
    pad, input_box, bars = _boxes(width, height, theme)
    corner, size = np.array([pad[:2]], float), np.array(pad[2:], float)
    items: Items = {"pad": Polygon(rectangle(*pad), mix(theme.card, theme.well, 0.4))}
    point = frame.point_of(inputs.view_state.selected)
    pixels = pixels_of(strokes, image_shape) if point is None else frame.dataset.X[point]
    if point is None:
        items |= _drawing(strokes, pad, theme)
    else:
        colours = ink_colours(pixels.reshape(1, *image_shape), theme)
        items["selected"] = PixelImages(
            colours, corner, size * image_shape[::-1] / max(image_shape)
        )
    items["pad frame"] = outlines(corner, size, Stroke(theme.muted, theme.hairline))
    items |= _model_input(pixels.reshape(image_shape), input_box, theme)

    probabilities = predicted = None
    if strokes or point is not None:
        model = frame.fit.model
        scores = model.scores(pixels[None])
        probabilities = model.family.raw_probabilities(scores)[:, 0]
        predicted = int(model.family.predict(scores - frame.fit.cut)[0])
    text, at = _prediction_text(frame, point, predicted), (pad.left, pad.top / 2)
    items["verdict"] = Label(
        (text,), at, theme.body_size, theme.text, (0, 0.5), max_width=width - pad.left
    )
    items |= _bars(frame, probabilities, predicted, bars, theme)
    return Scene(pixel_view(width, height), items, title=_("Digit and probabilities"))


def _describe(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    pairs = zip(frame.dataset.classes, frame.dataset.slots, strict=True)
    values = [
        f"{name}: {value}" for name, slot in pairs if (value := first_line(scene, f"p {slot}"))
    ]
    listed = _("Probabilities are {values}").format(values=", ".join(values)) if values else ""
    return [first_line(scene, "hint"), first_line(scene, "verdict"), listed]


PANEL = PanelKind(
    N_("Draw"),
    pad_scene,
    place=Place.CLASSES_TAB,
    about="Draw a digit, and see the probability of each class.",
    describe=_describe,
    suits=has_images,
    hint="Draw a digit in the square. C clears it. N shows the next digit of the data.",
    keys=("W",),
    options=lambda state: (state.selected, state.drawing),
    gestures=Gestures.DRAW_DIGIT,
    names_run=True,
    magnification=1.3,
)
