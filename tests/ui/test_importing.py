import threading

import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from lrviz.cli import window as window_command
from lrviz.io.tables.reader import ImportProposal
from lrviz.ui.dialogs.importing import ImportDialog
from tests.cases import SIX_CSV, six

TABLE = "id,h,w,age,kind\n1,1,2,30,a\n2,3,4,41,b\n3,5,1,52,c\n4,?,1,63,a\n5,2,2,74,b\n"


def opened(user, path, text=TABLE):
    if text is not None:
        path.write_text(text)
    user.press("Ctrl+O")
    user.answer_file_dialog(path)
    return user.preview(ImportDialog)


def accept(user, dialog):
    user.click(dialog.confirm)
    user.return_to_window()


def test_opening_a_file_in_mid_run_leaves_nothing_behind(start, tmp_path):
    user = start("--play", "--speed", "max")
    user.wait(lambda: user.frame.step > 100)
    dialog = opened(user, tmp_path / "three.csv")
    assert "“kind” from “h” and “w”" in dialog.message.text()
    assert "no usable number in “h” (line 5)" in dialog.message.text()
    assert [dialog.table.item(row, 0).font().strikeOut() for row in (2, 3)] == [False, True]
    assert dialog.plot.shown.items["points"].positions.tolist() == [[1, 2], [3, 4], [5, 1], [2, 2]]
    accept(user, dialog)
    assert not user.workspace.playing
    assert (user.frame.dataset.classes, user.frame.last_step) == (("a", "b", "c"), 0)
    assert not user.frame.fit.model.parameters.any()
    assert user.window.chooser.recent == [tmp_path / "three.csv"]


def test_columns_classes_and_the_positive_class_are_chosen(start, tmp_path):
    user = start()
    dialog = opened(user, tmp_path / "three.csv")
    user.pick(dialog.columns["x2"], "h")
    assert "One column is both features" in user.preview(ImportDialog).message.text()
    user.pick(dialog.columns["x2"], "None: one feature")
    user.pick(dialog.columns["x1"], "age")
    user.preview(ImportDialog)
    dialog.classes.setCurrentRow(1)
    user.qtbot.keyClick(dialog.classes, Qt.Key.Key_Space)
    user.pick(dialog.positive, "a")
    assert "2 in a class that is left out" in user.preview(ImportDialog).message.text()
    accept(user, dialog)
    dataset = user.frame.dataset
    assert (dataset.classes, dataset.X.tolist()) == (("c", "a"), [[30], [52], [63]])


def test_the_sheet_is_proposed_and_can_be_changed(start, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"Read me": ["Marks"]}).to_excel(book, sheet_name="Notes", index=False)
        for name in ("A", "B"):
            frame = pd.DataFrame({name: [1.5, 2, 3], "k": list("xyx")})
            frame.to_excel(book, sheet_name=name, index=False)
    user = start()
    dialog = opened(user, tmp_path / "book.xlsx", None)
    assert dialog.sheet.currentText() == "A"
    user.pick(dialog.sheet, "Notes")
    assert "one column" in user.preview(ImportDialog).message.text()
    assert not dialog.confirm.isEnabled()
    user.pick(dialog.sheet, "B")
    accept(user, user.preview(ImportDialog))
    assert user.frame.dataset.feature_names == ("B",)


def test_bad_files_are_refused_and_the_work_is_untouched(start, tmp_path):
    user = start(six())
    (tmp_path / "empty.csv").touch()
    user.press("Right", "Ctrl+O")
    user.answer_file_dialog(tmp_path / "empty.csv")
    assert "It is empty" in user.hint
    dialog = opened(user, tmp_path / "one.csv", "x,k\n1,a\n2,a\n")
    assert "two classes" in dialog.message.text()
    assert not dialog.confirm.isEnabled()
    user.click(dialog.cancel)
    assert (len(user.frame.dataset), user.frame.step) == (6, 1)


def test_a_slow_file_shows_progress_and_can_be_cancelled(start, tmp_path, monkeypatch):
    stopped = threading.Event()

    def endless(self, progress):
        try:
            while not stopped.wait(0.01):
                progress(0.25)
        finally:
            stopped.set()

    monkeypatch.setattr(ImportProposal, "read", endless)
    user = start(six())
    QApplication.clipboard().setText(TABLE)
    user.press("Ctrl+V")
    dialog = user.dialog(ImportDialog)
    user.wait(lambda: dialog.progress.isVisible() and dialog.progress.value() == 250)
    user.click(dialog.cancel)
    user.wait(stopped.is_set)
    assert len(user.frame.dataset) == 6


def test_cells_pasted_from_a_spreadsheet(start):
    user = start()
    QApplication.clipboard().setText("Höhe\tArt\r\n1,5\tx\r\n2,5\ty\r\n")
    user.press("Ctrl+V")
    accept(user, user.preview(ImportDialog))
    assert user.frame.dataset.X.tolist() == [[1.5], [2.5]]


def test_a_dropped_file(start, tmp_path):
    (tmp_path / "six.csv").write_text(SIX_CSV)
    user, data = start(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "six.csv")])
    for kind in (QDragEnterEvent, QDropEvent):
        actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
        event = kind(QPointF(600, 400), actions, data, Qt.LeftButton, Qt.ShiftModifier)
        QApplication.sendEvent(user.window, event)
        assert event.dropAction() == Qt.DropAction.CopyAction
    accept(user, user.preview(ImportDialog))
    assert len(user.frame.dataset) == 6


@pytest.mark.parametrize("label", [[], ["--label", "kind"]])
def test_the_command_line_asks_only_without_a_label(start, tmp_path, monkeypatch, label):
    (tmp_path / "t.csv").write_text(TABLE)
    launches = []
    monkeypatch.setattr(window_command, "launch", lambda *given: launches.append(given))
    window_command.run(["t.csv", "--x1", "age", "--optimizer", "sgd", "--play", *label])
    ((request, prepare),) = launches
    user = start(request)
    prepare(user.window)
    if not label:
        accept(user, user.preview(ImportDialog))
    user.wait(lambda: user.frame.step > 0)
    assert (user.frame.dataset.feature_names, user.frame.settings.optimizer) == (("age",), "sgd")
