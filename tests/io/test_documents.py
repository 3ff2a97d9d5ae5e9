import copy
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lrviz
from lrviz.io import json_files
from lrviz.io.documents.document import DOCUMENT, Document
from lrviz.io.documents.journal import Journal, load_saved_work
from lrviz.io.documents.reader import load_document
from lrviz.io.documents.writer import save_document
from lrviz.io.json_files import MAX_LISTED
from lrviz.io.training_script import training_script
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import take_frame
from lrviz.training.history import checkpoints
from lrviz.training.history import run as run_module
from lrviz.training.history.experiment import Experiment
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import Settings
from lrviz.workspace import edits
from tests.cases import FIXTURES, blobs, dataset_of
from tests.histories import ACTIONS, act, snapshot, train

VERSION_1 = FIXTURES / "document-v1.lrviz"


def fields_in(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value[:2])
    for key, child in children:
        yield (*path, key)
        if isinstance(child, dict | list):
            yield from fields_in(child, (*path, key))


def with_field(path, value):
    block = whole = json.loads(VERSION_1.read_text())
    for key in path[:-1]:
        block = block[key]
    block[path[-1]] = copy.deepcopy(value)
    return json.dumps(whole)


@given(st.lists(ACTIONS, max_size=10))
def test_any_history_reopens_bit_for_bit_and_trains_on_alike(tmp_path, monkeypatch, actions):
    monkeypatch.setattr(checkpoints, "CAPACITY", 8)
    X, y = blobs(2, 20)
    run = TrainingRun(dataset_of(X * 30, y), Settings(optimizer="minibatch", batch_size=7))
    for index, (kind, value) in enumerate(actions):
        act(run, kind, value, 1000 + index)
    save_document(Document(Experiment((run,))), tmp_path / "work.lrviz")
    again = load_document(tmp_path / "work.lrviz").experiment.primary
    assert snapshot(again) == snapshot(run)
    for each in (run, again):
        each.seek(each.last_step)
        train(each, 5)
    assert np.array_equal(
        *([*vars(each.loss_history.snapshot()).values()] for each in (run, again))
    )
    for step in range(0, run.last_step + 1, 7):
        assert snapshot(again.at(step)) == snapshot(run.at(step))


def test_the_saved_step_needs_no_replay(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "CAPACITY", 8)
    run = TrainingRun(dataset_of(*blobs(3)), Settings(learning_rate=30))
    train(run, 100)
    run.seek(77)
    save_document(Document(Experiment((run,))), tmp_path / "work.lrviz")
    monkeypatch.setattr(run_module, "step", None)
    assert snapshot(load_document(tmp_path / "work.lrviz").experiment.primary) == snapshot(run)


@pytest.mark.parametrize(
    "options",
    [{"steps": 40}, {"optimizer": "newton"}, {"learning_rate": np.float32(0.5), "l2": 10}],
)
@pytest.mark.filterwarnings("ignore:Diverged")
def test_a_run_from_python_comes_back_whole(tmp_path, options):
    X, y = blobs(3)
    run = lrviz.train(lrviz.Dataset(X, y), seed=np.int64(3), **options)
    run.save(tmp_path / "run.lrviz")
    again = lrviz.load_run(tmp_path / "run.lrviz")
    assert (again.steps, again.status, again.warnings) == (run.steps, run.status, run.warnings)
    assert again.loss_at(3) == run.loss_at(3)
    assert again.model.predict(X).tolist() == run.model.predict(X).tolist()


def test_version_1_opens_whole():
    document = load_document(VERSION_1)
    run = document.experiment.primary
    assert (document.title, run.state.step, run.last_step) == ("Six, edited", 5, 6)
    assert ViewState.from_dict(document.saved_view).loss.logarithmic
    first, last = run.at(1), run.at(6)
    assert (len(first.problem.dataset), len(last.problem.dataset)) == (6, 7)
    assert last.problem.dataset.classes == ("no", "yes", "Class C")
    assert (last.problem.settings.optimizer, last.problem.settings.l2) == ("sgd", 0.01)
    # Standardised, x₁ is ±1, so the first step gives it a weight of 0.1 / 6.
    assert take_frame(first).fit.model.user_parameters[0] == pytest.approx([1 / 600, 0, -110 / 600])


def test_version_2_opens_whole():
    run = load_document(VERSION_1.with_name("document-v2.lrviz")).experiment.primary
    dataset = run.problem.dataset
    assert run.model.term_names == ["dose", "sex[f]", "dose*sex[f]"]
    assert (dataset.label_name, dataset.row_starts.tolist()) == ("cured", [0, 10, 20, 30])
    assert dataset.class_counts.tolist() == [21, 19]
    # The model has a parameter for each row, so it gives the observed shares.
    p = run.model.family.probabilities(run.model.scores(dataset.X[::2]))[1]
    assert p == pytest.approx([0.2, 0.5, 0.4, 0.8])


def test_version_3_opens_whole():
    run = lrviz.load_run(FIXTURES / "document-v3.lrviz")
    problem = run._run.problem
    assert problem.dataset.X.ravel() == pytest.approx(7.3 + np.arange(12) / 100)
    assert (run.steps, run.standardized) == (2, True)
    assert np.flatnonzero(problem.held_out).tolist() == [1, 5]


@pytest.mark.parametrize("name", ["document-v1", "document-v2", "test-set", "no-bias"])
def test_old_work_is_saved_again_in_the_current_version(tmp_path, name):
    old = load_document(FIXTURES / f"{name}.lrviz")
    save_document(old, tmp_path / "a.lrviz")
    assert json.loads((tmp_path / "a.lrviz").read_text())["version"] == DOCUMENT.version
    new = load_document(tmp_path / "a.lrviz")
    assert snapshot(new.experiment.primary) == snapshot(old.experiment.primary)


@pytest.mark.parametrize("suffix", [".lrviz", ".lrautosave"])
def test_work_of_the_first_release_keeps_its_test_set_and_its_scaling(tmp_path, capsys, suffix):
    """The numbers are those that the release gave."""
    document = load_saved_work(FIXTURES / f"test-set{suffix}")
    run = document.experiment.primary
    assert run.held_out_loss == pytest.approx(0.7218640840637859)
    assert not TrainingRun(run.problem.dataset, run.problem.settings).is_standardized
    act(run, "erase", 0, None)
    run.apply_edit(edits.with_moved(run.problem.dataset, 3, np.array([7.5])), run.problem.settings)
    train(run, 3)
    save_document(document, tmp_path / "a.lrviz")
    again = load_document(tmp_path / "a.lrviz").experiment.primary
    assert again.problem.dataset.points.ids[again.problem.held_out].tolist() == [2, 4, 7]
    exec(training_script(again), {})
    weights = json.loads(capsys.readouterr().out)["weights"]
    assert weights == pytest.approx(run.model.user_parameters[:, :-1])


def test_a_saved_category_with_no_bias_opens_and_restarts_alike_without_its_odds_ratios():
    run = lrviz.load_run(FIXTURES / "no-bias.lrviz")
    assert [row["estimate"] for row in run.coefficients] == pytest.approx(
        [-2.37119587, 0.11855979, 0.84652301]
    )
    assert [row["odds_ratio"] is not None for row in run.coefficients] == [False, True, False]
    problem = run._run.problem
    problem.settings.check(problem.dataset)
    assert problem.settings.feature_map(problem.dataset).centre.tolist() == [20, 0]
    assert take_frame(run._run).diagnosis.remedy.changes == {"bias": True}


@pytest.mark.parametrize("name", ["a.lrviz", "a.lrautosave"])
@pytest.mark.parametrize("size", [MAX_LISTED, MAX_LISTED + 1, 3 * MAX_LISTED + 2])
def test_whatever_saves_opens_above_the_size_limit_of_a_table(tmp_path, monkeypatch, name, size):
    monkeypatch.setattr(json_files, "MAX_FILE_BYTES", 1000)
    run = TrainingRun(dataset_of(*blobs(2, size)), Settings())
    train(run, 1)
    run.apply_edit(edits.without(run.problem.dataset, np.arange(9, size)), Settings())
    document, path = Document(Experiment((run,))), tmp_path / name
    save_document(document, path) if name == "a.lrviz" else Journal(path).write(document)
    again = load_saved_work(path).experiment.primary
    assert [snapshot(again.at(step)) for step in (0, 1)] == [snapshot(run.at(0)), snapshot(run)]
    is_binary = b'"float64"' in path.read_bytes()
    assert is_binary == (name == "a.lrviz" and size > MAX_LISTED)


@pytest.mark.parametrize("text", ["A", "AAAA", "é", "AAAAAAAA+H8=" * 6, "AAAAAAAA+H8=", 5, None])
def test_damaged_binary_numbers_are_refused(tmp_path, text):
    path = tmp_path / "bad.lrviz"
    path.write_text(with_field(["runs", 0, "scaler", "centre"], {"float64": text}))
    with pytest.raises(lrviz.LrvizError, match='"centre"'):
        lrviz.load_run(path)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["version"], 99, "version 99 of lrviz-document"),
        (["format"], "lrviz-weights", "not an lrviz document"),
        (["runs", 0, "last_step"], 9_000_000, '"checkpoints"'),
        (["points", "features", 0, 0], float("nan"), '"features"'),
        (["runs", 0, "segments", 1, "added", "ids", 0], 2, '"removed"'),
        (["runs", 0, "segments", 0, "settings", "learning_rate"], -1, '"settings"'),
    ],
)
def test_a_damaged_or_newer_document_is_refused_by_name(tmp_path, path, value, cause):
    (tmp_path / "bad.lrviz").write_text(with_field(path, value))
    with pytest.raises(lrviz.LrvizError, match=cause):
        lrviz.load_run(tmp_path / "bad.lrviz")


@settings(max_examples=400)
@given(
    st.sampled_from(list(fields_in(json.loads(VERSION_1.read_text())))),
    st.sampled_from([None, True, -1, 0, 1, 3, 10**30, 0.5, 1e300, "x", [], [0], [[]], {}]),
)
def test_any_one_wrong_field_is_refused_or_harmless(tmp_path, path, value):
    (tmp_path / "odd.lrviz").write_text(with_field(path, value))
    try:
        document = load_document(tmp_path / "odd.lrviz")
    except lrviz.LrvizError as error:
        assert path[0] not in ("view", "title")
        assert "odd.lrviz" in str(error)
        return
    ViewState.from_dict(document.saved_view)
    run = document.experiment.primary
    for step in range(run.last_step + 1):
        assert np.isfinite(take_frame(run.at(step)).fit.loss)
