import math

import pytest

from lrviz.lessons.values import LiveValues
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.panels.step import step_scene
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.step_breakdown import gradient_terms, step_update
from tests.cases import blobs, dataset_of, six, trained_frame

START = {"steps": 0, "init": (3.0, -2.0, 0.25), "learning_rate": 0.1}


def texts(frame, selected=None, slot=0):
    items = step_scene(
        PanelInput.of(frame, ViewState(slot=slot, selected=selected)), 480, 280, LIGHT
    ).items
    return {key: as_string(item.lines[0]) for key, item in items.items() if hasattr(item, "lines")}


def test_one_sgd_step_by_hand():
    # The first point is (0, 1) with y = 0, so z = −1.75 and ŷ = 1 / (1 + e^1.75).
    shown = texts(trained_frame(six(), optimizer="sgd", shuffle=False, **START))
    assert shown["point"].startswith("Next point:  𝐱 = (0, 1),  𝑦 = 0")
    assert shown["chain 1"] == "𝑧 = 3×0 − 2×1 + 0.25 = −1.7500"
    assert shown["chain 2"].startswith("odds = 𝑒𝑧 = 0.1738")
    assert shown["chain 2"].endswith("0.1480")
    assert shown["chain 3"].endswith("0.1602")
    assert shown["chain 4"].endswith("= 1.1738 × 0.1261 × 𝑥𝑗")
    assert shown["chain 5"].endswith("= 0.1480 × 𝑥𝑗")
    row = [shown[f"update 1 {column}"] for column in range(1, 5)]
    assert row == ["−2.0000", "0.1480", "−0.0148", "−2.0148"]


@pytest.mark.parametrize(
    ("point", "case"),
    [
        (3, "𝑦 = 1 and right"),
        (0, "𝑦 = 0 and right"),
        (5, "𝑦 = 0 and wrong"),
        (2, "𝑦 = 1 and wrong"),
    ],
)
def test_the_four_cases(point, case):
    frame = trained_frame(six(), **START | {"init": (3.0, -2.0, -0.25)})
    assert texts(frame, point)["case"].startswith(case)


@pytest.mark.parametrize("model", ["binary", "ovr", "softmax"])
@pytest.mark.parametrize(
    "options",
    [
        {"optimizer": "minibatch", "holdout": 0.3},
        {"optimizer": "adam", "loss": "mse", "degree": 2},
        {"optimizer": "newton", "bias": False},
        {"optimizer": "momentum", "l1": 0.05, "standardize": True},
    ],
)
def test_the_panel_predicts_the_step_and_the_gradient_terms_add_up(model, options):
    dataset = dataset_of(*blobs(2 if model == "binary" else 3))
    now, then = (trained_frame(dataset, steps, model=model, **options) for steps in (2, 3))
    update, row = step_update(now, 1), now.row_of(1)
    assert update.after.tolist() == then.state.parameters[row].tolist()
    assert gradient_terms(now, now.fit, row)[1].sum(axis=1) == pytest.approx(update.gradient)
    assert "nan" not in "".join(texts(now, 4, 1).values())


def test_saturated_scores_give_no_infinity():
    shown = "".join(texts(trained_frame(six(), steps=0, init=(1e140, 0.0, -1e9)), 5).values())
    assert "inf" not in shown
    assert "nan" not in shown


def test_small_factors_keep_enough_digits_to_be_multiplied():
    # The point (1, 0) has y = 0 and z = 5.6, so 271.43 × 0.003671 = 0.9964 by hand.
    shown = texts(trained_frame(six(), steps=0, init=(5.6, 0.0, 0.0)), 5)
    assert shown["chain 4"].endswith("= 271.43 × 0.003671 × 𝑥𝑗")
    assert shown["chain 5"].endswith("= 0.9963 × 𝑥𝑗")


def test_a_softmax_step_shows_all_that_its_numbers_come_from():
    dataset = dataset_of([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]], [0, 1, 2])
    start = (1.0, 0, 0, 0, 0, 0, -1.0, 0, 0)
    shown = texts(trained_frame(dataset, steps=0, init=start), selected=0, slot=1)
    # e + 1 + 1/e = 4.0862, and the point is of the first class.
    assert shown["chain 2"] == "𝐳 = (1.0000, 0.0000, −1.0000),  Σ exp 𝑧 = 4.0862"
    assert "= 0.2447," in shown["chain 3"]
    assert shown["chain 3"].endswith("= 0.3240")
    assert shown["chain 4"] == f"𝐿 = −ln 𝑃({dataset.classes[0]}) = −ln 0.6652 = 0.4076"


@pytest.mark.parametrize("optimizer", ["momentum", "adam"])
def test_the_optimizer_state_explains_its_step(optimizer):
    shown = texts(trained_frame(six(), **START | {"steps": 3, "optimizer": optimizer}))
    now, gradient, first, second, after = (
        float(shown[f"update 0 {column}"].replace("−", "-")) for column in range(1, 6)
    )
    if optimizer == "momentum":
        assert second == pytest.approx(0.9 * first + gradient, abs=2e-4)
    direction = second if optimizer == "momentum" else first / second
    assert after == pytest.approx(now - 0.1 * direction, abs=2e-4)


def test_the_result_agrees_with_the_plot_when_the_winner_is_below_a_half():
    start = tuple(value for p in (0.49, 0.26, 0.25) for value in (0, math.log(p)))
    frame = trained_frame(dataset_of([0, 1, 2], "abc"), 0, init=start)
    lines = [texts(frame, selected)["case"] for selected in (0, 1)]
    assert lines[0].endswith("right (its class wins): medium error, pulls up")
    assert lines[1].endswith("wrong (another class wins): medium error, pushes down")


def test_the_result_follows_the_threshold():
    frame = trained_frame(dataset_of([0, 1], "ab"), 0, init=(0, 1)).at_threshold(0.9)
    line = texts(frame, selected=1, slot=-1)["case"]
    assert "wrong" in line
    assert line.endswith("< 0.9): small error, pulls up")


@pytest.mark.parametrize(("z", "expected"), [(2.0, 1 + math.exp(2)), (800.0, None)])
def test_a_lesson_gives_the_slope_of_the_loss_unless_it_overflows(z, expected):
    # The point (1, 0) has y = 0, so the slope is 1 / (1 − ŷ).
    frame = trained_frame(six(), steps=0, init=(z, 0.0, 0.0))
    assert LiveValues(frame, ViewState(selected=5)).number("dl_dp") == pytest.approx(expected)
