"""Text descriptions of each panel's current values, for screen readers."""

from collections.abc import Callable

from lrviz.scenes import image_descriptions
from lrviz.scenes.drawing.primitives import Label, Scene
from lrviz.scenes.drawing.spans import exact, number, spoken, weight_decimals
from lrviz.scenes.text.coefficient_rows import spoken_table
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.inference import inference_of
from lrviz.training.analysis.predictions import Fit

Describe = Callable[[Frame, Fit, ViewState, Scene], list[str]]


def _labels(scene: Scene) -> dict[str, str]:
    labels = ((key, item) for key, item in scene.items.items() if isinstance(item, Label))
    return {key: ", ".join(map(spoken, label.lines)) for key, label in labels}


def _points(frame: Frame) -> str:
    pairs = zip(frame.dataset.class_counts.tolist(), frame.dataset.classes, strict=True)
    noun = "points" if frame.dataset.points.counts is None else "cases"
    return f"{frame.dataset.case_count:,} {noun}: " + ", ".join(
        f"{n:,} of {name}" for n, name in pairs
    )


def _data(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    if view_state.model_hidden:
        return [_points(frame)]
    return [
        _points(frame),
        f"Boundary: {spoken(scene.headline)}" if scene.headline else "",
        f"{sum(fit.error_counts):,} misclassified{frame.step_suffix}",
        _labels(scene).get("readout", ", ".join(map(spoken, scene.readout))),
    ]


def _loss(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    sentences = [f"The loss at step {fit.metrics.state.step:,} is {number(fit.loss)}"]
    if len(frame.loss_history.losses):
        sentences.append(f"It began at {number(frame.loss_history.losses[0])}")
    if fit.held_out_loss is not None:
        sentences.append(f"The held-out loss is {number(fit.held_out_loss)}")
    for title, run in zip(frame.titles, frame.runs, strict=True):
        if frame.compared and run.fit:
            sentences.append(f"{title}: log loss {number(run.fit.log_loss)}")
    return sentences


def _sigmoid(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    index, family = frame.class_index(view_state.slot), fit.model.family
    z, name = fit.plotted_points.log_odds(index), frame.dataset.classes[index]
    sentences = [f"The log-odds of {name} run from {number(z.min())} to {number(z.max())}"]
    if (point := frame.point_of(view_state.selected)) is not None:
        scores = fit.scores_of([point])
        sentences.append(
            f"The selected point has log-odds {number(family.log_odds(scores, index)[0])} "
            f"and probability {number(family.raw_probabilities(scores)[index, 0])}"
        )
    if frame.is_binary:
        sentences.append(f"The threshold is {exact(frame.threshold)}")
    return [*sentences, spoken(scene.headline)]


def _weights(frame: Frame, fit: Fit) -> list[str]:
    model = fit.model
    names, decimals = [*model.term_names, "bias"], weight_decimals(model.feature_map)
    return [
        f"Weights for {name}: "
        + ", ".join(f"{n} {number(w, d)}" for n, w, d in zip(names, row, decimals, strict=True))
        for name, row in zip(model.row_names, model.user_parameters.tolist(), strict=True)
    ]


def _classes(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    labels, dataset = _labels(scene), frame.dataset
    pairs = zip(dataset.classes, dataset.slots, strict=True)
    probabilities = ", ".join(f"{name} {labels.get(f'p {slot}', '')}" for name, slot in pairs)
    return [*_weights(frame, fit), f"Probabilities {labels.get('place', '')}: {probabilities}"]


def _landscape(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    axes = " and ".join(spoken(axis.title) for axis in scene.axes or ())
    return [f"The loss over {axes} is now {number(fit.loss)}", *_weights(frame, fit)]


def _metrics(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    """Describe any of the metrics panels by its key and the cells of its matrix."""
    labels, classes = _labels(scene), frame.dataset.classes
    cells, scores = [], []
    for key, text in labels.items():
        if key.startswith("cell "):
            true, predicted = (int(index) for index in key.removeprefix("cell ").split("."))
            if max(true, predicted) < len(classes):  # The scene may be from an earlier frame.
                cells.append(f"{text} of {classes[true]} predicted as {classes[predicted]}")
        elif key.endswith(" name") and "reference" not in key:
            scores.append(f"{text} {labels.get(key.removesuffix(' name'), '')}".strip())
    return [scene.why_empty or labels.get("about", ""), ", ".join(scores), ", ".join(cells)]


def _surface(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    if scene.why_empty:
        return [scene.why_empty]
    return ["A 3-D view of the probability over the plane", _points(frame), *_weights(frame, fit)]


def _loss_surface(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    return ["A 3-D view of the loss", *(spoken(entry.text) for entry in scene.legend)]


def _coefficients(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    inference = inference_of(frame)
    index = max(frame.class_index(view_state.slot), inference.class_indices[0])
    return spoken_table(inference, index, dict(view_state.units), view_state.first_row)


def _text_panel(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    """Describe a panel that consists of text, with one sentence for each line."""
    lines: dict[float, list[str]] = {}
    for key, words in _labels(scene).items():
        label = scene.items[key]
        assert isinstance(label, Label)
        lines.setdefault(label.at[1], []).append(words)
    return [spoken(scene.headline), *(", ".join(words) for words in lines.values())]


DESCRIPTIONS: dict[str, Describe] = {
    "data": _data,
    "loss": _loss,
    "sigmoid": _sigmoid,
    "classes": _classes,
    "landscape": _landscape,
    **dict.fromkeys(("metrics", "confusion", "roc", "precision-recall", "calibration"), _metrics),
    "surface": _surface,
    "loss-surface": _loss_surface,
    "coefficients": _coefficients,
    "forest": _coefficients,
    "images": image_descriptions.images,
    "mistakes": image_descriptions.mistakes,
    "pad": image_descriptions.pad,
}


def description(panel: str, frame: Frame | None, view_state: ViewState, scene: Scene | None) -> str:
    if frame is None or scene is None:
        return ""
    if frame.fit is None:
        return f"{_points(frame)}. There is no model until two classes have points."
    sentences = DESCRIPTIONS.get(panel, _text_panel)(frame, frame.fit, view_state, scene)
    sentences.append(", ".join(frame.problem.notes))
    return " ".join(f"{sentence.rstrip('.')}." for sentence in sentences if sentence)
