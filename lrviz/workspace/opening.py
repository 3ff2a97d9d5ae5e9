"""What the window shows when it opens, or when other data is loaded."""

from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from lrviz.core.dataset import Dataset
from lrviz.io.documents.document import SUFFIX, Document
from lrviz.io.samples import SAMPLES, Sample
from lrviz.scenes.look import Look
from lrviz.training.comparison import RivalNames, restored_rival
from lrviz.training.experiment import Experiment
from lrviz.training.player import DEFAULT_SPEED
from lrviz.training.settings import Settings
from lrviz.workspace.state import Content, Notice, Source

if TYPE_CHECKING:
    from lrviz.io.tables.reader import Imported

# About 110° away from the best line, and long enough to take a few seconds to turn.
WRONG_LINE = (-1.6, 0.8, 0.6)


@dataclass(frozen=True, eq=False)
class Opening:
    """Data and settings to load into the workspace.

    With a `history`, they are those of its last step, and `rivals` is as in a Document.
    """

    dataset: Dataset
    source: Source
    settings: Settings = field(default_factory=Settings)
    notice: Notice | None = None
    history: Experiment | None = None
    play: bool = False
    speed: float = DEFAULT_SPEED
    pause_at: int | None = None
    rivals: RivalNames | None = None

    @property
    def content(self) -> Content:
        others = self.history.runs[1:] if self.history else ()
        rivals = tuple(
            restored_rival(self.settings, run.segments[-1].settings, own_names)
            for run, own_names in zip_longest(others, self.rivals or ())
        )
        return Content(self.dataset, self.settings, self.source, rivals)

    @property
    def next_id(self) -> int:
        """Above that of every point there has ever been."""
        segments = self.history.lead.segments if self.history else []
        every = [self.dataset.points, *(segment.edit.removed for segment in segments)]
        return 1 + max(int(points.ids.max(initial=-1)) for points in every)

    @staticmethod
    def of_document(document: Document, path: Path | None) -> "Opening":
        history = document.experiment.copy()
        run, look = history.lead, Look.of_view(document.view)
        last, title = run.last_stage(), path.name if path else document.title or "From Python"
        source = Source(title, path=path and path.absolute(), look=look, steps=run.last_step)
        notice = Notice(f"Opened {title} at step {run.state.step:,} of {run.last_step:,}.")
        return Opening(last.dataset, source, last.settings, notice, history, rivals=document.rivals)

    @staticmethod
    def of_autosave(document: Document) -> "Opening":
        """Adds "(recovered)" to the title, so that it is not mistaken for the saved file."""
        title = document.title
        if title.lower().endswith(SUFFIX):
            title = f"{title[: -len(SUFFIX)]} (recovered)"
        return Opening.of_document(replace(document, title=title), None)

    @staticmethod
    def of_sample(sample: Sample, settings: Settings) -> "Opening":
        notice = Notice(f"{sample.title}: {sample.description}")
        return Opening(sample.load(), Source(sample.title, sample), settings, notice)

    @staticmethod
    def of_table(name: str, table: "Imported", settings: Settings, is_news: bool) -> "Opening":
        """Its warnings stand out only if they are news."""
        sentences = [f"Opened {len(table.dataset):,} points.", table.columns]
        sentences += [warning.message for warning in table.warnings]
        notice = Notice(" ".join(sentences), is_problem=is_news and bool(table.warnings))
        return Opening(table.dataset, Source(name), settings, notice)

    @staticmethod
    def blank(settings: Settings, feature_count: int = 2) -> "Opening":
        title = "Blank plane" if feature_count == 2 else "Blank line"
        return Opening(Dataset.blank(feature_count), Source(title), settings)

    @staticmethod
    def welcome(settings: Settings, wrong_line: bool = True) -> "Opening":
        opening = replace(Opening.of_sample(SAMPLES["overlapping"], settings), notice=None)
        if not wrong_line:
            return opening
        binary = replace(settings, model="auto", degree=1, bias=True, init=WRONG_LINE)
        start = Content(opening.dataset, binary, opening.source)
        return replace(
            opening,
            settings=start.adapted(opening.dataset, replace(settings, init=WRONG_LINE)).settings,
            notice=Notice("This line is wrong. Press Space and watch it learn."),
        )
