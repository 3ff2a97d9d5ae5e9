"""A run as a Python script that holds the data and repeats the training with NumPy alone."""

from collections.abc import Iterator
from dataclasses import replace
from pprint import pformat
from textwrap import indent

import numpy as np

from lrviz.core.accelerators.objective import CachingObjective
from lrviz.core.arrays import Floats, Ints
from lrviz.core.checks.convergence import score_change
from lrviz.core.errors import LrvizError
from lrviz.core.families import BINARY, SOFTMAX
from lrviz.core.progress import check_cancelled
from lrviz.core.scaling import FeatureMap
from lrviz.training.history.run import Segment, TrainingRun
from lrviz.training.loop_code import (
    has_decay,
    has_row_weights,
    loop_body,
    loss_expression,
    probability_expression,
    rate_line,
)
from lrviz.training.problem import TrainingProblem
from lrviz.training.step import TrainingState, step

MAX_SEGMENTS, MAX_NUMBERS = 100, 2_000_000
# See `_step_count`.
MAX_EXTRA_STEPS, SAME_SCORES = 30, 1e-5

# The user's names go only into string literals, never into a comment or a docstring.
_HEAD = '''\
"""Repeats a training run of lrviz, and prints the weights in the units of the data."""

import json

import numpy as np

np.seterr(over="ignore", divide="ignore")  # A probability may round to 0 or 1.

'''
_SOFTMAX = """\
def softmax(z):
    powers = np.exp(z - z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
"""
_PENALTY = """\
def penalty(w):
    return l1 * abs(w).sum() + l2 / 2 * (w**2).sum()
"""
_BATCHES = '''\
def batches_of(arrays, size, seed, epoch=0, taken=0):
    """Yield the rows of each step. With a seed, every epoch has a new order."""
    count = len(arrays[0])
    while True:
        order = np.arange(count)
        if seed is not None:
            order = np.random.PCG64([seed, epoch + 1]).random_raw(count).argsort(kind="stable")
        for start in range(taken, count, size):
            yield [array[order[start : start + size]] for array in arrays]
        epoch, taken = epoch + 1, 0
'''
_SECOND_ORDER = '''\
def hessian(p):
    """The second derivatives of the loss, in the order of g.ravel()."""
    p = p.reshape(len(X), -1)
    classes, A = np.eye(p.shape[1]), np.column_stack([X, np.full(len(X), {one})])
    curvature = {curvature}
    H = np.einsum("ia,ikj,ib->akbj", A, curvature, A, optimize=True) / len(X)
    penalties = np.kron(np.diag([l2] * X.shape[1] + [0]), classes)
    return H.reshape(penalties.shape) + penalties


def loss_at(w, b):
    z = X @ w + b
    p = {probability}
    return {loss}
'''


def _array(values: Floats | Ints) -> str:
    check_cancelled()
    if values.ndim == 2:
        return "np.array([\n" + "".join(f"    {row!r},\n" for row in values.tolist()) + "])"
    text = pformat(values.tolist(), width=96, compact=True)
    return text if values.ndim == 0 else f"np.array({indent(text, '    ').lstrip()})"


def _is_affine(feature_map: FeatureMap) -> bool:
    """Whether each term is one feature or one indicator, so that scaling it is simple."""
    return feature_map.degree == 1 and not feature_map.schema.interactions


def _helpers(problem: TrainingProblem) -> Iterator[str]:
    settings, is_softmax = problem.settings, problem.objective.family is SOFTMAX
    if is_softmax:
        yield _SOFTMAX
    if settings.is_penalised:
        yield _PENALTY
    if settings.points_per_step:
        yield _BATCHES
    if settings.is_second_order:
        curvature = "(p * (1 - p))[:, :, None] * classes"
        if is_softmax:
            curvature = "p[:, :, None] * (classes - p[:, None, :])"
        yield _SECOND_ORDER.format(
            one=1.0 if settings.bias else 0.0,
            curvature=f"s[:, None, None] * {curvature}" if has_row_weights(problem) else curvature,
            probability=probability_expression(problem),
            loss=loss_expression(problem),
        )
    if functions := settings.update_code.functions:
        yield functions


def _data(problem: TrainingProblem) -> Iterator[str]:
    training, feature_map = problem.training, problem.feature_map
    shown = feature_map.unscaled() if _is_affine(feature_map) else feature_map
    is_scaled = feature_map.active and _is_affine(feature_map)
    yield f"CLASSES = {list(training.classes)!r}"
    yield f"DATA = {_array(shown.inputs(training.X)[:-1].T)}"
    yield f"LABELS = {_array(training.labels)}"
    if training.points.counts is not None:
        yield f"COUNTS = {_array(training.points.counts)}"
    yield "INPUTS = (DATA - CENTRE) / SCALE" if is_scaled else "INPUTS = DATA"


def _arrays(problem: TrainingProblem) -> Iterator[str]:
    """Yield the lines that make X, y and any s."""
    has_counts, is_batched = problem.objective.counts is not None, problem.settings.points_per_step
    is_binary = problem.objective.family is BINARY
    yield f"X, y = INPUTS, {'LABELS' if is_binary else 'np.eye(len(CLASSES))[LABELS]'}"
    factors = ["COUNTS"] if has_counts and not is_batched else []
    if problem.class_weights is not None:
        yield f"CLASS_WEIGHTS = {_array(problem.class_weights)}"
        factors.append("CLASS_WEIGHTS[LABELS]")
    if factors:
        yield f"s = {' * '.join(factors)}"
    names = "X, y, s" if factors else "X, y"
    if has_counts and is_batched:
        yield f"{names} = (each.repeat(COUNTS, axis=0) for each in ({names}))"
    if factors:
        yield "s = s / s.mean()"


def _start(problem: TrainingProblem, segment: Segment, previous: Segment | None) -> Iterator[str]:
    """Yield the lines that set the variables that are new in this segment."""
    settings, state = problem.settings, segment.start

    def columns(rows: Floats) -> Floats:
        return rows[0] if problem.objective.family is BINARY else rows.T

    is_new = previous is None or previous.slots != segment.slots
    is_new |= not np.array_equal(segment.arrival.parameters, state.parameters)
    if is_new:
        yield f"w = {_array(columns(state.parameters)[:-1])}"
        yield f"b = {_array(np.asarray(columns(state.parameters)[-1]))}"
    code = settings.update_rule.code
    if (names := [*code.averages, *code.counters]) and state.optimizer_state is None:
        yield " = ".join([*names, "0"])
    elif is_new and state.optimizer_state and code.averages:
        for name, values in zip(code.averages, state.optimizer_state.averages, strict=True):
            yield f"{name} = {_array(columns(values))}"
    if not settings.is_second_order:
        yield rate_line(problem, repr)
    if settings.is_penalised or settings.is_second_order:
        yield f"l1, l2 = {float(settings.l1)!r}, {float(settings.l2)!r}"
    if settings.points_per_step:
        arrays = "X, y, s" if has_row_weights(problem) else "X, y"
        seed = int(settings.seed) if settings.shuffle else None
        resumed = f", epoch={state.epoch}, taken={state.taken}" if previous else ""
        size = int(settings.points_per_step)
        yield f"batches = batches_of([{arrays}], size={size}, seed={seed}{resumed})"


def _scaling(feature_map: FeatureMap) -> tuple[str, str]:
    """Return the lines that describe the scaling, and those that convert the weights back."""
    if not feature_map.active:
        return "", ""
    if _is_affine(feature_map):
        features = [term.features[0] for term in feature_map.terms]
        centre, scale = feature_map.centre[features], feature_map.scale[features]
        before = f"CENTRE = {_array(centre)}\nSCALE = {_array(scale)}\n"
        return before, "weights = weights / SCALE\nbias = bias - weights @ CENTRE\n"
    before = "# DATA has the terms of the scaled features. This converts weights back.\n"
    before += f"CONVERSION = {_array(feature_map.user_conversion)}\n"
    after = "converted = np.column_stack([weights, bias]) @ CONVERSION\n"
    return before, f"{after}weights, bias = converted[:, :-1], converted[:, -1]\n"


def _check(run: TrainingRun, segments: list[Segment]) -> None:
    if len(segments) > MAX_SEGMENTS:
        raise LrvizError(
            f"The points or settings changed {len(segments) - 1:,} times during this run, and a "
            f"script can repeat {MAX_SEGMENTS - 1} changes. Press Reset, and train again."
        )
    copies = 1 + sum(not segment.edit.is_empty for segment in segments[1:])
    if copies * run.problem.objective.inputs.size > MAX_NUMBERS:
        raise LrvizError(f"A script can hold {MAX_NUMBERS:,} numbers, and this data has more.")


def _step_count(problem: TrainingProblem, start: TrainingState, end: TrainingState) -> int:
    """Return how many steps of the script lead from one state to the other.

    The script of an exact fit takes Newton's steps, which on large data are not those of lrviz.
    """
    count, objective = end.step - start.step, CachingObjective.of(problem.objective)
    if not (count and (textbook := problem.settings.update_rule.shortcut_of)):
        return count
    settings = replace(problem.settings, optimizer=textbook)
    for taken in range(1, count + MAX_EXTRA_STEPS):
        start = step(start, objective, settings).state
        move = end.parameters - start.parameters
        is_there = score_change(objective, end.parameters, move, objective.inputs) <= SAME_SCORES
        if is_there and taken >= count:
            return taken
    raise LrvizError(
        "A script can repeat the exact fit of this data only as far as its optimum, and this step "
        "is not the optimum. Export the last step, or train with Newton's method."
    )


def training_script(run: TrainingRun) -> bytes:
    """Return a script that repeats the run up to its cursor."""
    segments = run.segments[: run.problem.index + 1]
    _check(run, segments)
    before, after = _scaling(run.feature_map)
    parts = [f"{_HEAD}TERMS = {run.model.term_names!r}\n{before}"]
    ends = [*(segment.arrival for segment in segments[1:]), run.state]
    previous, defined = None, set[str]()
    for segment, end in zip(segments, ends, strict=True):
        problem, _ = run.recall(segment.start.step)
        lines: list[str] = []
        if previous:
            lines.append(f"# The data or the settings changed at step {segment.start.step}.")
        if previous is None or not segment.edit.is_empty or previous.slots != segment.slots:
            lines += _data(problem)
        helpers = list(_helpers(problem))
        parts += [
            "\n".join(lines) + "\n",
            *(f"\n{each}\n" for each in helpers if each not in defined),
        ]
        body = indent("\n".join(map(str, loop_body(problem))), "    ")
        setup = "\n".join([*_arrays(problem), *_start(problem, segment, previous)])
        count = _step_count(problem, segment.start, end)
        first = segment.start.step
        steps = f"{first}, {first + count}" if first and has_decay(problem) else count
        parts.append(f"{setup}\n\nfor step in range({steps}):\n{body}\n")
        previous, defined = segment, set(helpers)
    parts.append(
        f"weights, bias = np.atleast_2d(w.T), np.atleast_1d(b)\n{after}"
        'print(json.dumps({"weights": weights.tolist(), "bias": bias.tolist()}))\n'
    )
    return "\n".join(parts).encode()
