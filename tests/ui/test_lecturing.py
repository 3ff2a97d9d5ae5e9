"""Assembling a lecture with the mouse, and presenting it by touch."""

import pytest
from PySide6.QtCore import QModelIndex, QPoint, QRectF, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest

from lrviz.core.locale import Locale, current_locale
from lrviz.lessons.capture import last_step_of
from lrviz.lessons.catalogue import built_in, open_lesson
from lrviz.lessons.runner import prepare_lesson
from lrviz.scenes.text.caption import links_of
from lrviz.scenes.text.markup import INLINE
from lrviz.ui.dialogs.lesson_editor import LessonEditor
from lrviz.ui.render.text import TYPESETTER
from tests.cases import FIXTURES
from tests.lessons.test_assembling import image_file
from tests.lessons.test_files import written
from tests.ui.test_authoring import close

LECTURE = str(FIXTURES / "lecture-v3.lrlesson")


@pytest.fixture(scope="module")
def screen(qapp):
    return QTest.createTouchDevice()


def touch(user, screen, widget, *spots):
    """Put a finger down at the first spot of the widget, or its middle, and lift it at the last."""
    window = user.window.windowHandle()
    first, *rest = (widget.mapTo(user.window, each) for each in spots or [widget.rect().center()])
    QTest.touchEvent(window, screen).press(0, first, window).commit()
    for spot in rest:
        QTest.touchEvent(window, screen).move(0, spot, window).commit()
    QTest.touchEvent(window, screen).release(0, [first, *rest][-1], window).commit()
    user.settle()


def test_a_finger_turns_pages_answers_and_stops_presenting(start, screen):
    user = start(LECTURE, "--present", size=(1024, 768))
    card, player = user.window.lesson_card, user.window.lesson_player
    touch(user, screen, card.next)
    touch(user, screen, card.words, QPoint(600, 10), QPoint(500, 12), QPoint(400, 15))
    assert (player.index, player.beat.kind) == (1, "question")
    touch(user, screen, card.answer_bar.choices[1])
    touch(user, screen, card.next)
    assert "✓" in card.words.accessibleDescription()
    assert user.frame.state.parameters.tolist() == [[1, 1, 2]]
    touch(user, screen, card.previous)
    assert user.frame.state.parameters.tolist() == [[1, 1, 0]]
    touch(user, screen, card.buttons.exit)
    assert not user.window.presenter.is_on


def test_ink_circles_a_point_without_moving_it_and_goes_with_the_page(start, screen):
    user = start("--lesson", "linear", "--present", size=(1024, 768))
    card, ink, X = user.window.lesson_card, user.window.lesson_player.ink, user.frame.dataset.X
    at = user.pixel(X[0])

    def colour(spot):
        return user.window.grab().toImage().pixelColor(user.plot.mapTo(user.window, spot)).name()

    touch(user, screen, card.buttons.pen)
    for start_at in (at, at + QPoint(0, 60)):
        touch(user, screen, user.plot, start_at, start_at + QPoint(40, 0), start_at + QPoint(80, 0))
    assert colour(at + QPoint(60, 0)) == user.window.theme.runs[1]
    assert (user.workspace.dataset.X == X).all() and len(ink.strokes) == 2
    touch(user, screen, card.buttons.eraser)
    touch(user, screen, user.plot, at + QPoint(60, -30), at + QPoint(60, 25))
    assert colour(at + QPoint(60, 0)) != user.window.theme.runs[1] and len(ink.strokes) == 1
    touch(user, screen, card.next)
    assert (ink.strokes, user.window.ink_layer.isVisible()) == ([], False)
    user.press("Ctrl+P", "Esc")
    assert ink.tool is None and user.window.presenter.is_on


def test_z_fills_the_screen(start):
    user = start("--lesson", "linear", "--present", size=(1024, 768))
    user.click(user.window.data_panel.enlarge_button)
    assert user.window.data_panel.height() > 750 and user.window.data_panel.width() > 1000
    user.click(user.window.data_panel.enlarge_button)
    assert user.window.lesson_card.isVisible()


def test_a_plain_page_has_its_picture_and_a_link_that_opens(start, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", (urls := []).append)
    user = start(LECTURE, "--present", size=(1024, 768))
    words = user.window.lesson_card.words
    assert not user.window.panel_area.isVisible()
    middle = QRectF(*words.embedded[1]).center().toPoint()
    assert words.grab().toImage().pixelColor(middle).name() == "#008080"
    box, _ = next(links_of(words.scene, TYPESETTER))
    user.qtbot.mouseClick(words, Qt.MouseButton.LeftButton, pos=QRectF(*box).center().toPoint())
    assert [url.toString() for url in urls] == ["https://example.org/kurs"]


def add(user, editor, *starts):
    menu = editor.add_menu
    menu.aboutToShow.emit()
    for words in starts:
        action = next(each for each in menu.actions() if each.text().startswith(words))
        menu = action.menu()
    action.trigger()
    user.settle()
    user.preview(LessonEditor)


def test_a_lecture_is_assembled_from_built_in_and_plain_pages(start, tmp_path):
    user = start("--lesson", "linear")
    user.turn_page()
    user.press("Ctrl+L")
    editor, own = user.preview(LessonEditor), built_in("linear").pages[1]
    assert (editor.form.title.text(), editor.form.question.text()) == (
        own.title,
        own.caption.question,
    )
    add(user, editor, "A plain page")
    user.qtbot.keyClicks(editor.form.text, "- one")
    (tmp_path / "a.png").write_bytes(image_file())
    user.click(editor.form.parts.buttons[3])
    user.click(editor.form.choose_picture)
    user.answer_file_dialog(tmp_path / "a.png")
    user.wait(lambda: user.window.author.draft.page.image)
    add(user, editor, "1. ", "The whole")
    add(user, editor, "2. ", "2. ")
    user.click(editor.save)
    user.answer_file_dialog(tmp_path / "mine")
    close(user, editor)

    saved = open_lesson(tmp_path / "mine.lrlesson")
    expected = [own, *built_in("which").pages, built_in("odds").pages[1]]
    first, plain, *rest = saved.lesson.pages
    assert [page.caption for page in (first, *rest)] == [page.caption for page in expected]
    assert (plain.caption.text, plain.panels, plain.image.width) == ("- one", (), 40)
    assert saved.recap(1) == open_lesson("linear").recap(2)
    assert [bool(page.answer_page) for page in saved.prepared_pages[:3]] == [True, False, False]


def test_a_lesson_brings_its_own_notation_and_language_and_takes_them_away(start):
    user = start(LECTURE)
    user.press(*["PgDown"] * 3)
    assert "Antwort: „Gegen θ“" in user.window.lesson_card.words.accessibleDescription()
    assert current_locale() == Locale("theta", "de")
    user.choose("lesson linear")
    user.turn_page()
    assert user.window.lesson_card.title.accessibleName() == "w turns the line"
    assert current_locale() == Locale()


def test_copied_pages_follow_the_notation_of_the_draft_until_they_are_edited(start):
    user = start()
    user.press("Ctrl+Shift+L")
    editor, draft = user.preview(LessonEditor), user.window.author.draft
    editor.notation.setCurrentIndex(1)
    add(user, editor, "3. ", "2. ")
    assert draft.page.title == "θ turns the line"
    user.qtbot.keyClicks(editor.form.title, " b")
    editor.notation.setCurrentIndex(2)
    assert draft.page.title == "θ turns the line b"
    assert "\\beta" in draft.page.caption.text and "theta" not in draft.page.caption.text


def test_included_pages_take_the_notation_of_the_launch(start, tmp_path):
    path = written(tmp_path, {"include": "linear", "pages": [2]}, version=3)
    user = start(str(path), "--notation", "beta")
    assert user.window.lesson_card.title.accessibleName() == "β turns the line"


def test_a_cross_is_not_carried_to_a_page_about_other_data(start, tmp_path):
    pages = {"include": "odds", "pages": [7]}, {"include": "linear", "pages": [1]}
    user = start(str(written(tmp_path, *pages, version=3)))
    user.press("PgDown")
    user.drag((4.5, 0.5))
    user.press("PgDown")
    assert "answer" in user.items()
    user.press("PgDown")
    assert user.window.panel_layout.shown == ("data", "surface") and "answer" not in user.items()


def test_a_copied_question_keeps_its_answer_until_its_view_is_replaced(start, tmp_path):
    user = start(str(written(tmp_path, {"include": "cross-entropy"}, version=3)))
    user.turn_page()
    user.choose("adopt lesson")
    editor, author = user.preview(LessonEditor), user.window.author
    add(user, editor, "A plain page")
    assert prepare_lesson(author.draft.lesson).recap(2).result == "Answer: 3.05"
    editor.pages.setCurrentRow(1)
    user.click(editor.retake)
    editor = user.preview(LessonEditor)
    assert author.draft.page.answer_page is None
    user.click(editor.restore_page)
    assert author.draft.page.answer_page


def test_a_page_that_was_trained_further_is_copied_as_it_is_shown(start):
    user = start("--lesson", "descent")
    user.press("Right", "Right", "Right", "Ctrl+L")
    user.preview(LessonEditor)
    assert last_step_of(user.window.author.draft.page) == 3


def test_edited_text_gets_the_formulas_of_a_new_notation_and_its_page_is_named(start):
    user = start()
    user.press("Ctrl+Shift+L")
    editor, draft = user.preview(LessonEditor), user.window.author.draft
    add(user, editor, "3. ", "The whole")
    editor.pages.model().moveRow(QModelIndex(), 1, QModelIndex(), 4)
    assert draft.lesson.pages[3].title == editor.form.title.text() == "w turns the line"
    user.qtbot.keyClicks(editor.form.text, "Note: ")
    editor.notation.setCurrentIndex(1)
    assert "w" not in "".join(INLINE.findall(draft.page.caption.text))
    assert user.preview(LessonEditor).message.text().endswith("Check these pages: 4.")


def test_an_answer_shows_the_numbers_and_a_click_question_hides_them(start, tmp_path):
    plain = {"text": "Recall.", "panels": [], "question": "?"}
    plain["answer"] = {"choices": ["a", "b"], "right": 1}
    included = {"include": "overfitting", "pages": [1]}, {"include": "linear", "pages": [5]}
    user = start(str(written(tmp_path, plain, *included, version=3)))
    words = user.window.lesson_card.words
    user.press("PgDown", "PgDown")
    assert "Recall." in words.accessibleDescription() and not user.window.panel_area.isVisible()
    user.press("PgDown", "PgDown", "PgDown")
    user.wait(lambda: "training accuracy = 100.0" in words.accessibleDescription())
    user.press("PgDown", "PgDown")
    user.drag((0, 0), (1, 1))
    assert user.workspace.pointer is None and not user.plot.shown.readout
