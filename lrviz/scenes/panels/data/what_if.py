"""The lines beside the model's own: kept boundaries, resamples and other classifiers."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.links import logit
from lrviz.core.model import LinearModel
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
from lrviz.scenes.drawing.spans import prose
from lrviz.scenes.drawing.theme import Colour, Theme, mix
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.fan import fan, fan_stroke
from lrviz.scenes.panels.data.model_layers import boundary_of, lines_of
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.projection import Projection
from lrviz.scenes.proportions import observed_groups
from lrviz.scenes.text.widths import ems
from lrviz.training.what_if.overlays import OVERLAYS, Overlay, Reference, overlays_for
from lrviz.training.what_if.refitting import fit_settings
from lrviz.training.what_if.resampling import Resamples

# More rings than this would hide the points.
MAX_RINGS = 300
# Labels avoid the points, unless there are so many that no place is free.
MAX_AVOIDED = 400
PLACES = 24
NEEDS_NUMBERS = "{} needs a plot with no category on it."


class Beside(NamedTuple):
    """Items to draw `below` and `above` the model's lines and the points, and their legend."""

    below: Items
    above: Items
    legend: list[LegendEntry]


def overlays_of(inputs: PanelInput) -> dict[str, Overlay]:
    """Return the chosen overlays. The window has only those that are ready."""
    names, frame = inputs.view_state.overlays, inputs.frame
    if inputs.is_live or frame is None:
        return {name: inputs.overlays[name] for name in names if name in inputs.overlays}
    return overlays_for(inputs.dataset, fit_settings(frame.settings), names)


def why_not_drawn(name: str, overlay: Overlay, projection: Projection) -> str | None:
    if isinstance(overlay, Reference) and projection.has_levels:
        return NEEDS_NUMBERS.format(f"The line of the {OVERLAYS[name].label}")
    return overlay if isinstance(overlay, str) else None


class _Labeller:
    """A writer of each line's name on that line, away from the points and from other names."""

    def __init__(self, plotted: LabelledData, view: Viewport, theme: Theme) -> None:
        self._view, self._theme, self.labels = view, theme, Items()
        has_few = len(plotted) <= MAX_AVOIDED
        self._points = view.to_pixels(positions(plotted)) if has_few else np.empty((0, 2))
        # The centre and the half size of each name so far.
        self._taken: list[tuple[Floats, Floats]] = []

    def add(self, words: str, lines: Items, colour: Colour) -> None:
        view, size = self._view, self._theme.body_size
        places = [_places(line) for line in lines.values() if isinstance(line, Lines | Path)]
        pixels = view.to_pixels(np.concatenate([np.empty((0, 2)), *places]))
        half, area = (
            size * np.array([ems(words) / 2 + 0.5, 0.9]),
            np.array([view.width, view.height]),
        )
        pixels = pixels[(abs(2 * pixels - area) <= area).all(axis=1)].clip(half, area - half)
        if not len(pixels):
            return
        x, y = (abs(pixels[:, None, axis] - self._points[:, axis]) < half[axis] for axis in (0, 1))
        # Of the free places, the highest is chosen, so that a name seldom jumps.
        cost = (x & y).sum(axis=1) + pixels[:, 1] / view.height
        for centre, other in self._taken:
            cost += MAX_AVOIDED * (abs(pixels - centre) < half + other).all(axis=1)
        self._taken.append((best := pixels[cost.argmin()], half))
        at = as_xy(view.from_pixels(best))
        label = Label((prose(words),), at, size, colour, background=self._theme.card)
        self.labels[f"name {len(self.labels)}"] = label


def _places(line: Lines | Path) -> Floats:
    if isinstance(line, Path):
        return line.points[:: len(line.points) // PLACES + 1]
    start, end = line.ends[:, :1], line.ends[:, -1:]
    return (start + np.linspace(0.02, 0.98, PLACES)[:, None] * (end - start)).reshape(-1, 2)


def _named(prefix: str, items: Items) -> Items:
    return {f"{prefix} {name}": item for name, item in items.items()}


@cache_latest
def _fan_items(model: LinearModel, resamples: bytes, *arguments: object) -> Items:
    stack = np.frombuffer(resamples).reshape(-1, *model.parameters.shape)
    return fan(model, stack, *arguments)  # type: ignore[arg-type]


def _support_rings(
    reference: Reference, plotted: LabelledData, stroke: Stroke, theme: Theme
) -> Items:
    ids = reference.support
    if ids is None or len(ids) > MAX_RINGS or observed_groups(plotted):
        return {}
    index, found = plotted.points.find(ids)
    size = theme.marker_size(len(plotted)) + theme.px(15)
    return {"support": Circles(positions(plotted)[index[found]], size, stroke)}


def lines_beside(inputs: PanelInput, view: Viewport, theme: Theme) -> Beside:
    view_state, dataset, projection = inputs.view_state, inputs.dataset, inputs.projection
    beside = Beside({}, {}, [])
    if not (view_state.ghosts or view_state.overlays):
        return beside
    below, above, legend = beside
    plotted = projection.points(dataset)
    labeller, overlays = _Labeller(plotted, view, theme), overlays_of(inputs)
    class_index = inputs.frame.class_index(view_state.slot) if inputs.frame else -1

    for name, overlay in overlays.items():
        if reason := why_not_drawn(name, overlay, projection):
            legend.append(LegendEntry(prose(reason)))
        elif isinstance(overlay, Resamples) and len(overlay.model.classes) == len(dataset.slots):
            fitted, count = overlay.fitted, len(overlay.parameters)
            cut = logit(inputs.frame.threshold) if inputs.frame else 0.0
            shown = plotted, projection, class_index, cut, view, theme
            below |= _fan_items(overlay.model, fitted.tobytes(), *shown)
            words = f"{count} resamples, {count - len(fitted)} with no fit"
            stroke = replace(fan_stroke(theme.accent, theme), width=theme.thin_line)
            legend.append(LegendEntry(prose(words), stroke, is_line=True))
        elif isinstance(overlay, Reference):
            label, model = OVERLAYS[name].label, projection.model(overlay.model)
            stroke = Stroke(theme.references[name], 0.8 * theme.main_line)
            lines = boundary_of(model, 0, stroke, view)
            below |= _named(name, lines)
            labeller.add(label, lines, stroke.colour)
            words = f"{label}: {overlay.remark}" if overlay.remark else label
            legend.append(LegendEntry(prose(words), stroke, is_line=True))
            if overlay.support is not None:
                thin = Stroke(stroke.colour, 0.5 * theme.main_line)
                for margin in (-1, 1):
                    edge = boundary_of(model, margin, replace(thin, dashed=True), view)
                    below |= _named(f"{name} margin {margin}", edge)
                rings = _support_rings(overlay, plotted, thin, theme)
                below |= rings
                words = f"{len(overlay.support):,} support vectors"
                legend.append(LegendEntry(prose(words), thin if rings else None))

    stroke = Stroke(mix(theme.card, theme.text, 0.62), theme.main_line, dashed=True)
    for number, ghost in enumerate(view_state.ghosts, 1):
        if model_kept := ghost.model(dataset):
            label = f"kept {number}" if len(view_state.ghosts) > 1 else "kept"
            lines = lines_of(model_kept, plotted, projection, class_index, stroke, view, theme)
            below |= _named(f"ghost {number}", lines)
            labeller.add(label, lines, theme.muted)
            legend.append(LegendEntry(prose(f"{label}: {ghost.label}"), stroke, is_line=True))
    above |= labeller.labels
    return beside
