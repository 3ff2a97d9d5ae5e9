"""The options that the commands share."""

import argparse
import re
import sys
from collections.abc import Callable, Collection
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lrviz.cli.progress import progress_bar
from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import LrvizError
from lrviz.core.locale import LANGUAGES, NOTATION_NAMES
from lrviz.core.notation import NOTATIONS
from lrviz.io.files import PathLike, suffix_of
from lrviz.io.samples import Sample, find_sample
from lrviz.io.tables.options import AS_IS_CODES, Merge, Missing, TableOptions, definitions_from
from lrviz.io.weights.formats import READERS, load_weights
from lrviz.training.initialization import name_mismatch_warnings, starting_from
from lrviz.training.setting_kinds import Number, Setting, Start, WholeNumber
from lrviz.training.settings import OFFERED, Settings
from lrviz.training.what_if.cv_option import CV, without_cv
from lrviz.training.what_if.penalty_path import DEFAULT_FOLDS, STRENGTHS, PathFits, cross_validated

if TYPE_CHECKING:
    from lrviz.io.tables.builder import ImportedTable


def _parse_init(names: Collection[str], text: str) -> str | Path | tuple[float, ...]:
    if text in names:
        return text
    if suffix_of(text) in READERS:
        return Path(text)
    try:
        return tuple(map(float, text.split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError("give zeros, random, numbers or a weights file") from None


def _parse_strength(text: str) -> float | str:
    try:
        return CV if text == CV else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError("give a number, or cv") from None


def _parse_reference(text: str) -> tuple[str, str]:
    # A level such as ">=65" has its own equals sign.
    column, sign, level = text.partition("=")
    if not (column and sign):
        raise argparse.ArgumentTypeError("give a column and a level, such as sex=female")
    return column, level


def _parse_missing(text: str) -> Missing:
    # A value such as "<=5" has its own equals sign, but no column before it.
    column, sign, value = text.partition("=")
    return Missing(column, value) if sign and re.search(r"\w", column) else Missing(None, text)


def add_reading_options(add: Callable[..., object]) -> None:
    """Add the options that say how to read a file. `add` is an `add_argument` method."""
    add("--sheet", metavar="NAME", help="of a workbook, or the data frame of an R file")
    add(
        "--missing",
        type=_parse_missing,
        action="append",
        metavar="[COL=]VALUE",
        help="also means missing, in one column or in all; can be repeated",
    )
    add("--not-missing", action="append", metavar="VALUE", help="text such as NA is a real value")
    add(
        "--merge",
        nargs=3,
        action="append",
        metavar=("COL", "A", "B"),
        help="read the value A as B; can be repeated",
    )
    add(
        "--fill-down",
        nargs="+",
        action="extend",
        metavar="COL",
        help="an empty cell repeats the value above",
    )
    add(
        "--as-is",
        nargs="+",
        action="extend",
        choices=AS_IS_CODES,
        metavar="CODE",
        help=f"answer a question by using the table as it stands: {', '.join(AS_IS_CODES)}",
    )
    add("--encoding", metavar="NAME", help="of text that is not Unicode; default Windows-1252")


def add_sample_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("generated sample").add_argument
    add("--sample-size", type=int, metavar="N", help="the number of points")
    add("--sample-noise", type=float, metavar="X", help="their spread")
    add("--sample-seed", type=int, metavar="N", help="each seed gives other points; default 0")


def sample_from(arguments: argparse.Namespace) -> Sample | None:
    options = arguments.sample_size, arguments.sample_noise, arguments.sample_seed
    if arguments.sample is not None:
        return find_sample(arguments.sample, *options)
    if options != (None, None, None):
        raise LrvizError("--sample-size, --sample-noise and --sample-seed need --sample NAME.")
    return None


def add_locale_options(parser: argparse.ArgumentParser) -> None:
    symbols = "; or ".join(notation.title for notation in NOTATIONS.values())
    parser.add_argument("--notation", choices=NOTATION_NAMES, help=symbols)
    parser.add_argument(
        "--language", choices=list(LANGUAGES), help="of the words that students see"
    )


def add_data_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("data", "COL is a header name or a number from 1.").add_argument
    add("--x1", metavar="COL", help="the first feature; alone, the only one")
    add("--x2", metavar="COL", help="the second feature")
    add("--features", nargs="+", action="extend", metavar="COL", help="any number of them, or all")
    add("--categorical", nargs="+", action="extend", metavar="COL", help="these numbers are codes")
    add("--numeric", nargs="+", action="extend", metavar="COL", help="these values are amounts")
    add(
        "--reference",
        type=_parse_reference,
        action="append",
        metavar="COL=LEVEL",
        help="the level that has no weight; default the first",
    )
    add("--interaction", nargs=2, action="append", metavar="COL", help="add their product")
    add("--label", metavar="COL", help="the column of classes")
    add("--classes", nargs="+", metavar="CLASS", help="keep these, in order; the last is positive")
    add("--positive", nargs="+", action="extend", metavar="CLASS", help="these against all others")
    add("--count", metavar="COL", help="each row stands for this many cases")
    add("--successes", metavar="COL", help="counts or proportions, in place of --label")
    add("--trials", metavar="COL", help="the number of trials in each row")
    add("--failures", metavar="COL", help="the number of failures in each row")
    add("--define", action="append", metavar="NAME=EXPR", help="compute a column; can be repeated")
    add("--where", metavar="EXPR", help='keep only these rows, as in "year < 2009"')
    add("--test-where", metavar="EXPR", help="hold out these rows as the test set")
    add("--skip-rows", nargs="+", action="extend", type=int, metavar="LINE", help="not data")
    add_reading_options(add)


def _help(*sentences: str) -> str:
    text = ". ".join(sentences).replace("%", "%%")
    return text[0].lower() + text[1:]


def _add_setting(add: Callable[..., object], name: str, setting: Setting[object]) -> None:
    """Add a setting's flag, or its switches. One that is not given has the value None."""
    flag, values, default = name.replace("_", "-"), setting.values, setting.default
    usual = f"The default{' for descent' * setting.asks_for_descent} is {default}"
    if name in STRENGTHS:
        about = _help(setting.about, "cv chooses it by cross-validation", usual)
        add(f"--{flag}", type=_parse_strength, metavar="X|cv", help=about)
    elif isinstance(values, Number):
        add(f"--{flag}", type=float, metavar="X", help=_help(setting.about, usual))
    elif isinstance(values, WholeNumber) or values.are_whole_numbers:
        add(f"--{flag}", type=int, metavar="N", help=_help(setting.about, usual))
    elif isinstance(values, Start):
        kinds = f"{setting.about}: {', '.join(values.options)}, --{flag}=W1,W2,B or a weights file"
        parse = partial(_parse_init, values.options)
        add(f"--{flag}", type=parse, metavar="START", help=_help(kinds, usual))
    elif True in values.options:
        usual = f"The default is to {_help(values.options[default].about)}"
        for value in (each for each in values.options if each != default):
            switch = {True: flag, False: f"no-{flag}"}.get(value, value)
            about = _help(values.options[value].about, *[usual] * (value is False))
            add(f"--{switch}", dest=name, action="store_const", const=value, help=about)
    else:
        named = {value: choice for value, choice in values.options.items() if value}
        sentences = [setting.about, usual] if default else [each.about for each in named.values()]
        add(f"--{flag}", choices=list(named), help=_help(*sentences))


def add_training_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "training",
        "lrviz train finds the optimum with the exact solver. It uses descent, as the window does, "
        "if it is given a learning rate, a decay, a batch size, a length or another loss.",
    )
    length = group.add_mutually_exclusive_group()
    length.add_argument("--steps", type=int, metavar="N", help="train exactly N steps")
    length.add_argument("--epochs", type=int, metavar="N", help="train exactly N epochs")
    for name, setting in OFFERED.items():
        _add_setting(group.add_argument, name, setting)
    about = f"the number of folds for --l1 cv or --l2 cv. The default is {DEFAULT_FOLDS}"
    group.add_argument("--folds", type=int, metavar="K", help=about)


def settings_from(arguments: argparse.Namespace) -> Settings:
    """Build the settings. Those that need the data come from `with_saved_start` and `path_from`."""
    given = {name: getattr(arguments, name) for name in OFFERED}
    given = {name: value for name, value in given.items() if not isinstance(value, Path | None)}
    given, _ = without_cv(given, arguments.folds)
    defaults = sample.settings if (sample := sample_from(arguments)) else {}
    if (
        given.get("degree", 1) != 1
        or given.get("model", "binary") in ("ovr", "softmax")
        or not given.get("bias", True)
    ):
        defaults = {**defaults, "init": "zeros"}  # A sample's own start suits only its usual model.
    return Settings(**{**defaults, **given})


def with_saved_start(
    settings: Settings, arguments: argparse.Namespace, dataset: LabelledData
) -> Settings:
    if not isinstance(arguments.init, Path):
        return settings
    model = load_weights(arguments.init)
    for remark in name_mismatch_warnings(model, dataset):
        print(f"lrviz: {remark.message}", file=sys.stderr)
    return starting_from(model, dataset, settings)


def path_from(
    settings: Settings, arguments: argparse.Namespace, dataset: LabelledData
) -> PathFits | None:
    """Return the cross-validation that --l1 cv or --l2 cv asks for."""
    if (penalty := without_cv(vars(arguments), arguments.folds)[1]) is None:
        return None
    folds = DEFAULT_FOLDS if arguments.folds is None else arguments.folds
    with progress_bar("Cross-validating") as progress:
        return cross_validated(dataset, settings, penalty, folds, progress)


def table_options_from(arguments: argparse.Namespace) -> TableOptions:
    given = {field.name: getattr(arguments, field.name, None) for field in fields(TableOptions)}
    if given["reference"]:
        given["reference"] = dict(given["reference"])
    if given["merge"]:
        given["merge"] = [Merge(*each) for each in given["merge"]]
    if given["define"]:
        given["define"] = definitions_from(given["define"])
    return TableOptions(**given)


def table_from(path: PathLike, arguments: argparse.Namespace) -> "ImportedTable":
    from lrviz.io.tables.reader import import_table  # Slow to load, and often not needed.

    with progress_bar("Reading") as progress:
        return import_table(path, table_options_from(arguments), progress)
