"""The metrics panel: the confusion matrix and the ROC curve."""

from dataclasses import replace

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.families import BINARY
from lrviz.core.metrics import confusion, precision_and_recall, roc
from lrviz.scenes.drawing.primitives import (
    Circles,
    Lines,
    Markers,
    Path,
    Scene,
    Stroke,
    class_series,
    rectangle,
)
from lrviz.scenes.drawing.spans import number, plain
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.kind import PanelInput, PanelKind
from lrviz.scenes.text.text_grid import TextGrid, waiting_scene

ROWS = 11
MATRIX_ROWS = 7
ROC_VERTICES = 200
OUTCOMES = ("TN", "FP"), ("FN", "TP")


def _percent(fraction: float | None) -> str:
    return "none" if fraction is None else f"{100 * fraction:.1f} %"


def _matrix(grid: TextGrid, table: Ints, slots: tuple[int, ...]) -> None:
    theme, count = grid.theme, len(slots)
    grid.write("axes", plain("true ↓   predicted →"), 0, (0, 0.55), colour=theme.muted)
    cell_height, cell_width = min(2, MATRIX_ROWS / (count + 1)), 0.55 / (count + 1)
    rows = 0.5 + cell_height * (np.arange(count + 1) + 0.5)
    size = min(grid.size, cell_height * grid.row_height)
    centres = [(cell_width * (i + 1.5), rows[0]) for i in range(count)]
    centres += [(cell_width / 2, row) for row in rows[1:]]
    positions = (np.array(centres) + np.array([0, 0.5])) * (grid.width, grid.row_height)
    grid.items["classes"] = Markers(positions, np.array(slots * 2), 0.75 * size)
    for (true, predicted), cell in np.ndenumerate(table):
        if cell or count <= 4:
            span = cell_width * (predicted + 1.1), cell_width * (predicted + 1.9)
            colour = theme.text if true == predicted else theme.error if cell else theme.muted
            row = rows[true + 1]
            words = f"{cell / 1000:.0f}k" if cell >= 1000 and count > 4 else f"{cell}"
            grid.write(f"cell {true}.{predicted}", plain(words), row, span, 0.5, colour)
            if count == 2:
                name = plain(OUTCOMES[true][predicted])
                grid.write(f"outcome {true}.{predicted}", name, row + 0.75, span, 0.5, theme.muted)


def _roc_plot(grid: TextGrid, points: Floats, here: Floats) -> None:
    theme = grid.theme
    side = min(0.4 * grid.width, 6.4 * grid.row_height)
    origin = np.array([grid.width - side - 1, 1.1 * grid.row_height + side])

    def to_pixels(rates: Floats) -> Floats:
        return origin + rates * (side, -side)

    square = rectangle(0, 0, 1, 1)
    kept = np.linspace(0, len(points) - 1, min(len(points), ROC_VERTICES)).astype(int)
    stroke = Stroke(theme.text, theme.thin_line)
    grid.items |= {
        "frame": Path(to_pixels(square), Stroke(theme.muted, theme.hairline)),
        "chance": Lines(to_pixels(square[None, [0, 2]]), Stroke(theme.muted, theme.hairline, True)),
        "roc": Path(to_pixels(points[kept]), Stroke(theme.accent, 0.7 * theme.main_line)),
        "here": Circles(to_pixels(here[None]), theme.px(9), stroke, filled=True),
    }
    row = origin[1] / grid.row_height
    beside = 0, (origin[0] - theme.px(1)) / grid.width
    for tick, tick_row in (("1", 1.0), ("0", row - 0.9)):
        grid.write(f"roc {tick}", plain(tick), tick_row, beside, 1, theme.muted)
    grid.write("roc across", plain("→ false positive rate"), row, (0.56, 1), 1, theme.muted)
    grid.write("roc up", plain("↑ true positive rate"), 0, (0.56, 1), 1, theme.muted)


def metrics_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    """Return the metrics of the held-out points, or of all points if none are held out."""
    frame, view_state = inputs.frame, inputs.view_state
    if frame is None or frame.fit is None:
        return waiting_scene("Metrics", width, height, theme)
    fit, dataset, index = frame.fit, frame.dataset, frame.class_index(view_state.slot)
    is_held = frame.problem.held_out_size > 0
    cases = frame.problem.held_out_cases if is_held else frame.problem.training_cases
    evaluated = cases > 0
    labels, predicted = dataset.labels[evaluated], fit.all_points.predicted[evaluated]
    table = confusion(labels, predicted, len(dataset.slots), cases[evaluated])
    precision, recall = precision_and_recall(table, index)
    curve = roc(fit.all_points.log_odds(index)[evaluated], labels == index, cases[evaluated])

    grid = TextGrid(ROWS, width, height, theme)
    _matrix(grid, table, dataset.slots)
    if curve:
        others = np.delete(table, index, axis=0)
        rates = [others[:, index].sum() / others.sum(), recall]
        _roc_plot(grid, curve.points, np.array(rates))
    scores = {
        "accuracy": _percent(int(table.trace()) / int(table.sum())),
        "precision": _percent(precision),
        "recall": _percent(recall),
        "AUC": number(curve.area) if curve else "none",
    }
    grid.rule(8.4)
    for place, (name, score) in enumerate(scores.items()):
        span = place / 4, (place + 1) / 4
        grid.write(f"{name} title", plain(name), 8.4, span, 0.5, theme.muted)
        grid.write(name, plain(score), 9.2, span, 0.5)
    details = f", threshold {frame.threshold:g}" if fit.model.family is BINARY else ""
    if fit.is_sampled:  # The metrics may lag behind the timeline.
        details += f", step {frame.step:,}"
    points = "held-out points" if is_held else "points"
    about = f"{table.sum():,} {points}{details}; positive: {dataset.classes[index]}"
    grid.write("about", plain(about), 10.05, align=0.5, colour=theme.muted)
    return replace(grid.scene(), series=class_series(dataset))


PANEL = PanelKind("Metrics", metrics_scene)
