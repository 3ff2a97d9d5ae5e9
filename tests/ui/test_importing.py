import threading

import pandas as pd
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QInputDialog, QMessageBox

from lrviz.cli import window as window_command
from lrviz.ui.dialogs.import_choices import ImportAttempt
from lrviz.ui.dialogs.importing import ImportDialog
from tests.cases import FIXTURES, SIX_CSV, six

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


def click_row(user, rows, start):
    """Click where the check box is."""
    item = next(each for each in rows.entries() if each.text().startswith(start))
    box = rows.visualItemRect(item)
    spot = QPoint(box.left() + 9, box.center().y())
    user.qtbot.mouseClick(rows.viewport(), Qt.LeftButton, pos=spot)
    user.preview(ImportDialog)


def choose(user, box, text):
    """Open a drop-down list, and click a line of it."""
    user.click(box)
    if menu := getattr(box, "menu", None):
        action = next(each for each in menu.actions() if each.text() == text)
        user.qtbot.mouseClick(menu, Qt.LeftButton, pos=menu.actionGeometry(action).center())
    else:
        view = box.view()
        view.setCurrentIndex(box.model().index(box.findText(text), 0))
        user.qtbot.keyClick(view, Qt.Key.Key_Return)
    user.preview(ImportDialog)


def press(user, button):
    user.click(button, share=0.1)
    user.preview(ImportDialog)


def test_columns_classes_and_the_positive_class_are_chosen(start, tmp_path):
    user = start()
    dialog = opened(user, tmp_path / "three.csv")
    assert not dialog.more.isVisible()
    press(user, dialog.form.no_features)
    assert "at least one feature" in dialog.message.text()
    click_row(user, dialog.form.features, "age")
    click_row(user, dialog.form.classes, "b")
    choose(user, dialog.form.positive, "a")
    assert "2 in a class that is left out" in dialog.message.text()
    accept(user, dialog)
    dataset = user.frame.dataset
    assert (dataset.classes, dataset.X.tolist()) == (("c", "a"), [[30], [52], [63]])


def test_terms_merged_classes_and_missing_codes_are_chosen(start, tmp_path):
    rows = [f"{20.5 + i},{i % 3 + 1},{'fm'[i % 2]},{i % 4}" for i in range(16)]
    user = start(size=(1024, 768))
    dialog = opened(user, tmp_path / "t.csv", "\n".join(["age,race,sex,stage", *rows]))
    form, more = dialog.form, dialog.more
    choose(user, form.label, "stage")
    press(user, form.all_features)
    press(user, dialog.show_more)
    click_row(user, more.order, "race")
    press(user, more.categorical)
    choose(user, more.reference, "3")
    press(user, more.up)
    choose(user, more.partners, "age")
    choose(user, more.missing, "35.5 in age")
    press(user, more.other_code)
    question = user.dialog(QInputDialog)
    question.setTextValue("22.5")
    question.accept()
    user.preview(ImportDialog)
    for stage in "23":
        choose(user, form.positive, stage)
    terms = "race[1], race[2], age, sex[m], race[1]*age, race[2]*age"
    assert dialog.terms.text() == f"6 terms: {terms}"
    assert dialog.minimumSizeHint().width() <= 1000 and dialog.minimumSizeHint().height() <= 700
    accept(user, dialog)
    dataset = user.frame.dataset
    assert ", ".join(user.frame.fit.model.term_names) == terms
    assert (dataset.classes, dataset.class_counts.tolist()) == (("0 or 1", "2 or 3"), [8, 6])


def answer(user, dialog, title):
    press(user, next(each for each in dialog.questions.buttons if each.text() == title))


def test_a_table_opens_only_when_its_questions_are_answered(start, tmp_path):
    rows = [f"{x},{k},{n}" for x in (1.5, 2, 3, -999) for k, n in (("no", 7), ("yes", 4))]
    user = start(size=(1024, 768))
    dialog = opened(user, tmp_path / "t.csv", "\n".join(["dose,result,freq", *rows]))
    assert "2 questions" in dialog.message.text()
    assert dialog.minimumSizeHint().height() <= 700
    for title in ("Yes, it is a count", "Yes, skip those 2 rows"):
        assert not dialog.confirm.isEnabled()
        answer(user, dialog, title)
    assert not dialog.questions.isVisible()
    assert dialog.message.text().startswith("33 cases in 6 rows.")
    accept(user, dialog)
    assert (user.frame.dataset.feature_names, user.frame.dataset.case_count) == (("dose",), 33)


def test_no_answers_one_question_alone_and_can_be_taken_back(start, tmp_path):
    rows = [f"{i}.5,{20 + i},{'ab'[i % 2]}" for i in range(12)]
    user = start()
    dialog = opened(user, tmp_path / "t.csv", "\n".join(["h,age,k", *rows, "-999,25,a", "2,999,b"]))
    for buttons_left in (2, 0):
        answer(user, dialog, "No, it is real data")
        assert len(dialog.questions.buttons) == buttons_left
    assert dialog.confirm.isEnabled()
    press(user, dialog.ask_again)
    assert (len(dialog.questions.buttons), dialog.confirm.isEnabled()) == (4, False)


def test_the_second_half_of_a_double_click_answers_nothing(start, tmp_path):
    user = start()
    dialog = opened(user, tmp_path / "t.csv", "x,k\n1.5,a\n2,b\n5,a\n3,b\n-999,a\n")
    button, left = dialog.questions.buttons[0], Qt.MouseButton.LeftButton
    centre = QPointF(button.rect().center())
    for kind in (QEvent.Type.MouseButtonDblClick, QEvent.Type.MouseButtonRelease):
        event = QMouseEvent(kind, centre, centre, left, left, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(button, event)
    user.preview(ImportDialog)
    assert not dialog.confirm.isEnabled()


def test_the_label_is_asked_for_and_the_features_follow(start, tmp_path):
    rows = [f"{i % 3 + 1},{20 + i}.5,{i * 7 % 11}.5,{i % 2}" for i in range(14)]
    user = start()
    dialog = opened(user, tmp_path / "t.csv", "\n".join(["class,age,fare,survived", *rows]))
    click_row(user, dialog.form.features, "fare")  # Another change does not answer it.
    answer(user, dialog, "Predict “survived”")
    accept(user, dialog)
    assert (user.frame.dataset.label_name, user.frame.dataset.feature_names) == (
        "survived",
        ("age",),
    )


def test_a_table_named_on_the_command_line_is_asked_about_in_the_dialog(
    start, tmp_path, monkeypatch
):
    (tmp_path / "t.csv").write_text("kids,y\n0,a\n1,b\n2,a\n3+,b\n0,b\n1,a\n2,b\n3+,a\n")
    launches = []
    monkeypatch.setattr(window_command, "launch", lambda *given: launches.append(given))
    window_command.run(["t.csv", "--label", "y"])
    ((request, prepare),) = launches
    user = start(request)
    prepare(user.window)
    answer(user, dialog := user.preview(ImportDialog), "A category with 4 levels")
    assert dialog.terms.text() == "3 terms: kids[1], kids[2], kids[3+]"


def test_spellings_can_be_kept_apart(start, tmp_path):
    user = start()
    dialog = opened(user, tmp_path / "t.csv", "x,k\n1.5,Polish\n2,polish\n3,dust\n4,dust\n")
    press(user, dialog.form.apart)
    accept(user, dialog)
    assert user.frame.dataset.classes == ("dust", "Polish", "polish")


def test_successes_with_trials_or_failures_and_back(start, tmp_path):
    user = start()
    dialog = opened(user, tmp_path / "t.csv", "x,a,b,k\n1.5,9,1,u\n2.5,8,3,v\n3.5,7,6,u\n")
    more = dialog.more
    press(user, dialog.show_more)
    choose(user, more.row_kind, "Successes out of trials")
    choose(user, more.counts["successes"], "a")
    assert "more successes than trials" in dialog.message.text()
    choose(user, more.counts["trials"], "a")
    assert "24 cases in 3 rows: 10 successes and 14 failures" in dialog.message.text()
    choose(user, more.row_kind, "Successes and failures")
    assert "34 cases" in dialog.message.text()
    choose(user, more.row_kind, "One case")
    assert dialog.message.text().startswith("3 points. Predicting “k” from “x” and “a”.")


def test_what_a_file_declares_can_be_undone(start, tmp_path):
    text = "D#dose,cD#k,w#n\n1,a,5\n2,b,4\n1,b,1\n3,a,2\n"
    user = start()
    dialog = opened(user, tmp_path / "t.csv", text)
    press(user, dialog.form.all_features)
    assert dialog.terms.text() == "2 terms: dose[2], dose[3]"
    press(user, dialog.more.categorical)
    choose(user, dialog.more.row_kind, "One case")
    assert (dialog.terms.text(), dialog.message.text()[:8]) == ("1 term: dose", "4 points")


def test_the_encoding_is_previewed_and_remembered(start, tmp_path):
    (tmp_path / "t.csv").write_bytes("時間,合否\n1,不合格\n2,合格\n3,合格\n".encode("cp932"))
    user = start()
    dialog = opened(user, tmp_path / "t.csv", None)
    choose(user, dialog.form.encoding, "Japanese (Shift-JIS)")
    assert dialog.table.item(0, 1).text() == "不合格"
    accept(user, dialog)
    assert opened(user, tmp_path / "t.csv", None).terms.text() == "1 term: 時間"


def test_the_sheet_is_proposed_and_can_be_changed(start, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"Read me": ["Marks"]}).to_excel(book, sheet_name="Notes", index=False)
        for name in ("A", "B"):
            frame = pd.DataFrame({name: [1.5, 2, 3], "k": list("xyx")})
            frame.to_excel(book, sheet_name=name, index=False)
    user = start()
    dialog = opened(user, tmp_path / "book.xlsx", None)
    assert dialog.form.sheet.currentText() == "A"
    user.pick(dialog.form.sheet, "Notes")
    assert "one column" in user.preview(ImportDialog).message.text()
    assert not dialog.confirm.isEnabled()
    user.pick(dialog.form.sheet, "B")
    accept(user, user.preview(ImportDialog))
    assert user.frame.dataset.feature_names == ("B",)


def test_the_data_frames_of_an_r_file_are_its_sheets(start):
    user = start()
    dialog = opened(user, FIXTURES / "r" / "workspace.rda", None)
    assert (dialog.form.sheet.count(), dialog.form.sheet.currentText()) == (2, "patients")
    user.pick(dialog.form.sheet, "Patients")
    accept(user, user.preview(ImportDialog))
    assert user.frame.dataset.X[:, 0].tolist() == [2.5, 3, 1, 5]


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

    def endless(source, options, progress):
        try:
            while not stopped.wait(0.01):
                progress(0.25)
        finally:
            stopped.set()

    monkeypatch.setattr(ImportAttempt, "of", endless)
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


@pytest.mark.parametrize(
    "label", [[], ["--label", "kind"], ["--successes", "w", "--failures", "id"]]
)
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


def test_other_columns_can_be_chosen_for_the_open_table(start, tmp_path):
    user = start()
    assert not user.window.commands.by_name["choose columns"].isEnabled()
    (tmp_path / "t.csv").write_text(TABLE)
    user = start("t.csv", "--label", "kind", "--features", "age", "--l2", "0.5")
    user.press("Ctrl+Shift+O")
    dialog = user.preview(ImportDialog)
    assert dialog.terms.text() == "1 term: age"
    user.click(dialog.form.all_features)
    accept(user, user.preview(ImportDialog))
    assert user.workspace.dataset.feature_names == ("h", "w", "age")
    assert user.workspace.settings.l2 == 0.5


@pytest.mark.parametrize("reply", ["Cancel", "Discard"])
def test_choosing_other_columns_asks_before_it_drops_changes(start, tmp_path, reply):
    (tmp_path / "t.csv").write_text(TABLE)
    user = start("t.csv", "--label", "kind", "--features", "age")
    user.workspace.rename_class(0, "first")
    user.workspace.erase_points(user.workspace.dataset.points.ids[:1])
    user.press("Ctrl+Shift+O")
    box = user.dialog(QMessageBox)
    assert "your changes to the points and classes" in box.text()
    user.click(box.button(QMessageBox.StandardButton[reply]))
    if reply == "Discard":
        accept(user, user.preview(ImportDialog))
    dataset = user.workspace.dataset
    assert (dataset.classes[0], len(dataset)) == (("a", 5) if reply == "Discard" else ("first", 4))


def test_columns_are_computed_and_rows_are_chosen_while_typing(start, tmp_path):
    user = start()
    dialog = opened(user, tmp_path / "three.csv")
    user.click(dialog.show_more)
    fields = dialog.expressions

    def type_into(field, text):
        field.selectAll()
        user.qtbot.keyClicks(field, text)
        assert not dialog.confirm.isEnabled()
        user.preview(ImportDialog)

    type_into(fields.define, "area = h *")
    assert "“h *” is not a complete expression" in dialog.message.text()
    fields.define.setPlainText("first = 1 + age\narea = h * w")
    click_row(user, user.preview(ImportDialog).form.features, "area")
    type_into(fields.define, "area = h * w * 10")  # It moves up, and stays a feature.
    assert dialog.terms.text() == "3 terms: h, w, area"
    type_into(fields.where, "age != 52")
    assert [dialog.table.item(row, 0).text() for row in range(4)] == ["20", "120", "", "40"]
    type_into(fields.test_where, "age > 70")
    accept(user, dialog)
    assert user.workspace.dataset.X[:, 2].tolist() == [20, 120, 40]
    assert user.frame.problem.held_out.tolist() == [False, False, True]
    user.choose("compare penalties")
    assert user.frame.compared and user.frame.problem.held_out_size == 1
