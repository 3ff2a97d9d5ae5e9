"""The entries of the View menu that concern the screen: presenting, size and themes."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from PySide6.QtGui import QGuiApplication

from lrviz.core.locale import LANGUAGES, Locale
from lrviz.core.notation import NOTATIONS
from lrviz.interaction.actions import Action, ActionId, Entries, Menu, choice
from lrviz.interaction.ink import Ink, InkTool
from lrviz.interaction.layout import PanelLayout
from lrviz.interaction.session import Session
from lrviz.scenes.drawing.theme import THEMES
from lrviz.ui.services.presenter import Presenter


def presenting_entries(presenter: Presenter, layout: PanelLayout, ink: Ink) -> Entries:
    def is_on() -> bool:
        return presenter.is_on

    def escape() -> None:
        if ink.tool or ink.strokes:
            ink.tool = None
            ink.clear()
        elif layout.can_shrink:
            layout.shrink()
        else:
            presenter.stop()

    def ink_tool(tool: InkTool, title: str, key: str) -> Action:
        return Action(
            tool, title, partial(ink.toggle, tool), (key,), None, lambda: ink.tool == tool
        )

    def zoom(name: str, title: str, steps: int, *keys: str) -> Action:
        return Action(name, title, partial(presenter.zoom, steps), keys)

    def screens() -> Iterator[Action]:
        choose, chosen = presenter.choose_screen, presenter.screen
        yield choice("The screen that the window is on", partial(choose, None), chosen is None)
        for number, screen in enumerate(QGuiApplication.screens(), 1):
            size = screen.size()
            title = f"Screen {number}: {screen.name()}, {size.width()}×{size.height()}"
            yield choice(title, partial(choose, screen), screen is chosen)

    return [
        Action(ActionId.PRESENT, "&Present", presenter.start, ("F5", "Shift+F5")),
        Menu("P&resent on", [], screens),
        Action(ActionId.STOP_PRESENTING, "Stop presenting", presenter.stop, (), is_on),
        Action(
            "escape",
            "Remove the ink, shrink the panel, or stop presenting",
            escape,
            ("Esc",),
            lambda: layout.can_shrink or is_on() or ink.tool or ink.strokes,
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
        ink_tool("pen", "Draw with the pen", "Ctrl+P"),
        ink_tool("eraser", "Erase ink", "Ctrl+Shift+P"),
        None,
        zoom("larger", "Everything larger", 1, "Ctrl++", "Ctrl+="),
        zoom("smaller", "Everything smaller", -1, "Ctrl+-"),
        zoom("usual size", "The usual size", 0, "Ctrl+0"),
    ]


def locale_entries(session: Session, choose: Callable[[Locale], None]) -> Entries:
    def menu(title: str, field: str, titles: Mapping[str, str]) -> Menu:
        def choices() -> Iterator[Action]:
            for name, words in titles.items():
                locale = session.locale._replace(**{field: name})
                yield choice(words, partial(choose, locale), locale == session.locale)

        return Menu(title, [], choices)

    notations = {name: notation.title for name, notation in NOTATIONS.items()}
    return [menu("Not&ation", "notation", notations), menu("Language", "language", LANGUAGES)]


def theme_entries(layout: PanelLayout, choose_theme: Callable[[str], None]) -> Entries:
    def theme(name: str) -> Action:
        title, choose = f"&{name.capitalize()} theme", partial(choose_theme, name)
        return Action(name, title, choose, checked=lambda: layout.theme.name == name)

    return [*map(theme, THEMES)]
