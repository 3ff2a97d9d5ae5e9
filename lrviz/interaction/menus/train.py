"""The Train menu."""

from dataclasses import replace
from functools import partial

from lrviz.core.errors import MAX_STEPS
from lrviz.interaction.actions import Action, ActionId, Menu
from lrviz.interaction.numbers import SPEEDS, nearest_index, speed_text
from lrviz.interaction.session import Session
from lrviz.workspace.guidance import guidance


def train_menu(session: Session) -> Menu:
    workspace = session.workspace

    def step(name: str, title: str, keys: tuple[str, ...], direction: int, epoch: bool) -> Action:
        return Action(name, title, partial(workspace.step, direction, epoch), keys, repeats=True)

    def single_step(name: str, title: str, direction: int, arrow: str, other_arrow: str) -> Action:
        with_alt = f"Alt+{arrow}", f"Alt+{other_arrow}"
        action = step(name, title, (arrow, *with_alt), direction, False)
        return replace(action, clicker_keys=with_alt)

    def change_speed(steps: int) -> None:
        index = nearest_index(SPEEDS, workspace.speed) + steps
        workspace.set_speed(SPEEDS[min(max(index, 0), len(SPEEDS) - 1)])
        session.show_message(f"Speed: {speed_text(workspace.speed)}.")

    def follow_advice() -> None:
        if remedy := guidance(workspace).remedy:
            workspace.apply_remedy(remedy)

    return Menu(
        "&Train",
        [
            Action(ActionId.PLAY, "&Train or pause", workspace.toggle_play, ("Space",)),
            None,
            single_step(ActionId.STEP, "One step forward", 1, "Right", "Down"),
            single_step(ActionId.BACK, "One step back", -1, "Left", "Up"),
            step("epoch", "One epoch forward", ("Shift+Right",), 1, True),
            step("epoch back", "One epoch back", ("Shift+Left",), -1, True),
            Action("first", "Go to step 0", partial(workspace.seek, 0), ("Home",)),
            Action("last", "Go to the last step", partial(workspace.seek, MAX_STEPS), ("End",)),
            None,
            Action("faster", "&Faster", partial(change_speed, 1), ("Shift+Up",)),
            Action("slower", "&Slower", partial(change_speed, -1), ("Shift+Down",)),
            None,
            Action(ActionId.RESET, "&Reset: start again with these points", workspace.reset),
            Action(
                ActionId.REMEDY,
                "Follow the &advice",
                follow_advice,
                (),
                lambda: guidance(workspace).remedy,
            ),
        ],
    )
