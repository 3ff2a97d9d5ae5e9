"""Answering questions and revealing derivations, in the real window."""

from lrviz.lessons.answers import ChoiceAnswer, ClickAnswer, NumberAnswer
from lrviz.lessons.catalogue import open_first_page, open_lesson
from lrviz.ui.dialogs.lesson_editor import LessonEditor
from tests.cases import FIXTURES
from tests.lessons.test_files import FIRST, written
from tests.ui.test_authoring import add_page, close

LESSON = str(FIXTURES / "lesson-v2.lrlesson")


def test_each_kind_of_answer_is_taken_and_checked_on_a_click_of_its_own(start):
    user = start(LESSON)
    card, player = user.window.lesson_card, user.window.lesson_player

    def ask():
        while player.beat.kind != "question":
            assert not card.answer_bar.isVisible()
            user.press("PgDown")

    def reveal():
        index = player.index
        user.press("PgDown")
        assert player.index == index and not card.answer_bar.isVisible()
        return card.words.accessibleDescription(), card.words.scene.items["mark 0"].colour

    ask()
    user.click(card.answer_bar.choices[1])
    words, wrong_colour = reveal()
    assert "positive? ✗ Not correct. You chose “<b>$x$ [[a]]”." in words
    ask()
    user.click(card.answer_bar.number)
    user.qtbot.keyClicks(card.answer_bar.number, "2,8")
    words, right_colour = reveal()
    assert "score? ✓ Correct. You said 2.8" in words and right_colour != wrong_colour
    ask()
    user.drag((2, 0.5))
    assert not player.is_page_changed
    assert "boundary? ✓ Correct. At your cross ŷ = 0.50" in reveal()[0]
    assert "answer" in user.plot.shown.items
    while (player.index, player.beat.kind) != (0, "question"):
        user.press("PgUp")
    assert [each.isChecked() for each in card.answer_bar.choices] == [False, True, False, False]
    assert "answer" not in user.plot.shown.items


def test_leaving_a_question_gives_the_click_back_to_the_tools(start):
    user = start()
    count = len(user.frame.dataset)
    user.window.lesson_player.begin(open_lesson(LESSON), 2)
    user.window.controller.redraw()
    user.settle()
    user.press("Ctrl+W")
    user.drag((0, 3))
    assert len(user.frame.dataset) == count + 1


def test_a_derivation_takes_the_window_and_shows_one_more_line_at_each_click(start):
    user = start("--lesson", "odds", "--present", size=(1024, 768))
    window, shown = user.window, user.window.lesson_card.derivation
    while not shown.isVisible():
        user.press("PgDown")
    assert (shown.accessibleName(), window.panel_area.isVisible()) == ("Line 1 of 7", False)
    assert shown.height() > 0.7 * window.height()
    first = list(shown.scene.items.values())[1:]
    user.press("PgDown", "PgDown", "PgUp")
    assert shown.accessibleName() == "Line 2 of 7"
    assert "Undo the logarithm" in shown.accessibleDescription()
    assert [each.at for each in first] == [
        each.at for each in list(shown.scene.items.values())[1 : len(first) + 1]
    ]
    user.press(*["PgDown"] * 6)
    assert (shown.isVisible(), window.panel_area.isVisible()) == (False, True)
    user.press("PgUp")
    assert shown.accessibleName() == "Line 7 of 7"
    user.press("Ctrl+W")
    assert window.panel_area.isVisible()
    assert window.timeline.isVisible()


def test_the_editor_makes_answers_and_derivations(start):
    user = start()
    editor = add_page(user, "Ask")
    form, draft, keys = editor.form, user.window.author.draft, user.qtbot.keyClicks
    user.click(form.parts.buttons[1])
    keys(form.question, "why?")
    form.answer.kind.setCurrentText("A click on the plot")
    assert draft.page.answer == ClickAnswer(0.5, 0.1)
    form.answer.kind.setCurrentText("A number")
    assert draft.page.answer == NumberAnswer("p", 0.1)
    form.answer.kind.setCurrentText("A choice")
    for field, text in zip(form.answer.choices, ("Up", "Down"), strict=False):
        keys(field, text)
    form.answer.right.stepUp()
    close(user, user.preview(LessonEditor))
    editor = add_page(user, "Derive")
    user.click(editor.form.parts.buttons[2])
    keys(editor.form.derivation, "a = b && Given")
    close(user, user.preview(LessonEditor), "play")
    ask, derive = user.window.lesson_player.prepared_lesson.lesson.pages
    assert (ask.answer, derive.answer) == (ChoiceAnswer(("Up", "Down"), 2), None)
    assert user.window.lesson_card.derivation.accessibleDescription() == "a = b. Given"


def test_a_derivation_has_its_full_size_however_it_is_reached(start):
    user = start("--lesson", "chain-rule", "--present", size=(1024, 768))
    shown = user.window.lesson_card.derivation
    for key in ["PgDown"] * 10 + ["PgUp"] * 8:
        user.press(key)
        assert not shown.isVisible() or shown.scene.view.height == shown.height() > 500


def test_long_choices_take_two_rows(start, tmp_path):
    answer = {
        "choices": [letter + " rises without any limit at all" for letter in "abcd"],
        "right": 1,
    }
    path = written(tmp_path, FIRST | {"question": "why?", "answer": answer}, FIRST, version=2)
    user = start(str(path), "--present", size=(1024, 768))
    choices = user.window.lesson_card.answer_bar.choices
    assert all(each.width() >= each.sizeHint().width() for each in choices)
    assert choices[2].y() > choices[1].y()


def test_every_press_counts_while_the_pages_are_being_prepared(start):
    user = start()
    player = user.window.lesson_player
    player.begin(open_first_page("descent"))
    for direction in (1, 1, 1, -1):
        player.turn(direction)
    assert (player.index, player.prepared_lesson.is_complete) == (0, False)
    user.settle()
    assert (player.index, player.prepared_lesson.is_complete) == (2, True)


def test_hints_and_the_timeline_are_for_the_window_and_not_for_the_room(start):
    user = start("--lesson", "linear")
    window, card = user.window, user.window.lesson_card
    assert "Try it" in card.words.accessibleDescription() and window.timeline.isVisible()
    user.press("F5")
    assert "Try it" not in card.words.accessibleDescription()
    box = user.plot.area
    user.press("Alt+Right", "PgUp")
    assert user.hint.startswith("This is the first page") and window.guidance.isVisible()
    assert (card.step.text(), window.timeline.isVisible(), user.plot.area) == ("Step 1", False, box)
    user.click(card.buttons.exit)
    assert not window.presenter.is_on
