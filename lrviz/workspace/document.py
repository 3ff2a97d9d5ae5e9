"""The values that describe what is open."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from lrviz.core.data.dataset import LabelledData
from lrviz.io.samples import GeneratedSample, Sample
from lrviz.scenes.view_state import ViewState
from lrviz.training.diagnosis import Remedy
from lrviz.training.history.comparison import OverrideNames, RunOverrides, compared_settings
from lrviz.training.initialization import with_start_carried
from lrviz.training.settings import Settings


class Revision(NamedTuple):
    """Differs whenever there is something new to save. Moving the cursor is nothing new."""

    changes: int
    last_step: int


@dataclass(frozen=True, eq=False)
class Source:
    """Where the points first came from. Each load makes a new one.

    A document brings its `path`, the `view_state` it was saved with and the `steps` already taken.
    A page of a lesson, and nothing else, has a `hint`, though it may be empty.
    """

    title: str
    sample: Sample | None = None
    path: Path | None = None
    view_state: ViewState = field(default_factory=ViewState)
    steps: int = 0
    hint: str | None = None

    @property
    def revision(self) -> Revision:
        """Of the work as it came."""
        return Revision(0, self.steps)

    @property
    def is_page(self) -> bool:
        return self.hint is not None


@dataclass(frozen=True, eq=False)
class DocumentState:
    """All that undo restores, apart from the timeline."""

    dataset: LabelledData
    settings: Settings
    source: Source
    compared: tuple[RunOverrides, ...] = ()

    def adapted(self, dataset: LabelledData, settings: Settings) -> "DocumentState":
        """With other classes or another model, and settings bent to remain valid for them."""
        if settings.model == "binary" and len(dataset.slots) != 2:
            settings = replace(settings, model="auto")
        if settings.init == self.settings.init:
            settings = with_start_carried(settings, dataset, self.settings, self.dataset)
        return replace(self, dataset=dataset, settings=settings)

    @property
    def override_names(self) -> OverrideNames:
        return tuple(tuple(overrides) for overrides in self.compared)

    @property
    def runs(self) -> tuple[Settings, ...]:
        """The settings of each run. Refuses those that make no sense for the points."""
        self.settings.check(self.dataset)
        compared = (
            compared_settings(self.settings, overrides, self.dataset) for overrides in self.compared
        )
        return self.settings, *compared

    def settings_for(self, dataset: LabelledData, source: Source | None = None) -> Settings:
        """These settings, less a start or a model that belongs to the points being replaced."""
        samples = self.source.sample, source and source.sample
        is_alike = self.dataset.slots == dataset.slots
        if is_alike and all(isinstance(each, GeneratedSample) for each in samples):
            return self.settings  # Made-up samples share a plane, so a given start still fits.
        init = self.settings.init if isinstance(self.settings.init, str) else "zeros"
        keeps_model = len(dataset.slots) > 2 and self.settings.model != "binary"
        return replace(
            self.settings, init=init, model=self.settings.model if keeps_model else "auto"
        )


@dataclass(frozen=True)
class Notice:
    """A sentence for the line at the bottom of the window."""

    text: str
    is_error: bool = False
    remedy: Remedy | None = None
