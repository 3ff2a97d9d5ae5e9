"""Sample weights, against repeated rows and scikit-learn."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import log_loss

from lrviz.core.families import BINARY, OVR, SOFTMAX
from lrviz.core.losses import LOSSES
from lrviz.core.objective import Objective
from lrviz.core.optimizers.gd import gradient_descent_step
from lrviz.core.scaling import FeatureMap
from tests.cases import blobs


def weighted_and_repeated(family, classes, size, **options):
    X, y = blobs(classes, size)
    rng = np.random.default_rng(0)
    counts, inputs = rng.integers(0, 4, size), FeatureMap.identity(2).inputs(X)
    targets = family.targets(y, classes)
    return (
        Objective(family, inputs, targets, sample_weight=counts.astype(float), **options),
        Objective(family, inputs.repeat(counts, 1), targets.repeat(counts, 1), **options),
        rng.normal(size=(len(targets), 3)),
    )


@pytest.mark.parametrize(("family", "classes"), [(BINARY, 2), (OVR, 3), (SOFTMAX, 3)])
@pytest.mark.parametrize("size", [30, 12_000])
@pytest.mark.parametrize("loss", LOSSES.values(), ids=list(LOSSES))
def test_a_weight_of_k_is_a_point_repeated_k_times(family, classes, size, loss):
    weighted, repeated, parameters = weighted_and_repeated(family, classes, size, loss=loss, l2=0.1)
    for compute in (
        lambda objective: objective.value_and_gradient(parameters)[0],
        lambda objective: objective.value_and_gradient(parameters)[1],
        lambda objective: objective.hessian(parameters),
        lambda objective: gradient_descent_step(objective, parameters, None, 0.5)[0],
    ):
        assert compute(weighted) == pytest.approx(compute(repeated), rel=1e-10, abs=1e-13)


def test_the_weighted_loss_matches_scikit_learn_and_is_the_mean_over_batches():
    objective, _, parameters = weighted_and_repeated(SOFTMAX, 3, 30)
    p = softmax(parameters @ objective.inputs, axis=0).T
    expected = log_loss(np.arange(30) % 3, p, sample_weight=objective.sample_weight)
    assert objective.value_and_gradient(parameters)[0] == pytest.approx(expected)
    batches = np.arange(30)[:, None]
    losses = [objective.value_and_gradient(parameters, batch)[0] for batch in batches]
    assert np.mean(losses) == pytest.approx(expected)
