"""The contents of a document."""

from dataclasses import dataclass, field
from typing import Any

from lrviz.io.documents.migrations import MIGRATIONS
from lrviz.io.file_kinds import FileKind
from lrviz.io.json_files import Format
from lrviz.training.history.comparison import OverrideNames
from lrviz.training.history.experiment import Experiment
from lrviz.training.train import TrainingResult

DOCUMENT = Format("lrviz-document", 3, "an lrviz document", MIGRATIONS)
SUFFIX = FileKind.DOCUMENT.suffix


@dataclass(frozen=True, eq=False)
class Document:
    """The contents of a .lrviz file.

    A reader may ignore `saved_view`, the view state. `result` is set only if training ran to the
    end. `override_names` lists, for each compared run, the settings that do not follow the first.
    """

    experiment: Experiment
    title: str = ""
    saved_view: dict[str, Any] = field(default_factory=dict)
    result: TrainingResult | None = None
    override_names: OverrideNames | None = None
