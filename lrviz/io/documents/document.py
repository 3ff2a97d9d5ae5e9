"""What a document holds."""

from dataclasses import dataclass, field
from typing import Any

from lrviz.io.json_files import Format
from lrviz.training.comparison import RivalNames
from lrviz.training.completion import Verdict
from lrviz.training.experiment import Experiment

DOCUMENT = Format("lrviz-document", 1, "an lrviz document")
SUFFIX = ".lrviz"


@dataclass(frozen=True, eq=False)
class Document:
    """The contents of a .lrviz file.

    `view` is the window's own, and ignorable. Only training to the end gives a `verdict`.
    `rivals` names, for each run after the first, the settings that do not follow the first run.
    """

    experiment: Experiment
    title: str = ""
    view: dict[str, Any] = field(default_factory=dict)
    verdict: Verdict | None = None
    rivals: RivalNames | None = None
