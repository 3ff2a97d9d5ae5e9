"""Many features, categories, interactions and counts, from Python."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.base import clone

import lrviz
from tests.cases import ward_table

_TABLE = ward_table(has_counts=False)
WARDS = pd.DataFrame(_TABLE.X, columns=["age", "ward", "dose"])
WARDS["ward"] = WARDS["ward"].map({0: "east", 1: "north", 2: "west"})
Y = _TABLE.labels ^ (np.arange(60) % 7 == 0)  # Flipped, so that no ward is separable.
COUNTS = np.arange(60) % 5
FORMS = {
    "pandas": WARDS,
    "pandas category": WARDS.astype({"ward": "category"}),
    "polars": pl.from_pandas(WARDS),
    "polars category": pl.from_pandas(WARDS).cast({"ward": pl.Categorical}),
    "pyarrow": pa.table(WARDS),
    "pyarrow dictionary": pa.table(WARDS.astype({"ward": "category"})),
    "objects": WARDS.to_numpy(),
    "lists": WARDS.to_numpy().tolist(),
}


def fitted(data, **options):
    return lrviz.train(data, optimizer="newton", **options).model


@pytest.mark.parametrize("form", FORMS)
def test_the_fit_agrees_with_statsmodels(form):
    options = {"reference": {"ward": "north"}, "interaction": [("age", 2)], "counts": COUNTS}
    data = lrviz.Dataset(FORMS[form], Y, feature_names=list(WARDS), **options)
    model = fitted(data)
    formula = "y ~ age * C(ward, Treatment('north')) + dose"
    oracle = smf.glm(formula, WARDS.assign(y=Y), family=sm.families.Binomial(), freq_weights=COUNTS)
    result = oracle.fit()
    names = ["ward[east]", "ward[west]", "age", "age*ward[east]", "age*ward[west]", "dose"]
    weights = dict(zip(model.term_names, model.weights[0], strict=True))
    assert [*model.bias, *map(weights.get, names)] == pytest.approx(list(result.params), abs=1e-5)
    expected = result.predict(WARDS).to_numpy()
    assert model.predict_proba(FORMS[form])[:, 1] == pytest.approx(expected, abs=1e-6)
    assert model.predict_proba(data.X)[:, 1] == pytest.approx(expected[COUNTS > 0], abs=1e-6)
    assert data.counts.tolist() == COUNTS[COUNTS > 0].tolist()
    for each in (data, model):
        assert each.levels == {"ward": ["east", "north", "west"]}
        assert each.reference == {"ward": "north"}
        assert each.term_names[:4] == ["age", "ward[east]", "ward[west]", "dose"]


def test_counts_give_the_run_of_the_table_written_out():
    rows = np.arange(60).repeat(COUNTS)
    options = {"optimizer": "sgd", "steps": 150, "holdout": 0.2}
    short = lrviz.train(lrviz.Dataset(WARDS, Y, counts=COUNTS), **options)
    long = lrviz.train(lrviz.Dataset(WARDS.iloc[rows], Y[rows]), **options)
    assert short.model.weights == pytest.approx(long.model.weights)


@pytest.mark.parametrize("cases", [{"trials": [40, 0, 30]}, {"failures": [30, 0, 10]}])
def test_a_two_by_two_table_gives_its_odds_ratio(cases):
    data = lrviz.Dataset(["control", "unused", "drug"], [10, 0, 20], **cases)
    assert (data.classes, data.counts.tolist()) == (["failure", "success"], [30, 10, 10, 20])
    assert np.exp(fitted(data).weights.item()) == pytest.approx(6)


def test_numbers_are_codes_only_when_declared_or_named():
    frame = pd.DataFrame({"a": ["1", "2", "1", "3"], "b": pd.Categorical([5, 7, 7, 5])})
    assert list(lrviz.Dataset(frame, [0, 1, 1, 0], categorical="a", numeric="b").levels) == ["a"]
    data = lrviz.Dataset(frame, [0, 1, 1, 0])
    assert data.term_names == ["a", "b[7]"]
    model = lrviz.train(data, steps=9).model
    assert model.decision_function(np.array([[2.0, 7.0]])) == model.decision_function(frame)[1]


def test_intervals_from_pandas_are_levels():
    data = lrviz.Dataset(pd.cut(WARDS["age"], [0, 50, 90]), Y)
    assert data.term_names == ["age[(50, 90]]"]


def test_a_stray_word_among_numbers_is_reported():
    with pytest.warns(UserWarning, match="no usable number in “x1” .“.”; index 3") as caught:
        lrviz.Dataset(["1", "2", "3", ".", "1"], [0, 1, 0, 1, 1])
    assert caught[0].filename == __file__


def test_rows_with_a_missing_code_are_skipped():
    frame = pd.DataFrame(
        {"a": ["1", ".", "3", "4", "5", "6", "7"], "b": [1, 2, -999, 4, np.nan, 6, 7]}
    )
    with pytest.warns(UserWarning, match="Skipped 4 rows"):
        data = lrviz.Dataset(frame, [0, 1, 0, 1, 0, -999, 1], missing=[".", "-999", None])
    assert (data.X.tolist(), data.classes) == ([[1, 1], [4, 4], [7, 7]], ["0", "1"])
    with pytest.raises(lrviz.LrvizError, match="index 4 has a missing value in “b”"):
        lrviz.Dataset(frame, [0, 1, 0, 1, 0, 1, 1], missing=".")


def test_the_positive_class():
    labels = ["none", "mild", "severe", "other"]
    data = lrviz.Dataset(range(4), labels, labels[:3], positive=["mild", "severe"])
    assert data.y.tolist() == ["none", "mild or severe", "mild or severe"]
    data = lrviz.Dataset([0, 1], [0, 1], positive=0)
    assert (data.classes, data.y.tolist()) == (["1", "0"], [0, 1])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"counts": pd.Series(COUNTS - 1, name="n")}, "“n” has a negative count"),
        ({"counts": COUNTS / 2}, "“counts” has a fractional count: 0.5"),
        ({"counts": [None, *[1] * 59]}, "missing value in “counts”"),
        ({"counts": [1e16] * 60}, "count above"),
        ({"counts": ["many"] * 60}, "no numbers in “counts”"),
        ({"counts": [1]}, "one count for each"),
        ({"counts": 0 * COUNTS}, "no points"),
        ({"trials": 0 * COUNTS}, "more successes than trials"),
        ({"trials": COUNTS, "counts": COUNTS}, "only one of"),
        ({"trials": COUNTS, "positive": 1}, "Leave out"),
        ({"categorical": "sex"}, "no column “sex”"),
        ({"reference": {"ward": "south"}}, "“south” is not a level of “ward”"),
        ({"reference": {"age": 30}}, "“age” holds numbers"),
        ({"reference": "ward=east"}, "must be a dict"),
        ({"interaction": ["age", "ward", "dose"]}, "must be pairs"),
        ({"categorical": ["age", "dose"], "interaction": ("age", "dose")}, "too many terms"),
        ({"positive": 5}, "positive class “5”"),
        ({"positive": [0, 1]}, "not all"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_options_are_refused_in_words(options, cause):
    with pytest.raises(lrviz.LrvizError, match=cause):
        lrviz.Dataset(WARDS, Y, **options)


def test_new_points_are_matched_by_name_and_level():
    model = fitted(lrviz.Dataset(WARDS, Y))
    other = WARDS.assign(ward=WARDS["ward"].str.upper(), note="-").iloc[:, ::-1]
    assert (model.decision_function(other) == model.decision_function(WARDS)).all()
    for point, cause in [
        ([50, "south", 2], "“ward” has the level “south”, which was not seen"),
        ([50, 1, 2], "not seen"),
        ([50, None, 2], "missing value in “ward”"),
        (["old", "east", 2], "needs numbers in “age”"),
    ]:
        with pytest.raises(lrviz.LrvizError, match=cause):
            model.predict([point])


@pytest.mark.parametrize("columns", [["age", "ward", "dose"], ["age", "dose", "other"]])
@pytest.mark.parametrize("options", [{}, {"l2": 0.1}, {"l2": 0.1, "degree": 2}], ids=str)
def test_scikit_learn_takes_raw_columns_and_refits_alike(columns, options):
    frame = WARDS.assign(other=np.sin(np.arange(60)) / 99)[columns]
    model = fitted(lrviz.Dataset(frame, Y, counts=COUNTS), **options)
    estimator, expected = pickle.loads(pickle.dumps(model.to_sklearn())), model.predict_proba(frame)
    assert estimator.predict_proba(frame) == pytest.approx(expected)
    rows = np.arange(60).repeat(COUNTS)
    refitted = clone(estimator).fit(frame.iloc[rows], Y[rows])
    assert refitted.predict_proba(frame) == pytest.approx(expected, abs=1e-4)


def test_a_table_gives_the_same_data_as_its_frame(tmp_path):
    WARDS.assign(y=Y, n=COUNTS).to_csv(tmp_path / "t.csv", index=False)
    options = {"reference": {"ward": "west"}, "interaction": [("ward", "dose")], "positive": 0}
    table = lrviz.read_table(tmp_path / "t.csv", label="y", features="all", count="n", **options)
    frame = lrviz.Dataset(WARDS, Y, counts=COUNTS, **options)
    assert (table.term_names, table.classes) == (frame.term_names, frame.classes)
    assert (table.X == frame.X).all() and (table.counts == frame.counts).all()


def test_exported_points_show_levels_and_cases(tmp_path):
    frame = WARDS.replace({"east": "=east"})
    data = lrviz.Dataset(frame, Y, counts=COUNTS)
    run = lrviz.train(data, optimizer="newton", holdout=0.3)
    run.export(tmp_path / "points.csv", "data")
    table = pd.read_csv(tmp_path / "points.csv")
    assert list(table)[:6] == ["age", "ward", "dose", "label", "count", "predicted"]
    assert table["ward"].tolist() == frame["ward"][COUNTS > 0].replace("=east", "'=east").tolist()
    assert table["count"].tolist() == data.counts.tolist()
    losses = -np.log(np.where(table["label"], table["p(1)"], table["p(0)"]))
    held_out_loss = np.average(losses, weights=table["held_out"])
    assert held_out_loss == pytest.approx(run.held_out_loss_at(run.steps))


def test_a_pandas_categorical_keeps_its_order():
    dose = pd.Categorical(["mid", "low", "high"] * 2, ["none", "low", "mid", "high"])
    data = lrviz.Dataset(pd.DataFrame({"dose": dose}), [0, 1, 0, 1, 0, 1])
    assert data.levels == {"dose": ["low", "mid", "high"]}


def test_a_number_that_names_one_column_and_counts_to_another_is_refused():
    frame = pd.DataFrame([[1, 2], [2, 1], [1, 1], [2, 2]])
    with pytest.raises(lrviz.LrvizError, match="ambiguous"):
        lrviz.Dataset(frame, [0, 1, 0, 1], categorical=[1])


def test_a_category_cannot_interact_with_itself():
    frame = pd.DataFrame({"ward": list("abab")})
    with pytest.raises(lrviz.LrvizError, match="“ward” cannot interact with itself"):
        lrviz.Dataset(frame, [0, 0, 1, 1], interaction=("ward", "ward"))


def test_a_class_lost_to_missing_values_names_their_column(tmp_path):
    (tmp_path / "work.csv").write_text("age,wage,works\n30,3.5,1\n41,,0\n35,4,1\n52,,0\n")
    with pytest.raises(lrviz.LrvizError, match="2 with no usable number in “wage”"):
        lrviz.read_table(tmp_path / "work.csv", features=["age", "wage"], label="works")
