"""Every line of a built-in derivation is evaluated from its LaTeX, at random values."""

import re

import numpy as np
import pytest
from scipy.special import expit, log_softmax, softmax

from lrviz.lessons.catalogue import NAMES, built_in
from lrviz.scenes.text.derivation import DerivationLine
from tests.lessons.oracle import log_loss, slope

DERIVATIONS = {
    page.title.removeprefix("Derivation: "): [*map(DerivationLine.parse, page.derivation)]
    for name in NAMES
    for page in built_in(name).pages
    if page.derivation
}


def partial(top, bottom):
    return rf"\frac{{\partial {top}}}{{\partial {bottom}}}"


def binary_symbols(random):
    w, x, b = random.normal(size=3)
    z, y, ps, ys = w * x + b, random.integers(2), random.random(5), random.integers(2, size=5)
    return {
        partial("L", "w_j"): slope(lambda w: log_loss(expit(w * x + b), y), w),
        partial("L", r"\hat y"): slope(lambda p: log_loss(p, y), expit(z)),
        partial(r"\hat y", "z"): slope(expit, z),
        partial("z", "w_j"): slope(lambda w: w * x + b, w),
        r"P(y_i \mid \mathbf{x}_i)": np.where(ys, ps, 1 - ps),
        r"\sigma'(z)": slope(expit, z),
        r"\sigma(z)": expit(z),
        r"\hat y_i": ps,
        r"\hat y": expit(z),
        "y_i": ys,
        "x_j": x,
        "J": log_loss(ps, ys).mean(),
        "m": 5,
        "p": expit(z),
        "y": y,
        "z": z,
    }


def softmax_symbols(random):
    z, x, (k, c) = random.normal(size=3), random.normal(), random.integers(3, size=2)
    return {
        partial("L", "z_k"): slope(lambda t: -log_softmax(z + t * np.eye(3)[k])[c], 0),
        partial("L", r"\mathbf{w}_k"): slope(
            lambda t: -log_softmax(z + t * x * np.eye(3)[k])[c], 0
        ),
        r"\sum_j e^{z_j}": np.exp(z).sum(),
        r"P(k \mid \mathbf{x})": softmax(z)[k],
        r"\mathbf{x}": x,
        "z_k": z[k],
        "z_c": z[c],
        "y_k": k == c,
        "L": -log_softmax(z)[c],
    }


def evaluate(latex, symbols, cancels=False):
    """Evaluate a formula. With `cancels`, each term that is struck out counts as 1."""
    symbols = symbols | {"e": np.e}
    # Commands are matched too, so that the letters in their names are left alone.
    pattern = "|".join([*map(re.escape, symbols), r"\\[a-z]+"])
    places = {name: f"(V<{index}>)" for index, name in enumerate(symbols)}
    code = re.sub(pattern, lambda found: places.get(found[0], found[0]), latex)
    code = re.sub(r"\\left|\\right|\\,|\s", "", code).replace(r"\cdot", "*")
    while "{" in code:
        code = re.sub(r"\^\{([^{}]*)\}", r"**(\1)", code)
        code = re.sub(r"\\cancel\{([^{}]*)\}", "(1)" if cancels else r"(\1)", code)
        code = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", code)
    code = re.sub(r"\\(sum|prod)_i(.*)", r"(\1(\2))", code).replace("\\", "")
    code = re.sub(r"\)(?=\(|ln)", ")*", code.translate(str.maketrans("[]<>", "()[]")))
    return eval(code, {"V": [*symbols.values()], "ln": np.log, "sum": np.sum, "prod": np.prod})


def test_the_five_derivations_are_in_the_course():
    assert len(DERIVATIONS) == 5


def test_the_evaluator_reads_fractions_powers_and_implied_products():
    assert evaluate(r"-\frac{z^{2}}{1+y}\,(z-1)\ln(e^{y})", {"z": 3, "y": 2}) == pytest.approx(-12)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("title", DERIVATIONS)
def test_each_line_equals_the_one_before_with_or_without_its_cancelled_terms(title, seed):
    random = np.random.default_rng(seed)
    symbols = (softmax_symbols if "softmax" in title else binary_symbols)(random)
    for line in DERIVATIONS[title]:
        if line.left:
            expected = evaluate(line.left, symbols)
        assert line.right.startswith("=")
        assert line.reason
        for cancels in (False, True):
            assert evaluate(line.right[1:], symbols, cancels) == pytest.approx(expected, abs=1e-6)
