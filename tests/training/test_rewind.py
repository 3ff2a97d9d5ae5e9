import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lrviz.training.history import checkpoints
from lrviz.training.history.experiment import Experiment
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import Settings
from lrviz.workspace import edits
from tests.cases import blobs, dataset_of, six
from tests.histories import ACTIONS, OPTIMIZERS, act, snapshot, train


@given(
    optimizer=OPTIMIZERS,
    model=st.sampled_from(["auto", "ovr"]),
    actions=st.lists(ACTIONS, min_size=4, max_size=14),
    order=st.randoms(),
)
def test_rewind_equals_a_fresh_run_under_random_edits(
    monkeypatch, optimizer, model, actions, order
):
    monkeypatch.setattr(checkpoints, "CAPACITY", 8)
    start = dataset_of(*blobs(2, 30)), Settings(model, optimizer, batch_size=7)
    run, changes = TrainingRun(*start), []
    for index, (kind, value) in enumerate(actions):
        if change := act(run, kind, value, 1000 + index):
            changes = [each for each in changes if each[0] <= run.state.step]
            changes.append((run.state.step, change))

    fresh, expected = TrainingRun(*start), []
    for step in range(run.last_step + 1):
        for at, change in changes:
            if at == step:
                fresh.apply_edit(*change)
        expected.append(snapshot(fresh))
        fresh.advance()
    for step in order.sample(range(len(expected)), min(len(expected), 25)):
        run.seek(step)
        assert snapshot(run) == expected[step]


def test_adding_a_point_goes_on_from_the_same_weights():
    run = TrainingRun(six(), Settings())
    train(run, 100)
    w = run.state.parameters[0]
    more = edits.with_added(run.problem.dataset, np.array([6]), np.array([[3.0, 3.0]]), 0)
    run.apply_edit(more, Settings())
    train(run, 1)
    inputs = np.column_stack([more.X, np.ones(7)])
    errors = 1 / (1 + np.exp(-inputs @ w)) - more.labels
    assert run.state.step == 101
    assert run.state.parameters[0] == pytest.approx(w - 0.1 * errors @ inputs / 7)
    run.seek(99)
    assert len(run.problem.dataset) == 6


def test_moving_a_point_does_not_refit_the_feature_map():
    run = TrainingRun(six(scale=100), Settings())
    train(run, 20)
    before = run.model.user_parameters
    run.apply_edit(edits.with_moved(run.problem.dataset, 0, np.array([900.0, 5])), Settings())
    assert (run.model.user_parameters == before).all()


def test_history_stays_bounded_and_exact_in_a_long_run():
    run, seen = TrainingRun(six(), Settings(optimizer="sgd")), {}
    for _ in range(7):
        train(run, 4999)
        seen[run.last_step] = snapshot(run)
        assert len(run.checkpoints.states) <= checkpoints.CAPACITY
    assert len(run.loss_history.snapshot().steps) < 2500
    for step, expected in seen.items():
        run.seek(step)
        assert snapshot(run) == expected


def test_runs_of_an_experiment_are_synchronised_by_points_seen():
    experiment = Experiment.start(six(), [Settings(), Settings(optimizer="sgd")])
    for _ in range(5):
        experiment.advance()
    assert [run.state.step for run in experiment.runs] == [5, 30]
    experiment.seek(2)
    assert [run.state.step for run in experiment.runs] == [2, 12]
