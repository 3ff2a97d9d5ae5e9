"""The claims of lessons 5 to 8, page by page: each quotation, and whether it holds."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lrviz.core import links
from lrviz.core.losses.cross_entropy import with_sigmoid
from lrviz.core.metrics import least_squares
from tests.cases import VALLEY_X, VALLEY_Y
from tests.lessons.oracle import PROSE, ZS, exact_fit, log_loss, near, slope, softplus


def cross_entropy(a, b, c, d, e, f, g):
    def loss_at(z, y):
        return with_sigmoid(np.array(z), y)[0]

    drawn, margins = c.items("sigmoid"), (2 * c.y - 1) * c.hand.z
    yield {
        "minus the logarithm of the probability": near(a["point_loss"], -np.log(a["p_true"])),
        "This is the cross-entropy": a.settings.loss == "cross-entropy",
        "a “yes”, and the model is 95 % sure": a["y"] == 1 and near(a["p"], 0.95, 0.005),
        r"L = -y\ln\hat y": near(a["loss"], log_loss(a.hand.p, a.y).mean()),
    }
    yield {
        r"will have $\hat y = 0.05$": c["x1"] == -3 and near(c["p"], 0.05, 0.005),
        r"$\ln 2$ for either label": near([b["point_loss"], loss_at(b["z"], 0)], np.log(2)),
        "the two curves cross": all(
            near(np.interp(0.5, *b.items("sigmoid")[f"curve {y}"].points.T), np.log(2))
            for y in (0, 1)
        )
        and near(b.items("sigmoid")["points"].positions, np.c_[b.hand.p, log_loss(b.hand.p, b.y)]),
    }
    yield {
        "the loss against the margin": near(
            drawn["points"].positions, np.c_[margins, log_loss(c.hand.p, c.y)]
        ),
        "adds about 1": near(c["dl_dz"], -1, 0.05) and near(np.diff(loss_at([-999, -1000], 1)), 1),
        "both stop at 1": max(drawn[key].points[:, 1].max() for key in ("other", "0/1")) == 1,
    }
    yield {
        r"\ln(1+e^z)": near(drawn["curve"].points[:, 1], softplus(-drawn["curve"].points[:, 0])),
        r"\ln\sigma(z) = -\text{softplus}(-z)": near(np.log(expit(ZS)), -links.softplus(-ZS)),
        r"L = \text{softplus}(z) - yz": near(d.losses()[:, 0], softplus(d.hand.z) - d.y * d.hand.z),
    }
    yield {
        "Some books label the classes $s = +1$ and $s = -1$.": PROSE,
        "one term covers both": near(e.losses()[:, 0], softplus(-(2 * e.y - 1) * e.hand.z))
        and e.view_state.sigmoid_mode == "loss ±1",
        "its loss is as before": e["y"] == 0 and e["point_loss"] == d["point_loss"],
    }
    yield {
        "From about $z = 37$": links.sigmoid(36.0) < 1 == links.sigmoid(37.0),
        "is infinite": f["z"] == 40 and 1 - f["p"] == 0,
        "the loss is simply 40": f["point_loss"] == 40,
    }
    yield {
        "the mean of the losses": near(g["loss"], log_loss(g.hand.p, g.y).mean()),
        "Two confident mistakes": np.sort(f.losses().ravel())[-2:].sum() > 0.9 * f.losses().sum(),
        "training reduces $w$": g.path[0, 0] == 20 and 0 < g.w[0] < 1,
    }


def mse(a, b, c, d, e, f, g, h):
    def bulge(page):
        heights = [page.loss(W) for W in np.linspace(*page.view_state.chord, 41)]
        return (heights - np.linspace(heights[0], heights[-1], 41)).max()

    around = 0.2 * np.c_[np.cos(ZS), np.sin(ZS)]
    inset = d.items("landscape")["profile"].points[:, 1]
    points = sorted(zip(b.X[:, 0], b.y, strict=True))
    is_valley = points == sorted(zip(VALLEY_X, VALLEY_Y, strict=True))
    yield {
        "square the error": near(a["point_loss"], a["error"] ** 2),
        "slopes the wrong way": a.w[0] < 0 < exact_fit(a.X, a.y)[0] and a["p_true"] < 0.05,
        "nearly flat there": abs(a["dl_dz"]) < 0.05 * abs(a["error"])
        and near(a.items("sigmoid")["current"].positions[0, 1], a["point_loss"]),
    }
    yield {
        "cross-entropy for every $w$ and $b$": is_valley and b.settings.loss == "cross-entropy",
        "The small plot follows it": "stays under" in b.words("landscape", "note"),
        "cross-entropy is convex": b.is_convex(),
        r"J(\text{midpoint}) \le": bulge(b) < 1e-12,
    }
    yield {
        "rises above the chord": c.view_state.chord == b.view_state.chord and bulge(c) > 0.1,
        "it is not convex": "not convex" in c.words("landscape", "note") and not c.is_convex(),
    }
    yield {
        "Descent stops": d.path[0].tolist() == [-2, 0.3] and near(d.gradient(), 0, 1e-6),
        "at $w = -3.35$": near(d.w, -3.35435, 5e-6) and near(d["loss"], 0.518304, 5e-7),
        "rises in every direction": all(d.loss(d.W + step) > d["loss"] for step in around),
        "shows this local minimum": 0 < inset.argmin() < len(inset) - 1,
        "all the outer points wrong": d.wrong[abs(d.X[:, 0]) > 1].tolist() == [True] * 6,
    }
    yield {
        "From $w = 2$": e.path[0, 0] == 2 and e.settings.learning_rate == d.settings.learning_rate,
        "a much lower minimum": near(e["loss"], 0.166850, 5e-7) and near(e.gradient(), 0, 1e-6),
        "depends on the start": e.settings.loss == d.settings.loss and near(e.X, d.X),
    }
    yield {
        "converges": f.path[0, 0] == -2 and near(f.W, exact_fit(f.X, f.y), 1e-5),
        "is steep": abs(f.gradient(f.path[0])[0]) > 100 * abs(d.gradient(f.path[0])[0]),
        "within two steps, and converges to $w = 0.70$": f.path[2, 0] > 0 and near(f.w, 0.7, 0.005),
    }
    yield {
        "ends in the same place": g.path[0, 0] == 2 and near(g.W, f.W, 1e-6),
        "step by step": not near(g.path[1], g.W, 0.1) and (np.diff(g.loss_history) < 1e-15).all(),
    }
    squared = h.run(2).hand
    local, best = (minimize(squared.loss, start) for start in (squared.W[0], h.W[0]))
    yield {
        "from the same weights": near(h.path[0], h.run(2).path[0]),
        "descent reaches it": h.is_convex() and near(h.W, exact_fit(h.X, h.y), 1e-3),
        "stops in the higher one": near(squared.loss(), local.fun, 2e-3)
        and local.fun > best.fun + 0.05,
    }


def chain_rule(a, b, c, d, e, f, g):
    def point_gradient(page):
        """Return the selected point's gradient by finite differences, without lrviz."""
        at, losses = page.W[0], page.hand.losses
        return [slope(lambda t, v=v: losses(at + t * v)[page.point, 0], 0) for v in np.eye(3)]

    def step(W, inputs, activation):
        return -0.1 * (activation(inputs @ W) - g.y) @ inputs / len(g.y)

    def descend(activation):
        """Follow the lesson's rule to its end, on x₁ alone, and return ŷ for each point."""
        W, inputs = np.zeros(2), g.inputs[:, [0, 2]]
        for _ in range(500):
            W += step(W, inputs, activation)
        return activation(inputs @ W)

    moves = np.diff(g.path, axis=0)
    rule = [step(W, g.inputs, expit) for W in g.path[:-1]]
    line = least_squares(g.X[:, 0], g.y == 1, g.X[:, 0])
    drawn_z, drawn_slopes = c.items("sigmoid")["curve"].points.T
    yield {
        "A weight changes the score": near(a["p"], expit(a.inputs[a.point] @ a.W[0])),
        "a product of three slopes": near(
            point_gradient(a)[0], a["dl_dp"] * a["slope"] * a["x1"], 1e-7
        ),
        r"\frac{\partial L}{\partial w_j} =": near(
            point_gradient(a)[1], a["dl_dp"] * a["slope"] * a["x2"], 1e-7
        ),
    }
    yield {
        "a fraction appears": near(b["dl_dp"], b["error"] / (b["p"] * b["q"])),
        "a “yes”, it is negative": b["y"] == 1
        and b["dl_dp"] < 0
        and near(b["dl_dp"], slope(lambda p: log_loss(p, 1), b["p"]), 1e-7),
    }
    yield {
        r"is $\hat y(1-\hat y)$": near([c["slope"], c["p"] * c["q"]], slope(expit, c["z"]), 1e-8),
        "largest on the boundary": near(drawn_z[drawn_slopes.argmax()], 0)
        and drawn_slopes[[0, -1]].max() < 0.01,
    }
    yield {
        "stays between −1 and 1": 0.9 < abs(d["dl_dz"]) < 1,
        "huge and the second tiny": abs(d["dl_dp"]) > 100 and d["slope"] < 0.01,
        "only the error": near(d["dl_dp"] * d["slope"], d["p"] - d["y"]),
    }
    yield {
        "for $b$ it is 1": near(point_gradient(e)[2], e["error"], 1e-7),
        "the error times the input": near(point_gradient(e)[:2], e["error"] * e.X[e.point], 1e-7),
    }
    yield {
        "has no denominator": near(f["dl_dp"], 2 * f["error"]),
        "The worst point": abs(f.p - f.y).argmax() == f.point,
        "less than 2 %": abs(f["dl_dz"]) < abs(e["dl_dz"]) / 50,
        r"2(\hat y - y)\,\hat y(1-\hat y)": near(
            point_gradient(f)[2], 2 * f["error"] * f["p"] * f["q"], 1e-7
        ),
    }
    yield {
        "Each step uses": near(moves, rule),
        "has the same rule": near(line, descend(lambda z: z), 1e-7),
        "with no sigmoid": not near(line, descend(expit), 0.1),
        r"w_j \leftarrow w_j - \alpha": len(moves) == 60
        and near(g["next_w1"], g["w1"] + step(g.W[0], g.inputs, expit)[0]),
    }


def four_cases(a, b, c, d, e, f):
    def score_change(page):
        """Return the change in the point's score from a step on that point alone."""
        return -np.dot([page["pull1"], page["pull2"], page["dl_dz"]], page.inputs[page.point])

    def distance(page):
        return page["z"] / np.hypot(*page.w)

    layers = [item for key, item in f.items().items() if key.startswith("points")]
    size_at = {tuple(spot): layer.size for layer in layers for spot in layer.positions}
    sizes, errors = np.array([size_at[tuple(x)] for x in f.X]), abs(f.p - f.y)
    _, extreme_errors = with_sigmoid(1000 * ZS, np.array([[False], [True]]))
    yield {
        "proportional to its error": near(a["pull1"], a["error"] * a["x1"]),
        "a “yes”, and the model nearly agrees": a["y"] == 1 and a["p"] > 0.95,
        "close to 0": -0.05 < a["error"] < 0,
    }
    yield {
        "close to $-1$": b["y"] == 1 and b["x1"] < 0 and b["error"] < -0.95,
        "raises this point's score": score_change(b) > 0,
        "The effect is large": score_change(b) > 20 * score_change(a),
    }
    yield {
        "a “no”, and the model gives it a low": c["y"] == 0 and c["p"] < 0.05,
        "close to 0": 0 < c["error"] < 0.05,
        "little effect": abs(score_change(c)) < abs(score_change(d)) / 20,
    }
    yield {
        "close to $+1$": d["y"] == 0 and d["x1"] > 0 and d["error"] > 0.95,
        "lowers the point's score": score_change(d) < 0,
        "always stays between": abs(extreme_errors).max() == 1,
    }
    yield {
        "from 0.95 to 0.86": e.step == 1
        and e.point == d.point
        and near([d["p"], e["p"]], [0.95, 0.86], 0.005),
        "subtracted a multiple": near(e.w - d.w, -0.1 * d["error"] * d.X[d.point]),
        "towards it": 0 < distance(e) < distance(d),
        r"\mathbf{w} \leftarrow": e.settings.optimizer == "sgd"
        and near(e.W - d.W, -e["rate"] * (d.hand.p - d.y)[d.point] * d.inputs[d.point]),
    }
    yield {
        "A larger marker shows": (np.diff(sizes[errors.argsort()]) >= 0).all(),
        "clearly right become small": sizes[errors < 0.01].max() < 0.6 * sizes[f.wrong].min(),
        "decide where it goes": errors[f.wrong | (abs(f.z) < 2)].sum() > 0.8 * errors.sum(),
        r"\text{gradient} =": near(f.gradient(), (f.hand.p - f.y) @ f.inputs / len(f.y), 1e-7),
    }
