"""Choosing the most important message for the status line at the bottom of the window."""

from lrviz.scenes.text.abbreviations import short_name
from lrviz.training.diagnosis import PAUSE
from lrviz.training.history.comparison import has_duplicates
from lrviz.workspace.document import Notice
from lrviz.workspace.gestures import NOT_EDITABLE, is_editable
from lrviz.workspace.workspace import Workspace

READ_HINT = "Point at the plot to read a probability."
TOOL_HINTS = {
    "point": "Click to add a point to {name}.",
    "brush": "Drag to spray points of {name}.",
    "move": "Click a point to select it. Drag a point, the line or the background.",
    "erase": "Click or drag over points to erase them.",
    "read": f"{READ_HINT} To edit the data, choose another tool.",
}
TOOL_TITLES = {tool: tool.capitalize() for tool in TOOL_HINTS} | {"read": "Read only"}
LESSON_HINT = "PageDown and PageUp turn the page. Change anything: U restores the page."
SIDE_BY_SIDE_HINT = "To edit the points, turn off Side by side under Compare."
TEMPERATURE_HINT = "T divides every score z. It changes the picture, and not the weights."
UNEXPECTED_ERROR = "Something went wrong inside lrviz, and that was left undone. You can go on."
NAME_LENGTH = 40


def guidance(workspace: Workspace) -> Notice:
    frame, dataset = workspace.frame, workspace.dataset
    if workspace.failure:
        return Notice(
            f"Training stopped on an unexpected error ({workspace.failure}). "
            "Your points are safe: press Space to start again.",
            is_error=True,
        )
    if workspace.notice and workspace.notice.is_error:
        return workspace.notice
    class_name = short_name(dataset.slot_names[workspace.chosen_slot], dataset.classes, NAME_LENGTH)
    tool = TOOL_HINTS[workspace.tool].format(name=class_name)
    if not is_editable(workspace):
        tool = READ_HINT if workspace.tool == "read" else NOT_EDITABLE
    if dataset.schema.image_shape and workspace.tool == "read":
        tool = "Point at a pixel to read its weight."
    if workspace.is_side_by_side:
        tool = SIDE_BY_SIDE_HINT
    if workspace.shown.source.is_lesson_page and not (len(dataset) or workspace.undo_stack.done):
        return workspace.notice or Notice(LESSON_HINT)
    if not dataset.is_trainable and not is_editable(workspace):
        return Notice(
            "Training needs cases of two classes, and a plot of proportions cannot be edited. "
            "Ctrl+Z undoes, and Ctrl+N starts a blank plane."
        )
    if not dataset.is_trainable:
        return Notice(
            f"Training needs points of two classes. {tool} Keys 1, 2, … choose the class."
        )
    if frame and frame.dataset.is_trainable and not frame.fit:
        return Notice("Training needs points of two classes that are not held out.", True)
    diagnosis = frame.diagnosis if frame and frame.fit else None
    source = workspace.shown.source
    # A lesson page may show an error on purpose. That must not hide the response to a key press.
    if diagnosis and diagnosis.is_error and not (source.is_lesson_page and workspace.notice):
        return Notice(diagnosis.message, True, diagnosis.remedy)
    if workspace.notice and not (frame and frame.step > workspace.notice.last_step):
        return workspace.notice
    if source.is_lesson_page:
        return Notice(LESSON_HINT)
    if frame and frame.step < frame.last_step:
        return Notice(
            f"Looking back at step {frame.step:,} of {frame.last_step:,}. "
            "An edit here drops the later steps; Ctrl+Z brings them back."
        )
    runs = [run.settings for run in frame.runs] if frame else []
    if len(runs) > 1 and has_duplicates(runs, len(dataset.slots)):
        return Notice("Two of the compared runs now train alike. Change a setting to part them.")
    if diagnosis:
        is_idle = diagnosis.remedy == PAUSE and not workspace.playing
        return Notice(diagnosis.message, False, None if is_idle else diagnosis.remedy)
    space = "pauses" if workspace.playing else "trains"
    if frame and frame.fit and not frame.fit.model.parameters[:, :-1].any():
        return Notice(f"The weights are 0, so there is no boundary yet. Space {space}. {tool}")
    return Notice(f"{tool}  Space {space}, ← and → step, Ctrl+Z undoes.")
