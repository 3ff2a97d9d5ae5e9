"""The Lessons menu."""

from collections.abc import Callable, Iterator
from functools import partial

from lrviz.interaction.actions import Action, ActionId, Menu, choice
from lrviz.interaction.lesson_player import LessonPlayer
from lrviz.lessons.catalogue import LECTURES, NAMES, built_in, lesson_called, numbered_title
from lrviz.scenes.text.markup import without_latex
from lrviz.ui.services.draft_store import draft_captions
from lrviz.ui.services.lesson_author import LessonAuthor
from lrviz.ui.services.lesson_files import LessonFiles


def lessons_menu(player: LessonPlayer, files: LessonFiles, author: LessonAuthor) -> Menu:
    def is_open() -> bool:
        return player.prepared_lesson is not None

    def lesson(name: str) -> Action:
        return Action(f"lesson {name}", numbered_title(built_in(name)), partial(player.open, name))

    def lectures() -> Iterator[Action]:
        for name in LECTURES:
            yield choice(lesson_called(name).title, partial(player.open, name))

    def whole(command: Callable[[], object]) -> Callable[[], None]:
        return partial(player.when_complete, command)

    def pages() -> Iterator[Action]:
        prepared = player.prepared_lesson
        for i, page in enumerate(prepared.lesson.pages if prepared else ()):
            yield choice(f"{i + 1}.  {without_latex(page.title)}", partial(player.show_page, i))

    def drafts() -> Iterator[Action]:
        for n, (path, text) in enumerate(draft_captions().items(), 1):
            yield choice(f"{n}.  {text}", partial(author.reopen, path))

    live_page = partial(files.ask_for_web_page, is_live=True)
    return Menu(
        "&Lessons",
        [
            Menu("&Built-in lessons", [*map(lesson, NAMES)]),
            Menu("Ready lec&tures", [], lectures),
            Action("open lesson", "&Open a lesson file…", files.ask_to_open),
            None,
            Action(
                ActionId.NEXT_PAGE,
                "&Next page, or step",
                partial(player.turn, 1),
                ("PgDown",),
                repeats=True,
                clicker_keys=("PgDown", "Right", "Down"),
            ),
            Action(
                ActionId.PREVIOUS_PAGE,
                "&Previous page, or step",
                partial(player.turn, -1),
                ("PgUp",),
                repeats=True,
                clicker_keys=("PgUp", "Left", "Up"),
            ),
            Action(
                ActionId.RESTORE_PAGE,
                "&Restore this page",
                player.restore_page,
                ("U", "Ctrl+R"),
                is_open,
            ),
            Menu("&Go to a page", [], pages),
            Action("handout", "Export a PDF &handout…", whole(files.ask_for_handout), (), is_open),
            Action(
                "lesson page", "Export a &web page…", whole(files.ask_for_web_page), (), is_open
            ),
            Action("live lesson page", "Export a l&ive web page…", whole(live_page), (), is_open),
            Action(ActionId.LEAVE_LESSON, "&Leave the lesson", player.leave, ("Ctrl+W",), is_open),
            None,
            Action("add page", "Add this &view as a page…", author.add_view, ("Ctrl+L",)),
            Action("edit lesson", "&Edit my lesson…", author.edit, ("Ctrl+Shift+L",)),
            Menu("Reopen an earlier &draft", [], drafts),
            Action(
                "adopt lesson", "Edit a &copy of this lesson…", whole(author.edit_copy), (), is_open
            ),
        ],
    )
