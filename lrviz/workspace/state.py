"""The values that describe what is open."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lrviz.core.dataset import Dataset
from lrviz.core.families import carry_parameters
from lrviz.io.samples import Generated, Sample
from lrviz.scenes.look import Look
from lrviz.training.diagnoses import Remedy
from lrviz.training.settings import Settings


@dataclass(frozen=True, eq=False)
class Source:
    """Where the points first came from. Each load makes a new one.

    A document brings its `path`, the `look` it was saved with and the `steps` already taken.
    """

    title: str
    sample: Sample | None = None
    path: Path | None = None
    look: Look = field(default_factory=Look)
    steps: int = 0


class Revision(NamedTuple):
    """Differs whenever there is something new to save. Moving the cursor is nothing new."""

    changes: int
    last_step: int


@dataclass(frozen=True, eq=False)
class Content:
    """All that undo restores, apart from the timeline."""

    dataset: Dataset
    settings: Settings
    source: Source

    def adapted(self, dataset: Dataset, settings: Settings) -> "Content":
        """With other classes or another model, and settings bent to remain valid for them."""
        if settings.model == "binary" and len(dataset.slots) != 2:
            settings = replace(settings, model="auto")
        if not isinstance(settings.init, str) and settings.init == self.settings.init:
            start = carry_parameters(
                self.settings.starting_parameters(self.dataset),
                self.settings.family(len(self.dataset.slots)),
                self.dataset.slots,
                settings.family(len(dataset.slots)),
                dataset.slots,
            )
            # Terms come lowest first, so another degree adds or drops the last of them.
            carried = np.zeros(settings.shape(dataset))
            shared = min(start.shape[1], carried.shape[1]) - 1
            carried[:, :shared], carried[:, -1] = start[:, :shared], start[:, -1] * settings.bias
            settings = replace(settings, init=tuple(carried.ravel().tolist()))
        settings.check(dataset)
        return Content(dataset, settings, self.source)

    def settings_for(self, dataset: Dataset, source: Source | None = None) -> Settings:
        """These settings, less a start or a model that belongs to the points being replaced."""
        samples = self.source.sample, source and source.sample
        is_alike = self.dataset.slots == dataset.slots
        if is_alike and all(isinstance(each, Generated) for each in samples):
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
    is_problem: bool = False
    remedy: Remedy | None = None
