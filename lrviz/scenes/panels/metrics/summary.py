"""The metrics panel: the confusion matrix, the ROC curve and the main scores together."""

from lrviz.core.locale import N_, _
from lrviz.scenes.drawing.pixels import pixel_view
from lrviz.scenes.drawing.primitives import Label, Scene
from lrviz.scenes.drawing.spans import exact, number, prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.metrics.confusion import matrix_items
from lrviz.scenes.panels.metrics.legend import LegendRow, legend_items
from lrviz.scenes.panels.metrics.rate_plot import RatePlot
from lrviz.scenes.panels.metrics.results import Results, metrics_panel, percent
from lrviz.scenes.panels.metrics.roc import roc_items
from lrviz.scenes.text.typesetting import Box

# In multiples of the text size. In a panel shorter than LOW_PANEL, the scores go beside the matrix.
SCORES_WIDTH, LOW_PANEL = 10.5, 17


def _boxes(width: float, height: float, size: int) -> tuple[Box, Box | None, Box, int]:
    """Return the boxes of the matrix, the ROC curve and the scores, and the scores' columns."""
    gap = 1.2 * size
    if height < LOW_PANEL * size:
        scores = Box(width - SCORES_WIDTH * size, 0, (SCORES_WIDTH - 0.6) * size, height)
        rest = scores.left - gap
        if rest < 2.8 * height:
            return Box(0, 0, rest, height), None, scores, 1
        return Box(0, 0, 0.55 * rest, height), Box(0.58 * rest, 0, 0.42 * rest, height), scores, 1
    columns = 4 if width > 4 * (SCORES_WIDTH + 1) * size else 2
    rest = height - (0.6 + 1.6 * 4 / columns) * size
    scores = Box(gap / 2, rest, width - gap, height - rest)
    if width < rest:
        side = min(width, 0.75 * rest)
        left, half = (width - side) / 2, rest / 2
        return Box(left, 0, side, half - gap), Box(left, half, side, half), scores, columns
    half = width / 2
    side = min(rest, 1.1 * half)
    top = (rest - side) / 2
    return Box(0, top, half - gap, side - gap), Box(half, top, half, side), scores, columns


def _scene(results: Results, width: float, height: float, theme: Theme) -> Scene:
    has_note = results.frame.is_binary or not results.is_plain
    note_height = 1.5 * theme.small_size if has_note else 0
    matrix, curve, scores, columns = _boxes(width, height - note_height, theme.body_size)
    items, ranking = (
        matrix_items(results, matrix, theme),
        results.assessment.ranking(results.positive_index),
    )
    if curve and ranking:
        items |= {
            f"roc: {k}": v for k, v in roc_items(results, RatePlot(curve, theme), theme).items()
        }
    rows = [
        LegendRow(_(name), percent(results.fractions[name]))
        for name in ("accuracy", "precision", "recall")
    ]
    rows.append(LegendRow("AUC", number(ranking.roc_area) if ranking else _("undefined")))
    items |= legend_items(rows, "", scores, columns, theme)
    if note_height:
        frame, at = results.frame, (width / 2, height - note_height / 2)
        parts = [] if results.is_plain else [results.about()]
        if frame.is_binary:
            parts.append(_("threshold {threshold}").format(threshold=exact(frame.threshold)))
        note = "; ".join(parts)
        items["about"] = Label((prose(note),), at, theme.small_size, theme.muted, max_width=width)
    return Scene(pixel_view(width, height), items)


PANEL = metrics_panel(
    N_("Metrics"),
    _scene,
    about="How well the model classifies: the confusion matrix, precision, recall and AUC.",
    hint="Click the tab again for the ROC curve, precision and recall, or calibration.",
    is_tall=False,
)
