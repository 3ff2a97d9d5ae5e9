import io
from pathlib import Path

import pandas as pd
import pytest
import statsmodels.formula.api as smf

from lrviz.cli.main import main

TRAINING = "age,ward,ill\n" + "".join(
    f"{20 + 3 * i},{'nsw'[i % 3]},{ill}\n" for i, ill in enumerate("000101101011")
)


@pytest.fixture
def predict(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.csv").write_text(TRAINING)

    def predict(table, *flags, features=("age", "ward"), model="m.json"):
        saving = "--save" if model.endswith(".lrviz") else "--weights"
        train = ["train", "train.csv", "--label", "ill", "--optimizer", "newton", saving, model]
        assert main([*train, "--features", *features]) == 0
        Path("new.csv").write_bytes(table.encode() if isinstance(table, str) else table)
        status = main(["predict", model, "new.csv", "-o", "out.csv", *flags])
        return pd.read_csv("out.csv") if status == 0 else None

    return predict


def expected(formula, **columns):
    fit = smf.logit(formula, pd.read_csv(io.StringIO(TRAINING))).fit(disp=False)
    return pytest.approx(fit.predict(pd.DataFrame(columns)).tolist(), abs=1e-6)


@pytest.mark.parametrize("model", ["m.json", "m.csv", "m.npz", "m.lrviz"])
def test_columns_are_found_by_name_and_kept(predict, model):
    out = predict("who,WARD,Age\n=1+1,w,90\nBo,N ,-2.5\n", model=model)
    assert list(out) == ["who", "WARD", "Age", "predicted", "p(0)", "p(1)"]
    assert out["p(1)"].tolist() == expected("ill ~ age + ward", age=[90, -2.5], ward=["w", "n"])
    assert (out.predicted.tolist(), out.who[0], out.Age[1]) == ([1, 0], "'=1+1", -2.5)


def test_rows_with_missing_values_are_kept_and_reported(predict, capsys):
    out = predict("age,ward\nold,w\n30,s\n-9,n\n40,NA\n", "--missing=-9")
    assert out.predicted.isna().tolist() == [True, False, True, True]
    assert "No prediction for 3 rows" in capsys.readouterr().err


@pytest.mark.parametrize(
    "table", ["age\n30.5\n", "age\n30,5\n", "30.5\n", "30.5,1\n", "New cases\n\nage;x\n30,5;a\n"]
)
def test_one_feature_and_one_row(predict, table):
    assert predict(table, features=["age"])["p(1)"].tolist() == expected("ill ~ age", age=[30.5])


def test_other_names_in_another_encoding(predict):
    table = "палата,возраст\ns,30\n".encode("cp1251")
    out = predict(table, "--encoding", "cp1251", "--features", "возраст", "палата")
    assert out["p(1)"].tolist() == expected("ill ~ age + ward", age=[30], ward=["s"])


def test_the_sheet_with_the_features_is_found_or_named(predict):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        for name, columns in {"A": {"x": [1]}, "B": {"age": [30]}, "C": {"age": [50]}}.items():
            pd.DataFrame(columns).to_excel(writer, sheet_name=name, index=False)
    assert predict(book.getvalue(), features=["age"]).age.tolist() == [30]
    assert predict(book.getvalue(), "--sheet", "C", features=["age"]).age.tolist() == [50]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("age,ward\n30,n\n40,east\n", "“ward” has the level “east”"),
        ("age,room\n30,n\n40,s\n", "no column “ward”"),
        ("age,ward\nold,n\n", "needs numbers in “age”"),
        ("1,2,3,4\n5,6,7,8\n", "no header"),
        ("age,ward\n", "no rows"),
    ],
)
def test_refusals(predict, capsys, table, cause):
    assert predict(table) is None
    assert cause in capsys.readouterr().err
    assert not Path("out.csv").exists()


@pytest.mark.parametrize("name", ["./new.csv", "m.csv"])
def test_an_input_is_never_replaced(predict, capsys, name):
    assert predict(TRAINING, "-o", name, model="m.csv") is None
    assert "would replace" in capsys.readouterr().err
    assert Path("new.csv").read_text() == TRAINING
