"""Requests to load data, when the window opens or later."""

from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from lrviz.core.data.dataset import LabelledData
from lrviz.io.documents.document import SUFFIX, Document
from lrviz.io.samples import SAMPLES, Sample
from lrviz.scenes.view_state import ViewState
from lrviz.training.history.comparison import OverrideNames, restored_overrides
from lrviz.training.history.experiment import Experiment
from lrviz.training.live.player import DEFAULT_SPEED
from lrviz.training.settings import Settings
from lrviz.workspace.document import DocumentState, Notice, Source, TableOrigin

if TYPE_CHECKING:
    from lrviz.io.tables.builder import ImportedTable

# About 110° away from the best line, and long enough to take a few seconds to turn.
WRONG_LINE = (-1.6, 0.8, 0.6)


def blank_title(feature_count: int) -> str:
    return "Blank line" if feature_count == 1 else "Blank plane"


@dataclass(frozen=True, eq=False)
class LoadRequest:
    """A data set and settings to load into the workspace.

    With a `history`, they are those of its last step, and `override_names` is as in a Document.
    """

    dataset: LabelledData
    source: Source
    settings: Settings = field(default_factory=Settings)
    notice: Notice | None = None
    history: Experiment | None = None
    play: bool = False
    speed: float = DEFAULT_SPEED
    pause_at: int | None = None
    override_names: OverrideNames | None = None

    @property
    def document_state(self) -> DocumentState:
        others = self.history.runs[1:] if self.history else ()
        overrides = tuple(
            restored_overrides(self.settings, run.segments[-1].settings, own_names)
            for run, own_names in zip_longest(others, self.override_names or ())
        )
        return DocumentState(self.dataset, self.settings, self.source, overrides)

    @property
    def next_id(self) -> int:
        """An id above that of every point, including points that were removed."""
        segments = self.history.primary.segments if self.history else []
        point_sets = [self.dataset.points, *(segment.edit.removed for segment in segments)]
        held_out = () if self.dataset.test_ids is None else self.dataset.test_ids[-1:].tolist()
        return max([points.next_id for points in point_sets] + [each + 1 for each in held_out])

    @staticmethod
    def of_document(document: Document, path: Path | None) -> "LoadRequest":
        history = document.experiment.copy()
        run, view_state = history.primary, ViewState.from_dict(document.saved_view)
        last = run.last_problem()
        title = path.name if path else document.title or "From Python"
        absolute_path = path.absolute() if path else None
        source = Source(title, path=absolute_path, view_state=view_state, steps=run.last_step)
        notice = Notice(f"Opened {title} at step {run.state.step:,} of {run.last_step:,}.")
        request = LoadRequest(last.dataset, source, last.settings, notice, history)
        return replace(request, override_names=document.override_names)

    @staticmethod
    def of_autosave(document: Document) -> "LoadRequest":
        """Add "(recovered)" to the title, so that it is not mistaken for the saved file."""
        title = document.title
        if title.lower().endswith(SUFFIX):
            title = f"{title[: -len(SUFFIX)]} (recovered)"
        return LoadRequest.of_document(replace(document, title=title), None)

    @staticmethod
    def of_sample(sample: Sample, settings: Settings) -> "LoadRequest":
        notice = Notice(f"{sample.title}: {sample.description}")
        source = Source(sample.title, sample, view_state=ViewState(sample=sample.arguments))
        return LoadRequest(sample.load(), source, settings, notice)

    @staticmethod
    def of_table(
        name: str, table: "ImportedTable", origin: TableOrigin, settings: Settings, is_new: bool
    ) -> "LoadRequest":
        """Build a request for an imported table. Its warnings show as errors only if `is_new`."""
        noun = "points" if table.dataset.points.counts is None else "cases"
        sentences = [f"Opened {table.dataset.case_count:,} {noun}.", table.summary]
        sentences += [table.choice.left_out_note] * is_new
        sentences += [warning.message for warning in table.warnings]
        notice = Notice(" ".join(filter(None, sentences)), is_error=is_new and bool(table.warnings))
        origin = origin._replace(classes=table.dataset.classes)
        return LoadRequest(table.dataset, Source(name, table=origin), settings, notice)

    @staticmethod
    def blank(settings: Settings, feature_count: int = 2) -> "LoadRequest":
        return LoadRequest(
            LabelledData.blank(feature_count), Source(blank_title(feature_count)), settings
        )

    @staticmethod
    def welcome(settings: Settings, wrong_line: bool = True) -> "LoadRequest":
        request = replace(LoadRequest.of_sample(SAMPLES["overlapping"], settings), notice=None)
        if not wrong_line:
            return request
        binary = replace(settings, model="auto", degree=1, bias=True, init=WRONG_LINE)
        start = DocumentState(request.dataset, binary, request.source)
        return replace(
            request,
            settings=start.adapted(request.dataset, replace(settings, init=WRONG_LINE)).settings,
            notice=Notice("This line is wrong. Press Space and watch it learn."),
        )
