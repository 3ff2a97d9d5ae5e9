"""What the window shows when it opens, or when other data is loaded."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from lrviz.core.dataset import Dataset
from lrviz.io.samples import SAMPLES, Sample
from lrviz.training.player import DEFAULT_SPEED
from lrviz.training.run import Run
from lrviz.training.settings import Settings
from lrviz.workspace.state import Content, Notice, Source

if TYPE_CHECKING:
    from lrviz.io.tables.reader import Imported

# About 110° away from the best line, and long enough to take a few seconds to turn.
WRONG_LINE = (-1.6, 0.8, 0.6)


@dataclass(frozen=True, eq=False)
class Opening:
    dataset: Dataset
    source: Source
    settings: Settings = field(default_factory=Settings)
    notice: Notice | None = None
    run: Run | None = None
    play: bool = False
    speed: float = DEFAULT_SPEED
    pause_at: int | None = None

    @staticmethod
    def of_sample(sample: Sample, settings: Settings) -> "Opening":
        notice = Notice(f"{sample.title}: {sample.description}")
        return Opening(sample.load(), Source(sample.title, sample), settings, notice)

    @staticmethod
    def of_table(path: str, table: "Imported", settings: Settings) -> "Opening":
        sentences = [f"Opened {len(table.dataset):,} points.", table.columns]
        sentences += [warning.message for warning in table.warnings]
        notice = Notice(" ".join(sentences), is_problem=bool(table.warnings))
        return Opening(table.dataset, Source(Path(path).name), settings, notice)

    @staticmethod
    def blank(settings: Settings) -> "Opening":
        return Opening(Dataset.blank(), Source("Blank plane"), settings)

    @staticmethod
    def welcome(settings: Settings, wrong_line: bool = True) -> "Opening":
        opening = replace(Opening.of_sample(SAMPLES["overlapping"], settings), notice=None)
        if not wrong_line:
            return opening
        binary = replace(settings, model="auto", init=WRONG_LINE)
        start = Content(opening.dataset, binary, opening.source)
        return replace(
            opening,
            settings=start.adapted(opening.dataset, replace(binary, model=settings.model)).settings,
            notice=Notice("This line is wrong. Press Space and watch it learn."),
        )
