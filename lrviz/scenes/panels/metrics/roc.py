"""The ROC curve: recall against the false positive rate, at every threshold."""

from lrviz.core.locale import N_, _
from lrviz.core.metrics import ScoreRanking
from lrviz.scenes.drawing.primitives import Items, Path, Scene
from lrviz.scenes.drawing.spans import number
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.kind import Numbers
from lrviz.scenes.panels.metrics.curves import curve_rows, curve_scene, drag_along
from lrviz.scenes.panels.metrics.rate_plot import RatePlot, thinned
from lrviz.scenes.panels.metrics.results import Curve, Results, metrics_panel


def _trace(ranking: ScoreRanking) -> Curve:
    return Curve(thinned(ranking.roc_curve), ranking.roc_area)


def roc_items(results: Results, plot: RatePlot, theme: Theme) -> Items:
    items = plot.axes(
        _("false positive rate"), _("true positive rate (recall)") if plot.is_large else _("recall")
    )
    items |= plot.reference(_("chance"), (0, 0), (1, 1))
    for index, (curve, _area) in results.curves(_trace).items():
        if not results.has_many_classes:
            items["area"] = plot.area_under(curve)
        items[f"roc {index}"] = Path(plot.to_pixels(curve), results.stroke(index, theme))
    x, y = results.rate("false positive rate"), results.rate("recall")
    if results.frame.is_binary and x is not None and y is not None:
        items |= plot.threshold_marker(x, y)
    return items


def _scene(results: Results, width: float, height: float, theme: Theme) -> Scene:
    areas = {index: number(curve.area) for index, curve in results.curves(_trace).items()}
    rows = curve_rows(results, "AUC", areas, ("recall", "false positive rate"))
    return curve_scene(results, roc_items, rows, results.about(True), width, height, theme)


PANEL = metrics_panel(
    N_("ROC curve"),
    _scene,
    about="Recall against the false positive rate, for every threshold. AUC is the area under it.",
    tab_label="ROC",
    gestures=drag_along(lambda ranking: ranking.roc_curve),
    numbers=(Numbers.ROC_CURVE,),
)
