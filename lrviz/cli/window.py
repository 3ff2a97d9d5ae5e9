"""`lrviz [FILE]`: the window."""

import argparse
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from lrviz import __version__
from lrviz.cli.options import (
    add_data_options,
    add_locale_options,
    add_sample_options,
    add_training_options,
    path_from,
    sample_from,
    settings_from,
    table_from,
    table_options_from,
    with_saved_start,
)
from lrviz.core.locale import DEFAULT_LOCALE
from lrviz.io.documents.journal import load_saved_work
from lrviz.io.file_kinds import FileKind
from lrviz.io.tables.options import TableOptions
from lrviz.io.tables.questions.question import OpenQuestions
from lrviz.lessons.catalogue import is_built_in, open_first_page
from lrviz.training.live.player import DEFAULT_SPEED, MAX_SPEED
from lrviz.training.settings import Settings
from lrviz.training.train import requested_steps
from lrviz.training.what_if.cv_option import CV
from lrviz.ui.app.launch import launch
from lrviz.workspace.document import TableOrigin
from lrviz.workspace.load_request import LoadRequest

if TYPE_CHECKING:
    from lrviz.ui.window import MainWindow


def _speed(text: str) -> float:
    try:
        speed = MAX_SPEED if text == "max" else float(text)
    except ValueError:
        speed = math.nan
    if not speed > 0:
        raise argparse.ArgumentTypeError("give a number of steps a second above 0, or max")
    return speed


def _screen(text: str) -> int:
    if not (text.isdecimal() and len(text) < 9 and int(text) > 0):
        raise argparse.ArgumentTypeError("give the number of a screen, from 1")
    return int(text)


def _is_table(file: str | None) -> bool:
    return bool(file and FileKind.of(file) in (FileKind.TABLE, FileKind.WEIGHTS))


def _place_window(window: "MainWindow", arguments: argparse.Namespace) -> None:
    if arguments.screen:
        # An unplugged projector must not keep the window from opening.
        window.controller.do(window.presenter.open_on, arguments.screen)
    notice = window.workspace.notice
    if arguments.present:
        window.presenter.start()
    if notice and notice.is_error:
        window.workspace.show_notice(notice)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "lrviz",
        description="Watch logistic regression learn.",
        epilog="With no window: train, predict, export, lessons and samples. Each has --help.",
        allow_abbrev=False,
    )
    data = parser.add_mutually_exclusive_group()
    data.add_argument("file", nargs="?", metavar="FILE", help="a table, a document or a lesson")
    data.add_argument("--sample", metavar="NAME", help="a sample to open")
    parser.add_argument("--lesson", metavar="NAME|FILE", help="a lesson to open; see lrviz lessons")
    parser.add_argument("--present", action="store_true", help="full screen, for a projector")
    parser.add_argument("--screen", type=_screen, metavar="N", help="open and present on screen N")
    parser.add_argument("--play", action="store_true", help="start training at once")
    parser.add_argument(
        "--speed", type=_speed, default=DEFAULT_SPEED, metavar="STEPS_PER_S|max", help="default 20"
    )
    parser.add_argument("--version", action="version", version=f"lrviz {__version__}")
    add_sample_options(parser)
    add_locale_options(parser)
    add_data_options(parser)
    add_training_options(parser)
    return parser


def _with_arguments(request: LoadRequest, arguments: argparse.Namespace) -> LoadRequest:
    settings = with_saved_start(request.settings, arguments, request.dataset)
    if request.history is None:
        settings.check_reference_levels(request.dataset)
    settings.check(request.dataset)  # Raise any error here, not in the worker.
    if path := path_from(settings, arguments, request.dataset):
        view_state = request.source.view_state.with_path(path)
        request = replace(request, source=replace(request.source, view_state=view_state))
        settings = path.applied_to(settings)
    length = requested_steps(request.dataset, settings, arguments.steps, arguments.epochs)
    return replace(
        request, settings=settings, play=arguments.play, speed=arguments.speed, pause_at=length
    )


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    arguments = _parser().parse_args(argv)
    if arguments.file and FileKind.of(arguments.file) is FileKind.LESSON:
        if arguments.lesson is not None:
            _parser().error("give one lesson, not two")
        arguments.file, arguments.lesson = None, arguments.file
    return arguments


def preparation_from(argv: Sequence[str]) -> "Callable[[MainWindow], None]":
    """Return a function that sets up the window. A faulty lesson fails before a window opens."""
    arguments = _parse(argv)
    is_own = arguments.lesson is not None and not is_built_in(arguments.lesson)
    prepared_lesson = open_first_page(arguments.lesson) if is_own else None

    def prepare(window: "MainWindow") -> None:
        window.override_locale(arguments.notation, arguments.language)
        # Included pages were written in the default notation, unless the lesson has its own.
        is_default = window.controller.locale.notation == DEFAULT_LOCALE.notation
        if prepared_lesson and (is_default or prepared_lesson.lesson.notation):
            window.lesson_player.begin(prepared_lesson)
        elif arguments.lesson is not None:  # Only now is the notation known.
            window.lesson_player.begin(open_first_page(arguments.lesson))
        _place_window(window, arguments)

    return prepare


def load_request_from(argv: Sequence[str]) -> LoadRequest:
    parser, arguments = _parser(), _parse(argv)
    settings = settings_from(arguments)
    file = Path(arguments.file) if arguments.file else None
    is_table, options = _is_table(arguments.file), table_options_from(arguments)
    if not is_table and options != TableOptions():
        parser.error("the data options need a table as FILE")
    if file and is_table:
        table = table_from(file, arguments)
        request = LoadRequest.of_table(file.name, table, TableOrigin(file, options), settings, True)
    elif file:
        if settings != Settings() or arguments.init or CV in (arguments.l1, arguments.l2):
            parser.error("a document has its own training options")
        document = load_saved_work(file)
        if FileKind.of(file) is FileKind.AUTOSAVE:
            request = LoadRequest.of_autosave(document)
        else:
            request = LoadRequest.of_document(document, file)
    elif sample := sample_from(arguments):
        request = LoadRequest.of_sample(sample, settings)
    else:
        request = LoadRequest.welcome(settings, wrong_line=arguments.init is None)
    return _with_arguments(request, arguments)


def _ask_about_table(arguments: argparse.Namespace) -> None:
    from lrviz.io.tables.reader import open_for_dialog  # Slow to load, and often not needed.

    path, options = Path(arguments.file), table_options_from(arguments)
    settings = settings_from(arguments)
    source = open_for_dialog(path, options)  # A faulty file fails before a window opens.

    def prepare(window: "MainWindow") -> None:
        def load(request: LoadRequest) -> None:
            window.workspace.load(_with_arguments(replace(request, settings=settings), arguments))

        window.override_locale(arguments.notation, arguments.language)
        _place_window(window, arguments)
        window.when_shown(lambda: window.files.ask_about(path, source, options, load))

    launch(replace(LoadRequest.blank(Settings()), speed=arguments.speed), prepare)


def run(argv: Sequence[str]) -> int:
    arguments = _parse(argv)
    if _is_table(arguments.file) and arguments.label is None and arguments.successes is None:
        if arguments.lesson is not None:
            _parser().error("with a lesson, a table needs --label or --successes")
        _ask_about_table(arguments)
        return 0
    try:
        request = load_request_from(argv)
    except OpenQuestions:
        if arguments.lesson is not None:
            raise
        _ask_about_table(arguments)
    else:
        launch(request, preparation_from(argv))
    return 0
