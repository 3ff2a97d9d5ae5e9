"""The options that the commands share."""

import argparse
from dataclasses import fields
from typing import TYPE_CHECKING

from lrviz.core.optimizers import OPTIMIZERS
from lrviz.io.tables.table import Request
from lrviz.training.settings import MODELS, NAMED_STARTS, Settings

if TYPE_CHECKING:
    from lrviz.io.tables.reader import Imported


def _start(text: str) -> str | tuple[float, ...]:
    if text in NAMED_STARTS:
        return text
    try:
        return tuple(map(float, text.split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError("give zeros, random or numbers such as 1,-2,0.5") from None


def add_data_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("data", "COL is a header name or a number from 1.").add_argument
    add("--x1", metavar="COL", help="the first feature; alone, the only one")
    add("--x2", metavar="COL", help="the second feature")
    add("--label", metavar="COL", help="the column of classes")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--classes", nargs="+", metavar="CLASS", help="keep these, in order; the last is positive")


def add_training_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("training")
    add = group.add_argument
    add("--model", choices=MODELS, help="auto (default) is binary for two classes, else softmax")
    add("--optimizer", choices=list(OPTIMIZERS), help="default gd")
    add("--learning-rate", type=float, metavar="A", help="default 0.1")
    length = group.add_mutually_exclusive_group()
    length.add_argument("--steps", type=int, metavar="N", help="train exactly N steps")
    length.add_argument("--epochs", type=int, metavar="N", help="train exactly N epochs")
    add("--batch-size", type=int, metavar="N", help="points a step for minibatch; default 16")
    add("--l2", type=float, metavar="X", help="add X/2 times the squared weights to the loss")
    add(
        "--standardize",
        action=argparse.BooleanOptionalAction,
        help="default: on if some feature's largest magnitude is above 10 or below 0.1",
    )
    add("--init", type=_start, metavar="START", help="zeros (default), random, or --init=W1,W2,B")
    add("--seed", type=int, metavar="N", help="for shuffling and a random start; default 0")
    add("--no-shuffle", dest="shuffle", action="store_false", help="take points in file order")


def settings_from(arguments: argparse.Namespace) -> Settings:
    given = {field.name: getattr(arguments, field.name) for field in fields(Settings)}
    return Settings(**{name: value for name, value in given.items() if value is not None})


def request_from(arguments: argparse.Namespace) -> Request:
    return Request(**{field.name: getattr(arguments, field.name) for field in fields(Request)})


def table_from(path: str, arguments: argparse.Namespace) -> "Imported":
    from lrviz.io.tables.reader import import_table  # Slow to load, and often not needed.

    return import_table(path, request_from(arguments))
