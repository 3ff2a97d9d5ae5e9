"""A whole figure: one panel, or all four as in the window."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from matplotlib import rc_context, rcdefaults
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from lrviz.figures.subplot import HEADING_HEIGHT, Subplot
from lrviz.figures.text import DPI
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.classes import preferred_height
from lrviz.scenes.text.typesetting import Box
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame

# At these sizes text is as large as in the window. It grows and shrinks with the figure.
ONE_PANEL_SIZE, ALL_PANELS_SIZE = (700, 480), (1150, 760)
MARGIN = 16
SAVING: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "lrviz",
    "pdf.fonttype": 42,
    "savefig.bbox": "standard",
    "savefig.transparent": False,
}
# Without a date, the same figure is the same file.
METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_DRAWING = threading.Lock()


@contextmanager
def drawing() -> Iterator[None]:
    """Matplotlib's settings are global, so one thread draws at a time."""
    with _DRAWING, warnings.catch_warnings(), rc_context():
        rcdefaults()  # The user's matplotlibrc or style must not change an export.
        # Exports report this in their own words.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def blank_figure(size: tuple[int, int], theme: Theme) -> Figure:
    # The hair's breadth keeps rounding from costing a pixel.
    figure = Figure(((size[0] + 1e-9) / DPI, (size[1] + 1e-9) / DPI), DPI, facecolor=theme.card)
    figure.set_layout_engine("none")
    return figure


def figure_file(figure: Figure, kind: str) -> bytes:
    """`kind` is png, svg or pdf."""
    out, dpi = io.BytesIO(), DPI if kind == "png" else 2 * DPI
    with rc_context(SAVING):
        colour, metadata = figure.get_facecolor(), METADATA.get(kind)
        figure.savefig(out, format=kind, dpi=dpi, facecolor=colour, metadata=metadata)
    return out.getvalue()


def _boxes(panel: str, size: tuple[int, int], class_count: int, theme: Theme) -> dict[str, Box]:
    gap = theme.px(MARGIN)
    width, height = size[0] - 2 * gap, size[1] - gap - gap // 2
    if panel != "all":
        return {panel: Box(gap, gap // 2, width, height)}
    left = round(0.57 * width)
    table = min(preferred_height(class_count, theme) + theme.px(HEADING_HEIGHT), 0.45 * height)
    plot = (height - table - gap) / 2
    x, rest, top = left + 3 * gap, width - left - 2 * gap, gap // 2
    return {
        "data": Box(gap, top, left, height),
        "sigmoid": Box(x, top, rest, plot),
        "loss": Box(x, top + plot + gap / 2, rest, plot),
        "classes": Box(x, top + 2 * plot + gap, rest, table),
    }


class FigureLayout:
    def __init__(
        self,
        frame: Frame,
        panel: str,
        size: tuple[int, int],
        view_state: ViewState,
        theme: Theme,
        is_animated: bool,
    ) -> None:
        usual = ALL_PANELS_SIZE if panel == "all" else ONE_PANEL_SIZE
        theme = replace(theme, scale=min(size[0] / usual[0], size[1] / usual[1]))
        view_state = replace(view_state, camera=view_state.camera_for(frame.dataset))
        self.figure = blank_figure(size, theme)
        self.canvas = FigureCanvasAgg(self.figure)
        boxes = _boxes(panel, size, len(frame.dataset.slots), theme)
        self.subplots = [
            Subplot(
                self.figure,
                box,
                PANELS[name],
                frame,
                view_state,
                theme,
                index == 0,
                is_animated,
            )
            for index, (name, box) in enumerate(boxes.items())
        ]
        for subplot in self.subplots:
            subplot.show(frame)
