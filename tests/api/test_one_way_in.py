"""A table gives the same result as a file and as a data frame of any library."""

import re
import runpy
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lrviz
from lrviz.io.tables.options import AS_IS_CODES

FRAMES = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.table}
# For each kind of column, its usual cells and some odd ones.
FEATURES = {
    "hours": ([0.5, 1.25, 2.0, 3.75, 5.5, 8.0], [-999.0, None]),
    "visits": ([0, 1, 2, 3, 4], [998, 999, None]),
    "age": (["21", "34", "47", "58", "63"], ["unknown", "65+", ".", "NA", None]),
    "ward": (["north", "south", "west"], ["North", " west ", "nroth", "-", None]),
    "region": (["EU", "AS"], ["NA"]),
    "gene": (["AA", "aa"], ["Aa"]),
    "band": (["<20", "20-39", "5-9"], [None]),
    "smokes": ([True, False], [None]),
    "price": (["$1,200.50", "$80.25", "$9.75"], ["(5.50)", "free"]),
}
LABELS = [
    (["no", "yes"], ["yse", "YES", ".", None]),
    ([0, 1, 2], [9, None]),
    ([False, True], [None]),
]


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from(list(FEATURES)), min_size=1, max_size=3, unique=True))
    kinds = {name: FEATURES[name] for name in names} | {"y": draw(st.sampled_from(LABELS))}
    rng, columns = np.random.default_rng(draw(st.integers(0, 99))), {}
    for name, (usual, odd) in kinds.items():
        columns[name] = [usual[index] for index in rng.integers(len(usual), size=40)]
        for cell in draw(st.lists(st.sampled_from(odd), max_size=2)):
            columns[name][rng.integers(40)] = cell
    return columns


def outcome(read):
    """Return the data set, or the questions. A file names rows by line, and a frame by index."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            data = read()
        except lrviz.LrvizError as error:
            return str(error)
    remarks = [re.sub(r" \(.*?\d(, …)?\)(?=[;.])", "", str(each.message)) for each in caught]
    return data.term_names, data.X.tolist(), data.classes, data._dataset.labels.tolist(), remarks


@given(columns=tables(), as_is=st.sampled_from([None, AS_IS_CODES]))
@settings(max_examples=150)
def test_a_file_and_every_data_frame_give_the_same_data_or_the_same_questions(
    tmp_path, columns, as_is
):
    pd.DataFrame(columns, dtype=object).assign(note="-").to_csv(tmp_path / "t.csv", index=False)
    features = {name: cells for name, cells in columns.items() if name != "y"}
    options = {"missing": [None], "as_is": as_is}
    expected = outcome(
        lambda: lrviz.read_table(tmp_path / "t.csv", features=list(features), label="y", **options)
    )
    for frame in FRAMES.values():
        X, y = frame(features), frame(columns)["y"]
        assert outcome(lambda X=X, y=y: lrviz.Dataset(X, y, **options)) == expected


def ordered(cells, levels):
    categorical = pd.Categorical(cells, levels, ordered=True)
    return {
        "pandas": pd.Series(categorical),
        "pandas, bare": categorical,
        "pandas, unordered": pd.Series(pd.Categorical(cells, levels)),
        "pandas on Arrow": pd.Series(pd.arrays.ArrowExtensionArray(pa.array(categorical))),
        "polars": pl.Series(cells, dtype=pl.Enum(levels)),
        "arrow": pa.array(categorical),
        "arrow, in chunks": pa.chunked_array(
            [pa.array(categorical[:2]), pa.array(categorical[2:])]
        ),
    }


@pytest.mark.parametrize("form", ordered(["a"] * 3, ["a"]))
def test_a_declared_order_holds_for_levels_and_for_labels(form):
    X = ordered(["mid", "low", "NA", "high"] * 2, ["low", "mid", "high", "NA", "unused"])[form]
    data = lrviz.Dataset(X, ordered(["case", "control"] * 4, ["control", "case"])[form])
    assert (data.levels, data.classes) == (
        {"x1": ["low", "mid", "high", "NA"]},
        ["control", "case"],
    )
    assert data.y.tolist() == ["case", "control"] * 4


def test_a_pandas_category_keeps_its_order_but_bands_are_sorted_by_number():
    columns = {"band": ["<20", "20-39", "5-9"] * 2, "arm": ["Placebo", "drug"] * 3}
    data = lrviz.Dataset(pd.DataFrame(columns, dtype="category"), [0, 0, 1, 1, 0, 1])
    assert data.levels == {"band": ["5-9", "<20", "20-39"], "arm": ["Placebo", "drug"]}


def test_a_count_among_the_features_of_a_frame_is_asked_about():
    X = pd.DataFrame({"dose": [1, 1, 2, 2, 4, 4], "count": [18, 2, 13, 7, 3, 17]})
    with pytest.raises(lrviz.LrvizError, match="counts=<the column 'count'"):
        lrviz.Dataset(X, [0, 1] * 3)


DAYS = np.datetime64("2024-01-01") + np.arange(8)
OUTCOMES = [0, 0, 1, 0, 1, 0, 1, 1]


@pytest.mark.parametrize("suffix", [".json", ".npz", ".csv"])
@pytest.mark.parametrize("trained", ["D", "15m", "us"])
def test_times_are_predicted_in_the_unit_of_training(tmp_path, suffix, trained):
    with pytest.warns(UserWarning, match="holds times"):
        data = lrviz.Dataset(DAYS.astype(f"datetime64[{trained}]"), OUTCOMES)
    lrviz.train(data, optimizer="newton").model.save(tmp_path / f"m{suffix}")
    model = lrviz.load_model(tmp_path / f"m{suffix}")
    expected = lrviz.train(
        lrviz.Dataset(range(8), OUTCOMES), optimizer="newton"
    ).model.decision_function
    for given_as in (
        DAYS,
        DAYS.astype("datetime64[ns]"),
        pl.Series(DAYS),
        DAYS.astype(str),
        DAYS.tolist(),
        pd.Series(DAYS).dt.tz_localize("UTC"),
    ):
        assert model.decision_function(given_as) == pytest.approx(expected(range(8)), abs=1e-6)
    noon = np.array(["2024-01-03T12:00"], "datetime64[ns]")
    assert model.decision_function(noon) == pytest.approx(expected([2.5]), abs=1e-6)
    with pytest.raises(lrviz.LrvizError, match="needs times"):
        model.predict(DAYS - DAYS[0])


@pytest.mark.parametrize("suffix", [".json", ".npz", ".csv", ".lrviz"])
def test_a_model_keeps_its_missing_codes_and_merged_values(tmp_path, suffix):
    X = pd.DataFrame(
        {"bp": [0, 70, 80, 65, 90, 85, 75, 60], "ward": ["east", "west"] * 3 + ["wset", "east"]}
    )
    with pytest.warns(UserWarning, match="Skipped 1 row"):
        data = lrviz.Dataset(X, OUTCOMES, missing={"bp": 0}, merge={"ward": {"wset": "west"}})
    run, path = lrviz.train(data, steps=20), tmp_path / f"m{suffix}"
    (run if suffix == ".lrviz" else run.model).save(path)
    model = lrviz.load_run(path).model if suffix == ".lrviz" else lrviz.load_model(path)
    assert len(set(model.decision_function([[70, "west"], [70, "wset"]]))) == 1
    with pytest.raises(lrviz.LrvizError, match="0 in “bp”, which means a missing value"):
        model.predict([[0, "east"]])


def test_the_exported_script_keeps_them_too(tmp_path):
    X = pd.DataFrame(
        {"bp": [0, 70, 80, 65, 90, 85, 75, 60], "ward": [*"ewewewxe"], "ill": np.arange(8) < 5}
    )
    with pytest.warns(UserWarning, match="Skipped 1 row"):
        data = lrviz.Dataset(X, OUTCOMES, missing={"bp": 0}, merge={"ward": {"x": "w"}})
    model = lrviz.train(data, steps=20).model
    model.save(tmp_path / "model.py")
    predict = runpy.run_path(str(tmp_path / "model.py"))["decision_function"]
    for points in (X[1:], [[70, "x", 1]]):
        assert predict(points) == pytest.approx(model.decision_function(points))
    with pytest.raises(ValueError, match="missing value"):
        predict([[0.0, "e", True]])


def test_far_values_are_reported_and_percentages_are_not_taken_for_fractions():
    model = lrviz.train(lrviz.Dataset(np.arange(1, 9) / 10, OUTCOMES), optimizer="newton").model
    with pytest.warns(UserWarning, match=r"1 value \(45\) far outside .* 0.1 to 0.8") as caught:
        model.predict([0.5, 45])
    assert caught[0].filename == __file__
    with pytest.raises(lrviz.LrvizError, match="Has the unit changed"):
        model.predict(["45%"])
    model = lrviz.train(lrviz.Dataset([f"{10 * i}%" for i in range(1, 9)], OUTCOMES)).model
    assert model.decision_function([45]) == model.decision_function(["45%"])
    with pytest.raises(lrviz.LrvizError, match="Has the unit changed"):
        model.predict([0.45])


@pytest.mark.parametrize(
    ("levels", "given_as", "unseen"),
    [
        (["None", "some"], ["none", "SOME"], None),
        (["AA", "Aa"], ["AA", " Aa"], "aa"),
        (["CO", "Fe"], ["CO", "Fe"], "Co"),
        ([False, True], [0, 1], 2),
        ([False, True], ["FALSE", "TRUE"], "maybe"),
    ],
)
def test_new_values_are_matched_to_levels_only_where_that_is_certain(
    tmp_path, levels, given_as, unseen
):
    data = lrviz.Dataset(pd.Series(levels * 4), OUTCOMES, as_is="similar-labels")
    model = lrviz.train(data, steps=9).model
    assert (model.decision_function(given_as) == model.decision_function(levels)).all()
    with pytest.raises(lrviz.LrvizError, match="not seen" if unseen else "missing value"):
        model.predict([unseen])
    model.save(tmp_path / "model.py")
    script = runpy.run_path(str(tmp_path / "model.py"))["decision_function"]
    assert script(given_as) == pytest.approx(model.decision_function(levels))
    with pytest.raises(ValueError, match="level"):
        script([unseen])
