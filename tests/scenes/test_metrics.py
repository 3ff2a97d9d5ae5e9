import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn import metrics

from lrviz.core.metrics import roc
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels.coefficients import coefficient_errors, coefficients_scene
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.panels.metrics import metrics_scene
from lrviz.scenes.view_state import ViewState
from tests.cases import SIX_X, SIX_Y, blobs, dataset_of, six, trained_frame


def texts(make, frame, slot=1):
    items = make(PanelInput.of(frame, ViewState(slot=slot)), 480, 280, LIGHT).items
    return {key: as_string(item.lines[0]) for key, item in items.items() if hasattr(item, "lines")}


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), max_size=30))
def test_roc_with_ties_matches_scikit_learn(rows):
    scores, y = np.array([(1, True), (3, False), *rows]).T
    curve = roc(scores.astype(float), y.astype(bool))
    assert curve.area == pytest.approx(metrics.roc_auc_score(y, scores))
    assert (
        pytest.approx(np.array(metrics.roc_curve(y, scores, drop_intermediate=False)[:2]))
        == curve.points.T
    )


@pytest.mark.parametrize(("class_count", "threshold"), [(2, 0.5), (2, 0.8), (3, 0.5)])
@pytest.mark.parametrize("holdout", [0, 0.4])
def test_metrics_match_scikit_learn(class_count, threshold, holdout):
    X, y = blobs(class_count)
    frame = trained_frame(dataset_of(X, y), 30, holdout=holdout).at_threshold(threshold)
    evaluated = frame.problem.held_out == bool(holdout)
    z, y = frame.fit.all_points.scores[:, evaluated], y[evaluated]
    predicted = (expit(z[0]) >= threshold).astype(int) if class_count == 2 else z.argmax(axis=0)
    shown = texts(metrics_scene, frame)
    for (true, column), count in np.ndenumerate(metrics.confusion_matrix(y, predicted)):
        assert shown[f"cell {true}.{column}"] == str(count)
    for name, expected in [
        ("accuracy", metrics.accuracy_score(y, predicted)),
        ("precision", metrics.precision_score(y == 1, predicted == 1)),
        ("recall", metrics.recall_score(y == 1, predicted == 1)),
    ]:
        assert shown[name] == f"{100 * expected:.1f} %"
    probability = frame.fit.model.family.raw_probabilities(z)[1]
    assert shown["AUC"] == f"{metrics.roc_auc_score(y == 1, probability):.4f}"


@pytest.mark.parametrize("degree", [1, 2])
def test_standard_errors_in_user_units_match_statsmodels(degree):
    X, y = blobs(2, 200)
    x = X[:, 0] * 30 + 100
    frame = trained_frame(dataset_of(x, y), optimizer="newton", degree=degree)
    oracle = sm.Logit(y, x[:, None] ** [*range(1, degree + 1), 0]).fit(disp=False)
    assert coefficient_errors(frame, frame.fit) == pytest.approx(oracle.bse, rel=1e-5)


def test_odds_ratio_by_hand():
    shown = texts(coefficients_scene, trained_frame(six(), optimizer="newton"))
    # The odds go from 1/2 to 2, and the error is √(1/1 + 1/2 + 1/2 + 1/1).
    assert [shown[f"term 0 {column}"] for column in (1, 2, 3)] == ["1.3863", "4.0000", "1.7321"]


@pytest.mark.parametrize(
    ("dataset", "options", "reason"),
    [
        (six(), {"steps": 1}, "exact fit"),
        (six(), {"l2": 0.1}, "no penalty"),
        (six(), {"model": "softmax"}, "binary"),
        (dataset_of([0, 1, 2, 3], "aabb"), {}, "finite optimum"),
        (dataset_of(SIX_X[:, [0, 0]], SIX_Y), {}, "collinear"),
    ],
)
def test_no_standard_errors_where_they_are_not_valid(dataset, options, reason):
    shown = texts(coefficients_scene, trained_frame(dataset, optimizer="newton", **options))
    assert reason in shown["why"]
    assert shown["term 0 3"] == "–"
