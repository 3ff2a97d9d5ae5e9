"""A model pickles as its weights file, and the pickles of earlier releases still load."""

import copy
import datetime
import io
import pickle
import re
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import lrviz
from lrviz.core.families import FAMILIES
from tests.cases import blobs

# Each release pickled these models after it had used them, together with what they gave then.
OLD_PICKLES = sorted((Path(__file__).parent / "fixtures").glob("used-models-*.pickle"))
X, Y = blobs(3)
FRAME = pd.DataFrame({"a": 100 * X[:, 0], "b": X[:, 1], "ward": np.resize(list("nsww"), len(X))})
DATES = np.array([datetime.date(2020, 1, day) for day in (1, 2, 3)])
TERMS = {"feature_names": ["A", "B", "Ward"], "interaction": ("A", "Ward"), "missing": {"B": 99}}
CASES = {
    "binary": (X, Y > 0, {}, {}),
    "small integers": (X, Y.astype(np.int8), {}, {"model": "ovr", "bias": False}),
    "dates": (X, DATES[Y], {}, {"degree": 3}),
    "categories": (FRAME, Y, TERMS, {"degree": 2, "l1": 0.01, "class_weight": "balanced"}),
    "only a category": (FRAME[["ward"]], Y, {}, {"degree": 2}),
    "tiny features": (1e-90 * X, Y, {}, {"standardize": True}),
}


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


def through_joblib(value):
    joblib.dump(value, file := io.BytesIO())
    return joblib.load(io.BytesIO(file.getvalue()))


def trained(name):
    points, labels, data_options, options = CASES[name]
    data = lrviz.Dataset(points, labels, **data_options)
    return lrviz.train(data, steps=20, **options).model, points


def modules_in(content):
    return set(re.findall(rb"lrviz(?:\.[a-z_]+)+", content))


@pytest.mark.parametrize("duplicate", [through_pickle, through_joblib, copy.deepcopy])
@pytest.mark.parametrize("name", CASES)
def test_a_round_trip_changes_nothing(name, duplicate):
    model, points = trained(name)
    again = duplicate(model)
    assert (again.decision_function(points) == model.decision_function(points)).all()
    np.testing.assert_array_equal(again.predict(points), model.predict(points), strict=True)
    assert repr(again) == repr(model)
    assert again._columns == model._columns
    assert again._model.feature_map.schema == model._model.feature_map.schema
    np.testing.assert_equal(vars(again._model.training), vars(model._model.training))
    estimator = model.to_sklearn()
    assert (duplicate(estimator).predict_proba(points) == estimator.predict_proba(points)).all()


def test_a_clone_of_a_pipeline_has_the_same_terms():
    model, points = trained("categories")
    pipeline = model.to_sklearn()
    assert (clone(pipeline)[0].transform(points) == pipeline[0].transform(points)).all()


def test_a_pickle_keeps_the_threshold():
    model = lrviz.Model(trained("binary")[0]._model.at_threshold(0.95))
    assert (through_pickle(model).predict(X) == model.predict(X)).all()
    assert (model.predict(X) != trained("binary")[0].predict(X)).any()


@pytest.mark.parametrize("duplicate", [through_pickle, copy.deepcopy])
def test_a_copied_family_is_the_same_object(duplicate):
    assert all(duplicate(family) is family for family in FAMILIES.values())


def test_a_pickle_names_no_internal_class():
    model, _ = trained("categories")
    assert modules_in(pickle.dumps(model, 0)) == {b"lrviz.api.model"}
    assert modules_in(pickle.dumps(model.to_sklearn(), 0)) == {b"lrviz.api.new_points"}


@pytest.mark.parametrize("path", OLD_PICKLES, ids=lambda path: path.stem)
def test_the_used_models_of_a_release_are_unchanged(path):
    for saved in pickle.loads(path.read_bytes()).values():
        points = saved["X"]
        if isinstance(points, dict):  # Columns are found by name.
            points = pd.DataFrame(points).iloc[:, ::-1]
        for model in (saved["model"], through_pickle(saved["model"])):
            assert model.decision_function(points) == pytest.approx(np.array(saved["scores"]))
            assert repr(model.predict(points).tolist()) == repr(saved["labels"])
            assert repr(model) == saved["repr"]
            for name, value in saved["attributes"].items():
                is_array = name in ("weights", "bias")
                assert getattr(model, name) == (
                    pytest.approx(np.array(value)) if is_array else value
                )
        if "first_step" in saved:
            assert saved["first_step"](points) == pytest.approx(np.array(saved["inputs"]))


@pytest.mark.parametrize("path", OLD_PICKLES, ids=lambda path: path.stem)
def test_the_caches_in_an_old_pickle_are_dropped(path):
    for saved in pickle.loads(path.read_bytes()).values():
        model = saved["model"]._model
        cached = {"user_parameters", "user_conversion", "terms", "factors"}
        assert not cached & {*vars(model), *vars(model.feature_map)}
