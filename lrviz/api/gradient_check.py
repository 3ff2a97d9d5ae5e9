"""A check of a student's own gradient function, which names the usual mistakes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lrviz.api.data import Dataset
from lrviz.core.arrays import Floats, subsample
from lrviz.core.errors import LrvizError
from lrviz.core.links import sigmoid
from lrviz.core.rng import random_parameters
from lrviz.core.scaling import FeatureMap

TRIALS, MAX_CASES = 3, 2000
# Loose enough for float32 and for a gradient by finite differences.
TOLERANCE = 1e-4
# Each way to get a point's error p − y from z = Xw + b, under its advice. The right way has "".
ERROR_BY_MISTAKE: dict[str, Callable[[Floats, Floats, float], Floats]] = {
    "": lambda z, y, b: sigmoid(z) - y,
    "The sigmoid is missing: the error is sigmoid(z) − y, not z − y.": lambda z, y, b: z - y,
    "The bias is missing from the score: z is X @ w + b.": lambda z, y, b: sigmoid(z - b) - y,
    "The sigmoid is mirrored: it is 1 / (1 + exp(−z)).": lambda z, y, b: sigmoid(-z) - y,
    "The probabilities are rounded to 0 or 1: use sigmoid(z) itself.": lambda z, y, b: (z >= 0) - y,
    "There is an extra factor p(1 − p): for cross-entropy it cancels.": (
        lambda z, y, b: (sigmoid(z) - y) * sigmoid(z) * sigmoid(-z)
    ),
}
WRONG_SIGN = "The sign is wrong: the error is p − y, and the update subtracts the gradient."
NOT_A_MEAN = "It is a sum, not a mean: divide by the number of points."
NO_BIAS_GRADIENT = "The bias gradient is missing: db is the mean of p − y."


@dataclass(frozen=True)
class GradientCheck:
    """The result of `check_gradient`. It is true if the gradient is right."""

    ok: bool
    message: str

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return self.message


class _Trial(NamedTuple):
    X: Floats
    y: Floats
    w: Floats
    b: float


class _Mistake(Exception):
    """Raised with the message for a function whose result cannot be compared."""


def _cases(data: Dataset | None) -> tuple[Floats, Floats]:
    if data is None:
        return 2 * random_parameters(1, (7, 3)).round(1), np.array([1.0, 0, 1, 1, 0, 1, 1])
    if not isinstance(data, Dataset):
        raise LrvizError(f"The data must be an lrviz.Dataset(X, y), not {type(data).__name__}.")
    dataset = data._dataset
    if len(dataset.slots) != 2:
        raise LrvizError(f"check_gradient needs two classes, not {len(dataset.slots)}.")
    rows = subsample(len(dataset), MAX_CASES)
    terms = FeatureMap.identity(dataset.feature_count, 1, dataset.schema).inputs(dataset.X[rows])
    return np.ascontiguousarray(terms[:-1].T), dataset.labels[rows].astype(float)


def _trials(X: Floats, y: Floats) -> Iterator[_Trial]:
    """Choose weights whose scores are near 0, where no mistake is hidden by saturation."""
    largest = abs(X).max(axis=0)
    for seed in range(TRIALS):
        *w, b = random_parameters(seed + 2, (1, X.shape[1] + 1))[0]
        scale = np.where(largest > 0, largest, 1) * X.shape[1] ** 0.5
        yield _Trial(X, y, 2 * np.array(w) / scale, float(b + np.sign(b) / 2))


def _call(function: Callable[..., Any], trial: _Trial) -> tuple[Floats, Floats]:
    (m, n), arguments = trial.X.shape, (trial.X.copy(), trial.y.copy(), trial.w.copy(), trial.b)
    try:
        result = function(*arguments)
    except Exception as error:
        cause = f"{type(error).__name__}: {str(error).strip().rstrip('.')}"
        raise _Mistake(
            f"The function raised {cause}. It is called with X of shape ({m}, {n}), y of shape "
            f"({m},), w of shape ({n},) and a number b."
        ) from error
    if result is None:
        raise _Mistake("The function returned nothing. End it with: return dw, db")
    if not isinstance(result, tuple | list) or len(result) != 2 or result[1] is None:
        raise _Mistake(f"The function must return the pair dw, db. {NO_BIAS_GRADIENT}")
    try:
        dw, db = (np.asarray(part, dtype=float) for part in result)
    except (TypeError, ValueError) as error:
        raise _Mistake("dw and db must be made of numbers.") from error
    if dw.shape != (n,):
        advice = "Return dw first, and then db." if db.shape == (n,) else "Use X.T @ (p − y) / m."
        raise _Mistake(f"dw has the wrong shape: {dw.shape}, but w has {(n,)}. {advice}")
    if db.size != 1:
        raise _Mistake(f"db has the wrong shape: {db.shape}. It is one number, the mean of p − y.")
    if not (np.isfinite(dw).all() and np.isfinite(db).all()):
        raise _Mistake("The result contains NaN or infinity.")
    return dw, db.reshape(1)


def _advice(name: str, found: Floats, trials: list[_Trial]) -> list[str]:
    """Return what is wrong with dw or db, which `found` has for each trial."""
    m = len(trials[0].y)
    inputs = trials[0].X if name == "dw" else np.ones((m, 1))
    allowed = TOLERANCE * abs(inputs).mean(axis=0)

    def gradients(advice: str) -> Floats:
        return np.array(
            [ERROR_BY_MISTAKE[advice](X @ w + b, y, b) @ inputs / m for X, y, w, b in trials]
        )

    signs, sums = {"": 1, WRONG_SIGN: -1}, {"": 1, NOT_A_MEAN: m}
    for error, sign, total in product(ERROR_BY_MISTAKE, signs, sums):
        if (abs(found / signs[sign] / sums[total] - gradients(error)) <= allowed).all():
            return [advice for advice in (error, sign, total) if advice]
    if name == "db" and not found.any():
        return [NO_BIAS_GRADIENT]
    right = gradients("")
    factor = float((found * right).sum() / max((right * right).sum(), 1e-300))
    if factor and (abs(found / factor - right) <= allowed).all():
        return [f"It is {factor:.4g} times the right value. Check the divisor and any constant."]
    _, _, w, b = trials[0]
    weights, got, expected = (
        np.array2string(each.squeeze(), precision=4, threshold=8)
        for each in (w, found[0], right[0])
    )
    return [f"It is wrong. At w = {weights} and b = {b:.4f} it is {got}, but should be {expected}."]


def check_gradient(function: Callable[..., Any], data: Dataset | None = None) -> GradientCheck:
    """Check `function(X, y, w, b) -> (dw, db)`, the gradient of the mean binary cross-entropy.

    X is (m, n), y has 0 and 1, w is (n,) and b is a number. `data` replaces the built-in points.
    """
    if not callable(function):
        raise LrvizError("Pass the function itself, with no brackets: check_gradient(my_gradient).")
    trials = list(_trials(*_cases(data)))
    try:
        results = [_call(function, trial) for trial in trials]
    except _Mistake as mistake:
        return GradientCheck(False, str(mistake))
    for_w, for_b = (
        _advice(name, np.array(found), trials)
        for name, found in zip(("dw", "db"), zip(*results, strict=True), strict=True)
    )
    if not (for_w or for_b):
        return GradientCheck(True, "The gradient is right.")
    if for_w == for_b:
        return GradientCheck(False, " ".join(for_w))
    parts = (
        f"{name}: {' '.join(advice) or 'Right.'}" for name, advice in (("dw", for_w), ("db", for_b))
    )
    return GradientCheck(False, " ".join(parts))
