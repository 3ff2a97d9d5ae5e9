import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn import metrics

from lrviz.core.metrics import roc
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.panels.metrics import metrics_scene
from lrviz.scenes.view_state import ViewState
from tests.cases import blobs, dataset_of, trained_frame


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
