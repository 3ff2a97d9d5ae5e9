"""The neuron panel: the model as a computation graph, for one point.

Values flow to the right above the edges, and the derivatives of the loss flow back below them.
"""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.families import BINARY, SOFTMAX
from lrviz.core.locale import N_, _, ngettext
from lrviz.core.losses.base import Loss
from lrviz.scenes.descriptions import describe_text
from lrviz.scenes.drawing.pixels import pixel_view
from lrviz.scenes.drawing.primitives import (
    Circles,
    Items,
    Label,
    Lines,
    Polygon,
    Scene,
    Stroke,
    as_xy,
)
from lrviz.scenes.drawing.spans import (
    MINUS,
    Y_HAT,
    Text,
    formula,
    formula_number,
    named,
    power_of_e,
    prose,
)
from lrviz.scenes.drawing.theme import Colour, Theme, mix
from lrviz.scenes.panels.kind import PanelInput, PanelKind, Place
from lrviz.scenes.text.abbreviations import short_name
from lrviz.scenes.text.names import class_text, has_names, shown_terms, term_names_and_features
from lrviz.scenes.text.text_grid import waiting_scene
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit
from lrviz.training.analysis.step_breakdown import StepBreakdown, largest_error, step_breakdown

# All positions are in ems. These are the size of the graph, and the x of each column.
WIDTH, HEIGHT = 38.0, 19.5
INPUT, BEND, SUM, ACTIVATION, LOSS = 2.6, 13.6, 17.4, 26.4, 35.4
MIDDLE, ROW_PITCH, RADIUS = 8.6, 5.0, 1.45
MAX_OTHER_CLASSES = 2


class _Graph:
    def __init__(self, width: float, height: float, theme: Theme) -> None:
        self.theme, self.items = theme, Items()
        self._size = max(1, int(min(width / WIDTH, height / HEIGHT)))
        self._origin = (np.array([width, height]) - self._size * np.array([WIDTH, HEIGHT])) / 2

    def _pixels(self, points: object) -> Floats:
        return self._origin + self._size * np.array(points, float)

    def write(
        self, key: str, text: Text, x: float, y: float, colour: Colour, room: float = 9
    ) -> None:
        at = as_xy(self._pixels((x, y)))
        self.items[key] = Label((text,), at, self._size, colour, max_width=room * self._size)

    def node(self, key: str, text: Text, x: float, y: float, is_faint: bool = False) -> None:
        theme, centre = self.theme, self._pixels([(x, y)])
        size, colour = 2 * RADIUS * self._size, theme.muted if is_faint else theme.text
        self.items[f"{key} fill"] = Circles(centre, size, Stroke(theme.well, 1), filled=True)
        self.items[f"{key} ring"] = Circles(centre, size, Stroke(colour, theme.thin_line))
        self.write(key, text, x, y, colour, 1.8 * RADIUS)

    def edge(self, key: str, points: list[tuple[float, float]], is_faint: bool = False) -> None:
        """Draw an arrow through the points, from one node's centre to another's."""
        theme, corners = self.theme, np.array(points, float)
        direction = corners[-1] - corners[-2]
        direction /= np.hypot(*direction)
        tip = corners[-1] - RADIUS * direction
        corners[-1], barb = tip - 0.6 * direction, 0.28 * np.array([-direction[1], direction[0]])
        colour = mix(theme.card, theme.muted, 0.45) if is_faint else theme.text
        ends = self._pixels(np.stack([corners[:-1], corners[1:]], axis=1))
        self.items[f"{key} edge"] = Lines(ends, Stroke(colour, max(1.5, self._size / 9)))
        head = self._pixels([tip, corners[-1] + barb, corners[-1] - barb])
        self.items[f"{key} head"] = Polygon(head, colour, smooth=True)

    def forward(self, key: str, text: str, x: float, y: float) -> None:
        self.write(key, formula(text), x, y, self.theme.accent, 8.6)

    def backward(self, key: str, text: str, x: float, y: float, room: float = 8.6) -> None:
        self.write(key, formula(text), x, y, self.theme.error, room)


def _loss_slope(step: StepBreakdown, loss: Loss) -> str:
    """Return ∂L/∂ŷ of a sigmoid unit. For cross-entropy its size is e^L."""
    if not loss.is_cross_entropy:
        return formula_number(step.probability_gradient)
    return f"{MINUS if step.y else ''}{power_of_e(step.loss)}"


def _inputs(
    graph: _Graph, step: StepBreakdown, shown: list[int], names: tuple[str, ...], has_bias: bool
) -> None:
    columns = [*shown, -1] if has_bias else shown
    heights = (MIDDLE + ROW_PITCH * (np.arange(len(columns)) - (len(columns) - 1) / 2)).tolist()
    for column, y in zip(columns, heights, strict=True):
        weight, value = "𝑏" if column < 0 else f"𝑤_{{{column + 1}}}", step.inputs[column]
        key, x = f"input {column}", (INPUT + RADIUS + BEND) / 2
        graph.edge(key, [(INPUT, y), (BEND, y), (SUM, MIDDLE)])
        graph.node(key, formula("1" if column < 0 else f"𝑥_{{{column + 1}}}"), INPUT, y)
        if column >= 0:
            graph.forward(f"{key} value", formula_number(value), INPUT, y + RADIUS + 0.7)
        if column >= 0 and names:
            graph.write(f"{key} name", named(names[column], names), x, y - 2.1, graph.theme.muted)
        graph.forward(f"{key} weight", f"{weight} = {formula_number(step.now[column])}", x, y - 0.9)
        slope = formula_number(step.score_gradient * value)
        graph.backward(f"{key} gradient", f"← 𝜕𝐿/𝜕{weight} = {slope}", x + 0.3, y + 1, 9.8)


def _other_scores(graph: _Graph, step: StepBreakdown, frame: Frame, index: int) -> None:
    """Draw the largest other scores, which also enter the softmax."""
    others = [k for k in np.argsort(-step.scores, kind="stable").tolist() if k != index]
    for k, y in zip(others[:MAX_OTHER_CLASSES], (MIDDLE - 6.4, MIDDLE + 5.4), strict=False):
        x = SUM + 1.6
        graph.edge(f"other {k}", [(x, y), (ACTIVATION, y), (ACTIVATION, MIDDLE)], is_faint=True)
        graph.node(f"other {k}", formula("Σ"), x, y, is_faint=True)
        name, middle = class_text(frame.dataset, k), (x + ACTIVATION) / 2 + 1.2
        graph.write(f"other {k} name", name, ACTIVATION + 3.4, y, graph.theme.muted, 6.4)
        side = -0.8 if y < MIDDLE else 0.9
        graph.forward(f"other {k} score", f"𝑧 = {formula_number(step.scores[k])}", middle, y + side)


def _heading(frame: Frame, fit: Fit, inputs: PanelInput, point: int, hidden_terms: int) -> Text:
    dataset, index = frame.dataset, frame.class_index(inputs.view_state.slot)
    is_selected = frame.point_of(inputs.view_state.selected) is not None
    words = _("Point {number:,}") if is_selected else _("Point {number:,} (largest error)")
    parts = [words.format(number=dataset.points.ids[point] + 1)]
    if fit.model.family is not BINARY:
        parts.append(
            _("the unit of {name}").format(
                name=short_name(dataset.classes[index], dataset.classes, 24)
            )
        )
    if hidden_terms:
        words = ngettext(
            "{count} more input not drawn", "{count} more inputs not drawn", hidden_terms
        )
        parts.append(words.format(count=hidden_terms))
    if frame.feature_map.active and not inputs.is_plain:
        parts.append(_("scaled"))
    return prose("; ".join(parts))


def _scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    frame = inputs.frame
    if frame is None or frame.fit is None:
        return waiting_scene(width, height, theme)
    fit, index = frame.fit, frame.class_index(inputs.view_state.slot)
    point = frame.point_of(inputs.view_state.selected)
    point = largest_error(frame, fit, index) if point is None else point
    step, graph = step_breakdown(frame, fit, point, index), _Graph(width, height, theme)
    shown = shown_terms(frame.feature_map, inputs.projection, step.inputs)
    is_softmax, loss = fit.model.family is SOFTMAX, frame.settings.loss_function

    _inputs(
        graph,
        step,
        shown,
        term_names_and_features(fit.model) if has_names(frame.dataset) else (),
        frame.settings.bias,
    )
    if is_softmax:
        _other_scores(graph, step, frame, index)
    graph.edge("score", [(SUM, MIDDLE), (ACTIVATION, MIDDLE)])
    graph.edge("probability", [(ACTIVATION, MIDDLE), (LOSS, MIDDLE)])
    graph.edge("label", [(LOSS, MIDDLE - ROW_PITCH), (LOSS, MIDDLE)])
    graph.node("sum", formula("Σ"), SUM, MIDDLE)
    graph.node("activation", prose(" ") if is_softmax else formula("𝜎"), ACTIVATION, MIDDLE)
    if is_softmax:
        for word, shift in (("soft", -0.45), ("max", 0.45)):
            graph.write(word, prose(word), ACTIVATION, MIDDLE + shift, theme.text)
    graph.node("loss", formula("𝐿"), LOSS, MIDDLE)
    graph.node("label", formula("𝑦"), LOSS, MIDDLE - ROW_PITCH)
    graph.forward("y", f"{step.y}", LOSS - RADIUS - 0.9, MIDDLE - ROW_PITCH)
    graph.forward("L", formula_number(step.loss), LOSS, MIDDLE + RADIUS + 0.8)
    first, second = (SUM + ACTIVATION) / 2, (ACTIVATION + LOSS) / 2
    graph.forward("z", f"𝑧 = {formula_number(step.z)}", first, MIDDLE - 1)
    graph.forward("p", f"{Y_HAT} = {formula_number(step.predicted)}", second, MIDDLE - 1)
    graph.backward("dz name", "← 𝜕𝐿/𝜕𝑧", first, MIDDLE + 1)
    graph.backward("dz", f"= {formula_number(step.score_gradient)}", first, MIDDLE + 2.3)
    if not is_softmax:  # Softmax's loss depends on every probability, not on this one alone.
        graph.backward("dp name", f"← 𝜕𝐿/𝜕{Y_HAT}", second, MIDDLE + 1)
        graph.backward("dp", f"= {_loss_slope(step, loss)}", second, MIDDLE + 2.3)
    graph.write(
        "forward", prose(_("forward: values →")), 0.27 * WIDTH, HEIGHT - 2.3, theme.accent, 15
    )
    graph.write(
        "backward", prose(_("← backward: gradients")), 0.73 * WIDTH, HEIGHT - 2.3, theme.error, 15
    )
    heading = _heading(frame, fit, inputs, point, len(step.inputs) - 1 - len(shown))
    graph.write("about", heading, WIDTH / 2, HEIGHT - 0.8, theme.muted, WIDTH)
    return Scene(pixel_view(width, height), graph.items)


PANEL = PanelKind(
    N_("Neuron"),
    _scene,
    place=Place.STEP_TAB,
    about="The model as a graph: values flow forward, and gradients flow back.",
    describe=describe_text,
    hint="Select a point to follow it through the graph. → takes a step. Z fills the window.",
    options=lambda state: (state.slot, state.selected, state.axes, state.update_only),
    is_slow=True,
    marks_point=True,
    is_tall=True,
    is_wide=True,
    fills_window=True,
)
