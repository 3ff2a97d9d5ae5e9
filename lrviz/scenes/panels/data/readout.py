"""The label that shows the scores and probabilities under the pointer."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.caching import cache_latest
from lrviz.core.data.dataset import LabelledData
from lrviz.core.families import BINARY
from lrviz.core.locale import _, ngettext
from lrviz.core.model import LinearModel
from lrviz.scenes.camera import positions
from lrviz.scenes.drawing.primitives import Label, as_xy
from lrviz.scenes.drawing.spans import FIGURE_SPACE, Text, exact, formula, formula_number, prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.projection import Projection
from lrviz.scenes.proportions import observed_groups
from lrviz.scenes.text.abbreviations import short_name
from lrviz.scenes.text.names import assignments, has_names
from lrviz.scenes.view_state import ViewState

Pair = tuple[float, float]
MAX_LISTED_CLASSES = 4
CORNERS = ((0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0))
# The readout's approximate width and line height, in multiples of the text size.
BINARY_EMS, OTHER_EMS, LINE_EMS = 13, 20, 1.45
LONGEST_EMS = 28
POINTS_COUNTED = 20_000


def point_text(pointer: Floats, dataset: LabelledData, projection: Projection) -> Text:
    if has_names(dataset):
        return assignments(dataset, projection.features, pointer.tolist())
    if len(pointer) == 1:
        return formula(f"𝑥_{{1}} = {exact(pointer[0])}")
    return formula(f"𝐱 = ({', '.join(map(exact, pointer))})")


def _about_position(pointer: Floats, dataset: LabelledData, projection: Projection) -> list[Text]:
    """Say which case the numbers are for, and what was observed there."""
    lines = [point_text(pointer, dataset, projection)]
    if projection.held:
        is_on_slice = (pointer == projection.fixed_values)[projection.held].all()
        lines.append(
            prose(_("on the slice") if is_on_slice else _("with this point's other features"))
        )
    if groups := observed_groups(projection.points(dataset)):
        for counts in groups.counts[
            (groups.features == pointer[list(projection.features)]).all(axis=1)
        ]:
            total = counts.sum()
            words = ngettext("observed: {total:,.0f} case", "observed: {total:,.0f} cases", total)
            if len(counts) == 2:
                words = ngettext(
                    "observed: {count:,.0f} of {total:,.0f} case",
                    "observed: {count:,.0f} of {total:,.0f} cases",
                    total,
                )
            lines.append(prose(words.format(count=counts[-1], total=total)))
    return lines


def _count_near(corner: Pair, cover: Pair, points: Floats, view: Viewport) -> int:
    """Count the points within `cover` pixels of the corner."""
    centre = view.from_pixels(np.multiply(corner, (view.width, view.height)))
    reach = np.abs(view.span) * cover / (view.width, view.height)
    # A column at a time is many times faster than both at once.
    in_x, in_y = (abs(points[:, axis] - centre[axis]) <= reach[axis] for axis in (0, 1))
    return int(np.count_nonzero(in_x & in_y))


@cache_latest
def _empty_corners(dataset: LabelledData, cover: Pair, view: Viewport) -> list[Pair]:
    stride = 1 + len(dataset) // POINTS_COUNTED
    sample = np.asfortranarray(positions(dataset)[::stride])
    return [corner for corner in CORNERS if not _count_near(corner, cover, sample, view)]


def _short_form(model: LinearModel, about: list[Text], z: Floats, p: Floats) -> tuple[Text, ...]:
    """Return the main values, the most important first."""
    classes = [1] if model.family is BINARY else np.argsort(-p, kind="stable")[:2].tolist()
    parts = [
        formula(f"𝑝 = {formula_number(p[index])}")
        + prose(f" {short_name(model.classes[index], model.classes, 16)}")
        for index in classes
    ]
    if model.family is BINARY:
        parts.append(formula(f"𝑧 = {formula_number(z[0, 0])}"))
    return *parts, *about


def readout(
    model: LinearModel,
    view_state: ViewState,
    pointer: Floats,
    dataset: LabelledData,
    view: Viewport,
    theme: Theme,
) -> Label | tuple[Text, ...]:
    """Return a label for a corner that is free of points and of the pointer.

    If there is no such corner, return a few phrases to show outside the plot.
    """
    z, projection = model.scores(pointer[None]), view_state.projection_for(dataset)
    p = model.family.raw_probabilities(z / view_state.temperature_of(model))[:, 0]
    about = _about_position(pointer, dataset, projection)
    lines = [*about]
    if model.family is BINARY:
        lines.append(formula(f"𝑧 = {formula_number(z[0, 0])}"))
    shown = sorted(np.argsort(-p, kind="stable")[:MAX_LISTED_CLASSES])
    for index in shown:
        score = ""
        if model.family is not BINARY:
            score = f"𝑧 = {formula_number(z[index, 0]).rjust(8, FIGURE_SPACE)}   "
        numbers = formula(f"{score}𝑝 = {formula_number(p[index])}")
        lines.append(numbers + prose(f"  {short_name(model.classes[index], model.classes, 20)}"))

    position = projection.to_plot(pointer)
    height = position[1] if projection.has_two_axes else (view.top + view.bottom) / 2
    here = np.array([[position[0], height]])
    inset, size = theme.px(12), theme.px(16)
    ems = BINARY_EMS if model.family is BINARY and not has_names(dataset) else OTHER_EMS
    cover = size * ems + 2 * inset, size * LINE_EMS * len(lines) + 2 * inset
    padded_cover = cover[0] + 3 * inset, cover[1] + 3 * inset
    corners = _empty_corners(projection.points(dataset), cover, view)
    corner = next(
        (each for each in corners if not _count_near(each, padded_cover, here, view)), None
    )
    if corner is None:
        return _short_form(model, about, z, p)
    return Label(
        tuple(lines),
        as_xy(view.from_pixels(np.multiply(corner, (view.width, view.height)))),
        size,
        theme.text,
        anchor=corner,
        offset=as_xy(inset * (1 - 2 * np.array(corner))),
        background=theme.card,
        max_width=min(view.width - 2 * inset, LONGEST_EMS * size),
    )
