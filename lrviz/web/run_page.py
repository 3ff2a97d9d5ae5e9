"""A training run as a web page."""

from collections.abc import Sequence

from lrviz.core.data.dataset import LabelledData
from lrviz.core.locale import N_, _
from lrviz.core.progress import Progress, no_progress
from lrviz.scenes.panels import main_panel
from lrviz.web.document import html_document
from lrviz.web.live_page import LiveParts
from lrviz.web.recording import Recording
from lrviz.web.store import Store

DEFAULT_TITLE = N_("Logistic regression")
FRAMES_PER_SECOND = 30
# A run of few steps plays more slowly, so that each step can be seen.
SHORTEST_SECONDS = 3


def main_panels(dataset: LabelledData) -> Sequence[str]:
    if main_panel(dataset) == "images":
        return "images", "loss", "mistakes"
    return "data", "sigmoid" if len(dataset.slots) == 2 else "classes", "loss"


def run_page(
    recording: Recording,
    title: str,
    theme_name: str,
    progress: Progress = no_progress,
    warnings: Sequence[str] = (),
    live: LiveParts | None = None,
) -> bytes:
    store = Store()
    page = recording.record(store, progress)
    page["notes"] = [*warnings, *page["notes"]]
    page["title"] = title = title or _(DEFAULT_TITLE)
    page["beats"] = [{"kind": "text", "lines": 0}]
    page["seconds"] = max(len(page["frames"]) / FRAMES_PER_SECOND, SHORTEST_SECONDS)
    return html_document(title, [page], store, theme_name, live)
