"""Text descriptions of the panels of image data, for screen readers."""

import numpy as np

from lrviz.scenes.drawing.pixels import has_images
from lrviz.scenes.drawing.primitives import Label, Scene
from lrviz.scenes.drawing.spans import number, spoken
from lrviz.scenes.panels.images import weight_images
from lrviz.scenes.panels.mistakes import find_mistakes
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

SPOKEN_MISTAKES = 10


def _words(scene: Scene, key: str) -> str:
    label = scene.items.get(key)
    return spoken(label.lines[0]) if isinstance(label, Label) else ""


def images(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    if not has_images(frame.dataset):
        return [_words(scene, "hint")]
    weights = weight_images(frame)
    if not weights.any():
        return ["Every weight is 0, so the images are blank"]

    def pixel(name: str, index: int) -> str:
        row, column = np.unravel_index(index, weights.shape[1:])
        value = weights[fit.model.row_names.index(name), row, column]
        return f"{number(value)} in row {row + 1}, column {column + 1}"

    return [
        spoken(scene.headline),
        *(
            f"Weights for {name}: from {pixel(name, each.argmin())} to {pixel(name, each.argmax())}"
            for name, each in zip(fit.model.row_names, weights, strict=True)
        ),
    ]


def mistakes(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    if not has_images(frame.dataset):
        return [_words(scene, "hint")]
    dataset, selected = frame.dataset, frame.point_of(view_state.selected)
    return [
        _words(scene, "count"),
        *(
            f"{'Selected: ' if row == selected else ''}{dataset.classes[dataset.labels[row]]} "
            f"predicted as {dataset.classes[predicted]} with probability {number(probability, 2)}"
            f"{', held out' if frame.problem.held_out[row] else ''}"
            for rank, (row, predicted, probability) in enumerate(
                zip(*find_mistakes(fit), strict=True)
            )
            if rank < SPOKEN_MISTAKES or row == selected
        ),
    ]


def pad(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    pairs = zip(frame.dataset.classes, frame.dataset.slots, strict=True)
    values = [f"{name}: {value}" for name, slot in pairs if (value := _words(scene, f"p {slot}"))]
    listed = "Probabilities are " + ", ".join(values) if values else ""
    return [_words(scene, "hint"), _words(scene, "verdict"), listed]
