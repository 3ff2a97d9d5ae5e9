"""The claims of lessons 13, 14, 16 and 17, page by page: each quotation, and whether it holds."""

import numpy as np
import statsmodels.api as sm
from scipy.special import expit, logit
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from sklearn.preprocessing import StandardScaler

from lrviz.training.analysis.inference import inference_of
from tests.lessons.oracle import PROSE, exact_fit, near, slope


def many_features(a, b, c, d, e):
    scaled = StandardScaler().fit_transform(b.X)
    reference = LogisticRegression(C=1, tol=1e-10, max_iter=1000).fit(scaled, b.y)
    yield {
        "569 real breast tumours": a.X.shape == (569, 2),
        "misclassifies 62": a.wrong.sum() == 62 and near(a.W, exact_fit(a.X, a.y), 1e-3),
    }
    yield {
        "Only 7 of the training": b.wrong.sum() == (reference.predict(scaled) != b.y).sum() == 7,
        "one weight for each feature and a small L2": len(b.w) == 30 and 0 < b.settings.l2 < 0.01,
        "in 30 dimensions": b.X.shape[1] == 30,
        r"z = \mathbf{w}": near(b.z, b.X @ b.w + b.b),
    }
    yield {
        "has 64 pixels": c.X.shape[1] == 64,
        "each of the 10 classes its own weights, which start at 0": c.W.shape == (10, 65)
        and not c.W.any(),
        "hold out 30 %": near(c.is_held_out.mean(), 0.3, 0.005),
    }
    yield {
        "Each weight is drawn at the place of its pixel.": PROSE,
        "raises the score of that class": near(d.Z, d.X @ d.W[:, :-1].T + d.W[:, -1]),
        "the score of the digit 0": (d.w.reshape(8, 8)[3:5, 3:5] < 0).all(),
    }
    yield {
        "still misclassifies some": 0 < e.wrong.mean() < 0.05,
        "only a weighted sum of pixels": e.settings.degree == 1,
    }


def odds_ratios(a, b, c, d, e):
    def has_interval(page, ends):
        fit = sm.Logit(page.y, page.inputs).fit(disp=False)
        row = next(each for each in inference_of(page.frame).coefficients if "open" in each.term)
        by_formula = fit.params[0] + 1.96 * fit.bse[0] * np.array([-1, 1])
        return near(np.exp([[row.ci_low, row.ci_high], by_formula]), ends, 0.005)

    is_open, is_large = e.X.T == 1
    opened, keyhole = a.y[a.X[:, 0] == 1], a.y[a.X[:, 0] == 0]
    yield {
        "273 of 350": (opened.sum(), len(opened)) == (273, 350),
        "289 of 350": (keyhole.sum(), len(keyhole)) == (289, 350),
        "273 / 77 = 3.55": near(np.exp(a.w + a.b), 3.55, 0.005),
        "289 / 61 = 4.74": near(np.exp(a.b), 4.74, 0.005),
    }
    yield {
        "multiplies the odds by $e^w$": near(b["odds_ratio1"], (273 / 77) / (289 / 61), 1e-6),
        "which here is 0.94": near(expit(b.w + b.b) / expit(b.b), 0.94, 0.005),
        "is 0.19": near(sm.Logit(b.y, b.inputs).fit(disp=False).bse[0], 0.19, 0.005),
    }
    yield {
        "from 0.51 to 1.09": has_interval(c, [0.51, 1.09]),
        "do not rule out equal odds": sm.Logit(c.y, c.inputs).fit(disp=False).pvalues[0] > 0.05,
        "SE is the standard error of $w$.": PROSE,
        r"e^{w \pm 1.96": has_interval(c, [0.51, 1.09]),
    }
    yield {
        "is above 1": d["odds_ratio1"] > 1 and near(d.W, exact_fit(d.X, d.y), 1e-5),
        "This reversal": (d.y[is_open].sum(), d.y[~is_open].sum()) == (273, 289),
        "0.91 to 2.24": has_interval(d, [0.91, 2.24]),
    }
    yield {
        "A confounder affects both the treatment and the outcome.": PROSE,
        "lower odds of success": e["odds_ratio2"] < 0.5,
        "75 % of the open": near(
            [is_large[is_open].mean(), is_large[~is_open].mean()], [0.75, 0.23], 0.005
        ),
    }


def rare_class(a, b, c, d, curve, e, f, g):
    def flagged(page):
        return page.predicted[page.y == 1].sum(), page.predicted[page.y == 0].sum()

    positive, negative = e.z[e.y == 1], e.z[e.y == 0]
    weighted = LogisticRegression(C=np.inf, class_weight="balanced", tol=1e-12).fit(f.X, f.y)
    yield {
        "has 40 of these 400": (a.y.sum(), len(a.y)) == (40, 400),
        "always says Class A": not a.w.any() and not a.predicted.any(),
    }
    yield {
        "finds no positive at all": b["accuracy"] == 90 and flagged(b) == (0, 0),
        "the share of the positives that it finds": near(c["recall"], 100 * 27 / 40),
    }
    yield {
        "finds 27 of the 40 positives, and also gives 6": flagged(c) == (27, 6),
        "predictions that are right": near(c["precision"], 100 * 27 / 33),
    }
    yield {
        "finds 37 positives, but gives 30": flagged(d) == (37, 30),
        "Recall has risen": d["recall"] > c["recall"] and d["precision"] < c["precision"],
    }
    precisions, recalls, _ = precision_recall_curve(curve.y, curve.hand.z)
    yield {
        "of every threshold": near(
            np.abs(np.c_[recalls, precisions] * 100 - [curve["recall"], curve["precision"]])
            .sum(axis=1)
            .min(),
            0,
        ),
        "top right corner": np.minimum(precisions, recalls).max() < 0.9,
    }
    yield {
        "The ROC curve plots recall against the false positive rate, FPR.": PROSE,
        r"\text{FPR} =": near(e.predicted[e.y == 0].mean(), 6 / 360),
        "about the same amount to every score": (f.z - e.z).std() < e.z.std() / 10,
        "a random positive scores higher": near(e["auc"], (positive[:, None] > negative).mean()),
    }
    yield {
        "raise the bias": near(f.b, weighted.intercept_, 1e-4)
        and near(f.b - e.b, -logit(0.1), 0.1),
        "changes very little": spearmanr(e.z, f.z).statistic > 0.99
        and near(f["auc"], e["auc"], 0.002),
    }
    yield {
        "A model is calibrated if its probabilities match the observed shares.": PROSE,
        "nearly twice the share": 1.7 < g.p.mean() / g.y.mean() < 2,
        "move the threshold instead": near(d.p.mean(), d.y.mean(), 1e-3),
        "of positives, 0.1": g.y.mean() == 0.1,
    }


def neural_networks(a, b, c, d, e, f):
    def follows_the_rule(page):
        steps = [(expit(page.inputs @ W) - page.y) @ page.inputs for W in page.path[:-1]]
        return near(np.diff(page.path, axis=0), -page["rate"] * np.array(steps) / len(page.y))

    def point_loss(w1):
        return b.hand.losses([w1, *b.W[0, 1:]])[b.point, 0]

    lines = np.random.default_rng(0).normal(size=(5000, 3))
    yield {
        "Logistic regression is a neural network with one neuron.": PROSE,
        "a weighted sum, an activation and a loss": near(
            a["point_loss"], -np.log(expit(a.inputs[a.point] @ a.W[0]))
        ),
    }
    yield {
        "the chain rule": near(b["pull1"], slope(point_loss, b["w1"]), 1e-7),
        "times that weight's input": near(b["pull1"], b["dl_dz"] * b["x1"]),
    }
    yield {
        "a gradient and an update": follows_the_rule(c),
        "A deep network is trained by the same loop.": PROSE,
    }
    yield {"no line separates": not ((lines @ d.inputs.T >= 0) == d.y).all(axis=1).any()}
    yield {
        "the same neuron separates": e.settings.degree == 2 and not e.wrong.any(),
        "Here we chose": abs(e.w).argmax() == 3,
        "In a neural network, hidden layers learn them.": PROSE,
    }
    yield {
        "log-odds are linear in the features": near(logit(f.p), f.inputs @ f.W[0]),
        "comes from the likelihood": near(f["loss"], -f["log_likelihood"] / f["points"]),
        "Gradient descent minimises it": (np.diff(f.loss_history) < 0).all(),
        "Test on held-out data.": PROSE,
        r"\hat y = \sigma(": near(f.p, expit(f.X @ f.w + f.b)),
        r"\mathbf{w} \leftarrow": follows_the_rule(f),
    }
