from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.special import expit

from lrviz.scenes.camera import Camera
from lrviz.scenes.drawing.primitives import Circles, Markers
from lrviz.scenes.drawing.shapes import HOLLOW
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.data import PANEL
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.view_state import ViewState
from tests.cases import SIX_X, SIX_Y, blobs, dataset_of, six, trained_frame


def scene_of(frame, pointer=None, size=(600, 600)):
    # The readout needs a corner with no points, so the view is wider when there is a pointer.
    view_state = ViewState(None if pointer is None else Camera(Viewport(-6, 6, -6, 6), True))
    return PANEL.scene(replace(PanelInput.of(frame, view_state), pointer=pointer), *size, LIGHT)


def shade_at(scene, point):
    class_image = scene.items["shading"]
    column, row = (scene.view.to_pixels(np.array(point)) / 600 * len(class_image.owner)).astype(int)
    assert class_image.strength[row, column] > 0
    return class_image.tints[class_image.owner[row, column]]


def test_zero_weights_give_no_line_and_a_half_everywhere():
    scene = scene_of(trained_frame(six(), steps=0), (0.3, 0.2))
    assert not {"boundary", "arrow"} & set(scene.items)
    assert not scene.items["shading"].strength.any()
    assert all("0.5000" in as_string(line) for line in scene.items["readout"].lines[2:])


@pytest.mark.parametrize(
    ("scale", "shift"),
    [((1, 1), (0, 0)), ((20, 1), (100, 0)), ((1e5, 0.001), (5e4, 0)), ((1, 1), (1e9, 0))],
)
def test_line_shading_and_predictions_change_at_the_same_place(scale, shift):
    frame = trained_frame(six(np.array(scale), np.array(shift)))
    scene, middle = scene_of(frame), 0.5 * scale[0] + shift[0]
    ends = scene.view.to_pixels(scene.items["boundary"].ends[0])
    assert ends[:, 0] == pytest.approx(scene.view.to_pixels(np.array([middle, 0]))[0], abs=0.01)
    assert sorted(ends[:, 1]) == pytest.approx([0, 600])
    for side, expected in ((-0.1, 0), (0.1, 1)):
        point = (middle + side * scale[0], 0)
        assert shade_at(scene, point) == LIGHT.tint(expected)
        model = frame.fit.model
        assert model.family.predict(model.scores(np.array([point]))) == expected
    notes = [as_string(entry.text) for entry in scene.legend]
    announced = "standardised; weights in your units" in notes
    assert announced == (middle != 0.5)


@pytest.mark.parametrize("pair", [(-1, 1), (1, 2), (99, 100), ("no", "yes")])
def test_label_values_do_not_change_the_picture(pair):
    plain = scene_of(trained_frame(six()), (0, 0))
    scene = scene_of(trained_frame(dataset_of(SIX_X, [pair[k] for k in SIX_Y])), (0, 0))
    for name, value in vars(plain.items["shading"]).items():
        assert np.array_equal(getattr(scene.items["shading"], name), value)
    assert scene.items["points"].slots.tolist() == SIX_Y
    assert as_string(scene.items["readout"].lines[-1]).endswith(str(pair[1]))


def test_eight_wedges_each_in_its_points_colour():
    angles = np.radians(45 * np.arange(8))
    X = np.column_stack([np.cos(angles), np.sin(angles)])
    scene = scene_of(trained_frame(dataset_of(X, range(8)), steps=200, learning_rate=0.1))
    assert [shade_at(scene, point) for point in X] == [LIGHT.tint(slot) for slot in range(8)]
    assert scene.items["points"].slots.tolist() == list(range(8))


def test_a_steep_model_gets_exact_regions():
    scene = scene_of(trained_frame(six(), steps=0, init=(1000.0, 0.0, -500.0)))
    assert scene.items["region 0"].corners[:, 0].max() == pytest.approx(0.5)
    assert scene.items["region 1"].corners[:, 0].min() == pytest.approx(0.5)
    assert scene.items["region 1"].colour == LIGHT.tint(1)


def test_equation_contours_arrow_and_readout_by_hand():
    scene = scene_of(trained_frame(six(), steps=0, init=(3.0, -2.0, 0.25)), (1, 0.5))
    assert as_string(scene.headline).replace("\u2009", "") == "3.0000𝑥1 − 2.0000𝑥2 + 0.2500 = 0"
    for key, level in (("contour 0.1", 0.1), ("boundary", 0.5), ("contour 0.9", 0.9)):
        assert expit(scene.items[key].ends[0] @ (3, -2) + 0.25) == pytest.approx(level)
    foot, neck = scene.items["arrow"].ends[0]
    assert (neck - foot) / np.hypot(*(neck - foot)) == pytest.approx(np.array([3, -2]) / 13**0.5)
    lines = [as_string(line) for line in scene.items["readout"].lines]
    assert lines[1:] == ["𝑧 = 2.2500", "𝑝 = 0.0953  0", "𝑝 = 0.9047  1"]


def test_misclassified_points_are_ringed():
    rings = scene_of(trained_frame(six())).items["misclassified"]
    assert rings.positions.tolist() == [[0, 0], [1, 0]]


def test_the_point_that_sgd_takes_next_is_marked():
    frame = trained_frame(six(), steps=4, optimizer="sgd", shuffle=False)
    assert scene_of(frame).items["batch"].positions.tolist() == [SIX_X[4].tolist()]


def test_one_vs_rest_shows_each_line_and_edges_where_scores_tie():
    frame = trained_frame(dataset_of(*blobs(3)), model="ovr")
    items, model = scene_of(frame).items, frame.fit.model
    for k in range(3):
        assert model.scores(items[f"line {k}"].ends[0])[k] == pytest.approx(0, abs=1e-9)
    ranked = np.sort(model.scores(items["edges"].ends.reshape(-1, 2)), axis=0)
    assert ranked[-1] == pytest.approx(ranked[-2])


@pytest.mark.parametrize("x", [0.1, 0.5, 0.9])
@pytest.mark.parametrize("y", [0.1, 0.9])
def test_the_readout_keeps_away_from_the_pointer_in_a_narrow_plot(x, y):
    frame = trained_frame(six(), steps=5)
    scene = scene_of(frame, (12 * x - 6, 16 * y - 8), (340, 480))
    assert scene.items["readout"].anchor != (round(x), 1 - round(y))


@pytest.mark.parametrize("features", [1, 2])
def test_a_curved_boundary_lies_where_the_score_is_zero(features):
    X, _ = blobs(2, 200)
    X = X[:, :features]
    frame = trained_frame(
        dataset_of(X, (X**2).sum(axis=1) < 2), optimizer="newton", degree=2, l2=0.01
    )
    scene, model = scene_of(frame), frame.fit.model
    curve = np.concatenate([item.points for key, item in scene.items.items() if "boundary" in key])
    assert model.scores(curve[:, :features]) == pytest.approx(0, abs=0.01)
    assert [shade_at(scene, point) for point in [(0, 0.2), (3, 0.2)]] == [
        LIGHT.tint(1),
        LIGHT.tint(0),
    ]


def test_held_out_points_are_hollow():
    frame = trained_frame(dataset_of(*blobs(2)), steps=3, holdout=0.3)
    assert ((scene_of(frame).items["points"].slots >= HOLLOW) == frame.problem.held_out).all()
    assert frame.problem.held_out.any()


def test_identical_points_show_their_number_for_each_class():
    cells = [
        (0, 0, 0, 60),
        (0, 0, 1, 15),
        (0, 1, 0, 75),
        (1, 0, 1, 70),
        (1, 1, 0, 1),
        (1, 1, 1, 79),
    ]
    rows = np.repeat([cell[:3] for cell in cells], [cell[3] for cell in cells], axis=0)
    scene = scene_of(trained_frame(dataset_of(rows[:, :2], rows[:, 2]), steps=50))
    items = scene.items
    numbers = [as_string(item.lines[0]) for key, item in items.items() if key.startswith("count")]
    assert sorted(numbers) == ["15", "60", "70", "75", "79"]
    markers = np.vstack([each.positions for each in items.values() if isinstance(each, Markers)])
    assert len(markers) == 6 and pdist(scene.view.to_pixels(markers)).min() > 10
    assert sum(len(each.positions) for each in items.values() if isinstance(each, Circles)) == 2


def test_rings_in_a_crowd_do_not_merge():
    scene = scene_of(trained_frame(dataset_of(*blobs(2, 3000)), steps=5))
    rings = scene.items["misclassified"]
    assert pdist(scene.view.to_pixels(rings.positions)).min() >= 0.7 * rings.size


@pytest.mark.parametrize("degree", [1, 2])
def test_weights_that_are_shown_as_zero_get_no_boundary_and_no_rings(degree):
    start = (1e-9, -1e-9, *[1e-9] * 3 * (degree - 1), 0.0)
    items = scene_of(trained_frame(six(), steps=0, init=start, degree=degree)).items
    assert not [key for key in items if key.startswith(("boundary", "misclassified", "arrow"))]


def test_the_readout_leaves_the_plot_rather_than_cover_a_point():
    frame = trained_frame(six(), steps=0, init=(3.0, -2.0, 0.25))
    scene = PANEL.scene(
        replace(PanelInput.of(frame, ViewState()), pointer=(1, 0.5)), 600, 600, LIGHT
    )
    assert "readout" not in scene.items and "𝑝 = 0.9047" in as_string(scene.readout[0])
