"""The claims of lessons 1 to 4, page by page: each quotation, and whether it holds."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from lrviz.core.links import sigmoid
from lrviz.lessons.runner import prepare_page
from lrviz.training.analysis.step_breakdown import log_factors
from tests.lessons.oracle import PROSE, ZS, exact_fit, near, slope


def fitted_line(page):
    return np.polyfit(page.X[:, 0], page.y, 1)


def drawn_line(page):
    return np.polyfit(*page.items()["least squares"].ends[0].T, 1)


def which(a, b, c, d, e, f):
    curve = d.items()["curve 1"].points[:, 1]
    markers = f.items("sigmoid")["points"].positions
    yield {
        "Regression asks how much.": PROSE,
        "Classification asks which.": PROSE,
        "against the hours of study": a.frame.dataset.feature_names == ("hours",),
        "No point lies between": set(a.items()["points"].positions[:, 1]) == {0, 1},
        r"\text{pass: } y = 1": a.frame.dataset.classes == ("fail", "pass"),
    }
    yield {
        "least squares will fit a line": near(drawn_line(b), fitted_line(b)),
        "could be a probability": 0 < b["line"] < 1,
    }
    yield {
        "added a pass at 10 hours": (len(c.X), c.X[-1, 0], c.y[-1]) == (len(b.X) + 1, 10, 1),
        "There the line is above 1": np.polyval(drawn_line(c), 10) > 1,
        "at 0 hours it is below 0": np.polyval(drawn_line(c), 0) < 0,
        "Neither value can be a probability.": PROSE,
    }
    yield {
        "a straight line through an S-shaped": near(d["p"], expit(d.w[0] * 10 + d.b)),
        "follows the same points": near(d.X, c.X) and near(d.W, exact_fit(d.X, d.y), 1e-4),
        "never leaves the range": 0 < curve.min() < curve.max() < 1,
    }
    yield {
        r"predict pass if $\hat y \ge 0.5$": near(e.predicted, e.hand.p >= 0.5),
        "vertical line, at about 4.5 hours": near(e.items()["boundary"].ends[0, :, 0], 4.5, 0.05),
        "the 2 misclassified points": e.wrong.sum()
        == len(e.items()["misclassified"].positions)
        == 2,
    }
    yield {
        "a regression of a probability": near(f.p.mean(), f.y.mean(), 1e-7),
        "a fixed function turns": near(markers, np.c_[f.hand.z, f.hand.p]),
        "Such a model is called a generalised linear model.": PROSE,
    }


def odds(a, b, c, d, e, f, g):
    def odds_at(x):
        model = c.frame.fit.model
        fail, success = model.family.probabilities(model.scores(np.reshape(x, (-1, 1))))
        return (success / fail).squeeze()

    drawn_z, drawn_slopes = g.items("sigmoid")["curve"].points.T
    yield {
        "probability $p$ of passing": a.frame.dataset.classes[1] == "pass"
        and near(a["p"], a.hand.p[a.point]),
        "between 0 and 1": 0 < a.p.min() < a.p.max() < 1 and a.z.min() < 0 and a.z.max() > 1,
        "Two steps remove these limits.": PROSE,
    }
    yield {
        "a pass divided by that of a fail": near(b["odds"], b["p"] / (1 - b["p"])),
        "start from 0 and have no upper limit": 0 < odds_at(-20) < 1e-9 and odds_at(30) > 1e9,
        "The plot writes": b.view_state.sigmoid_mode == "odds",
        "p / (1-p)": near(b["odds"], np.exp(b.hand.z[b.point])),
    }
    yield {
        "from 0.37 to 2.72": near([b["odds"], c["odds"], odds_at(6)], [0.37, 2.72, 20.09], 0.005),
        "Each extra hour multiplies": c["x1"] == b["x1"] + 1
        and np.ptp(odds_at(ZS + 1) - odds_at(ZS)) > 1,
        "by $e^w$, here 7.39, from any": near(odds_at(ZS + 1) / odds_at(ZS), np.exp(c["w1"]))
        and near(np.exp(c["w1"]), 7.39, 0.005),
    }
    yield {
        "Odds below 1 have a negative logarithm": d["odds"] < 1 and d["z"] < 0,
        "a linear function of the hours": near(np.log(odds_at(ZS)), d.w[0] * ZS + d.b)
        and near(d.items("sigmoid")["points"].positions, np.c_[d.X, d.hand.z]),
        "the log-odds are $z$": near(logit(d.p), d.hand.z),
        r"\ln\frac{p}{1-p} = z": near(np.log(d["p"] / d["q"]), d["z"]),
    }
    yield {
        "The odds are $e^z$": near(e["odds"], np.exp(e["z"])),
        "gives the sigmoid": near(e["odds"] / (1 + e["odds"]), expit(e["z"])),
        "the model's prediction": near(e.items("sigmoid")["current"].positions[0, 1], e["p"]),
        r"\frac{1}{1+e^{-z}}": near(e["p"], 1 / (1 + np.exp(-e["z"]))),
    }
    yield {
        "$1 - 0.0474$": (e["z"], f["z"]) == (-3, 3) and near(f["p"], 1 - 0.0474, 5e-5),
        "swaps the probabilities": near([f["p"], f["q"]], [e["q"], e["p"]]),
        r"\sigma(-z) = 1 - \sigma(z)": near(sigmoid(-ZS), 1 - expit(ZS)),
    }
    yield {
        "the product of the two probabilities": near(
            slope(sigmoid, ZS), expit(ZS) * expit(-ZS), 1e-8
        ),
        "peaks at $z = 0$": near([drawn_z[drawn_slopes.argmax()], g["z"], g["p"]], [0, 0, 0.5]),
        "nearly flat": drawn_slopes[[0, -1]].max() < 0.01,
        r"\le 1/4": near(drawn_slopes, slope(expit, drawn_z), 1e-8)
        and drawn_slopes.max() == g["slope"] == 0.25,
    }


def linear(a, b, c, d, e, f, g, h):
    def error_counts(page):
        return (page.wrong & (page.y == 0)).sum(), (page.wrong & (page.y == 1)).sum()

    def band(page):
        first, last = (page.items()[f"contour {p}"].ends[0, 0] @ page.w for p in (0.1, 0.9))
        return (last - first) / np.hypot(*page.w)

    arrow = np.diff(b.items()["arrow"].ends[0], axis=0)[0]
    along = np.diff(b.items()["boundary"].ends[0], axis=0)[0]
    yield {
        r"which is when $z \ge 0$": near(a.predicted, a.hand.z >= 0),
        "the boundary $z = 0$ is a straight line": near(a.boundary_scores(), 0),
    }
    yield {
        "perpendicular to the boundary": near(arrow @ along, 0),
        "points to Class B": arrow @ b.w > 0 and b.frame.dataset.classes[1] == "Class B",
        "Giving $x_2$ a weight too": a.w[1] == 0 and b.w[1] > 0 and a.w[0] == b.w[0],
    }
    yield {
        "moved against the arrow": (c.items()["boundary"].ends[0] @ b.w < -1).all() and c.b == 2,
        "Every score has risen by 2": near(c.z, b.z + 2) and c.predicted.sum() > b.predicted.sum(),
        "direction of the line has not changed": near(c.w, b.w),
    }
    yield {
        "no prediction changes": near(d.W, 3 * c.W) and (d.predicted == c.predicted).all(),
        "a third as wide": near(band(d), band(c) / 3),
        "the surface is steeper": (abs(d.p - 0.5) >= abs(c.p - 0.5)).all(),
    }
    yield {
        "fit the points best": near(e.W, exact_fit(e.X, e.y), 1e-4),
        "mistakes in both classes": e.view_state.threshold == 0.5 and min(error_counts(e)) > 0,
        "$z = 2.2$. A threshold of 0.8 means $z = 1.4$": near(logit([0.9, 0.8]), [2.2, 1.4], 0.05),
    }
    yield {
        "the log-odds of the threshold": near(f.boundary_scores(), logit(0.8)),
        "No weight has changed": near(f.W, e.W, 0),
        "fewer false positives": error_counts(f)[0] < error_counts(e)[0],
        "more false negatives": error_counts(f)[1] > error_counts(e)[1],
    }
    yield {
        "whether the signs": near(g.y, g.X.prod(axis=1) > 0),
        "no noise at all": len(set(zip(map(tuple, np.sign(g.X)), g.y, strict=True))) == 4,
    }
    lines = np.random.default_rng(0).normal(size=(5000, 3))
    scores = replace(h.frame.fit.model, parameters=lines).scores(h.X)
    yield {
        "have the same mean": near(h.X[h.y == 0].mean(axis=0), h.X[h.y == 1].mean(axis=0)),
        "cannot be positive": not ((scores >= 0) == h.y).all(axis=1).any(),
        r"gives $\hat y = 0.5$": near(h.w, 0, 5e-5) and near(h.p, 0.5, 5e-5),
        r"\ln\, 2 = 0.6931": near(h["loss"], 0.6931, 5e-5),
    }


def likelihood(a, b, c, d, e, f, g):
    def factors(page):
        return np.exp(log_factors(page.frame, page.frame.fit))

    def factors_by_hand(page):
        return page.hand.p**page.y * (1 - page.hand.p) ** (1 - page.y)

    def likelihood_with(size):
        """Return the live likelihood of page f, for a sample of another size."""
        commands = ({"sample": {"name": "overlapping", "size": size}},)
        page = replace(f.prepared_page.page, commands=commands)
        return prepare_page(page, 0).values.number("likelihood")

    def product(page, W):
        return np.exp(-page.losses(W).sum())

    nudges = np.random.default_rng(0).normal(size=(200, 2))
    yield {
        r"with probability $\hat y$": a["y"] == 1 and near(a["p_true"], a["p"]),
        "act as a switch": near(factors(a), np.where(a.y, a.hand.p, 1 - a.hand.p)),
        r"\hat y^{\,y}\,(1-\hat y)^{1-y}": near(a["p_true"], factors_by_hand(a)[a.point]),
    }
    yield {
        "their probabilities multiply": near(b["likelihood"], factors_by_hand(b).prod()),
        "That product is the likelihood": "1.5625" in b.words("sigmoid", "product"),
        "every factor is 0.5 and it is $1/64$": near(factors(b), 0.5) and len(b.X) == 6,
    }
    yield {
        "rises at four points and falls at two": (c.w[0], (factors(c) > 0.5).sum()) == (1, 4),
        "nearly four times": 3.6 < c["likelihood"] / b["likelihood"] < 4,
    }
    yield {
        "A steeper curve is worse": d.w[0] == 4 and d["likelihood"] < c["likelihood"],
        "gain only a little": (factors(d) / factors(c))[~d.wrong].max() < 1.4,
        "each dropped to 0.12": d.wrong.sum() == 2 and near(factors(d)[d.wrong], 0.12, 0.005),
        "0.016 at $w = 0$, 0.059 at $w = 1$ and 0.014": near(
            [factors_by_hand(page).prod() for page in (b, c, d)], [0.016, 0.059, 0.014], 5e-4
        ),
    }
    yield {
        "the likelihood for every $w$": all(
            near(height, product(e.hand, [w, e.b]))
            for w, height in e.items("sigmoid")["curve"].points
        ),
        "no change of the weights": all(product(e, e.W + n) < e["likelihood"] for n in nudges),
        "near $w = 1.35$": near(e.W, exact_fit(e.X, e.y), 1e-3) and near(e.w, 1.35, 0.005),
        "only a little above our guess": 1 < e["likelihood"] / c["likelihood"] < 1.1,
        "$0.5^{1074}$": np.nextafter(0, 1) == 0.5**1074,
    }
    yield {
        "exactly 0": f["likelihood"] == 0 and "= 0:" in f.words("sigmoid", "product"),
        "From 1,075 points on": len(f.X) == 1075
        and likelihood_with(1075) == 0 < likelihood_with(1074),
        "turns the product into a sum": near(f["log_likelihood"], 1075 * np.log(0.5)),
    }
    yield {
        "its maximum at the same weights": near(e.gradient(), 0, 1e-4)
        and all(product(e.hand, e.W + n) < e["likelihood"] for n in nudges),
        "Change its sign and take the mean": near(g["loss"], -np.log(factors_by_hand(g)).mean()),
        "Minimising $J$": g["loss"] < f["loss"] and g["log_likelihood"] > f["log_likelihood"],
        r"J = -\text{mean}[\ln": near(g["loss"], -g["log_likelihood"] / g["points"]),
    }
