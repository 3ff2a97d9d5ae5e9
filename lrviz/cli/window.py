"""`lrviz [FILE]`: the window."""

import argparse
import math
from collections.abc import Sequence
from dataclasses import replace

from lrviz import __version__
from lrviz.cli.options import add_data_options, add_training_options, settings_from, table_from
from lrviz.io.samples import find_sample
from lrviz.training.completion import requested_steps
from lrviz.training.player import DEFAULT_SPEED, FLAT_OUT
from lrviz.ui.launch import launch
from lrviz.workspace.opening import Opening


def _speed(text: str) -> float:
    try:
        speed = FLAT_OUT if text == "max" else float(text)
    except ValueError:
        speed = math.nan
    if not speed > 0:
        raise argparse.ArgumentTypeError("give a number of steps a second above 0, or max")
    return speed


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "lrviz",
        description="Watch logistic regression learn.",
        epilog="With no window: 'lrviz train DATA' trains, and 'lrviz samples' lists the samples.",
        allow_abbrev=False,
    )
    data = parser.add_mutually_exclusive_group()
    data.add_argument("file", nargs="?", metavar="FILE", help="a CSV file to open")
    data.add_argument("--sample", metavar="NAME", help="a sample to open")
    parser.add_argument("--play", action="store_true", help="start training at once")
    parser.add_argument(
        "--speed", type=_speed, default=DEFAULT_SPEED, metavar="STEPS_PER_S|max", help="default 20"
    )
    parser.add_argument("--version", action="version", version=f"lrviz {__version__}")
    add_data_options(parser)
    add_training_options(parser)
    return parser


def opening_from(argv: Sequence[str]) -> Opening:
    parser = _parser()
    arguments = parser.parse_args(argv)
    settings = settings_from(arguments)
    if arguments.file is not None:
        opening = Opening.of_table(arguments.file, table_from(arguments.file, arguments), settings)
    elif arguments.x1 or arguments.x2 or arguments.label or arguments.classes:
        parser.error("--x1, --x2, --label and --classes need a FILE")
    elif arguments.sample is not None:
        opening = Opening.of_sample(find_sample(arguments.sample), settings)
    else:
        opening = Opening.welcome(settings, wrong_line=arguments.init is None)
    opening.settings.starting_parameters(opening.dataset)  # Refuses here, not in the window.
    length = requested_steps(opening.dataset, settings, arguments.steps, arguments.epochs)
    return replace(opening, play=arguments.play, speed=arguments.speed, pause_at=length)


def run(argv: Sequence[str]) -> int:
    launch(opening_from(argv))
    return 0
