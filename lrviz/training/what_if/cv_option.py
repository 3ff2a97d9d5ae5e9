"""The value "cv" of a penalty, on the command line and in Python."""

from typing import Any

from lrviz.core.errors import LrvizError
from lrviz.training.what_if.penalty_path import STRENGTHS, Penalty

CV = "cv"


def without_cv(given: dict[str, Any], folds: object) -> tuple[dict[str, Any], Penalty | None]:
    """Return the user's settings with 0 in place of "cv", and the penalty that had it."""
    chosen = [name for name in STRENGTHS if isinstance(given.get(name), str) and given[name] == CV]
    if len(chosen) > 1:
        raise LrvizError("Cross-validation chooses one penalty. Give the other a number.")
    if folds is not None and not chosen:
        raise LrvizError(
            'The folds are for choosing a penalty. Add --l2 cv or --l1 cv (l2="cv" in Python).'
        )
    return given | dict.fromkeys(chosen, 0.0), chosen[0] if chosen else None
