import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from matplotlib.transforms import Bbox
from scipy.special import expit, softmax

from lrviz.figures.text import TYPESETTER
from lrviz.scenes.drawing.primitives import Label, Markers
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.classes import classes_scene
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.panels.loss import loss_scene, step_at
from lrviz.scenes.view_state import LossOptions, ViewState
from lrviz.training.analysis.frame import take_frame
from lrviz.training.history.loss_history import LossHistory
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import Settings
from tests.cases import SIX_X, blobs, dataset_of, dose_table, six, trained_frame

SIZE = (500, 250, LIGHT)
BIASES = (0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0, -2.0)


def sigmoid_scene(frame, slot, *size_and_theme):
    return PANELS["sigmoid"].scene(PanelInput.of(frame, ViewState(slot=slot)), *size_and_theme)


def text_of(scene, key):
    return as_string(scene.items[key].lines[0])


def test_every_point_sits_on_the_sigmoid_at_its_z():
    scene = sigmoid_scene(trained_frame(six(), steps=0, init=(3.0, -2.0, 0.25)), 0, *SIZE)
    z = SIX_X @ (3, -2) + 0.25
    assert scene.items["points"].positions == pytest.approx(np.column_stack([z, expit(z)]))
    assert scene.items["threshold"].ends[0, :, 1].tolist() == [0.5, 0.5]


@pytest.mark.parametrize(("model", "title"), [("softmax", "log-odds"), ("ovr", "𝑧𝑘")])
def test_sigmoid_shows_the_chosen_class_against_the_rest(model, title):
    frame = trained_frame(dataset_of(*blobs(3)), steps=20, model=model)
    scene, z = sigmoid_scene(frame, 1, *SIZE), frame.fit.all_points.scores
    expected = softmax(z, axis=0)[1] if model == "softmax" else expit(z[1])
    assert scene.items["points"].positions[:, 1] == pytest.approx(expected)
    assert as_string(scene.axes[0].title) == f"{title} of 1 against the rest"


def test_many_points_become_histograms_and_the_axis_says_so():
    scene = sigmoid_scene(trained_frame(dataset_of(*blobs(2, 2000)), steps=5), 0, *SIZE)
    assert {"positives", "negatives"} <= set(scene.items)
    assert "histograms" in as_string(scene.axes[0].title)


@pytest.mark.parametrize(
    ("model", "shown"),
    [
        ("softmax", ["0.8668", "0.1173", "0.0159", "1.0000"]),
        ("ovr", ["0.8808", "0.5000", "0.1192", "1.5000"]),
    ],
)
def test_probability_bars_and_their_sum(model, shown):
    frame = trained_frame(dataset_of(*blobs(3)), steps=0, model=model, init=BIASES)
    plane = Viewport(-3, 3, -3, 3, 600, 600)
    inputs = replace(PanelInput.of(frame, ViewState()), data_view=plane, pointer=(1, 1))
    scene = classes_scene(inputs, *SIZE)
    assert [text_of(scene, key) for key in ("p 0", "p 1", "p 2", "sum")] == shown
    assert [text_of(scene, f"weight {k}.2") for k in range(3)] == ["2.0000", "0.0000", "−2.0000"]
    assert {"map 0", "map 1", "map 2"} <= set(scene.items)


def test_loss_history_runs_from_ln_2_to_the_cursor():
    frame = trained_frame(six(), steps=30)
    linear = loss_scene(PanelInput.of(frame, ViewState(loss=LossOptions())), *SIZE)
    path = linear.items["loss"].points
    assert path[[0, -1]] == pytest.approx(np.array([(0, np.log(2)), (30, frame.fit.loss)]))
    assert as_string(linear.headline) == f"𝐽 = {frame.fit.loss:.4f}"
    logarithmic = loss_scene(
        PanelInput.of(frame, ViewState(loss=LossOptions(logarithmic=True))), *SIZE
    )
    assert logarithmic.items["loss"].points[:, 1] == pytest.approx(np.log10(path[:, 1]))
    assert "batch loss" not in linear.items


def test_sgd_shows_each_points_loss_behind_the_full_one_by_epoch():
    frame, options = trained_frame(six(), steps=12, optimizer="sgd"), LossOptions(by_epoch=True)
    items = loss_scene(PanelInput.of(frame, ViewState(loss=options)), *SIZE).items
    assert list(items).index("batch loss") < list(items).index("loss")
    assert items["batch loss"].points[0] == pytest.approx([0, np.log(2)])
    assert items["cursor"].positions[0, 0] == 2
    assert step_at(frame, options, 1.5) == 9


def test_marks_of_many_edits_stay_apart_and_their_label_does_not_hide_a_low_loss():
    settings = Settings(init=(-9.0, 9.0, 9.0), learning_rate=0.5)
    run = TrainingRun(six(), settings)
    for step in range(300):
        run.advance()
        if 100 <= step < 120:
            run.apply_edit(six(), replace(settings, learning_rate=0.5 - step / 1000))
    scene = loss_scene(PanelInput.of(take_frame(run), ViewState()), 500, 100, LIGHT)
    marks = scene.view.to_pixels(scene.items["edits"].ends[:, 0])[:, 0]
    assert len(marks) > 2
    assert np.diff(marks).min() > 2 * scene.items["edits"].stroke.width
    curve = scene.view.to_pixels(scene.items["loss"].points)
    label_bottom = scene.view.height + scene.items["change"].offset[1]
    assert label_bottom < curve[curve[:, 0] > marks[-1] + 8, 1].min()


def test_the_spike_of_a_new_penalty_does_not_flatten_the_loss_history():
    settings = Settings(init=(30.0, 0.0, -15.0), learning_rate=0.5)
    run = TrainingRun(six(), settings)
    run.advance()
    run.apply_edit(six(), replace(settings, l2=1))
    for _ in range(50):
        run.advance()
    frame = take_frame(run)
    first, spike = frame.loss_history.losses[0], frame.loss_history.losses.max()
    scene = loss_scene(PanelInput.of(frame, ViewState(loss=LossOptions())), *SIZE)
    assert first < scene.view.top < 5 * first < spike


@pytest.mark.parametrize("table", [dose_table(13), dose_table(7)])
@pytest.mark.parametrize("size", [(330, 75), (700, 400)])
def test_counts_are_drawn_at_their_labels_with_numbers_that_cover_nothing(table, size):
    frame = trained_frame(table, optimizer="newton")
    scene = sigmoid_scene(frame, 1, *size, LIGHT)
    markers = [item for item in scene.items.values() if isinstance(item, Markers)]
    z = frame.fit.model.scores(table.X)[0]
    for each in markers:
        rows, _ = table.points.find(each.ids)
        assert each.positions == pytest.approx(np.column_stack([z, table.labels])[rows])
        assert (
            abs(scene.view.to_pixels(each.positions)[:, 1] / size[1] - 0.5) * size[1]
            + each.size / 2
            <= size[1] / 2
        ).all()
    assert sum(len(each.slots) for each in markers) == len({*zip(z, table.labels, strict=True)})
    boxes = []
    for label in (item for item in scene.items.values() if isinstance(item, Label)):
        left, top, width, height = TYPESETTER.lay_out(label)[1]
        corner = scene.view.to_pixels(np.array(label.at)) + label.offset + (left, top)
        boxes.append(
            Bbox.from_bounds(*corner, width, height).padded(-0.3 * label.size, -0.45 * label.size)
        )
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert size[1] < 100 or len(boxes) > 6


@pytest.mark.parametrize("mode", ["odds", "log-odds", "slope", "log-odds by x"])
def test_the_successes_of_a_row_never_cover_its_failures(mode):
    inputs = PanelInput.of(trained_frame(dose_table(), 50), ViewState(sigmoid_mode=mode))
    scene = PANELS["sigmoid"].scene(inputs, *SIZE)
    markers = scene.items["points"]
    pixels = scene.view.to_pixels(markers.positions)
    rows = np.searchsorted(inputs.dataset.row_starts, markers.ids, "right")
    pairs = [pixels[rows == row] for row in set(rows) if (rows == row).sum() == 2]
    assert len(pairs) > 10 and all(math.dist(*pair) > 0.9 * markers.size for pair in pairs)


@pytest.mark.parametrize("length", [100, 700, 1000, 2500, 4000])
@pytest.mark.parametrize("spike", [3, 17, 21, 33])
def test_an_early_spike_stays_in_every_loss_curve_as_the_run_grows(length, spike):
    frame = trained_frame(dataset_of(*blobs(2)), 1, optimizer="sgd", holdout=0.2)
    steps = np.arange(length + 1.0)
    losses = 0.2 + 0.5 * np.exp(-steps / 2)
    losses[spike] = 0.55  # Lower than the loss at step 0.
    history = LossHistory(steps, steps, *5 * [losses])
    frame = replace(frame, loss_history=history, last_step=length)
    alone, compared = (
        loss_scene(replace(PanelInput.of(each, ViewState()), is_live=True), *SIZE).items
        for each in (frame, replace(frame, compared=(frame,)))
    )
    for line in alone["future"], alone["held out"], compared["run 1"]:
        x, y = line.points.T
        (top,) = np.flatnonzero(x == spike)
        assert y[top] == 0.55 and max(y[top - 1], y[top + 1]) < 0.45
        assert len(x) < 130
