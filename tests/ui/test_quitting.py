"""No order of lessons, windows, disk failures and quitting loses work without a question."""

import os
import shutil
import threading
import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

import lrviz
from lrviz.io.documents.journal import load_saved_work
from lrviz.ui.dialogs.exporting import ExportDialog
from lrviz.ui.dialogs.lesson_editor import LessonEditor
from lrviz.ui.services import autosave, exporter
from tests.cases import SIX_X, SIX_Y, six
from tests.ui.test_authoring import add_page, close, titles
from tests.ui.test_documents import autosaved_counts, saved_as

Answer = QMessageBox.StandardButton
needs_posix = pytest.mark.skipif(os.name != "posix", reason="Windows keeps an open file")


def answer(user, choice):
    """Returns the question."""
    box = user.dialog(QMessageBox)
    question = box.text()
    user.qtbot.mouseClick(box.button(choice), Qt.LeftButton)
    return question


def test_pages_of_a_lesson_never_push_out_the_users_work(start, monkeypatch):
    monkeypatch.setattr(autosave, "MIN_KEPT_FILES", 3)
    user = start()
    user.press("Ctrl+N", *8 * ["A"])
    user.choose("lesson linear")
    user.press(*5 * ["A", "Ctrl+R"], "Ctrl+W")
    assert user.window.close()
    assert autosaved_counts() == [8, 61, 61, 61]
    assert next(autosave.earlier_work()).caption.startswith("Blank plane")


def test_own_work_is_deleted_only_when_it_is_both_old_and_far_down_the_list(start, monkeypatch):
    monkeypatch.setattr(autosave, "MIN_KEPT_FILES", 1)
    user = start()
    for count in (1, 2, 3):
        user.press("Ctrl+N", *count * ["A"])
    user.wait(lambda: autosaved_counts() == [1, 2, 3])
    oldest = list(autosave.earlier_work())[-1].path
    os.utime(oldest, 2 * (time.time() - 31 * 86400,))
    assert user.window.close()
    assert autosaved_counts() == [2, 3]


@needs_posix
def test_a_deleted_autosave_folder_comes_back_with_all_of_the_windows_work(start):
    user = start(six())
    user.press("A", "Ctrl+N", "A")
    user.wait(lambda: autosaved_counts() == [1, 7])
    shutil.rmtree(autosave.folder())
    user.press("A")
    assert user.window.close()
    assert autosaved_counts() == [2, 7]


def test_the_warning_lasts_while_the_disk_is_full_and_retries_slow_down(start, disk):
    user, disk.is_full = start(six()), True
    user.press("A")
    user.wait(lambda: disk.attempts >= 3)
    assert user.window.autosaver.timer.interval() >= 400
    user.press("Right", "M")
    assert user.hint.startswith("Autosave failed")
    disk.is_full = False
    user.wait(lambda: "Autosave failed" not in user.hint)
    assert autosaved_counts() == [7]


@pytest.mark.parametrize("is_replaced", [False, True])
def test_quitting_asks_when_autosave_has_failed(start, disk, tmp_path, is_replaced):
    user, disk.is_full = start(six()), True
    user.press("A", *["Ctrl+N"] * is_replaced, "Ctrl+Q")
    assert "“test” will be lost" in answer(user, Answer.Cancel)
    user.return_to_window()
    user.press("Ctrl+Q")
    answer(user, Answer.Save)
    disk.is_full = False
    user.answer_file_dialog(tmp_path / "rescued.lrviz", wait=False)
    user.wait(lambda: not user.window.isVisible())
    assert len(lrviz.load_run(tmp_path / "rescued.lrviz")._run.problem.dataset) == 7


def test_a_document_opened_inside_a_lesson_is_asked_about(start, tmp_path):
    lrviz.train(lrviz.Dataset([0, 1], [0, 1]), steps=2).save(tmp_path / "work.lrviz")
    user = start("--lesson", "3")
    user.press("Ctrl+O")
    user.answer_file_dialog(tmp_path / "work.lrviz")
    user.press("P", "A", "Ctrl+Q")
    assert answer(user, Answer.Cancel) == "Save the changes to work.lrviz before quitting?"
    assert user.window.lesson_player.prepared_lesson
    assert len(user.workspace.dataset) == 3


def test_every_changed_document_is_asked_about_even_off_screen(start, tmp_path):
    user = start(six())
    saved_as(user, tmp_path / "first.lrviz")
    user.press("Right")
    user.choose("xor")
    saved_as(user, tmp_path / "second.lrviz")
    user.press("Right", "Right")
    user.choose("lesson odds")
    user.press("Ctrl+Q")
    assert "first.lrviz" in answer(user, Answer.Discard)
    assert "second.lrviz" in answer(user, Answer.Save)
    assert not user.window.isVisible()
    assert [lrviz.load_run(f"{name}.lrviz").steps for name in ("first", "second")] == [0, 2]


def test_the_drafts_of_two_windows_are_both_offered(start):
    windows = []
    for title in ("First", "Second"):
        user = start()
        close(user, add_page(user, title))
        windows.append(user.window)
    assert all(window.close() for window in windows)
    user = start()
    user.press("Ctrl+Shift+L")
    close(user, user.preview(LessonEditor))
    seen = titles(user.window.author.draft.lesson)
    menu = user.menu("Reopen an earlier draft")
    menu.aboutToShow.emit()
    (entry,) = menu.actions()
    entry.trigger()
    user.preview(LessonEditor).reject()
    assert sorted(seen + titles(user.window.author.draft.lesson)) == ["First", "Second"]


def test_a_draft_that_cannot_be_autosaved_is_asked_about(start, disk):
    user, disk.is_full = start(), True
    close(user, add_page(user, "Mine"))
    user.press("Ctrl+Q")
    assert "your lesson" in answer(user, Answer.Discard)
    assert not user.window.isVisible()


@pytest.mark.parametrize("choice", [Answer.Save, Answer.Discard, Answer.Cancel])
def test_quitting_during_an_export(start, monkeypatch, tmp_path, choice):
    user, may_go_on, write = start(six()), threading.Event(), exporter.write_export
    monkeypatch.setattr(exporter, "write_export", lambda *given: may_go_on.wait() and write(*given))
    user.press("Ctrl+E")
    user.click(user.preview(ExportDialog).confirm)
    user.answer_file_dialog(tmp_path / "slow.png", wait=False)
    try:
        assert not user.window.close()
        assert "still writing slow.png" in answer(user, choice)
        assert user.window.isVisible() == (choice != Answer.Discard)
    finally:
        may_go_on.set()
    user.wait(lambda: not user.window.controller.exports)
    assert user.window.isVisible() == (choice == Answer.Cancel)
    assert (tmp_path / "slow.png").exists() == (choice != Answer.Discard)


def test_a_pinned_rival_stays_pinned_in_a_saved_document(start, tmp_path):
    user = start(six())
    user.choose("pin")
    user.choose("shuffle False")
    saved_as(user, tmp_path / "race.lrviz")
    again = start("race.lrviz")
    again.choose("optimizer adam")
    assert [run.settings.optimizer for run in again.frame.runs] == ["adam", "gd"]


def test_dialogs_start_in_the_last_folder_and_propose_the_whole_name(start, tmp_path):
    (tmp_path / "course").mkdir()
    saved_as(start(six()), tmp_path / "course" / "a.lrviz")
    user = start("--lesson", "1")
    user.press("Ctrl+S")
    dialog = user.dialog(QFileDialog)
    assert os.path.samefile(dialog.directory().path(), tmp_path / "course")  # noqa: PTH121
    assert dialog.findChild(QLineEdit, "fileNameEdit").text().startswith("1. W")
    dialog.reject()


def test_points_that_were_cleared_can_be_reopened(start):
    user = start(six())
    user.press("A")
    user.choose("clear")
    user.press("A")
    assert user.window.close()
    assert autosaved_counts() == [1, 7]


@pytest.mark.parametrize(
    ("choice", "on_screen", "on_disk"),
    [(Answer.Save, 7, 7), (Answer.Discard, 6, 6), (Answer.Cancel, 7, 6)],
)
def test_opening_a_changed_document_again_asks_first(start, tmp_path, choice, on_screen, on_disk):
    user, path = start(six()), tmp_path / "six.lrviz"
    user.press("Ctrl+S")
    user.answer_file_dialog(path)
    user.window.documents.finish_saving()
    user.drag((0.5, 0.5))
    user.window.controller.do(user.window.files.open, path)
    assert "opening it again" in answer(user, choice)
    user.return_to_window()
    assert len(user.workspace.dataset) == on_screen
    assert len(lrviz.load_run(path)._run.problem.dataset) == on_disk
    assert bool(user.window.documents.unsaved) == (choice == Answer.Cancel)


def test_a_new_threshold_is_autosaved_and_asked_about(start, tmp_path):
    def threshold_in(path):
        return load_saved_work(path).saved_view["threshold"]

    path = tmp_path / "work.lrviz"
    lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), steps=3).save(path)
    user = start(str(path))
    user.open_tab("landscape")
    user.press("Left", "+", "N")
    assert "edited" not in user.window.windowTitle()
    user.wait(lambda: autosaved_counts() == [6])
    user.press("]")
    threshold = user.workspace.view_state.threshold
    assert threshold > 0.5 and "(edited)" in user.window.windowTitle()
    (journal,) = autosave.folder().glob("*.lrautosave")
    user.wait(lambda: autosaved_counts() and threshold_in(journal) == threshold)
    assert not user.window.close()
    assert "work.lrviz" in answer(user, Answer.Save)
    user.wait(lambda: not user.window.isVisible())
    assert threshold_in(path) == threshold
