import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lrviz
from lrviz.io.documents import journal as journal_module
from lrviz.io.documents.document import Document
from lrviz.io.documents.journal import Journal, load_journal
from lrviz.io.documents.reader import load_document
from lrviz.io.documents.writer import document_pieces
from lrviz.training.history import checkpoints
from lrviz.training.history.experiment import Experiment
from lrviz.training.settings import Settings
from lrviz.workspace import edits
from tests.cases import FIXTURES, blobs, dataset_of, six
from tests.histories import ACTIONS, changed, train

VERSION_1 = FIXTURES / "autosave-v1.lrautosave"


def as_text(document):
    return "".join(document_pieces(document))


def steps_in(path):
    return load_journal(path).experiment.primary.last_step


@given(st.lists(ACTIONS, max_size=10))
def test_after_any_history_it_holds_what_a_document_would(tmp_path, monkeypatch, actions):
    monkeypatch.setattr(checkpoints, "CAPACITY", 8)
    runs = Experiment.start(dataset_of(*blobs(2, 20)), [Settings(optimizer="sgd"), Settings()])
    journal = Journal(path := tmp_path / "work.lrautosave")
    for index, (kind, value) in enumerate(actions):
        if kind == "train":
            train(runs, value)
        elif kind == "seek":
            runs.seek(runs.primary.last_step * value // 99)
        else:
            dataset, settings = changed(runs.primary, kind, value, 1000 + index)
            runs.apply_edit(dataset, [settings, Settings()])
        document = Document(runs.copy(), f"take {index}", {"slot": index})
        journal.write(document)
        (tmp_path / "work.lrviz").write_text(as_text(document))
        assert as_text(load_journal(path)) == as_text(load_document(tmp_path / "work.lrviz"))


def test_a_click_adds_as_little_to_many_points_as_to_few(tmp_path):
    def growth(size):
        runs = Experiment.start(dataset := dataset_of(*blobs(2, size)), [Settings()])
        journal = Journal(path := tmp_path / f"{size}.lrautosave")
        train(runs, 100)
        journal.write(Document(runs.copy()))
        before = path.stat().st_size
        runs.apply_edit(
            edits.with_added(dataset, np.array([size]), np.ones((1, 2)), 0), [Settings()]
        )
        journal.write(Document(runs.copy()))
        assert len(load_journal(path).experiment.primary.problem.dataset) == size + 1
        return path.stat().st_size - before

    assert growth(50_000) < 1.1 * growth(50)


@pytest.mark.parametrize("filler", [b"", b"\0"], ids=["killed", "power cut"])
def test_an_entry_that_was_cut_short_costs_only_itself(tmp_path, filler):
    runs, journal = Experiment.start(six(), [Settings()]), Journal(path := tmp_path / "a")
    versions = []
    for _ in range(2):
        train(runs, 1)
        journal.write(Document(runs.copy()))
        versions.append(path.read_bytes())
    first, second = versions
    for length in range(len(first), len(second.rstrip(b"\0")), 7):
        path.write_bytes(second[:length] + filler * (len(second) - length))
        assert steps_in(path) == 1
    path.write_bytes(second[:-1])
    train(runs, 1)
    journal.write(Document(runs.copy()))
    assert steps_in(path) == 3


def test_the_file_does_not_grow_for_ever_and_is_made_again_if_deleted(tmp_path, monkeypatch):
    monkeypatch.setattr(journal_module, "SLACK_BYTES", 0)
    runs, journal = Experiment.start(six(), [Settings()]), Journal(path := tmp_path / "a")
    train(runs, 5)
    sizes = []
    for _ in range(30):
        journal.write(Document(runs.copy()))
        sizes.append(path.stat().st_size)
    assert max(sizes) < 3 * sizes[0]
    path.unlink()
    journal.write(Document(runs.copy()))
    assert steps_in(path) == 5


def test_a_label_is_not_taken_for_an_array(tmp_path):
    run = lrviz.train(lrviz.Dataset([0, 1, 2], [" numbers", "b", "b"]), steps=1)
    Journal(tmp_path / "a").write(run._document)
    dataset = load_journal(tmp_path / "a").experiment.primary.problem.dataset
    assert dataset.given_labels == {"numbers": " numbers"}


def test_version_1_opens_whole():
    assert as_text(load_journal(VERSION_1)) == as_text(
        load_document(FIXTURES / "document-v1.lrviz")
    )


def test_a_newer_version_is_refused_by_name(tmp_path):
    (tmp_path / "a").write_bytes(
        VERSION_1.read_bytes().replace(b'"version": 1', b'"version": 2', 1)
    )
    with pytest.raises(lrviz.LrvizError, match="version 2 of lrviz-autosave"):
        load_journal(tmp_path / "a")
