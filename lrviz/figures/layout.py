"""The layout of a whole figure: one panel, or several arranged as in the window."""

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

from lrviz.core.data.dataset import LabelledData
from lrviz.figures.subplot import HEADING_HEIGHT, Subplot, SubplotRole, pixels_of
from lrviz.figures.text import DPI, label_artists, with_text_directions
from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import bold
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels import PANELS, main_panel
from lrviz.scenes.panels.classes import preferred_height
from lrviz.scenes.text.typesetting import LINE_HEIGHT, Box
from lrviz.scenes.text.widths import wrapped
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame

# At these sizes text is as large as in the window. It grows and shrinks with the figure.
ONE_PANEL_SIZE, ALL_PANELS_SIZE = (700, 480), (1150, 760)
MARGIN, TITLE_SIZE = 16, 21
# Bold text is wider than the estimate by this factor.
BOLD_WIDTH = 1.08
SAVING: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "lrviz",
    "pdf.fonttype": 42,
    "savefig.bbox": "standard",
    "savefig.transparent": False,
}
# The date is left out, so that the same figure always gives the same bytes.
METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_DRAWING = threading.Lock()


@contextmanager
def drawing() -> Iterator[None]:
    """Use default matplotlib settings, and hold a lock because those settings are global."""
    with _DRAWING, warnings.catch_warnings(), rc_context():
        rcdefaults()  # The user's matplotlibrc or style must not change an export.
        # `write_export` reports missing characters itself.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


class NotebookFigure(Figure):
    """A Figure that Jupyter can show. A plain one needs pyplot to have been imported."""

    def _repr_png_(self) -> bytes:
        with drawing():
            return figure_file(self, "png")


def blank_figure(size: tuple[int, int], theme: Theme) -> Figure:
    # The 1e-9 keeps rounding errors from removing a pixel.
    inches = (size[0] + 1e-9) / DPI, (size[1] + 1e-9) / DPI
    figure = NotebookFigure(inches, DPI, facecolor=theme.card)
    figure.set_layout_engine("none")
    return figure


def figure_file(figure: Figure, kind: str) -> bytes:
    """Return the content of a file. `kind` is "png", "svg" or "pdf"."""
    out, dpi = io.BytesIO(), DPI if kind == "png" else 2 * DPI
    with rc_context(SAVING):
        colour, metadata = figure.get_facecolor(), METADATA.get(kind)
        figure.savefig(out, format=kind, dpi=dpi, facecolor=colour, metadata=metadata)
    return with_text_directions(out.getvalue()) if kind == "svg" else out.getvalue()


def _draw_title(figure: Figure, title: str, size: tuple[int, int], theme: Theme) -> float:
    """Write the title across the top of the figure, and return the height that it takes."""
    room, text_size = size[0] - 2 * theme.px(MARGIN), theme.px(TITLE_SIZE)
    lines = wrapped(title, room / text_size / BOLD_WIDTH)
    if len(lines) > 1:
        text_size = theme.px(0.8 * TITLE_SIZE)
        lines = wrapped(title, room / text_size / BOLD_WIDTH)
    y = theme.px(MARGIN) / 2
    for line in lines:
        label = Label((bold(line),), (0, 0), text_size, theme.text, (0.5, 0), max_width=room)
        for artist in label_artists(label, size[0] / 2, y, pixels_of(figure), False):
            figure.add_artist(artist)
        y += LINE_HEIGHT * text_size
    return y - theme.px(MARGIN) / 4


def _boxes(
    panel: str, size: tuple[int, int], title_height: float, dataset: LabelledData, theme: Theme
) -> dict[str, Box]:
    gap = theme.px(MARGIN)
    top = gap // 2 + title_height
    width, height = size[0] - 2 * gap, size[1] - gap - top
    if panel != "all":
        return {panel: Box(gap, top, width, height)}
    left = round(0.57 * width)
    x, rest = left + 3 * gap, width - left - 2 * gap
    if main_panel(dataset) == "images":
        plot = 0.42 * height
        return {
            "images": Box(gap, top, left, height),
            "loss": Box(x, top, rest, plot),
            "mistakes": Box(x, top + plot + gap, rest, height - plot - gap),
        }
    table = min(
        preferred_height(len(dataset.slots), theme) + theme.px(HEADING_HEIGHT), 0.45 * height
    )
    plot = (height - table - gap) / 2
    return {
        "data": Box(gap, top, left, height),
        "sigmoid": Box(x, top, rest, plot),
        "loss": Box(x, top + plot + gap / 2, rest, plot),
        "classes": Box(x, top + 2 * plot + gap, rest, table),
    }


class FigureLayout:
    """A matplotlib figure with its canvas and a Subplot for each panel.

    With no `panel`, it has the main panel for the data.
    """

    def __init__(
        self,
        frame: Frame,
        panel: str | None,
        size: tuple[int, int],
        view_state: ViewState,
        theme: Theme,
        role: SubplotRole,
        title: str,
    ) -> None:
        panel = panel or main_panel(frame.dataset)
        usual = ALL_PANELS_SIZE if panel == "all" else ONE_PANEL_SIZE
        theme = replace(theme, scale=min(size[0] / usual[0], size[1] / usual[1]))
        view_state = replace(view_state, camera=view_state.camera_for(frame.dataset))
        self.figure = blank_figure(size, theme)
        self.canvas = FigureCanvasAgg(self.figure)
        title_height = _draw_title(self.figure, title, size, theme) if title else 0
        boxes = _boxes(panel, size, title_height, frame.dataset, theme)
        role = role._replace(has_title=panel == "all" or not title)
        self.subplots = [
            Subplot(
                self.figure,
                box,
                PANELS[name],
                frame,
                view_state,
                theme,
                role._replace(is_primary=i == 0),
            )
            for i, (name, box) in enumerate(boxes.items())
        ]
        for subplot in self.subplots:
            subplot.show(frame)
