"""The file dialogs that open and export a lesson."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from lrviz.exports import CONTAINS_DATA, WEB_PAGE
from lrviz.interaction.lesson_player import LessonPlayer
from lrviz.io.files import file_name
from lrviz.lessons.handout import write_handout
from lrviz.lessons.lesson import SUFFIX
from lrviz.lessons.web_page import write_web_page
from lrviz.ui.dialogs.files import FileChooser
from lrviz.ui.runtime.controller import Controller


class LessonFiles:
    def __init__(self, controller: Controller, player: LessonPlayer, chooser: FileChooser) -> None:
        self._controller, self._player, self._chooser = controller, player, chooser

    def ask_to_open(self) -> None:
        kinds = f"Lessons (*{SUFFIX});;All files (*)"
        self._chooser.ask_to_read("Open a lesson", kinds, self._player.open)

    def ask_for_handout(self) -> None:
        self._ask_to_export("Export the handout", ".pdf", write_handout)

    def ask_for_web_page(self, is_live: bool = False) -> None:
        title = "Export a web page, which contains the data points"
        self._ask_to_export(
            title, WEB_PAGE, partial(write_web_page, is_live=is_live), CONTAINS_DATA
        )

    def _ask_to_export(
        self, title: str, suffix: str, writer: Callable[..., None], remark: str = ""
    ) -> None:
        def write(path: Path) -> None:
            self._controller.start_export(
                path,
                lambda progress: writer(prepared_lesson, path, progress=progress),
                lambda _: self._controller.show_message(f"Saved {path}. {remark}".strip()),
            )

        if self._player.prepared_lesson:
            prepared_lesson = self._player.prepared_lesson
            name = file_name(prepared_lesson.lesson.title or "Handout", suffix)
            self._chooser.ask_to_write(title, name, suffix, write)
