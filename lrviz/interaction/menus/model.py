"""The Model menu: every choice and field of the sidebar, for the keyboard."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from lrviz.interaction.actions import Action, Menu
from lrviz.interaction.setting_controls import SAMPLE_NUMBERS, choose, chosen, names_in, offered
from lrviz.io.samples import GeneratedSample
from lrviz.training.setting_kinds import Choices, Section, Setting
from lrviz.training.settings import OFFERED
from lrviz.workspace.workspace import Workspace


def model_menu(workspace: Workspace, type_into: Callable[[str], None]) -> Menu:
    """Build the menu. `type_into(name)` gives the focus to that field of the sidebar."""

    def choice(setting: str, value: object, title: str) -> Action:
        return Action(
            f"{setting} {value}",
            title,
            partial(choose, workspace, setting, value),
            checked=lambda: chosen(workspace, setting) == value,
        )

    def field(name: str, title: str, enabled: Callable[[], object] | None = None) -> Action:
        return Action(f"type {name}", f"{title}…", partial(type_into, name), (), enabled)

    def is_generated() -> bool:
        return isinstance(workspace.shown.source.sample, GeneratedSample)

    def item(name: str, setting: Setting[object]) -> Menu | Action:
        if not isinstance(setting.values, Choices):
            return field(name, setting.title, lambda: setting.applies(workspace.settings))
        options = offered(setting.values).items()
        return Menu(setting.title, [choice(name, value, each.title) for value, each in options])

    items = [item(name, OFFERED[name]) for each in get_args(Section) for name in names_in(each)]
    return Menu(
        "&Model",
        [
            *(each for each in items if isinstance(each, Menu)),
            None,
            *(each for each in items if isinstance(each, Action)),
            field("init", "Starting weights"),
            None,
            *(
                field(f"sample {name}", title, is_generated)
                for name, title in SAMPLE_NUMBERS.items()
            ),
        ],
    )
