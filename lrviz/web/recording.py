"""Recording the panels at a series of training steps, in both themes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lrviz.core.locale import _, ngettext
from lrviz.core.progress import Progress, with_progress
from lrviz.scenes.drawing.theme import THEMES
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput, PanelKind
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame, take_frame
from lrviz.training.history.experiment import Experiment
from lrviz.web.plots import MAX_MARKERS, WebPlot
from lrviz.web.store import Json, Store

# The sizes at which panels are drawn, in pixels. The page scales them to fit the screen.
NARROW, TALL, MEDIUM, WIDE = (400, 400), (400, 680), (620, 400), (800, 400)
SMALLEST_TEXT = 12


def _status(frame: Frame, view_state: ViewState) -> str:
    parts = [_("Step {step:,}").format(step=frame.step)]
    if frame.settings.points_per_step:
        parts.append(_("Epoch {epoch}").format(epoch=f"{frame.epoch:,.2f}"))
    if not view_state.model_hidden and (accuracy := frame.accuracy()) is not None:
        name = _("Training accuracy") if frame.settings.holdout else _("Accuracy")
        parts.append(f"{name} {100 * accuracy:.1f}\u00a0%{frame.step_suffix}")
        parts[-1] += f" ({frame.titles[0]})" if frame.compared else ""
    return " · ".join(parts)


def _plots(panel: PanelKind, last: PanelInput, is_alone: bool) -> list[WebPlot]:
    """Return the panel at a size for phones and, if it is alone, at a size for wide screens."""
    is_comparing = last.frame and last.frame.compared
    is_tall = is_alone and is_comparing and panel.has_plot_per_run(last.view_state)
    small = WebPlot(panel, TALL if is_tall else NARROW, last)
    if small.text_size < SMALLEST_TEXT or panel.scrolls_on_phones:
        small = WebPlot(panel, MEDIUM, last)
    return [small, WebPlot(panel, WIDE, last)] if is_alone else [small]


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
        self.plots = {name: _plots(PANELS[name], self.last, len(panels) == 1) for name in panels}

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

    def _panel_at(self, name: str, inputs: PanelInput, store: Store) -> Json:
        pictures: dict[str, list[int]] = {}
        for theme in THEMES.values():
            scenes = [(plot, plot.scene(inputs, theme)) for plot in self.plots[name]]
            pictures[theme.name] = [plot.picture(scene, theme, store) for plot, scene in scenes]
        words = PANELS[name].description(inputs.frame, self._view_state, scenes[-1][1])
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
                    "status": _status(inputs.frame, self._view_state),
                    "caption": caption(inputs.frame) if caption else None,
                    "panels": [self._panel_at(name, inputs, store) for name in self.plots],
                }
            )
        assert self.last.frame
        panels = [
            {"name": name, "title": plots[0].title, "layouts": [p.layout(self.last) for p in plots]}
            for name, plots in self.plots.items()
        ]
        notes = self._notes(self.last.frame) if panels else []
        return {"panels": panels, "frames": frames, "notes": notes}
