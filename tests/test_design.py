"""The rules of docs/development/architecture.md that import-linter cannot check."""

import ast
import gc
import re
import weakref
from collections import Counter
from dataclasses import is_dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from lrviz.core.families import Family
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import take_frame
from lrviz.training.history.experiment import Experiment
from lrviz.training.problem_checks import ProblemChecks
from lrviz.training.settings import Settings
from tests.cases import blobs, dataset_of

PACKAGE = Path(__file__).parent.parent / "lrviz"
SOURCES = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
NODES = [
    (name, node)
    for name, path in SOURCES.items()
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
]
CLASSES = [(name, node) for name, node in NODES if isinstance(node, ast.ClassDef)]


def test_no_two_public_classes_share_a_name():
    counts = Counter(node.name for _, node in CLASSES if not node.name.startswith("_"))
    assert [name for name, count in counts.items() if count > 1] == []


def test_only_the_workspace_assigns_to_its_attributes():
    assert [
        f"{name}:{node.lineno}"
        for name, node in NODES
        if isinstance(node, ast.Attribute)
        and not isinstance(node.ctx, ast.Load)
        and re.search(r"workspace\b", ast.unparse(node.value))
    ] == []


def test_only_the_worker_jobs_and_passes_start_threads():
    starts = {
        name
        for name, node in NODES
        if isinstance(node, ast.Call) and re.search("Thread|Executor", ast.unparse(node.func))
    }
    assert starts == {"ui/runtime/worker.py", "ui/runtime/jobs.py", "core/accelerators/threads.py"}


def compared_frame(classes, features=2, **options):
    X, y = blobs(classes)
    runs = [Settings(optimizer=name, **options) for name in ("adam", "minibatch")]
    experiment = Experiment.start(dataset_of(X[:, :features], y), runs)
    for _ in range(5):
        experiment.advance()
    return take_frame(*experiment.runs)


def draw_every_panel(frame, **view_options):
    inputs = PanelInput.of(frame, ViewState(**view_options))
    inputs = replace(inputs, pointer=tuple(frame.dataset.X[0].tolist()))
    for panel in PANELS.values():
        panel.scene(inputs, 600, 400, LIGHT)


def mutable_parts(value, path):
    if isinstance(value, np.ndarray):
        return [path] if value.flags.writeable else []
    if is_dataclass(value) and type(value).__dataclass_params__.frozen:
        parts = vars(value).items()
    elif isinstance(value, tuple):
        parts = enumerate(value)
    else:
        is_constant = isinstance(value, str | float | int | np.generic | Family | slice | None)
        is_safe = is_constant or callable(value) or isinstance(value, ProblemChecks)
        return (
            []
            if is_safe or path.endswith((".given_labels", ".changes", "._target_products"))
            else [path]
        )
    return [found for name, part in parts for found in mutable_parts(part, f"{path}.{name}")]


@pytest.mark.parametrize("classes", [2, 3])
def test_a_frame_is_read_only_and_drawing_adds_nothing_to_it(classes):
    frame = compared_frame(classes, holdout=0.2)
    owners = frame, frame.fit, frame.fit.metrics
    before = [dict(vars(owner)) for owner in owners]
    draw_every_panel(frame)
    assert [vars(owner) for owner in owners] == before
    assert mutable_parts(frame, "frame") == []


@pytest.mark.parametrize(
    ("features", "options"),
    [
        (1, {"sigmoid_mode": "line"}),
        (1, {"side_by_side": True}),
        (2, {"overlays": ("resamples", "svm")}),
    ],
)
def test_no_cache_keeps_discarded_data_alive(features, options):
    frame = compared_frame(2, features, holdout=0.2)
    draw_every_panel(frame.at_threshold(0.7), **options)
    dataset = weakref.ref(frame.dataset)
    del frame
    gc.collect()
    assert dataset() is None
