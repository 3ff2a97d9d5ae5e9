"""The entries of the View menu that concern the screen: presenting, size and themes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QScreen

from lrviz.interaction.action_ids import ActionId
from lrviz.interaction.actions import Action, Entries, Menu
from lrviz.interaction.layout import PanelLayout
from lrviz.scenes.drawing.theme import THEMES
from lrviz.ui.services.presenter import Presenter, screen_titles


def presenting_entries(presenter: Presenter, layout: PanelLayout) -> Entries:
    def is_on() -> bool:
        return presenter.is_on

    def escape() -> None:
        if layout.can_shrink:
            layout.shrink()
        else:
            presenter.stop()

    def zoom(name: str, title: str, steps: int, *keys: str) -> Action:
        return Action(name, title, partial(presenter.zoom, steps), keys)

    def screens() -> dict[str, QScreen | None]:
        return {"The screen that the window is on": None, **screen_titles()}

    def screen_choices() -> dict[str, Callable[[], object]]:
        return {title: partial(presenter.choose_screen, each) for title, each in screens().items()}

    def chosen_screen() -> str:
        return next(title for title, each in screens().items() if each is presenter.screen)

    return [
        Action(ActionId.PRESENT, "&Present", presenter.start, ("F5", "Shift+F5")),
        Menu("P&resent on", [], screen_choices, chosen=chosen_screen),
        Action("stop presenting", "Stop presenting", presenter.stop, (), is_on),
        Action(
            "escape",
            "Shrink the panel, or stop presenting",
            escape,
            ("Esc",),
            lambda: layout.can_shrink or is_on(),
        ),
        Action(
            "controls",
            "Show the controls",
            presenter.toggle_controls,
            ("T",),
            is_on,
            lambda: not presenter.is_projected,
        ),
        Action("blank screen", "&Blank the screen", presenter.blank.cover, ("B", ".")),
        None,
        zoom("larger", "Everything larger", 1, "Ctrl++", "Ctrl+="),
        zoom("smaller", "Everything smaller", -1, "Ctrl+-"),
        zoom("usual size", "The usual size", 0, "Ctrl+0"),
    ]


def theme_entries(layout: PanelLayout, choose_theme: Callable[[str], None]) -> Entries:
    def theme(name: str) -> Action:
        title, choose = f"&{name.capitalize()} theme", partial(choose_theme, name)
        return Action(name, title, choose, checked=lambda: layout.theme.name == name)

    return [*map(theme, THEMES)]
