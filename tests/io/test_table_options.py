"""The data options of a table."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import lrviz

COUNTS = "dose,ward,cured,n\n1,a,no,8\n1,a,yes,2\n2,b,no,5\n2,b,yes,5\n3,a,no,1\n3,a,yes,9\n"
TRIALS = "dose,sown,sprouted,lost\n1,5,0,5\n2,5,2,3\n3,6,3,3\n4,4,4,0\n"


def codes(table):
    return [warning.code for warning in table.warnings]


def test_categories_references_interactions_and_counts_give_the_fit_of_statsmodels(tmp_path):
    rng = np.random.default_rng(1)
    columns = {"age": rng.integers(20, 60, 80), "ward": rng.choice(["n", "s", "w"], 80)}
    columns |= {"race": rng.integers(1, 4, 80), "y": rng.integers(0, 2, 80)}
    frame = pd.DataFrame({**columns, "n": rng.integers(0, 5, 80)})
    frame.to_csv(tmp_path / "t.csv", index=False)
    data = lrviz.read_table(
        tmp_path / "t.csv",
        label="y",
        features=["age", "ward", 3],
        categorical=["race"],
        reference={"WARD": "s"},
        interaction=[(1, "race")],
        count="n",
    )
    run = lrviz.train(data, optimizer="newton")
    model = run.model
    formula = "y ~ age + C(ward, Treatment('s')) + C(race) + age:C(race)"
    fit = smf.glm(formula, frame, family=sm.families.Binomial(), freq_weights=frame.n).fit()
    assert [row["term"] for row in run.coefficients[1:]] == [
        *("age", "ward[n]", "ward[w]", "race[2]", "race[3]", "age*race[2]", "age*race[3]")
    ]
    expected = fit.params.to_numpy()[[5, 1, 2, 3, 4, 6, 7, 0]]
    assert [*model.weights[0], *model.bias] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("total", [{"trials": "sown"}, {"failures": "lost"}])
def test_successes(read, total):
    table = read(TRIALS, x1="dose", successes="sprouted", **total)
    dataset = table.dataset
    assert (dataset.classes, dataset.label_name) == (("failure", "success"), "sprouted")
    assert dataset.points.counts.tolist() == [5, 3, 2, 3, 3, 4]
    assert (dataset.labels.tolist(), codes(table)) == ([0, 0, 1, 0, 1, 1], [])


def test_a_row_with_no_cases_adds_nothing_and_is_not_skipped(read):
    table = read(f"{COUNTS}4,c,maybe,0\n,a,no,0\n", features="all", label="cured", count="n")
    assert (table.dataset.classes, table.dataset.case_count) == (("no", "yes"), 30)
    assert table.dataset.schema.categories[1].levels == ("a", "b")
    assert (table.skips.count, table.row_count, codes(table)) == (0, 8, [])


@pytest.mark.parametrize("header", ["", "sex,kept\n", "Survey\n\nsex,kept\n"])
def test_a_table_with_no_numbers(read, header):
    dataset = read(f"{header}m,no\nf,yes\nm,yes\nf,no\nf,yes\n").dataset
    assert dataset.feature_names == ("sex" if header else "x1",)
    assert (dataset.X.ravel().tolist(), dataset.labels.tolist()) == (
        [1, 0, 1, 0, 0],
        [0, 1, 1, 0, 1],
    )


def test_all_leaves_out_what_cannot_be_a_feature_and_says_so(read):
    rows = [f"{i},p{i},1,2024-01-{i + 1},{i % 7},{'ab'[i % 2]},{i % 3}" for i in range(25)]
    table = read("\n".join(["seat,who,one,day,x,g,k", *rows]), features=["all"], label="k")
    assert table.dataset.feature_names == ("x", "g")
    assert "“seat” and “who” (ID); “one” (constant); “day” (dates)" in table.choice.left_out_note


def test_a_column_is_constant_only_if_the_whole_file_says_so(read):
    rows = [f"1,{int(i > 350)},{i % 7},{i % 2}" for i in range(400)]
    for features in (None, "all"):
        table = read("\n".join(["one,late,x,k", *rows]), features=features, label="k")
        assert table.dataset.feature_names == ("late", "x")


def test_positive_classes_may_be_among_more_than_ten(read):
    text = "x,k\n" + "".join(f"{i % 5}.5,{i % 12}\n" for i in range(48))
    dataset = read(text, label="k", positive=[10, "11"]).dataset
    assert (dataset.classes[1], dataset.class_counts.tolist()) == ("10 or 11", [40, 8])


def test_missing_codes_apply_to_numbers_levels_and_labels(read):
    text = "x;g;k\n1,5;a;u\n-999,0;a;u\n2;b;v\n3;.;v\n4;b;.\n5;a;v\n"
    table = read(text, features=["x", "g"], label="k", missing=["-999", "."])
    assert table.dataset.X.tolist() == [[1.5, 0], [2, 1], [5, 0]]
    assert (table.skips.count, codes(table)) == (3, ["rows-skipped"])


def test_a_faulty_first_row_is_reported_and_not_taken_for_units(read):
    assert "line 2)" in read("x,k\nabout 5,a\n1.5,a\n2,b\n3,b\n").skips.account


def test_a_column_that_is_mostly_dots_is_still_numbers(read):
    text = "x,k\n.,a\n1,a\n.,b\n.,a\n2,b\n.,b\n.,a\n"
    table = read(text, features=["x"], label="k")
    assert (table.dataset.X.tolist(), table.skips.count) == ([[1], [2]], 5)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (COUNTS.replace(",8", ",-8"), {"count": "n"}, "“n” has a negative count"),
        (COUNTS.replace(",8", ",0.5"), {"count": "n"}, "“n” has a fractional count"),
        (TRIALS, {"successes": "sown", "trials": "sprouted"}, "more successes than trials"),
        (TRIALS, {"successes": "sown"}, "trials or failures"),
        (
            "x,p,n\n1,0.25,10\n2,0.50,10\n",
            {"successes": "p", "trials": "n"},
            "2.5 of the 10 trials",
        ),
        (COUNTS, {"x1": "dose", "numeric": "dose", "categorical": "dose"}, "both categorical"),
        (COUNTS, {"missing": {"dos": 1}}, "no column “dos”"),
        (COUNTS, {"skip_rows": 1}, "no row of data at line 1"),
        (COUNTS, {"as_is": "everything"}, "--as-is takes"),
        (TRIALS, {"trials": "sown"}, "needs a column of successes"),
        (TRIALS, {"successes": 3, "trials": 2, "label": 1}, "leave out --label"),
        ("x,s,n\n1,0,2\n2,0,3\n", {"successes": "s", "trials": "n"}, "no successes"),
        (COUNTS, {"features": ["n"], "count": "n"}, "both a feature and the count"),
        (COUNTS, {"features": ["dose", 1]}, "twice"),
        (COUNTS, {"features": ["dose"], "x1": "n"}, "not both"),
        (COUNTS, {"x1": "dose", "reference": {"dose": 2}}, "--categorical"),
        (COUNTS, {"x1": "ward", "count": "n", "reference": {"ward": "z"}}, "not a level of “ward”"),
        (COUNTS, {"x1": "dose", "interaction": [("dose", "ward")]}, "“ward” is given in an"),
        (
            COUNTS.replace(",b,", ",a,"),
            {"features": ["ward"], "count": "n"},
            "“ward” has only one level",
        ),
        ("who,k\nAl,0\nBo,1\nCy,1\n", {"features": ["who"]}, "“who” has a different level"),
        ("day,k\n3.1.2024,0\n4.1.2024,1\n4.1.2024,0\n", {"x1": "day"}, "“day” holds dates"),
        ("w,k\n" + "".join(f"{i // 2} kg,{i % 2}\n" for i in range(30)), {"x1": "w"}, "unit"),
        (",".join(["1.5"] * 300) + ",a", {"features": range(1, 301)}, "too many terms"),
    ],
)
def test_refusals_name_the_column_and_the_cause(read, content, options, cause):
    with pytest.raises(lrviz.LrvizError, match=cause):
        read(content, **options)


@pytest.mark.parametrize(
    "shares", [["0.1", "0.25", "0.6667"], ["10%", "25%", "67%"], ["0.10", "0.25", "0.67"]]
)
def test_successes_may_be_proportions(read, shares):
    text = "x,p,n\n1.5,{},20\n2,{},8\n4,{},3\n".format(*shares)
    assert read(text, successes="p", trials="n").dataset.points.counts.tolist() == [
        18,
        2,
        6,
        2,
        1,
        2,
    ]


def test_a_code_can_be_missing_in_one_column_alone(read):
    text = "age,kids,k\n9,1,a\n30,9,b\n41,0,a\n9,2,b\n"
    table = read(text, label="k", missing={"kids": 9})
    assert table.dataset.X.tolist() == [[9, 1], [41, 0], [9, 2]]
    assert "“kids” (“9”; line 3)" in table.skips.account


def test_columns_are_judged_on_all_their_rows(read):
    rows = [f"{i % 50}.5,{i / 7 if i > 2500 else ''},g{i % 200},{i % 3 % 2}" for i in range(3000)]
    table = read("\n".join(["x,late,school,y", *rows]), features="all", label="y")
    assert (table.dataset.feature_names, len(table.dataset)) == (("x", "late", "school"), 499)
    assert len(table.dataset.schema.categories[2].levels) == 200


def test_columns_that_are_left_out_are_named_in_python(tmp_path):
    (tmp_path / "t.csv").write_text("id,a,b,c,y\n7,1.5,2,9,0\n8,2,1,4,1\n9,3,5,5,0\n3,1,3,7,1\n")
    with pytest.warns(UserWarning, match=r"“id” \(ID\); “c” \(not chosen"):
        assert lrviz.read_table(tmp_path / "t.csv").feature_names == ["a", "b"]


@pytest.mark.parametrize(
    ("wanted", "cause"), [("az", "No point has the label “z”"), ("aa", "twice"), ("a", "has 1")]
)
def test_a_list_of_classes_is_checked(read, wanted, cause):
    with pytest.raises(lrviz.LrvizError, match=cause):
        read("x,k\n1.5,a\n2,b\n3,a\n", classes=list(wanted))


@pytest.mark.parametrize(
    ("count", "positive", "names"),
    [
        (4, [2, 3.0], ("0 or 1", "2 or 3")),
        (30, [7], ("not 7", "7")),
        (30, range(15, 30), ("all others", "15 or 14 more")),
    ],
)
def test_merged_classes_are_named_by_their_parts(count, positive, names):
    labels = np.arange(3 * count) % count
    data = lrviz.Dataset(np.sin(np.arange(3 * count)), labels, positive=positive)
    assert (data.y == np.array(names)[np.isin(labels, positive).astype(int)]).all()
