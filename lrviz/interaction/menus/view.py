"""The entries of the View menu that concern the panels."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from lrviz.interaction.actions import Action, ActionId, Entries, Menu, MenuId
from lrviz.interaction.layout import PanelLayout
from lrviz.interaction.panels.data import axis_choices
from lrviz.interaction.panels.landscape import LandscapePanel
from lrviz.interaction.panels.path import PathPanel
from lrviz.interaction.panels.spatial import SurfacePanel
from lrviz.scenes.panels import PANELS
from lrviz.scenes.view_state import SIGMOID_MODES, valid_threshold
from lrviz.workspace.digits import clear_pad, select_next_mistake
from lrviz.workspace.workspace import Workspace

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


def _listing(choices: Callable[[], list[Action]]) -> Callable[[], list[Action]]:
    return lambda: [replace(each, checked=None) for each in choices()]


def sigmoid_menu(workspace: Workspace) -> Menu:
    def mode(name: str) -> Action:
        return Action(
            f"read {name}",
            SIGMOID_MODES[name],
            partial(workspace.adjust, sigmoid_mode=name),
            checked=lambda: workspace.view_state.sigmoid_mode == name,
        )

    return Menu("Si&gmoid panel", [*map(mode, SIGMOID_MODES)], id=MenuId.SIGMOID_MODE)


def _panel_options(
    workspace: Workspace, layout: PanelLayout, focus_threshold: Callable[[str], None]
) -> Menu:
    def loss_option(option: str, title: str) -> Action:
        toggle = partial(workspace.toggle_loss_option, option)
        return Action(
            option, title, toggle, checked=lambda: getattr(workspace.view_state.loss, option)
        )

    def landscape() -> LandscapePanel:
        panel = layout.panel("landscape")
        assert isinstance(panel, LandscapePanel)
        return panel

    def path() -> PathPanel:
        panel = layout.panel("path")
        assert isinstance(panel, PathPanel)
        return panel

    def penalty(name: str, title: str, run: Callable[[], None], *keys: str) -> Action:
        return Action(name, title, run, keys, lambda: "path" in layout.shown, repeats=bool(keys))

    def type_threshold() -> None:
        names = [name for name in layout.shown if PANELS[name].threshold_slider == "always"]
        if not names:
            layout.choose_tab("metrics")
        focus_threshold(names[0] if names else "metrics")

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
            sigmoid_menu(workspace),
            Menu("Data: x axis", [], _listing(partial(axis_choices, workspace, False))),
            Menu("Data: y axis", [], _listing(partial(axis_choices, workspace, True))),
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
            penalty("stronger", "Penalty path: stronger", lambda: path().shift(True), "}"),
            penalty("weaker", "Penalty path: weaker", lambda: path().shift(False), "{"),
            penalty("best penalty", "Penalty path: use the best", lambda: path().use_best()),
            None,
            Menu("Landscape: across", [], _listing(lambda: landscape().axis_choices(0))),
            Menu("Landscape: up", [], _listing(lambda: landscape().axis_choices(1))),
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
    shown = layout.turning_panels

    def turn(direction: str, key: str, right: int, up: int) -> Action:
        def run() -> None:
            for panel in shown().values():
                panel.turn(TURN_STEP * right, TURN_STEP * up)

        return Action(f"turn {direction}", f"Turn {direction}", run, (key,), shown, repeats=True)

    def reset() -> None:
        for panel in shown().values():
            panel.set_angles(None)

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


def view_entries(
    workspace: Workspace, layout: PanelLayout, focus_threshold: Callable[[str], None]
) -> Entries:
    """`focus_threshold(name)` gives the focus to the threshold's field in that panel."""

    def tab(name: str) -> Action:
        title, choose = PANELS[name].title, partial(layout.choose_tab, name)
        suits, keys = partial(layout.suits, name), PANELS[name].keys
        return Action(f"tab {name}", title, choose, keys, suits, lambda: name in layout.shown)

    def has_equal_aspect() -> bool:
        return workspace.view_state.camera_for(workspace.dataset).equal_aspect

    def enlarge(name: str) -> Action:
        title, toggle = PANELS[name].title, partial(layout.toggle_size, name)
        suits = partial(layout.suits, name)
        return Action(f"enlarge {name}", title, toggle, (), suits, lambda: layout.enlarged == name)

    return [
        Action("zoom in", "Zoom &in", partial(workspace.zoom, 1), ("+", "="), repeats=True),
        Action(ActionId.ZOOM_OUT, "Zoom &out", partial(workspace.zoom, -1), ("-",), repeats=True),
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
                Action("next tab", "Open the next tab", partial(layout.choose_next, False), ("G",)),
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
                Action("enlarge", "Enlarge this panel", layout.toggle_size_under_pointer, ("Z",)),
                Action("enlarge next", "Enlarge the next panel", layout.enlarge_next, ("Shift+Z",)),
                None,
                *map(enlarge, layout.names),
            ],
        ),
        _panel_options(workspace, layout, focus_threshold),
        _spatial(layout),
        _digits(workspace, layout),
    ]
