"""The ids of the actions and menus that a control refers to. Other actions have plain names."""

from enum import StrEnum


class ActionId(StrEnum):
    """An action that a button or a key outside the menus also triggers."""

    PLAY = "play"
    STEP = "step"
    BACK = "back"
    RESET = "reset"
    REMEDY = "remedy"
    UNDO = "undo"
    REDO = "redo"
    CLEAR = "clear"
    ADD_CLASS = "add class"
    RENAME_CLASS = "rename class"
    REMOVE_CLASS = "remove class"
    LOAD_WEIGHTS = "weights in"
    ZOOM_OUT = "zoom out"
    PRESENT = "present"
    NEXT_PAGE = "next page"
    PREVIOUS_PAGE = "previous page"
    RESTORE_PAGE = "page again"
    LEAVE_LESSON = "leave lesson"


class MenuId(StrEnum):
    """A menu that a button also opens."""

    DATA = "data"
    EXPORT = "export"
    COMPARE = "compare"
    LESSONS = "lessons"
    SIGMOID_MODE = "sigmoid mode"


def class_action(slot: int) -> str:
    return f"class {slot}"
