import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.metrics import log_loss

import lrviz
from tests.cases import blobs


def gradient(X, y, w, b, link=expit, sign=1, reduce=np.mean):
    error = sign * (link(X @ w + b) - y)
    return reduce(X * error[:, None], axis=0), reduce(error)


def by_differences(X, y, w, b):
    found = approx_fprime([*w, b], lambda v: log_loss(y, expit(X @ v[:-1] + v[-1])), 1e-9)
    return found[:-1], found[-1]


def overwrites_its_input(X, y, w, b):
    result = gradient(X, y, w, b)
    X[:], y[:], w[:] = 0, 0, 0
    return result


X, Y = blobs(2)
DATA = [
    None,
    lrviz.Dataset(X * (1000, 0.01) + (5000, 0), np.where(Y, "yes", "no")),
    lrviz.Dataset(X[:, 0], Y),
]


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("function", [gradient, by_differences, overwrites_its_input])
def test_a_right_gradient_passes(data, function):
    if function is by_differences and data is DATA[1]:
        data = lrviz.Dataset(X, Y)  # One step size does not suit features of such different sizes.
    result = lrviz.check_gradient(function, data)
    assert result.ok and result and str(result) == result.message


MISTAKES = {
    "sign is wrong": lambda *a: gradient(*a, sign=-1),
    "sum, not a mean": lambda *a: gradient(*a, reduce=np.sum),
    "sigmoid is missing": lambda *a: gradient(*a, link=np.positive),
    "sigmoid is mirrored": lambda *a: gradient(*a, link=lambda z: expit(-z)),
    "rounded": lambda *a: gradient(*a, link=lambda z: z >= 0),
    "bias is missing from the score": lambda X, y, w, b: gradient(X, y, w, 0),
    "dw: Right. db: The bias gradient is missing": lambda *a: (gradient(*a)[0], 0),
    "pair dw, db. The bias gradient is missing": lambda *a: gradient(*a)[0],
    "dw has the wrong shape": lambda *a: (gradient(*a)[0][:, None], 0),
    "db has the wrong shape": lambda X, y, w, b: (w, y),
    "2 times": lambda *a: [2 * each for each in gradient(*a)],
    "subtracts the gradient. It is a sum": lambda *a: gradient(*a, sign=-1, reduce=np.sum),
    "should be": lambda X, y, w, b: (w, b),
    "raised ValueError": lambda X, y, w, b: (X.T @ w, 0),
    "returned nothing": lambda *_: None,
    "NaN": lambda X, y, w, b: (w * np.nan, 0),
}


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize("words", MISTAKES)
def test_each_usual_mistake_is_named(data, words):
    result = lrviz.check_gradient(MISTAKES[words], data)
    assert not result.ok and words in result.message


def test_wrong_arguments_are_refused():
    with pytest.raises(lrviz.LrvizError, match="two classes"):
        lrviz.check_gradient(gradient, lrviz.Dataset(*blobs(3)))
    with pytest.raises(lrviz.LrvizError, match="function itself"):
        lrviz.check_gradient((0, 0))


def test_gradient_at_is_that_of_the_features_as_trained():
    run = lrviz.train(lrviz.Dataset(20 * X, Y), steps=3)
    scaled, model = (X - X.mean(axis=0)) / X.std(axis=0), run.model_at(2)
    error = model.predict_proba(20 * X)[:, 1] - Y
    assert np.allclose(run.gradient_at(2), [[*(error @ scaled / len(Y)), error.mean()]])
