"""Other functions of z, which the sigmoid panel can show instead of the probability."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lrviz.core.arrays import Floats, Ints, subsample
from lrviz.core.links import sigmoid_slope, softplus
from lrviz.core.locale import _
from lrviz.core.losses import mse
from lrviz.core.losses.base import Loss
from lrviz.core.metrics import least_squares
from lrviz.scenes.drawing.axes import x_axis, y_axis
from lrviz.scenes.drawing.primitives import Items, Label, Lines, Path, Scene, Stroke, class_series
from lrviz.scenes.drawing.spans import Y_HAT, formula, phrase, prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.panels.sigmoid.likelihood import likelihood_scene
from lrviz.scenes.panels.sigmoid.other_axes import MAX_MARKERS, OTHER_AXES, current_ring, zero_grid
from lrviz.scenes.stacks import markers_apart
from lrviz.scenes.text.names import class_text, some_points
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

# Room for a least-squares line to be seen leaving [0, 1].
LEAST_SQUARES_Y_RANGE = -0.45, 1.45


@dataclass(frozen=True)
class SigmoidMode:
    """A curve over z or over the margin, which is z for the chosen class and −z for the others."""

    headline: str
    curve: Callable[[Floats], Floats]
    half_width: float
    y_range: tuple[float, float]
    over_margin: bool = False
    has_hinges: bool = False


_LOSS = SigmoidMode("𝐿 = ln(1 + 𝑒^{−𝑠𝑧})", lambda m: softplus(-m), 4, (-0.4, 4.2), True)
CURVE_MODES = {
    "odds": SigmoidMode(f"{Y_HAT} / (1 − {Y_HAT}) = 𝑒^{{𝑧}}", np.exp, 3, (-1, 12)),
    "log-odds": SigmoidMode(f"ln({Y_HAT} / (1 − {Y_HAT})) = 𝑧", np.positive, 6, (-6.6, 6.6)),
    "slope": SigmoidMode("𝜎′(𝑧) = 𝜎(𝑧)𝜎(−𝑧) ≤ ¼", sigmoid_slope, 6, (-0.03, 0.3)),
    "loss 0/1": replace(_LOSS, headline="𝐿 = ln(1 + 𝑒^{𝑧}) − 𝑦𝑧"),
    "loss ±1": _LOSS,
    "margin losses": replace(_LOSS, has_hinges=True),
}


def _caption(words: str, row: int, colour: str, view: Viewport, theme: Theme) -> Label:
    offset = -theme.px(6), row * 1.15 * theme.small_size
    return Label((prose(words),), (view.right, view.top), theme.small_size, colour, (1, 0), offset)


def _loss_at(loss: Loss, margin: Floats) -> Floats:
    return loss.sigmoid.evaluate(margin[None], np.ones((1, len(margin)), bool))[0][0]


def _other_losses(other: Loss, has_hinges: bool, view: Viewport, theme: Theme) -> Items:
    """Return the 0/1 loss, with the other loss or else with the perceptron and hinge losses."""
    margin, items = np.linspace(view.left, view.right, 41), Items()  # It includes 0 and 1.
    zero_one = np.array([(view.left, 1), (0, 1), (0, 0), (view.right, 0)])
    curves = {"other": (_(other.noun), _loss_at(other, margin), theme.error)}
    if has_hinges:
        curves = {
            "hinge": (_("hinge (SVM)"), np.maximum(1 - margin, 0), theme.runs[1]),
            "perceptron": (_("perceptron"), np.maximum(-margin, 0), theme.runs[2]),
        }
    name = _("logistic") if has_hinges else _("cross-entropy")
    items["curve label"] = _caption(name, 0, theme.text, view, theme)
    for row, (key, (name, losses, colour)) in enumerate(curves.items(), 1):
        items[key] = Path(np.column_stack([margin, losses]), Stroke(colour, 0.6 * theme.main_line))
        items[f"{key} label"] = _caption(name, row, colour, view, theme)
    items["0/1"] = Path(zero_one, Stroke(theme.muted, theme.thin_line, dashed=True))
    items["0/1 label"] = _caption(_("0/1 loss"), len(curves) + 1, theme.muted, view, theme)
    return items


def _curve_scene(
    mode: SigmoidMode,
    frame: Frame,
    fit: Fit,
    index: int,
    point: int | None,
    view: Viewport,
    theme: Theme,
) -> Scene:
    def x_values(z: Floats, labels: Ints) -> Floats:
        return np.where(labels == index, z, -z) if mode.over_margin else z

    dataset = fit.plotted_points.dataset
    x = x_values(fit.plotted_points.log_odds(index), dataset.labels)
    if mode.over_margin:
        margin = formula("𝑠𝑧" if "𝑠" in mode.headline else "(2𝑦 − 1)𝑧")
        title = phrase(_("margin {formula}"), formula=margin)
    elif frame.is_binary:
        title = formula("𝑧")
    else:
        title = phrase(_("z: log-odds of {name}"), name=class_text(frame.dataset, index))
    shown = np.flatnonzero(abs(x) <= mode.half_width)
    shown = shown[mode.curve(x[shown]) <= view.top]
    shown = shown[subsample(len(shown), MAX_MARKERS)]
    if len(shown) < len(frame.dataset):
        title += prose(", " + some_points(len(shown), len(frame.dataset)))

    # The points are drawn on the loss that training uses.
    loss = frame.settings.loss_function
    is_on_other = mode.over_margin and not mode.has_hinges and not loss.is_cross_entropy
    other = loss if is_on_other else mse.LOSS
    height_of = partial(_loss_at, other) if is_on_other else mode.curve

    def on_curve(values: Floats) -> Floats:
        return np.column_stack([values, height_of(values)])

    items = zero_grid(view, theme)
    if mode.over_margin:
        items |= _other_losses(other, mode.has_hinges, view, theme)
    stroke = Stroke(theme.text, 0.8 * theme.main_line)
    grid_x = np.linspace(view.left, view.right, 49)
    items["curve"] = Path(np.column_stack([grid_x, mode.curve(grid_x)]), stroke)
    size = 0.85 * theme.marker_size(len(shown))
    items |= markers_apart(on_curve(x[shown]), dataset.points, shown, size, view)
    if point is not None:
        z = fit.model.family.log_odds(fit.scores_of([point]), index)
        point_x = x_values(z, frame.dataset.labels[[point]])
        if abs(point_x[0]) <= mode.half_width:
            items["current"] = current_ring(on_curve(point_x), theme)
    axes = x_axis(title, view, theme), y_axis((), view, theme, gap=26)
    headline = formula(f"𝐿 = {other.sigmoid.formula}" if is_on_other else mode.headline)
    return Scene(view, items, axes, headline, series=class_series(dataset))


def _with_least_squares(scene: Scene, fit: Fit, index: int, theme: Theme) -> Scene:
    z, y = fit.plotted_points.log_odds(index), fit.plotted_points.dataset.labels == index
    view = replace(scene.view, bottom=LEAST_SQUARES_Y_RANGE[0], top=LEAST_SQUARES_Y_RANGE[1])
    ends = np.array([view.left, view.right])
    line = np.column_stack(
        [ends, least_squares(z, y, ends, fit.plotted_points.dataset.points.counts)]
    )
    items: Items = {key: item for key, item in scene.items.items() if not isinstance(item, Label)}
    items["line"] = Lines(line[None], Stroke(theme.error, 0.7 * theme.main_line))
    headline = prose(_("a straight line leaves [0, 1]"))
    return Scene(view, items, scene.axes, headline, series=scene.series)


def mode_scene(usual: Scene, inputs: PanelInput, theme: Theme) -> Scene:
    """Return the mode's scene. `usual` is the probability scene, used when there is no model."""
    frame, name = inputs.frame, inputs.view_state.sigmoid_mode
    if frame is None or frame.fit is None:
        return usual
    index, point = frame.class_index(inputs.view_state.slot), frame.point_of(inputs.marked)
    width, height = usual.view.width, usual.view.height
    if name == "line":
        return _with_least_squares(usual, frame.fit, index, theme)
    if name == "likelihood":
        return likelihood_scene(frame, frame.fit, width, height, theme)
    if name in OTHER_AXES:
        return OTHER_AXES[name](frame, frame.fit, index, point, usual.view, theme)
    mode = CURVE_MODES[name]
    view = Viewport(-mode.half_width, mode.half_width, *mode.y_range, width, height)
    return _curve_scene(mode, frame, frame.fit, index, point, view, theme)
