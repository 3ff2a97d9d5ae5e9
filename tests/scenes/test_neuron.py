import re

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit, softmax

from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.view_state import ViewState
from tests.cases import blobs, dataset_of, trained_frame


def items_of(panel, frame, **view):
    return PANELS[panel].scene(PanelInput.of(frame, ViewState(**view)), 900, 500, LIGHT).items


@pytest.mark.parametrize("loss", ["cross-entropy", "mse"])
@pytest.mark.parametrize("class_count", [2, 3])
def test_the_graph_matches_finite_differences(class_count, loss):
    X, y = blobs(class_count)
    frame = trained_frame(dataset_of(X, y), 3, loss=loss)
    items, x, parameters = (
        items_of("neuron", frame, slot=1, selected=4),
        [*X[4], 1],
        frame.state.parameters,
    )
    row, target = frame.row_of(1), np.eye(class_count)[y[4]]

    def shown(key):
        return float(
            re.findall(r"−?\d+\.\d+", as_string(items[key].lines[0]))[-1].replace("−", "-")
        )

    def loss_of(p):
        if loss == "mse":
            return ((p - target)[-len(parameters) :] ** 2).sum()
        return -np.log(p @ target)

    def probabilities(own):
        z = np.vstack([*parameters[:row], own, *parameters[row + 1 :]]) @ x
        return softmax(z) if class_count > 2 else expit(z * (-1, 1))

    p, slopes = (
        probabilities(parameters[row]),
        approx_fprime(parameters[row], lambda own: loss_of(probabilities(own))),
    )
    expected = {"z": parameters[row] @ x, "p": p[1], "L": loss_of(p), "dz": slopes[-1]}
    expected |= {f"input {j} gradient": slopes[j] for j in (0, 1, -1)}
    if class_count == 2:
        expected["dp"] = approx_fprime(p[1:], lambda q: loss_of(np.array([1 - q[0], q[0]])))[0]
    assert {key: shown(key) for key in expected} == pytest.approx(expected, abs=1e-4)


def test_the_four_losses_over_the_margin():
    items = items_of(
        "sigmoid", trained_frame(dataset_of(*blobs(2)), 3), sigmoid_mode="margin losses"
    )
    at = [-2, 0.5, 2]
    drawn = {
        key: np.interp(at, *items[key].points.T) for key in ("0/1", "perceptron", "hinge", "curve")
    }
    assert np.allclose(
        [*drawn.values()], [(1, 0, 0), (2, 0, 0), (3, 0.5, 0), np.log1p(np.exp(np.negative(at)))]
    )
