import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.multiclass import OneVsRestClassifier

import lrviz
from lrviz.core.rng import epoch_order
from tests.cases import SIX_FIT, SIX_LOSS, SIX_X, SIX_Y, blobs


def parameters(run):
    return np.column_stack([run.model.weights, run.model.bias])


@pytest.mark.parametrize(("class_count", "model"), [(2, "binary"), (4, "ovr")])
@pytest.mark.parametrize("l2", [0, 0.05])
def test_sgd_in_file_order_matches_scikit_learn(class_count, model, l2):
    X, y = blobs(class_count)
    run = lrviz.train(
        lrviz.Dataset(X, y), model=model, optimizer="sgd", epochs=3, shuffle=False, l2=l2
    )
    oracle = SGDClassifier(
        "log_loss", alpha=l2, learning_rate="constant", eta0=0.1, max_iter=3, tol=None
    )
    oracle.set_params(shuffle=False).fit(X, y)
    assert run.steps == 3 * len(y)
    assert run.model.weights == pytest.approx(oracle.coef_, abs=1e-10)
    assert run.model.bias == pytest.approx(oracle.intercept_, abs=1e-10)


@pytest.mark.parametrize(("class_count", "model"), [(2, "binary"), (3, "ovr"), (4, "softmax")])
@pytest.mark.parametrize("l2", [0, 0.1])
def test_optimum_matches_scikit_learn(class_count, model, l2):
    X, y = blobs(class_count)
    run = lrviz.train(lrviz.Dataset(X, y), model=model, learning_rate=1, l2=l2)
    oracle = LogisticRegression(C=1 / (l2 * len(y)) if l2 else np.inf, tol=1e-12, max_iter=9999)
    oracle = (OneVsRestClassifier(oracle) if model == "ovr" else oracle).fit(X, y)
    assert run.status == "converged"
    assert run.model.decision_function(X) == pytest.approx(oracle.decision_function(X), abs=1e-5)
    assert run.model.predict_proba(X) == pytest.approx(oracle.predict_proba(X), abs=1e-6)
    assert (run.model.predict(X) == oracle.predict(X)).all()


def test_standardised_optimum_in_user_units_matches_statsmodels():
    X, y = blobs(2)
    X = X * (250, 0.001) + (4000, 0.02)
    run = lrviz.train(lrviz.Dataset(X, y), learning_rate=1)
    oracle = sm.Logit(y, sm.add_constant(X, prepend=False)).fit(disp=False)
    assert run.standardized
    assert parameters(run)[0] == pytest.approx(oracle.params, rel=1e-5)
    assert run.loss_at(run.steps) == pytest.approx(-oracle.llf / len(y))


def test_first_batch_step_by_hand():
    # Every ŷ is ½, so ∂J/∂w₁ = (−½ − ½ + ½) / 6 and the other two entries are 0.
    run = lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), steps=1)
    assert run.loss_at(0) == pytest.approx(np.log(2))
    assert parameters(run)[0] == pytest.approx([0.1 / 12, 0, 0])


def test_minibatches_by_hand_with_a_short_last_one():
    X, y = blobs(2, 10)
    w, inputs = np.zeros(3), np.column_stack([X, np.ones(10)])
    for rows in 2 * [slice(0, 4), slice(4, 8), slice(8, 10)]:
        errors = 1 / (1 + np.exp(-inputs[rows] @ w)) - y[rows]
        w -= 0.1 * errors @ inputs[rows] / len(errors)
    data = lrviz.Dataset(X, y)
    run = lrviz.train(data, optimizer="minibatch", batch_size=4, epochs=2, shuffle=False)
    assert run.steps == 6
    assert parameters(run)[0] == pytest.approx(w)


def test_two_class_softmax_steps_like_the_binary_model_at_twice_the_rate():
    data = lrviz.Dataset(*blobs(2))
    soft = parameters(lrviz.train(data, model="softmax", steps=40, l2=0.2))
    binary = parameters(lrviz.train(data, learning_rate=0.2, steps=40, l2=0.1))
    assert soft[1] - soft[0] == pytest.approx(binary[0])


@pytest.mark.parametrize("pair", [(0, 1), (-1, 1), (1, 2), (99, 100), ("no", "yes")])
def test_label_values_do_not_matter(pair):
    run = lrviz.train(lrviz.Dataset(SIX_X, [pair[k] for k in SIX_Y]), learning_rate=1)
    assert parameters(run)[0] == pytest.approx(SIX_FIT, abs=1e-6)
    assert run.loss_at(run.steps) == pytest.approx(SIX_LOSS, abs=1e-6)
    assert run.model.predict([[0.49, 0], [0.51, 0]]).tolist() == list(pair)


def test_weights_are_in_the_users_units():
    run = lrviz.train(lrviz.Dataset(SIX_X * (20, 1) + (100, 0), SIX_Y))
    assert parameters(run)[0] == pytest.approx([0.0693147, 0, -7.624619], abs=1e-6)


def test_each_epoch_takes_every_point_once_in_a_new_order():
    orders = [epoch_order(seed, epoch, 50).tolist() for seed in (0, 1) for epoch in (0, 1)]
    assert all(sorted(order) == list(range(50)) for order in orders)
    assert len(set(map(tuple, orders))) == 4
