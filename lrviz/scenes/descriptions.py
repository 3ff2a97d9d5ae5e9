"""Sentences for screen readers that several panels use."""

from lrviz.core.locale import _, ngettext
from lrviz.scenes.drawing.primitives import Label, Scene
from lrviz.scenes.drawing.spans import number, spoken, weight_decimals
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit


def spoken_labels(scene: Scene) -> dict[str, str]:
    labels = ((key, item) for key, item in scene.items.items() if isinstance(item, Label))
    return {key: ", ".join(map(spoken, label.lines)) for key, label in labels}


def first_line(scene: Scene, key: str) -> str:
    label = scene.items.get(key)
    return spoken(label.lines[0]) if isinstance(label, Label) else ""


def counted(frame: Frame, count: int) -> str:
    if frame.dataset.points.counts is None:
        return ngettext("{count:,} point", "{count:,} points", count).format(count=count)
    return ngettext("{count:,} case", "{count:,} cases", count).format(count=count)


def spoken_points(frame: Frame) -> str:
    pairs = zip(frame.dataset.class_counts.tolist(), frame.dataset.classes, strict=True)
    shares = (_("{count:,} of {name}").format(count=count, name=name) for count, name in pairs)
    return f"{counted(frame, frame.dataset.case_count)}: {', '.join(shares)}"


def spoken_weights(fit: Fit) -> list[str]:
    model = fit.model
    names, decimals = [*model.term_names, _("bias")], weight_decimals(model.feature_map)
    return [
        _("Weights for {name}: ").format(name=name)
        + ", ".join(f"{n} {number(w, d)}" for n, w, d in zip(names, row, decimals, strict=True))
        for name, row in zip(model.row_names, model.user_parameters.tolist(), strict=True)
    ]


def describe_text(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    """Describe a panel that consists of text, with one sentence for each line."""
    lines: dict[float, list[str]] = {}
    for item in scene.items.values():
        if isinstance(item, Label):
            lines.setdefault(item.at[1], []).extend(map(spoken, item.lines))
    return [", ".join(words) for words in lines.values()]
