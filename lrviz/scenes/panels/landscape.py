"""The landscape panel: contours of the loss over two parameters, and the optimizer's path."""

import numpy as np
from contourpy import contour_generator

from lrviz.core.arrays import Floats
from lrviz.core.caching import cache_latest
from lrviz.core.locale import N_, _
from lrviz.core.notation import in_words
from lrviz.scenes.descriptions import spoken_weights
from lrviz.scenes.drawing.axes import x_axis, y_axis
from lrviz.scenes.drawing.primitives import (
    Circles,
    HeatMap,
    Items,
    Label,
    Lines,
    Path,
    Polygon,
    Scene,
    Series,
    Stroke,
    as_xy,
    label_near,
    rectangle,
)
from lrviz.scenes.drawing.spans import SUBSCRIPTS, Text, named, number, phrase, prose, spoken
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.kind import Gestures, PanelInput, PanelKind, Place
from lrviz.scenes.text.names import (
    class_text,
    has_names,
    has_symbols,
    shown_terms,
    term_names_and_features,
)
from lrviz.scenes.text.text_grid import message_scene, waiting_scene
from lrviz.scenes.view_state import Chord, ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.loss_surface import (
    FINE,
    MAX_SURFACE_POINTS,
    LossSurface,
    ParameterPair,
    compute_surfaces,
    trajectory,
)
from lrviz.training.analysis.predictions import Fit
from lrviz.training.settings import CENTRE

LEVELS = np.linspace(0, 1, 10)[1:-1] ** 2.5
# The gradient arrow has its full length at this magnitude and above.
FULL_ARROW_GRADIENT = 0.25


def trainable_parameters(frame: Frame) -> list[int]:
    """Return the indices, in the flattened matrix, of the parameters that training changes."""
    size, columns = frame.state.parameters.size, frame.state.parameters.shape[1]
    return [index for index in range(size) if frame.settings.bias or (index + 1) % columns]


def parameter_title(frame: Frame, index: int) -> Text:
    rows, columns = frame.state.parameters.shape
    row, column = divmod(index, columns)
    is_bias = column == columns - 1
    if not (frame.fit and has_names(frame.dataset)):
        title = prose(in_words("b" if is_bias else f"w{column + 1}".translate(SUBSCRIPTS)))
    elif is_bias:
        title = prose(_("intercept"))
    else:
        names = term_names_and_features(frame.fit.model)
        title = phrase(_("weight of {name}"), name=named(names[column], names))
        term = frame.feature_map.terms[column]
        is_scaled = frame.feature_map.active and frame.settings.standardize != CENTRE
        if is_scaled and term.powers and not term.split():
            title = phrase(_("{weight} (per SD)"), weight=title)
    if rows == 1:
        return title
    return phrase(_("{weight} for {name}"), weight=title, name=class_text(frame.dataset, row))


def shown_pair(frame: Frame, view_state: ViewState) -> ParameterPair | None:
    """Return the parameters on the axes. If both belong to one class, it is the chosen class."""
    valid, pair = trainable_parameters(frame), view_state.pair
    if len(valid) < 2:
        return None
    if pair == ViewState.pair and view_state.axes is None and not has_symbols(frame.dataset):
        terms = shown_terms(frame.feature_map, view_state.projection_for(frame.dataset))
        pair = terms[0], terms[-1]
    if pair[0] == pair[1] or not set(pair) <= set(valid):
        pair = valid[0], valid[1]
    columns = frame.state.parameters.shape[1]
    if pair[0] // columns != pair[1] // columns:
        return pair
    first = frame.row_of(frame.class_index(view_state.slot)) * columns
    return first + pair[0] % columns, first + pair[1] % columns


# A web page draws each frame at several sizes and in both themes.
_latest_surfaces = cache_latest(compute_surfaces)


def shown_surfaces(inputs: PanelInput, per_objective: bool = False) -> tuple[LossSurface, ...]:
    """Return the surfaces to draw, or none if there are none yet."""
    frame, view_state = inputs.frame, inputs.view_state
    if not (frame and frame.fit and (pair := shown_pair(frame, view_state))):
        return ()
    if not inputs.is_live:
        return _latest_surfaces(frame, pair, FINE, view_state.landscape, per_objective)
    return tuple(each for each in inputs.surfaces if each.matches(frame, each.pair))


def without_surface(frame: Frame | None, width: float, height: float, theme: Theme) -> Scene:
    if frame and frame.fit and len(trainable_parameters(frame)) > 1:
        return Scene(Viewport(0, 1, 0, 1, width, height), {})  # The surface is being computed.
    if frame and frame.fit:
        sentence = _("This panel appears once there are two parameters.")
        return message_scene(sentence, width, height, theme)
    return waiting_scene(width, height, theme)


def surface_notes(inputs: PanelInput, frame: Frame) -> list[str]:
    sample = _("from {count:,} points").format(count=MAX_SURFACE_POINTS)
    applies = {
        _("other parameters held fixed"): len(trainable_parameters(frame)) > 2,
        frame.scaling: frame.feature_map.active,
        sample: len(frame.problem.training) > MAX_SURFACE_POINTS,
    }
    return [note for note, is_shown in applies.items() if is_shown and not inputs.is_plain]


def colour_values(grid: Floats) -> Floats:
    """Return places on the colour scale. Ranks spread the colours out over valleys and plateaus."""
    heights = (grid - grid.min()) / max(np.ptp(grid), 1e-300)
    ranks = np.sort(grid, axis=None).searchsorted(grid) / grid.size
    return (np.sqrt(heights) + ranks) / 2


def _contour_stroke(theme: Theme) -> Stroke:
    return Stroke(mix(theme.loss_scale[2], theme.text, 0.5), theme.hairline)


def _contour_items(surface: LossSurface, theme: Theme) -> tuple[Items, dict[float, Floats]]:
    """Return the shading and contours, and the vertices of each level that has a contour."""
    grid = surface.grid
    low, high = grid.min(), grid.max()
    items: Items = {"depth": HeatMap(colour_values(grid)[::-1], theme.loss_scale)}
    x, y = np.linspace(surface.low, surface.high, len(grid)).T
    generator = contour_generator(x, y, grid)
    levels = (low + LEVELS * (high - low)).tolist()
    traced = {level: [np.asarray(line) for line in generator.lines(level)] for level in levels}
    lines = [line for parts in traced.values() for line in parts]
    stroke = _contour_stroke(theme)
    items |= {f"contour {index}": Path(line, stroke) for index, line in enumerate(lines)}
    return items, {level: np.vstack(parts) for level, parts in traced.items() if parts}


def _contour_labels(
    contours: dict[float, Floats],
    path: Floats,
    optimum: Floats | None,
    view: Viewport,
    theme: Theme,
) -> Items:
    """Label each contour with its loss, at the highest free position if there is one."""
    if optimum is not None:
        label_margin = np.array([0, theme.px(22) * view.span[1] / view.height])
        path = np.vstack([path, optimum - label_margin, optimum + label_margin])
    items: Items = {}
    taken, clearance = view.to_pixels(path), np.array([theme.px(60), theme.px(22)])
    size = np.array([view.width, view.height])
    digits = next(
        (n for n in range(3, 8) if len({f"{v:.{n}g}" for v in contours}) == len(contours)), 8
    )
    for index, (level, line) in enumerate(contours.items()):
        pixels = view.to_pixels(line)
        is_inside = (abs(2 * pixels - size) < size - clearance).all(axis=1)
        is_clear = (abs(pixels[:, None] - taken) / clearance).max(axis=2).min(axis=1) > 1
        free = np.flatnonzero(is_inside & is_clear & (pixels[:, 1] < 0.7 * view.height))
        if len(free):
            best = free[pixels[free, 1].argmin()]
            taken, text = np.vstack([taken, pixels[best]]), prose(f"{level:.{digits}g}")
            items[f"height {index}"] = Label(
                (text,), as_xy(line[best]), theme.small_size, theme.text, background=theme.card
            )
    return items


def _gradient_arrow(here: Floats, gradient: Floats, view: Viewport, theme: Theme) -> Items:
    """Return an arrow along the negative gradient, which is shorter for a smaller gradient."""
    length = theme.px(46) * min(1.0, np.sqrt(np.abs(gradient).max() / FULL_ARROW_GRADIENT))
    if length < theme.px(12):
        return {}
    direction = -gradient / np.abs(gradient).max() * (view.width, -view.height) / view.span
    direction, start = direction / np.hypot(*direction), view.to_pixels(here)
    tip, barb = start + direction * length, np.array([-direction[1], direction[0]]) * theme.px(4)
    neck = tip - direction * theme.px(10)
    stroke = Stroke(theme.error, 0.7 * theme.main_line)
    head = view.from_pixels(np.array([tip, neck + barb, neck - barb]))
    return {
        "gradient": Lines(view.from_pixels(np.array([[start, neck]])), stroke),
        "gradient head": Polygon(head, theme.error, smooth=True),
    }


def _inset_box(landmarks: Floats, view: Viewport, theme: Theme) -> Floats:
    """Return the corners of the largest corner box that hides the fewest landmarks."""
    max_height, above_note = min(0.5, 0.42 * view.width / view.height), theme.px(26) / view.height
    low_height = min(max_height, 0.36)
    boxes = [
        view.from_unit(rectangle(left, bottom, width, height))
        for width, height in ((0.55, max_height), (0.55, low_height), (0.4, low_height))
        for bottom in (0.97 - height, above_note)
        for left in (0.02, 0.98 - width)
    ]
    clear = theme.px(10) * view.span / (view.width, view.height)

    def hidden_count(box: Floats) -> int:
        return ((box[0] - clear < landmarks) & (landmarks < box[2] + clear)).all(axis=1).sum()

    return min(boxes, key=hidden_count)


def _chord(
    surface: LossSurface, chord: Chord, path: Floats, view: Viewport, theme: Theme
) -> tuple[Lines, Items, str]:
    """Return the chord, an inset with the loss along it, and a note on convexity."""
    ends = np.array(chord)
    profile = surface.profile(ends)
    straight = np.linspace(profile[0], profile[-1], len(profile))
    is_convex = (profile <= straight * (1 + 1e-9) + 1e-12).all()
    cell = np.unravel_index(surface.grid.argmin(), surface.grid.shape)[::-1]
    lowest_cell = surface.low + (surface.high - surface.low) * cell / (len(surface.grid) - 1)
    landmarks = np.vstack([np.linspace(ends[0], ends[1], 50), path, *[path[-1], lowest_cell] * 20])
    box = _inset_box(landmarks, view, theme)
    heights = (profile - profile.min()) / max(np.ptp(profile), 1e-300)
    unit_curve = np.column_stack([np.linspace(0, 1, len(heights)), heights])
    # The plot leaves room on its left for the range of J, and below it for a title.
    size, pixel = theme.small_size, view.span / (view.width, view.height)
    extremes = [f"{value:.3g}" for value in (profile.min(), profile.max())]
    margins = np.array([(0.62 * max(map(len, extremes)) + 0.7, 1.7), (-0.4, -0.8)]) * size * pixel
    low, high = box[[0, 2]] + margins
    has_axes = ((high - low) / pixel > size).all()
    if not has_axes:
        low, high = box[0] + (box[2] - box[0]) * np.array([[0.08], [0.92]])
    curve = low + (high - low) * unit_curve
    dashed = Stroke(theme.text, theme.thin_line, dashed=True)
    items: Items = {
        "inset": Polygon(box, theme.card),
        "inset frame": Path(box, Stroke(theme.muted, theme.hairline)),
        "profile": Path(curve, Stroke(theme.accent, 0.7 * theme.main_line)),
        "profile chord": Lines(curve[None, [0, -1]], dashed),
    }
    if has_axes:
        corners = np.array([(low[0], high[1]), low, (high[0], low[1])])
        items["inset axes"] = Path(corners, Stroke(theme.muted, theme.hairline))
        for key, words, y in zip(("low", "high"), extremes, (low[1], high[1]), strict=True):
            at, offset = (low[0], y), (-0.3 * size, 0)
            items[f"inset {key}"] = Label((prose(words),), at, size, theme.muted, (1, 0.5), offset)
        title, room = (
            (prose(_("J along the chord")),),
            (box[2, 0] - box[0, 0]) / pixel[0] - 0.4 * size,
        )
        below = box[[0, 2], 0].mean(), box[0, 1]
        items["inset title"] = Label(title, below, size, theme.muted, (0.5, 1), max_width=room)
    convexity = _("stays under the chord") if is_convex else _("over the chord: not convex")
    change = _("J {first:.3g} to {last:.3g}").format(first=profile[0], last=profile[-1])
    return Lines(ends[None], dashed), items, f"{change}, {convexity}"


def _note(words: str, view: Viewport, theme: Theme) -> Label:
    return Label(
        (prose(words),),
        (view.left, view.bottom),
        theme.small_size,
        theme.muted,
        (0, 1),
        (theme.px(6), -theme.px(3)),
        background=theme.card,
        max_width=view.width - theme.px(12),
    )


def _scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    frame, surfaces, chord = inputs.frame, shown_surfaces(inputs), inputs.view_state.chord
    if not (frame and frame.fit and surfaces):
        return without_surface(frame, width, height, theme)
    surface = surfaces[0]
    view = Viewport(*surface.extent, width, height)
    path = trajectory(frame, surface.pair)
    items, contours = _contour_items(surface, theme)
    on_top, notes = Items(), []
    if chord:
        items["chord"], on_top, convexity = _chord(surface, chord, path, view, theme)
        notes.append(convexity)
    else:  # A chord and its profile would overlap the contour labels.
        items |= _contour_labels(contours, path, surface.optimum, view, theme)
        notes += surface_notes(inputs, frame)
    if notes:
        items["note"] = _note("; ".join(notes), view, theme)
    if (best := surface.optimum) is not None:
        ring = Stroke(theme.text, 0.6 * theme.main_line)
        items["optimum"] = Circles(best[None], theme.px(14), ring)
        rise = theme.px(12) if path[0, 1] <= best[1] else -theme.px(12)  # Away from the start.
        on_top["optimum label"] = label_near(_("optimum"), as_xy(best), rise, theme)
    compared = []
    for place, other in enumerate(frame.compared, 1):
        if other.shares_coordinates(frame):
            other_path = trajectory(other, surface.pair)
            stroke = Stroke(theme.runs[place], 0.6 * theme.main_line)
            items[f"run {place}"] = Path(other_path, stroke)
            items[f"run {place} here"] = Circles(other_path[-1:], theme.px(6), stroke, filled=True)
            compared.append(Series(frame.titles[place], stroke))
    stroke = Stroke(theme.runs[0], 0.8 * theme.main_line)
    items["path"] = Path(path, stroke)
    items |= _gradient_arrow(path[-1], frame.fit.gradient.ravel()[list(surface.pair)], view, theme)
    items["here"] = Circles(path[-1:], theme.px(7), stroke, filled=True)

    series = [Series(_("equal loss"), _contour_stroke(theme))] if contours else []
    series.append(Series(frame.titles[0] if frame.compared else _("path taken"), stroke))
    if isinstance(head := items.get("gradient head"), Polygon):
        series.append(Series(_("−gradient"), head))
    x_title, y_title = (parameter_title(frame, index) for index in surface.pair)
    axes = x_axis(x_title, view, theme), y_axis(y_title, view, theme, gap=30)
    return Scene(view, items | on_top, axes, series=(*series, *compared))


def _describe(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    axes = _(" and ").join(spoken(axis.title) for axis in scene.axes or ())
    return [
        _("The loss over {axes} is now {loss}").format(axes=axes, loss=number(fit.loss)),
        *spoken_weights(fit),
    ]


PANEL = PanelKind(
    N_("Loss landscape"),
    _scene,
    place=Place.LANDSCAPE_TAB,
    about="Contours of the loss over two parameters, with the path that training has taken.",
    describe=_describe,
    shows_compared=True,
    tab_label=N_("Landscape"),
    hint="Click the landscape to start from there, or drag across it for a chord. Z enlarges.",
    options=lambda state: state.chord,
    gestures=Gestures.RESTART_OR_DRAW_CHORD,
    shows_loss_surface=True,
)
