"""Export of runs as figures, animations, web pages, tables and weights."""

import io
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

from lrviz.core.errors import LrvizError, quoted
from lrviz.core.locale import (
    DEFAULT_LOCALE,
    LANGUAGES,
    NOTATION_NAMES,
    Locale,
    _,
    current_locale,
    in_english,
    using,
)
from lrviz.core.progress import Progress, no_progress, part_of
from lrviz.figures.coefficient_files import coefficients_csv, coefficients_latex
from lrviz.io import spreadsheets
from lrviz.io.documents.document import Document
from lrviz.io.documents.writer import document_pieces
from lrviz.io.files import PathLike, known_suffix, write_file
from lrviz.io.training_script import training_script
from lrviz.io.weights.formats import WRITERS
from lrviz.scenes import panels
from lrviz.scenes.drawing.theme import THEMES
from lrviz.scenes.panels.data.panel import NOT_SIDE_BY_SIDE, is_side_by_side
from lrviz.scenes.panels.data.what_if import overlays_of, why_not_drawn
from lrviz.scenes.panels.kind import Numbers, PanelInput
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame, take_frame
from lrviz.training.analysis.further import full_inference
from lrviz.training.analysis.predictions import Fit
from lrviz.training.exported_model import model_to_export
from lrviz.training.history.experiment import Experiment
from lrviz.training.history.run import TrainingRun
from lrviz.training.history.sampling import steps_shown
from lrviz.training.setting_kinds import check_choice, check_whole_number
from lrviz.training.train import assess_stopped
from lrviz.training.what_if.overlays import OVERLAYS, overlays_among
from lrviz.web.live_page import LiveParts, check_fits_in_page, described
from lrviz.web.recording import Recording
from lrviz.web.run_page import DEFAULT_TITLE, main_panels, run_page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lrviz.figures.layout import FigureLayout

FIGURES, ANIMATIONS = (".png", ".svg", ".pdf"), (".gif", ".mp4")
WEB_PAGE = ".html"
PICTURES = (*FIGURES, *ANIMATIONS, WEB_PAGE)
SUFFIXES = (*PICTURES, *WRITERS)
# The features and the label with no solution, as for homework. It is only a table.
POINTS = "points"
PANELS = (*panels.PANELS, "all")
SUBJECTS = (*PANELS, POINTS)
COEFFICIENT_WRITERS = {".csv": coefficients_csv, ".tex": coefficients_latex}
NUMBER_FORMATS = {
    Numbers.WEIGHTS: tuple(WRITERS),
    Numbers.COEFFICIENTS: tuple(COEFFICIENT_WRITERS),
    Numbers.POINTS: (".csv",),
    Numbers.POINTS_ALONE: (".csv",),
    Numbers.LOSS_HISTORY: (".csv",),
    Numbers.ROC_CURVE: (".csv",),
    Numbers.TRAINING_SCRIPT: (".py",),
}
FIGURE_SIZE, ANIMATION_SIZE = (1600, 900), (800, 450)
SMALLEST_SIDE, LARGEST_SIDE = 100, 10_000
MAX_FRAMES, MAX_ANIMATED_PIXELS = 1000, 10**9
MAX_TITLE = 200
PREVIEW_SIDE, PREVIEW_ROWS = 1600, 40
CONTAINS_DATA = "The page contains the data points, so share it only if you may share them."
ONLY_CSV = "The points alone can be written only as .csv."
ONLY_HTML_IS_LIVE = "Only a web page can be live. Give a name that ends in .html."
NO_MP4 = 'MP4 needs an optional extra. Install lrviz again as ".[mp4]".'


@dataclass(frozen=True)
class ExportOptions:
    """The options of an export.

    `step` defaults to the current step, or to the last for animations and web pages.
    A .csv holds the weights unless `panel` is given.
    `title` and `plain` apply to figures, animations and web pages.
    """

    panel: str | None = None
    step: int | None = None
    size: tuple[int, int] | None = None
    theme: str = "light"
    frames: int = 100
    view_state: ViewState = field(default_factory=ViewState)
    title: str | None = None
    plain: bool = False
    # These are drawn in place of the view's own overlays.
    overlays: tuple[str, ...] | None = None
    # Whether a web page can train, and not only replay.
    live: bool = False

    def __post_init__(self) -> None:
        if self.overlays is not None:
            for name in self.overlays:
                check_choice("overlay", name, OVERLAYS)
            chosen = overlays_among(self.overlays)
            object.__setattr__(self, "view_state", replace(self.view_state, overlays=chosen))
        if not isinstance(self.title, str | None) or len(self.title or "") > MAX_TITLE:
            raise LrvizError(f"The title must be text of at most {MAX_TITLE} characters.")
        check_choice("panel", "data" if self.panel is None else self.panel, SUBJECTS)
        check_choice("theme", self.theme, THEMES)
        check_whole_number("number of frames", self.frames, 2, MAX_FRAMES)
        if self.size is not None:
            if not isinstance(self.size, tuple | list) or len(self.size) != 2:
                raise LrvizError(
                    f"The size must be (width, height) in pixels, not {quoted(self.size)}."
                )
            for what, side in zip(("width", "height"), self.size, strict=True):
                check_whole_number(what, side, SMALLEST_SIDE, LARGEST_SIDE)

    @property
    def clean_title(self) -> str:
        # A command line can hold bytes that are not text.
        return " ".join((self.title or "").encode(errors="replace").decode().split())

    def size_for(self, suffix: str) -> tuple[int, int]:
        return self.size or (ANIMATION_SIZE if suffix in ANIMATIONS else FIGURE_SIZE)


def locale_of(notation: str | None, language: str | None) -> Locale:
    """Return the locale that a user has named. None stands for the default."""
    locale = Locale(
        DEFAULT_LOCALE.notation if notation is None else notation,
        DEFAULT_LOCALE.language if language is None else language,
    )
    check_choice("notation", locale.notation, NOTATION_NAMES)
    check_choice("language", locale.language, LANGUAGES)
    return locale


def _check_panel_applies(frame: Frame, export: ExportOptions) -> None:
    """Raise an error if the chosen panel or overlays have nothing to show for this frame."""
    if export.overlays:
        if (export.panel or panels.main_panel(frame.dataset)) not in ("data", "all"):
            raise LrvizError("An overlay is drawn on the data panel, so export that panel.")
        if is_side_by_side(frame, export.view_state):
            raise LrvizError(NOT_SIDE_BY_SIDE)
        inputs = PanelInput.of(frame, export.view_state)
        for name, overlay in overlays_of(inputs).items():
            if reason := why_not_drawn(name, overlay, inputs.projection):
                raise LrvizError(reason)
    if panel := panels.PANELS.get(export.panel or panels.main_panel(frame.dataset)):
        inputs = PanelInput.of(frame.at_threshold(export.view_state.threshold), export.view_state)
        with in_english():
            reason = panel.scene(inputs, *ANIMATION_SIZE, THEMES[export.theme]).why_empty
        if reason:
            raise LrvizError(f"The {panel.title} panel cannot be exported for this data. {reason}")


def layout_of(frame: Frame, export: ExportOptions, suffix: str = ".png") -> "FigureLayout":
    from lrviz.figures.layout import FigureLayout  # Loads matplotlib.
    from lrviz.figures.subplot import SubplotRole

    if export.panel == POINTS:
        raise LrvizError(ONLY_CSV)
    _check_panel_applies(frame, export)
    size, theme = export.size_for(suffix), THEMES[export.theme]
    role = SubplotRole(is_animated=suffix in ANIMATIONS, is_plain=bool(export.plain))
    return FigureLayout(
        frame, export.panel, size, export.view_state, theme, role, export.clean_title
    )


def figure_of(frame: Frame, export: ExportOptions) -> "Figure":
    from lrviz.figures.layout import drawing

    with drawing():
        figure = layout_of(frame, export).figure
        figure.draw_without_rendering()  # Create the ticks while the default settings apply.
    return figure


def _fit(frame: Frame) -> Fit:
    if frame.fit is None:
        raise LrvizError("There are no weights until two classes have points.")
    return frame.fit


def _steps_to_animate(run: TrainingRun, export: ExportOptions, suffix: str) -> list[int]:
    steps = steps_shown(_last_step(run, export), export.frames)
    width, height = export.size_for(suffix)
    if suffix == ".mp4" and not find_spec("av"):
        raise LrvizError(NO_MP4)
    if len(steps) < 2:
        raise LrvizError("There is no training to animate yet.")
    if len(steps) * width * height > MAX_ANIMATED_PIXELS:
        raise LrvizError(
            f"{len(steps)} frames of {width}×{height} are past the limit of "
            f"{MAX_ANIMATED_PIXELS:,} pixels. Choose fewer frames or a smaller size."
        )
    return steps


def _last_step(run: TrainingRun, export: ExportOptions) -> int:
    return run.last_step if export.step is None else export.step


def _picture(runs: Experiment, export: ExportOptions, suffix: str, progress: Progress) -> bytes:
    from lrviz.figures import animation
    from lrviz.figures.layout import drawing, figure_file

    def frame_at(step: int) -> Frame:
        runs.seek(step)
        return take_frame(*runs.runs)

    with drawing():
        progress(0)
        if suffix in FIGURES:
            return figure_file(layout_of(take_frame(*runs.runs), export).figure, suffix[1:])
        steps = _steps_to_animate(runs.primary, export, suffix)
        animator = animation.Animator(layout_of(frame_at(steps[-1]), export, suffix), frame_at)
        encode = animation.as_gif if suffix == ".gif" else animation.as_mp4
        return encode(animator, steps, progress)


def _web_page(runs: Experiment, export: ExportOptions, progress: Progress) -> bytes:
    if export.size:
        raise LrvizError("A web page fits itself to the screen, so it cannot be given a size.")
    steps = steps_shown(_last_step(runs.primary, export), export.frames)
    is_one_panel = export.panel and export.panel != "all"
    if is_one_panel or export.overlays:
        _check_panel_applies(take_frame(*runs.at(steps[-1]).runs), export)
    view_state = export.view_state
    is_blank_pad = export.panel == "pad" and not view_state.drawing and view_state.selected is None
    if is_blank_pad and not export.live:
        raise LrvizError("A reader cannot draw on this page. Draw a digit before you export it.")
    names = [str(export.panel)] if is_one_panel else main_panels(runs.primary.problem.dataset)
    recording = Recording(runs, steps, names, export.view_state, bool(export.plain))
    # These describe how the whole run ended, such as that the classes are separable.
    is_whole = steps[-1] == runs.primary.last_step
    with in_english():
        warnings = [x.message for x in assess_stopped(runs.primary).warnings] if is_whole else []
    live = None
    if export.live:
        live = _live_parts(runs.at(steps[-1]), export, part_of(progress, 0, 0.7))
        progress = part_of(progress, 0.7, 1)
    return run_page(recording, export.clean_title, export.theme, progress, warnings, live)


def _live_parts(runs: Experiment, export: ExportOptions, progress: Progress) -> LiveParts:
    from lrviz.web.runtime.bundle import runtime_text

    if export.plain:
        raise LrvizError("A live page cannot be plain, because students need its notes.")
    check_fits_in_page(runs)
    if runs.primary.state.step < runs.primary.last_step:  # Students go on from the chosen step.
        runs.apply_edit(runs.primary.problem.dataset, [run.problem.settings for run in runs.runs])
    title = export.clean_title or _(DEFAULT_TITLE)
    document = Document(runs, title, export.view_state.for_saving().to_dict())
    panel = None if export.panel == "all" else export.panel
    description = described(document="".join(document_pieces(document)), panel=panel)
    return LiveParts(description, runtime_text(progress))


def _numbers(panel: str | None, suffix: str) -> Numbers:
    """Return which numbers of the panel the file holds, or raise an error if it can hold none."""
    if panel == POINTS:
        return Numbers.POINTS_ALONE
    # A CSV file is one table, so it cannot stand for all the panels.
    if panel is None or (panel == "all" and suffix != ".csv"):
        return Numbers.WEIGHTS
    for numbers in panels.PANELS[panel].numbers if panel != "all" else ():
        if suffix in NUMBER_FORMATS[numbers]:
            return numbers
    if suffix == ".csv":
        raise LrvizError(
            "Only the weights, and data, points, loss, roc and coefficients, can be written as CSV."
        )
    raise LrvizError(
        f"A {suffix} file holds the model's weights, not the {panel} panel. Leave the panel out, "
        f"or export it as {' or '.join(FIGURES)}."
    )


def render(
    runs: Experiment, export: ExportOptions, suffix: str, progress: Progress = no_progress
) -> bytes:
    """Return the content of a file with that suffix. Weights and tables use the primary run."""
    if (export.title or export.plain or export.overlays) and suffix not in PICTURES:
        raise LrvizError(
            "Only a figure, an animation or a web page can have a title or an overlay, or be "
            f"plain, not a {suffix} file."
        )
    if export.live and suffix != WEB_PAGE:
        raise LrvizError(ONLY_HTML_IS_LIVE)
    if export.panel == POINTS and suffix != ".csv":
        raise LrvizError(ONLY_CSV)
    runs = runs.at(export.step)
    if suffix in FIGURES + ANIMATIONS:
        return _picture(runs, export, suffix, progress)
    if suffix == WEB_PAGE:
        return _web_page(runs, export, progress)
    # People read LaTeX. Programs read the other files, which are the same in every locale.
    with using(current_locale() if suffix == ".tex" else DEFAULT_LOCALE):
        return _numbers_file(runs.primary, export, suffix, progress)


def _numbers_file(
    run: TrainingRun, export: ExportOptions, suffix: str, progress: Progress
) -> bytes:
    numbers = _numbers(export.panel, suffix)
    if numbers is Numbers.LOSS_HISTORY:
        return spreadsheets.loss_history_csv(run, _last_step(run, export), progress)
    if numbers is Numbers.POINTS_ALONE:
        return spreadsheets.points_alone(run.problem.dataset, progress)
    frame = take_frame(run).at_threshold(export.view_state.threshold)
    fit = _fit(frame)
    match numbers:
        case Numbers.POINTS:
            return spreadsheets.points_with_predictions(frame, fit, progress)
        case Numbers.ROC_CURVE:
            return spreadsheets.roc_csv(frame, fit, export.view_state.slot, progress)
        case Numbers.TRAINING_SCRIPT:
            return training_script(run)
        case Numbers.COEFFICIENTS:
            view_state = export.view_state
            inference = full_inference(frame, view_state.lr_tests, view_state.intervals)
            return COEFFICIENT_WRITERS[suffix](inference, dict(view_state.units))
        case Numbers.WEIGHTS:
            return WRITERS[suffix](model_to_export(run).at_threshold(export.view_state.threshold))


def preview(
    runs: Experiment, export: ExportOptions, suffix: str, progress: Progress
) -> tuple[bytes | str, str]:
    """Return a quick preview (a PNG or the start of the text) and a caption for it."""
    runs = runs.copy()  # A cancelled preview may still be running when the next one starts.
    run = runs.primary
    caption, last = f"Step {run.state.step:,}.", _last_step(run, export)
    if suffix in ANIMATIONS:
        count = len(_steps_to_animate(run, export, suffix))
        caption = f"{count} frames, from step 0 to step {last:,}, which is shown."
        export = replace(export, step=last)
    if suffix == WEB_PAGE:
        caption = f"{CONTAINS_DATA} This preview is a figure of step {last:,}, not the page itself."
        export = replace(export, step=last)
    if suffix in PICTURES:
        size = export.size_for(suffix)
        factor = min(1, max(PREVIEW_SIDE / max(size), SMALLEST_SIDE / min(size)))
        smaller = replace(
            export, live=False, size=(round(size[0] * factor), round(size[1] * factor))
        )
        return render(runs, smaller, ".png", progress), caption
    if suffix == ".npz":
        with np.load(io.BytesIO(render(runs, export, suffix))) as arrays:
            return "\n".join(f"{key} = {value.tolist()}" for key, value in arrays.items()), caption
    numbers = _numbers(export.panel, suffix)
    if numbers is Numbers.LOSS_HISTORY:
        content = render(runs, replace(export, step=min(last, PREVIEW_ROWS)), suffix, progress)
        caption = f"The first rows of the history from step 0 to step {last:,}."
    elif numbers is Numbers.POINTS:
        frame = take_frame(run).at_threshold(export.view_state.threshold)
        with using(DEFAULT_LOCALE):
            content = spreadsheets.points_with_predictions(
                frame, _fit(frame), progress, PREVIEW_ROWS
            )
        caption += f" The first rows of {len(frame.dataset):,}."
    elif numbers is Numbers.ROC_CURVE:
        frame = take_frame(run)
        with using(DEFAULT_LOCALE):
            content = spreadsheets.roc_csv(
                frame, _fit(frame), export.view_state.slot, progress, PREVIEW_ROWS
            )
        caption += " The first rows, from the highest threshold down."
    elif numbers is Numbers.POINTS_ALONE:
        content = spreadsheets.points_alone(run.problem.dataset, progress, PREVIEW_ROWS)
        caption = f"The first rows of {len(run.problem.dataset):,}."
    elif numbers is Numbers.TRAINING_SCRIPT:
        lines = render(runs, export, suffix).splitlines()
        content = b"\n".join(lines[-PREVIEW_ROWS:])
        caption += f" The last lines of {len(lines):,}."
    else:
        content = render(runs, export, suffix)
    return content.decode("utf-8-sig"), caption


def write_export(
    runs: Experiment, export: ExportOptions, path: PathLike, progress: Progress = no_progress
) -> str | None:
    """Write the file, and return a warning for the user if there is one."""
    suffix = known_suffix(path, SUFFIXES)
    content = render(runs, export, suffix, progress)
    progress(1)
    write_file(path, content)
    if suffix not in FIGURES + ANIMATIONS or suffix == ".svg":
        return None
    from lrviz.figures.text import family_with

    dataset = runs.primary.problem.dataset
    levels = (level for each in dataset.schema.categories if each for level in each.levels)
    words = export.title or "", LANGUAGES[current_locale().language]
    characters = dict.fromkeys("".join((*dataset.classes, *dataset.feature_names, *levels, *words)))
    missing = [each for each in characters if each.isprintable() and not family_with(each)]
    if not missing:
        return None
    return f"No installed font has {' '.join(missing[:10])}, so boxes stand in for them."
