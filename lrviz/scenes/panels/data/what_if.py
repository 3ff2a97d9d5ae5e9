"""The lines beside the model's own: kept boundaries, resamples and other classifiers."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.core.links import logit
from lrviz.core.locale import _, ngettext
from lrviz.scenes.camera import positions
from lrviz.scenes.drawing.primitives import (
    Circles,
    Items,
    Label,
    LegendEntry,
    Lines,
    Path,
    Stroke,
    as_xy,
)
from lrviz.scenes.drawing.spans import prose, shortened
from lrviz.scenes.drawing.theme import Colour, Theme, mix
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.fan import fan
from lrviz.scenes.panels.data.model_layers import boundary_of, lines_of
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.projection import Projection
from lrviz.scenes.proportions import observed_groups
from lrviz.scenes.text.coefficient_rows import without_title
from lrviz.scenes.text.widths import ems
from lrviz.training.analysis.further import tests_of
from lrviz.training.what_if.overlays import OVERLAYS, Overlay, Reference, overlays_for
from lrviz.training.what_if.refitting import fit_settings
from lrviz.training.what_if.resampling import ResampledFits

# More rings than this would hide the points.
MAX_RINGS = 300
# Labels avoid the points, unless there are so many that no place is free.
MAX_AVOIDED = 400
PLACES = 24
NEEDS_NUMBERS = "{} needs a plot with no category on it."
NO_FITS = (
    "None of the {} resamples has a fit, as each is separable or lacks a class or a level. "
    "Add a small L2 penalty."
)


class Beside(NamedTuple):
    """Items to draw `below` and `above` the model's lines and the points, and their legend."""

    below: Items
    above: Items
    legend: list[LegendEntry]


class _NamedLine(NamedTuple):
    name: str
    items: Items
    colour: Colour


def overlays_of(inputs: PanelInput) -> dict[str, Overlay]:
    """Return the chosen overlays. The window has only those that are ready."""
    names, frame = inputs.view_state.overlays, inputs.frame
    if inputs.is_live or frame is None:
        return {name: inputs.overlays[name] for name in names if name in inputs.overlays}
    return overlays_for(inputs.dataset, fit_settings(frame.settings), frame.feature_map, names)


def why_not_drawn(name: str, overlay: Overlay, projection: Projection) -> str | None:
    if isinstance(overlay, Reference) and projection.has_levels:
        return NEEDS_NUMBERS.format(f"The line of the {OVERLAYS[name].label}")
    if isinstance(overlay, ResampledFits) and not len(overlay.fitted):
        return NO_FITS.format(len(overlay.parameters))
    return overlay if isinstance(overlay, str) else None


def _names_on(
    named: list[_NamedLine], plotted: LabelledData, view: Viewport, theme: Theme
) -> Items:
    """Write each line's name on it, away from the points, the other lines and their names."""
    size, area, labels = theme.body_size, np.array([view.width, view.height]), Items()
    places = [view.to_pixels(_places(line.items)) for line in named]
    points = view.to_pixels(positions(plotted)) if len(plotted) <= MAX_AVOIDED else np.empty((0, 2))
    # The centre and the half size of each name so far.
    taken: list[tuple[Floats, Floats]] = []
    for index, ((words, _items, colour), own) in enumerate(zip(named, places, strict=True)):
        half = size * np.array([ems(words) / 2 + 0.5, 0.9])
        own = own[(abs(2 * own - area) <= area).all(axis=1)].clip(half, area - half)
        if not len(own):
            continue
        # Covering a point is twice as bad as covering a piece of another line.
        others = np.vstack([points, points, *places[:index], *places[index + 1 :]])
        x, y = (abs(own[:, None, axis] - others[:, axis]) < half[axis] for axis in (0, 1))
        # Of the free places, the lowest is chosen, so that a name seldom jumps.
        cost = (x & y).sum(axis=1) - own[:, 1] / view.height
        for centre, other in taken:
            cost[(abs(own - centre) < half + other).all(axis=1)] += len(others)
        taken.append((own[cost.argmin()], half))
        at = as_xy(view.from_pixels(taken[-1][0]))
        labels[f"name of {words}"] = Label((prose(words),), at, size, colour, background=theme.card)
    return labels


def _places(items: Items) -> Floats:
    """Return positions along all these lines."""
    places = [np.empty((0, 2))]
    for line in items.values():
        if isinstance(line, Path):
            places.append(line.points[:: len(line.points) // PLACES + 1])
        elif isinstance(line, Lines):
            start, end = line.ends[:, :1], line.ends[:, -1:]
            places += [*(start + np.linspace(0.02, 0.98, PLACES)[:, None] * (end - start))]
    return np.concatenate(places)


def _prefixed(prefix: str, items: Items) -> Items:
    return {f"{prefix} {name}": item for name, item in items.items()}


def _support_rings(
    reference: Reference, plotted: LabelledData, stroke: Stroke, theme: Theme
) -> Items:
    ids = reference.support
    if ids is None or len(ids) > MAX_RINGS or observed_groups(plotted):
        return {}
    index, found = plotted.points.find(ids)
    size = theme.marker_size(len(plotted)) + theme.px(15)
    return {"support": Circles(positions(plotted)[index[found]], size, stroke)}


def _add_fan(
    beside: Beside, fits: ResampledFits, inputs: PanelInput, view: Viewport, theme: Theme
) -> None:
    frame, projection, count = inputs.frame, inputs.projection, len(fits.parameters)
    if frame is None or len(fits.model.classes) != len(inputs.dataset.slots):
        return  # A class has just been added or removed.
    stack = fits.fitted / inputs.view_state.temperature_of(fits.model)
    plotted, index = projection.points(inputs.dataset), frame.class_index(inputs.view_state.slot)
    cut = logit(frame.threshold)
    lines = fan(fits.model, stack, plotted, projection, index, cut, view, theme)
    beside.below.update(lines)
    words = ngettext(
        "{count} resample, {failed} with no fit", "{count} resamples, {failed} with no fit", count
    ).format(count=count, failed=count - len(stack))
    colours = {each.stroke.colour for each in lines.values() if isinstance(each, Lines)}
    stroke = Stroke(colours.pop() if len(colours) == 1 else theme.muted, theme.thin_line)
    beside.legend.append(LegendEntry(prose(words), stroke, is_line=True))


def _add_reference(
    beside: Beside,
    name: str,
    reference: Reference,
    inputs: PanelInput,
    view: Viewport,
    theme: Theme,
) -> _NamedLine:
    label, model = _(OVERLAYS[name].label), inputs.projection.model(reference.model)
    stroke = Stroke(theme.references[name], 0.8 * theme.main_line)
    lines = boundary_of(model, 0, stroke, view)
    beside.below.update(_prefixed(name, lines))
    remark = _(reference.remark).format(epoch=reference.epoch)
    words = f"{label}: {remark}" if remark else label
    beside.legend.append(LegendEntry(prose(words), stroke, is_line=True))
    if reference.support is not None:
        thin = Stroke(stroke.colour, 0.5 * theme.main_line)
        for margin in (-1, 1):
            edge = boundary_of(model, margin, replace(thin, dashed=True), view)
            beside.below.update(_prefixed(f"{name} margin {margin}", edge))
        rings = _support_rings(reference, inputs.projection.points(inputs.dataset), thin, theme)
        beside.below.update(rings)
        words = ngettext(
            "{count:,} support vector", "{count:,} support vectors", len(reference.support)
        ).format(count=len(reference.support))
        beside.legend.append(LegendEntry(prose(words), thin if rings else None))
    return _NamedLine(label, lines, stroke.colour)


def _add_ghosts(
    beside: Beside, inputs: PanelInput, view: Viewport, theme: Theme
) -> Iterator[_NamedLine]:
    view_state, projection = inputs.view_state, inputs.projection
    plotted = projection.points(inputs.dataset)
    index = inputs.frame.class_index(view_state.slot) if inputs.frame else -1
    stroke = Stroke(mix(theme.card, theme.text, 0.72), theme.main_line, dashed=True)
    for number, ghost in enumerate(view_state.ghosts, 1):
        label = (
            _("kept {number}").format(number=number) if len(view_state.ghosts) > 1 else _("kept")
        )
        if (model := ghost.model(inputs.dataset)) is None:
            beside.legend.append(
                LegendEntry(prose(_("{line}: not for these features").format(line=label)))
            )
            continue
        lines = lines_of(
            view_state.pictured(model), plotted, projection, index, stroke, view, theme
        )
        beside.below.update(_prefixed(f"ghost {number}", lines))
        beside.legend.append(LegendEntry(prose(f"{label}: {ghost.label}"), stroke, is_line=True))
        yield _NamedLine(label, lines, theme.muted)


def _add_smaller_fit(
    beside: Beside, inputs: PanelInput, view: Viewport, theme: Theme
) -> Iterator[_NamedLine]:
    """Draw the fit without the terms of the first likelihood-ratio test."""
    frame, view_state = inputs.frame, inputs.view_state
    if not (frame and frame.fit and view_state.lr_tests):
        return
    tests = inputs.further.tests if inputs.is_live else tests_of(frame.problem, view_state.lr_tests)
    test, model = next(iter(tests), ""), frame.fit.model
    if isinstance(test, str) or test.parameters.shape != model.parameters.shape:
        return
    model = view_state.pictured(replace(model, parameters=test.parameters))
    projection, label = inputs.projection, without_title(test)
    plotted, index = projection.points(inputs.dataset), frame.class_index(view_state.slot)
    stroke = Stroke(theme.accent, theme.main_line, dashed=True)
    model = model.at_threshold(frame.threshold)
    lines = lines_of(model, plotted, projection, index, stroke, view, theme)
    if not any(not isinstance(each, Lines) or each.ends.size for each in lines.values()):
        beside.legend.append(LegendEntry(prose(_("{line}: no boundary here").format(line=label))))
        return
    beside.below.update(_prefixed("smaller fit", lines))
    beside.legend.append(LegendEntry(prose(label), stroke, is_line=True))
    yield _NamedLine(shortened(label, 24), lines, theme.accent)


def lines_beside(inputs: PanelInput, view: Viewport, theme: Theme) -> Beside:
    beside, named = Beside({}, {}, []), []
    if not inputs.view_state.has_other_lines:
        return beside
    for name, overlay in overlays_of(inputs).items():
        if why_not_drawn(name, overlay, inputs.projection):
            beside.legend.append(
                LegendEntry(prose(_("{line}: not drawn").format(line=_(OVERLAYS[name].label))))
            )
        elif isinstance(overlay, ResampledFits):
            _add_fan(beside, overlay, inputs, view, theme)
        elif isinstance(overlay, Reference):
            named.append(_add_reference(beside, name, overlay, inputs, view, theme))
    named += _add_ghosts(beside, inputs, view, theme)
    named += _add_smaller_fit(beside, inputs, view, theme)
    beside.above.update(_names_on(named, inputs.projection.points(inputs.dataset), view, theme))
    return beside
