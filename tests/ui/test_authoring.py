from dataclasses import replace

from PySide6.QtWidgets import QFileDialog, QMessageBox

from lrviz.lessons.catalogue import built_in, open_lesson
from lrviz.ui.dialogs.lesson_editor import LessonEditor


def add_page(user, title, text=""):
    user.press("Ctrl+L")
    editor = user.preview(LessonEditor)
    user.qtbot.keyClicks(editor.form.title, title)
    user.qtbot.keyClicks(editor.form.text, text)
    return user.preview(LessonEditor)


def close(user, editor, button="confirm"):
    user.click(getattr(editor, button))
    user.return_to_window()


def titles(lesson):
    return [page.title for page in lesson.pages]


def test_a_teacher_makes_a_lesson_and_a_student_opens_the_one_file(start, tmp_path):
    user = start()
    close(user, add_page(user, "Before", "$J$ is [[loss]]."))
    first = user.frame
    user.drag((0, 3))
    user.press("Right", "Right", "Right", "N", "+")
    user.choose("enlarge step")
    editor, second, view_state = add_page(user, "After <b>"), user.frame, user.workspace.view_state
    assert not editor.picture.image.isNull()
    user.click(editor.form.parts.buttons[3])
    user.click(editor.form.replay, share=0.02)
    editor.form.panels[2].setCurrentText("Sigmoid")
    user.click(editor.up)
    user.click(editor.save)
    user.answer_file_dialog(tmp_path / "week 1")
    assert "Saved" in editor.message.text()
    close(user, editor)

    student = start(str(tmp_path / "week 1.lrlesson"))
    student.wait(lambda: student.frame.step == 3 and not student.workspace.playing)
    assert student.window.lesson_player.prepared_page.start.primary.state.step == 0
    assert student.frame.state.parameters.tolist() == second.state.parameters.tolist()
    assert student.workspace.view_state.to_dict() == view_state.to_dict()
    assert student.window.panel_layout.shown == ("data", "step", "sigmoid")
    assert student.window.lesson_card.title.accessibleName() == "After <b>"
    student.press("PgDown")
    assert student.window.lesson_card.words.accessibleDescription() == f"J is {first.fit.loss:.4f}."
    assert (len(student.frame.dataset), student.window.panel_layout.shown) == (
        60,
        ("data", "loss"),
    )
    student.choose("adopt lesson")
    student.preview(LessonEditor)
    assert student.window.author.draft.path == tmp_path / "week 1.lrlesson"


def test_a_page_can_take_another_view_and_keep_its_words(start):
    user = start()
    close(user, add_page(user, "Mine", "Step [[step]]."))
    user.press("Right", "Right", "Ctrl+Shift+L")
    user.click(user.preview(LessonEditor).retake)
    close(user, user.preview(LessonEditor), "play")
    card = user.window.lesson_card
    assert (card.title.accessibleName(), card.words.accessibleDescription()) == ("Mine", "Step 2.")
    user.press("Ctrl+Shift+L")
    user.click(user.preview(LessonEditor).restore_page)
    close(user, user.preview(LessonEditor), "play")
    assert (card.page_label.text()[-5:], card.words.accessibleDescription()) == ("1 / 1", "Step 0.")


def test_the_editor_opens_on_the_page_on_screen(start):
    user = start()
    close(user, add_page(user, "One"))
    close(user, add_page(user, "Two"), "play")
    user.press("PgUp", "Ctrl+Shift+L")
    assert user.preview(LessonEditor).form.title.text() == "One"


def test_a_faulty_caption_is_named_at_once_and_never_saved(start):
    user = start()
    editor = add_page(user, "One", r"$\frac{1}$ and [[nothing]]")
    assert editor.message.text().startswith('Page 1, "text": ')
    user.click(editor.save)
    assert editor.message.text().startswith('Not saved. Page 1, "text"')
    assert not user.window.findChildren(QFileDialog)


def test_the_draft_outlives_the_window_faults_and_all(start):
    user = start()
    close(user, add_page(user, "Kept", "[[nothing]]"))
    user.window.close()
    again = start()
    again.press("Ctrl+Shift+L")
    assert again.preview(LessonEditor).form.text.toPlainText() == "[[nothing]]"


def test_a_copy_of_a_built_in_lesson_can_be_cut_mended_and_played(start):
    user = start("--lesson", "odds")
    user.choose("adopt lesson")
    editor = user.preview(LessonEditor)
    user.click(editor.remove)
    user.click(editor.remove)
    user.click(editor.restore_page)
    user.click(editor.down)
    own = titles(built_in("odds"))
    assert titles(user.window.author.draft.lesson) == [own[2], own[1], *own[3:]]
    close(user, editor, "play")
    shown = open_lesson("odds").prepared_pages[1]
    words = user.window.lesson_card.words.accessibleDescription()
    assert words.startswith(replace(shown.page.caption, question="").spoken(shown.values))


def test_unsaved_pages_are_not_replaced_unasked(start):
    user = start()
    close(user, add_page(user, "Mine"))
    user.choose("lesson odds")
    user.choose("adopt lesson")
    user.click(user.dialog(QMessageBox).button(QMessageBox.StandardButton.Cancel))
    assert titles(user.window.author.draft.lesson) == ["Mine"]
