"""The Lessons menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from lrviz.lessons.catalogue import NAMES, built_in, numbered_title
from lrviz.ui.actions.registry import Action, Menu
from lrviz.ui.services.draft_store import draft_captions

if TYPE_CHECKING:
    from lrviz.ui.window import MainWindow


def lessons_menu(window: "MainWindow") -> Menu:
    lesson_player = window.lesson_player

    def is_open() -> bool:
        return lesson_player.prepared_lesson is not None

    def lesson(name: str) -> Action:
        return Action(
            f"lesson {name}", numbered_title(built_in(name)), partial(lesson_player.open, name)
        )

    def pages() -> dict[str, Callable[[], object]]:
        numbered = enumerate(
            lesson_player.prepared_lesson.lesson.pages if lesson_player.prepared_lesson else ()
        )
        return {
            f"{i + 1}.  {page.title}": partial(lesson_player.show_page, i) for i, page in numbered
        }

    def drafts() -> dict[str, Callable[[], object]]:
        numbered = enumerate(draft_captions().items(), 1)
        return {
            f"{n}.  {text}": partial(window.author.reopen, path) for n, (path, text) in numbered
        }

    return Menu(
        "&Lessons",
        [
            *map(lesson, NAMES),
            Action("open lesson", "&Open a lesson file…", lesson_player.ask_to_open),
            None,
            Action(
                "next page",
                "&Next page, or step",
                partial(lesson_player.turn, 1),
                ("PgDown",),
                repeats=True,
                clicker_keys=("PgDown", "Right", "Down"),
            ),
            Action(
                "previous page",
                "&Previous page, or step",
                partial(lesson_player.turn, -1),
                ("PgUp",),
                repeats=True,
                clicker_keys=("PgUp", "Left", "Up"),
            ),
            Action(
                "page again",
                "This page &again",
                lambda: lesson_player.show_page(lesson_player.index),
                ("Ctrl+R",),
                is_open,
            ),
            Menu("&Go to a page", [], pages),
            Action("handout", "Export a PDF &handout…", lesson_player.ask_for_handout, (), is_open),
            Action("leave lesson", "&Leave the lesson", lesson_player.leave, ("Ctrl+W",), is_open),
            None,
            Action("add page", "Add this &view as a page…", window.author.add_view, ("Ctrl+L",)),
            Action("edit lesson", "&Edit my lesson…", window.author.edit, ("Ctrl+Shift+L",)),
            Menu("Reopen an earlier &draft", [], drafts),
            Action(
                "adopt lesson", "Edit a &copy of this lesson…", window.author.adopt, (), is_open
            ),
        ],
    )
