from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.metrics import confusion_matrix, roc_auc_score

from lrviz.core.data.dataset import LabelledData
from lrviz.scenes.drawing.primitives import Circles, Polygon
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.view_state import SIGMOID_MODES, ViewState
from lrviz.training.analysis.frame import take_frame
from lrviz.training.history.experiment import Experiment
from lrviz.training.settings import Settings
from lrviz.training.train import train_to_end
from tests.cases import blobs, dataset_of, trained_frame, ward_table, written_out

CASE = (50.0, 1.0, 2.5)


def exact_fit(data, **options):
    return take_frame(train_to_end(data, Settings(optimizer="newton", **options))[0])


def scene_of(frame, panel="data", **view):
    return PANELS[panel].scene(PanelInput.of(frame, ViewState(**view)), 700, 500, LIGHT)


def words(scene):
    return " ".join(as_string(entry.text) for entry in scene.legend)


def text_of(scene, key):
    return as_string(scene.items[key].lines[0])


def number_in(scene, key):
    return float(text_of(scene, key).split()[-1].replace("−", "-"))


def table_of(data):
    cases = written_out(data)
    return pd.DataFrame(cases.X, columns=data.feature_names).assign(y=cases.labels)


@pytest.fixture(scope="module")
def patients():
    data = ward_table(interactions=((0, 1),), has_counts=False)
    formula = "y ~ age * C(ward) + dose"
    return exact_fit(data), smf.glm(formula, table_of(data), family=sm.families.Binomial()).fit()


def predicted(oracle, age, ward, dose):
    cases = pd.DataFrame({"age": np.atleast_1d(age), "ward": ward, "dose": dose})
    return oracle.get_prediction(cases).summary_frame()


@pytest.mark.parametrize("ward", [0.0, 2.0])
def test_the_boundary_on_a_slice_is_where_the_whole_model_gives_one_half(patients, ward):
    frame, oracle = patients
    scene = scene_of(frame, case=(50.0, ward, 2.5))
    age, dose = scene.items["boundary"].ends[0].T
    assert predicted(oracle, age, ward, dose)["mean"].to_numpy() == pytest.approx(0.5, abs=1e-6)
    assert f"a slice at ward = {['east', 'north', 'west'][int(ward)]}" in words(scene)


def test_rings_on_a_slice_mark_the_mistakes_of_the_whole_model(patients):
    frame, oracle = patients
    is_wrong = (oracle.fittedvalues.to_numpy() >= 0.5) != frame.dataset.labels
    rings = scene_of(frame).items["misclassified"].positions
    assert rings.tolist() == frame.dataset.X[is_wrong][:, [0, 2]].tolist()


def test_each_level_has_its_curve_and_its_confidence_band(patients):
    frame, oracle = patients
    items = scene_of(frame, axes=(0, 1), case=CASE).items
    for level in range(3):
        age, p = items[f"curve {level}.1"].points.T
        assert p == pytest.approx(predicted(oracle, age, level, 2.5)["mean"], abs=1e-6)
        low, high = np.split(items[f"band {level}"].corners, 2)
        expected = predicted(oracle, low[:, 0], level, 2.5)
        assert low[:, 1] == pytest.approx(expected["mean_ci_lower"], abs=1e-4)
        assert high[::-1, 1] == pytest.approx(expected["mean_ci_upper"], abs=1e-4)


def test_a_penalised_fit_has_no_band():
    items = scene_of(exact_fit(ward_table(), l2=0.1), axes=(0,)).items
    assert not any(key.startswith("band") for key in items)


def circles_in(scene):
    items = (each for key, each in scene.items.items() if key.startswith("observed"))
    filled = (each for each in items if isinstance(each, Circles) and each.filled)
    return sorted((x, y, each.size) for each in filled for x, y in each.positions.tolist())


def test_counts_are_proportions_with_areas_that_follow_their_number():
    successes, failures = np.array([1, 30, 4]), np.array([24, 70, 0])
    data = LabelledData.of_successes(np.array([[1.0], [2.0], [3.0]]), successes, failures)
    circles = np.array(circles_in(scene_of(exact_fit(data))))
    assert circles[:, :2].tolist() == [[1, 0.04], [2, 0.3], [3, 1]]
    assert (circles[:, 2] / circles[1, 2]) ** 2 == pytest.approx([0.25, 1, 0.04], abs=0.03)


def test_proportions_are_of_the_levels_that_the_slice_holds():
    data = ward_table()
    table = table_of(data).query("ward == 1").groupby("age").y.mean()
    circles = circles_in(scene_of(exact_fit(data), axes=(0,), case=CASE))
    assert [each[:2] for each in circles] == list(table.items())


def test_counts_on_a_plane_are_pies():
    X = np.array([[0.0, 0], [1, 0], [0, 1], [1, 1]])
    data = LabelledData.of_successes(X, np.array([1, 5, 5, 9]), np.array([9, 5, 5, 1]))
    scene = scene_of(exact_fit(data))

    def area(item: Polygon):
        x, y = scene.view.to_pixels(item.corners).T
        return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1))

    shares = area(scene.items["observed 0.1"]) / area(scene.items["observed 0.0"])
    assert shares == pytest.approx(1 / 9, rel=0.02)


def test_a_category_on_the_x_axis_has_its_names_and_a_dash_at_each_level(patients):
    frame, oracle = patients
    scene = scene_of(frame, axes=(1,), case=CASE)
    assert [name for _, name in scene.axes[0].ticks] == ["east", "north", "west"]
    expected = predicted(oracle, [50] * 3, [0, 1, 2], 2.5)["mean"]
    assert scene.items["curve 0.1"].ends[:, 0, 1] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("height", [150, 500])
def test_a_prediction_adds_up_by_hand(patients, height):
    frame, oracle = patients
    inputs = PanelInput.of(frame, ViewState(case=(120.0, 2.0, 2.5)))
    scene = PANELS["predict"].scene(inputs, 500, height, LIGHT)
    products = [key for key in scene.items if key.startswith("term") and key.endswith(" 3")][1:]
    assert sum(number_in(scene, key) for key in products) == pytest.approx(
        number_in(scene, "sum"), abs=4e-4
    )
    for key in (each.removesuffix("3") for each in products):
        if f"{key}1" in scene.items:
            by_hand = number_in(scene, f"{key}1") * number_in(scene, f"{key}2")
            assert by_hand == pytest.approx(number_in(scene, f"{key}3"), abs=1e-3)
    expected = predicted(oracle, 120, 2, 2.5).iloc[0]
    assert number_in(scene, "result 0") == pytest.approx(expected["mean"], abs=1e-4)
    assert f"{expected['mean_ci_lower']:.4f} to" in text_of(scene, "result 1")
    assert text_of(scene, "outside").startswith("Outside the data: age")


def test_metrics_count_cases():
    data = ward_table()
    frame, cases = exact_fit(data), written_out(data)
    z = frame.fit.model.scores(cases.X)[0]
    scene = scene_of(frame, "metrics")
    assert number_in(scene, "AUC") == pytest.approx(roc_auc_score(cases.labels, z), abs=1e-4)
    assert number_in(scene, "cell 1.0") == confusion_matrix(cases.labels, z >= 0)[1, 0]


@pytest.mark.parametrize("axes", [(0, 2), (0,), (2, 1), (1,), (9, 9)])
@pytest.mark.parametrize(("classes", "has_counts"), [(2, True), (3, True), (3, False)])
def test_every_panel_draws_every_kind_of_slice(axes, classes, has_counts):
    data = ward_table(classes, interactions=((0, 2),), has_counts=has_counts)
    runs = [Settings(optimizer=name, holdout=0.2) for name in ("minibatch", "adam")]
    experiment = Experiment.start(data, runs)
    experiment.advance()
    frame = take_frame(*experiment.runs)
    views = [{}, {"side_by_side": True}, {"model_hidden": True}]
    for name in ("data", "classes", "step", "predict", "sigmoid"):
        for view in views if name == "data" else [{"sigmoid_mode": m} for m in SIGMOID_MODES]:
            inputs = PanelInput.of(frame, ViewState(axes=axes, **view))
            inputs = replace(inputs, pointer=CASE, shows_case=True)
            assert PANELS[name].scene(inputs, 600, 400, LIGHT).items


@pytest.mark.parametrize("options", [{}, {"model": "ovr"}, {"degree": 2}])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_legend_names_a_dashed_line_only_if_one_is_drawn(classes, options):
    dataset = dataset_of(*blobs(classes))
    named = []
    for steps in (0, 1, 300):
        frame = trained_frame(dataset, steps, **options)
        for shown, view in (frame, {}), (replace(frame, compared=(frame,)), {"side_by_side": True}):
            scene = PANELS["data"].scene(PanelInput.of(shown, ViewState(**view)), 600, 500, LIGHT)
            named.append(any("dashed" in as_string(entry.text) for entry in scene.legend))
            is_drawn = any("contour" in key or "line" in key for key in scene.items)
            assert is_drawn or not named[-1]
    # Straight contours of a binary model have labels, and a curved softmax has no contours.
    assert named[-1] == ("model" in options or (classes == 2) == ("degree" in options))
