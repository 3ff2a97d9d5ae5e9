"""The Compare menu: other runs, and the answers to "what if?"."""

from functools import partial

from lrviz.core.errors import LrvizError
from lrviz.core.families import SOFTMAX
from lrviz.interaction.actions import Action, Menu
from lrviz.interaction.layout import PanelLayout
from lrviz.interaction.menus.view import view_option
from lrviz.training.history.comparison import PRESETS
from lrviz.training.what_if.overlays import OVERLAYS
from lrviz.workspace.document import Notice
from lrviz.workspace.guidance import TEMPERATURE_HINT
from lrviz.workspace.workspace import Workspace

KEYS = {
    "resamples": ("Shift+F",),
    "svm": ("Shift+V",),
    "perceptron": ("Shift+R",),
    "lda": ("Shift+L",),
    "decay": ("Shift+D",),
}


def compare_menu(workspace: Workspace, layout: PanelLayout) -> Menu:
    def preset(name: str) -> Action:
        def start() -> None:
            workspace.compare(PRESETS[name].runs(workspace.settings))

        return Action(f"compare {name}", PRESETS[name].title, start, KEYS.get(name, ()))

    def is_comparing() -> bool:
        return bool(workspace.shown.compared)

    def on_data_panel(run: partial[None]) -> None:
        run()
        if "images" in layout.shown:
            layout.switch_main()

    def overlay(name: str) -> Action:
        return Action(
            f"overlay {name}",
            OVERLAYS[name].title,
            partial(on_data_panel, partial(workspace.toggle_overlay, name)),
            KEYS.get(name, ()),
            checked=lambda: name in workspace.view_state.overlays,
        )

    def has_temperature() -> bool:
        return workspace.view_state.temperature is not None

    def toggle_temperature() -> None:
        if has_temperature():
            workspace.adjust(temperature=None)
            return
        if workspace.settings.family(len(workspace.dataset.slots)) is not SOFTMAX:
            raise LrvizError(
                "Temperature belongs to softmax. Choose Softmax, or add a third class."
            )
        workspace.adjust(temperature=1.0)
        layout.choose_tab("classes")
        workspace.show_notice(Notice(TEMPERATURE_HINT))

    keep = partial(on_data_panel, partial(workspace.keep_boundary))
    return Menu(
        "&Compare",
        [
            Action("keep", "Keep this &boundary", keep, ("O",)),
            Action(
                "forget",
                "&Remove the kept boundaries",
                workspace.forget_boundaries,
                ("Shift+O",),
                lambda: workspace.view_state.ghosts,
            ),
            Action("another", "&Another sample", workspace.another_sample, ("Shift+A",)),
            None,
            *map(overlay, OVERLAYS),
            None,
            Action("choose penalty", "&Choose the penalty", partial(layout.choose_tab, "path")),
            Action(
                "temperature",
                "&Temperature slider",
                toggle_temperature,
                ("Shift+T",),
                checked=has_temperature,
            ),
            None,
            *map(preset, PRESETS),
            Action("pin", "&Keep these settings for comparison", workspace.pin_settings),
            view_option(workspace, "beside", "&Side by side", "side_by_side", is_comparing),
            Action("alone", "St&op comparing", workspace.stop_comparing, (), is_comparing),
        ],
    )
