"""The record that declares a panel, and the input from which its Scene is made."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, StrEnum, auto
from typing import Literal, NamedTuple

from lrviz.core.data.dataset import LabelledData
from lrviz.core.locale import _
from lrviz.core.terms import Term
from lrviz.scenes.descriptions import spoken_points
from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.projection import Projection
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.further import Further
from lrviz.training.analysis.loss_surface import LossSurface
from lrviz.training.analysis.predictions import Fit
from lrviz.training.what_if.overlays import Overlay
from lrviz.training.what_if.penalty_path import PathFits


@dataclass(frozen=True, eq=False)
class PanelInput:
    """The data from which a panel's Scene is made, in the window or in a figure.

    `dataset` may be newer than the frame's, so that a dragged point does not lag. Only the window
    sets `is_live` and the fields after it.
    """

    frame: Frame | None
    dataset: LabelledData
    view_state: ViewState
    # The id of the point that plots mark: the selected one, or the one in the Step panel.
    marked: int | None
    # A plain figure leaves out the step, the rings and the notes.
    is_plain: bool = False
    is_live: bool = False
    # The data panel's viewport, the features under the pointer, and the keyboard's crosshair.
    data_view: Viewport | None = None
    pointer: tuple[float, ...] | None = None
    crosshair: tuple[float, float] | None = None
    # Whether the Predict panel is open, so that the data panel marks its case.
    shows_case: bool = False
    # Whether the user is turning a 3-D view, which then has less detail so that it keeps up.
    is_turning: bool = False
    # The panel's previous viewport, which it may keep so that its axes do not move.
    previous_view: Viewport | None = None
    # The window computes these in the background. A figure computes them when they are needed.
    surfaces: tuple[LossSurface, ...] = ()
    overlays: Mapping[str, Overlay] = field(default_factory=dict)
    path: PathFits | str | None = None
    further: Further = field(default_factory=Further)

    @staticmethod
    def of(frame: Frame, view_state: ViewState, is_plain: bool = False) -> "PanelInput":
        marked = None if is_plain else view_state.selected
        return PanelInput(frame, frame.dataset, view_state, marked, is_plain)

    @property
    def projection(self) -> Projection:
        return self.view_state.projection_for(self.dataset)


class TablePage(NamedTuple):
    """A scene that shows `rows` out of `row_count`, and one of `column_pages` sets of columns.

    `is_complete` says that nothing is left out. `unit_areas` has the top, the bottom and the
    feature of each row whose unit can be chosen. `name_areas` has the top, the bottom, the right
    end and the term of each name.
    """

    scene: Scene
    rows: range = range(0)
    row_count: int = 0
    column_pages: int = 1
    is_complete: bool = False
    unit_areas: tuple[tuple[float, float, int], ...] = ()
    name_areas: tuple[tuple[float, float, float, Term], ...] = ()
    shows_all_classes: bool = True
    lines_used: float = 0


class Place(StrEnum):
    """Where a panel is in the window: on the left, or in the column from top to bottom."""

    MAIN = "main"
    TOP = "top"
    MIDDLE = "middle"
    STEP_TAB = "step"
    CLASSES_TAB = "classes"
    COEFFICIENTS_TAB = "coefficients"
    LANDSCAPE_TAB = "landscape"
    METRICS_TAB = "metrics"


class Gestures(Enum):
    """What the pointer does in a panel. `lrviz.interaction.panels` carries these out."""

    EDIT_POINTS = auto()
    SEEK_STEP = auto()
    SELECT_POINT_OR_DRAG_THRESHOLD = auto()
    SELECT_ROW = auto()
    SELECT_IMAGE = auto()
    READ_PIXEL = auto()
    DRAW_DIGIT = auto()
    RESTART_OR_DRAW_CHORD = auto()
    SET_PENALTY = auto()
    TURN_PROBABILITY_SURFACE = auto()
    TURN_LOSS_SURFACE = auto()


class DragThreshold(NamedTuple):
    """A drag in a plot of rates, which sets the threshold that (x, y) stands for."""

    threshold_at: Callable[[Frame, Fit, float, float], float | None]


class BrowseTable(NamedTuple):
    """Scrolling through a table of coefficients, and choosing the unit of a row."""

    page: Callable[[PanelInput, float, float, Theme], TablePage]


class Numbers(Enum):
    """What an export holds if it is not a picture."""

    WEIGHTS = auto()
    POINTS = auto()
    POINTS_ALONE = auto()
    LOSS_HISTORY = auto()
    ROC_CURVE = auto()
    COEFFICIENTS = auto()
    TRAINING_SCRIPT = auto()


@dataclass(frozen=True)
class PanelKind:
    """Everything that the window, exports and lessons know about a panel.

    `scene` is also given the width and height of the plot, in pixels. An export or a lesson can
    ask for any panel, so it must cope with all data, if only by setting `Scene.why_empty`.
    """

    title: str
    scene: Callable[[PanelInput, float, float, Theme], Scene]
    _: KW_ONLY
    place: Place
    # The tooltip.
    about: str
    # Returns the sentences for a screen reader.
    describe: Callable[[Frame, Fit, ViewState, Scene], list[str]]
    # The text on its tab, if the title is too long for that.
    tab_label: str = ""
    # Shown in the status line when its tab is opened.
    hint: str = ""
    # The shortcuts that open its tab. Presenting hides the tabs.
    keys: tuple[str, ...] = ()
    # The window offers the panel only for data that it suits.
    suits: Callable[[LabelledData], bool] = lambda _: True
    # What it can export besides pictures. A file gets the first that its format can hold.
    numbers: tuple[Numbers, ...] = ()

    # Returns the options that the scene reads. The window redraws it when they change.
    options: Callable[[ViewState], object] = lambda view_state: view_state
    gestures: Gestures | DragThreshold | BrowseTable | None = None
    threshold_slider: Literal["never", "when enlarged", "always"] = "never"
    has_temperature_slider: bool = False
    # Whether the scene reads the data panel's view and pointer.
    follows_pointer: bool = False
    # Whether the scene needs a pass over all the points. Large data then builds it in a job.
    is_slow: bool = False
    # Whether the other panels mark the point that it explains, or the case that it predicts.
    marks_point: bool = False
    marks_case: bool = False

    shows_plane: bool = False
    shows_loss_surface: bool = False
    shows_compared: bool = False
    # Whether it shows each compared run in a plot of its own.
    has_plot_per_run: Callable[[ViewState], bool] = lambda _: False
    # Whether the window notes that it shows only the first of the compared runs.
    names_run: bool = False
    # Whether the window has a row above the plot for the scene's legend.
    has_legend: bool = False

    # Whether opening its tab gives it the whole height of the column.
    is_tall: bool = False
    # Whether it needs the wider column, even when large text leaves little room for the data.
    is_wide: bool = False
    # Whether a web page always keeps it wider than a phone.
    scrolls_on_phones: bool = False
    # The scale of its content while it is enlarged, and whether it then hides the main panel.
    magnification: float = 1.5
    fills_window: bool = False

    def offers_threshold(self, is_enlarged: bool) -> bool:
        return self.threshold_slider == "always" or (
            is_enlarged and self.threshold_slider != "never"
        )

    def description(self, frame: Frame | None, view_state: ViewState, scene: Scene | None) -> str:
        """Return the text for screen readers."""
        if frame is None or scene is None:
            return ""
        if frame.fit is None:
            return f"{spoken_points(frame)}. " + _(
                "There is no model until two classes have points."
            )
        sentences = self.describe(frame, frame.fit, view_state, scene)
        sentences = [*sentences, ", ".join(frame.problem.notes)]
        return " ".join(f"{sentence.rstrip('.。')}." for sentence in sentences if sentence)
