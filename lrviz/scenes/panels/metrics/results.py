"""The classification results of one frame, as the metrics panels word them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from lrviz.core.arrays import Floats, Ints
from lrviz.core.caching import cache_latest, cached_property
from lrviz.core.locale import N_, _, ngettext
from lrviz.core.metrics import ScoreRanking
from lrviz.scenes.descriptions import counted, spoken_labels
from lrviz.scenes.drawing.primitives import Scene, Stroke
from lrviz.scenes.drawing.spans import exact
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.kind import DragThreshold, Numbers, PanelInput, PanelKind, Place
from lrviz.scenes.text.abbreviations import short_name
from lrviz.scenes.text.names import NAME_LENGTH, outcome_names
from lrviz.scenes.text.text_grid import waiting_scene
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.assessment import Assessment, assessment_of
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit

DRAG_HINT = "With two classes, drag in the plot to move the threshold. Z enlarges or shrinks it."

Fraction = tuple[int, int]


def percent(fraction: Fraction) -> str:
    part, whole = fraction
    return f"{100 * part / whole:.1f} %" if whole else _("undefined")


class Curve(NamedTuple):
    points: Floats
    area: float


@cache_latest
def _curves(
    assessment: Assessment, classes: list[int], trace: Callable[[ScoreRanking], Curve]
) -> dict[int, Curve]:
    """Trace each class's curve. It is the same for any threshold, theme and size."""
    return {k: trace(ranking) for k in classes if (ranking := assessment.ranking(k))}


@dataclass(frozen=True, eq=False)
class Results:
    """A frame's assessment, with one class chosen as the positive one."""

    frame: Frame
    assessment: Assessment
    positive_index: int
    score_threshold: float
    is_plain: bool

    @cached_property
    def confusion_matrix(self) -> Ints:
        return self.assessment.confusion(self.score_threshold)

    @cached_property
    def fractions(self) -> dict[str, Fraction]:
        """Each metric of the confusion matrix, as its numerator and denominator."""
        table, index = self.confusion_matrix, self.positive_index
        total, true_positives = int(table.sum()), int(table[index, index])
        predicted, actual = int(table[:, index].sum()), int(table[index].sum())
        false_positives, negatives = predicted - true_positives, total - actual
        return {
            N_("accuracy"): (int(table.trace()), total),
            N_("precision"): (true_positives, predicted),
            N_("recall"): (true_positives, actual),
            N_("specificity"): (negatives - false_positives, negatives),
            N_("false positive rate"): (false_positives, negatives),
            "F1": (2 * true_positives, predicted + actual),
            "prevalence": (actual, total),
        }

    def rate(self, name: str) -> float | None:
        part, whole = self.fractions[name]
        return part / whole if whole else None

    @property
    def has_many_classes(self) -> bool:
        return self.assessment.class_count > 2

    @property
    def curve_classes(self) -> list[int]:
        """The classes that get a curve."""
        ranked = self.assessment.ranked_classes
        return [k for k in ranked if self.has_many_classes or k == self.positive_index]

    def curves(self, trace: Callable[[ScoreRanking], Curve]) -> dict[int, Curve]:
        return _curves(self.assessment, self.curve_classes, trace)

    def stroke(self, class_index: int, theme: Theme) -> Stroke:
        if not self.has_many_classes:
            return Stroke(theme.accent, theme.main_line)
        colour = theme.classes[self.frame.dataset.slots[class_index]]
        return Stroke(colour, theme.main_line * (1 if class_index == self.positive_index else 0.7))

    @property
    def positive_name(self) -> str:
        names = outcome_names(self.frame.dataset)
        return short_name(names[self.positive_index], names, NAME_LENGTH)

    @property
    def threshold_title(self) -> str:
        if self.frame.is_binary:
            return _("At threshold {threshold}").format(threshold=exact(self.frame.threshold))
        return _("For {name}").format(name=self.positive_name)

    def about(self, is_each_class: bool = False) -> str:
        """Say which cases are counted, and which class is positive."""
        frame, assessment = self.frame, self.assessment
        count = assessment.case_count
        cases = counted(frame, count)
        if assessment.is_held_out:
            words = ngettext("{count:,} held-out case", "{count:,} held-out cases", count)
            if frame.dataset.points.counts is None:
                words = ngettext("{count:,} held-out point", "{count:,} held-out points", count)
            cases = words.format(count=count)
        if frame.fit and frame.fit.is_sampled:  # This panel may lag behind the timeline.
            cases += ", " + _("step {step:,}").format(step=frame.step)
        if is_each_class and self.has_many_classes:
            return f"{cases}; " + _("each class against the rest")
        return f"{cases}; " + _("positive: {name}").format(name=self.positive_name)


def _scene_of_results(
    draw: Callable[[Results, float, float, Theme], Scene],
) -> Callable[[PanelInput, float, float, Theme], Scene]:
    """Return a panel's scene function, which calls `draw` once there is a model."""

    def scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
        frame = inputs.frame
        if frame is None or frame.fit is None:
            return waiting_scene(width, height, theme)
        assessment = assessment_of(frame.fit.model, frame.problem)
        index = frame.class_index(inputs.view_state.slot)
        results = Results(frame, assessment, index, frame.fit.cut, inputs.is_plain)
        return draw(results, width, height, theme)

    return scene


def _describe(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    """Describe any of the metrics panels by its key and the cells of its matrix."""
    labels, classes = spoken_labels(scene), frame.dataset.classes
    cells, scores = [], []
    for key, text in labels.items():
        if key.startswith("cell "):
            true, predicted = (int(index) for index in key.removeprefix("cell ").split("."))
            if max(true, predicted) < len(classes):  # The scene may be from an earlier frame.
                cells.append(
                    _("{count} of {name} predicted as {predicted}").format(
                        count=text, name=classes[true], predicted=classes[predicted]
                    )
                )
        elif key.endswith(" name") and "reference" not in key:
            scores.append(f"{text} {labels.get(key.removesuffix(' name'), '')}".strip())
    return [scene.why_empty or labels.get("about", ""), ", ".join(scores), ", ".join(cells)]


def metrics_panel(
    title: str,
    draw: Callable[[Results, float, float, Theme], Scene],
    about: str,
    hint: str = DRAG_HINT,
    tab_label: str = "",
    gestures: DragThreshold | None = None,
    is_tall: bool = True,
    numbers: tuple[Numbers, ...] = (),
) -> PanelKind:
    return PanelKind(
        title,
        _scene_of_results(draw),
        place=Place.METRICS_TAB,
        about=about,
        describe=_describe,
        tab_label=tab_label,
        hint=hint,
        options=lambda state: (state.slot, state.threshold),
        gestures=gestures,
        threshold_slider="always",
        is_slow=True,
        names_run=True,
        is_tall=is_tall,
        fills_window=True,
        numbers=numbers,
    )
