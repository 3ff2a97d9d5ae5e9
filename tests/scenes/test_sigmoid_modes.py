import numpy as np
import pytest
from scipy.special import expit

from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.view_state import ViewState
from tests.cases import SIX_X, SIX_Y, blobs, dataset_of, six, trained_frame

Z, Y = SIX_X @ (1, -0.5) + 0.25, np.array(SIX_Y)
P = expit(Z)


def items_of(name, frame=None):
    frame = frame or trained_frame(six(), steps=0, init=(1.0, -0.5, 0.25))
    inputs = PanelInput.of(frame, ViewState(slot=0, sigmoid_mode=name))
    return PANELS["sigmoid"].scene(inputs, 500, 250, LIGHT).items


@pytest.mark.parametrize(
    ("name", "x", "y"),
    [
        ("odds", Z, P / (1 - P)),
        ("log-odds", Z, np.log(P / (1 - P))),
        ("loss by p", P, -Y * np.log(P) - (1 - Y) * np.log(1 - P)),
        ("slope", Z, P * (1 - P)),
        ("loss 0/1", (2 * Y - 1) * Z, -Y * np.log(P) - (1 - Y) * np.log(1 - P)),
        ("loss ±1", (2 * Y - 1) * Z, np.log(1 + np.exp(-(2 * Y - 1) * Z))),
    ],
)
def test_points_lie_at_their_values(name, x, y):
    assert items_of(name)["points"].positions == pytest.approx(np.column_stack([x, y]))


def test_least_squares_line_leaves_the_unit_interval():
    x, y = items_of("line")["line"].ends[0].T
    assert y == pytest.approx(np.polyval(np.polyfit(Z, Y, 1), x))
    assert y.min() < 0 < 1 < y.max()


@pytest.mark.parametrize(("count", "product"), [(1074, "4.9407×10−324"), (1076, "= 0: too small")])
def test_the_product_underflows_while_the_log_sum_survives(count, product):
    items = items_of("likelihood", trained_frame(dataset_of(*blobs(2, count)), steps=0))
    assert product in as_string(items["product"].lines[0])
    assert as_string(items["sum"].lines[0]).endswith(f"−{count * np.log(2):.4f}")


def test_a_nonzero_product_says_how_many_points_would_make_it_underflow():
    # At zero weights every factor is ½, and float64 ends at 2⁻¹⁰⁷⁴.
    items = items_of("likelihood", trained_frame(dataset_of(*blobs(2, 20)), steps=0))
    assert as_string(items["limit"].lines[0]).endswith("about 1,100 points")


@pytest.mark.parametrize("name", ["log-odds by x", "likelihood by w"])
def test_a_plot_for_one_feature_says_so_when_there_are_two(name):
    assert "one numeric feature" in " ".join(map(as_string, items_of(name)["hint"].lines))
