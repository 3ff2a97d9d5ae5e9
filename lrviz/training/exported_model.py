"""A run's model, with the facts about its training that exports need."""

from dataclasses import replace

import numpy as np

from lrviz.core.arrays import extremes
from lrviz.core.locale import _
from lrviz.core.model import LinearModel, TrainingInfo
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import BALANCED


def _notes(run: TrainingRun) -> list[str]:
    """Return the problem's notes, any shortfall, and the settings that only earlier steps had."""
    notes = run.problem.notes + [_("not converged")] * run.is_short_of_optimum
    segments = run.segments[: run.problem.index]
    earlier = dict.fromkeys(note for each in segments for note in each.settings.notes)
    return notes + [
        _("earlier {setting}").format(setting=note) for note in earlier if note not in notes
    ]


def model_to_export(run: TrainingRun) -> LinearModel:
    settings, X = run.problem.settings, run.problem.dataset.X
    info = TrainingInfo(
        l1=float(settings.l1),
        l2=float(settings.l2),
        has_bias=bool(settings.bias),
        point_count=run.problem.size,
        extent=extremes(X) if len(X) else np.zeros((2, X.shape[1])),
        note=", ".join(_notes(run)),
        is_balanced=settings.class_weight == BALANCED,
    )
    return replace(run.model, training=info)
