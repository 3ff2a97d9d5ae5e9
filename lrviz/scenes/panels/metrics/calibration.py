"""The calibration curve: how often cases with a given predicted probability are positive."""

import numpy as np

from lrviz.core.locale import N_, _, ngettext
from lrviz.scenes.drawing.primitives import Circles, Items, Lines, Path, Scene, Stroke
from lrviz.scenes.drawing.spans import exact, number
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.kind import DragThreshold
from lrviz.scenes.panels.metrics.curves import curve_scene
from lrviz.scenes.panels.metrics.legend import LegendRow
from lrviz.scenes.panels.metrics.rate_plot import RatePlot
from lrviz.scenes.panels.metrics.results import Results, metrics_panel, percent
from lrviz.scenes.view_state import valid_threshold

SMALLEST_DOT, LARGEST_DOT = 6, 22


def _items(results: Results, plot: RatePlot, theme: Theme) -> Items:
    items = plot.axes(_("predicted probability"), _("observed fraction of positives"))
    items |= plot.reference(_("perfect"), (0, 0), (1, 1))
    if results.frame.is_binary:
        ends = plot.to_pixels(np.array([[(results.frame.threshold, y) for y in (0, 1)]]))
        items["threshold"] = Lines(ends, Stroke(theme.text, theme.thin_line))
    # Ten curves would be a tangle, so only the chosen class is drawn.
    curve = results.assessment.calibration(results.positive_index)
    stroke = results.stroke(results.positive_index, theme)
    points = plot.to_pixels(np.column_stack([curve.mean_probability, curve.positive_fraction]))
    items["curve"] = Path(points, Stroke(stroke.colour, 0.7 * stroke.width))
    sizes = np.maximum(LARGEST_DOT * np.sqrt(curve.cases / curve.cases.max()), SMALLEST_DOT)
    for index, (point, size) in enumerate(zip(points, sizes.round().tolist(), strict=True)):
        items[f"bin {index}"] = Circles(point[None], theme.px(size), Stroke(stroke.colour, 1), True)
    return items


def _scene(results: Results, width: float, height: float, theme: Theme) -> Scene:
    assessment, threshold = results.assessment, results.frame.threshold
    curve = assessment.calibration(results.positive_index)
    mean = np.average(curve.mean_probability, weights=curve.cases)
    rows = [
        LegendRow(_("Brier score"), number(curve.brier_score)),
        LegendRow(_("mean prediction"), f"{100 * mean:.1f} %"),
        LegendRow(_("observed"), percent(results.fractions["prevalence"])),
    ]
    if results.frame.is_binary:
        rows.append(LegendRow(_("threshold (vertical)"), exact(threshold)))
    count = assessment.bin_count
    bins = ngettext("{count} bin", "{count} bins", count).format(count=count)
    note = "; ".join([results.about(), bins, _("dot size: cases")])
    return curve_scene(results, _items, rows, note, width, height, theme)


PANEL = metrics_panel(
    N_("Calibration"),
    _scene,
    about="Whether the probabilities are right: of the cases given 0.8, are 80 % positive?",
    gestures=DragThreshold(lambda _frame, _fit, x, _y: valid_threshold(x, 2)),
)
