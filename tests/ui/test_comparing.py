import json

import pytest

import lrviz
from lrviz.cli.main import main
from lrviz.exports import PANELS
from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import as_string
from lrviz.training.history.comparison import PRESETS
from lrviz.training.settings import Settings
from tests.cases import IMAGE_PANELS, SIX_X, SIX_Y, pixels_in, six


def weights(user):
    return [run.fit.model.user_parameters.tolist() for run in user.frame.runs]


def test_gd_against_sgd_shares_one_timeline_and_equals_each_alone(start):
    user = start(six(), Settings(init=(1.0, -1.0, 0.0)))
    user.choose("compare optimizers")
    user.press("Right", "Right", "Right", "Left")
    assert [run.step for run in user.frame.runs] == [2, 12]
    assert user.frame.titles == ("Batch GD", "SGD")
    data = lrviz.Dataset(SIX_X, SIX_Y)
    for run, optimizer in zip(user.frame.runs, ("gd", "sgd"), strict=True):
        alone = lrviz.train(data, optimizer=optimizer, epochs=2, init=[1, -1, 0]).model
        assert run.fit.model.user_parameters[:, :2].tolist() == alone.weights.tolist()
    assert "run 1 boundary" in user.items()
    assert [user.items("loss")[f"run {place}"].points[-1, 0] for place in (0, 1)] == [3, 3]


@pytest.mark.parametrize("match", PRESETS)
@pytest.mark.parametrize("start_from", ["random", (1.0, -1.0, 0.5)])
def test_every_match_begins_from_one_line_and_one_log_loss(start, match, start_from):
    user = start(six(), Settings(init=start_from))
    user.choose(f"compare {match}")
    runs = user.frame.runs
    assert len(set(user.frame.titles)) == len(runs) > 1
    for run in runs:
        assert run.state.parameters.tolist() == runs[0].state.parameters.tolist()
    if match != "models":
        assert len({round(run.loss_history.log_losses[0], 12) for run in runs}) == 1


def test_a_rival_of_ones_own_keeps_its_settings_up_to_four_runs(start):
    user = start(six(100), Settings(init=(1.0, -1.0, 0.5)))
    controls = user.window.sidebar.training
    user.choose("pin")
    user.click(controls.choices["degree"].buttons[2])
    user.click(controls.choices["optimizer"].buttons["adam"])
    assert user.frame.titles == ("Adam, degree 2", "Batch GD, degree 1")
    for _ in range(3):
        user.choose("pin")
    assert (len(user.frame.runs), user.hint) == (4, "The limit is 4 runs.")
    user.choose("alone")
    assert not user.frame.compared
    user.press("Ctrl+Z")
    assert len(user.frame.runs) == 4


def test_a_comparison_is_edited_saved_rewound_and_exported(start, tmp_path):
    user = start(six())
    user.choose("compare optimizers")
    user.press("Right", "Right")
    middle = weights(user)
    user.press("Right", "3")
    user.drag((0.5, 0.5))
    user.press("Right")
    end = weights(user)
    user.choose("beside")
    assert {"points", "run 0 edges", "run 1 edges", "title 1"} <= set(user.items())
    assert not any("contour" in key for key in user.items()) and not user.plot.shown.legend
    user.press("Ctrl+S")
    user.answer_file_dialog(tmp_path / "race")
    user.wait(lambda: "Saved" in user.hint)

    again = start("race.lrviz")
    assert (weights(again), again.workspace.view_state.side_by_side) == (end, True)
    again.press("Left", "Left")
    assert weights(again) == middle
    for panel in {*PANELS} - IMAGE_PANELS - {"path"}:  # Six points are too few for five folds.
        assert (
            main(["export", "race.lrviz", "-o", "f.png", "--panel", panel, "--size", "640x400"])
            == 0
        )
        assert pixels_in("f.png").std() > 5
    main(["export", "race.lrviz", "-o", "sgd.json", "--run", "2"])
    assert json.loads((tmp_path / "sgd.json").read_text())["bias"] == [row[-1] for row in end[1]]
    main(["export", "race.lrviz", "-o", "metrics.svg", "--panel", "metrics"])
    assert ", Batch GD<" in (tmp_path / "metrics.svg").read_text(encoding="utf-8")


def test_plots_side_by_side_have_ticks_where_their_points_lie(start):
    user = start(six(scale=4))
    user.choose("compare rates")
    user.choose("beside")
    items = user.items()
    ticks = {
        (as_string(item.lines[0]), item.anchor, round(item.at[item.anchor[0] == 1]))
        for key, item in items.items()
        if key.startswith("axes") and isinstance(item, Label)
    }
    for x, y in items["points"].positions[2::6]:  # The origin of each plot.
        assert {("0", (0.5, 0), round(x)), ("0", (1, 0.5), round(y))} <= ticks


def test_runs_that_train_alike_are_numbered_and_pointed_out(start):
    user = start(six())
    user.choose("compare optimizers")
    user.click(user.window.sidebar.training.choices["optimizer"].buttons["sgd"])
    assert user.frame.titles == ("run 1", "run 2")
    assert "train alike" in user.hint


def test_a_setting_that_a_rival_cannot_take_is_refused_in_its_name(start):
    user = start(six())
    user.choose("compare losses")
    user.click(user.window.sidebar.training.choices["optimizer"].buttons["newton"])
    assert user.hint.startswith("That does not suit a compared run.")
    assert [run.settings.optimizer for run in user.frame.runs] == ["gd", "gd"]


def test_the_first_run_goes_on_when_the_comparison_stops(start):
    user = start()
    user.choose("compare rates")
    user.press("Right", "Right", "Right", "Left")
    before = weights(user)
    user.choose("alone")
    assert (weights(user), user.frame.step, user.frame.last_step) == (before[:1], 2, 3)
    user.press("Ctrl+Z")
    assert weights(user) == before
