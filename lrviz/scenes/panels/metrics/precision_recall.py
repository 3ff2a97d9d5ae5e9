"""The precision-recall curve, at every threshold."""

from dataclasses import replace

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.locale import N_, _
from lrviz.core.metrics import ScoreRanking
from lrviz.scenes.drawing.primitives import Items, Label, Path, Scene
from lrviz.scenes.drawing.spans import number
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.metrics.curves import curve_rows, curve_scene, drag_along
from lrviz.scenes.panels.metrics.rate_plot import RatePlot, thinned
from lrviz.scenes.panels.metrics.results import Curve, Results, metrics_panel, percent


def _trace(ranking: ScoreRanking) -> Curve:
    """Return the curve as steps, so that the area under it is the average precision."""
    recall = np.append(0, ranking.recall).repeat(2)[1:-1]
    steps = np.column_stack([recall, ranking.precision.repeat(2)])
    return Curve(thinned(steps), ranking.average_precision)


def _items(results: Results, plot: RatePlot, theme: Theme) -> Items:
    items = plot.axes(_("recall"), _("precision"))
    for index, (curve, _area) in results.curves(_trace).items():
        if not results.has_many_classes:
            positives, total = results.fractions["prevalence"]
            level, text = positives / total, percent((positives, total))
            items["area"] = plot.area_under(curve)
            items |= plot.reference(
                _("chance: {percent}").format(percent=text), (0, level), (1, level)
            )
        items[f"curve {index}"] = Path(plot.to_pixels(curve), results.stroke(index, theme))
    x, y = results.rate("recall"), results.rate("precision")
    if results.frame.is_binary and x is not None and y is not None:
        items |= plot.threshold_marker(x, y)
    if isinstance(name := items.pop("reference name", None), Label):  # No line may cross it.
        items["reference name"] = replace(name, background=theme.card)
    return items


def _scene(results: Results, width: float, height: float, theme: Theme) -> Scene:
    areas = {k: number(curve.area) for k, curve in results.curves(_trace).items()}
    rows = curve_rows(results, _("average precision"), areas, ("precision", "recall"))
    return curve_scene(results, _items, rows, results.about(True), width, height, theme)


def _point_of_each_threshold(ranking: ScoreRanking) -> Floats:
    recall = ranking.roc_curve[:, 1]
    return np.column_stack([recall, np.append(ranking.precision[0], ranking.precision)])


PANEL = metrics_panel(
    N_("Precision–recall"),
    _scene,
    about="Precision against recall, for every threshold. It suits a rare positive class.",
    tab_label=N_("PR curve"),
    gestures=drag_along(_point_of_each_threshold),
)
