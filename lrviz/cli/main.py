"""The entry point, which chooses the command and turns errors into exit statuses."""

import argparse
import sys
from collections.abc import Sequence

from lrviz.cli import export, predict, train, window
from lrviz.cli.streams import discard_output, is_closed_pipe, prepare_streams
from lrviz.core.errors import LrvizError
from lrviz.io.samples import SAMPLES
from lrviz.lessons.catalogue import LECTURES, NAMES, lesson_called, numbered_title


def _list_samples(argv: Sequence[str]) -> int:
    argparse.ArgumentParser("lrviz samples", description="List the samples.").parse_args(argv)
    for name, sample in SAMPLES.items():
        print(f"{name:<18}{sample.description}")
    return 0


def _list_lessons(argv: Sequence[str]) -> int:
    argparse.ArgumentParser("lrviz lessons", description="List the lessons.").parse_args(argv)
    for name in (*NAMES, *LECTURES):
        lesson = lesson_called(name)
        print(f"{name:<18}{numbered_title(lesson)}: {lesson.summary}")
    return 0


COMMANDS = {
    "train": train.run,
    "predict": predict.run,
    "export": export.run,
    "lessons": _list_lessons,
    "samples": _list_samples,
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    prepare_streams()
    try:
        if argv and argv[0] in COMMANDS:
            status = COMMANDS[argv[0]](argv[1:])
            print(end="", flush=True)  # A closed pipe may be detected only by a flush.
            return status
        return window.run(argv)
    except LrvizError as error:
        print(f"lrviz: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        discard_output()
        return 1
    except KeyboardInterrupt:
        print("lrviz: interrupted.", file=sys.stderr)
        return 130
