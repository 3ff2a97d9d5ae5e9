"""The values that describe what is open."""

from dataclasses import dataclass, replace

from lrviz.core.dataset import Dataset
from lrviz.core.families import carry_parameters
from lrviz.io.samples import Sample
from lrviz.training.settings import Settings


@dataclass(frozen=True, eq=False)
class Source:
    """Where the points first came from. Each load makes a new one."""

    title: str
    sample: Sample | None = None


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
            settings = replace(settings, init=tuple(start.ravel().tolist()))
        return Content(dataset, settings, self.source)


@dataclass(frozen=True)
class Notice:
    """A sentence for the line at the bottom of the window."""

    text: str
    is_problem: bool = False
