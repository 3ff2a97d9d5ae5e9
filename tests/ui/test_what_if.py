"""Each question from the room, answered by clicks and keys."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt

import lrviz
from lrviz.core.progress import check_cancelled
from lrviz.interaction.panels import data as data_panel
from lrviz.lessons.lesson import Page
from lrviz.lessons.runner import prepare_page
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.text.markup import Caption
from lrviz.scenes.view_state import ViewState
from lrviz.training.settings import Settings
from lrviz.workspace.load_request import LoadRequest
from tests.cases import dataset_of, logistic_classes


def fitted(start, *arguments):
    user = start("--sample", "overlapping", "--optimizer", "exact", "--speed", "max", *arguments)
    user.press("Space")
    user.wait(lambda: user.frame.step and not user.workspace.playing)
    user.settle()
    return user


def optimum(user, **options):
    dataset = user.workspace.dataset
    return pytest.approx(
        lrviz.train(lrviz.Dataset(dataset.X, dataset.labels), **options).model.weights, abs=1e-6
    )


def weights(user):
    return user.frame.fit.model.user_parameters[:, :-1]


def test_a_wrong_label_moves_the_exact_fit_away_from_the_kept_line(start):
    user = fitted(start)
    user.press("o")
    line, labels = user.items()["boundary"].ends, user.workspace.dataset.labels
    far = user.workspace.dataset.X[:, 0].argmin()
    shift = Qt.KeyboardModifier.ShiftModifier
    where = user.pixel(user.workspace.dataset.X[far])
    user.qtbot.mouseClick(user.plot.viewport(), Qt.MouseButton.LeftButton, shift, where)
    user.settle()
    assert np.flatnonzero(user.workspace.dataset.labels != labels).tolist() == [far]
    assert weights(user) == optimum(user)
    assert user.items()["ghost 1 boundary"].ends == pytest.approx(line)
    assert user.items()["boundary"].ends != pytest.approx(line, abs=0.1)
    assert "kept: step" in user.window.data_panel.live.description

    user.press("Ctrl+Z")
    assert user.items()["boundary"].ends == pytest.approx(line, abs=1e-5)
    user.press("Ctrl+Z")
    assert "ghost 1 boundary" not in user.items()
    user.press("Ctrl+Y", "Shift+O", "Ctrl+Z")
    assert "ghost 1 boundary" in user.items()


def test_the_exact_fit_follows_again_after_all_points_were_erased(start):
    user = fitted(start)
    user.workspace.erase_points(user.workspace.dataset.points.ids)
    for key, *points in ("1", (0, 0), (2, 2), (0, 2)), ("2", (1, 0), (0.5, 1), (1, 3)):
        user.press(key)
        for point in points:
            user.drag(point)
    assert weights(user) == optimum(user)
    user.workspace.change_settings(l2=1)
    user.settle()
    assert weights(user) == optimum(user, l2=1)
    assert "weights are the same" not in user.hint


def test_a_kept_line_survives_settings_samples_and_saving(start):
    user = start("--sample", "overlapping")
    user.press("o")
    assert user.hint.startswith("There is no boundary to keep")
    user.press("Right", "o", "n", "y")
    ghosts = user.workspace.view_state.ghosts
    user.click(user.window.sidebar.training.choices["model"].buttons["softmax"])
    user.choose("three-in-a-row")
    saved = user.workspace.snapshot("")().saved_view
    assert ViewState.from_dict(saved).ghosts == ghosts
    assert len(user.items()["ghost 1 boundary"].ends) == 1
    user.choose("iris")
    assert not user.workspace.view_state.ghosts


def test_another_sample_keeps_the_axes_the_settings_and_the_comparison(start):
    user = start("--sample", "moons", "--degree", "3")
    user.choose("compare penalties")
    user.press("+")
    view, X, runs = user.workspace.view, user.workspace.dataset.X, user.frame.titles
    user.press("Shift+A")
    assert (user.workspace.view, user.frame.titles, user.frame.settings.degree) == (view, runs, 3)
    assert (user.workspace.dataset.X != X).any() and len(runs) == 3
    user.press("Ctrl+Z")
    assert (user.workspace.dataset.X == X).all()
    user.workspace.load(LoadRequest.of_document(user.workspace.snapshot("")(), None))
    user.press("Shift+A")
    assert user.hint.endswith("with seed 1.")
    user.choose("iris")
    user.press("Shift+A")
    assert user.hint.startswith("Only a generated sample")


def test_the_fan_and_the_other_classifiers_follow_a_dragged_point(start):
    user = fitted(start)
    user.press("Shift+F", "m")
    user.choose("overlay lda")
    user.wait(lambda: {"fan", "lda boundary"} <= user.items().keys())
    before, X = user.items(), user.workspace.dataset.X
    user.drag(X[X[:, 0].argmin()], (0, 3), (3, 3))
    user.wait(lambda: len(user.items()["fan"].ends) > len(before["fan"].ends))  # Fewer separate.
    assert user.items()["lda boundary"].ends != pytest.approx(before["lda boundary"].ends, abs=0.1)
    user.press("Shift+F")
    assert "fan" not in user.items()
    user.press("Ctrl+Z")
    user.wait(lambda: "fan" in user.items())


@pytest.mark.parametrize(
    ("arguments", "key", "words"),
    [
        (("--sample", "iris"), "Shift+L", "only for two classes"),
        (("--sample", "iris"), "Shift+F", "Add a small L2 penalty"),
        (("--sample", "overlapping", "--loss", "mse"), "Shift+F", "cross-entropy"),
    ],
)
def test_an_overlay_that_does_not_apply_says_why(start, arguments, key, words):
    user = start(*arguments)
    user.press(key)
    user.wait(lambda: words in user.hint)
    assert "not drawn" in user.window.data_panel.live.description


def test_an_old_fan_leaves_the_screen_while_a_slow_one_is_made(start, monkeypatch):
    user, finish = fitted(start), threading.Event()
    user.press("Shift+F")
    user.wait(lambda: "fan" in user.items())
    monkeypatch.setattr(data_panel, "overlays_for", lambda *_: finish.wait(20) and {})
    user.workspace.change_settings(l2=1)
    user.wait(lambda: "fan" not in user.items())
    finish.set()


def test_the_menu_starts_the_exact_fit(start):
    user = start("--sample", "overlapping", "--speed", "max")
    user.choose("optimizer exact")
    user.wait(lambda: user.frame.step and not user.workspace.playing)
    assert weights(user) == optimum(user)


def test_the_path_and_the_temperature_keep_their_controls_while_presenting(start):
    user = start("--sample", "iris")
    user.press("F5", "Shift+T")
    assert user.window.panels["classes"].temperature.isVisible()
    user.press("Shift+P")
    assert user.window.panels["path"].buttons["Use the best"].isVisible()


def test_decay_settles_where_plain_sgd_does_not(start):
    user = start("--sample", "overlapping", "--speed", "max")
    user.press("Shift+D")
    user.workspace.pause_at(3000)
    user.press("Space")
    user.wait(lambda: user.frame.step == 3000)
    best = lrviz.train(lrviz.Dataset(user.workspace.dataset.X, user.workspace.dataset.labels))
    losses = []
    for step in range(2100, 3000, 100):
        user.workspace.seek(step)
        user.settle()
        losses.append([run.fit.log_loss - best.loss_at(best.steps) for run in user.frame.runs])
    plain, decayed = np.mean(losses, axis=0)
    assert decayed < 0.003 < 0.01 < plain


def test_slow_overlays_show_progress_and_can_be_cancelled(start, monkeypatch):
    def endless(*_):
        while not threading.Event().wait(0.01):
            check_cancelled()

    monkeypatch.setattr(data_panel, "overlays_for", endless)
    user = start(dataset_of(*logistic_classes(8000, 2, 2)))
    user.window.commands.by_name["overlay resamples"].trigger()
    user.wait(lambda: user.hint.startswith("Fitting the other lines"))
    user.choose("cancel")
    assert (user.hint, user.workspace.view_state.overlays) == ("Cancelled.", ())


def test_dragging_along_the_path_sets_the_penalty_and_one_click_takes_the_best(start):
    user = start("--sample", "overlapping")
    user.press("Shift+P")
    user.wait(lambda: "best" in user.items("path"))
    user.drag((-3, 0.7), (-2, 0.7), (-1, 0.7), panel="path")
    assert (user.frame.settings.l2, weights(user)) == (0.1, optimum(user, l2=0.1))
    user.press("}")
    assert user.frame.settings.l2 == 0.16
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.frame.settings == Settings()

    panel, dataset = user.window.panels["path"], user.workspace.dataset
    user.click(panel.buttons["L1"])
    user.wait(lambda: panel.live.path)
    user.settle()
    user.click(panel.buttons["Use the best"])
    best = lrviz.penalty_path(lrviz.Dataset(dataset.X, dataset.labels), "l1").best
    assert (user.frame.settings.l1, weights(user)) == (best, optimum(user, l1=best))
    assert f"best L1 penalty of 30 is {best:g}" in panel.live.description


def test_the_best_penalty_is_never_that_of_earlier_settings_and_ends_a_comparison(start):
    user = start("--sample", "moons", "--l1", "0.001", "--l2", "0.01")
    user.choose("compare rates")
    user.press("Shift+P")
    panel = user.window.panels["path"]
    user.wait(lambda: panel.live.path)
    user.workspace.change_settings(degree=3)
    panel.live.before_drawing()
    assert panel.live.path is None
    user.click(panel.buttons["L1"])
    user.wait(lambda: panel.live.path)
    assert (user.frame.settings.l2, len(user.frame.runs)) == (0.01, 3)
    user.choose("best penalty")
    assert (user.frame.settings.l1, len(user.frame.runs)) == (panel.live.path.best, 1)


def test_too_few_cases_for_the_folds_get_a_sentence(start):
    user = start(dataset_of(*logistic_classes(7, 2, 2)))
    user.press("Shift+P")
    user.wait(lambda: "folds need 5" in user.window.panels["path"].plot.shown.why_empty)


def test_the_temperature_slider_is_for_softmax_and_leaves_the_weights(start):
    user = fitted(start)
    user.choose("temperature")
    assert user.hint.startswith("Temperature belongs to softmax")
    user = fitted(start, "--model", "softmax")
    before = weights(user)
    user.choose("temperature")
    user.click(user.window.panels["classes"].temperature.slider, share=1)
    assert as_string(user.items("classes")["place"].lines[0]).endswith("= 10")
    assert (weights(user) == before).all()


def test_decay_has_a_control_only_for_noisy_steps(start):
    user = start()
    controls = user.window.sidebar.training
    assert not controls.numbers["decay"].isVisible()
    user.click(controls.choices["optimizer"].buttons["sgd"])
    user.type_into(controls.numbers["decay"], "0.5")
    user.open_tab("step")
    user.press("Right", "Right")
    assert "𝛼 = 0.05" in as_string(user.items("step")["rule"].lines[0])


def test_a_lesson_can_keep_a_line_change_a_label_and_draw_another_sample():
    commands = (
        {"sample": "overlapping"},
        {"train_to": 5},
        {"keep": "first sample"},
        {"another_sample": True},
        {"relabel": {"point": 1, "class": "Class B"}},
        {"view": {"overlays": ["resamples", "svm"], "folds": 3}},
    )
    page = prepare_page(Page("", Caption(), "", ("data",), commands), 0)
    assert [ghost.label for ghost in page.view_state.ghosts] == ["first sample"]
    assert (page.view_state.overlays, page.frame.step) == (("resamples", "svm"), 0)
    assert page.frame.dataset.class_counts.tolist() == [29, 31]
