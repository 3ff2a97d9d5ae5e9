"""Cross-validation and resampling beside scikit-learn, and dragging a point under the overlays."""

import warnings
from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV

import lrviz
from lrviz.core.solver.search import GRADIENT_TOLERANCE
from lrviz.io.samples import SAMPLES
from lrviz.training.what_if.overlays import OVERLAYS
from lrviz.training.what_if.penalty_path import STRENGTHS
from tests.benchmarks.measuring import Row, logistic_points, medians_in_turn
from tests.benchmarks.window import scenario
from tests.cases import logistic_classes

# saga takes minutes, and liblinear is the only other solver for L1.
SOLVERS = {"l2": ("newton-cholesky", "newton-cg", "lbfgs"), "l1": ("liblinear",)}


def _path(title, X, labels, penalty, least):
    """scikit-learn is given standardised features, and lrviz standardises each fold itself."""
    data, scaled = lrviz.Dataset(X, labels), (X - X.mean(axis=0)) / X.std(axis=0)
    options = {"Cs": 1 / (0.8 * len(X) * np.array(STRENGTHS[penalty][::-1])), "cv": 5}
    options |= {"l1_ratios": [float(penalty == "l1")], "scoring": "neg_log_loss"}
    options |= {"tol": GRADIENT_TOLERANCE, "use_legacy_attributes": False}
    fits = [
        partial(LogisticRegressionCV(solver=solver, **options).fit, scaled, labels)
        for solver in SOLVERS[penalty]
    ]
    with warnings.catch_warnings(action="ignore"):  # It may stop at its limit of iterations.
        path = partial(lrviz.penalty_path, data, penalty, standardize=True)
        own, *others = medians_in_turn([path, *fits], 3 if penalty == "l2" else 1)
    fastest = min(others)
    solver = SOLVERS[penalty][others.index(fastest)]
    figures = f"{1000 * own:.0f} ms; {solver} {1000 * fastest:,.0f} ms ({fastest / own:.1f}×)"
    return Row(f"{title}, {penalty.upper()}", figures, fastest >= least * own)


def paths():
    tumours = SAMPLES["breast-cancer-30"].load()
    for penalty in STRENGTHS:
        yield _path("569 × 30", tumours.X, tumours.labels, penalty, 4)
        yield _path("1,000 × 20", *logistic_points(1000, 20), penalty, 4)
        yield _path("10,000 × 30", *logistic_points(10_000, 30), penalty, 3)


def resamples():
    for points, features, classes in ((200, 2, 2), (200, 2, 3), (1000, 15, 2)):
        X, labels = logistic_classes(points, features, classes)
        together = partial(lrviz.resample, lrviz.Dataset(X, labels), 200)
        model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=GRADIENT_TOLERANCE)
        rows = np.random.default_rng(0).integers(points, size=(200, points))

        def in_turn(model=model, X=X, labels=labels, rows=rows):
            return [model.fit(X[each], labels[each]) for each in rows]

        own, other = medians_in_turn([together, in_turn], 5)
        figures = f"{1000 * own:.1f} ms; a loop {1000 * other:.0f} ms ({other / own:.0f}×)"
        is_met = other >= 40 * own if (points, classes) == (200, 2) else None
        yield Row(f"200 of {points:,} × {features}, {classes} classes", figures, is_met)


def overlays():
    actions = [f"overlay {name}" for name in OVERLAYS]
    for state, play in (("paused", False), ("training", True)):
        result = scenario("dragging", points=200, actions=actions, play=play)
        figures = "{rate:.1f}/s, 99 % of gaps {gap:.0f} ms; new fans {fans:.0f}/s".format(**result)
        yield Row(f"dragging a point among 200, {state}", figures, result["rate"] >= 55)


GROUPS = {group.__name__: group for group in (paths, resamples, overlays)}
