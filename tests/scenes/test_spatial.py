from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit, softmax

from lrviz.io.samples import SAMPLES
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.panels.spatial.mesh import clipped
from lrviz.scenes.panels.spatial.probability import ProbabilityGeometry
from lrviz.scenes.view_state import Angles, ViewState
from lrviz.training.analysis.loss_surface import FINE, compute_surfaces
from tests.cases import blobs, dataset_of, trained_frame, ward_table

PLANE = Viewport(-3, 3, -2, 4)


def items_of(panel, frame, **view):
    return PANELS[panel].scene(PanelInput.of(frame, ViewState(**view)), 800, 450, LIGHT).items


def area(faces):
    x, y = faces[..., 0], faces[..., 1]
    return (x * np.roll(y, -1, axis=1) - y * np.roll(x, -1, axis=1)).sum() / 2


@given(st.tuples(*[st.integers(-3, 3)] * 3).filter(any))
def test_the_two_parts_of_a_clipped_face_make_the_whole(plane):
    square = np.array([[(0, 0), (1, 0), (1, 1), (0, 1)]], float)
    values = square @ plane[:2] + plane[2]
    kept = clipped(square, values)
    assert area(kept) + area(clipped(square, -values)) == pytest.approx(1)
    assert (kept @ plane[:2] + plane[2] >= -1e-12).all()


@pytest.mark.parametrize("weights", [(1.0, -2.0, 0.5), (400.0, 0.0, 3.0), (0.0, 0.0, 0.0)])
@pytest.mark.parametrize("threshold", [0.5, 0.8])
def test_the_surface_is_the_sigmoid_and_the_threshold_cuts_it_at_the_boundary(weights, threshold):
    fit = trained_frame(dataset_of(*blobs(2)), 0, init=weights).at_threshold(threshold).fit
    geometry = ProbabilityGeometry(fit.model, PLANE, fit.cut, 33)
    lower, upper = geometry.binary_faces()
    assert area(lower) + area(upper) == pytest.approx(1)
    assert (lower[..., 2] <= threshold + 1e-9).all() and (upper[..., 2] >= threshold - 1e-9).all()
    for part in (lower, upper, *geometry.boundaries):
        expected = expit(PLANE.from_unit(part[..., :2]) @ weights[:2] + weights[2])
        assert np.allclose(part[..., 2], expected)


def test_each_class_has_a_surface_and_the_highest_ones_cover_the_plane():
    model = trained_frame(dataset_of(*blobs(3)), 20).fit.model
    highest = [ProbabilityGeometry(model, PLANE, 0, 33).highest_faces(row) for row in range(3)]
    assert sum(map(area, highest)) == pytest.approx(1, abs=0.002)
    for row, faces in enumerate(highest):
        p = softmax(model.scores(PLANE.from_unit(faces[..., :2].reshape(-1, 2))), axis=0)
        assert np.allclose(faces[..., 2].ravel(), p[row], atol=0.01)


def test_tilting_goes_from_the_plane_to_the_s_curve():
    X, y = blobs(2)
    frame = trained_frame(dataset_of(X, y), 20)

    def is_affine(drawn, values):
        return abs(np.corrcoef(drawn, values)[0, 1]) == pytest.approx(1)

    above, along = (items_of("surface", frame, tilt=tilt) for tilt in (0.0, 1.0))
    assert all(map(is_affine, above["points at 1"].positions.T, X[y == 1].T))
    z = frame.fit.all_points.scores[0]
    positives, negatives = along["points at 1"].positions, along["points at 0"].positions
    assert is_affine(positives[:, 0], z[y == 1])
    x, height = along["upper surface"].corners.reshape(-1, 2).T
    p = (negatives[0, 1] - height) / (negatives[0, 1] - positives[0, 1])
    assert np.allclose(p, expit(np.polyval(np.polyfit(positives[:, 0], z[y == 1], 1), x)))


def test_data_without_two_numeric_axes_get_a_sentence():
    hint = items_of("surface", trained_frame(ward_table(features=2), 3))["hint"]
    assert "needs two numeric features" in " ".join(map(as_string, hint.lines))


@pytest.fixture(scope="module")
def two_losses():
    sample = SAMPLES["two-valleys"]
    runs = (
        trained_frame(sample.load(), 400, **sample.settings, loss=loss)
        for loss in ("cross-entropy", "mse")
    )
    first, second = runs
    return replace(first, compared=(second,))


def test_squared_error_has_a_false_valley_on_its_sample(two_losses):
    x, y = two_losses.dataset.X[:, 0], two_losses.dataset.labels

    def squared_error(parameters):
        return ((expit(parameters[0] * x + parameters[1]) - y) ** 2).mean()

    best, false = (minimize(squared_error, (w, 0)) for w in (0.7, -7))
    ridge = max(
        minimize(lambda b, w=w: squared_error((w, b[0])), [0]).fun
        for w in np.linspace(-3, -0.5, 11)
    )
    assert ridge - false.fun > 0.02 and false.fun - best.fun > 0.4
    assert two_losses.accuracy() > 0.6 > 0.4 > two_losses.compared[0].accuracy()
    assert two_losses.compared[0].fit.loss == pytest.approx(false.fun, abs=1e-3)
    bowl, valleys = compute_surfaces(two_losses, (0, 1), FINE, None, True)
    assert len(bowl.valleys()) == 1
    assert [loss for _, loss in valleys.valleys()] == pytest.approx(
        [best.fun, false.fun], abs=0.003
    )


def test_runs_with_other_losses_get_a_box_each(two_losses):
    items = items_of("loss-surface", two_losses, loss_angles=Angles(10, 50))
    assert as_string(items["box 1 title"].lines[0]) == "squared error (MSE)"
    assert "box 1 height 0.64" in items  # The floor of the valley that is magnified.
    assert items["run 0 path"].points[:, 0].max() < 400 < items["run 1 path"].points[:, 0].min()
    assert np.allclose(items["run 0 here"].positions, items["box 0 optimum"].positions, atol=1)


def test_a_sampled_surface_has_the_minimum_of_all_the_points():
    frame = trained_frame(dataset_of(*blobs(2, 5000)), optimizer="newton")
    (surface,) = compute_surfaces(frame, (0, 1), FINE, None, False)
    best = frame.state.parameters[0, :2]
    assert surface.optimum == pytest.approx(best, abs=1e-6)
    for shift in np.eye(2) / 10:
        profile = surface.profile(np.array([best - shift, best + shift]))
        assert profile.argmin() == len(profile) // 2
        assert profile.min() == pytest.approx(frame.fit.loss)
