"""The View menu: presenting, zoom, panels and themes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QScreen

from lrviz.scenes.drawing.theme import THEMES, Theme
from lrviz.scenes.view_state import SIGMOID_MODES, valid_threshold
from lrviz.ui.action_ids import ActionId, MenuId
from lrviz.ui.actions.registry import Action, Menu
from lrviz.ui.panels.data.axis_menus import axis_choices
from lrviz.ui.panels.landscape import LandscapePanel
from lrviz.ui.panels.metrics import MetricsPanel
from lrviz.ui.panels.panel_layout import PanelLayout
from lrviz.ui.panels.spatial import LossSurfacePanel, SurfacePanel
from lrviz.ui.services.presenter import Presenter, screen_titles
from lrviz.workspace.digits import clear_pad, select_next_mistake
from lrviz.workspace.workspace import Workspace

# Presenting hides the tabs, so the most used panels have their own keys.
TAB_KEYS = {
    "pad": ("W",),
    "mistakes": ("Shift+W",),
    "surface": ("S",),
    "loss-surface": ("Shift+S",),
}
TURN_STEP = 6


def view_option(
    workspace: Workspace,
    name: str,
    title: str,
    option: str,
    enabled: Callable[[], object] | None = None,
) -> Action:
    def is_on() -> bool:
        return getattr(workspace.view_state, option)

    return Action(
        name, title, lambda: workspace.adjust(**{option: not is_on()}), (), enabled, is_on
    )


def _presenting(presenter: Presenter, layout: PanelLayout) -> list[Action | Menu | None]:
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


def _panel_options(workspace: Workspace, layout: PanelLayout) -> Menu:
    def sigmoid_mode(name: str) -> Action:
        choose = partial(workspace.adjust, sigmoid_mode=name)
        return Action(
            f"read {name}",
            SIGMOID_MODES[name],
            choose,
            checked=lambda: workspace.view_state.sigmoid_mode == name,
        )

    def loss_option(option: str, title: str) -> Action:
        toggle = partial(workspace.toggle_loss_option, option)
        return Action(
            option, title, toggle, checked=lambda: getattr(workspace.view_state.loss, option)
        )

    def landscape() -> LandscapePanel:
        panel = layout.panel("landscape")
        assert isinstance(panel, LandscapePanel)
        return panel

    def type_threshold() -> None:
        panels = [layout.panels[name] for name in layout.shown]
        panel = next((each for each in panels if isinstance(each, MetricsPanel)), None)
        if panel is None:
            layout.choose_tab("metrics")
            type_threshold()
        else:
            panel.threshold.refresh()
            panel.threshold.field.start_typing()

    def is_binary() -> bool:
        return workspace.frame is not None and workspace.frame.is_binary

    def threshold(name: str, title: str, change: float, *keys: str) -> Action:
        def run() -> None:
            old = workspace.view_state.threshold
            new = valid_threshold(old + change, 2) if change else 0.5
            if (new - old) * change >= 0:  # A typed value may lie beyond the last step.
                workspace.set_threshold(new)

        return Action(name, title, run, keys, is_binary, repeats=True)

    return Menu(
        "Panel &options",
        [
            Menu("Si&gmoid panel", [*map(sigmoid_mode, SIGMOID_MODES)], id=MenuId.SIGMOID_MODE),
            Menu("Data: x axis", [], partial(axis_choices, workspace, False)),
            Menu("Data: y axis", [], partial(axis_choices, workspace, True)),
            view_option(
                workspace,
                "no band",
                "Data: hide the confidence band",
                "band_hidden",
                lambda: workspace.dataset.is_measured,
            ),
            None,
            threshold("raise threshold", "Threshold up by 0.05", 0.05, "]"),
            threshold("lower threshold", "Threshold down by 0.05", -0.05, "["),
            threshold("half", "&Threshold back to 0.5", 0),
            Action("type threshold", "Type the threshold…", type_threshold, ("Ctrl+T",), is_binary),
            None,
            loss_option("by_epoch", "Loss by epoch"),
            loss_option("logarithmic", "Loss on a logarithmic scale"),
            None,
            Menu("Landscape: across", [], lambda: landscape().axis_choices(0)),
            Menu("Landscape: up", [], lambda: landscape().axis_choices(1)),
            Action(
                "chord",
                "Landscape: a chord through the weights",
                lambda: landscape().toggle_chord(),
                (),
                lambda: "landscape" in layout.shown,
                lambda: workspace.view_state.chord is not None,
            ),
        ],
    )


def _spatial(layout: PanelLayout) -> Menu:
    def shown() -> list[SurfacePanel | LossSurfacePanel]:
        panels = (layout.panels[name] for name in layout.shown)
        return [each for each in panels if isinstance(each, SurfacePanel | LossSurfacePanel)]

    def turn(direction: str, key: str, right: int, up: int) -> Action:
        def run() -> None:
            for panel in shown():
                panel.rotation.turn(TURN_STEP * right, TURN_STEP * up)

        return Action(f"turn {direction}", f"Turn {direction}", run, (key,), shown, repeats=True)

    def reset() -> None:
        for panel in shown():
            panel.rotation.reset()

    def tilt() -> None:
        if "surface" not in layout.shown:
            layout.choose_tab("surface")
        panel = layout.panel("surface")
        assert isinstance(panel, SurfacePanel)
        panel.tilt()

    turns = ("left", "H", 1, 0), ("right", "L", -1, 0), ("up", "K", 0, -1), ("down", "J", 0, 1)
    return Menu(
        "&3-D views",
        [
            Action("tilt", "Tilt from above to the S-curve", tilt, ("V",)),
            Menu("Turn the 3-D view", [turn(*each) for each in turns], keys="H, J, K, L"),
            Action("reset view", "Reset the view", reset, (), shown),
        ],
    )


def _digits(workspace: Workspace, layout: PanelLayout) -> Menu:
    has_images = partial(layout.suits, "images")

    def mistake(name: str, keys: str, direction: int) -> Action:
        title = f"Select the {name} mistake"
        run = partial(select_next_mistake, workspace, direction)
        return Action(f"{name} mistake", title, run, (keys,), has_images, repeats=True)

    return Menu(
        "Di&gits",
        [
            Action("switch main", "Weight images or data", layout.switch_main, ("D",), has_images),
            mistake("next", "X", 1),
            mistake("previous", "Shift+X", -1),
            Action("clear pad", "Clear the pad", partial(clear_pad, workspace), ("C",), has_images),
        ],
    )


def view_menu(
    workspace: Workspace,
    presenter: Presenter,
    layout: PanelLayout,
    current_theme: Callable[[], Theme],
    choose_theme: Callable[[str], None],
) -> Menu:
    def theme(name: str) -> Action:
        title, choose = f"&{name.capitalize()} theme", partial(choose_theme, name)
        return Action(name, title, choose, checked=lambda: current_theme().name == name)

    def tab(name: str) -> Action:
        title, choose = layout.title(name), partial(layout.choose_tab, name)
        suits, keys = partial(layout.suits, name), TAB_KEYS.get(name, ())
        return Action(f"tab {name}", title, choose, keys, suits, lambda: name in layout.shown)

    def has_equal_aspect() -> bool:
        return workspace.view_state.camera_for(workspace.dataset).equal_aspect

    def enlarge(name: str) -> Action:
        title, toggle = layout.title(name), partial(layout.toggle_size, name)
        suits = partial(layout.suits, name)
        return Action(f"enlarge {name}", title, toggle, (), suits, lambda: layout.enlarged == name)

    return Menu(
        "&View",
        [
            *_presenting(presenter, layout),
            None,
            Action("zoom in", "Zoom &in", partial(workspace.zoom, 1), ("+", "="), repeats=True),
            Action(
                ActionId.ZOOM_OUT, "Zoom &out", partial(workspace.zoom, -1), ("-",), repeats=True
            ),
            Action("fit", "&Fit the points", workspace.fit_view, ("F",)),
            Action(
                "equal aspect",
                "E&qual scales on both axes",
                lambda: workspace.set_equal_aspect(not has_equal_aspect()),
                (),
                lambda: workspace.projection.has_two_axes,
                has_equal_aspect,
            ),
            view_option(workspace, "sizes", "&Size points by their error", "sized_by_error"),
            view_option(workspace, "bare", "&Hide the model on the plane", "model_hidden"),
            None,
            Menu(
                "Pa&nels",
                [
                    Action(
                        "next tab", "Open the next tab", partial(layout.choose_next, False), ("G",)
                    ),
                    Action(
                        "next view",
                        "Open the tab's next panel",
                        partial(layout.choose_next, True),
                        ("Shift+G",),
                    ),
                    None,
                    *map(tab, layout.tab_names),
                ],
            ),
            Action(
                "usual",
                "The &usual panels",
                partial(layout.show_only, ()),
                (),
                lambda: layout.chosen or layout.enlarged or layout.is_tall,
            ),
            Menu(
                "&Enlarge",
                [
                    Action(
                        "enlarge", "Enlarge this panel", layout.toggle_size_under_pointer, ("Z",)
                    ),
                    Action(
                        "enlarge next", "Enlarge the next panel", layout.enlarge_next, ("Shift+Z",)
                    ),
                    None,
                    *map(enlarge, layout.names),
                ],
            ),
            _panel_options(workspace, layout),
            _spatial(layout),
            _digits(workspace, layout),
            None,
            *map(theme, THEMES),
        ],
    )
