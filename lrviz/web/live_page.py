"""What a live page has besides the replay: the work that it opens, and the runtime."""

import json
from typing import NamedTuple

from lrviz.core.errors import LrvizError
from lrviz.core.locale import current_locale
from lrviz.training.history.experiment import Experiment

# A browser has one thread for Python and little memory.
MAX_LIVE_ROWS, MAX_LIVE_VALUES, MAX_DOCUMENT_BYTES = 100_000, 1_000_000, 50_000_000


class LiveParts(NamedTuple):
    """`description` is for `lrviz.live.page.start`. Both are empty if a notebook runs Python."""

    description: str = ""
    runtime: bytes = b""


def described(**work: str | None) -> str:
    return json.dumps({"locale": current_locale(), **work})


def check_fits_in_page(experiment: Experiment) -> None:
    X = experiment.primary.last_problem().dataset.X
    if len(X) > MAX_LIVE_ROWS or X.size > MAX_LIVE_VALUES:
        raise LrvizError(
            f"A live page can hold {MAX_LIVE_ROWS:,} rows and {MAX_LIVE_VALUES:,} values. "
            f"These data have {len(X):,} rows and {X.size:,} values."
        )
