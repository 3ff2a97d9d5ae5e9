"""Random edits to a run, and a way to compare runs bit for bit."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from lrviz.workspace import edits

OPTIMIZERS = st.sampled_from(["gd", "sgd", "minibatch", "momentum", "adam"])
ACTIONS = st.one_of(
    st.tuples(st.just("train"), st.integers(1, 40)),
    st.tuples(st.sampled_from(["add", "move", "erase", "class", "seek"]), st.integers(0, 99)),
    st.tuples(st.just("optimizer"), OPTIMIZERS),
    st.tuples(st.sampled_from(["learning_rate", "l1", "l2"]), st.sampled_from([0.01, 0.5])),
)


def snapshot(run):
    dataset = run.problem.dataset
    points = dataset.points
    arrays = (
        run.state.parameters,
        points.ids,
        points.X,
        points.slots,
        np.array((run.state.optimizer_state or [0])[0]),
    )
    return (
        [array.tobytes() for array in arrays],
        dataset.slots,
        run.problem.settings,
        run.state[1:5],
    )


def changed(run, kind, value, fresh_id):
    dataset, settings = run.problem.dataset, run.problem.settings
    if kind in ("optimizer", "learning_rate", "l1", "l2"):
        return dataset, replace(settings, **{kind: value})
    position = np.random.default_rng(value).normal(size=2)
    some_id = dataset.points.ids[value % len(dataset)]
    if kind == "add":
        slot = dataset.slots[value % len(dataset.slots)]
        dataset = edits.with_added(dataset, np.array([fresh_id]), position[None], slot)
    elif kind == "move":
        dataset = edits.with_moved(dataset, some_id, position)
    elif kind == "erase":
        dataset = edits.without(dataset, [some_id])
    elif 2 in dataset.slots:
        dataset = edits.without_class(dataset, 2)
    else:
        dataset = edits.with_class(dataset, 2)
    return dataset, settings


def train(run, steps):
    for _ in range(steps):
        assert run.advance()


def act(run, kind, value, fresh_id):
    """Returns the change, if the action was one."""
    if kind == "train":
        return train(run, value)
    if kind == "seek":
        return run.seek(run.last_step * value // 99)
    change = changed(run, kind, value, fresh_id)
    run.apply_edit(*change)
    return change
