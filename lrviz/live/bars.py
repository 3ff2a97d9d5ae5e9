"""The rows of controls above and below the panels."""

from collections.abc import Iterator
from functools import partial

from lrviz.core.locale import N_, _
from lrviz.interaction.actions import ActionId, class_action
from lrviz.live.advice import for_a_page, for_touch
from lrviz.live.elements import (
    Element,
    action_button,
    button,
    element,
    group,
    menu_button,
    select,
    slider,
)
from lrviz.live.menus import PageMenus
from lrviz.live.sidebar import PageSidebar
from lrviz.live.stage import PageStage
from lrviz.scenes.drawing.shapes import SHAPES
from lrviz.scenes.text.abbreviations import short_name
from lrviz.web.recording import status_line
from lrviz.workspace.document import Notice
from lrviz.workspace.guidance import TOOL_TITLES
from lrviz.workspace.workspace import Workspace

MAX_NAME = 12
# On a narrow screen, more classes than this are chosen from a list.
MAX_CLASS_BUTTONS = 4


def _marker(slot: int, colour: str) -> Element:
    corners = ",".join(f"{50 + 75 * x:.0f}% {50 + 75 * y:.0f}%" for x, y in SHAPES[slot])
    return element("i", style=f"background:{colour};clip-path:polygon({corners})")


class PageBars:
    def __init__(
        self, workspace: Workspace, menus: PageMenus, stage: PageStage, sidebar: PageSidebar
    ) -> None:
        self._workspace, self._menus, self._actions = workspace, menus, menus.actions
        self._stage, self._sidebar = stage, sidebar
        self.is_touch = False

    def menu_buttons(self) -> Iterator[Element]:
        menus, sidebar = self._menus, self._sidebar
        yield menu_button("data", N_("Data"), menus.opener(menus.data))
        yield button("model", sidebar.toggle, _("Model"), aria_pressed=sidebar.is_open)
        yield menu_button("compare", N_("Compare"), menus.opener(menus.compare))
        yield menu_button("panels", N_("Panels"), menus.opener(menus.panels))
        yield menu_button("more", N_("More"), menus.opener(menus.main))

    def tools_key(self) -> object:
        workspace, stage, history = self._workspace, self._stage, self._workspace.undo_stack
        names = workspace.dataset.slots, workspace.dataset.classes, workspace.dataset.is_measured
        state = workspace.chosen_slot, workspace.tool, bool(history.done), bool(history.undone)
        return names, state, stage.is_narrow, stage.layout.theme

    def _classes(self) -> Iterator[Element]:
        workspace, dataset = self._workspace, self._workspace.dataset
        slots, colours = dataset.slots, self._stage.layout.theme.classes
        names = [short_name(name, dataset.classes, MAX_NAME) for name in dataset.classes]
        actions = [self._actions[class_action(slot)] for slot in slots]
        if self._stage.is_narrow and len(slots) > MAX_CLASS_BUTTONS:
            chosen = slots.index(workspace.chosen_slot)
            yield _marker(slots[chosen], colours[slots[chosen]])
            yield select("class", _("Class"), names, chosen, lambda index: actions[index].run())
            return
        for action, slot, name in zip(actions, slots, names, strict=True):
            marker = _marker(slot, colours[slot])
            yield action_button(action, marker, element("bdi", name), class_="class")

    def tools(self) -> Iterator[Element]:
        workspace, actions, dataset = self._workspace, self._actions, self._workspace.dataset
        add = action_button(actions[ActionId.ADD_CLASS], "+", aria_label=_("Add a class"))
        yield group("classes", *self._classes(), add, label=_("Classes"))
        tools = [tool for tool in TOOL_TITLES if tool != "read" or dataset.is_measured]
        titles = [_(TOOL_TITLES[tool]) for tool in tools]
        if self._stage.is_narrow:
            chosen = tools.index(workspace.tool) if workspace.tool in tools else 0
            yield select("tool", _("Tool"), titles, chosen, lambda i: actions[tools[i]].run())
            yield action_button(actions[ActionId.UNDO], "↶", aria_label=_("Undo"))
            return
        buttons = map(action_button, (actions[tool] for tool in tools), titles)
        yield group("joined", *buttons, label=_("Tool"))
        yield action_button(actions[ActionId.UNDO], _("Undo"))
        yield action_button(actions[ActionId.REDO], _("Redo"))

    def transport(self) -> Iterator[Element]:
        workspace, actions, frame = self._workspace, self._actions, self._workspace.frame
        play = _("Pause") if workspace.playing else _("Train")
        yield action_button(actions[ActionId.RESET], _("Reset"))
        yield action_button(actions[ActionId.BACK], class_="back", aria_label=_("One step back"))
        yield action_button(actions[ActionId.PLAY], play, class_="primary")
        yield action_button(actions[ActionId.STEP], class_="step", aria_label=_("One step forward"))
        if frame:
            status = status_line(frame, workspace.view_state)
            yield slider("step", _("Timeline"), frame.step, frame.last_step, workspace.seek, status)
            yield element("span", status, class_="status")

    def guidance(self, notice: Notice, otherwise: str = "") -> Iterator[Element]:
        text = for_a_page(notice.text)
        if self.is_touch and not notice.is_error:
            text = for_touch(text) or otherwise
        # Only an error is read aloud, because other sentences change with every step.
        role = "alert" if notice.is_error else None
        yield element("span", text, class_="problem" if notice.is_error else None, role=role)
        if remedy := notice.remedy:
            yield button("remedy", partial(self._workspace.apply_remedy, remedy), remedy.title)
