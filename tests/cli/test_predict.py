import io
import json
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
import statsmodels.formula.api as smf
from sklearn.metrics import accuracy_score, log_loss

import lrviz
from lrviz.cli.main import main

TRAINING = "age,ward,ill\n" + "".join(
    f"{20 + 3 * i},{'nsw'[i % 3]},{ill}\n" for i, ill in enumerate("000101101011")
)


@pytest.fixture
def predict(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.csv").write_text(TRAINING)

    def predict(table, *flags, features=("age", "ward"), model="m.json", **reading):
        saving = "--save" if model.endswith(".lrviz") else "--weights"
        train = ["train", "train.csv", "--label", "ill", "--optimizer", "newton", saving, model]
        assert main([*train, "--features", *features]) == 0
        Path("new.csv").write_bytes(table.encode() if isinstance(table, str) else table)
        status = main(["predict", model, "new.csv", "-o", "out.csv", *flags])
        return pd.read_csv("out.csv", **reading) if status == 0 else None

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
    reading = {"sep": ";", "decimal": ","} if "30,5" in table else {}
    assert predict(table, features=["age"], **reading)["p(1)"].tolist() == expected(
        "ill ~ age", age=[30.5]
    )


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


def test_the_output_has_the_delimiter_and_the_decimal_mark_of_the_input(predict):
    out = predict("age;ward;fee\n30,5;n;1,50\n41;s;2,00\n", sep=";", decimal=",")
    assert out["p(1)"].tolist() == expected("ill ~ age + ward", age=[30.5, 41], ward=["n", "s"])
    lines = Path("out.csv").read_text().splitlines()
    assert lines[1].startswith("30,5;n;1,50;") and "." not in "".join(lines)


def test_a_table_with_the_label_gets_its_accuracy_and_log_loss(predict, capsys):
    truth = [0, 1, 0, 1]
    out = predict("age,ward,ill\n25,n,0\n50,n,1\n48,s,0\n30,s,1\n40,n,\n")[:4]  # It lacks a level.
    accuracy, loss = accuracy_score(truth, out.predicted), log_loss(truth, out["p(1)"])
    summary = (
        f"4 cases with a value of “ill”: accuracy {100 * accuracy:.1f} %, log loss {loss:.6g}."
    )
    assert summary in capsys.readouterr().out


@pytest.mark.parametrize(
    ("table", "flags"),
    [
        ("x,k,n\n1,a,3\n1,b,1\n2,a,2\n2,c,4\n4,b,5\n4,a,1\n", "--label k --count n --positive b c"),
        ("x,k,n\n1,1,5\n2,2,6\n3,2,4\n5,4,5\n", "--successes k --trials n"),
        ("x,k\n1,a\n2,b\n3,c\n2,a\n3,b\n1,c\n4,b\n", "--label k"),
    ],
)
def test_the_training_table_gets_the_scores_of_training(predict, capsys, table, flags):
    Path("t.csv").write_text(table)
    main(["train", "t.csv", "--json", "--weights", "w.json", *flags.split()])
    result = json.loads(capsys.readouterr().out)
    assert main(["predict", "w.json", "t.csv", "-o", "out.csv"]) == 0
    scores = f"accuracy {100 * result['accuracy']:.1f} %, log loss {result['log_loss']:.6g}."
    assert scores in capsys.readouterr().out


def test_the_points_that_lrviz_exported_can_be_predicted(predict):
    X = pd.DataFrame({"test": ["-", "+", "=0"] * 4, "smokes": [True, False, False, True] * 3})
    run = lrviz.train(lrviz.Dataset(X, [0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 0, 1]), steps=30)
    run.model.save("w.json")
    run.export("points.csv", "data")
    X.to_csv("frame.csv", index=False)
    for table in ("points.csv", "frame.csv"):
        assert main(["predict", "w.json", table, "-o", "out.csv"]) == 0
        out = pd.read_csv("out.csv")
        assert out["p(1)"].tolist() == pytest.approx(run.model.predict_proba(X)[:, 1])
        assert out.test[:3].tolist() == ["'-", "'+", "'=0"]


def test_the_missing_codes_of_training_still_hold(predict, capsys):
    Path("t.csv").write_text(f"{TRAINING}0,n,1\n")
    main(
        [
            "train",
            "t.csv",
            "--x1",
            "age",
            "--label",
            "ill",
            "--missing",
            "age=0",
            "--weights",
            "w.json",
        ]
    )
    Path("new.csv").write_text("age\n30\n0\n")
    assert main(["predict", "w.json", "new.csv", "-o", "out.csv"]) == 0
    assert pd.read_csv("out.csv").predicted.isna().tolist() == [False, True]


@pytest.mark.parametrize(
    ("cells", "answer", "ages"),
    [
        (["3000%", "4000%"], "--scale age=0.01", [30, 40]),
        ([3000, 4000, 4500], "--scale age=0.01", [30, 40, 45]),
        ([0.3, 0.4, 0.45], "--scale age=100", [30, 40, 45]),
        ([0.3, 0.4, 0.45], "--as-is other-unit", [0.3, 0.4, 0.45]),
        ([30, 999], "--missing age=999", [30]),
    ],
)
def test_another_unit_or_a_new_code_is_a_question(predict, capsys, cells, answer, ages):
    table = "".join(f"{cell},n\n" for cell in ["age", *cells])
    assert predict(table, features=["age"]) is None
    assert answer in capsys.readouterr().err
    out = predict(table, *answer.split(), features=["age"])
    assert out["p(1)"].dropna().tolist() == expected("ill ~ age", age=ages)


def test_far_values_are_reported(predict, capsys):
    assert len(predict("age,ward\n30,n\n400,s\n")) == 2
    assert "“age” has 1 value (400) far outside" in capsys.readouterr().err


def test_a_document_predicts_at_its_own_threshold(predict):
    at_half = predict(TRAINING, model="m.lrviz")
    document = json.loads(Path("m.lrviz").read_text())
    Path("m.lrviz").write_text(json.dumps(document | {"view": {"threshold": 0.2}}))
    assert main(["predict", "m.lrviz", "new.csv", "-o", "out.csv"]) == 0
    predicted = pd.read_csv("out.csv").predicted
    assert (predicted == (at_half["p(1)"] >= 0.2)).all() and (predicted != at_half.predicted).any()


def test_another_table_is_replaced_only_by_force(predict):
    Path("out.csv").write_text(TRAINING)
    assert predict(TRAINING) is None
    assert Path("out.csv").read_text() == TRAINING
    assert len(predict("age|ward\n30|n\n", "--force", sep="|")) == 1
    assert len(predict(TRAINING)) == 12  # Its own output needs no flag.


def test_column_numbers_are_not_taken_for_the_header(predict):
    out = predict("50,n\n1,s\n1,n\n40,w\n", "--features", "1", features=["age"])
    assert out["p(1)"].tolist() == expected("ill ~ age", age=[50, 1, 1, 40])


def test_the_decimal_mark_of_training_settles_a_number_such_as_45_500(predict):
    pay = [f"{1 + i}.{i % 10}00,5" for i in range(12)]
    rows = [f"{x};{ill}" for x, ill in zip(pay, "000101101011", strict=True)]
    Path("t.csv").write_text("\n".join(["pay;ill", *rows]))
    Path("new.csv").write_text("pay;name\n5.500;a\n")
    assert main(["train", "t.csv", "--weights", "w.json"]) == 0
    assert main(["predict", "w.json", "new.csv", "-o", "out.csv"]) == 0
    found = pd.read_csv("out.csv", sep=";", dtype=str)["p(1)"][0].replace(",", ".")
    assert float(found) == pytest.approx(lrviz.load_model("w.json").predict_proba([[5500]])[0, 1])


def test_the_missing_codes_that_spss_declared_hold_in_a_csv_file(predict):
    frame = pd.read_csv(io.StringIO(f"{TRAINING}77,n,1\n"))[["age", "ill"]]
    pyreadstat.write_sav(frame, "t.sav", missing_ranges={"age": [77]})
    Path("new.csv").write_text("age\n30\n77\n")
    assert main(["train", "t.sav", "--weights", "w.json"]) == 0
    assert main(["predict", "w.json", "new.csv", "-o", "out.csv"]) == 0
    assert pd.read_csv("out.csv")["p(1)"].isna().tolist() == [False, True]
