"""The threshold that a position in a metrics panel stands for."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.metrics.curves import binary_plot
from lrviz.scenes.view_state import valid_threshold
from lrviz.training.analysis.assessment import assessment_of
from lrviz.training.analysis.frame import Frame

# Dragging chooses among round numbers. A rare class needs the small ones.
THRESHOLDS = np.array([*range(1, 10), *range(10, 991, 10), *range(991, 1000)]) / 1000


def threshold_at(
    panel: str, frame: Frame, pixel: Floats, width: float, height: float, theme: Theme
) -> float | None:
    """Return the threshold whose place on the panel's curve is nearest to the pixel."""
    if not (frame.fit and frame.is_binary):
        return None
    x, y = binary_plot(width, height, theme).from_pixels(pixel).tolist()
    if panel == "calibration":
        return valid_threshold(x, 2)
    ranking = assessment_of(frame.fit.model, frame.problem).ranking(1)
    if ranking is None:
        return None
    passed = np.searchsorted(-ranking.scores, -np.log(THRESHOLDS / (1 - THRESHOLDS)), "right")
    curve = ranking.roc_curve
    if panel == "precision-recall":
        curve = np.column_stack([curve[:, 1], np.append(ranking.precision[0], ranking.precision)])
    distances = np.hypot(*(curve[passed] - (x, y)).T)
    nearest = THRESHOLDS[distances == distances.min()]
    return float(nearest[len(nearest) // 2])
