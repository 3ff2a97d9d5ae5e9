"""Likelihood-ratio tests, profile intervals and redundant terms, against statsmodels and SciPy."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats

import lrviz
from lrviz.training.analysis.likelihood_ratio import chi2_tail

CRITICAL = stats.chi2.ppf(0.95, 1)


def table(classes=2, size=300, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": random.normal(50, 9, size), "b": random.normal(size=size)})
    frame["g"], frame["h"] = random.choice(list("uvw"), size), random.choice(list("pq"), size)
    score = (frame.a - 50) / 9 + (frame.g == "v") + random.logistic(size=size)
    return frame.assign(y=pd.qcut(score, classes, labels=False), n=random.integers(1, 4, size))


def trained(frame, features, data_options=None, **options):
    return lrviz.train(
        lrviz.Dataset(frame[list(features)], frame.y, **data_options or {}), **options
    )


@given(st.floats(0, 3000), st.integers(1, 2304))
def test_the_chi_squared_tail_agrees_with_scipy(x, df):
    assert chi2_tail(x, df) == pytest.approx(stats.chi2.sf(x, df), rel=1e-9, abs=1e-300)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("dropped", "smaller"),
    [
        ("g", "a + b + I(a**2) + a:b + I(b**2)"),
        ("g*a", "a + b + I(a**2) + a:b + I(b**2) + g"),
        (["a", "g"], "b + I(b**2)"),
        ("a^2", "a * g + b + a:b + I(b**2)"),
        (["a", "B", "g"], "1"),
    ],
)
def test_a_term_is_tested_with_its_powers_and_products(classes, dropped, smaller):
    frame = table(classes)
    run = trained(frame, "abg", {"interaction": [("a", "g")]}, degree=2, lr_test=[dropped])
    formulas = "a * g + b + I(a**2) + a:b + I(b**2)", smaller
    full, less = (smf.mnlogit(f"y ~ {each}", frame).fit(disp=0) for each in formulas)
    (test,), chi2, df = run.lr_tests, 2 * (full.llf - less.llf), full.df_model - less.df_model
    assert (test["chi2"], test["df"]) == (pytest.approx(chi2), df)
    assert test["p"] == pytest.approx(stats.chi2.sf(chi2, df))
    assert run.measures["bic"] == pytest.approx(full.bic)
    assert run.measures["mcfadden_r2"] == pytest.approx(full.prsquared)


def test_counts_give_the_results_of_repeated_rows():
    frame, options = table(), {"lr_test": "g", "intervals": "profile"}
    counted = trained(frame, "ag", {"counts": frame.n}, **options)
    repeated = trained(frame.loc[frame.index.repeat(frame.n)], "ag", **options)
    assert counted.lr_tests[0]["chi2"] == pytest.approx(repeated.lr_tests[0]["chi2"])
    assert counted.measures == pytest.approx(repeated.measures)
    assert counted.coefficients[2]["ci_low"] == pytest.approx(repeated.coefficients[2]["ci_low"])


def test_a_level_that_separates_can_still_be_tested():
    frame = table()
    frame.loc[frame.g == "w", "y"] = 1
    with pytest.warns(UserWarning, match="no finite optimum"):
        (test,) = trained(frame, "ag", lr_test="g").lr_tests
    full = smf.logit("y ~ a + g", frame[frame.g != "w"])
    # The slope is shared, but the rows of w are fitted perfectly whatever it is.
    expected = 2 * (full.fit(disp=0).llf - smf.logit("y ~ a", frame).fit(disp=0).llf)
    assert (test["chi2"], test["df"]) == (pytest.approx(expected), 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lr_test": "z"}, "The model's features are “a”, “g”"),
        ({"lr_test": "a*g"}, "no such term"),
        ({"lr_test": "a", "l2": 0.1}, "no penalty"),
        ({"lr_test": "a", "model": "ovr"}, "One-vs-rest"),
        ({"intervals": "exact"}, "wald"),
    ],
)
def test_a_test_that_is_not_defined_is_refused(options, cause):
    with pytest.raises(lrviz.LrvizError, match=cause):
        trained(table(), "ag", **options)


def deviance_with(X, y, classes, place=None, value=0.0):
    """The least deviance of softmax, with one of its coefficients fixed at the value."""

    def deviance(free):
        flat = free if place is None else np.insert(free, place, value)
        z = X @ np.vstack([np.zeros(X.shape[1]), flat.reshape(classes - 1, -1)]).T
        gradient = 2 * ((special.softmax(z, axis=1) - np.eye(classes)[y]).T @ X)[1:].ravel()
        loss = -2 * special.log_softmax(z, axis=1)[np.arange(len(y)), y].sum()
        return loss, gradient if place is None else np.delete(gradient, place)

    start = np.zeros((classes - 1) * X.shape[1] - (place is not None))
    return optimize.minimize(deviance, start, jac=True, method="BFGS", options={"gtol": 1e-9}).fun


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([14, 25, 200]), st.sampled_from([2, 3]))
@pytest.mark.filterwarnings("ignore")
def test_each_end_of_a_profile_interval_is_just_rejected(seed, size, classes):
    frame = table(classes, size, seed).assign(a=lambda each: each.a / 10)
    rows = trained(frame, "ab", intervals="profile").coefficients
    assume(rows[0]["std_error"] is not None)
    X, y = sm.add_constant(frame[["a", "b"]]).to_numpy(), frame.y.to_numpy()
    least = deviance_with(X, y, classes)
    for place, row in enumerate(rows):
        assert row["ci_low"] < row["estimate"] < row["ci_high"]
        for end in (row["ci_low"], row["ci_high"]):
            assert deviance_with(X, y, classes, place, end) - least == pytest.approx(
                CRITICAL, abs=1e-4
            )


def empty_cell():
    frame = table().query("not (g == 'v' and h == 'q')")
    return (
        frame,
        "gha",
        [("g", "h")],
        "g[v]*h[q]",
        "C(g) + C(h) + a + I(1. * (g == 'w') * (h == 'q'))",
    )


def square_of_binary():
    frame = table().assign(b=lambda each: (each.b > 0) * 1.0)
    return frame, "ab", [("b", "b"), ("a", "b")], "b^2", "a + b + a:b"


def copy_in_other_units():
    frame = table().assign(b=lambda each: 1.8 * each.a + 32)
    return frame, "abh", [("b", "h")], "b", "a + I(1. * (h == 'q')) + I(b * (h == 'q'))"


@pytest.mark.parametrize("case", [empty_cell, square_of_binary, copy_in_other_units])
def test_a_redundant_term_is_not_estimable_and_the_others_are_as_without_it(case):
    frame, features, pairs, redundant, formula = case()
    run = trained(frame, features, {"interaction": pairs}, lr_test="a")
    rows = {row["term"]: row for row in run.coefficients}
    assert {*list(rows.pop(redundant).values())[2:]} == {None}
    fit = smf.logit(f"y ~ {formula}", frame).fit(disp=0)
    for key, expected in (("estimate", fit.params), ("std_error", fit.bse)):
        assert [row[key] for row in rows.values()] == pytest.approx(expected.tolist(), rel=1e-5)
    assert run.measures["aic"] == pytest.approx(fit.aic)
    assert run.lr_tests[0]["df"] == {"b": 0, "b^2": 2}.get(redundant, 1)


@pytest.mark.parametrize("name", ["a**2", "a²", "A^2"])
def test_a_power_is_named_in_any_usual_way(name):
    run = trained(table(), "ab", degree=2, lr_test=["a^2", name])
    assert run.lr_tests[0]["chi2"] == run.lr_tests[1]["chi2"]


def test_the_odds_ratio_of_a_flag_in_a_polynomial_is_marked_as_conditional():
    frame = table().eval("f = (h == 'p') * 1.0")
    shown = trained(frame, "af", degree=2).model._repr_mimebundle_()["text/plain"]
    assert "† Only for f at a = 0." in shown


def test_a_redundant_term_is_left_out_beside_a_separable_cell_too():
    frame = table().query("not (g == 'w' and h == 'q')").copy()
    frame.loc[(frame.g == "v") & (frame.h == "q"), "y"] = 1
    with pytest.warns(UserWarning, match="separ"):
        rows = trained(frame, "gh", {"interaction": [("g", "h")]}).coefficients
    found = {row["term"]: row["estimate"] for row in rows}
    logits = special.logit(frame.query("h == 'p'").groupby("g").y.mean())
    assert found["g[w]*h[q]"] is None
    assert found["g[w]"] == pytest.approx(logits["w"] - logits["u"], abs=1e-6)
