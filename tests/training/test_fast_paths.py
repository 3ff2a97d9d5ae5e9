"""Each fast path, against the plain one."""

import inspect
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lrviz.core import rng
from lrviz.core.arrays import subsample
from lrviz.core.checks import separation
from lrviz.core.checks.design import robust_design
from lrviz.core.data.dataset import DEFAULT_CLASS_NAMES, LabelledData
from lrviz.core.data.points import Edit, PointBuffer, Points, apply_edits
from lrviz.core.families import OVR, SOFTMAX
from lrviz.core.optimizers import gd
from lrviz.core.scaling import FeatureMap
from lrviz.training.analysis.frame import take_frame
from lrviz.training.evaluation import losses_at
from lrviz.training.history.experiment import Experiment
from lrviz.training.history.run import TrainingRun
from lrviz.training.live.frame_builder import FrameBuilder
from lrviz.training.problem import LARGE
from lrviz.training.settings import Settings
from lrviz.training.step import next_batch, step
from tests.benchmarks.measuring import blob_points

MODELS = [("binary", 2), ("ovr", 3), ("softmax", 2), ("softmax", 4)]
MANY = LARGE + 5000


def blobs(points, classes, features=2, scale=1.0):
    X, labels = blob_points(points, classes)
    return LabelledData.of(scale * X[:, :features], labels, DEFAULT_CLASS_NAMES[:classes])


@pytest.mark.parametrize(("model", "classes"), MODELS)
@given(
    st.sampled_from([(1, 1), (1, 2), (2, 1)]),
    st.sampled_from([0, 0.3]),
    st.booleans(),
    st.sampled_from([0.1, 1, 3000]),
)
def test_steps_in_python_floats_are_numpys_steps(model, classes, shape, l2, bias, scale):
    features, degree = shape
    settings = Settings(model, "sgd", l2=l2, bias=bias, degree=degree, standardize=False)
    run = TrainingRun(blobs(12, classes, features, scale), replace(settings, init="random"))
    objective, state = run.problem.objective, run.state
    assert run.problem.has_multi_step
    for _ in range(15):
        batch = next_batch(state, 12, settings)
        expected, loss = gd.gradient_descent_step(objective, state.parameters, batch, 0.1)
        state, losses = step(state, objective, settings)
        assert losses == pytest.approx([loss], rel=1e-10, abs=1e-14)
        assert state.parameters == pytest.approx(expected, rel=1e-10, abs=1e-11 * scale**degree)


def history(run):
    states = [(s.step, s.epoch, s.taken, s.parameters.tolist()) for s in take_frame(run).states]
    loss_history = [column.tolist() for column in vars(run.loss_history.snapshot()).values()]
    return states, loss_history, run.last_step, run.has_diverged, run.state.parameters.tolist()


@pytest.mark.parametrize(
    ("points", "classes", "changes"),
    [
        (70, 2, {}),
        (70, 3, {"model": "ovr", "l2": 0.1, "shuffle": False}),
        (70, 3, {"loss": "mse", "l1": 0.01, "class_weight": "balanced", "degree": 2}),
        (MANY, 3, {"holdout": 0.1}),
        (70, 2, {"learning_rate": 1.02, "l2": 2}),
        (70, 3, {"learning_rate": 3e149}),
    ],
)
def test_multi_steps_leave_the_same_history_as_single_steps(points, classes, changes):
    single, multi = (
        TrainingRun(blobs(points, classes), Settings(optimizer="sgd", **changes)) for _ in "ab"
    )
    while single.last_step < 10_000 and single.advance():
        pass
    while multi.last_step < 10_000 and multi.advance(10_000 - multi.last_step):
        pass
    assert history(multi) == history(single)
    assert single.has_diverged == ("learning_rate" in changes)


@pytest.mark.parametrize("lost_bits", [0, 58])
@pytest.mark.parametrize("count", [1, 2, 255, 256, 5000])
def test_an_epochs_order_is_a_stable_sort_of_its_keys(monkeypatch, count, lost_bits):
    keys = rng.raw_stream(7, 1, count) >> lost_bits
    monkeypatch.setattr(rng, "raw_stream", lambda *_: keys)
    order = rng.epoch_order.__wrapped__(7, 0, count)
    assert order.tolist() == keys.argsort(kind="stable").tolist()


@given(arrays(float, st.tuples(st.integers(2, 10), st.just(9)), elements=st.integers(-2, 2)))
def test_the_prediction_is_the_first_largest_score(z):
    assert SOFTMAX.predict(z).tolist() == z.argmax(axis=0).tolist()


@pytest.mark.parametrize("family", [SOFTMAX, OVR])
@pytest.mark.parametrize("case", ["mixed", "apart", "one stray", "one off the line"])
def test_checking_a_subset_first_never_changes_the_result(monkeypatch, family, case):
    X, labels = blob_points(3000, 3)
    if case in ("apart", "one stray"):
        X = X / 100 + np.array([(0, 0), (5, 0), (0, 5)])[labels]
        labels[:6] = labels[:6] if case == "apart" else [1, 2, 0, 2, 0, 1]
    elif case == "one off the line":
        X[1:, 1] = X[1:, 0]
    design = robust_design(X, FeatureMap.identity(2), has_bias=True)
    plain = separation.find_separation(family, design, labels)
    monkeypatch.setattr(separation, "MANY_POINTS", 100)
    assert separation.find_separation(family, design, labels) == plain
    assert (plain is None) == (case in ("mixed", "one stray"))


POINTS = st.dictionaries(st.integers(0, 8), st.tuples(*[st.integers(0, 1)] * 3))


def as_points(table):
    rows = np.array([(id_, *row) for id_, row in sorted(table.items())], int).reshape(-1, 4)
    return Points(rows[:, 0], rows[:, 1:3].astype(float), rows[:, 3])


def as_rows(points):
    return np.column_stack([points.ids, points.X, points.slots]).tolist()


@given(POINTS, POINTS)
def test_an_edit_is_the_difference_of_two_sets(before, after):
    edit = Edit.between(as_points(before), as_points(after))
    assert as_rows(edit.removed) == as_rows(as_points(dict(before.items() - after.items())))
    assert as_rows(edit.added) == as_rows(as_points(dict(after.items() - before.items())))
    assert as_rows(apply_edits(as_points(before), [edit])) == as_rows(as_points(after))


@pytest.mark.parametrize("changes", [{}, {"model": "ovr", "holdout": 0.2, "l2": 0.1}])
def test_losses_taken_between_steps_are_over_every_point(changes):
    run = TrainingRun(blobs(MANY, 3), Settings(optimizer="minibatch", **changes))
    for _ in range(208):
        run.advance()
    assert run.loss_history.task
    loss_history = run.copy().loss_history.snapshot()
    assert loss_history.steps[-1] == 208
    for row, at in enumerate(loss_history.steps):
        loss, _, held_out, log_loss, _ = losses_at(run.problem, run.recall(int(at))[1].parameters)
        found = loss_history.losses[row], loss_history.held_out[row], loss_history.log_losses[row]
        assert found == pytest.approx((loss, held_out or 0, log_loss), rel=1e-13)


def test_a_frame_during_play_is_exact_for_the_step_that_it_names():
    experiment = Experiment.start(blobs(MANY, 2), [Settings(optimizer="sgd", holdout=0.2)])
    frame_builder, named = FrameBuilder(), set()
    for turn in range(1, 61):
        experiment.advance()
        frame_builder.advance()
        frame = frame_builder.frame(experiment, is_playing=turn < 60).at_threshold(0.7)
        at = int(frame.step_suffix.removeprefix(" at step ") or frame.step)
        exact = take_frame(experiment.primary.at(at)).at_threshold(0.7)
        assert frame.fit.loss == pytest.approx(exact.fit.loss, rel=1e-13)
        assert frame.accuracy(True) == pytest.approx(
            1 - exact.fit.all_points.wrong[exact.problem.held_out].mean()
        )
        named.add(at)
    assert frame.step_suffix == "" and 3 < len(named) < 30


@pytest.mark.parametrize("classes", range(2, 11))
def test_subsamples_keep_the_class_proportions(classes):
    problem = TrainingRun(blobs(MANY, classes), Settings()).problem
    for rows in (problem.sample.rows, subsample(600 * classes, 600)):
        shares = np.bincount(problem.dataset.labels[rows], minlength=classes) / len(rows)
        assert shares == pytest.approx(1 / classes, rel=0.1)


@pytest.mark.parametrize(("model", "classes"), MODELS)
@pytest.mark.parametrize("changes", [{}, {"l2": 0.3, "bias": False}, {"degree": 3}])
@pytest.mark.parametrize("scale", [0.1, 1, 300])
def test_a_step_on_many_points_is_the_textbook_step(model, classes, changes, scale):
    settings = Settings(model, init="random", standardize=False, **changes)
    run = TrainingRun(blobs(11_000, classes, scale=scale), settings)
    objective, state = run.problem.objective, run.state
    for _ in range(3):
        expected, loss = gd.gradient_descent_step(objective, state.parameters, None, 0.1)
        state, losses = step(state, objective, settings)
        assert losses == pytest.approx([loss], rel=1e-12)
        assert state.parameters == pytest.approx(expected, abs=1e-12 * abs(expected).max())


@pytest.mark.parametrize("optimizer", ["gd", "minibatch"])
def test_the_textbook_step_is_what_trains_a_small_data_set(monkeypatch, optimizer):
    monkeypatch.setattr(gd, "gradient_descent_step", lambda _, w, *__: (w + 1, 0.0))
    run = TrainingRun(blobs(200, 2), Settings(optimizer=optimizer))
    run.advance()
    assert run.state.parameters.tolist() == [[1, 1, 1]]


def test_the_textbook_step_fits_on_a_projector():
    assert len(inspect.getsourcelines(gd.gradient_descent_step)[0]) <= 20


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([1, 3, 700])), max_size=8))
def test_adding_to_a_buffer_never_changes_an_earlier_set_of_points(additions):
    buffer, sets = PointBuffer(), [blobs(5, 2).points]
    expected = [as_rows(sets[0])]
    for turn, (is_from_first, count) in enumerate(additions, 1):
        ids, index = 1000 * turn + np.arange(count), 0 if is_from_first else -1
        added = Points(ids, np.full((count, 2), float(turn)), np.ones(count, np.intp))
        expected.append(expected[index] + as_rows(added))
        sets.append(buffer.appended(sets[index], added))
    assert [as_rows(points) for points in sets] == expected


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("w", [0.5, 8, 500])
def test_many_binary_points_take_the_textbook_step(class_weight, w):
    settings = Settings(init=(w, -w, 1.0), standardize=False, class_weight=class_weight)
    run = TrainingRun(blobs(130_007, 2), settings)
    objective, parameters = run.problem.objective, run.state.parameters
    expected, expected_loss = gd.gradient_descent_step(objective, parameters, None, 1)
    loss, gradient = objective.value_and_gradient(parameters)
    assert loss == pytest.approx(expected_loss, rel=1e-12)
    assert parameters - gradient == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("threshold", [0.5, 0.8])
def test_errors_counted_from_cached_scores_are_the_points_that_the_model_gets_wrong(threshold):
    run = TrainingRun(blobs(MANY, 2), Settings(init=(1.0, -1.0, 0.5), standardize=False))
    for _ in range(2):
        frame = take_frame(run).at_threshold(threshold)
        z = frame.dataset.X @ run.state.parameters[0, :2] + run.state.parameters[0, 2]
        wrong = (1 / (1 + np.exp(-z)) >= threshold) != frame.dataset.labels
        assert sum(frame.fit.error_counts) == wrong.sum() > 0
        run.advance()
