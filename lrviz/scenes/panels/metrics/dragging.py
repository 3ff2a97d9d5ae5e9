"""The threshold that a position in a metrics panel stands for."""

from collections.abc import Callable

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.metrics import ScoreRanking
from lrviz.scenes.panels.kind import DragThreshold
from lrviz.training.analysis.assessment import assessment_of
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

# Dragging chooses among round numbers. A rare class needs the small ones.
THRESHOLDS = np.array([*range(1, 10), *range(10, 991, 10), *range(991, 1000)]) / 1000


def drag_along(curve_of: Callable[[ScoreRanking], Floats]) -> DragThreshold:
    """Return a drag that chooses the threshold whose place on the curve is nearest."""

    def threshold_at(frame: Frame, fit: Fit, x: float, y: float) -> float | None:
        ranking = assessment_of(fit.model, frame.problem).ranking(1)
        if ranking is None:
            return None
        passed = np.searchsorted(-ranking.scores, -np.log(THRESHOLDS / (1 - THRESHOLDS)), "right")
        distances = np.hypot(*(curve_of(ranking)[passed] - (x, y)).T)
        nearest = THRESHOLDS[distances == distances.min()]
        return float(nearest[len(nearest) // 2])

    return DragThreshold(threshold_at)
