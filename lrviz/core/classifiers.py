"""Other linear classifiers of two classes, to compare with logistic regression.

Each takes inputs x (terms + 1, m) whose last row is 1, labels s (m,) of ±1, and each point's
number of cases. It returns parameters (terms + 1,) whose score is positive for s = 1.
"""

from operator import mul

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.progress import check_cancelled

# The SVM has converged when the duality gap is below this share of its objective.
SVM_GAP = 1e-9
MAX_SVM_STEPS = 100
# An interior-point step goes this share of the way to the nearest bound.
TO_BOUND = 0.995
# Directions with less than this share of the largest variance within the classes are left out.
LDA_CUTOFF = 1e-12
POINTS_PER_CHECK = 2000


def lda(x: Floats, s: Floats, cases: Floats) -> Floats:
    """Fit two Gaussians with one covariance, by maximum likelihood. The score is the log-odds."""
    x, shares = x[:-1], np.array([cases * (s < 0), cases * (s > 0)])
    sizes = shares.sum(axis=1)
    means = x @ shares.T / sizes
    deviations = x - means[:, (s > 0).astype(np.intp)]
    covariance = (deviations * cases) @ deviations.T / sizes.sum()
    scale = np.sqrt(covariance.diagonal())
    scale[scale == 0] = 1
    precision = np.linalg.pinv(covariance / scale / scale[:, None], LDA_CUTOFF, hermitian=True)
    w = precision @ ((means[:, 1] - means[:, 0]) / scale) / scale
    return np.append(w, np.log(sizes[1] / sizes[0]) - w @ means.mean(axis=1))


def perceptron(x: Floats, s: Floats, max_epochs: int) -> tuple[Floats, bool]:
    """From 0, add s·x for each point in turn whose margin is not positive.

    Also return whether it stopped by itself, after an epoch with no mistake.
    """
    signed, w = (x * s).T, [0.0] * len(x)
    for _ in range(max_epochs):
        has_erred = False
        for start in range(0, len(signed), POINTS_PER_CHECK):
            check_cancelled()
            # On one point, Python's own floats are faster than NumPy.
            for point in signed[start : start + POINTS_PER_CHECK].tolist():
                if sum(map(mul, w, point)) <= 0:
                    w, has_erred = [a + b for a, b in zip(w, point, strict=True)], True
        if not has_erred:
            return np.array(w), True
    return np.array(w), False


def svm(x: Floats, s: Floats, cases: Floats, C: float) -> Floats:
    """Minimise ½‖w‖² + C·Σ max(0, 1 − margin), by Mehrotra's interior-point method.

    Each point has margin + hinge − surplus = 1. The `slack` is its surplus and its hinge, which
    cannot be negative. Their multipliers, `dual`, add up to C for each case.
    """
    signed, is_weight = x * s, np.append(np.ones(len(x) - 1), 0)
    w, slack, dual = np.zeros(len(x)), np.ones((2, len(s))), np.array([C * cases / 2] * 2)
    slack[1] = 2
    for _ in range(MAX_SVM_STEPS):
        check_cancelled()
        products = slack * dual
        residual = is_weight * w - signed @ dual[0]
        value = is_weight @ (w * w) / 2 + C * cases @ slack[1]
        if products.sum() <= SVM_GAP * value:
            break
        spread = 1 / (slack / dual).sum(axis=0)
        matrix = (signed * spread) @ signed.T + np.diag(is_weight)
        scale = matrix.diagonal() ** -0.5
        inverse = np.linalg.pinv(matrix * scale * scale[:, None], 1e-15, hermitian=True)
        inverse *= scale * scale[:, None]
        goal = -products
        for is_corrector in (False, True):
            # The Newton step that changes each product of a slack and its multiplier by `goal`.
            pull = goal[0] / dual[0] - goal[1] / dual[1]
            dw = inverse @ (signed @ (spread * pull) - residual)
            d_dual = spread * (pull - dw @ signed) * [[1], [-1]]
            d_slack = (goal - slack * d_dual) / dual
            length = 1 / max(1, -(d_slack / slack).min(), -(d_dual / dual).min())
            if not is_corrector:
                reached = ((slack + length * d_slack) * (dual + length * d_dual)).mean()
                goal += reached**3 / products.mean() ** 2 - d_slack * d_dual
        length *= TO_BOUND
        w, slack, dual = w + length * dw, slack + length * d_slack, dual + length * d_dual
    return np.append(w[:-1], _middle_bias(s - w[:-1] @ x[:-1], s, cases))


def _middle_bias(kinks: Floats, s: Floats, cases: Floats) -> float:
    """Return the middle of the biases that minimise Σ hinge. Each point's hinge has one kink.

    The slope starts at minus the number of positive cases, and rises at every kink.
    """
    order = kinks.argsort()
    slopes = cases[order].cumsum() - cases[s > 0].sum()
    return float(kinks[order[[(slopes < 0).sum(), (slopes <= 0).sum()]]].mean())
