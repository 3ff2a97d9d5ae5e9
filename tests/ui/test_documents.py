import shutil
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

import lrviz
from lrviz.io.documents.journal import load_journal
from lrviz.ui.services import autosave, documents
from tests.cases import FIXTURES, six

Answer = QMessageBox.StandardButton


def saved_as(user, path):
    user.press("Ctrl+S")
    user.answer_file_dialog(path)
    user.wait(lambda: user.window.windowTitle() == f"{path.name} – lrviz")


def autosaved_counts():
    try:
        paths = autosave.folder().glob("*.lrautosave")
        return sorted(len(load_journal(path).experiment.primary.problem.dataset) for path in paths)
    except lrviz.LrvizError:  # The window has just replaced a file.
        return None


def test_a_document_reopens_at_its_step_with_the_whole_timeline(start, tmp_path):
    first = start(six())
    first.press("Right", "Right", "3")
    first.drag((0.5, 0.5))
    first.press("Right", "Right", "+")
    end = first.frame.fit.model.parameters
    first.press("Left", "Left", "Left")
    saved_as(first, tmp_path / "work.lrviz")

    second = start()
    recent = second.menu("Open recent")
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    second.settle()
    assert (second.frame.step, len(second.frame.dataset)) == (1, 6)
    assert second.workspace.view.span == pytest.approx(first.workspace.view.span, rel=0.02)
    second.press("End")
    assert (second.frame.fit.model.parameters == end).all()
    assert "edited" not in second.window.windowTitle()
    second.drag((0.2, 0.2))
    assert len(set(second.frame.dataset.points.ids)) == 8
    assert "edited" in second.window.windowTitle()
    second.press("Ctrl+Z", "Ctrl+Z")
    assert len(second.frame.dataset) == 60


def test_a_damaged_document_is_named_and_the_work_is_untouched(start, tmp_path):
    (tmp_path / "bad.lrviz").write_text('{"format": "lrviz-document", "ver')
    user = start(six())
    user.press("Ctrl+O")
    user.answer_file_dialog(tmp_path / "bad.lrviz")
    assert "bad.lrviz is damaged" in user.hint
    assert len(user.frame.dataset) == 6


@pytest.mark.parametrize(
    ("answer", "stays", "steps"),
    [(Answer.Save, False, 1), (Answer.Discard, False, 0), (Answer.Cancel, True, 0)],
)
def test_quitting_asks_about_changes_to_a_named_document(start, tmp_path, answer, stays, steps):
    user = start(six())
    saved_as(user, tmp_path / "work.lrviz")
    user.press("Right", "Ctrl+Q")
    user.qtbot.mouseClick(user.dialog(QMessageBox).button(answer), Qt.LeftButton)
    assert user.window.isVisible() == stays
    assert lrviz.load_run(tmp_path / "work.lrviz").steps == steps


def test_a_failed_save_keeps_the_window_open(start, tmp_path):
    (tmp_path / "stick").mkdir()
    user = start(six())
    saved_as(user, tmp_path / "stick" / "work.lrviz")
    (tmp_path / "stick").rename(tmp_path / "pulled out")
    user.press("Right", "Ctrl+Q")
    user.click(user.dialog(QMessageBox).button(Answer.Save))
    assert user.window.isVisible()
    assert "Cannot write" in user.hint


def test_unnamed_work_quits_at_once_and_is_offered_next_time(start):
    first = start()
    assert not first.window.guidance.offer.isVisible()
    first.press("Right")
    first.drag((1, 1))
    assert first.window.close()

    second = start()
    assert "Overlapping" in second.window.guidance.offer.text()
    second.click(second.window.guidance.offer)
    assert (len(second.frame.dataset), second.frame.step) == (61, 1)
    assert not second.window.guidance.offer.isVisible()


@pytest.mark.parametrize("name", ["document-v1.lrviz", "autosave-v1.lrautosave"])
def test_what_any_version_autosaved_is_offered(start, name):
    autosave.folder().mkdir()
    shutil.copy(FIXTURES / name, autosave.folder())
    user = start()
    user.click(user.window.guidance.offer)
    assert (len(user.frame.dataset), user.frame.step, user.frame.last_step) == (7, 5, 6)


def test_an_autosave_from_another_computer_opens_and_is_left_alone(start, tmp_path):
    path = shutil.copy(FIXTURES / "autosave-v1.lrautosave", tmp_path / "hall.lrautosave")
    user = start()
    user.press("Ctrl+O")
    user.answer_file_dialog(path)
    user.press("A")
    user.wait(lambda: autosaved_counts() == [8])
    assert path.read_bytes() == (FIXTURES / "autosave-v1.lrautosave").read_bytes()


def test_autosaving_does_not_wait_for_a_slow_save(start, tmp_path, monkeypatch):
    user, disk = start(six()), threading.Event()
    saved_as(user, tmp_path / "work.lrviz")
    monkeypatch.setattr(documents, "save_document", lambda *_: disk.wait())
    try:
        user.press("Ctrl+S", "A")
        user.wait(lambda: autosaved_counts() == [7])
    finally:
        disk.set()


def test_one_piece_of_work_is_listed_once_under_its_latest_name(start, tmp_path):
    user = start(six())
    user.press("A")
    for action in ("lesson odds", "leave lesson", "add point"):
        user.choose(action)
    user.wait(lambda: autosaved_counts() == [8])
    saved_as(user, tmp_path / "week 1.lrviz")
    user.press("A")
    user.window.shut_down()
    assert [work.caption.split(",")[0] for work in autosave.earlier_work()] == ["week 1.lrviz"]

    again = start()
    again.click(again.window.guidance.offer)
    assert again.window.windowTitle() == "week 1 (recovered) – lrviz"
    assert len(again.frame.dataset) == 9


def test_work_that_another_window_took_up_is_neither_offered_nor_overwritten(start):
    first = start(six())
    first.press("A")
    first.choose("iris")
    first.wait(lambda: autosaved_counts() == [7])
    second, third = start(), start()
    assert third.window.guidance.offer.isVisible()
    second.click(second.window.guidance.offer)
    second.return_to_window()
    second.press("A", "A")
    third.return_to_window()
    assert not third.window.guidance.offer.isVisible()
    second.window.close()
    first.return_to_window()
    first.press("Ctrl+Z", "A")
    first.wait(lambda: autosaved_counts() == [8, 9])


def test_an_untouched_sample_does_not_displace_the_last_work(start):
    assert start().window.close()
    assert autosaved_counts() == []


def test_two_windows_keep_apart_and_replaced_work_is_kept(start):
    first = start()
    first.drag((1, 1))
    first.wait(lambda: autosaved_counts() == [61])
    second = start(six())
    assert not second.window.guidance.offer.isVisible()
    second.drag((0.5, 0.5))
    second.choose("iris")
    second.press("Right")
    second.wait(lambda: autosaved_counts() == [7, 61, 150])
    assert [work.caption.split(",")[0] for work in autosave.earlier_work()] == ["test"]


@pytest.mark.skipif(sys.platform != "linux", reason="the folder is set through XDG_DATA_HOME")
def test_work_is_offered_after_a_kill(start, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(autosave, "folder", lambda: tmp_path / "lrviz" / "autosave")
    user = start()
    with subprocess.Popen([sys.executable, "-m", "lrviz", "--sample", "iris", "--play"]) as other:
        try:
            user.wait(lambda: autosaved_counts() == [150])
            assert list(autosave.earlier_work()) == []
        finally:
            other.kill()
    user = start()
    user.click(user.window.guidance.offer)
    assert len(user.frame.dataset) == 150
    assert user.frame.step > 0


def test_a_document_saved_from_elsewhere_is_not_overwritten_unasked(start, tmp_path):
    first = start(six())
    saved_as(first, tmp_path / "work.lrviz")
    second = start("work.lrviz")
    second.press("Right", "Ctrl+S")
    second.wait(lambda: "Saved" in second.hint)
    first.return_to_window()
    first.press("Right", "Right", "Ctrl+S")
    assert "saved from elsewhere" in first.hint
    first.answer_file_dialog(tmp_path / "mine")
    first.wait(lambda: "Saved" in first.hint)
    assert [lrviz.load_run(f"{name}.lrviz").steps for name in ("work", "mine")] == [1, 2]


def test_an_autosave_opens_from_the_command_line(start):
    user = start(str(FIXTURES / "autosave-v1.lrautosave"))
    assert (len(user.frame.dataset), user.frame.step, user.frame.last_step) == (7, 5, 6)
