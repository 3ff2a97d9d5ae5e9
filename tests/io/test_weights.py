import errno
import json
import os
import runpy

import numpy as np
import pytest

import lrviz
from tests.cases import FIXTURES, blobs

VERSION_1 = FIXTURES / "weights-v1.json"


def test_version_1_opens_whole(tmp_path):
    model = lrviz.load_model(VERSION_1)
    assert model.decision_function([[120, 1]]) == pytest.approx([0.25])
    assert model.predict([[120, 1], [100, 1]]).tolist() == ["yes", "no"]
    model.save(tmp_path / "again.json")
    added = {"version": 3, "term_names": ["height", "x2"]}
    saved = json.loads(VERSION_1.read_text())
    assert json.loads((tmp_path / "again.json").read_text()) == saved | added


@pytest.mark.parametrize("model", ["ovr", "softmax"])
@pytest.mark.parametrize("shift", [0, 1e9])
def test_saved_weights_predict_bit_for_bit(tmp_path, model, shift):
    X, y = blobs(3)
    names = [['<b>"a"', "=1+1", "猫"][k] for k in y]
    trained = lrviz.train(lrviz.Dataset(X + shift, names), model=model, steps=30).model
    trained.save(tmp_path / "w.json")
    loaded = lrviz.load_model(tmp_path / "w.json")
    assert loaded.classes == trained.classes
    assert (loaded.predict_proba(X + shift) == trained.predict_proba(X + shift)).all()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_unknown_keys_and_an_editors_encoding_do_no_harm(tmp_path, encoding):
    text = json.dumps(json.loads(VERSION_1.read_text()) | {"note": "é"}, ensure_ascii=False)
    (tmp_path / "w.json").write_text(text, encoding)
    assert lrviz.load_model(tmp_path / "w.json").bias.tolist() == [-5.25]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 99}, "version 99"),
        ({"format": "other"}, "not a weights file"),
        ({"model": "tree"}, '"model"'),
        ({"classes": ["a"]}, '"classes"'),
        ({"scaled": {"centre": [0, 0], "scale": [1, 0]}}, '"scale"'),
        ({"scaled": {"centre": [float("nan"), 0]}}, '"centre"'),
    ],
)
def test_a_damaged_or_newer_file_is_refused_by_name(tmp_path, change, cause):
    (tmp_path / "w.json").write_text(json.dumps(json.loads(VERSION_1.read_text()) | change))
    with pytest.raises(lrviz.LrvizError, match=cause):
        lrviz.load_model(tmp_path / "w.json")


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "w.json").write_text("earlier")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(lrviz.LrvizError, match="No space left"):
        lrviz.load_model(VERSION_1).save(tmp_path / "w.json", force=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("labels", [["no", "yes"], ["no", "Yes"]])
def test_every_export_predicts_at_the_threshold_of_its_document(tmp_path, labels):
    X, y = blobs(2)
    lrviz.train(lrviz.Dataset(X, np.array(labels)[y])).save(path := tmp_path / "a.lrviz")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"view": {"threshold": 0.2}}))
    run = lrviz.load_run(path)
    p = run.model.predict_proba(X)[:, 1]
    assert ((p >= 0.2) & (p < 0.5)).any()
    for suffix in (".json", ".npz", ".csv", ".py"):
        run.export(tmp_path / f"w{suffix}")
    models = [lrviz.load_model(tmp_path / f"w{suffix}") for suffix in (".json", ".npz", ".csv")]
    predictors = [each.predict for each in (*models, run.model, run.model.to_sklearn())]
    for predict in (*predictors, runpy.run_path(str(tmp_path / "w.py"))["predict"]):
        assert (predict(X) == np.where(p >= 0.2, *labels[::-1])).all()
