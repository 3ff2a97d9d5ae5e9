from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

from lrviz.core.data.dataset import LabelledData
from lrviz.exports import ExportOptions, render
from lrviz.io.samples import SAMPLES
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.handwriting import bitmap_of, pixels_of
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.images import colour_limit
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import take_frame
from lrviz.training.history.experiment import Experiment
from lrviz.training.settings import Settings
from tests.handwriting import drawn

DIGITS = SAMPLES["digits"].load()
NAMES = "images", "mistakes", "pad"


def trained(model="softmax", steps=30, dataset=DIGITS, runs=({},), **options):
    if model == "binary":
        kept = np.isin(DIGITS.labels, (3, 8))
        labels = (DIGITS.labels[kept] == 8).astype(int)
        dataset = LabelledData.of(DIGITS.X[kept], labels, ("3", "8"), schema=DIGITS.schema)
    options = {"model": model, "learning_rate": 1.0, "standardize": False} | options
    experiment = Experiment.start(dataset, [Settings(**options | each) for each in runs])
    for _ in range(steps):
        experiment.advance()
    return experiment


@cache
def frame_of(model):
    return take_frame(*trained(model, holdout=0.3).runs)


def scene_of(name, frame, pointer=None, **view):
    inputs = replace(PanelInput.of(frame, ViewState(**view)), crosshair=pointer)
    return PANELS[name].scene(inputs, 600, 500, LIGHT)


def words(scene, key):
    return as_string(scene.items[key].lines[0])


def by_hand(frame, X):
    """Each class's probability, (m, K)."""
    parameters = frame.fit.model.user_parameters
    z = X @ parameters[:, :-1].T + parameters[:, -1]
    if frame.settings.model == "binary":
        return expit(np.hstack([-z, z]))
    return softmax(z, axis=1) if frame.settings.model == "softmax" else expit(z)


@pytest.mark.parametrize("model", ["binary", "ovr", "softmax"])
def test_pointing_at_a_pixel_reads_the_weight_that_colours_it(model):
    frame = frame_of(model)
    images, weights = scene_of("images", frame).items["weights"], frame.fit.model.user_parameters
    assert len(images.colours) == len(weights) and images.size[0] == images.size[1]
    pointer = tuple(images.corners[-1] + images.size * (5.5 / 8, 2.5 / 8))
    reading = as_string(scene_of("images", frame, pointer).headline).replace("−", "-")
    name, weight = frame.dataset.classes[-1], weights[-1, 2 * 8 + 5]
    assert reading == f"Weight for {name} in row 3, column 6: {weight:.4f}"
    red, _, blue = images.colours.reshape(-1, 3).astype(int).T
    is_clear = abs(weights[:, :-1].ravel()) > 0.05
    assert (np.sign(red - blue) == np.sign(weights[:, :-1].ravel()))[is_clear].all()


def test_the_images_start_blank_on_a_scale_that_only_grows_and_ignores_rewinding():
    experiment, limits = trained(steps=0, optimizer="minibatch", learning_rate=3.0), []
    assert (scene_of("images", take_frame(*experiment.runs)).items["weights"].colours == 255).all()
    for _ in range(128):
        experiment.advance()
        limits.append(colour_limit(frame := take_frame(*experiment.runs)))
    assert limits == sorted(limits) and limits[0] == 1
    assert 1 < abs(frame.fit.model.user_parameters[:, :-1]).max() <= limits[-1]
    experiment.seek(3)
    assert colour_limit(take_frame(*experiment.runs)) == limits[-1]


def test_compared_runs_each_have_images():
    frame = take_frame(*trained(steps=3, runs=({}, {"learning_rate": 0.1})).runs)
    scene = scene_of("images", frame)
    fast, slow = scene.items["weights"], scene.items["weights of run 1"]
    assert fast.corners[:, 1].max() + fast.size[1] < slow.corners[:, 1].min()
    assert fast.colours.mean() < slow.colours.mean()
    assert (words(scene, "title"), words(scene, "title of run 1")) == frame.titles


@pytest.mark.parametrize("model", ["binary", "ovr", "softmax"])
def test_mistakes_are_counted_and_the_most_confident_come_first(model):
    frame = frame_of(model)
    dataset, held_out, scene = frame.dataset, frame.problem.held_out, scene_of("mistakes", frame)
    p = by_hand(frame, dataset.X)
    wrong = np.flatnonzero(p.argmax(axis=1) != dataset.labels)
    wrong, shown = wrong[np.argsort(-p[wrong].max(axis=1))], scene.items["images"].ids
    assert shown.tolist() == wrong[: len(shown)].tolist()
    assert words(scene, "count") == (
        f"{len(wrong)} of {len(dataset):,} wrong, {held_out[wrong].sum()} held out (dashed)"
    )
    true, predicted = (dataset.classes[k] for k in (dataset.labels[wrong[0]], p[wrong[0]].argmax()))
    assert words(scene, "classes 0") == f"{true} → {predicted}"
    assert words(scene, "probability 0") == f"{p[wrong[0]].max():.2f}"
    assert len(scene.items["held out"].ends) == 4 * held_out[shown].sum()
    assert wrong[-1] in scene_of("mistakes", frame, selected=int(wrong[-1])).items["images"].ids


@pytest.mark.parametrize("model", ["binary", "ovr", "softmax"])
def test_the_pad_gives_the_probabilities_of_a_drawing_or_a_selected_digit(model):
    frame, strokes = frame_of(model), drawn(3, 0)
    for x, view in ((pixels_of(strokes, (8, 8)), {}), (frame.dataset.X[7], {"selected": 7})):
        scene, p = scene_of("pad", frame, drawing=strokes, **view), by_hand(frame, x[None])[0]
        assert [words(scene, f"p {k}") for k in range(len(p))] == [f"{each:.3f}" for each in p]
        assert words(scene, "verdict").startswith(f"Predicted {frame.dataset.classes[p.argmax()]}")
    assert "p 0" not in scene_of("pad", frame).items


def test_most_drawn_digits_are_recognised():
    model = LogisticRegression(max_iter=500).fit(DIGITS.X, DIGITS.labels)
    for digit in range(10):
        drawings = [drawn(digit, seed % 2, 5000 + 20 * digit + seed) for seed in range(20)]
        assert (
            model.predict([pixels_of(each, (8, 8)) for each in drawings]) == digit
        ).mean() >= 0.8


def test_a_drawing_is_normalised_and_counted_in_blocks():
    strokes = drawn(4, 0)
    small = tuple(tuple((x / 4, y / 4 + 0.5) for x, y in stroke) for stroke in strokes)
    bitmap = bitmap_of(strokes, (8, 8))
    assert bitmap.shape == (32, 32) and bitmap[0].any() and bitmap[-1].any()
    assert (bitmap_of(small, (8, 8)) == bitmap).all()
    assert 16 * pixels_of(strokes, (8, 8))[8 + 2] == bitmap[4:8, 8:12].sum() > 0


@pytest.mark.parametrize("stroke", [[(0.2, 0.2)], [(0, 0), (0, 0)], [(0, 1), (1, 1)]])
def test_a_dot_or_a_dash_is_centred(stroke):
    rows, columns = np.nonzero(bitmap_of((tuple(stroke),), (8, 8)))
    assert (rows.mean(), columns.mean()) == pytest.approx((15.5, 15.5), abs=0.5)


def test_a_drawing_is_saved_and_an_invalid_one_is_ignored():
    view_state = ViewState(drawing=drawn(4, 0))
    assert ViewState.from_dict(view_state.to_dict()) == view_state
    assert "drawing" not in ViewState().to_dict()
    for bad in (3, [[]], [[[2, 0]]], [[[0.5]]], [[[float("nan"), 0]]], [[[0, 0]] * 5000]):
        assert ViewState.from_dict({"drawing": bad}).drawing == ()


@pytest.mark.parametrize("name", NAMES)
def test_other_data_get_a_sentence(name):
    frame = take_frame(*trained(steps=1, dataset=SAMPLES["iris"].load()).runs)
    spoken = PANELS[name].description(frame, ViewState(), scene_of(name, frame))
    assert "appears once the data are images." in spoken
    assert PANELS[name].suits(DIGITS) and not PANELS[name].suits(frame.dataset)


@pytest.mark.parametrize("name", [*NAMES, "all"])
def test_vector_figures_embed_no_image_that_a_viewer_would_blur(name):
    options = ExportOptions(name, size=(400, 260), view_state=ViewState(drawing=drawn(2, 0)))
    svg = render(trained(steps=2), options, ".svg").decode()
    assert "<image" not in svg and svg.count("<path") > 64
    assert ("Weight images" in svg) == (name in ("images", "all"))
