"""The penalty path: the losses and the weights of exact fits, against the penalty's strength."""

import math

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.errors import LrvizError
from lrviz.core.locale import N_, _, ngettext
from lrviz.scenes.drawing.primitives import (
    Axis,
    Circles,
    Items,
    Label,
    LegendEntry,
    Lines,
    Path,
    Scene,
    Stroke,
    horizontal_lines,
    vertical_line,
)
from lrviz.scenes.drawing.spans import formula, number, phrase, prose, term_symbol
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.drawing.ticks import FINE, Tick, decade_ticks, linear_ticks, round_up
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.kind import Gestures, PanelInput, PanelKind, Place
from lrviz.scenes.text.abbreviations import short_name
from lrviz.scenes.text.names import has_names
from lrviz.scenes.text.text_grid import message_scene, waiting_scene
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit
from lrviz.training.what_if.penalty_path import PathFits, path_for, path_settings

# The two plots share the x axis. These are their bottoms and tops, on a y axis from 0 to 1.
WEIGHT_BAND, DIVIDER, LOSS_BAND = (0.02, 0.43), 0.48, (0.53, 0.98)
# The weakest penalties can give huge weights. So the plot fits only the strengths from a fifth of
# the best, or from this one if that is weaker.
ALWAYS_FITTED = 0.002
MAX_LINES = 60


class _Band:
    """One of the two plots, with its own range of values."""

    def __init__(self, band: tuple[float, float], low: float, high: float) -> None:
        self.band, self.low, self.high = band, low, high

    def heights(self, values: Floats) -> Floats:
        bottom, top = self.band
        return bottom + (values - self.low) / (self.high - self.low) * (top - bottom)

    def ticks(self, view: Viewport, theme: Theme) -> list[Tick]:
        pixels = view.height * (self.band[1] - self.band[0])
        ticks = linear_ticks(self.low, self.high, pixels, max(theme.px(24), pixels / 6))
        return [(float(self.heights(np.array(value))), text) for value, text in ticks]

    def lines(self, x: Floats, values: Floats) -> Floats:
        """Return a line for each row of values, (count, len(x), 2).

        Toward the weak end, a line ends where it first leaves the plot.
        """
        points = np.stack(np.broadcast_arrays(x, self.heights(values)), axis=-1)
        for line in points:
            edges = line[:, 1].clip(*self.band)
            if len(outside := np.flatnonzero((edges != line[:, 1])[:-1])):
                last, (far, near) = outside[-1], line[outside[-1] : outside[-1] + 2]
                line[: last + 1] = near + (far - near) * (edges[last] - near[1]) / (
                    far[1] - near[1]
                )
        return points


def _loss_items(path: PathFits, x: Floats, theme: Theme) -> tuple[_Band, Items]:
    train, validation = path.train_loss, path.validation_loss
    # An overfitted model's loss can be huge, and must not flatten the valley.
    highest = min(validation.max(), 1.6 * max(train.max(), validation.min()))
    highest = max(highest, train.max(), validation[validation.argmin() :].max())
    lowest = min(train.min(), validation.min())
    step = round_up(max(highest - lowest, 1e-4) / 8)
    band = _Band(LOSS_BAND, step * math.floor(lowest / step), step * math.floor(highest / step + 1))
    trained, tested = band.lines(x, np.array([train, validation]))
    return band, {
        "training": Path(trained, Stroke(theme.accent, theme.main_line)),
        "validation": Path(tested, Stroke(theme.error, theme.main_line)),
    }


def _weight_items(
    path: PathFits, row: int, is_named: bool, x: Floats, view: Viewport, theme: Theme
) -> tuple[_Band, Items]:
    """Draw the weights of one row. The largest have a colour and a name."""
    weights, names = path.parameters[:, row, :-1].T, path.model.term_names
    shown = weights[:, path.strengths >= min(path.best / 5, ALWAYS_FITTED)]
    if abs(weights).max() <= 2 * abs(shown).max():
        shown = weights
    order = np.argsort(-abs(shown).mean(axis=1), kind="stable")[:MAX_LINES]
    low, high = (round_up(max(each, 1e-3), FINE) for each in (-shown.min(), shown.max()))
    band = _Band(WEIGHT_BAND, -max(low, high / 8), max(high, low / 8))
    zero = [float(band.heights(np.zeros(())))]
    # The names are listed at the right, where the penalty has brought every weight near 0.
    pitch = (1.15 if is_named else 1.45) * theme.small_size
    letters = max(int(0.8 * view.width / theme.small_size), 12)
    room_above = (WEIGHT_BAND[1] - zero[0]) * view.height
    is_above = room_above >= (zero[0] - WEIGHT_BAND[0]) * view.height
    room = room_above if is_above else (zero[0] - WEIGHT_BAND[0]) * view.height
    count = min(len(theme.runs), max(int(room // pitch), 1))
    named, others = order[:count].tolist(), order[count:]
    items: Items = {"zero": horizontal_lines(view, zero, Stroke(theme.muted, theme.hairline))}
    if len(others):
        points = band.lines(x, weights[others])
        items["weights"] = Lines(points, Stroke(mix(theme.card, theme.text, 0.45), theme.thin_line))
    colours = dict(zip(named, theme.runs, strict=False))
    for term, colour in colours.items():
        items[f"weight {term}"] = Path(
            band.lines(x, weights[[term]])[0], Stroke(colour, 0.7 * theme.main_line)
        )
    listed = sorted(named, key=lambda term: -shown[term].mean())
    for place, term in enumerate(listed):
        words = prose(short_name(names[term], tuple(names), letters))
        if not is_named:
            words = formula(term_symbol(path.model.feature_map.terms[term]))
        drop = place * pitch if is_above else (place - len(listed)) * pitch
        at, offset = (view.right, WEIGHT_BAND[is_above]), (-theme.px(5), drop)
        items[f"name {term}"] = Label((words,), at, theme.small_size, colours[term], (1, 0), offset)
    return band, items


def _decimal(strength: float) -> str:
    return np.format_float_positional(strength, 4, fractional=False, trim="-")


def _path(inputs: PanelInput, frame: Frame) -> PathFits | str | None:
    if inputs.is_live:
        return inputs.path
    penalty = inputs.view_state.penalty_for(frame.settings)
    settings = path_settings(frame.settings, penalty)
    try:
        return path_for(inputs.dataset, settings, penalty, inputs.view_state.folds)
    except LrvizError as error:
        return str(error)


def path_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    frame = inputs.frame
    if frame is None or frame.fit is None:
        return waiting_scene(width, height, theme)
    path = _path(inputs, frame)
    if not isinstance(path, PathFits):
        return message_scene(path or _("Fitting each penalty…"), width, height, theme)
    x, name = np.log10(path.strengths), path.penalty.upper()
    view = Viewport(x[0] - 0.1, x[-1] + 0.1, 0, 1, width, height)
    index = frame.class_index(inputs.view_state.slot)
    row = min(frame.row_of(index), path.parameters.shape[1] - 1)
    losses, loss_items = _loss_items(path, x, theme)
    weights, weight_items = _weight_items(path, row, has_names(frame.dataset), x, view, theme)
    ticks = (*weights.ticks(view, theme), *losses.ticks(view, theme))
    grid = Stroke(theme.border, theme.hairline)
    items: Items = {"grid": horizontal_lines(view, [level for level, _ in ticks], grid)}
    items["divider"] = horizontal_lines(view, [DIVIDER], Stroke(theme.muted, theme.hairline))

    strength = float(getattr(frame.settings, path.penalty))
    now = min(max(math.log10(strength or 1e-300), view.left + 0.02), view.right - 0.02)
    items["penalty"] = vertical_line(view, now, Stroke(theme.text, 0.6 * theme.main_line, True))
    items |= weight_items | loss_items
    best = int(np.flatnonzero(path.strengths == path.best)[0])
    at = float(x[best]), float(losses.heights(path.validation_loss[best]))
    items["best"] = Circles(
        np.array([at]), theme.px(16), Stroke(theme.error, 0.7 * theme.main_line)
    )
    side = 1.0 if best > 0.8 * len(x) else 0.0 if best < 0.2 * len(x) else 0.5
    is_low = at[1] < np.mean(LOSS_BAND)
    items["best label"] = Label(
        (prose(_("best {strength}").format(strength=_decimal(path.best))),),
        at,
        theme.body_size,
        theme.error,
        (side, float(is_low)),
        (0, theme.px(14) * (-1 if is_low else 1)),
        background=theme.card,
    )

    pixel = float(view.to_pixels(np.array([now, 0]))[0])
    is_right = pixel < width / 2
    if path.penalty == "l1" and strength:
        own = frame.fit.model.parameters[row, :-1]
        count = int(np.count_nonzero(own == 0))
        zeros = ngettext("{count} of {total} is 0", "{count} of {total} are 0", count)
        # The names are on the side of 0 that has more room.
        is_top = -weights.low > weights.high
        at_edge, anchor = (view.right, WEIGHT_BAND[is_top]), (1.0, float(not is_top))
        line = prose(zeros.format(count=count, total=len(own)))
        items["zeros"] = Label(
            (line,), at_edge, theme.body_size, theme.text, anchor, (-theme.px(5), 0), 0, theme.card
        )
    items["penalty label"] = Label(
        (formula(f"𝜆 = {_decimal(strength)}"),),
        (now, DIVIDER),
        theme.px(18),
        theme.text,
        (float(not is_right), 0.5),
        (theme.px(10) * (1 if is_right else -1), 0),
        background=theme.card,
        max_width=max(pixel, width - pixel) - theme.px(12),
    )

    subject, classes = _("below: weights"), frame.dataset.classes
    if path.parameters.shape[1] > 1:
        subject = _("below: weights of {name}").format(name=short_name(classes[index], classes, 20))
    if path.model.feature_map.active:
        subject += ", " + (
            _("for centred features") if frame.is_only_centred else _("for standardised features")
        )
    legend = (
        LegendEntry(prose(_("training")), Stroke(theme.accent, theme.main_line), True),
        LegendEntry(
            prose(
                ngettext(
                    "cross-validated, {count} fold",
                    "cross-validated, {count} folds",
                    path.fold_count,
                ).format(count=path.fold_count)
            ),
            Stroke(theme.error, theme.main_line),
            True,
        ),
        *[LegendEntry(prose(subject))] * (not theme.is_projected or path.parameters.shape[1] > 1),
    )
    decades = decade_ticks(math.ceil(view.left), math.floor(view.right), width, theme.px(62))
    axes = (
        Axis(phrase(_("{kind} penalty {symbol}"), kind=prose(name), symbol=formula("𝜆")), decades),
        Axis(prose(_("weight") + " " * int(height / theme.small_size) + _("log loss")), ticks),
    )
    tested, trained = number(path.validation_loss[best]), number(path.train_loss[best])
    remarks = (
        _("The best {kind} penalty of {count} is {strength}").format(
            kind=name, count=len(x), strength=_decimal(path.best)
        ),
        _(
            "There the cross-validated log loss is {tested}, and the training loss is {trained}"
        ).format(tested=tested, trained=trained),
        _("The penalty is now {strength}").format(strength=_decimal(strength)),
    )
    return Scene(view, items, axes, legend=legend, remarks=remarks)


def _describe(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    return [*scene.remarks, scene.why_empty or ""]


PANEL = PanelKind(
    N_("Penalty path"),
    path_scene,
    place=Place.LANDSCAPE_TAB,
    about="The loss and the weights of the exact fit for each strength of the penalty.",
    describe=_describe,
    tab_label=N_("Penalty"),
    hint="Drag along the path to set the penalty. The ring marks the best cross-validated loss.",
    keys=("Shift+P",),
    options=lambda state: (state.slot, state.path_penalty, state.folds),
    gestures=Gestures.SET_PENALTY,
    has_legend=True,
    is_tall=True,
    magnification=1.2,
)
