"""Choosing the notation and the language in the window."""

import re

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QLabel

from lrviz.core.locale import DEFAULT_LOCALE, Locale, current_locale
from lrviz.lessons.catalogue import built_in
from lrviz.scenes.drawing.spans import as_string


def pick(user, menu, title):
    entries = user.menu(menu)
    entries.aboutToShow.emit()
    next(each for each in entries.actions() if each.text().startswith(title)).trigger()
    user.settle()


def words_in(window):
    kinds = QLabel, QAbstractButton, QAction
    return [each.text() for kind in kinds for each in window.findChildren(kind)]


def test_a_choice_takes_effect_at_once_and_is_remembered(start):
    user = start("--sample", "overlapping", "--no-bias")
    user.open_tab("shares")
    pick(user, "Notation", "β")
    pick(user, "Language", "Deutsch")
    words = words_in(user.window)
    assert {"Learning rate η", "Learning rate η…", "Verlust", "Anteile", "Schritt 0"} <= set(words)
    assert [x for x in words if re.search(r"\b[wb][₁₂]?\b|[α𝑤𝐰𝑏ŷ]", x) and "θ" not in x] == [
        "w, b, α, ŷ, m"
    ]
    assert "g für β₀" in user.window.panels["shares"].live.shares.titles
    assert "β₀ fest auf 0" in [as_string(x.text) for x in user.window.data_panel.live.legend]
    user.window.shut_down()
    assert current_locale() == DEFAULT_LOCALE
    assert start("--language", "es").window.controller.locale == Locale("beta", "es")


def test_a_flag_is_not_remembered(start):
    user = start("--notation", "theta")
    pick(user, "Language", "Español")
    user.window.shut_down()
    assert start().window.controller.locale == Locale("w", "es")


def test_a_lesson_overrides_the_choice_until_it_ends(start):
    user = start("--language", "es")
    controller, title = user.window.controller, user.window.loss_panel.title_label
    controller.set_lesson_locale(Locale("theta", "de"))
    pick(user, "Language", "中文")
    assert (title.text(), controller.locale) == ("Verlust", Locale("w", "zh"))
    found = []
    controller.start_quietly(lambda _: current_locale(), found.append).finish()
    assert found == [Locale("theta", "de")]
    controller.set_lesson_locale(None)
    user.settle()
    assert title.text() == "损失"


def test_an_open_built_in_lesson_follows_the_notation(start):
    user = start("--lesson", "linear", "--notation", "theta")
    player = user.window.lesson_player
    assert player.prepared_lesson.lesson is built_in("linear")
    user.press("PgDown")
    index = player.index
    pick(user, "Notation", "β")
    assert current_locale().notation == "beta" and player.index == index
    assert player.prepared_lesson.lesson is built_in("linear")
