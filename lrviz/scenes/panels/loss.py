"""The loss panel: the loss history, with marks for the current step and for edits."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.locale import N_, _
from lrviz.scenes.drawing.axes import x_axis, y_axis
from lrviz.scenes.drawing.primitives import (
    Axis,
    Circles,
    Items,
    Label,
    LegendEntry,
    Lines,
    Path,
    Polygon,
    Scene,
    Series,
    Stroke,
    horizontal_lines,
    label_near,
    vertical_line,
)
from lrviz.scenes.drawing.spans import DECIMALS, SCIENTIFIC, formula, formula_number, number, prose
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.drawing.ticks import FINE, decade_ticks, round_up
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.kind import Gestures, Numbers, PanelInput, PanelKind, Place
from lrviz.scenes.text.widths import ems
from lrviz.scenes.view_state import LossOptions, ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit
from lrviz.training.history.comparison import changes_between

# The history is reduced to this many intervals, since a thick line with many vertices is slow.
BUCKETS = 120
# A rise in the loss is drawn if it is larger than this fraction of the axis.
SMALLEST_SPIKE = 0.02
# The held-out loss and compared runs show only their main spikes, so that they are quick to draw.
MERGED_BUCKETS = 10
SHORTEST_RUN, SHORTEST_EXACT_RUN = 50, 10
# The margin before step 0, so that the cursor is not clipped there.
LEFT_MARGIN = 0.02
FIGURE_MARGIN = 1.03
# The lower limit of the logarithmic axis, since a loss can round to 0.
SMALLEST_LOSS = 1e-20
# A generous estimate, in multiples of the text size.
LETTER_WIDTH = 0.6
Y_TITLE = N_("loss J")
NO_LOSS = N_("The loss appears once two classes have points.")
SERIES_TITLES = {
    "loss": N_("training points"),
    "held out": N_("held-out points"),
    "batch loss": N_("each step's points"),
    "future": N_("later steps"),
    "edits": N_("changes"),
}


def _steps_and_epochs(frame: Frame) -> tuple[Floats, Floats]:
    """Return the recorded steps and the matching epochs, extended to the last step."""
    steps, epochs = frame.loss_history.steps, frame.loss_history.epochs
    if not len(steps):
        return np.zeros(1), np.zeros(1)
    rest = (frame.last_step - steps[-1]) / frame.problem.steps_per_epoch
    return np.append(steps, frame.last_step), np.append(epochs, epochs[-1] + rest)


def step_at(frame: Frame, options: LossOptions, x: float) -> int:
    """Return the step at a position on the x axis."""
    steps, epochs = _steps_and_epochs(frame)
    times = epochs if options.by_epoch or frame.compared else steps
    return round(float(np.interp(x, times, steps)))


def loss_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    frame, options = inputs.frame, inputs.view_state.loss
    if frame is None or frame.fit is None:
        view = Viewport(0, SHORTEST_RUN, 0, 1, width, height)
        axes = _axes(view, LossOptions(options.by_epoch), theme)
        return Scene(view, {}, axes, y_title=_(Y_TITLE), why_empty=_(NO_LOSS))

    if frame.compared:
        return _compared_losses(frame, inputs, width, height, theme)
    history, loss, edit_steps = frame.loss_history, frame.fit.loss, frame.edit_steps
    steps, epochs = _steps_and_epochs(frame)
    times = epochs if options.by_epoch else steps
    x = times[:-1]
    cursor = float(np.interp(frame.step, steps, times))
    shortest: float = SHORTEST_EXACT_RUN if frame.settings.is_second_order else SHORTEST_RUN
    if options.by_epoch:
        shortest /= frame.problem.steps_per_epoch
    right = round_up(max(times[-1] * 1.03, shortest), FINE)
    if not inputs.is_live and times[-1]:  # Only a live plot needs room for the run to grow.
        right = FIGURE_MARGIN * times[-1]
    held_out = np.column_stack([x, history.held_out])[history.held_out > 0]
    losses = np.concatenate([history.losses, [loss], held_out[:, 1]])
    is_penalised = frame.settings.is_penalised
    if is_penalised and len(edit_steps) and not options.logarithmic:
        # A new penalty on large weights makes a spike that would flatten everything else.
        ends = loss, history.losses[0], history.losses[-1], frame.fit.held_out_loss or 0
        losses = losses.clip(max=3 * max(ends))
    view = Viewport(-LEFT_MARGIN * right, right, *_loss_range(losses, options), width, height)

    height_of = partial(_loss_heights, view=view, options=options)
    axes = _axes(view, options, theme)
    grid = [value for value, _ in axes[1].ticks]
    items: Items = {"grid": horizontal_lines(view, grid, Stroke(theme.border, theme.hairline))}
    starts = _bucket_starts(x, view)
    low, high = height_of(history.low), height_of(history.high)
    items |= _batch_losses(frame, times, starts, low, high, theme)

    # A loss from an earlier step would put a false rise at the end of the line.
    latest = history.losses[max(int(np.searchsorted(history.steps, frame.step, "right")) - 1, 0)]
    here = np.array([[cursor, height_of(np.array(latest if frame.step_suffix else loss))]])
    vertices = _reduced(x, height_of(history.losses), view)
    if len(edit_steps):
        edit_times = np.interp(edit_steps, steps, times)
        items["edits"] = _edit_marks(edit_times, view, theme)
        items["change"] = _change_label(frame, float(edit_times[-1]), vertices, view, theme)
    past, future = vertices[vertices[:, 0] < cursor], vertices[vertices[:, 0] > cursor]
    if frame.step < frame.last_step:
        faded = Stroke(mix(theme.card, theme.accent, 0.5), 0.6 * theme.main_line)
        items["future"] = Path(np.concatenate([here, future]), faded)
        items["cursor line"] = _cursor_line(cursor, view, theme)
    headline = formula(f"𝐽 = {formula_number(loss, SCIENTIFIC if 0 < loss < 1e-3 else DECIMALS)}")
    if frame.step_suffix:
        headline += prose(frame.step_suffix)
    if len(held_out):
        line = _reduced(held_out[:, 0], height_of(held_out[:, 1]), view, MERGED_BUCKETS)
        items["held out"] = Path(line, Stroke(theme.error, 0.6 * theme.main_line, dashed=True))
    if frame.fit.held_out_loss is not None:
        words = _("held out {loss}, no penalty") if is_penalised else _("held out {loss}")
        words = words.format(loss=number(frame.fit.held_out_loss))
        items["held out label"] = _corner_label(words, 0, theme.error, view, theme)
    if inputs.is_live and "batch loss" in items:
        count, row = frame.settings.points_per_step, 1 if frame.problem.held_out_objective else 0
        words = _("pale: loss of one batch") if count else _("pale: loss of each step")
        words = _("pale: loss of one point") if count == 1 else words
        items["batch label"] = _corner_label(words, row, theme.muted, view, theme)
    stroke = Stroke(theme.accent, theme.main_line)
    items["loss"] = Path(np.concatenate([past, here]), stroke)
    if (baseline := frame.fit.initial_weights_loss) is not None:
        items |= _initial_weights_loss(baseline, float(height_of(np.array(baseline))), view, theme)
    for key in items.keys() & {"change", "batch label"}:  # No line may cross them.
        items[key] = items.pop(key)
    items["cursor"] = Circles(here, theme.px(8), stroke, filled=True)
    series = tuple(
        Series(_(title), item.stroke if isinstance(item, Path) else item)
        for key, title in SERIES_TITLES.items()
        if isinstance(item := items.get(key), Path | Lines | Polygon)
    )
    return Scene(
        view, items, axes, headline, series=series if len(series) > 1 else (), y_title=_(Y_TITLE)
    )


def _corner_label(words: str, row: int, colour: str, view: Viewport, theme: Theme) -> Label:
    size, corner = theme.small_size, (view.right, view.top)
    inset = -theme.px(6), theme.px(3) + row * 1.3 * size
    return Label((prose(words),), corner, size, colour, (1, 0), inset, background=theme.card)


def _change_label(frame: Frame, x: float, curve: Floats, view: Viewport, theme: Theme) -> Label:
    """Say what was changed at the last mark. The text goes above the curve if it would hide it."""
    before, after = (each.settings for each in frame.segments[-2:])
    words = changes_between(before, after) or _("points edited")
    is_on_left, gap, max_width = x > 0.6 * view.right, theme.px(8), 0.4 * view.width
    direction, line_height = -1 if is_on_left else 1, 1.4 * theme.small_size
    start = view.to_pixels(np.array([x, view.bottom]))[0] + direction * gap
    end = start + direction * min(ems(words) * theme.small_size, max_width)
    heights = view.height - np.interp(np.linspace(start, end), *view.to_pixels(curve).T)
    lift: float = theme.px(2)
    would_hide = heights.min() < lift + line_height + theme.main_line
    # The top row is kept for other labels.
    if would_hide and heights.max() < view.height - 2 * line_height:
        lift += float(heights.max()) + theme.main_line
    return Label(
        (prose(words),),
        (x, view.bottom),
        theme.small_size,
        theme.text,
        (float(is_on_left), 1),
        (direction * gap, -lift),
        background=theme.card,
        max_width=max_width,
    )


def _cursor_line(x: float, view: Viewport, theme: Theme) -> Lines:
    return vertical_line(view, x, Stroke(theme.muted, theme.hairline, dashed=True))


def _initial_weights_loss(loss: float, level: float, view: Viewport, theme: Theme) -> Items:
    at = 0.4 * view.right, level
    rise = theme.px(4) if level < (view.bottom + view.top) / 2 else -theme.px(4)
    return {
        "mark": horizontal_lines(view, [level], Stroke(theme.text, theme.thin_line, dashed=True)),
        "mark label": label_near(_("your start {loss}").format(loss=number(loss)), at, rise, theme),
    }


def _loss_range(losses: Floats, options: LossOptions) -> tuple[float, float]:
    highest = max(float(losses.max()), SMALLEST_LOSS)
    if not options.logarithmic:
        return options.loss_range or (0.0, round_up(highest * 1.03, FINE))
    top = math.floor(math.log10(highest)) + 1
    return math.floor(math.log10(max(float(losses.min()), SMALLEST_LOSS))), top


def _axes(view: Viewport, options: LossOptions, theme: Theme) -> tuple[Axis, Axis]:
    if options.by_epoch:
        horizontal = x_axis(prose(_("epoch")), view, theme)
    else:
        horizontal = x_axis(prose(_("step")), view, theme, minimum=1)
    return horizontal, _loss_axis(view, options, theme)


def _loss_axis(view: Viewport, options: LossOptions, theme: Theme) -> Axis:
    if options.logarithmic:
        return Axis((), decade_ticks(int(view.bottom), int(view.top), view.height, theme.px(24)))
    return y_axis((), view, theme, gap=26)


def _loss_heights(losses: Floats, view: Viewport, options: LossOptions) -> Floats:
    heights = np.log10(np.maximum(losses, SMALLEST_LOSS)) if options.logarithmic else losses
    return np.clip(heights, view.bottom - view.span[1], view.top + view.span[1])


def _bucket_starts(x: Floats, view: Viewport) -> Ints:
    return np.flatnonzero(np.diff(np.floor(x / view.right * BUCKETS), prepend=-1))


def _reduced(x: Floats, heights: Floats, view: Viewport, merged: int = 1) -> Floats:
    """Return the vertices to draw: the first of each bucket, its spikes, and the last one.

    Spikes are sought in `merged` buckets at a time.
    """
    firsts, tolerance = _bucket_starts(x, view), SMALLEST_SPIKE * view.span[1]
    starts = firsts[::merged]
    rows, ends = np.arange(len(x)), np.append(starts[1:], len(x) - 1)
    bucket = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(x)))

    def first_largest(values: Floats) -> Ints:
        is_largest = values == np.maximum.reduceat(values, starts)[bucket]
        return np.minimum.reduceat(np.where(is_largest, rows, rows[-1]), starts)

    peaks = first_largest(heights)
    peaks = peaks[heights[peaks] > np.maximum(heights[starts], heights[ends]) + tolerance]
    # A spike on a falling curve may be lower than its bucket's start, so the largest rise is kept
    # too. Each bucket is moved below the one before, so that the running minimum starts again.
    lowered = heights - bucket * (np.ptp(heights) + 1)
    lowest = np.maximum.accumulate(np.where(lowered == np.minimum.accumulate(lowered), rows, 0))
    following = np.minimum(rows + 1, rows[-1])
    rises = heights[following] - heights[lowest]
    largest = first_largest(rises)
    is_spike = rises[largest] > tolerance
    tops, feet = following[largest], lowest[largest]
    feet = feet[is_spike & (heights[feet] < heights[starts] - tolerance)]
    kept = np.zeros(len(x), bool)
    kept[np.concatenate([firsts, ends, peaks, tops[is_spike], feet])] = True
    return np.column_stack([x[kept], heights[kept]])


def _batch_losses(
    frame: Frame, times: Floats, starts: Ints, low: Floats, high: Floats, theme: Theme
) -> Items:
    """Return each step's own loss, as a faint line, or as a band when there are many steps."""
    known = frame.loss_history.low <= frame.loss_history.high
    starts = starts[known[starts]]
    # While full-batch descent converges smoothly, this would only repeat the loss history.
    is_smooth = not (frame.diagnosis and frame.diagnosis.is_error)
    if not len(starts) or (frame.settings.points_per_step is None and is_smooth):
        return {}
    x, colour = times[:-1], mix(theme.card, theme.accent, 0.25)
    if frame.last_step <= 2 * BUCKETS and (low == high)[known].all():
        line = np.column_stack([x, low])[known]
        stroke = Stroke(mix(theme.card, theme.accent, 0.4), theme.hairline)
        return {"batch loss": Path(line, stroke)}
    edges = np.append(x[starts], times[-1]).repeat(2)[1:-1]
    upper = np.column_stack([edges, np.maximum.reduceat(high, starts).repeat(2)])
    lower = np.column_stack([edges, np.minimum.reduceat(low, starts).repeat(2)])
    return {"batch loss": Polygon(np.concatenate([upper, lower[::-1]]), colour, opacity=0.7)}


def _edit_marks(positions: Floats, view: Viewport, theme: Theme) -> Lines:
    pixels = (positions - view.left) / view.span[0] * view.width
    # Marks snap to a grid through the last one, so that many do not merge into a bar.
    spacing, last = theme.px(5), pixels[-1].round()
    pixels = last + spacing * np.unique(((pixels - last) / spacing).round())
    ends = np.empty((len(pixels), 2, 2))
    ends[..., 0], ends[..., 1] = pixels[:, None], (view.height, view.height - theme.px(10))
    return Lines(view.from_pixels(ends), Stroke(theme.text, theme.px(2)))


def _held_out_log_losses(run: Frame) -> Floats:
    """Return rows of an epoch and a log loss. If the history has another loss, only the latest."""
    objective, history = run.problem.held_out_objective, run.loss_history
    if not (objective and run.fit):
        return np.empty((0, 2))
    if objective.has_log_loss:
        return np.column_stack([history.epochs, history.held_out])[history.held_out > 0]
    return np.array([[run.epoch, run.fit.metrics.losses.held_out_log_loss]], float)


def _compared_losses(
    frame: Frame, inputs: PanelInput, width: float, height: float, theme: Theme
) -> Scene:
    """Plot all runs as log loss by epoch, because their objectives and steps differ."""
    options = inputs.view_state.loss
    runs = [(index, run) for index, run in enumerate(frame.runs) if run.fit]
    # The axis extends past the lines, to leave room for their values and, if they fit, names.
    letter_width = LETTER_WIDTH * theme.small_size / width
    has_test_set = any(run.problem.held_out_objective for _, run in runs)
    digits = 18 if has_test_set else 9
    named_width = (max(map(len, frame.titles)) + digits) * letter_width
    has_names = named_width <= 0.55
    room = named_width if has_names else min(digits * letter_width, 0.5)
    last_epoch = max(frame.epoch, *(run.loss_history.epochs[-1] for _, run in runs))
    right = round_up(max(last_epoch / (1 - room), 1), FINE)
    if not inputs.is_live and last_epoch:
        right = FIGURE_MARGIN * last_epoch
    # A run that has diverged must not flatten the others.
    held_out = {index: _held_out_log_losses(run) for index, run in runs}
    trained = (run.loss_history.log_losses for _, run in runs)
    losses = np.concatenate([*trained, *(line[:, 1] for line in held_out.values())])
    ceiling = 3 * max(run.loss_history.log_losses[0] for _, run in runs)
    bottom, top = _loss_range(losses.clip(max=ceiling), options)
    view = Viewport(-LEFT_MARGIN * right, right, bottom, top, width, height)
    vertical = replace(_loss_axis(view, options, theme), title=prose(_("log loss")))
    grid = [value for value, _ in vertical.ticks]
    items: Items = {"grid": horizontal_lines(view, grid, Stroke(theme.border, theme.hairline))}
    edit_steps = frame.edit_steps
    if len(edit_steps):
        edits = np.interp(edit_steps, frame.loss_history.steps, frame.loss_history.epochs)
        items["edits"] = _edit_marks(edits, view, theme)
    if frame.step < frame.last_step:
        items["cursor line"] = _cursor_line(frame.epoch, view, theme)
    for index, run in runs:
        history, colour = run.loss_history, theme.runs[index]
        line = _reduced(
            history.epochs, _loss_heights(history.log_losses, view, options), view, MERGED_BUCKETS
        )
        items[f"run {index}"] = Path(line, Stroke(colour, 0.75 * theme.main_line))
        if len(held_out[index]):
            epochs, heights = (
                held_out[index][:, 0],
                _loss_heights(held_out[index][:, 1], view, options),
            )
            line, stroke = (
                _reduced(epochs, heights, view, MERGED_BUCKETS),
                Stroke(colour, 0.6 * theme.main_line, True),
            )
            items[f"held out {index}"] = (
                Path(line, stroke)
                if len(line) > 1
                else Circles(line, theme.px(10), Stroke(colour, theme.thin_line))
            )
    legend = []
    for index, run in runs:
        now = number(run.fit.log_loss) if run.fit and not run.has_diverged else _("diverged")
        if (
            run.fit
            and (tested := run.fit.metrics.losses.held_out_log_loss)
            and not run.has_diverged
        ):
            now += (
                f" / {number(tested)}"
                if inputs.is_live
                else ", " + _("held out {loss}").format(loss=number(tested))
            )
        if not inputs.is_live:
            stroke = Stroke(theme.runs[index], theme.main_line)
            legend.append(LegendEntry(prose(f"{frame.titles[index]}: {now}"), stroke, is_line=True))
            continue
        is_named = has_names or theme.is_projected  # A page may have no other legend.
        items[f"value {index}"] = Label(
            (prose(f"{frame.titles[index]}:  {now}" if is_named else now),),
            (view.right, view.top),
            theme.small_size,
            theme.runs[index],
            (1, 0),
            (-theme.px(4), index * 1.1 * theme.small_size),
        )
    axes = x_axis(prose(_("epoch")), view, theme), vertical
    marks = items.get("edits")
    series = (Series(_(SERIES_TITLES["edits"]), marks),) if isinstance(marks, Lines) else ()
    words = _("all as log loss")
    if has_test_set:
        words = _("log loss: training / held out")
    elif len({(run.settings.l1, run.settings.l2, run.settings.degree) for _, run in runs}) > 1:
        words = _("training only: hold out points to judge")
    headline = prose(f"{words}{frame.step_suffix}")
    return Scene(view, items, axes, headline, tuple(legend), series)


def _describe(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    sentences = [
        _("The loss at step {step:,} is {loss}").format(
            step=fit.metrics.state.step, loss=number(fit.loss)
        )
    ]
    if len(frame.loss_history.losses):
        sentences.append(_("It began at {loss}").format(loss=number(frame.loss_history.losses[0])))
    if fit.held_out_loss is not None:
        sentences.append(_("The held-out loss is {loss}").format(loss=number(fit.held_out_loss)))
    for title, run in zip(frame.titles, frame.runs, strict=True):
        if frame.compared and run.fit:
            sentences.append(
                _("{run}: log loss {loss}").format(run=title, loss=number(run.fit.log_loss))
            )
            if (tested := run.fit.metrics.losses.held_out_log_loss) is not None:
                sentences[-1] += ", " + _("held out {loss}").format(loss=number(tested))
    return sentences


PANEL = PanelKind(
    N_("Loss"),
    loss_scene,
    place=Place.MIDDLE,
    about="The loss J at each step. Training tries to make it small. Click to go to a step.",
    describe=_describe,
    shows_compared=True,
    numbers=(Numbers.LOSS_HISTORY,),
    options=lambda state: state.loss,
    gestures=Gestures.SEEK_STEP,
)
