"""Lessons in the real window, with a clicker's keys."""

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint
from PySide6.QtGui import QFontDatabase

from lrviz.lessons import runner
from lrviz.lessons.beats import beats_of
from lrviz.lessons.catalogue import NAMES
from lrviz.lessons.values import VALUES, LiveValues
from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.text.markup import without_latex
from lrviz.training.analysis.loss_surface import FINE
from lrviz.ui.render.text import TYPESETTER
from tests.cases import FIXTURES


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(runner, "MIN_SPEED", 1e6)


def page_number(user):
    return user.window.lesson_player.index + 1


def come_to_rest(user):
    landscape = user.window.panel_area.panel("landscape")

    def is_surveyed():
        surface = landscape.live.surface
        return (
            surface
            and len(surface.grid) == FINE
            and surface.base_parameters is user.frame.state.parameters
        )

    user.wait(lambda: not user.workspace.playing and (landscape.isHidden() or is_surveyed()))
    user.settle()


def turn(user, key="PgDown"):
    user.turn_page(key)
    come_to_rest(user)


def picture(user):
    return user.window.content.grab().toImage()


def check_readable(user, minimum):
    window, card = user.window, user.window.lesson_card
    scenes = [window.panels[name].plot.shown for name in window.lesson_player.panels]
    if card.derivation.isVisible():
        scenes = [card.derivation.scene]
    for scene in (*scenes, card.words.scene, card.title.scene):
        for label in (item for item in scene.items.values() if isinstance(item, Label)):
            for line in label.lines:
                text, size = TYPESETTER.fitted(line, label.size, label.max_width)
                assert (text, size >= minimum) == (line, True), (page_number(user), size, text)
    last = card.answer_bar if card.answer_bar.isVisible() else card.words
    assert card.words.scene.view.height <= card.words.height()
    assert last.geometry().bottom() < card.height()
    assert card.answer_bar.isHidden() or card.answer_bar.sizeHint().width() <= card.words.width()


def stage(user):
    """The rectangle and the ranges of each plot."""
    found = {}
    for name in user.window.lesson_player.panels:
        plot = user.window.panels[name].plot
        box, view = plot.area.translated(plot.mapTo(user.window, QPoint())), plot.shown.view
        found[name] = box, (view.left, view.right, view.bottom, view.top)
    return found


def moves_the_axes(page):
    keys = {key for command in page.commands for key in (*command, *command.get("view", ()))}
    return keys & {"sample", "points", "plane", "reading", "side_by_side"}


@pytest.mark.parametrize(("size", "minimum"), [((1920, 1080), 24), ((1024, 768), 14)])
@pytest.mark.parametrize("name", NAMES)
def test_a_clicker_plays_every_page_as_rehearsed_on_a_steady_stage(start, name, size, minimum):
    user = start("--lesson", name, "--present", size=size)
    window, player, before, heights = user.window, user.window.lesson_player, {}, set()
    lesson = player.prepared_lesson
    assert (window.width(), window.height()) == size
    for index, own in enumerate(lesson.prepared_pages):
        for beat in beats_of(own.page):
            come_to_rest(user)
            pictured = lesson.answering(index) if beat.kind == "answer" else own
            words = window.lesson_card.words.accessibleDescription()
            assert ("Answer:" in words) == (beat.kind == "answer")
            assert not (own.page.hint and own.page.hint in words)
            assert window.lesson_card.title.accessibleName() == without_latex(own.page.title)
            if beat.kind == "question":
                assert words == own.page.caption.spoken(own.values)
            for shown, rehearsed in zip(user.frame.runs, pictured.frame.runs, strict=True):
                assert shown.state.parameters.tolist() == rehearsed.state.parameters.tolist()
            if QFontDatabase.families():
                check_readable(user, minimum)
                now = stage(user)
                heights |= {window.lesson_card.height()} if now else set()
                assert all(box.height() >= 0.6 * size[1] for box, _ in now.values()), index + 1
                is_alike = len(now) == len(before) and "data" in now.keys() & before.keys()
                if is_alike and not moves_the_axes(pictured.page):
                    assert now["data"] == before["data"], index + 1
                assert len(heights) <= 1, index + 1
                before = now
            user.press("PgDown")
    assert user.hint.startswith("This is the last page.")


@pytest.mark.parametrize("name", ["linear", "mse", "descent"])
def test_paging_back_restores_every_pixel_whatever_was_done_meanwhile(start, name):
    user = start("--lesson", name, "--present", size=(1280, 720))
    user.press("Ctrl+R")
    pictures = []
    pages = user.window.lesson_player.prepared_lesson.lesson.pages
    for _ in [beat for page in pages for beat in beats_of(page)][1:8]:
        come_to_rest(user)
        pictures.append(picture(user))
        user.press("A", "Alt+Right", "+", "Shift+Z", "PgDown")
    for expected in reversed(pictures):
        user.press("N", "Del", "Alt+Right")
        user.press("PgUp")
        come_to_rest(user)
        assert picture(user) == expected, page_number(user)


def test_live_values_follow_a_dragged_point(start):
    user = start("--lesson", "odds")
    card, before = user.window.lesson_card, picture(user)
    assert "p = 0.2689" in card.words.accessibleDescription()
    user.drag((4, 1), (5, 1), (6, 1))
    x = user.frame.dataset.X[7, 0]
    assert f"p = {1 / (1 + np.exp(9 - 2 * x)):.4f}" in card.words.accessibleDescription()
    user.plot.left.emit()
    user.press("Ctrl+R")
    assert picture(user) == before


def test_leaving_returns_the_users_own_work_with_its_undo(start):
    user = start("--sample", "three-in-a-row", "--optimizer", "sgd")
    user.drag((0, 2))
    user.press("Right", "Right", "Right", "Left", "+", "2", "E")
    user.choose("tab metrics")
    user.choose("tab coefficients")
    user.workspace.show_notice(None)
    user.press("E")
    before, frame, view_state = picture(user), user.frame, user.workspace.view_state
    user.choose("lesson mse")
    turn(user)
    user.press("A", "Ctrl+Z", "Ctrl+Z")
    assert len(user.frame.dataset) == 14
    user.choose("lesson softmax")
    user.click(user.window.lesson_card.leave)
    assert (user.frame.step, user.frame.last_step, user.workspace.view_state) == (2, 3, view_state)
    assert user.frame.state.parameters.tolist() == frame.state.parameters.tolist()
    assert picture(user) == before
    user.press("PgDown", "Ctrl+Z")
    assert (user.frame.step, len(user.frame.dataset)) == (3, 90)


def test_a_second_press_at_either_end_goes_on_to_the_neighbouring_lesson(start):
    user = start("--lesson", "2")
    user.press("PgUp")
    assert "Press again for “1. Which, not how much”" in user.hint
    user.press("PgUp")
    assert (user.window.lesson_player.prepared_lesson.lesson.title, page_number(user)) == (
        "Which, not how much",
        6,
    )
    user.press("PgDown", "PgDown")
    assert (user.window.lesson_player.prepared_lesson.lesson.title, page_number(user)) == (
        "Odds and the sigmoid",
        1,
    )


def test_a_faulty_lesson_leaves_the_open_one_alone(start, tmp_path):
    user = start("--lesson", "odds")
    path = tmp_path / "bad.lrlesson"
    path.write_text((FIXTURES / "lesson-v1.lrlesson").read_text().replace("[[loss]]", "[[lost]]"))
    user.press("PgDown", "Ctrl+O")
    user.answer_file_dialog(path)
    assert 'Page 1, "formulas"' in user.hint
    assert page_number(user) == 2


def test_the_window_exports_the_handout_and_the_web_page(start, tmp_path, carried_runtime):
    user = start(str(FIXTURES / "lesson-v1.lrlesson"))
    user.choose("handout")
    user.answer_file_dialog(tmp_path / "six")
    assert len(PdfReader(tmp_path / "six.pdf").pages) == 4
    user.choose("lesson page")
    user.answer_file_dialog(tmp_path / "six")
    assert (tmp_path / "six.html").read_text("utf-8").startswith("<!doctype html>")
    assert "contains the data points" in user.hint
    user.choose("live lesson page")
    user.answer_file_dialog(tmp_path / "live")
    assert 'data-live="starting"' in (tmp_path / "live.html").read_text("utf-8")


def test_pages_are_not_autosaved_but_the_work_behind_them_is(start, tmp_path):
    user = start()
    user.drag((0, 2))
    user.choose("lesson descent")
    turn(user)
    user.window.close()
    assert [path.stem[13:] for path in (tmp_path / "autosave").glob("*.lrautosave")] == [
        "Overlapping"
    ]


def test_with_no_points_every_live_value_is_a_number_or_a_question_mark(start):
    user = start("--lesson", "one-vs-rest")
    user.choose("clear")
    values = LiveValues(user.frame, user.workspace.view_state)
    known = {name for name in VALUES if values.number(name) is not None}
    assert known == {"step", "epoch", "points", "rate", "l1", "l2", "threshold", "cut"}


def test_a_changed_page_is_marked_and_one_key_restores_it(start):
    user = start("--lesson", "linear", "--present")
    mark = user.window.lesson_card.restore
    come_to_rest(user)
    assert not mark.isVisible()
    user.choose("degree 2")
    assert mark.isVisible()
    user.press("U")
    come_to_rest(user)
    assert not mark.isVisible() and user.frame.settings.degree == 1
    user.press("]")
    assert mark.isVisible()
    user.press("[")
    assert not mark.isVisible()
