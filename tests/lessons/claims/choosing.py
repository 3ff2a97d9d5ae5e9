"""The claims of lessons 15 and 18, page by page: each quotation, and whether it holds."""

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics import hinge_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

from lrviz.scenes.panels.data.what_if import overlays_of
from lrviz.scenes.panels.kind import PanelInput
from lrviz.training.what_if.penalty_path import dealt_folds, path_for, path_settings
from lrviz.training.what_if.resampling import draws
from tests.lessons.oracle import PROSE, exact_fit, near, softplus

LASSO = {"l1_ratio": 1, "solver": "liblinear", "intercept_scaling": 100, "random_state": 0}


def penalised_fit(X, y, penalty, strength):
    """Return scikit-learn's fit of degree 6. A large intercept_scaling frees liblinear's bias."""
    options = LASSO if penalty == "l1" else {"solver": "newton-cholesky"}
    model = LogisticRegression(C=1 / (strength * len(y)), tol=1e-8, max_iter=100_000, **options)
    terms = PolynomialFeatures(6, include_bias=False)
    return make_pipeline(StandardScaler(), terms, model).fit(X, y)


def mean_loss(model, X, y):
    return softplus((1 - 2 * y) * model.decision_function(X)).mean()


def overfitting(a, b, c, d, e, f, g):
    def weights(page):
        return page.frame.state.parameters[0, :-1]

    def reference(page, penalty="l2"):
        return penalised_fit(X, y, penalty, page[penalty])

    def is_exact(page, penalty="l2", within=1e-4):
        return near(weights(page), reference(page, penalty)[-1].coef_, within)

    def path(page, penalty):
        return path_for(page.frame.dataset, path_settings(page.settings, penalty), penalty, 5)

    def validation_loss(penalty, strength):
        fits = [penalised_fit(X[~fold], y[~fold], penalty, strength) for fold in folds]
        return np.mean([mean_loss(fit, X[k], y[k]) for fit, k in zip(fits, folds, strict=True)])

    training = ~a.is_held_out
    X, y = a.X[training], a.y[training]
    folds = dealt_folds(f.frame.problem.training, 5, f.settings.seed) > 0
    ridge, lasso = path(d, "l2"), path(g, "l1")
    fits = [penalised_fit(X, y, "l2", each) for each in ridge.strengths]
    training_losses = [mean_loss(fit, X, y) for fit in fits]
    validation_losses = [validation_loss("l2", each) for each in ridge.strengths]
    # liblinear is too slow for the weakest penalties, whose losses are several times the best.
    candidates = lasso.strengths[lasso.strengths > 0.002]
    yield {
        "Half of the points": a.is_held_out.mean() == 0.5,
        "Training never uses them": near(a.W, exact_fit(X, y), 1e-4),
        "40 training points": len(y) == 40,
    }
    yield {
        "With 27 terms": len(b.w) == 27 and not b.hand.wrong[training].any(),
        "much worse on the test set": b["test_accuracy"] < a["test_accuracy"] - 25,
        "very large weights": abs(weights(b)).max() > 50,
    }
    yield {
        "adds the squares of the weights": is_exact(c),
        "The weights shrink": abs(weights(c)).max() < abs(weights(b)).max() / 100,
        "but so does the test accuracy": mean_loss(reference(c), X, y) > b["log_loss"] + 0.2
        and 100 * reference(c).score(c.X[~training], c.y[~training]) > b["test_accuracy"] + 25,
        r"\|\mathbf{w}\|^2/2": near(
            c["loss"], c["log_loss"] + c["l2"] * weights(c) @ weights(c) / 2
        ),
    }
    yield {
        "the losses above": near(ridge.train_loss, training_losses, 1e-4),
        "the 27 weights below": near(
            ridge.parameters[:, :, :-1], [fit[-1].coef_ for fit in fits], 1e-3
        ),
        "lowest at the smallest": (np.diff(training_losses) > 0).all()
        and d["l2"] == ridge.strengths[0]
        and is_exact(d, within=1e-3),
        "the model overfits": d["accuracy"] == 100 and validation_losses[0] > 100 * d["log_loss"],
    }
    yield {
        "all the weights small": is_exact(e) and abs(weights(e)).max() < 0.1,
        "none is exactly 0": reference(e)[-1].coef_.all() and e["nonzero"] == 27,
        "Most probabilities are now near 0.5": (abs(e.hand.p - 0.5) < 0.1).mean() > 0.5,
        "high even on the training points": training_losses[-1] > 1.9 * a["log_loss"],
    }
    yield {
        "into 5 folds": f.view_state.folds == 5 and (folds.sum(axis=0) == 1).all(),
        "fitted to the other 4": near(ridge.validation_loss, validation_losses, 1e-4),
        "the lowest mean loss": is_exact(f)
        and f["l2"] == ridge.best == ridge.strengths[np.argmin(validation_losses)],
        "The test set is not used": folds.shape[1] == len(y),
    }
    yield {
        "adds the absolute values": g["l2"] == 0 and is_exact(g, "l1", 0.01),
        "sets weights to exactly 0": (
            (weights(g) == 0) == (reference(g, "l1")[-1].coef_ == 0)
        ).all(),
        "At the cross-validated": g["l1"]
        == lasso.best
        == min(candidates, key=lambda strength: validation_loss("l1", strength)),
        "only 6 of the 27": g["nonzero"] == 6,
        r"\|\mathbf{w}\|_1": near(g["loss"], g["log_loss"] + g["l1"] * abs(weights(g)).sum()),
    }


def how_sure(a, b, c, d, e, f, g, h, i):
    def overlay(page, name):
        return overlays_of(PanelInput.of(page.frame, page.view_state))[name]

    def line(page, name):
        return overlay(page, name).model.user_parameters[0]

    def fitted(model, X, y):
        model.fit(X, y)
        return np.append(model.coef_, model.intercept_)

    def svm(page, rows=slice(None)):
        return fitted(SVC(kernel="linear", tol=1e-9), page.X[rows], page.y[rows])

    def lda(page):
        return fitted(LinearDiscriminantAnalysis(solver="lsqr"), page.X, page.y)

    def logistic(page):
        return fitted(LogisticRegression(C=1 / (0.01 * len(page.y)), tol=1e-10), page.X, page.y)

    def degrees(W):
        return np.degrees(np.arctan2(W[..., 1], W[..., 0]))

    def refits(page):
        (counts,) = draws(page.frame.dataset, 100, page.settings.seed)
        rows = [np.repeat(np.arange(len(page.y)), each) for each in counts]
        return np.array([exact_fit(page.X[each], page.y[each]) for each in rows])

    def spread_along(page, lines, distance):
        """Return the spread of the lines, at this distance along the boundary from the centre."""
        spot = page.X.mean(axis=0) + distance * page.w[::-1] * (1, -1) / np.hypot(*page.w)
        return (lines @ [*spot, 1] / np.hypot(*lines[:, :2].T)).std()

    def separates(W):
        return ((f.inputs @ W > 0) == f.y).all()

    few, many = refits(d), refits(e)
    margins = (2 * g.y - 1) * (g.inputs @ svm(g))
    is_support = margins < 1 + 1e-4
    yield {
        "the lowest loss on these 60": len(a.y) == 60 and near(a.W, exact_fit(a.X, a.y), 1e-5),
        "more than 99 % sure": a.y[a.point] == 1 and a.hand.p[a.point] > 0.99,
    }
    yield {
        "A confident mistake": np.flatnonzero(a.y != b.y).tolist() == [a.point]
        and b.hand.losses(a.W)[b.point] > 10,
        "has smaller weights": near(b.W, exact_fit(b.X, b.y), 1e-5) and b["norm"] < 0.7 * a["norm"],
        "turns only a little": 0 < abs(degrees(b.w) - degrees(a.w)) < 10,
        "less sure of most points": (abs(b.hand.z) < abs(a.hand.z)).mean() > 0.8,
    }
    yield {
        "60 new points from the same distribution": not near(c.X, a.X, 1)
        and c.view_state.sample[:3] == a.view_state.sample[:3],
        "differs from that of the first sample": abs(degrees(c.w) - degrees(a.w)) > 10
        and near(c.W, exact_fit(c.X, c.y), 1e-5),
        "A fit is an estimate, and depends on the sample.": PROSE,
    }
    yield {
        "Usually we have only one sample.": PROSE,
        "with replacement, and fits again": near(overlay(d, "resamples").fitted[:, 0], few, 1e-3),
        "agree best near the centre": 2 * spread_along(d, few, 0)
        < min(spread_along(d, few, -3), spread_along(d, few, 3)),
    }
    yield {
        "With 240 points": len(e.y) == 240
        and near(overlay(e, "resamples").fitted[:, 0], many, 1e-3),
        "about half as much": near(degrees(many).std() / degrees(few).std(), 0.5, 0.06),
        r"proportional to $1/\sqrt{m}$": near(
            spread_along(e, many, 0) / spread_along(d, few, 0), np.sqrt(60 / 240), 0.1
        ),
    }
    yield {
        "Many lines separate": all(map(separates, (f.W[0], svm(f), lda(f), line(f, "perceptron")))),
        "stops at the first line": near(
            line(f, "perceptron"), fitted(Perceptron(shuffle=False, tol=None), f.X, f.y)
        ),
        "with a small L2 penalty": near(f.W, logistic(f), 1e-5),
    }
    yield {
        "looks for a wide margin": near(line(g, "svm"), svm(g), 1e-4),
        "the support vectors, determine its line": near(svm(g, is_support), svm(g), 1e-4)
        and overlay(g, "svm").support.tolist() == np.flatnonzero(is_support).tolist(),
        r"\max(0,\ 1 - sz)": near(
            np.maximum(0, 1 - margins).mean(), hinge_loss(g.y, g.inputs @ svm(g))
        ),
        r"s = +1": (margins > 0).all(),
    }
    means = np.array([h.X[h.y == k].mean(axis=0) for k in (0, 1)])
    covariance = np.cov(h.X - means[h.y], rowvar=False, bias=True)
    yield {
        "with one shared covariance": near(line(h, "lda"), lda(h), 1e-6),
        "the class means and that covariance": near(
            covariance @ line(h, "lda")[:2], means[1] - means[0], 1e-6
        ),
        "still classified correctly": min(i.inputs[i.point] @ W for W in (h.W[0], svm(h), lda(h)))
        > 0,
    }
    yield {
        "the LDA line turns": near(line(i, "lda"), lda(i), 1e-6)
        and abs(degrees(lda(i)) - degrees(lda(h))) > 30,
        "the SVM line does not move": i.inputs[i.point] @ svm(i) > 1
        and near([line(i, "svm"), svm(i)], svm(h), 1e-4),
        "changes very little": i["point_loss"] < 1e-3 and near([i.W[0], logistic(i)], h.W, 0.002),
    }
