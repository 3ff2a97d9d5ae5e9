"""The sigmoid panel: every point at its z, for one class against the rest."""

from dataclasses import replace

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.families import BINARY, OVR
from lrviz.core.links import logit, sigmoid
from lrviz.core.locale import N_, _
from lrviz.core.model import LinearModel
from lrviz.scenes.drawing.axes import PROBABILITY_TICKS, x_axis
from lrviz.scenes.drawing.primitives import (
    Axis,
    Circles,
    Items,
    Label,
    Lines,
    Markers,
    Path,
    Polygon,
    Scene,
    Series,
    Stroke,
    class_series,
    horizontal_lines,
    vertical_line,
)
from lrviz.scenes.drawing.spans import (
    FIGURE_SPACE,
    Text,
    as_string,
    exact,
    formula,
    number,
    phrase,
    prose,
    spoken,
)
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.ticks import FINE, round_up
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.kind import Gestures, PanelInput, PanelKind, Place
from lrviz.scenes.panels.sigmoid.modes import mode_scene
from lrviz.scenes.panels.sigmoid.other_axes import MAX_MARKERS
from lrviz.scenes.stacks import SCALES, StackLayout, find_stacks, lay_out, numbered
from lrviz.scenes.text.names import class_text
from lrviz.scenes.text.widths import ems
from lrviz.scenes.view_state import SIGMOID_MODES, ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

MIN_HALF_WIDTH = 6.0
BINS = 60
# With more distinct markers than this, the rug shows identical points well enough.
MAX_STACKS = 30
# For counts, as a fraction of the height.
LARGEST_MARKER = 0.2
ABOVE_OR_BELOW = np.array([(0, -1), (0, 1)])
BAR_HEIGHT = 0.42
HEADLINES = {
    "binary": "𝑦\u0302 = 𝜎(𝑧),  𝑧 = 𝐰^{T}𝐱 + 𝑏",
    "ovr": "𝑦\u0302_{𝑘} = 𝜎(𝑧_{𝑘}),  𝑧_{𝑘} = 𝐰_{𝑘}^{T}𝐱 + 𝑏_{𝑘}",
    "softmax": "𝑃(𝑘|𝐱) = 𝜎(𝑧_{𝑘} − ln Σ_{𝑗≠𝑘} exp 𝑧_{𝑗})",
}


def _on_sigmoid(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    frame = inputs.frame
    if frame is None or frame.fit is None:
        view = _view(MIN_HALF_WIDTH, width, height)
        axes = x_axis(formula("𝑧"), view, theme), Axis((), PROBABILITY_TICKS)
        headline = formula(HEADLINES["binary"])
        return Scene(view, _backdrop(view, theme), axes, headline, y_title=_("probability"))

    dataset, family = frame.fit.plotted_points.dataset, frame.fit.model.family
    index = frame.class_index(inputs.view_state.slot)
    z, is_positive = frame.fit.plotted_points.log_odds(index), dataset.labels == index
    farthest = 1.03 * float(abs(z).max())
    # The previous half-width of the x axis is kept, unless it is too small or far too large.
    half_width = max(inputs.previous_view.right if inputs.previous_view else 0, MIN_HALF_WIDTH)
    if not half_width / 2.5 <= farthest <= half_width:
        half_width = MIN_HALF_WIDTH
        if farthest > MIN_HALF_WIDTH:
            half_width = round_up(max(farthest, 10), FINE)
    is_counted = dataset.points.counts is not None and len(z) <= MAX_MARKERS
    largest = min(SCALES[-1] * 0.85 * theme.marker_size(len(z)), LARGEST_MARKER * height)
    view = _view(half_width, width, height, 0.7 * largest * is_counted)

    items = _backdrop(view, theme, frame.threshold)
    name = class_text(dataset, index)
    rest = class_text(dataset, 1 - index) if len(dataset.slots) == 2 else prose(_("the rest"))
    # With several classes the largest score decides, so 0.5 is only a reference line.
    half = (
        prose(_("threshold {threshold}").format(threshold=f"{frame.threshold:g}"))
        if family is BINARY
        else formula("𝑝 = 0.5")
    )
    captions = _captions(name, rest, half, frame.threshold, view, theme, largest / 2 * is_counted)
    if is_counted:
        series = class_series(dataset)
        # On the curve, a row's successes would hide its failures.
        at_labels = np.column_stack([z, is_positive])
        stacks = find_stacks(at_labels, dataset.points.slots, dataset.points.counts)
        assert stacks
        layout = lay_out(stacks, largest / SCALES[-1], view, dataset.points.ids)
        if len(stacks.counts) <= MAX_STACKS:
            occupied = _occupied(captions, frame.threshold, view)
            layout = numbered(
                _without_crowded_counts(layout, view), view, theme, occupied, ABOVE_OR_BELOW
            )
        items |= layout.items
    elif len(z) <= MAX_MARKERS:
        series = class_series(dataset)
        on_curve = np.column_stack([z, sigmoid(z)])
        items |= _rug(z, is_positive, dataset.points.slots, view, theme)
        size = 0.85 * theme.marker_size(len(z))
        stacks = find_stacks(on_curve, dataset.points.slots) if z.any() else None
        if stacks and len(stacks.counts) <= MAX_STACKS:
            size = 0.85 * theme.marker_size(len(stacks.counts))
            layout = lay_out(stacks, size, view, dataset.points.ids)
            items |= numbered(layout, view, theme, _occupied(captions, frame.threshold, view)).items
        else:
            items["points"] = Markers(on_curve, dataset.points.slots, size, ids=dataset.points.ids)
    else:
        other = theme.classes[dataset.slots[1 - index]] if len(dataset.slots) == 2 else theme.muted
        colours = theme.classes[dataset.slots[index]], other
        positives, negatives = _histograms(z, is_positive, dataset.points.counts, colours, view)
        items = {"positives": positives, "negatives": negatives, **items}
        series = Series(as_string(name), positives), Series(as_string(rest), negatives)
    current = frame.point_of(inputs.marked)
    if current is None and frame.fit.batch is not None and len(frame.fit.batch) == 1:
        current = frame.fit.batch[0]
    if current is not None:
        point_z = float(family.log_odds(frame.fit.scores_of([current]), index)[0])
        items |= _error_bar(point_z, float(frame.dataset.labels[current] == index), view, theme)
        captions = {key: replace(each, background=theme.card) for key, each in captions.items()}
    items |= captions

    if family is BINARY:
        title = formula("𝑧")
    else:
        score = formula("𝑧_{𝑘}") if family is OVR else prose(_("log-odds"))
        title = phrase(_("{score} of {name} against the rest"), score=score, name=name)
    if frame.fit.is_sampled:
        title += prose(", " + _("a sample of {count:,}").format(count=len(z)))
    elif is_counted:
        title += prose(", " + _("markers sized by cases"))
    elif len(z) > MAX_MARKERS:
        title += prose(", " + _("histograms scaled per class"))
    axes = x_axis(title, view, theme), Axis((), PROBABILITY_TICKS)
    headline = formula(_headline(frame.fit.model))
    return Scene(view, items, axes, headline, series=series, y_title=_("probability"))


def _headline(model: LinearModel) -> str:
    headline = HEADLINES[model.family.name]
    return headline if model.feature_map.degree == 1 else headline.replace("}𝐱 +", "}𝜙(𝐱) +")


def _view(half_width: float, width: float, height: float, margin: float = 0) -> Viewport:
    """Return a view with at least `margin` pixels below 0 and above 1."""
    beyond = max(0.12, margin / (height - 2 * margin) if margin else 0)
    return Viewport(-half_width, half_width, -beyond, 1 + beyond, width, height)


def _backdrop(view: Viewport, theme: Theme, threshold: float = 0.5) -> Items:
    bend = min(view.right, 8.0)
    z = np.concatenate([[view.left], np.linspace(-bend, bend, 49), [view.right]])
    dashed = Stroke(theme.muted, theme.hairline, dashed=True)
    stroke = Stroke(theme.text, 0.8 * theme.main_line)
    return {
        "grid": horizontal_lines(view, [0, 1], Stroke(theme.border, theme.hairline)),
        "threshold": horizontal_lines(view, [threshold], dashed),
        "zero": vertical_line(view, logit(threshold), dashed),
        "sigmoid": Path(np.column_stack([z, sigmoid(z)]), stroke),
    }


def _meaning(y: int, name: Text) -> Text:
    return formula(f"𝑦 = {y}") + (() if as_string(name) == str(y) else prose(": ") + name)


def _captions(
    name: Text, rest: Text, half: Text, threshold: float, view: Viewport, theme: Theme, gap: float
) -> dict[str, Label]:
    """Return the labels, placed in the corners that the curve leaves empty.

    Those of the classes stay `gap` pixels from their lines.
    """
    inset, size, room = theme.px(6), theme.small_size, view.width * 0.42

    def caption(text: Text, x: float, y: float, anchor: tuple[float, float]) -> Label:
        drop = max(inset / 3, gap - size / 4 if y in (0, 1) else 0)
        offset = (inset * (1 - 2 * anchor[0]), drop * (1 - 2 * anchor[1]))
        is_crossed = y in (0, 1) and abs(y - threshold) < 0.28
        background = theme.card if is_crossed else None
        return Label((text,), (x, y), size, theme.muted, anchor, offset, 0, background, room)

    return {
        "positive": caption(_meaning(1, name), view.left, 1, (0, 0)),
        "negative": caption(_meaning(0, rest), view.right, 0, (1, 1)),
        "half": caption(half, view.left, min(threshold, 0.72), (0, 1 if threshold < 0.35 else 0)),
    }


def _occupied(captions: dict[str, Label], threshold: float, view: Viewport) -> Floats:
    """Return boxes that cover the dashed lines, the captions and the curve, for `numbered`."""
    cross = view.to_pixels(np.array([logit(threshold), threshold]))
    boxes = [(cross, reach) for reach in np.diag([view.width, view.height])]
    for label in captions.values():
        width = min(ems(as_string(label.lines[0])) * label.size, label.max_width)
        half = np.array([width, 1.2 * label.size]) / 2
        at = view.to_pixels(np.array(label.at)) + label.offset
        boxes.append((at + half * (1 - 2 * np.array(label.anchor)), half))
    z = np.linspace(-4, 4, 41)
    curve = view.to_pixels(np.column_stack([z, sigmoid(z)]))
    pieces = np.stack([curve[1:] + curve[:-1], abs(curve[1:] - curve[:-1])], axis=1) / 2
    return np.concatenate([boxes, pieces])


def _without_crowded_counts(layout: StackLayout, view: Viewport) -> StackLayout:
    """Drop the counts of markers that overlap, as it would not be clear whose number is whose."""
    pixels = view.to_pixels(layout.positions) @ (1, 1j)
    overlaps = abs(pixels[:, None] - pixels) < 0.4 * (layout.sizes[:, None] + layout.sizes)
    counts = np.where(overlaps.sum(axis=1) == 1, layout.stacks.counts, 0)
    return layout._replace(stacks=replace(layout.stacks, counts=counts))


def _rug(z: Floats, is_positive: Flags, slots: Ints, view: Viewport, theme: Theme) -> Items:
    """Return a tick for each point at the height of its label, which is its target."""
    ends = np.empty((len(z), 2, 2))
    ends[..., 0] = z[:, None]
    ends[..., 1] = np.where(is_positive[:, None], (1.0, view.top), (0.0, view.bottom))
    return {
        f"labels {slot}": Lines(ends[slots == slot], Stroke(theme.classes[slot], theme.hairline))
        for slot in np.flatnonzero(np.bincount(slots))
    }


def _histograms(
    z: Floats, is_positive: Flags, cases: Ints | None, colours: tuple[str, str], view: Viewport
) -> tuple[Polygon, Polygon]:
    """Return histograms of the positives, downward from 1, and of the rest, upward from 0.

    Each has its own scale, so that a rare class can be seen.
    """
    bins = ((z - view.left) * (BINS / view.span[0])).astype(np.intp)
    counts = np.bincount(bins + BINS * is_positive, cases, 2 * BINS).reshape(2, BINS)
    heights = BAR_HEIGHT * counts / np.maximum(counts.max(axis=1, keepdims=True), 1)
    bars = np.pad(heights.repeat(2, axis=1), ((0, 0), (1, 1)))
    edges = np.linspace(view.left, view.right, BINS + 1).repeat(2)
    return (
        Polygon(np.column_stack([edges, 1 - bars[1]]), colours[0], opacity=0.55),
        Polygon(np.column_stack([edges, bars[0]]), colours[1], opacity=0.55),
    )


def _error_bar(z: float, y: float, view: Viewport, theme: Theme) -> Items:
    predicted = float(sigmoid(np.array(z)))
    stroke = Stroke(theme.accent, theme.main_line)
    error = number(predicted - y).rjust(7, FIGURE_SPACE)
    return {
        "error": Lines(np.array([[(z, y), (z, predicted)]]), stroke),
        "current": Circles(np.array([[z, predicted]]), theme.px(16), stroke),
        "error label": Label(
            (prose(_("error {error}").format(error=error)),),
            (view.right, 0.5),
            theme.small_size,
            theme.accent,
            anchor=(1, 1),
            offset=(-theme.px(6), -theme.px(4)),
            background=theme.card,
        ),
    }


def _panel_scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    usual, mode = _on_sigmoid(inputs, width, height, theme), inputs.view_state.sigmoid_mode
    if inputs.view_state.error_hidden:
        items = {key: item for key, item in usual.items.items() if not key.startswith("error")}
        usual = replace(usual, items=items)
    if mode == "probability":
        return usual
    scene = mode_scene(usual, inputs, theme)
    return replace(scene, title=_(SIGMOID_MODES[mode]), y_title=_(SIGMOID_MODES[mode]))


def _describe(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    index, family = frame.class_index(view_state.slot), fit.model.family
    z, name = fit.plotted_points.log_odds(index), frame.dataset.classes[index]
    sentences = [
        _("The log-odds of {name} run from {low} to {high}").format(
            name=name, low=number(z.min()), high=number(z.max())
        )
    ]
    if (point := frame.point_of(view_state.selected)) is not None:
        scores = fit.scores_of([point])
        odds, p = family.log_odds(scores, index)[0], family.raw_probabilities(scores)[index, 0]
        words = _("The selected point has log-odds {z} and probability {p}")
        sentences.append(words.format(z=number(odds), p=number(p)))
    if frame.is_binary:
        sentences.append(_("The threshold is {threshold}").format(threshold=exact(frame.threshold)))
    return [*sentences, spoken(scene.headline)]


PANEL = PanelKind(
    N_("Sigmoid"),
    _panel_scene,
    place=Place.TOP,
    about="The sigmoid turns each point's score z into a probability.",
    describe=_describe,
    options=lambda state: (state.slot, state.sigmoid_mode, state.error_hidden),
    gestures=Gestures.SELECT_POINT_OR_DRAG_THRESHOLD,
    threshold_slider="when enlarged",
)
