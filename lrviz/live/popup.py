"""The dialog that shows a menu, or asks for one line of text."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from lrviz.interaction.actions import Action, Entries, Menu
from lrviz.live.elements import Element, Region, action_button, button, element, text_field

# live.js carries out the actions with these names, because a file dialog needs a real click.
OPEN_DOCUMENT, CHANGE_THEME = "open document", "change theme"


class Popup:
    """A submenu takes the place of its menu, because a phone has no room beside it."""

    def __init__(self) -> None:
        self.region = Region(self._elements)
        self._menus: list[Menu] = []
        self._question: tuple[str, str, Callable[[str], object]] | None = None

    def open(self, menu: Menu) -> None:
        self._menus, self._question = [menu], None

    def open_entries(self, entries: Entries) -> None:
        self.open(Menu("", entries))

    def ask(self, prompt: str, text: str, enter: Callable[[str], object]) -> None:
        self._menus, self._question = [], (prompt, text, enter)

    def close(self) -> None:
        self._menus, self._question = [], None

    def _after_closing(self, run: Callable[..., object], *arguments: str) -> None:
        self.close()
        run(*arguments)

    def _elements(self) -> Iterator[Element]:
        if self._question:
            prompt, text, enter = self._question
            yield element("p", prompt)
            yield text_field("answer", prompt, text, partial(self._after_closing, enter))
            yield button("close", self.close, "OK", class_="primary")
        if len(self._menus) > 1:
            yield button("up", self._menus.pop, self._menus[-1].title, class_="up")
        for menu in self._menus[-1:]:
            entries = [*menu.listing()] if menu.listing else menu.entries
            yield from map(self._entry, range(len(entries)), entries)

    def _entry(self, index: int, entry: Action | Menu | None) -> Element:
        if entry is None:
            return element("hr")
        if isinstance(entry, Menu):
            descend = partial(self._menus.append, entry)
            return button(f"menu {index}", descend, entry.title, class_="submenu")
        keys = (element("kbd", each) for each in entry.keys[:1])
        closing = replace(entry, run=partial(self._after_closing, entry.run))
        return action_button(closing, element("span", entry.title), *keys, title=None)
