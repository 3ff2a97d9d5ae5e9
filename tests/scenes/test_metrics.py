import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn import metrics
from sklearn.calibration import calibration_curve

from lrviz.core.metrics import ScoreRanking, calibration
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.panels.metrics.curves import binary_plot
from lrviz.scenes.panels.metrics.rate_plot import MAX_VERTICES, thinned
from lrviz.scenes.view_state import ViewState
from tests.cases import blobs, dataset_of, trained_frame, ward_table, written_out

NAMES = "metrics", "confusion", "roc", "precision-recall", "calibration"
ROWS = st.lists(st.tuples(st.integers(0, 10), st.booleans(), st.integers(1, 4)), max_size=30)


def items_of(panel, frame):
    return PANELS[panel].scene(PanelInput.of(frame, ViewState(slot=1)), 900, 500, LIGHT).items


def texts(panel, frame):
    items = items_of(panel, frame)
    return {key: as_string(item.lines[0]) for key, item in items.items() if hasattr(item, "lines")}


@given(ROWS)
def test_curves_with_ties_and_counts_match_scikit_learn(rows):
    tenths, y, counts = np.array([(1, True, 1), (3, False, 2), *rows]).T
    ranking, found = (
        ScoreRanking.of(tenths / 10, y == 1, counts),
        calibration(tenths / 10, y == 1, 5, counts),
    )
    p, y = (tenths / 10).repeat(counts), y.repeat(counts)
    assert ranking.roc_area == pytest.approx(metrics.roc_auc_score(y, p))
    assert np.allclose(ranking.roc_curve.T, metrics.roc_curve(y, p, drop_intermediate=False)[:2])
    assert ranking.average_precision == pytest.approx(metrics.average_precision_score(y, p))
    precision, recall, _ = metrics.precision_recall_curve(y, p)
    assert np.allclose([ranking.precision, ranking.recall], [precision[-2::-1], recall[-2::-1]])
    assert np.allclose([found.positive_fraction, found.mean_probability], calibration_curve(y, p))
    assert found.brier_score == pytest.approx(metrics.brier_score_loss(y, p))


@pytest.mark.parametrize(("class_count", "threshold"), [(2, 0.5), (2, 0.8), (3, 0.5)])
@pytest.mark.parametrize("options", [{}, {"holdout": 0.4}, {"class_weight": "balanced"}])
def test_every_number_shown_matches_scikit_learn(class_count, threshold, options):
    X, y = (each[7:] for each in blobs(class_count))
    frame = trained_frame(dataset_of(X, y), 30, **options).at_threshold(threshold)
    evaluated = frame.problem.held_out == ("holdout" in options)
    z, y = frame.fit.all_points.scores[:, evaluated], y[evaluated]
    predicted = (expit(z[0]) >= threshold).astype(int) if class_count == 2 else z.argmax(axis=0)
    shown = {name: texts(name, frame) for name in NAMES}
    for (true, column), count in np.ndenumerate(metrics.confusion_matrix(y, predicted)):
        assert shown["confusion"][f"cell {true}.{column}"] == str(count)
    for name, expected in [
        ("accuracy", metrics.accuracy_score(y, predicted)),
        ("precision", metrics.precision_score(y == 1, predicted == 1)),
        ("recall", metrics.recall_score(y == 1, predicted == 1)),
        ("specificity", metrics.recall_score(y != 1, predicted != 1)),
        ("F1", metrics.f1_score(y == 1, predicted == 1)),
    ]:
        assert {each[name] for each in shown.values() if name in each} == {
            f"{100 * expected:.1f} %"
        }
    p = frame.fit.model.family.raw_probabilities(z)[1]
    area, average = ("AUC", "average precision") if class_count == 2 else ("1", "1")
    assert (
        shown["metrics"]["AUC"] == shown["roc"][area] == f"{metrics.roc_auc_score(y == 1, p):.4f}"
    )
    assert shown["precision-recall"][average] == f"{metrics.average_precision_score(y == 1, p):.4f}"
    assert shown["calibration"]["Brier score"] == f"{metrics.brier_score_loss(y == 1, p):.4f}"


def test_the_curves_and_the_threshold_are_drawn_where_the_numbers_say():
    X, y = blobs(2)
    frame = trained_frame(dataset_of(X, y), 30).at_threshold(0.7)
    p, rates = expit(frame.fit.all_points.scores[0]), binary_plot(900, 500, LIGHT).from_pixels
    roc, curve = items_of("roc", frame), items_of("precision-recall", frame)
    recall, precision = metrics.recall_score(y, p >= 0.7), metrics.precision_score(y, p >= 0.7)
    assert rates(roc["here"].positions[0]) == pytest.approx([(p[y == 0] >= 0.7).mean(), recall])
    assert rates(curve["here"].positions[0]) == pytest.approx([recall, precision])
    for path, area in (
        (roc["roc 1"], metrics.roc_auc_score),
        (curve["curve 1"], metrics.average_precision_score),
    ):
        assert np.trapezoid(*rates(path.points).T[::-1]) == pytest.approx(area(y, p))
    drawn = rates(items_of("calibration", frame)["curve"].points)
    assert np.allclose(drawn.T[::-1], calibration_curve(y, p))


@pytest.mark.parametrize("panel", NAMES)
def test_counts_give_the_numbers_of_the_cases_written_out(panel):
    frames = (
        trained_frame(each, optimizer="newton")
        for each in (ward_table(), written_out(ward_table()))
    )
    counted, written = (texts(panel, frame) | {"about": ""} for frame in frames)
    assert counted == written


def test_a_long_curve_is_thinned_but_keeps_its_ends():
    curve = np.random.default_rng(0).random((50_000, 2)).cumsum(axis=0)
    kept = thinned(curve / curve[-1])
    assert len(kept) <= MAX_VERTICES + 1 and kept[-1].tolist() == [1, 1]


@pytest.mark.parametrize("panel", NAMES[2:])
def test_a_test_set_of_one_class_is_explained(panel):
    dataset = dataset_of(*blobs(2, 12))
    frames = (trained_frame(dataset, 1, holdout=0.1, seed=seed) for seed in range(20))
    frame = next(each for each in frames if each.problem.held_out_size == 1)
    assert texts(panel, frame)["hint"].startswith("There is no curve")
