"""The commands for image data: drawing on the pad, and selecting mistakes."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.errors import LrvizError
from lrviz.scenes.handwriting import MAX_DRAWN_POINTS
from lrviz.scenes.panels.mistakes import find_mistakes
from lrviz.workspace.workspace import Workspace

# A stroke gains a point when the mouse has moved this fraction of the pad.
SHORTEST_MOVE = 0.015


def draw_to(workspace: Workspace, position: Floats, starts_stroke: bool) -> None:
    """Add a position, from 0 to 1, to the drawing. A drawing replaces a selected digit."""
    view_state = workspace.view_state
    strokes = view_state.drawing if view_state.selected is None else ()
    x, y = position.clip(0, 1).round(3).tolist()
    if sum(map(len, strokes)) >= MAX_DRAWN_POINTS:
        raise LrvizError("The pad is full. Press C to clear it.")
    if starts_stroke or not strokes:
        workspace.adjust(drawing=(*strokes, ((x, y),)), selected=None)
    elif np.hypot(*np.subtract(strokes[-1][-1], (x, y))) >= SHORTEST_MOVE:
        workspace.adjust(drawing=(*strokes[:-1], (*strokes[-1], (x, y))))


def clear_pad(workspace: Workspace) -> None:
    workspace.adjust(drawing=(), selected=None)


def select_next_mistake(workspace: Workspace, direction: int) -> None:
    frame = workspace.frame
    rows = find_mistakes(frame.fit).rows if frame and frame.fit else ()
    if frame is None or not len(rows):
        raise LrvizError("The model makes no mistakes at this step.")
    ids = frame.dataset.points.ids[rows].tolist()
    if direction < 0:
        ids.reverse()
    selected = workspace.view_state.selected
    workspace.select(ids[(ids.index(selected) + 1) % len(ids) if selected in ids else 0])
