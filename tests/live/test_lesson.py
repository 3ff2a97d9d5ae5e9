"""Lessons in a live page, run natively."""

import re

import pytest

from lrviz.lessons.answers import ClickAnswer
from lrviz.lessons.beats import beats_of
from lrviz.lessons.catalogue import NAMES, built_in
from lrviz.live.advice import for_a_page, for_touch
from lrviz.scenes.panels import PANELS


def test_the_numbers_follow_a_change_and_one_key_restores_the_page(read):
    reader = read("descent")
    caption = reader.caption
    assert "Try it: check" in reader.text("guidance")
    assert "aria-disabled" in reader.controls("guidance")["page again"][1]
    reader.press("Right")
    reader.choose("data", "Blank plane")
    assert reader.caption != caption and not len(reader.workspace.dataset)
    reader.press("U")
    assert reader.caption == caption and len(reader.workspace.dataset) == 60


def test_the_last_page_that_was_asked_for_is_the_one_shown(read):
    reader = read("descent")
    reader.send(["page", 6, 0, False], ["page", 1, 0, False])
    assert reader.page.lesson.player.index == 1
    assert reader.shown == list(built_in("descent").pages[1].panels)


def test_a_click_answers_a_question_and_adds_no_point(read):
    name, index, page = next(
        (name, index, page)
        for name in NAMES
        for index, page in enumerate(built_in(name).pages)
        if isinstance(page.answer, ClickAnswer)
    )
    reader = read(name, is_phone=True)
    reader.send(["page", index, len(beats_of(page)) - 2, False])
    count, (left, right, bottom, top) = (
        len(reader.workspace.dataset),
        reader.panels["data"]["layout"]["view"],
    )
    centre = (left + right) / 2, (bottom + top) / 2
    reader.drag(centre)
    model = reader.page.lesson.player.prepared_lesson.answering(index).frame.fit.model
    *weights, bias = model.user_parameters[0]
    z = sum(w * x for w, x in zip(weights, centre, strict=False)) + bias
    assert reader.reply["value"] == pytest.approx(1 / (1 + 2.718281828**-z))
    assert len(reader.workspace.dataset) == count


def test_a_page_goes_on_training_when_its_question_is_shown(read):
    index, page = next(
        (index, page)
        for index, page in enumerate(built_in("linear").pages)
        if page.answer and "train_to" in page.commands[-1]
    )
    reader = read("linear")
    reader.send(["page", index, 0, True])
    reader.send(["page", index, len(beats_of(page)) - 2, True])
    while reader.workspace.playing:
        reader.exchange()
    finished = read("linear")
    finished.send(["page", index, 0, False])
    assert reader.workspace.frame.step == finished.workspace.frame.step > 1


def test_other_panels_are_restored_by_the_button(read):
    reader = read("descent")
    reader.choose("panels", "ROC curve")
    reader.use("guidance", "page again")
    assert reader.shown == list(built_in("descent").pages[0].panels)


def test_no_hint_asks_a_phone_for_a_key_or_names_what_a_page_lacks():
    hints = [page.hint for name in NAMES for page in built_in(name).pages]
    for hint in (*hints, *(kind.hint for kind in PANELS.values())):
        reworded = for_touch(for_a_page(hint))
        assert not re.search(
            r"Space|Enter|Shift|Export|\btab\b|[Pp]ress \S\W(?<!›.)|\bZ\b", reworded
        )
