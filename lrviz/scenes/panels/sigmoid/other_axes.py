"""The modes of the sigmoid panel whose horizontal axis is not z, but x, ŷ or w."""

from dataclasses import replace

import numpy as np

from lrviz.core.arrays import Floats, subsample
from lrviz.core.links import sigmoid, softplus
from lrviz.core.locale import _
from lrviz.scenes.drawing.axes import PROBABILITY_TICKS, x_axis, y_axis
from lrviz.scenes.drawing.primitives import (
    Axis,
    Circles,
    Items,
    Label,
    Path,
    Scene,
    Stroke,
    class_series,
    horizontal_lines,
)
from lrviz.scenes.drawing.spans import Y_HAT, feature_title, formula, number, prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.ticks import FINE, round_up
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.stacks import markers_apart
from lrviz.scenes.text.text_grid import message_scene
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

MAX_MARKERS = 1000
HIGHEST_LOSS = 4.2
# With more cases than this, the likelihood is too small and too narrow to plot.
MAX_LIKELIHOOD_CASES = 20
SMALLEST_WEIGHT_RANGE = 5.0


def _is_binary_with_one_feature(frame: Frame) -> bool:
    """Whether the model is z = wx + b, with one numeric feature and two classes."""
    return frame.state.parameters.shape == (1, 2) and not frame.dataset.schema.categories


def zero_grid(view: Viewport, theme: Theme) -> Items:
    return {"grid": horizontal_lines(view, [0], Stroke(theme.border, theme.hairline))}


def _markers(fit: Fit, positions: Floats, view: Viewport, theme: Theme) -> Items:
    shown = np.arange(len(positions))[subsample(len(positions), MAX_MARKERS)]
    size = 0.85 * theme.marker_size(len(shown))
    return markers_apart(positions[shown], fit.plotted_points.dataset.points, shown, size, view)


def current_ring(position: Floats, theme: Theme) -> Circles:
    return Circles(position, theme.px(16), Stroke(theme.accent, theme.main_line))


def _log_odds_by_x(
    frame: Frame, fit: Fit, index: int, point: int | None, area: Viewport, theme: Theme
) -> Scene:
    if not _is_binary_with_one_feature(frame):
        words = _("This plot needs two classes and one numeric feature, with degree 1.")
        return message_scene(words, area.width, area.height, theme)

    def on_line(x: Floats) -> Floats:
        return np.column_stack([x, fit.model.family.log_odds(fit.model.scores(x[:, None]), index)])

    x = fit.plotted_points.dataset.X[:, 0]
    margin = 0.08 * max(np.ptp(x), 1e-6 * abs(x).max(), 1e-6)
    line = on_line(np.array([x.min() - margin, x.max() + margin]))
    top = round_up(max(abs(line[:, 1]).max(), 1), FINE)
    view = Viewport(line[0, 0], line[1, 0], -top, top, area.width, area.height)
    items = zero_grid(view, theme)
    items["curve"] = Path(line, Stroke(theme.text, 0.8 * theme.main_line))
    items |= _markers(fit, on_line(x), view, theme)
    if point is not None:
        items["current"] = current_ring(on_line(frame.dataset.X[[point], 0]), theme)
    title = feature_title(0, frame.dataset.feature_names)
    axes = x_axis(title, view, theme), y_axis(prose(_("log-odds")), view, theme, gap=26)
    return Scene(view, items, axes, formula("𝑧 = 𝑤𝑥 + 𝑏"), series=class_series(frame.dataset))


def _loss_by_p(
    frame: Frame, fit: Fit, index: int, point: int | None, area: Viewport, theme: Theme
) -> Scene:
    def on_curve(z: Floats, is_positive: Floats) -> Floats:
        return np.column_stack([sigmoid(z), softplus(np.where(is_positive, -z, z))])

    view = Viewport(-0.04, 1.04, -0.3, HIGHEST_LOSS, area.width, area.height)
    items, grid, slots = zero_grid(view, theme), np.linspace(-5, 5, 61), frame.dataset.slots
    rest = theme.classes[slots[1 - index]] if len(slots) == 2 else theme.muted
    curves = (
        (0, rest, f"−ln(1 − {Y_HAT})", 0.9),
        (1, theme.classes[slots[index]], f"−ln {Y_HAT}", 0.1),
    )
    for y, colour, name, x in curves:
        stroke = Stroke(colour, 0.8 * theme.main_line)
        items[f"curve {y}"] = Path(on_curve(grid, np.full(len(grid), y)), stroke)
        lines = formula(f"𝑦 = {y}"), formula(name)
        items[f"label {y}"] = Label(lines, (x, view.top), theme.small_size, colour, (1 - y, 0))
    plotted = fit.plotted_points
    positions = on_curve(plotted.log_odds(index), plotted.dataset.labels == index)
    items |= _markers(fit, positions, view, theme)
    if point is not None:
        z = fit.model.family.log_odds(fit.scores_of([point]), index)
        items["current"] = current_ring(on_curve(z, frame.dataset.labels[[point]] == index), theme)
    axes = Axis(formula(Y_HAT), PROBABILITY_TICKS), y_axis(prose(_("loss")), view, theme, gap=26)
    return Scene(view, items, axes, prose(_("cross-entropy")), series=class_series(frame.dataset))


def _likelihood_by_w(
    frame: Frame, fit: Fit, _index: int, _point: int | None, area: Viewport, theme: Theme
) -> Scene:
    training = frame.problem.training
    if not _is_binary_with_one_feature(frame) or frame.problem.size > MAX_LIKELIHOOD_CASES:
        words = _(
            "This plot needs two classes, one numeric feature with degree 1, "
            "and at most {count} points."
        ).format(count=MAX_LIKELIHOOD_CASES)
        return message_scene(words, area.width, area.height, theme)
    w, b = fit.model.user_parameters[0]

    def on_curve(weights: Floats) -> Floats:
        margins = (weights[:, None] * training.X[:, 0] + b) * (2 * training.labels - 1)
        return np.column_stack([weights, np.exp(-softplus(-margins) @ training.points.cases)])

    end = round_up(max(1.2 * abs(w), SMALLEST_WEIGHT_RANGE), FINE)
    curve = on_curve(np.sort(np.append(np.linspace(-end, end, 161), w)))
    top = round_up(max(1.1 * curve[:, 1].max(), 1e-12), FINE)
    view = replace(area, left=-end, right=end, bottom=-0.06 * top, top=top)
    items = zero_grid(view, theme)
    items["curve"] = Path(curve, Stroke(theme.text, 0.8 * theme.main_line))
    items["current"] = current_ring(on_curve(np.array([w])), theme)
    axes = x_axis(formula("𝑤"), view, theme), y_axis(prose(_("likelihood")), view, theme, gap=26)
    return Scene(view, items, axes, formula(f"𝑏 = {number(b, 2)}"))


OTHER_AXES = {
    "log-odds by x": _log_odds_by_x,
    "loss by p": _loss_by_p,
    "likelihood by w": _likelihood_by_w,
}
