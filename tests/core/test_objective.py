from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special
from sklearn.metrics import log_loss

from lrviz.core import links
from lrviz.core.accelerators.blocks import BLOCK_SCORES
from lrviz.core.accelerators.objective import BlockedObjective
from lrviz.core.families import BINARY, OVR, SOFTMAX, carry_parameters
from lrviz.core.losses import LOSSES
from lrviz.core.objective import Objective
from lrviz.core.scaling import FeatureMap, Summary, needs_standardizing
from tests.cases import blobs

MODELS = [(BINARY, 2), (OVR, 2), (OVR, 4), (SOFTMAX, 2), (SOFTMAX, 10)]


def objective_for(family, X, y, class_count, l2=0.0, kind=Objective):
    inputs = FeatureMap.identity(X.shape[1]).inputs(X)
    return kind(family, inputs, family.targets(np.array(y), class_count), l2)


@given(
    model=st.sampled_from(MODELS),
    features=st.sampled_from([1, 2]),
    l2=st.sampled_from([0.0, 0.7]),
    loss=st.sampled_from(list(LOSSES.values())),
    batch=st.sampled_from([None, [3], [5, 0, 11]]),
    seed=st.integers(0, 999),
)
def test_gradient_matches_finite_differences(model, features, l2, loss, batch, seed):
    family, class_count = model
    X, y = blobs(class_count, 20, seed)
    objective = replace(objective_for(family, X[:, :features], y, class_count, l2), loss=loss)
    parameters = np.random.default_rng(seed).normal(size=(len(objective.targets), features + 1))
    _, gradient = objective.value_and_gradient(parameters, batch)
    for index in np.ndindex(parameters.shape):
        nudge = np.zeros(parameters.shape)
        nudge[index] = 1e-6
        above, below = (
            objective.value_and_gradient(parameters + sign * nudge, batch)[0] for sign in (1, -1)
        )
        assert gradient[index] == pytest.approx((above - below) / 2e-6, abs=1e-7)


@pytest.mark.parametrize(("family", "class_count"), MODELS)
def test_loss_over_several_blocks_matches_scikit_learn(family, class_count):
    X, y = blobs(class_count, 2 * BLOCK_SCORES + 7)
    objective = objective_for(family, X, y, class_count)
    parameters = np.random.default_rng(1).normal(size=(len(objective.targets), 3))
    z = X @ parameters[:, :2].T + parameters[:, 2]
    if family is SOFTMAX:
        expected = log_loss(y, special.softmax(z, axis=1))
    else:
        rows = enumerate([1] if family is BINARY else range(class_count))
        expected = sum(log_loss(y == k, special.expit(z[:, row])) for row, k in rows)
    assert objective.value_and_gradient(parameters)[0] == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(("family", "class_count"), MODELS)
def test_blocks_give_the_textbook_numbers(family, class_count, loss):
    X, y = blobs(class_count, 2 * BLOCK_SCORES + 7)
    weights = np.random.default_rng(0).uniform(1, 3, len(y))
    textbook, blocked = (
        replace(
            objective_for(family, X, y, class_count, 0.3, kind),
            loss=LOSSES[loss],
            sample_weight=weights,
        )
        for kind in (Objective, BlockedObjective)
    )
    w = np.random.default_rng(1).normal(size=(len(textbook.targets), 3))
    for found, expected in zip(
        (*blocked.value_and_gradient(w), blocked.hessian(w)),
        (*textbook.value_and_gradient(w), textbook.hessian(w)),
        strict=True,
    ):
        assert found == pytest.approx(expected, rel=1e-10, abs=1e-13)


def test_saturated_probabilities_are_not_clipped():
    X = np.array([(1000.0, 0), (-1000, 0), (1000, 0)])
    loss, gradient = objective_for(BINARY, X, [1, 0, 0], 2).value_and_gradient(np.eye(1, 3))
    assert loss == pytest.approx(333.333333)
    assert gradient[0] == pytest.approx([1000 / 3, 0, 1 / 3])
    assert links.softmax(np.array([[1000.0], [0], [-1000]])).ravel().tolist() == [1, 0, 0]


def test_bias_is_not_penalised():
    X, y = blobs(2)
    parameters = np.array([[0.0, 0.0, 3.0]])
    plain, penalised = (objective_for(BINARY, X, y, 2, l2) for l2 in (0, 5))
    assert plain.value_and_gradient(parameters)[0] == penalised.value_and_gradient(parameters)[0]


def test_softmax_and_one_vs_rest_each_use_their_own_formula():
    z = np.array([[2.0], [0], [-2]])
    for found, expected in [
        (SOFTMAX.raw_probabilities(z), [0.866813, 0.117310, 0.015876]),
        (OVR.raw_probabilities(z), [0.880797, 0.5, 0.119203]),
        (OVR.probabilities(z), [0.587198, 0.333333, 0.079469]),
    ]:
        assert found.ravel() == pytest.approx(expected, abs=1e-6)


@given(st.lists(st.floats(-1e4, 1e4), min_size=2, max_size=10))
def test_probabilities_sum_to_one_and_agree_with_log_odds(scores):
    z = np.array(scores)[:, None]
    for family in (OVR, SOFTMAX):
        assert family.probabilities(z).sum() == pytest.approx(1)
        log_odds = np.array([family.log_odds(z, k) for k in range(len(z))])
        assert links.sigmoid(log_odds) == pytest.approx(family.raw_probabilities(z), abs=1e-9)
    assert links.softmax_log_odds(z) == pytest.approx(log_odds, abs=1e-8)


def test_predictions_come_from_scores():
    assert BINARY.predict(np.array([[-1e-300, 0.0, 0.3]])).tolist() == [0, 1, 1]
    assert OVR.predict(np.array([[50.0], [60.0], [55.0]])).tolist() == [1]


def test_a_third_class_leaves_the_boundary_where_it_was():
    line = np.array([[1.0, -2.0, 0.5]])
    rows = carry_parameters(line, BINARY, (0, 1), SOFTMAX, (0, 1, 2))
    assert (rows[1] - rows[0]).tolist() == line[0].tolist()
    assert carry_parameters(rows, SOFTMAX, (0, 1, 2), BINARY, (0, 1)).tolist() == line.tolist()


@pytest.mark.parametrize(
    ("largest", "expected"), [(10, False), (10.01, True), (0.1, False), (0.099, True), (-11, True)]
)
def test_standardising_is_automatic_outside_a_tenth_to_ten(largest, expected):
    assert (
        needs_standardizing(Summary.of(np.array([[1.0, 0.0], [2.0, largest]])).largest) is expected
    )


def test_feature_map_uses_the_population_deviation_and_only_centres_a_constant():
    feature_map = FeatureMap.fit(Summary.of(np.array([[100, 0.1], [120, 0.1]] * 2)))
    assert (feature_map.centre.tolist(), feature_map.scale.tolist()) == ([110, 0.1], [10, 1])
