"""Lessons in a live page, run natively."""

import pytest

from lrviz.lessons.answers import ClickAnswer
from lrviz.lessons.beats import beats_of
from lrviz.lessons.catalogue import NAMES, built_in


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
