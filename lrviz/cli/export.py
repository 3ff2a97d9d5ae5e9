"""`lrviz export`: figures, animations, web pages, weights, tables and handouts."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from lrviz.cli.options import add_locale_options
from lrviz.cli.progress import progress_bar
from lrviz.core.errors import LrvizError
from lrviz.core.locale import using
from lrviz.core.progress import part_of
from lrviz.exports import (
    ONLY_HTML_IS_LIVE,
    SUBJECTS,
    SUFFIXES,
    WEB_PAGE,
    ExportOptions,
    locale_of,
    write_export,
)
from lrviz.io.documents.journal import load_saved_work
from lrviz.io.file_kinds import FileKind
from lrviz.io.files import known_suffix
from lrviz.io.replacing import check_replaceable
from lrviz.lessons.catalogue import open_lesson
from lrviz.lessons.handout import write_handout
from lrviz.lessons.web_page import write_web_page
from lrviz.scenes.drawing.theme import THEMES
from lrviz.scenes.view_state import ViewState
from lrviz.training.history.experiment import Experiment
from lrviz.training.setting_kinds import check_whole_number
from lrviz.training.what_if.overlays import OVERLAYS


def _size(text: str) -> tuple[int, int]:
    if sides := re.fullmatch(r"(\d{1,30})[xX×](\d{1,30})", text):
        return int(sides[1]), int(sides[2])
    raise argparse.ArgumentTypeError("give the width and height in pixels, such as 1600x900")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "lrviz export",
        description="Export from a saved document, or a lesson as a PDF handout or a web page.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("document", metavar="DOC.lrviz|LESSON", help="a lesson is a name or a .lrlesson file")
    add("-o", "--output", required=True, metavar="OUT", help=f"ends in {' '.join(SUFFIXES)}")
    add(
        "--panel",
        choices=SUBJECTS,
        help="default data; for .csv: data, points, loss, coefficients, or none for weights",
    )
    add(
        "--step",
        type=int,
        metavar="N",
        help="default: the saved step, or the last for animations and web pages",
    )
    add("--run", type=int, metavar="N", help="only that run of a comparison, from 1")
    add("--size", type=_size, metavar="WxH", help="default 1600x900; animations 800x450")
    add("--theme", choices=list(THEMES), default=ExportOptions.theme)
    add(
        "--frames", type=int, default=ExportOptions.frames, metavar="N", help="at most; default 100"
    )
    add(
        "--overlay",
        nargs="+",
        action="extend",
        choices=list(OVERLAYS),
        help="lines over the data panel",
    )
    add("--title", metavar="TEXT", help="a title for a figure, animation or web page")
    add("--plain", action="store_true", help="leave out the step number, the rings and the notes")
    add("--live", action="store_true", help="a web page in which students can edit and train")
    add_locale_options(parser)
    add("--force", action="store_true", help="replace a file that lrviz did not write")
    return parser


def _export_lesson(arguments: argparse.Namespace) -> None:
    given = (
        arguments.panel,
        arguments.step,
        arguments.run,
        arguments.size,
        arguments.title,
        arguments.overlay,
    )
    if given != (None,) * len(given) or arguments.plain or arguments.frames != ExportOptions.frames:
        _parser().error(
            "a lesson takes only -o, --live, --theme, --notation, --language and --force"
        )
    suffix = known_suffix(arguments.output, [".pdf", WEB_PAGE])
    if arguments.live and suffix != WEB_PAGE:
        raise LrvizError(ONLY_HTML_IS_LIVE)
    check_replaceable(arguments.output, arguments.force)
    with progress_bar("Exporting") as progress:
        prepared_lesson = open_lesson(arguments.document, part_of(progress, 0, 0.3))
        rest = part_of(progress, 0.3, 1)
        if suffix == WEB_PAGE:
            write_web_page(prepared_lesson, arguments.output, arguments.theme, rest, arguments.live)
        else:
            write_handout(prepared_lesson, arguments.output, THEMES[arguments.theme], rest)
    for option in ("notation", "language"):
        own, asked = getattr(prepared_lesson.lesson, option), getattr(arguments, option)
        if own and asked and own != asked:
            print(f"lrviz: The lesson keeps its own {option}, {own}.", file=sys.stderr)
    if warning := prepared_lesson.warning:
        print(f"lrviz: {warning}", file=sys.stderr)


def run(argv: Sequence[str]) -> int:
    arguments = _parser().parse_args(argv)
    with using(locale_of(arguments.notation, arguments.language)):
        _export(arguments)
    return 0


def _export(arguments: argparse.Namespace) -> None:
    source = Path(arguments.document)
    is_file = os.path.isfile(source)  # noqa: PTH113 (Path.is_file can raise)
    if FileKind.of(source) is FileKind.LESSON or not (source.suffix or is_file):
        _export_lesson(arguments)
        return
    known_suffix(arguments.output, SUFFIXES)
    check_replaceable(arguments.output, arguments.force)
    document = load_saved_work(arguments.document)
    experiment, view_state = document.experiment, ViewState.from_dict(document.saved_view)
    if arguments.run is not None:
        check_whole_number("run", arguments.run, 1, len(experiment.runs))
        experiment = Experiment((experiment.runs[arguments.run - 1],))
    options = ExportOptions(
        arguments.panel,
        arguments.step,
        arguments.size,
        arguments.theme,
        arguments.frames,
        view_state,
        arguments.title,
        arguments.plain,
        arguments.overlay and tuple(arguments.overlay),
        arguments.live,
    )
    with progress_bar("Exporting") as progress:
        remark = write_export(experiment, options, arguments.output, progress)
    if remark:
        print(f"lrviz: {remark}", file=sys.stderr)
