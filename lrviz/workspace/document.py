"""The immutable values that describe the open document."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from lrviz.core.data.dataset import LabelledData
from lrviz.io.samples import GeneratedSample, Sample
from lrviz.io.tables.options import TableOptions
from lrviz.scenes.view_state import ViewState
from lrviz.training.diagnosis import Remedy
from lrviz.training.history.comparison import OverrideNames, RunOverrides, compared_settings
from lrviz.training.initialization import with_start_carried
from lrviz.training.settings import SETTINGS, Settings

NOTICE_STEPS = 300


def with_default_fit(settings: Settings) -> Settings:
    """Return the settings with the defaults for those that change the best fit."""
    names = [name for name, setting in SETTINGS.items() if setting.changes_fit]
    return replace(settings, **{name: getattr(Settings, name) for name in names})


class Revision(NamedTuple):
    """A value that changes whenever there is something new to save. Seeking does not change it.

    `changes` counts the edits of points and settings, and `choices` those of the view state.
    """

    changes: int
    choices: int
    last_step: int


class TableOrigin(NamedTuple):
    """A table's file (a Path) or pasted text (a str), its options, and the classes that it gave."""

    origin: Path | str
    options: TableOptions
    classes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Source:
    """The origin of the points. Each load creates a new one.

    A saved document sets `path`, the `view_state` that it was saved with, and the `steps` already
    taken.
    """

    title: str
    sample: Sample | None = None
    path: Path | None = None
    view_state: ViewState = field(default_factory=ViewState)
    steps: int = 0
    is_lesson_page: bool = False
    table: TableOrigin | None = None

    @property
    def revision(self) -> Revision:
        """The revision of the document when it was loaded."""
        return Revision(0, 0, self.steps)


@dataclass(frozen=True, eq=False)
class DocumentState:
    """The state that undo restores, apart from the training history."""

    dataset: LabelledData
    settings: Settings
    source: Source
    compared: tuple[RunOverrides, ...] = ()

    def adapted(self, dataset: LabelledData, settings: Settings) -> "DocumentState":
        """Return a copy with this data set and these settings, adjusted to be valid together."""
        if settings.model == "binary" and len(dataset.slots) != 2:
            settings = replace(settings, model="auto")
        if settings.init == self.settings.init:
            settings = with_start_carried(settings, dataset, self.settings, self.dataset)
        return replace(self, dataset=dataset, settings=settings)

    @property
    def override_names(self) -> OverrideNames:
        return tuple(tuple(overrides) for overrides in self.compared)

    @property
    def run_settings(self) -> tuple[Settings, ...]:
        """The settings of each run. This raises LrvizError if any do not suit the points."""
        self.settings.check(self.dataset)
        compared = (compared_settings(self.settings, each, self.dataset) for each in self.compared)
        return self.settings, *compared

    def settings_for(self, dataset: LabelledData, source: Source | None = None) -> Settings:
        """Return the settings for new data, resetting a start or model that suits only the old."""
        samples = self.source.sample, source.sample if source else None
        settings = replace(self.settings, split=Settings.split)  # An old split is for its own data.
        if dataset.test_ids is not None:
            settings = replace(settings, holdout=0.0)
        old, new = (each.settings if each else {} for each in samples)
        is_alike = self.dataset.slots == dataset.slots and old == new
        if is_alike and all(isinstance(each, GeneratedSample) for each in samples):
            return settings  # Generated samples share a range, so the start still fits.
        init = self.settings.init if isinstance(self.settings.init, str) else "zeros"
        keeps_model = len(dataset.slots) > 2 and self.settings.model != "binary"
        model = self.settings.model if keeps_model else "auto"
        settings = replace(settings, init=init, model=model)
        if source and (old or new):
            # A sample's own settings come with it, and do not stay for the next data.
            usual = {name: getattr(Settings, name) for name in old}
            return replace(with_default_fit(settings), **{**usual, **new})
        return settings


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool = False
    remedy: Remedy | None = None
    # After this step, the message no longer describes what is on screen.
    last_step: float = math.inf


def continuing_notice(before: Settings, after: Settings, step: int) -> Notice | None:
    """Explain a change of settings during a run, where its effect could be surprising."""
    if before.optimizer != after.optimizer:
        title = after.update_rule.title
        text = f"{title} continues from the weights of step {step:,}, so it may have little to do."
    elif (before.l1, before.l2) != (after.l1, after.l2):
        text = "The loss J includes the penalty, so it jumps here. The weights are the same."
    elif any(SETTINGS[name].changes_fit for name in before.changed_in(after)):
        text = "The loss J now has another formula, so it jumps here. The weights are the same."
    else:
        return None
    return Notice(
        text, remedy=Remedy("Restart from step 0", resets=True), last_step=step + NOTICE_STEPS
    )
