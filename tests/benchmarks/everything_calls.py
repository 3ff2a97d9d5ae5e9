"""Times every Python call, command and export on one input, whose files are in `folder`.

Each part returns (kind, work, seconds, remark) for each piece of work.
"""

import inspect
import pickle
import time
from contextlib import chdir
from functools import partial
from pathlib import Path

import pandas as pd

import lrviz
from lrviz.cli.main import COMMANDS
from lrviz.core.links import sigmoid
from lrviz.exports import FIGURES, NUMBER_FORMATS, PICTURES, SUFFIXES, WEB_PAGE
from lrviz.lessons.catalogue import NAMES, built_in
from lrviz.scenes.panels import PANELS, main_panel
from lrviz.scenes.panels.kind import Numbers
from tests.benchmarks.everything_inputs import (
    COUNT,
    INPUTS,
    LABEL,
    SMALL,
    dataset_of,
    features_of,
    run_command,
    training_arguments,
)

# Of an animation or a web page.
FRAMES = 10


def _timed(kind, title, work):
    """A refusal is timed too, as when a panel does not apply to the data."""
    start, remark = time.perf_counter(), ""
    try:
        work()
    except lrviz.LrvizError as error:
        remark = f"refused: {error}"
    return kind, title, time.perf_counter() - start, remark


def _gradient(X, y, w, b):
    error = sigmoid(X @ w + b) - y
    return X.T @ error / len(y), error.mean()


def _use_member(owner, name, arguments):
    """Read a property, or call a method with the `arguments` that it needs."""
    member = getattr(owner, name)
    if callable(member):
        parameters = inspect.signature(member).parameters
        member(**{each: value for each, value in arguments.items() if each in parameters})


def python(name, folder):
    with chdir(folder):
        table = pd.read_pickle("table.pickle")
        data, run = dataset_of(table), lrviz.load_run("run.lrviz")
        count = COUNT if COUNT in table else None
        calls = {
            "Dataset": partial(dataset_of, table),
            "check_gradient": partial(lrviz.check_gradient, _gradient, data),
            "figure": partial(lrviz.figure, run),
            "load_model": partial(lrviz.load_model, "weights.json"),
            "load_run": partial(lrviz.load_run, "run.lrviz"),
            "penalty_path": partial(lrviz.penalty_path, data, strengths=[0.01, 0.1]),
            "resample": partial(lrviz.resample, data, 10, l2=0.01),
            "read_table": partial(
                lrviz.read_table, "table.csv", label=LABEL, features="all", count=count
            ),
            "train": partial(lrviz.train, data, **INPUTS[name].settings),
        }
        # The window's part times `show`.
        assert {*calls, "show", "widget", "Run", "Model", "LrvizError"} == set(lrviz.__all__)
        for owner, path in ((data, None), (run, "copy.lrviz"), (run.model, "copy.json")):
            kind = type(owner)
            for member in dir(kind):
                if not member.startswith("_") or member.startswith("_repr_"):
                    arguments = {"X": features_of(table), "step": run.steps // 2, "path": path}
                    if member == "export":
                        arguments["path"] = "figure.png"
                    calls[f"{kind.__name__}.{member}"] = partial(
                        _use_member, owner, member, arguments
                    )
        calls["pickle a Model"] = lambda: pickle.loads(pickle.dumps(run.model))
        return [_timed("call", *each) for each in calls.items()]


def commands(name, folder):
    """The commands share a process, so Python's start and the imports are not counted."""
    with chdir(folder):
        arguments = {
            "train": training_arguments(name),
            "predict": ["weights.json", "table.csv", "-o", "predicted.csv"],
            "export": ["run.lrviz", "-o", "figure.png"],
        }
        lines = {
            command: [command, *arguments.get(command, ())]
            for command in COMMANDS
            if command in arguments or name == SMALL
        }
        rows = [
            _timed("call", f"lrviz {title}", partial(run_command, line))
            for title, line in lines.items()
        ]
        longest = max(NAMES, key=lambda lesson: len(built_in(lesson).pages))
        for suffix in (".pdf", WEB_PAGE) if name == SMALL else ():
            line = ["export", longest, "-o", f"lesson{suffix}"]
            rows.append(_timed("lesson", f"lrviz {' '.join(line)}", partial(run_command, line)))
        return rows


def exports(name, folder):
    """Each format, each panel as a figure, and each panel's numbers in each of their formats."""
    run = lrviz.load_run(Path(folder, "run.lrviz"))
    dataset = run._document.experiment.primary.problem.dataset
    pairs = [(main_panel(dataset) if each in PICTURES else None, each) for each in SUFFIXES]
    for panel, kind in PANELS.items():
        if kind.suits(dataset):
            own = (each for each in kind.numbers if each is not Numbers.WEIGHTS)
            suffixes = (suffix for numbers in own for suffix in NUMBER_FORMATS[numbers])
            pairs += [(panel, suffix) for suffix in (FIGURES[0], *suffixes)]
    pairs.append(("all", FIGURES[0]))
    return [
        _timed(
            "export",
            f"{panel or 'weights'}{suffix}",
            partial(run.export, Path(folder, f"out{suffix}"), panel, frames=FRAMES, force=True),
        )
        for panel, suffix in dict.fromkeys(pairs)
    ]
