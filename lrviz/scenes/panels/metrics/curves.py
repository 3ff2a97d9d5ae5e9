"""What the ROC, precision-recall and calibration panels share."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.locale import N_, _
from lrviz.core.metrics import ScoreRanking
from lrviz.scenes.drawing.pixels import pixel_view
from lrviz.scenes.drawing.primitives import Items, Scene
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.kind import DragThreshold
from lrviz.scenes.panels.metrics.legend import LegendRow, legend_items, plot_and_legend
from lrviz.scenes.panels.metrics.rate_plot import RatePlot
from lrviz.scenes.panels.metrics.results import Results, percent
from lrviz.scenes.text.text_grid import message_scene
from lrviz.training.analysis.assessment import assessment_of
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

# The legend of a binary model has at most this many rows.
BINARY_ROWS = 4
# Dragging chooses among round numbers. A rare class needs the small ones.
THRESHOLDS = np.array([*range(1, 10), *range(10, 991, 10), *range(991, 1000)]) / 1000
NO_CURVE = N_("There is no curve, because the held-out points all belong to one class.")


def binary_plot(width: float, height: float, theme: Theme) -> RatePlot:
    return RatePlot(plot_and_legend(BINARY_ROWS, width, height, theme).plot, theme)


def curve_rows(
    results: Results, name: str, scores: Mapping[int, str], rates: Sequence[str]
) -> list[LegendRow]:
    """Return each curve's score, and for a binary model some rates at its threshold."""
    dataset = results.frame.dataset
    if results.has_many_classes:
        rows = (
            LegendRow(dataset.classes[k], score, dataset.slots[k]) for k, score in scores.items()
        )
        return [LegendRow(name), *rows]
    heading = [LegendRow(results.threshold_title)] if rates else []
    values = [LegendRow(_(rate), percent(results.fractions[rate])) for rate in rates]
    return [*(LegendRow(name, score) for score in scores.values()), *heading, *values]


def curve_scene(
    results: Results,
    draw: Callable[[Results, RatePlot, Theme], Items],
    rows: list[LegendRow],
    note: str,
    width: float,
    height: float,
    theme: Theme,
) -> Scene:
    if not results.curve_classes:
        return message_scene(_(NO_CURVE), width, height, theme)
    boxes = plot_and_legend(max(len(rows), BINARY_ROWS), width, height, theme)
    note = "" if results.is_plain else note
    items = draw(results, RatePlot(boxes.plot, theme), theme)
    items |= legend_items(rows, note, boxes.legend, boxes.columns, theme)
    return Scene(pixel_view(width, height), items)


def drag_along(curve_of: Callable[[ScoreRanking], Floats]) -> DragThreshold:
    """Return a drag that chooses the threshold whose place on the curve is nearest."""

    def threshold_at(frame: Frame, fit: Fit, x: float, y: float) -> float | None:
        ranking = assessment_of(fit.model, frame.problem).ranking(1)
        if ranking is None:
            return None
        passed = np.searchsorted(-ranking.scores, -np.log(THRESHOLDS / (1 - THRESHOLDS)), "right")
        distances = np.hypot(*(curve_of(ranking)[passed] - (x, y)).T)
        nearest = THRESHOLDS[distances == distances.min()]
        return float(nearest[len(nearest) // 2])

    return DragThreshold(threshold_at)
