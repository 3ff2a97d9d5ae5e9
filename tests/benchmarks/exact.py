"""Exact fits, beside scikit-learn's solvers with the same tolerance."""

from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression

import lrviz
from lrviz.core.solver.search import GRADIENT_TOLERANCE
from lrviz.io.samples import SAMPLES
from tests.benchmarks.measuring import Row, blob_points, logistic_points, medians_in_turn
from tests.cases import logistic_classes

SOLVERS, L1_SOLVERS = ("newton-cholesky", "newton-cg", "lbfgs"), ("liblinear", "saga")
# A short fit is repeated for about this many cells, so that it is timed with warm caches.
CELLS = 200_000


def _compared(title, X, labels, least=None, categorical=None, **settings):
    """scikit-learn is given the terms that lrviz trains on, ready made."""
    make = partial(lrviz.Dataset, X, labels, categorical=categorical)
    data = make()
    run = lrviz.train(data, **settings)
    terms = np.ascontiguousarray(run._run.problem.objective.inputs[:-1].T)
    strength, is_l1 = settings.get("l1") or settings.get("l2"), "l1" in settings
    solvers = L1_SOLVERS if is_l1 else SOLVERS
    C = 1 / (strength * len(X)) if strength else np.inf
    options = {"C": C, "l1_ratio": float(is_l1), "tol": GRADIENT_TOLERANCE, "max_iter": 5000}
    fits = [partial(LogisticRegression(solver=s, **options).fit, terms, labels) for s in solvers]
    works = [partial(lrviz.train, data, **settings), make, *fits]
    calls = min(max(CELLS // X.size, 1), 30)
    repeated = [lambda work=work: [work() for _ in range(calls)] for work in works]
    own, making, *others = 1000 * np.array(medians_in_turn(repeated, 5)) / calls
    best = others.index(fastest := min(others))
    return Row(
        title,
        f"{own:.1f} ms; {solvers[best]} {fastest:.1f} ms ({fastest / own:.1f}×); "
        f"with Dataset {own + making:.1f} ms ({fastest / (own + making):.1f}×)",
        least and run.status == "converged" and bool(fastest >= least * own),
    )


def exact():
    yield _compared("200 × 2", *logistic_points(200, 2), 1)
    yield _compared("1,000 × 15", *logistic_points(1000, 15), 1)
    yield _compared("100,000 × 30", *logistic_points(100_000, 30), 2)
    X, labels = logistic_points(300_000, 8)
    X[:, 4:] = np.random.default_rng(1).choice(5, (len(X), 4), p=(0.5, 0.3, 0.15, 0.049, 0.001))
    yield _compared("300,000 × 8, four categories", X, labels, 2, categorical=[5, 6, 7, 8])
    yield _compared("1,000,000 × 2", *logistic_points(1_000_000, 2), 2)
    digits = SAMPLES["digits"].load()
    yield _compared("the digits", digits.X, digits.labels, 2, **SAMPLES["digits"].settings)
    yield _compared("20,000 × 40, L1", *logistic_points(20_000, 40), 2, l1=0.005)


def other_shapes():
    """These have no targets."""
    yield _compared("500 × 100, L2", *logistic_points(500, 100), l2=0.01)
    yield _compared("5,000 × 20", *logistic_points(5000, 20))
    yield _compared("20,000 × 200", *logistic_points(20_000, 200))
    yield _compared("5,000 × 50, 8 classes", *logistic_classes(5000, 50, 8))
    yield _compared("100,000 × 2, 3 classes", *blob_points(100_000, 3))
    X, labels = logistic_classes(50_000, 20, 5, strength=2)
    yield _compared("50,000 × 20, correlated, 5 classes", X + X[:, :1], labels, l2=1e-4)
    X, labels = logistic_points(100_000, 30)
    yield _compared("100,000 × 30, correlated, L1", X + X[:, :1], labels, l1=1e-3)


GROUPS = {group.__name__: group for group in (exact, other_shapes)}
