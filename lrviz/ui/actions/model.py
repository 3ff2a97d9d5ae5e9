"""The Model menu: every choice and field of the sidebar, for the keyboard."""

from collections.abc import Callable
from functools import partial

from lrviz.interaction.actions import Action, Menu
from lrviz.io.samples import GeneratedSample
from lrviz.ui.controls.sidebar import SAMPLE_NUMBERS
from lrviz.ui.controls.training import CHOICES, NUMBERS, choose, chosen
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

    def choices(setting: str) -> Menu:
        title, options = CHOICES[setting]
        return Menu(title, [choice(setting, *option) for option in options.items()])

    def field(name: str, title: str, enabled: Callable[[], object] | None = None) -> Action:
        return Action(f"type {name}", f"{title}…", partial(type_into, name), (), enabled)

    def is_generated() -> bool:
        return isinstance(workspace.shown.source.sample, GeneratedSample)

    conditions = {
        "learning_rate": lambda: not workspace.settings.is_second_order,
        "batch_size": lambda: workspace.settings.has_batch_size,
    }
    return Menu(
        "&Model",
        [
            *map(choices, CHOICES),
            None,
            *(field(name, title, conditions.get(name)) for name, title in NUMBERS.items()),
            field("init", "Starting weights"),
            None,
            *(
                field(f"sample {name}", title, is_generated)
                for name, title in SAMPLE_NUMBERS.items()
            ),
        ],
    )
