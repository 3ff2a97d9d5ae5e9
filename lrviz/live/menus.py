"""The menus and keys of a live page. Nearly all are the window's."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from lrviz.core.locale import _
from lrviz.core.notation import in_words
from lrviz.interaction.actions import Action, Entries, Menu
from lrviz.interaction.layout import PanelLayout
from lrviz.interaction.menus.compare import compare_menu
from lrviz.interaction.menus.data import data_menu
from lrviz.interaction.menus.edit import edit_menu
from lrviz.interaction.menus.train import train_menu
from lrviz.interaction.menus.view import view_entries
from lrviz.interaction.numbers import number_text, parse_number
from lrviz.interaction.session import Session
from lrviz.live.popup import CHANGE_THEME, Popup
from lrviz.scenes.panels import PANELS

# A browser keeps these for itself.
RESERVED_KEYS = {"Ctrl+N", "Ctrl+T", "Ctrl+R", "Ctrl+W"}


def for_page(menu: Menu) -> Menu:
    """Return one of the window's menus without its mnemonics, or keys that a page cannot have."""

    def adapted(entry: Action | Menu | None) -> Action | Menu | None:
        if not isinstance(entry, Action):
            return entry and for_page(entry)
        keys = tuple(each for each in entry.keys if each not in RESERVED_KEYS)
        return replace(entry, title=in_words(entry.title.replace("&", "")), keys=keys)

    return replace(menu, title=menu.title.replace("&", ""), entries=[*map(adapted, menu.entries)])


def _actions(entries: Entries) -> Iterator[Action]:
    for entry in entries:
        if isinstance(entry, Menu):
            yield from _actions(entry.entries)
        elif entry:
            yield entry


def open_panel(layout: PanelLayout, name: str) -> None:
    """Show a panel beside the main one."""
    if name in layout.tab_names:
        layout.choose_tab(name)
    else:
        layout.show_only(tuple(dict.fromkeys((layout.main, name))))
        layout.panel(name).workspace.show_notice(None)  # It may be another panel's hint.


def close_panel(layout: PanelLayout) -> None:
    layout.shrink()
    layout.show_only(())
    layout.panel(layout.main).workspace.show_notice(None)


class PageMenus:
    """`own_data` has the actions that load the page's own data, or a file."""

    def __init__(
        self,
        session: Session,
        layout: PanelLayout,
        popup: Popup,
        own_data: list[Action],
        more: Entries,
    ) -> None:
        self._workspace, self._layout, self._popup = session.workspace, layout, popup
        workspace = session.workspace
        samples = data_menu(workspace).entries[:-1]  # The last is a separator.
        main: Entries = [
            edit_menu(workspace, self._ask_for_name),
            train_menu(session),
            Menu("View", view_entries(workspace, layout, self._ask_for_threshold)),
            None,
            Action(CHANGE_THEME, "Light or dark", lambda: None),
            Action("shrink", "Put the panels back", layout.shrink, ("Esc",), self._can_shrink),
            None,
            *more,
        ]
        parts = [*own_data, None, *samples], compare_menu(workspace, layout).entries, main
        self.data, self.compare, self.main = (for_page(Menu("", each)) for each in parts)
        self.panels = Menu("", [], self._panel_choices)
        self.actions = {each.name: each for each in _actions([self.data, self.compare, self.main])}
        self.keys = {keys: each for each in self.actions.values() for keys in each.keys}

    def _can_shrink(self) -> bool:
        return self._layout.can_shrink

    def opener(self, menu: Menu) -> Callable[[], None]:
        return partial(self._popup.open, menu)

    def press(self, keys: str, is_repeat: bool) -> None:
        action = self.keys.get(keys)
        if (
            action
            and (action.repeats or not is_repeat)
            and (not action.enabled or action.enabled())
        ):
            action.run()

    def _panel_choices(self) -> Iterator[Action]:
        layout = self._layout
        yield replace(self.actions["usual"], run=partial(close_panel, layout))
        for name in filter(layout.suits, layout.names):
            if name != layout.main:
                show, kind = partial(open_panel, layout, name), PANELS[name]
                yield Action(f"panel {name}", _(kind.title), show, kind.keys)

    def _ask_for_name(self) -> None:
        workspace, slot = self._workspace, self._workspace.chosen_slot
        rename = partial(workspace.rename_class, slot)
        self._popup.ask("Class name", workspace.dataset.slot_names[slot], rename)

    def _ask_for_threshold(self, _panel: str) -> None:
        workspace = self._workspace
        text = number_text(workspace.view_state.threshold)
        self._popup.ask("Threshold", text, lambda new: workspace.enter_threshold(parse_number(new)))
