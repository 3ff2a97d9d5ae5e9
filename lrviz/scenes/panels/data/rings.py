"""The rings around points: the misclassified ones, the next batch and the selected point."""

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.data.dataset import LabelledData
from lrviz.core.locale import _, ngettext
from lrviz.scenes.camera import positions
from lrviz.scenes.drawing.primitives import Circles, Items, LegendEntry, Stroke
from lrviz.scenes.drawing.spans import FIGURE_SPACE, prose
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data.annotations import held_out_style
from lrviz.scenes.panels.data.boundary import has_zero_weights
from lrviz.scenes.stacks import StackLayout
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit, misclassified_ids

# More rings than this would hide the points.
MAX_RINGS = 200
# More rings than this are smaller and fainter, and are left out where they would merge.
MANY_RINGS = 40
# In a crowd, the centres of two rings are at least this many diameters apart.
MIN_SPACING = 0.7


def selection_ring(dataset: LabelledData, point_id: int | None, theme: Theme) -> dict[str, Circles]:
    index, found = dataset.points.find(np.array([-1 if point_id is None else point_id]))
    if not found[0]:
        return {}
    size = 2.2 * theme.marker_size(len(dataset)) + theme.px(10)
    stroke = Stroke(theme.accent, theme.main_line, dashed=True)
    return {"selected": Circles(positions(dataset)[index], size, stroke)}


def _stable_sample(ids: Ints) -> Ints:
    """Return at most MAX_RINGS of the ids, chosen by a hash so that rings do not flicker."""
    if len(ids) <= MAX_RINGS:
        return ids
    return ids[np.argpartition(ids.astype(np.int64) * 2654435761 % 2**32, MAX_RINGS)[:MAX_RINGS]]


def _markers_of(
    ids: Ints, drawn: LabelledData, layout: StackLayout | None, theme: Theme
) -> tuple[Floats, Floats]:
    """Return the positions and sizes of at most MAX_RINGS markers that show these points."""
    index, found = drawn.points.find(ids if layout else np.sort(_stable_sample(ids)))
    if layout is None:
        return positions(drawn)[index[found]], np.full(found.sum(), theme.marker_size(len(drawn)))
    markers = np.flatnonzero(np.bincount(layout.stacks.marker_of_point[index[found]]))
    markers = np.sort(_stable_sample(markers))
    return layout.positions[markers], layout.sizes[markers]


def _rings(name: str, centres: Floats, sizes: Floats, stroke: Stroke) -> Items:
    # np.unique would import numpy.ma, which slows the launch.
    distinct = sorted(set(sizes.tolist())) or [1.0]
    return {
        f"{name} {index}" if index else name: Circles(centres[sizes == size], size, stroke)
        for index, size in enumerate(distinct)
    }


def _error_rings(centres: Floats, sizes: Floats, view: Viewport, theme: Theme) -> Items:
    is_crowd = len(centres) > MANY_RINGS
    x, y = view.to_pixels(centres).clip(-1e6, 1e6).T.astype(np.float32)  # Twice as fast.
    sizes = 1.35 * sizes + theme.px(3) if is_crowd else 1.5 * sizes + theme.px(4)
    spacing = MIN_SPACING if is_crowd else MIN_SPACING / 2
    is_close = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 < np.float32((spacing * sizes) ** 2)
    is_kept = [True] * len(x)
    rings, others = np.divmod(np.flatnonzero(is_close), len(x))
    is_earlier = others < rings
    for ring, other in zip(rings[is_earlier].tolist(), others[is_earlier].tolist(), strict=True):
        if is_kept[other]:
            is_kept[ring] = False
    if not is_crowd:
        return _rings("misclassified", centres[is_kept], sizes[is_kept], _thin(theme))
    # Small rings are among many points, where a faint one would be lost.
    strength = 0.65 if sizes.min() > theme.px(14) else 1
    stroke = Stroke(mix(theme.card, theme.text, strength), max(1.0, 0.8 * theme.scale))
    return _rings("misclassified", centres[is_kept], sizes[is_kept], stroke)


def _thin(theme: Theme) -> Stroke:
    return Stroke(theme.text, theme.thin_line)


def misclassified(count: int, width: int = 0, is_slice: bool = False) -> str:
    words = ngettext("{count} misclassified", "{count} misclassified", count)
    if is_slice:  # There a point may lie on the wrong side of the line and still be right.
        words = ngettext(
            "{count} misclassified by the whole model",
            "{count} misclassified by the whole model",
            count,
        )
    return words.format(count=f"{count:,}".rjust(width, FIGURE_SPACE))


def error_rings(
    frame: Frame,
    fit: Fit,
    drawn: LabelledData,
    layout: StackLayout | None,
    view: Viewport,
    theme: Theme,
) -> tuple[Items, list[LegendEntry]]:
    """Return rings round the misclassified points and the next batch, and their legend."""
    trained, items = frame.dataset, Items()
    width, is_slice = len(f"{trained.case_count:,}"), drawn.feature_count < trained.feature_count
    text = misclassified(sum(fit.error_counts), width, is_slice) + frame.step_suffix
    if frame.problem.held_out_objective and not theme.is_projected:
        count = fit.error_counts.held_out
        words = ngettext("{count:,} of them {style}", "{count:,} of them {style}", count)
        text += ", " + words.format(count=count, style=held_out_style(frame))
    if has_zero_weights(fit):  # Every point gets the same prediction, so rings would say nothing.
        legend = [LegendEntry(prose(text))]
    else:
        centres, sizes = _markers_of(misclassified_ids(fit), drawn, layout, theme)
        items |= _error_rings(centres, sizes, view, theme)
        drawn_count = sum(
            len(each.positions) for each in items.values() if isinstance(each, Circles)
        )
        is_partial = drawn_count < len(centres) or len(centres) > MANY_RINGS or fit.is_sampled
        if is_partial and not theme.is_projected:
            text += " " + _("(some ringed)")
        legend = [LegendEntry(prose(text), _thin(theme))]
    if fit.batch is not None:
        thick = Stroke(theme.accent, theme.main_line)
        centres, sizes = _markers_of(trained.points.ids[fit.batch], drawn, layout, theme)
        items |= _rings("batch", centres, 2.2 * sizes + theme.px(4), thick)
        name = _("next point") if len(fit.batch) == 1 else _("next batch")
        if len(fit.batch) > MAX_RINGS:
            name = _("next batch ({count} ringed)").format(count=MAX_RINGS)
        legend.append(LegendEntry(prose(name), thick))
    return items, legend
