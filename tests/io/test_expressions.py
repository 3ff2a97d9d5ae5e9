"""Computed columns, row filters and the chosen test set, against pandas and statsmodels."""

import json
import runpy
import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

import lrviz
from lrviz import LrvizError
from lrviz.cli.main import main

RANDOM = np.random.default_rng(1)
TABLE = pd.DataFrame(
    {
        "age": RANDOM.integers(18, 90, 120),
        "net pay": RANDOM.normal(2, 3, 120).round(2),
        "sex": RANDOM.choice(["female", "male"], 120),
        "ward": RANDOM.choice(["north", "south", "east"], 120),
        "day": pd.date_range("2020-01-01", periods=120).strftime("%Y-%m-%d"),
        "smokes": RANDOM.random(120) < 0.4,
        "y": RANDOM.integers(2, size=120),
    }
)
AGE, PAY = TABLE["age"], TABLE["net pay"]


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("t.csv", index=False)
    return "t.csv"


def computed(path, text, **options):
    data = lrviz.read_table(path, label="y", features="c", define={"c": text}, **options)
    return data.X[:, 0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-age ** 2 / 4 + `net pay` * 3 - 1 - 2", -(AGE**2) / 4 + PAY * 3 - 3),
        ("2 ** 1 ** 3 * AGE // 10 % 3", 2 * AGE // 10 % 3),
        ("log(age) + log10(age)", np.log(AGE) + np.log10(AGE)),
        ("sqrt(abs(`net pay`))", abs(PAY) ** 0.5),
        ("exp((age - mean(age)) / sd(age))", np.exp((AGE - AGE.mean()) / AGE.std())),
        ("age - median(`net pay`)", AGE - PAY.median()),
        ("log(`net pay`) if `net pay` > 0 else -9", np.log(PAY.where(PAY > 0)).fillna(-9)),
        ("age * (sex == 'Male') + smokes", AGE * (TABLE.sex == "male") + TABLE.smokes),
        (" + ".join(["age"] * 80), 80 * AGE),
    ],
)  # fmt: skip
def test_arithmetic_agrees_with_pandas(path, text, expected):
    assert computed(path, text) == pytest.approx(expected.to_numpy(float))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("30 <= age < 65", AGE.between(30, 64)),
        ("ward in ('north', 'east') and not smokes", (TABLE.ward != "south") & ~TABLE.smokes),
        ("age not in [18, 19, 20] or smokes == True", ~AGE.isin([18, 19, 20]) | TABLE.smokes),
        ("`net pay` > 0 and log(`net pay`) > 1", np.e < PAY),
        ("day >= '2020-03-01'", TABLE.day >= "2020-03-01"),
        ("`1` > 50", AGE > 50),
    ],
)
def test_a_condition_gives_false_and_true_and_can_filter(path, text, expected):
    assert computed(path, text).tolist() == expected.astype(str).tolist()
    with warnings.catch_warnings(action="error"):  # Leaving rows out as asked needs no warning.
        assert computed(path, "age", where=text).tolist() == AGE[expected].tolist()


def test_cut_is_closed_on_the_right_and_keeps_its_order(path):
    edges = [-np.inf, 9, AGE.median(), 80]
    with pytest.warns(UserWarning, match=f"Skipped {(AGE > 80).sum()} rows"):
        data = lrviz.read_table(
            path, label="y", features="c", define={"c": "cut(age, -inf, 9, median(age), 80)"}
        )
    codes = [data.levels["c"].index(each) + 1 for each in data.X[:, 0]]
    assert codes == pd.cut(AGE[AGE <= 80], edges, labels=False).tolist()


def test_text_is_recoded_and_later_columns_use_earlier_ones(path):
    define = {"side": "'main' if ward != 'east' else ward", "c": "age if side == 'main' else 0"}
    data = lrviz.read_table(path, label="y", features=["side", "c"], define=define)
    assert data.levels["side"] == ["east", "main"]
    assert data.X[:, 1].tolist() == AGE.where(TABLE.ward != "east", 0).tolist()


def test_statistics_are_those_of_the_kept_rows_and_a_missing_cell_gives_a_missing_result(path):
    table = TABLE.assign(age=AGE.where(AGE.index > 2), sex=TABLE.sex.where(AGE.index != 5))
    table.to_csv(path, index=False)
    with pytest.warns(UserWarning, match="1 with no value for “sex == 'male' or smokes”"):
        found = computed(path, "age ** 0 * age - mean(age)", where="sex == 'male' or smokes")
    kept = table.age[table.sex.notna() & ((table.sex == "male") | table.smokes)].dropna()
    assert found == pytest.approx((kept - kept.mean()).to_numpy())


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("agee + 1", "no column “agee”"),
        ("age.__class__", "“age.__class__” is not allowed"),
        ("__import__('os').system('x')", "is not allowed. The functions are"),
        ("1 + max(age, 3)", "“max(age, 3)” is not allowed"),
        ("[x for x in age]", "is not allowed"),
        ("age[0]", "“age[0]” is not allowed"),
        ("2 * log(`net pay`)", "“log(`net pay`)” is not a finite number at line "),
        ("1 / (age - age)", "“1 / (age - age)” is not a finite number at line 2, where age is"),
        ("9 ** 9 ** 9", "“9 ** 9 ** 9” is not a finite number"),
        ("age + " * 200 + "1", "1,201 characters"),
        ("(" * 51 + "age" + ")" * 51, "more than 50 levels"),
        ("-" * 900 + "age", "more than 50 levels"),
        ("age = 3", "write =="),
        ("age > 3 & smokes", "“and” and “or”"),
        ("age ^ 2", "write **"),
        ("age > 3 & smokes", "“age > 3 & smokes” is not allowed"),
        ("is.na(age)", "need no test"),
        ("ifelse(smokes, 1, 0)", "a if condition else b"),
        ("factor(age)", "make the column categorical"),
        ("age %% 2", "write %"),
        ("sex == male", "in quotation marks"),
        ("age # old", "not a complete expression"),
        ("sex + 1", "“sex” holds text such as"),
        ("sex > 'f'", "orders text"),
        ("sex == 'mael'", "does not have: “mael”"),
        ("1 if age else 0", "“age” is not true or false"),
        ("'a' if smokes else 1", "“1” is not text"),
        ("cut(age, 50, 20)", "edges must increase"),
        ("cut(age, 0, age)", "“age” cannot be an edge"),
        ("ward < '2020-01-01'", "“ward” is not a date"),
    ],
)
def test_a_faulty_expression_gets_an_error_that_quotes_it(path, text, quoted):
    with pytest.raises(LrvizError) as caught:
        computed(path, text)
    assert quoted in str(caught.value)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"where": "age > 200"}, "“age > 200” leaves no rows"),
        ({"where": "y == 1"}, "“y == 1” leaves one class"),
        ({"test_where": "age > 200"}, "has no rows"),
        ({"test_where": "y == 1"}, "leaves only one class for training"),
        ({"define": {"AGE": "1"}}, "already a column"),
        ({"define": {"c": "age - mean(age)"}, "where": "c > 0"}, "cannot depend on “c”"),
        ({"where": 3}, "must be text"),
    ],
)
def test_a_filter_that_cannot_work_is_refused(path, options, cause):
    with pytest.raises(LrvizError, match=cause):
        lrviz.read_table(path, label="y", features="age", **options)


WORDS = [
    *"()[],.+-*/%<>'`#\\\0é",
    *("**", "==", "age", "sex", "day", "smokes", "'male'", "0", "1e308", "'2020-02-02'"),
    *("if", "else", "and", "not", "in", "log(", "sd(", "cut(", "inf", "lambda"),
]
LEAVES = st.sampled_from(["age", "sex", "ward", "smokes", "day", "0", "2.5", "'male'", "True"])
FORMS = [
    *(f"({{}} {sign} {{}})" for sign in ("+", "/", "**", "<", "==", "or")),
    *("log({})", "mean({})", "sd({})", "(not {})"),
    *("({} if {} else {})", "({} in ({}, {}))", "cut({}, {}, {})"),
]
VALID = st.recursive(
    LEAVES, lambda part: st.builds(str.format, st.sampled_from(FORMS), part, part, part)
)


@settings(max_examples=400)
@given(st.one_of(VALID, st.lists(st.sampled_from(WORDS)).map(" ".join), st.text()), st.booleans())
def test_any_text_gives_finite_data_or_a_message(text, is_filter):
    options = (
        {"where": text, "features": "age"}
        if is_filter
        else {"define": {"c": text}, "features": "c"}
    )
    with suppress(LrvizError), warnings.catch_warnings(action="ignore", category=UserWarning):
        data = lrviz.Dataset(TABLE.drop(columns="y"), TABLE.y, **options)
        assert np.isfinite(data._dataset.X).all()


def test_a_code_for_a_missing_value_is_asked_about_in_the_column_that_has_it(path):
    TABLE.assign(age=AGE.where(AGE.index % 20 > 0, -999)).to_csv(path, index=False)
    with pytest.raises(LrvizError, match=r"missing=\{'age'"):
        computed(path, "age / 10")


def test_the_columns_that_give_a_computed_label_away_are_not_chosen(path):
    with pytest.warns(UserWarning, match="“age” .the label is computed from it"):
        data = lrviz.read_table(
            path, label="old", features="all", define={"old": "age > median(age)"}
        )
    assert data.classes == ["False", "True"] and "age" not in data.feature_names


@pytest.mark.parametrize("counts", [None, "n"])
def test_the_chosen_test_set_is_held_out_also_in_a_document(path, counts):
    define, cases = {"n": "1 + age % 3"}, 1 + AGE % 3 if counts else np.ones(120)
    options = {"define": define, "count": counts, "test_where": "day >= '2020-04-01'"}
    data = lrviz.read_table(path, label="y", features="net pay", **options)
    lrviz.train(data).save("a.lrviz")
    run, test, X = lrviz.load_run("a.lrviz"), TABLE.day >= "2020-04-01", sm.add_constant(PAY)
    fit = sm.GLM(TABLE.y[~test], X[~test], sm.families.Binomial(), freq_weights=cases[~test]).fit()
    assert [row["std_error"] for row in run.coefficients] == pytest.approx(fit.bse.tolist())
    losses = -np.log(abs(1 - TABLE.y - fit.predict(X)))
    assert run.held_out_loss_at(run.steps) == pytest.approx(
        np.average(losses[test], weights=cases[test])
    )
    with pytest.raises(LrvizError, match="chosen test set"):
        lrviz.train(data, holdout=0.2)


MODEL = [
    *("--define", "c = log(age) - mean(`net pay`)"),
    *("--define", "band=cut(age, 0, median(age), inf)"),
    *("--define", "man=sex == 'male'", "--define", "high=`net pay` > median(`net pay`)"),
    *("--label", "high", "--features", "c", "band", "man", "ward", "--where", "age > 25"),
]  # fmt: skip


def expected_probabilities():
    kept = AGE > 25
    columns = [np.log(AGE) - PAY[kept].mean(), AGE[kept].median() < AGE, TABLE.sex == "male"]
    X = np.column_stack([np.ones(120), *columns, TABLE.ward == "north", TABLE.ward == "south"])
    return sm.Logit((PAY[kept].median() < PAY)[kept], X[kept]).fit(disp=0).predict(X)


@pytest.mark.parametrize("name", ["m.json", "m.csv", "m.npz", "m.lrviz"])
def test_a_saved_model_predicts_from_the_raw_table(path, name, capsys):
    assert main(["train", path, *MODEL, "--save" if "lrviz" in name else "--weights", name]) == 0
    TABLE[:9].drop(columns="net pay").to_csv("new.csv", index=False)
    assert main(["predict", name, "new.csv", "-o", "p.csv", "--threshold", "0.4"]) == 0
    found, expected = pd.read_csv("p.csv"), expected_probabilities()[:9]
    assert found["p(True)"].to_numpy() == pytest.approx(expected)
    assert found.predicted.tolist() == (expected >= 0.4).tolist()
    assert main(["predict", name, path, "-o", "p.csv"]) == 0
    assert ("accuracy" in capsys.readouterr().out.splitlines()[-1]) == (name != "m.csv")


def test_python_scripts_and_scikit_learn_take_the_raw_table(path):
    assert main(["train", path, *MODEL, "--weights", "m.json", "--weights", "m.py"]) == 0
    model, script, expected = (
        lrviz.load_model("m.json"),
        runpy.run_path("m.py"),
        expected_probabilities(),
    )
    for predict in (model.predict_proba, model.to_sklearn().predict_proba, script["predict_proba"]):
        assert predict(TABLE)[:, 1] == pytest.approx(expected)
    row = TABLE.loc[0, script["COLUMNS"]].tolist()
    assert script["predict_proba"]([row])[0, 1] == pytest.approx(expected[0])
    with pytest.raises(LrvizError, match="must be a data frame"):
        model.predict([row])
    with pytest.raises(ValueError, match="is not a finite number"):
        script["predict"](TABLE.assign(age=-1))


@pytest.mark.parametrize("text", ["__import__('pathlib').Path('ran').touch()", "age - mean(age)"])
def test_an_expression_in_a_file_is_checked_and_never_run(path, tmp_path, text):
    main(["train", path, *MODEL, "--weights", "m.json"])
    weights = json.loads((tmp_path / "m.json").read_text())
    weights["recipe"]["computed"][0]["expression"] = text
    (tmp_path / "m.json").write_text(json.dumps(weights))
    with pytest.raises(LrvizError, match="computed column in the file is faulty"):
        lrviz.load_model("m.json")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("text", "value"), [("cut(age, 0, 40, inf)", "(0,40]"), ("'old' if age > 60 else 'no'", "odl")]
)
def test_a_mistyped_level_of_a_computed_column_is_refused(path, text, value):
    with pytest.raises(LrvizError, match="does not have"):
        computed(path, text, where=f"c != '{value}'")


def test_a_level_that_is_only_in_the_test_set_is_never_compared_with(path):
    def ratios(**options):
        data = lrviz.read_table(path, label="y", features="ward", **options)
        return {row["term"]: row["odds_ratio"] for row in lrviz.train(data).coefficients}

    held_out = {"test_where": "ward == 'east'"}
    expected = ratios(where="ward != 'east'") | {"ward[east]": None}
    assert ratios(**held_out) == pytest.approx(expected)
    assert set(ratios(**held_out, reference={"ward": "east"}).values()) == {None}


def test_a_feature_and_its_computed_square_have_no_odds_ratios(path):
    frame, define = TABLE[["age", "net pay"]], {"c": "age**2"}
    data = lrviz.Dataset(frame, TABLE["y"], define=define, features=frame.columns.union(["c"]))
    lrviz.train(data).save("a.lrviz")
    rows = lrviz.load_run("a.lrviz").coefficients
    assert [row["term"] for row in rows if row["odds_ratio"]] == ["net pay"]
