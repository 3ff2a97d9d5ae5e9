import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import lrviz
from tests.cases import SIX_CSV, SIX_X, SIX_Y, blobs


def test_training_on_arrays_loads_no_large_library():
    program = (
        "import sys, lrviz; lrviz.train(lrviz.Dataset([0, 1, 2], [0, 1, 0]), steps=3)"
        ".model.predict([1]);"
        "print({'PySide6', 'pyqtgraph', 'matplotlib', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_data_frames_bring_their_names():
    frame = pd.DataFrame({"hours": [1, 2, 3], "sleep": [7, 8, 5], "result": ["no", "yes", "no"]})
    data = lrviz.Dataset(frame[["hours", "sleep"]], frame["result"], classes=["yes", "no"])
    assert (data.feature_names, data.classes) == (["hours", "sleep"], ["yes", "no"])
    assert data.y.tolist() == ["no", "yes", "no"]
    assert lrviz.Dataset(frame["hours"], frame[["result"]]).X.shape == (3, 1)


def test_a_dataset_does_not_follow_later_changes_to_the_array():
    X = SIX_X.copy()
    data = lrviz.Dataset(X, SIX_Y)
    X[:] = 0
    assert (data.X == SIX_X).all()


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([], [], "no points"),
        ([[[1, 2, 3]]], [0], "shape"),
        ([1, np.nan], [0, 1], "index 1"),
        ([1j, 2], [0, 1], "real numbers"),
        ([1, 2], [0], "one label for each"),
        ([1, 2], [0, None], "index 1 has a missing value in “y”"),
        (range(20), np.linspace(0, 3, 20), "limit is 10 classes"),
    ],
)
def test_bad_data_is_refused_in_words(X, y, cause):
    with pytest.raises(lrviz.LrvizError, match=cause):
        lrviz.Dataset(X, y)


@pytest.mark.parametrize(("class_count", "rows"), [(2, 1), (3, 3)])
def test_shapes(class_count, rows):
    X, y = blobs(class_count)
    model = lrviz.train(lrviz.Dataset(X, y), steps=5).model
    assert (model.weights.shape, model.bias.shape) == ((rows, 2), (rows,))
    assert model.predict_proba(X).shape == (len(X), class_count)
    assert model.predict(X).dtype == y.dtype
    with pytest.raises(lrviz.LrvizError, match=r"\(m, 2\)"):
        model.predict([1, 2, 3])


def test_any_past_step_equals_a_shorter_run():
    data = lrviz.Dataset(*blobs(3))
    long, short = (lrviz.train(data, optimizer="sgd", steps=n, seed=4) for n in (300, 123))
    assert (long.model_at(123).weights == short.model.weights).all()
    assert long.loss_at(123) == short.loss_at(123)
    with pytest.raises(lrviz.LrvizError, match="0 to 300"):
        long.model_at(301)


def test_read_table_warns_of_skipped_rows(tmp_path):
    (tmp_path / "six.csv").write_text(f"{SIX_CSV}2,,1\n")
    with pytest.warns(UserWarning, match="line 8"):
        data = lrviz.read_table(tmp_path / "six.csv")
    assert (data.X == SIX_X).all()
