"""A table that can be read in two ways raises a question, and a clean one never does."""

import json
import shlex
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets

import lrviz
from lrviz.cli.main import main
from lrviz.io.tables.options import AS_IS_CODES
from lrviz.io.tables.questions.question import as_flags

FREQUENCIES = "dose,ward,cured,n\n1,a,no,8\n1,a,yes,2\n2,b,no,5\n2,b,yes,5\n3,a,no,1\n3,a,yes,9\n"
MOTHS = "kind,km,SET,EATEN\n" + "".join(
    f"{'pq'[i % 2]},{5 * (i // 2)},{60 + i // 2},{11 + 5 * i % 17}\n" for i in range(12)
)
PAIRS = "band,town,ill,well\n" + "".join(
    f"{'uvwx'[i // 2]},{'ab'[i % 2]},{24 + 7 * i},{14 + 31 * i % 70}\n" for i in range(8)
)
SHARES = "dose,n,prop\n1,20,0.1\n2,20,0.25\n3,20,0.45\n4,20,0.7\n5,20,0.9\n"
SUMS = (
    "age,n,absent,present,share\n25,11,9,2,0.18\n35,14,10,4,0.29\n45,12,5,7,0.58\n55,9,1,8,0.89\n"
)
PERCENTS = "dose,n,% dead\n1,40,5\n2,40,25\n3,40,45\n4,40,70\n5,40,95\n"
DASHES = "dose,dead,alive\n1,-,20\n2,4,16\n3,9,11\n4,15,5\n5,19,1\n"
PIVOT = "dose,sex,r,n\n1,m,5,50\n,f,9,50\n2,m,20,60\n,f,13,40\n3,m,28,44\n,f,41,55\n"
OUT_OF_SIX = "t,bad,of\n53,2,6\n57,1,6\n63,1,6\n66,0,6\n70,0,6\n70,1,6\n75,0,6\n"
TICKS = "smoker,age,y\nx,30,0\n,41,1\n,35,0\nx,52,1\n,47,0\nx,29,1\n"
AGES = [21 + 7 * i % 45 for i in range(30)]
PEOPLE = "name,x,z,y\n" + "".join(f"p{i},{age},{i % 4}.5,{i % 2}\n" for i, age in enumerate(AGES))


def with_values(*values):
    return "x,k\n" + "".join(f"{value},{'ab'[i % 2]}\n" for i, value in enumerate(values))


def with_labels(*labels):
    return "x,k\n" + "".join(f"{i}.5,{label}\n" for i, label in enumerate(labels))


def with_rare(common, rare, other="other"):
    return with_labels(*[common, other] * 6, rare)


# Each has a table, the options given, the question's code, and the options of one answer.
DOUBTS = [
    (FREQUENCIES, "", "counts-unused", "--count n"),
    ("g,y,Zahl\na,0,3\na,1,7\nb,0,9\nb,1,4\n", "", "counts-unused", "--count Zahl"),
    ("x,n,r\n1,9,0\n2,8,3\n3,9,5\n4,7,7\n", "", "counts-unused", "--successes r --trials n"),
    ("g,yes,no\na,3,8\na,7,4\nb,9,2\n", "", "counts-unused", "--successes yes --failures no"),
    (MOTHS, "", "counts-unused", "--successes EATEN --trials SET"),
    (MOTHS, "--label EATEN", "counts-unused", "--successes EATEN --trials SET"),
    (MOTHS, "--label EATEN --count SET", "counts-unused", "--successes EATEN --trials SET"),
    (PAIRS, "", "counts-unused", "--successes ill --failures well"),
    (PAIRS, "--label town --x1 band", "counts-unused", "--successes ill --failures well"),
    (PAIRS, "--label town", "counts-unused", "--successes ill --failures well"),
    ("g,y,Zahl\na,0,3\na,1,7\nb,0,9\nb,1,4\n", "--label y", "counts-unused", "--count Zahl"),
    (SHARES, "--label prop", "counts-unused", "--successes prop --trials n"),
    (SHARES, "--label prop --count n", "counts-unused", "--successes prop --trials n"),
    (PERCENTS, "", "counts-unused", "--successes '% dead' --trials n"),
    (SUMS, "--label present", "counts-unused", "--successes present --failures absent"),
    (",ill,well\na,31,69\nb,12,95\n", "", "counts-unused", "--successes ill --failures well"),
    (OUT_OF_SIX, "--label bad", "counts-unused", "--successes bad --trials of"),
    ("g,r\n1,1/10\n2,3/10\n3,3/10\n4,7/10\n", "", "counts-unused", "--as-is counts-unused"),
    ("g,u,v,w\na,13,17,22\nb,42,6,11\n", "--label g", "counts-unused", "--as-is counts-unused"),
    (DASHES, "--successes dead --failures alive", "empty-cells", "--merge dead ' -' 0"),
    (PIVOT, "--successes r --trials n", "empty-cells", "--fill-down dose"),
    (TICKS, "--features all", "empty-cells", "--merge smoker '' no"),
    ("x,p\n1,0.1\n2,0.5\n3,0.9\n", "", "counts-unused", "--as-is counts-unused"),
    (with_values(1, 2, 5, -999, 9999), "", "suspect-missing", "--missing x=-999 --missing x=9999"),
    (with_values(0, 90000, 500, -999), "", "suspect-missing", "--missing x=-999"),
    (with_values(*AGES, 998, 999), "", "suspect-missing", "--missing x=998 --missing x=999"),
    (with_values(*AGES, 888, 999), "", "suspect-missing", "--missing x=888 --missing x=999"),
    (with_values(*AGES, 98, 99, 99), "", "suspect-missing", "--missing x=98 --missing x=99"),
    (with_values(*AGES, -1, -1), "", "suspect-missing", "--missing x=-1"),
    (with_values(*[1, 2, 3, 4, 5] * 3, 9, 9), "", "suspect-missing", "--missing x=9"),
    (with_values(*"12345" * 8, *"799"), "", "suspect-missing", "--missing x=7 --missing x=9"),
    (with_values(*range(12), -9), "", "suspect-missing", "--missing x=-9"),
    (with_values(*AGES, -8, -9), "", "suspect-missing", "--missing x=-9 --missing x=-8"),
    (with_labels(*["no", "yes"] * 15, "later"), "", "suspect-missing", "--missing k=later"),
    (with_labels(*"ababab", "NULL"), "", "suspect-missing", "--missing k=NULL"),
    (with_labels(*"010101."), "", "suspect-missing", "--missing k=."),
    (with_labels(*"0101019"), "", "suspect-missing", "--missing k=9"),
    (with_values(*["EU", "NA", "AS"] * 3), "", "missing-word", "--not-missing NA"),
    (with_values(*"012012", "3+"), "", "text-among-numbers", "--categorical x"),
    (with_values(*"121213", "none", "none"), "", "text-among-numbers", "--categorical x"),
    (with_values(*AGES, "<18"), "", "text-among-numbers", "--numeric x"),
    (with_rare("benign", "bening"), "", "similar-labels", "--merge k bening benign"),
    (with_rare("yes", "yse", "no"), "", "similar-labels", "--merge k yse yes"),
    (with_rare("pass", "pas"), "", "similar-labels", "--merge k pas pass"),
    (with_rare("café", "cafe"), "", "similar-labels", "--merge k cafe café"),
    (with_rare("a b", "a_b"), "", "similar-labels", "--merge k a_b 'a b'"),
    (with_rare("male", "M", "female"), "", "similar-labels", "--merge k M male"),
    (with_values(*["AA", "Aa", "aa"] * 3), "", "similar-labels", "--as-is similar-labels"),
    (with_values(*["CO", "Co", "Fe"] * 3), "", "similar-labels", "--as-is similar-labels"),
    (with_values(*["AABB", "aabb"] * 3), "--label k", "similar-labels", "--as-is similar-labels"),
    (with_labels(*[250.1, "250.10", 401] * 3), "", "similar-labels", "--merge k 250.10 250.1"),
    (with_values(*AGES, sum(AGES)), "", "totals-row", "--skip-rows 32"),
    (with_labels(*"abababab", "Average"), "", "totals-row", "--skip-rows 10"),
    (f"{PEOPLE}Total,2000,70,1\n", "", "totals-row", "--skip-rows 32"),
    (with_values(*AGES, ">$50"), "", "text-among-numbers", "--merge x '>$50' 50"),
    (with_rare("-minus", "-mnius"), "", "similar-labels", "--merge k ' -mnius' ' -minus'"),
    ("hired,x,sex\n0,1.5,f\n1,2.5,m\n0,3,m\n1,4,f\n", "", "columns-guessed", "--label hired"),
    ("x,z,grade\n1.5,1,\n2,2,\n3,1,\n4,2,\n", "", "columns-guessed", "--label z"),
]  # fmt: skip


@pytest.fixture
def train(tmp_path, capsys):
    def train(content, flags):
        (tmp_path / "t.csv").write_text(content, "utf-8")
        status = main(["train", str(tmp_path / "t.csv"), "--json", *shlex.split(flags)])
        printed = capsys.readouterr()
        assert (status, bool(printed.out)) in ((0, True), (1, False))
        return json.loads(printed.out) if status == 0 else printed.err

    return train


@pytest.mark.parametrize(("content", "flags", "code", "answer"), DOUBTS, ids=range(len(DOUBTS)))
def test_a_doubt_stops_the_command_and_its_answer_settles_it(train, content, flags, code, answer):
    shown = answer.replace("'", '"') if sys.platform == "win32" else answer
    assert f": {shown}\n" in train(content, flags)
    # Successes take the place of the label.
    assert isinstance(train(content, f"{'' if '--successes' in answer else flags} {answer}"), dict)


@pytest.mark.parametrize(
    ("content", "options", "clean"),
    [
        (DASHES, {"merge": {"dead": {"-": 0}}}, DASHES.replace("-", "0")),
        (DASHES.replace("-", ""), {"merge": {"dead": {"": 0}}}, DASHES.replace("-", "0")),
        ("dose,dead,alive\n1,2,9\n,3,8\n4,7,4\n,8,2\n", {"fill_down": "dose"},
         "dose,dead,alive\n1,2,9\n1,3,8\n4,7,4\n4,8,2\n"),
        ('dose,dead,alive\n1,"1,200",950\n2,"2,100",800\n', {},
         "dose,dead,alive\n1,1200,950\n2,2100,800\n"),
        ("dose,dead,alive,total,%\n1,2,9,11,18\n2,5,5,10,50\n3,8,1,9,89\n", {},
         "dose,dead,alive\n1,2,9\n2,5,5\n3,8,1\n"),
    ],
)  # fmt: skip
def test_an_untidy_table_of_counts_equals_the_clean_one(read, content, options, clean):
    roles = {"successes": "dead", "failures": "alive", "features": "all"}
    found, wanted = read(content, **roles, **options).dataset, read(clean, **roles).dataset
    assert found.X.tolist() == wanted.X.tolist()
    assert found.points.counts.tolist() == wanted.points.counts.tolist()


def test_percentages_are_known_by_the_name_of_their_column(read):
    dataset = read(PERCENTS, successes="% dead", trials="n").dataset
    assert dataset.class_counts.tolist() == [104, 96]


def test_a_dash_does_not_hide_a_table_of_counts(train):
    assert "--successes dead --failures alive" in train(DASHES.replace(",1\n", ",-\n"), "")


@pytest.mark.parametrize(("content", "flags", "code", "answer"), DOUBTS, ids=range(len(DOUBTS)))
def test_every_answer_on_offer_works(train, asked, content, flags, code, answer):
    words = shlex.split(flags)
    options = {name[2:]: value for name, value in zip(words[::2], words[1::2], strict=True)}
    (question,) = [each for each in asked(content, **options).questions if each.code == code]
    for each in question.answers:
        if each.options:
            result = train(
                content, f"{'' if 'successes' in each.options else flags} {as_flags(each.options)}"
            )
            assert question.text not in result


def test_all_questions_are_asked_at_once_and_python_names_its_arguments(tmp_path):
    rows = [f"{age},{'0123'[i % 4]},{['yes', 'no'][i % 2]}" for i, age in enumerate(AGES)]
    (tmp_path / "t.csv").write_text(
        "\n".join(["age,kids,y", *rows, "-999,1,no", "30,4+,no", "31,0,yse"])
    )
    with pytest.raises(lrviz.LrvizError) as caught:
        lrviz.read_table(tmp_path / "t.csv", label="y")
    answers = {"missing": {"age": ["-999"]}, "categorical": "kids", "merge": {"y": {"yse": "yes"}}}
    assert all(f"{name}={value!r}" in str(caught.value) for name, value in answers.items())
    assert "--" not in str(caught.value)
    with pytest.warns(UserWarning, match="Skipped 1 row"):
        data = lrviz.read_table(tmp_path / "t.csv", label="y", **answers)
    assert (data.levels, data.y[-1]) == ({"kids": ["0", "1", "2", "3", "4+"]}, "yes")


@pytest.mark.parametrize(
    "spellings", [["Yes", "yes", "YES"], ["No", "no"], ["F", "f"], ["1", "1.0"]]
)
def test_plain_differences_of_spelling_are_one_value(read, spellings):
    table = read(with_labels(*spellings, "other", "other"))
    assert table.dataset.classes == tuple(sorted([spellings[0], "other"], key=str.casefold))
    assert [each.code for each in table.warnings] == ["labels-merged"]


SUM, MEAN = sum(AGES), round(np.mean(AGES), 1)


@pytest.mark.parametrize(
    "rows",
    [
        f"Total,{SUM},58,15",
        f"Summe:,{SUM},58,1",
        f",{SUM},58,15",
        f"Average,{MEAN},1.93,0.5",
        f"Mean,{MEAN},1.9,0.5\nSD,13.2,1.1,0.51\nMax,65,3.5,1",
        f"Subtotal,{SUM},58,15\nGrand total,{SUM},58,15",
    ],
)
def test_rows_of_totals_are_skipped_and_reported(read, rows):
    table = read(f"{PEOPLE}{rows}\n")
    assert (len(table.dataset), table.dataset.classes) == (30, ("0", "1"))
    assert "with totals or means" in table.warnings[0].message
    kept = read(f"{PEOPLE}{rows}\n", label="y", as_is=AS_IS_CODES).dataset
    assert len(kept) == 31 + rows.count("\n")


def test_the_margins_of_a_table_of_counts_are_skipped(read):
    text = "sex,y,n\nf,no,8\nf,yes,2\nf,Sum,10\nm,no,5\nm,yes,6\nm,Sum,11\n"
    text += "Sum,no,13\nSum,yes,8\nSum,Sum,21"
    assert read(text, label="y", count="n").dataset.points.counts.tolist() == [8, 2, 5, 6]


@pytest.mark.parametrize(
    "content",
    [
        "a,b,y\n1,1,0\n2,1,1\n4,2,0\n3,2,1\n",
        with_values(40, 65, 72, 99),
        with_values(10, 400, 700, 999),
        with_values(0, 1, 4, 9),
        with_values(*AGES, 88),
        with_values(5, 10, 15, 20, 50, 100),
        with_values(3, 12, 40, 75, 180, 410, 996),
        with_values(*[0, 0, 0, 1, 1, 2] * 9, 3, 4, 5, 9, 9),
        with_values(*[-1, 0, 1] * 4),
        with_values(-3, -1, 2, 4, 7, 8, 11, 12, 15, 21),
        with_values(*["AA", "AG", "GG"] * 3),
        with_values(*["Jun", "May"] * 9, "Jul", "Mar"),
        with_labels(*["None", "Mild", "Severe"] * 3),
        with_labels(*"+++000-"),
        with_labels(*["Average", "Good"] * 4),
        with_rare("female", "male"),
        with_rare("Class A", "Class B"),
        with_rare("Stage II", "Stage III"),
        with_rare("typical", "atypical"),
        with_rare("合格", "不合格"),
        with_rare("type1", "type2"),
        with_rare("A+", "A-"),
        with_rare("1", "-1", "0"),
        f"{PEOPLE}Total,44,2.5,1\n",  # An oil company.
        "age,count,ill\n31,4,0\n45,9,1\n52,4,1\n28,7,0\n39,2,0\n",
        "hours,total,grade\n1.5,40,1\n2,55,2\n3,58,2\n4,71,3\n2.5,45,1\n5,80,3\n",
        "sex,x,passed,notes\nf,1.5,0,\nm,2,1,\nf,3,1,\nm,4,0,\n",
    ],
    ids=lambda content: content[-24:],
)
def test_ordinary_tables_raise_no_alarm(read, content):
    assert read(content).warnings == ()


@pytest.mark.parametrize(
    ("name", "label"),
    [("anes96", "vote"), ("anes96", "PID"), ("spector", "GRADE"), ("fair", "rate_marriage"),
     ("modechoice", "choice"), ("heart", "censors"), ("randhie", "idp"), ("ccard", "OWNRENT")],
)  # fmt: skip
def test_published_tables_raise_no_question(read, name, label):
    frame = getattr(sm.datasets, name).load_pandas().data
    assert len(read(frame.to_csv(index=False), features="all", label=label).dataset) == len(frame)


@pytest.mark.parametrize("load", [datasets.load_digits, datasets.load_wine, datasets.load_iris])
def test_published_arrays_raise_no_question(load):
    X, y = load(return_X_y=True)
    assert (lrviz.Dataset(X, y).X == X).all()


@given(seed=st.integers(0, 10**6), size=st.integers(8, 200), classes=st.integers(2, 4))
def test_random_measurements_raise_no_question(seed, size, classes):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.integers(18, 100, size), rng.poisson(2, size), rng.normal(size=size)])
    assert len(lrviz.Dataset(X, np.arange(size) % classes)) == size


@given(
    seed=st.integers(0, 10**6),
    word=st.sampled_from(["Total hip", "ALL", "All", "Sum", "Average"]),
    count=st.sampled_from([1, 20]),
)
def test_a_level_is_not_taken_for_totals_by_chance(seed, word, count):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(0, 2, (60, 3)), columns=["a", "b", "c"])
    X["age"], X["op"] = (
        rng.integers(40, 90, 60),
        rng.permutation([word] * count + ["partial"] * (60 - count)),
    )
    assert len(lrviz.Dataset(X, np.arange(60) % 2)) == 60


def test_a_merge_takes_every_spelling_of_its_value_and_needs_one(read):
    content = with_labels("yes", "no", "maybe", "Maybe", "no")
    assert read(content, merge={"k": {"MAYBE": "no"}}).dataset.class_counts.tolist() == [4, 1]
    with pytest.raises(lrviz.LrvizError, match="no value “perhaps” in “k”"):
        read(content, merge={"k": {"perhaps": "no"}})
