"""Recording the panels at a series of training steps, in both themes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from lrviz.core.locale import _, ngettext
from lrviz.core.progress import Progress, with_progress
from lrviz.scenes.drawing.theme import LIGHT, THEMES
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import BrowseTable, PanelInput, PanelKind, TablePage
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame, take_frame
from lrviz.training.history.experiment import Experiment
from lrviz.web.plots import HEADING_ROW, MAX_MARKERS, WebPlot
from lrviz.web.store import Json, Store

# The sizes at which panels are drawn, in pixels. The page scales them to fit the screen.
NARROW, TALL, MEDIUM, WIDE = (390, 350), (390, 680), (620, 400), (800, 400)
HALF_LAPTOP = 580, 330
SMALLEST_TEXT = 12
# The heights that a table may take. Positions are stored in 16 bits, which limits the last.
TABLE_HEIGHTS = 160, 220, 300, 400, 520, 680, 900, 1200, 1600, 2100, 2800, 3800
# A table in a figure may have smaller text than a screen can show.
TABLE_SCALE = 1.25
# A longer table is recorded only at the last step, to keep the file small.
MAX_ANIMATED_TABLE = 1200


def status_line(frame: Frame, view_state: ViewState) -> str:
    parts = [_("Step {step:,}").format(step=frame.step)]
    if frame.settings.points_per_step:
        parts.append(_("Epoch {epoch}").format(epoch=f"{frame.epoch:,.2f}"))
    if not view_state.model_hidden and (accuracy := frame.accuracy()) is not None:
        name = _("Training accuracy") if frame.problem.has_test_set else _("Accuracy")
        parts.append(f"{name} {100 * accuracy:.1f}\u00a0%{frame.step_suffix}")
        parts[-1] += f" ({frame.titles[0]})" if frame.compared else ""
    return " · ".join(parts)


class _Part(NamedTuple):
    """One figure of the page: a panel at several sizes, and the view that it shows."""

    name: str
    view_state: ViewState
    plots: list[WebPlot]
    is_long: bool = False


def _plots(panel: PanelKind, last: PanelInput, is_alone: bool) -> list[WebPlot]:
    """Return the panel at sizes for a phone, for half a laptop and, if it is alone, for a whole."""
    is_comparing = last.frame and last.frame.compared
    is_tall = is_alone and is_comparing and panel.has_plot_per_run(last.view_state)
    small = WebPlot(panel, TALL if is_tall else NARROW, last)
    if small.text_size < SMALLEST_TEXT or panel.scrolls_on_phones:
        small = WebPlot(panel, MEDIUM, last)
    low = WebPlot(panel, HALF_LAPTOP, last)
    plots = [small, *[low] * bool(low.text_size >= SMALLEST_TEXT and not panel.scrolls_on_phones)]
    return [*plots, WebPlot(panel, WIDE, last)] if is_alone else plots


def _table_parts(name: str, table: BrowseTable, last: PanelInput) -> Iterator[_Part]:
    """Yield as many tables as it takes to show every row of every class."""
    panel = PANELS[name]
    widths = (MEDIUM if panel.scrolls_on_phones else NARROW)[0], WIDE[0]

    def page(inputs: PanelInput, width: int, height: int) -> TablePage:
        return table.page(inputs, width, height - HEADING_ROW, replace(LIGHT, scale=TABLE_SCALE))

    def lowest(inputs: PanelInput, width: int) -> WebPlot:
        def content(height: int) -> tuple[object, ...]:
            shown = page(inputs, width, height)
            return shown.rows, shown.shows_all_classes, shown.is_complete

        fullest = content(TABLE_HEIGHTS[-1])
        height = next(each for each in TABLE_HEIGHTS if content(each) == fullest)
        return WebPlot(panel, (width, height), inputs, TABLE_SCALE)

    has_all = page(last, widths[0], TABLE_HEIGHTS[-1]).shows_all_classes
    is_binary = last.frame and last.frame.is_binary
    for slot in [last.view_state.slot] if has_all or is_binary else last.dataset.slots:
        first_row, row_count = 0, 1
        while first_row < row_count:
            view_state = replace(last.view_state, slot=slot, first_row=first_row, column_page=0)
            inputs = replace(last, view_state=view_state)
            yield _Part(name, view_state, [lowest(inputs, width) for width in widths], True)
            shown = page(inputs, widths[0], TABLE_HEIGHTS[-1])
            first_row, row_count = max(shown.rows.stop, first_row + 1), shown.row_count


class Recording:
    """The panels of one page, to be recorded up to step `steps[-1]` of an experiment."""

    def __init__(
        self,
        experiment: Experiment,
        steps: Sequence[int],
        panels: Sequence[str],
        view_state: ViewState,
        is_plain: bool = False,
    ) -> None:
        self._experiment, self._steps, self._is_plain = experiment.at(steps[-1]), steps, is_plain
        last = take_frame(*self._experiment.runs).at_threshold(view_state.threshold)
        self._view_state = replace(view_state, camera=view_state.camera_for(last.dataset))
        self._shows_case = any(PANELS[name].marks_case for name in panels)
        self.last = self._inputs(last)
        if len(panels) == 1 and isinstance(table := PANELS[panels[0]].gestures, BrowseTable):
            self._parts = [*_table_parts(panels[0], table, self.last)]
            if sum(part.plots[0].size[1] for part in self._parts) > MAX_ANIMATED_TABLE:
                self._steps = steps[-1:]
        else:
            self._parts = [
                _Part(name, self._view_state, _plots(PANELS[name], self.last, len(panels) == 1))
                for name in panels
            ]

    def plots_of(self, name: str) -> list[WebPlot]:
        return next(part.plots for part in self._parts if part.name == name)

    def _inputs(self, frame: Frame) -> PanelInput:
        inputs = PanelInput.of(frame, self._view_state, self._is_plain)
        return replace(inputs, shows_case=self._shows_case)

    def _inputs_at(self, step: int) -> PanelInput:
        if step == self._steps[-1]:
            return self.last
        self._experiment.seek(step)
        frame = take_frame(*self._experiment.runs)
        return self._inputs(frame.at_threshold(self._view_state.threshold))

    def _notes(self, frame: Frame) -> list[str]:
        notes, count = [], self._steps[-1] - self._steps[0] + 1
        if frame.notes and not self._is_plain:
            notes.append(_("Trained with: {settings}.").format(settings=", ".join(frame.notes)))
        if frame.feature_map.active and not self._is_plain:
            notes.append(
                _("The features were centred for training.")
                if frame.is_only_centred
                else _("The features were standardised for training.")
            )
        if len(self._steps) < count:
            notes.append(
                ngettext(
                    "The timeline is a sample: {count:,} of {total:,} step.",
                    "The timeline is a sample: {count:,} of {total:,} steps.",
                    count,
                ).format(count=len(self._steps), total=count)
            )
        if len(frame.dataset) > MAX_MARKERS:
            words = _("The plots show a sample of the {count:,} points. Training used all of them.")
            notes.append(words.format(count=len(frame.dataset)))
        return notes

    def _panel_at(self, part: _Part, inputs: PanelInput, store: Store) -> Json:
        inputs = replace(inputs, view_state=part.view_state)
        pictures: dict[str, list[int]] = {}
        for theme in THEMES.values():
            scenes = [(plot, plot.scene(inputs, theme)) for plot in part.plots]
            pictures[theme.name] = [plot.picture(scene, theme, store) for plot, scene in scenes]
        words = PANELS[part.name].description(inputs.frame, part.view_state, scenes[-1][1])
        return {**pictures, "description": store.add(words)}

    def record(
        self, store: Store, progress: Progress, caption: Callable[[Frame], int] | None = None
    ) -> Json:
        """Return the page's panels and frames. `caption` stores the text for one frame."""
        frames = []
        for step in with_progress(self._steps, progress):
            inputs = self._inputs_at(step)
            assert inputs.frame
            frames.append(
                {
                    "status": status_line(inputs.frame, self._view_state),
                    "caption": caption(inputs.frame) if caption else None,
                    "panels": [self._panel_at(part, inputs, store) for part in self._parts],
                }
            )
        assert self.last.frame
        panels = [
            {
                "name": part.name,
                "title": part.plots[0].layout.title,
                "layouts": [
                    each.layout.as_json(each.scene(self.last, LIGHT)) for each in part.plots
                ],
                "isLong": part.is_long,
            }
            for part in self._parts
        ]
        notes = self._notes(self.last.frame) if panels else []
        return {"panels": panels, "frames": frames, "notes": notes}
