"""The claims of lessons 9 to 12, page by page: each quotation, and whether it holds."""

from dataclasses import replace

import numpy as np
from scipy.special import expit
from scipy.special import softmax as normalised

from tests.lessons.oracle import PROSE, exact_fit, log_loss, near, slope


def descent(a, b, c, d, e, mini, f, g):
    best, start = a.loss(exact_fit(a.X, a.y)), a["loss"]
    moves = np.diff(b.path, axis=0)
    step_lengths = np.linalg.norm(moves, axis=1)
    (one,) = c.frame.fit.batch
    point_gradient = (c.hand.p[one] - c.y[one]) * c.inputs[one]
    point_gradients = (e.p - e.y)[:, None] * e.inputs
    last_moves = np.diff(g.path[-40:], axis=0)
    yield {
        "all 60 points": len(a.X) == 60
        and near(a["grad_w1"], ((a.hand.p - a.y) * a.X[:, 0]).mean()),
        "moves against it": near(b.path[1], a.W[0] - 0.1 * a.hand.gradient(), 1e-7),
        r"w_j \leftarrow": near(a["next_w1"], b.path[1, 0]),
    }
    yield {
        "a smooth path": ((moves[1:] * moves[:-1]).sum(axis=1) > 0).all(),
        "Every step lowers $J$": len(b.loss_history) == b.step + 1
        and (np.diff(b.loss_history) < 0).all(),
        "become shorter": (np.diff(step_lengths) < 0).all(),
    }
    yield {
        "one point instead of the mean": near(c["grad_w1"], point_gradient[0]),
        "its gradient is noisy": not near(point_gradient, c.gradient(), 0.5),
        "or 60 SGD steps": (a.frame.problem.steps_per_epoch, c.frame.problem.steps_per_epoch)
        == (1, 60),
        r"w_j \leftarrow": near(c["next_w1"], c.w[0] - 0.1 * point_gradient[0]),
    }
    yield {
        "a much lower loss": d.run(2).settings.optimizer == "sgd"
        and d["run2.loss"] < d["loss"] / 5,
        "180 steps instead of 3": (d.run(2).step, d.step) == (180, 3),
        "already near the minimum": d["run2.loss"] < 1.05 * best,
    }
    yield {
        "magnified here": np.ptp(e.items("loss")["grid"].ends[..., 1]) < 0.1,
        "batch descent ends lower": e["loss"] < e["run2.loss"]
        and e.run(2).settings.learning_rate == 0.5,
        "keeps moving": np.ptp(e.run(2).path[-300:], axis=0).min() > 0.3,
        "still have a gradient even where their mean is 0": near(point_gradients.mean(0), 0, 1e-3)
        and abs(point_gradients).max() > 0.5,
    }
    yield {
        "a few points, here 10": len(mini.run(3).frame.fit.batch) == 10,
        "less noise than SGD": np.ptp(mini.run(3).loss_history[-60:])
        < np.ptp(mini.run(2).loss_history[-600:]) / 3,
        "6 steps for each step": mini.run(3).step == 6 * mini.step,
    }
    yield {
        "differ only in": all(
            replace(f.run(n).settings, learning_rate=0.1) == f.settings for n in (2, 3)
        ),
        "At 0.01 the loss is still high": f["run2.rate"] == 0.01 and f["run2.loss"] > 0.7 * start,
        "in the same 30 steps": f["run2.loss"] > f["loss"] > f["run3.loss"] and f.step == 30,
    }
    yield {
        "the loss keeps": g["rate"] == 50 and g.loss_history[-40:].mean() > 1.2 * f["run3.loss"],
        "goes far past": g.path[1, 0] > 10 * exact_fit(g.X, g.y)[0],
        "jump across it": ((last_moves[1:] * last_moves[:-1]).sum(axis=1) < 0).mean() > 0.5,
        "keeps going back up": (np.diff(g.loss_history[-60:]) > 0).sum() > 10,
        "only if": g.is_convex()
        and not near(g.gradient(), 0, 1e-3)
        and near(b["loss"], best, 0.002),
    }


def fine_print(a, b, c, d, e, f, g):
    def centred_bias(page):
        return page.b + page.w @ page.X.mean(axis=0)

    def arrow_length(page):
        return np.linalg.norm(np.diff(page.items()["arrow"].ends[0], axis=0))

    floor = [d.loss(d.W + np.array([t, -t, 0])) for t in range(-5, 6)]
    mirrored = 2 * f.X.mean(axis=0) - f.X[f.y == 0]
    yield {
        "a line with no mistakes": not a.wrong.any() and a.step <= 50,
        "The loss is convex": a.is_convex(),
    }
    yield {
        "never settle": b["norm"] > 2 * a["norm"] and b.frame.diagnosis.code == "separable",
        "larger weights always lower": (np.diff([b.loss(k * b.W) for k in range(1, 9)]) < 0).all(),
        "never reaches it": 0 < b["loss"] < 1e-3,
        "grows for ever": (np.diff(np.linalg.norm(b.path[:, :2], axis=1)) > 0).all()
        and arrow_length(b) > 1.5 * arrow_length(a),
    }
    yield {
        "the loss has a minimum": min(c.loss(0.9 * c.W), c.loss(1.1 * c.W)) > c["loss"],
        "shrink and then converge": c["norm"] < b["norm"] / 2 and near(c.gradient(), 0, 1e-6),
        "not penalised": near(c["loss"], log_loss(c.hand.p, c.y).mean() + 0.05 / 2 * c.w @ c.w),
    }
    yield {
        "a copy of $x_1$": near(d.X[:, 0], d.X[:, 1], 0),
        "lowest along a whole line": near(floor, d["loss"]) and near(d.gradient(), 0, 1e-4),
    }
    yield {
        "The weights and the boundary differ": e.w[0] * d.w[0] < 0,
        "and the loss are the same": near([e.w.sum(), e["loss"]], [d.w.sum(), d["loss"]], 1e-3),
        "only one optimum of many": near(
            e.items("landscape")["optimum"].positions.sum(), e.w.sum(), 1e-3
        ),
        "Neither weight can be interpreted": (e.predicted == d.predicted).all(),
    }
    yield {
        "through the mean of the points": not f.settings.bias and near(centred_bias(f), 0),
        "two symmetric classes": near(mirrored, f.X[f.y == 1]),
        "the loss is the same": near(f["loss"], f.loss(exact_fit(f.X, f.y)), 1e-8),
    }
    yield {
        "cuts that class in two": np.bincount(g.y).tolist() == [90, 10]
        and 0.35 < g.wrong[g.y == 0].mean() < 0.65,
        "moves to the gap": centred_bias(g.run(2)) < -5
        and g.run(2).wrong.mean() < 0.05
        and g["run2.loss"] < g["loss"] / 5,
        "Keep the bias.": PROSE,
    }


def one_vs_rest(a, only_b, only_a, only_c, c, d, e, f):
    centres = [c.X[c.y == k].mean(axis=0)[0] for k in range(3)]
    yield {
        "three binary models": (a.model, a.W.shape) == ("ovr", (3, 3)),
        "Class A, or any of the rest": near(a.frame.problem.objective.targets[0] * 1, a.y == 0),
        "the same of B and of C": (a.frame.problem.objective.targets == a.Y.T).all(),
        r"\hat y_k = \sigma(": near([d["p1"], d["p2"], d["p3"]], expit(d.hand.Z[d.point])),
    }
    yield {
        "on both sides of Class B": centres == sorted(centres) and near(only_b.y, c.y == 1),
        "most of its own points less than 0.5": (only_b.p[c.y == 1] < 0.5).mean() > 0.5,
    }
    yield {
        "a line can separate it": near(only_a.y, c.y == 0) and only_a.wrong.mean() < 0.03,
        "trained without the other two": only_a.model == "binary",
    }
    yield {"does well too": near(only_c.y, c.y == 2) and only_c.wrong.mean() < 0.03}
    yield {
        "as dashed lines": all(c.items()[f"line {k}"].stroke.dashed for k in range(3)),
        "the weights that it had alone": near(np.r_[only_a.W, only_b.W, only_c.W], c.W),
    }
    yield {
        "need not sum to 1": np.ptp(d.P.sum(axis=1)) > 0.5,
        "well over 1": d["p_sum"] > 1.3 and d.words("classes", "sum") == f"{d['p_sum']:.4f}",
    }
    yield {
        "even if that is negative": near(e.predicted, e.hand.predicted) and e.Z[e.point].max() < 0,
        "so B wins": e.predicted[e.point] == 1,
        "where the winner changes": all(
            near(*np.sort(e.W @ [*end, 1])[-2:]) for end in e.items()["edges"].ends.reshape(-1, 2)
        ),
    }
    yield {
        "the sum of its binary losses": near(f["loss"], log_loss(f.hand.P, f.Y).mean(axis=0).sum()),
        "starts at 2.08": near(f.loss_history[0], [3 * np.log(2), 2.08], 0.005),
        "belongs to Class B": f["loss2"] > 0.8 * f["loss"],
        "J = J_A + J_B + J_C": near(f["loss"], f["loss1"] + f["loss2"] + f["loss3"]),
    }


def softmax(a, b, c, d, e, f, g):
    def at_temperature(page, temperature):
        """Return the selected point's probabilities under the model that the data panel shades."""
        model = replace(page.view_state, temperature=temperature).pictured(page.frame.fit.model)
        return model.family.probabilities(model.scores(page.X))[:, page.point]

    objective, shift = d.frame.problem.objective, np.tile([0, 0, 1], 3)
    at, losses = e.W.ravel(), e.hand.losses
    by_hand = [slope(lambda t, v=v: losses(at + t * v)[e.point].sum(), 0) for v in np.eye(9)]
    binary = g.run(2)
    yield {
        "a row of weights for each class": (a.model, a.W.shape) == ("softmax", (3, 3)),
        "One product gives all the scores": near(a.Z, a.hand.Z),
        "The largest wins": near(a.predicted, a.hand.Z.argmax(axis=1)),
        r"\mathbf{z} = W\mathbf{x}": near(a["z1"], a.W[0] @ a.inputs[a.point]),
    }
    yield {
        "divide by the total": near(b["p1"], b["exp_z1"] / b["exp_sum"]),
        "they sum to 1": 0 < b.P.min() < b.P.max() < 1 and b.words("classes", "sum") == "1.0000",
        r"\frac{e^{z_k}}": near(b["p3"], np.exp(b["z3"]) / np.exp(b.hand.Z[b.point]).sum()),
    }
    yield {
        "nearly all the probability": at_temperature(c, 0.25)[0] > 0.98 > 0.75 > b["p1"],
        "more equal": near(at_temperature(c, 10), 1 / 3, 0.07),
        "The boundaries do not move": near(c.items()["edges"].ends, b.items()["edges"].ends),
        r"\text{softmax}(\mathbf{z} / T)": c.view_state.temperature == 0.25
        and near(at_temperature(c, 0.25), normalised(4 * c.hand.Z[c.point])),
    }
    yield {
        "the probabilities do not change": near(d.W - c.W, [1, 2, 0]) and near(d.P, c.P),
        "All the scores rise equally": near((d.Z - c.Z)[d.point], 4),
        "its Hessian is singular": near(objective.hessian(d.W) @ np.tile([1, 2, 0], 3), 0),
        "all the biases can shift": near(replace(objective, l2=1.0).hessian(d.W) @ shift, 0),
    }
    yield {
        "of the true class": near(e["point_loss"], -np.log(e.hand.P[e.point, e.y[e.point]])),
        "error times the input": near(
            by_hand, np.outer((e.P - e.Y)[e.point], e.inputs[e.point]).ravel(), 1e-7
        ),
        r"\partial L/\partial \mathbf{w}_k": near(e["pull1"], by_hand[0], 1e-7),
    }
    yield {
        "no line separates": f.run(2).model == "ovr" and f["run2.loss2"] > 0.5,
        "a much lower log loss": f.model == "softmax" and f["log_loss"] < f["run2.log_loss"] / 3,
    }
    yield {
        r"\mathbf{w}_B - \mathbf{w}_A": binary.model == "binary"
        and near(g.W[1] - g.W[0], binary.W),
        "twice the rate and half the L2": (g["run2.rate"], g["run2.l2"])
        == (2 * g["rate"], g["l2"] / 2),
        "agree at every step": near(g.path[:, 3:] - g.path[:, :3], binary.path) and g.step == 40,
    }
