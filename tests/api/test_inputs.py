"""Whatever is given from Python works as meant, or is refused with an LrvizError."""

import copy
import io
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import matplotlib
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import lrviz
from lrviz.core.progress import Cancelled
from lrviz.io.documents.journal import Journal
from lrviz.training.evaluation import IncrementalTask
from tests.cases import SIX_X, SIX_Y, blobs

FRAMES = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
DAYS = np.array(["2024-01-01", "2024-01-03"], "datetime64[us]")


def six_run(**options):
    return lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), **{"steps": 5, **options})


@FRAMES
def test_columns_are_matched_by_name(frame):
    (hours, sleep), y = blobs(2)[0].T, blobs(2)[1]
    data = lrviz.Dataset(frame({"hours": hours, "sleep": sleep}), y)
    assert data.feature_names == ["hours", "sleep"]
    model = lrviz.train(data, steps=20).model
    expected = model.predict_proba(data.X)
    assert (model.predict_proba(frame({"Sleep": sleep, "HOURS ": hours})) == expected).all()
    with pytest.raises(lrviz.LrvizError, match=r"'hours', 'sleep'.*X has .'age', 'hours'"):
        model.predict(frame({"age": sleep, "hours": hours}))
    unnamed = lrviz.train(lrviz.Dataset(data.X, y), steps=20).model
    assert (unnamed.predict_proba(frame({"a": hours, "b": sleep})) == expected).all()


def test_renamed_features_still_take_the_frame_that_they_came_from():
    frame = pd.DataFrame(SIX_X, columns=["a", "b"])
    model = lrviz.train(lrviz.Dataset(frame, SIX_Y, feature_names=["Age", "Mass"]), steps=9).model
    expected = model.decision_function(SIX_X)
    assert (model.decision_function(frame[["b", "a"]]) == expected).all()
    assert (model.decision_function(frame.set_axis(["Age", "Mass"], axis=1)) == expected).all()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
@pytest.mark.parametrize(("model", "labels"), [("ovr", "aababcbcc"), ("binary", "aababbabb")])
def test_a_copy_behaves_as_the_original(tmp_path, duplicate, model, labels):
    X = np.arange(1, 10)[:, None]
    data = lrviz.Dataset(X, list(labels))
    run = lrviz.train(data, model=model, optimizer="newton")
    assert not duplicate(data).X.flags.writeable
    for copied in (duplicate(run.model), duplicate(run).model):
        assert (copied.decision_function(X) == run.model.decision_function(X)).all()
        assert copied.to_sklearn().predict_proba(X) == pytest.approx(run.model.predict_proba(X))
        for suffix in (".csv", ".json", ".py", ".tex"):
            copied.save(tmp_path / f"copy{suffix}")
            run.model.save(tmp_path / f"original{suffix}")
            assert len({path.read_bytes() for path in tmp_path.glob(f"*{suffix}")}) == 1


def test_a_run_with_an_unfinished_pass_can_be_pickled():
    run = lrviz.train(lrviz.Dataset(*blobs(2, 40_000)), optimizer="minibatch", steps=64)
    run._run._record_loss()
    assert run._run.loss_history.task
    assert pickle.loads(pickle.dumps(run)).loss_at(64) == run.loss_at(64)


def test_cancelled_work_can_be_finished_later():
    interruptions = [Cancelled]

    def work():
        yield
        if interruptions:
            raise interruptions.pop()
        return 7

    task = IncrementalTask(work)
    with pytest.raises(Cancelled):
        task.finish()
    task.advance(2)
    assert task.result == 7


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (np.array(["2024-01-01", "NaT"], "datetime64[s]"), [0, 1], "missing value"),
        (pd.DataFrame({"a": [1.0, 2.0], "b": pd.to_timedelta([1, None])}), [0, 1], "missing value"),
        ([[1.0, np.datetime64("NaT", "ns")], [2.0, DAYS[0]]], [0, 1], "missing value"),
        (np.ma.array([1, 2], mask=[0, 1]), [0, 1], "X has masked"),
        ([np.ma.array([1, 2]), np.ma.array([1, 2], mask=[0, 1])], [0, 1], "X has masked"),
        ([1, 2], np.ma.array([0, 1], mask=[0, 1]), "y has masked"),
        ([1, 2], pd.Series([DAYS[0], pd.NaT]), "index 1 has a missing value"),
        ([1, np.inf], [0, 1], "finite"),
        (pa.table({"a": pa.array(["u", "v", None]).dictionary_encode()}), [0, 1, 0], "index 2"),
        ([1, 2, 3], pa.array(["u", "v", None]).dictionary_encode(), "index 2"),
        (pa.table({"a": [1, None]}), [0, 1], "missing value"),
        (pl.DataFrame({"a": [1, None]}), [0, 1], "missing value"),
        (pd.Series([1, None], dtype="Int64"), [0, 1], "missing value"),
    ],
)
def test_missing_values_are_refused(X, y, cause):
    with pytest.raises(lrviz.LrvizError, match=cause):
        lrviz.Dataset(X, y)


@FRAMES
def test_dates_say_what_numbers_they_became(frame):
    with pytest.warns(UserWarning, match="Column 2 .* microseconds since 1970"):
        data = lrviz.Dataset(frame({"a": [1.5, 2.5], "day": DAYS}), [0, 1])
    assert data.X[1, 1] - data.X[0, 1] == 2 * 86400e6


@pytest.mark.parametrize("spellings", [["AA", "Aa", "aa"], ["3.1", "3.10"]])
def test_labels_that_may_differ_are_asked_about_and_can_be_kept_apart(tmp_path, spellings):
    labels, path = 2 * [*spellings, "other"], tmp_path / "table.csv"
    path.write_text("x,label\n" + "".join(f"{x},{y}\n" for x, y in enumerate(labels)))
    for read in (
        lambda classes: lrviz.Dataset(range(len(labels)), labels, classes),
        lambda classes: lrviz.read_table(path, "x", label="label", classes=classes),
    ):
        with pytest.raises(lrviz.LrvizError, match=f"“{spellings[0]}”.*“{spellings[1]}”.*the same"):
            read(None)
        assert read([*spellings[::-1], "other"]).y.tolist() == labels


def test_a_table_whose_labels_all_merge_says_so(tmp_path):
    (tmp_path / "genes.csv").write_text("x,label\n1,YES\n2,Yes\n3,yes\n")
    with pytest.raises(lrviz.LrvizError, match=r"two classes.*“YES”, “Yes” and “yes”"):
        lrviz.read_table(tmp_path / "genes.csv")


@pytest.mark.parametrize(
    "option",
    [
        "learning_rate",
        "l1",
        "l2",
        "holdout",
        "seed",
        "steps",
        "degree",
        "init",
        "standardize",
        "bias",
    ],
)
@pytest.mark.parametrize("value", [10**400, -(10**5000), np.zeros(2), object()], ids=list("abcd"))
def test_absurd_options_are_refused(option, value):
    with pytest.raises(lrviz.LrvizError):
        six_run(**{option: value})


def test_a_fraction_is_a_number():
    assert six_run(learning_rate=Fraction(1, 4)).loss_at(5) == six_run(learning_rate=0.25).loss_at(
        5
    )


@pytest.mark.parametrize("path", [io.StringIO("a,b"), pd.DataFrame(SIX_X), None, 3, "a\0.json"])
def test_what_is_no_file_name_is_refused(path):
    run = six_run()
    for call in (lrviz.read_table, lrviz.load_model, lrviz.load_run, run.save, run.model.save):
        with pytest.raises(lrviz.LrvizError):
            call(path)


def test_a_grid_larger_than_any_dataset_can_be_predicted():
    model = six_run().model
    assert (model.predict(np.ones((1500**2, 2))) == model.predict([[1, 1]])).all()
    assert model.predict_proba(np.empty((0, 2))).shape == (0, 2)


def test_an_autosave_loads_as_a_run(tmp_path):
    run = six_run()
    Journal(tmp_path / "work.lrautosave").write(run._document)
    assert lrviz.load_run(tmp_path / "work.lrautosave").loss_at(5) == run.loss_at(5)


def test_the_window_is_refused_on_another_thread():
    with ThreadPoolExecutor() as pool, pytest.raises(lrviz.LrvizError, match="main thread"):
        pool.submit(lrviz.show, six_run()).result()


def test_figures_ignore_the_users_matplotlib_settings(tmp_path):
    def pictures():
        run.export(tmp_path / "out.png", "all", None, (500, 300))
        figure = lrviz.figure(run, "loss", None, (500, 300))
        figure.canvas.draw()
        return (tmp_path / "out.png").read_bytes(), bytes(figure.canvas.buffer_rgba())

    run = six_run()
    usual = pictures()
    odd = {"text.usetex": True, "font.family": "serif", "xtick.top": True, "lines.marker": "x"}
    with matplotlib.rc_context(odd | {"axes.spines.left": False, "path.sketch": (5, 5, 5)}):
        assert pictures() == usual
        assert matplotlib.rcParams["text.usetex"]
