"""The model in a plot of the probability: a curve for each level, and confidence bands."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.core.links import sigmoid
from lrviz.core.model import LinearModel
from lrviz.scenes.camera import DODGE_WIDTH, curve_count, row_heights, x_positions
from lrviz.scenes.drawing.primitives import (
    Items,
    LegendEntry,
    Lines,
    Path,
    Polygon,
    Stroke,
    horizontal_lines,
)
from lrviz.scenes.drawing.spans import prose
from lrviz.scenes.drawing.theme import Colour, Theme, mix
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.projection import Projection
from lrviz.scenes.proportions import observed_groups
from lrviz.scenes.text.abbreviations import short_name
from lrviz.scenes.text.names import NAME_LENGTH
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.inference import Inference
from lrviz.training.analysis.predictions import Fit
from lrviz.training.analysis.profile import Z_95

CURVE_POINTS = 160
BAND_POINTS = 60
BAND_OPACITY = 0.18
# Of the bar drawn for one level. It is under a half, to leave a gap between two bars.
HALF_BAR_WIDTH = 0.42 * DODGE_WIDTH


def series_of(
    plotted: LabelledData, class_index: int, theme: Theme
) -> list[tuple[int, int, Colour]]:
    """Return the level, the class and the colour of each curve.

    With a curve for each level, only the class at `class_index` is drawn.
    """
    if (count := curve_count(plotted)) > 1:
        return [(level, class_index, theme.levels[level]) for level in range(count)]
    classes = [1] if len(plotted.slots) == 2 else range(len(plotted.slots))
    return [(0, index, theme.classes[plotted.slots[index]]) for index in classes]


def along(
    plotted: LabelledData, projection: Projection, level: int, view: Viewport, count: int
) -> tuple[Floats, Floats]:
    """Return positions along the x axis for one level, and all the features there."""
    category = plotted.schema.category(0)
    x = (
        np.arange(len(category.levels), dtype=float)
        if category
        else np.linspace(view.left, view.right, count)
    )
    X = projection.to_features(x[:, None])
    if projection.split is not None:
        X[:, projection.split] = level
    return x_positions(plotted, X[:, projection.features]), X


def dashes(points: Floats, plotted: LabelledData) -> Floats:
    """Return the ends, (count, 2, 2), of a dash at each point on a categorical axis."""
    half = np.array([HALF_BAR_WIDTH / curve_count(plotted), 0])
    return np.stack([points - half, points + half], axis=-2).reshape(-1, 2, 2)


def level_curves(
    model: LinearModel,
    plotted: LabelledData,
    projection: Projection,
    class_index: int,
    view: Viewport,
    theme: Theme,
) -> dict[str, Path | Lines]:
    """Return a curve for each level or class. On a categorical axis it is a dash at each level."""
    items = dict[str, Path | Lines]()
    for level, index, colour in series_of(plotted, class_index, theme):
        if index >= len(model.classes):
            continue  # A kept model may be older than this class.
        x, X = along(plotted, projection, level, view, CURVE_POINTS)
        p = model.family.raw_probabilities(model.scores(X))[index]
        points, stroke = np.column_stack([x, p]), Stroke(colour, theme.main_line)
        if plotted.schema.category(0):
            items[f"curve {level}.{index}"] = Lines(dashes(points, plotted), stroke)
        else:
            items[f"curve {level}.{index}"] = Path(points, stroke)
    return items


def confidence_bands(
    frame: Frame,
    fit: Fit,
    inference: Inference,
    projection: Projection,
    view: Viewport,
    theme: Theme,
) -> Items:
    """Return σ(z ± 1.96·SE(z)) around each curve of a binary model."""
    plotted, items = projection.points(frame.dataset), Items()
    for level, _, colour in series_of(plotted, 1, theme):
        x, X = along(plotted, projection, level, view, BAND_POINTS)
        z, margin = fit.model.scores(X)[0], Z_95 * inference.score_errors(X)
        if not (is_known := np.isfinite(margin)).all():
            if not (plotted.schema.category(0) and is_known.any()):
                continue
            x, z, margin = x[is_known], z[is_known], margin[is_known]
        low, high = (np.column_stack([x, sigmoid(z + sign * margin)]) for sign in (-1, 1))
        if not plotted.schema.category(0):
            items[f"band {level}"] = Polygon(
                np.vstack([low, high[::-1]]), colour, BAND_OPACITY, True
            )
            continue
        half = np.array([HALF_BAR_WIDTH / curve_count(plotted), 0])
        boxes = np.stack([low - half, low + half, high + half, high - half], axis=1)
        items |= {
            f"band {level}.{i}": Polygon(box, colour, BAND_OPACITY) for i, box in enumerate(boxes)
        }
    return items


def level_guides(
    plotted: LabelledData, threshold: float | None, view: Viewport, theme: Theme
) -> Items:
    """Return lines at 0, 1 and the threshold, and one through each level's rows of points."""
    items: Items = {"grid": horizontal_lines(view, [0, 1], Stroke(theme.border, theme.hairline))}
    if threshold is not None:
        items["threshold"] = horizontal_lines(
            view, [threshold], Stroke(theme.muted, theme.hairline, True)
        )
    if len(plotted.slots) == 2 and curve_count(plotted) > 1 and not observed_groups(plotted):
        for level, heights in enumerate(row_heights(plotted).T.tolist()):
            stroke = Stroke(mix(theme.card, theme.levels[level], 0.55), theme.px(2))
            items[f"row {level}"] = horizontal_lines(view, heights, stroke)
    return items


def level_legend(plotted: LabelledData, theme: Theme) -> list[LegendEntry]:
    category = plotted.schema.category(1) if plotted.feature_count == 2 else None
    if category is None:
        return []
    features = plotted.feature_names
    title = LegendEntry(prose(f"{short_name(features[1], features, NAME_LENGTH)}:"))
    names = (short_name(name, category.levels, NAME_LENGTH) for name in category.levels)
    levels = (
        LegendEntry(prose(name), Stroke(colour, theme.main_line), True)
        for name, colour in zip(names, theme.levels, strict=False)
    )
    return [title, *levels]
