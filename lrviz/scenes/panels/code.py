"""The code panel: the training loop in NumPy, with the values of the next step beside it."""

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.locale import N_, _, ngettext
from lrviz.core.notation import current_notation
from lrviz.scenes.descriptions import describe_text
from lrviz.scenes.drawing.pixels import pixel_view
from lrviz.scenes.drawing.primitives import Items, Label, Polygon, Scene, rectangle
from lrviz.scenes.drawing.spans import Span, number, prose
from lrviz.scenes.drawing.theme import Theme, mix
from lrviz.scenes.panels.kind import Numbers, PanelInput, PanelKind, Place
from lrviz.scenes.text.abbreviations import short_name
from lrviz.scenes.text.text_grid import waiting_scene
from lrviz.scenes.text.widths import ems
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit
from lrviz.training.analysis.step_breakdown import step_points, step_update
from lrviz.training.loop_code import Assignment, Quantity, loop_body, rate_line
from lrviz.training.step import next_batch

SHOWN_ENTRIES = 2
# In multiples of the text size.
LETTER_WIDTH, VALUE_WIDTH, LINE_HEIGHT, LOOSE_LINE_HEIGHT = 0.61, 11.5, 1.4, 2.0


def _entries(values: Floats, count: int) -> str:
    """Format the start of an array that has `count` entries."""
    shown = [
        number(value) if np.isfinite(value) else _("too large") for value in values[:SHOWN_ENTRIES]
    ]
    return f"[{', '.join(shown)}{', …' if count > SHOWN_ENTRIES else ''}]"


def line_values(frame: Frame, fit: Fit, class_index: int, lines: list[Assignment]) -> list[str]:
    """Return the value that each line assigns, for one class, or "" where none is shown."""
    problem, family, row = frame.problem, fit.model.family, frame.row_of(class_index)
    points, batch = step_points(frame, fit), next_batch(frame.state, problem.size, frame.settings)
    first, count = points[:SHOWN_ENTRIES], len(points)
    z, y = (
        fit.scores_of(first),
        family.targets(frame.dataset.labels[first], len(frame.dataset.slots)),
    )
    p, update = family.activation(z), step_update(frame, class_index)
    slopes = problem.objective.loss_form.evaluate(z, y)[1][row]
    mean = problem.objective.points(batch)[2]
    sample_weights = np.resize(mean.shares(), len(first)) * count
    loss = (
        fit.loss
        if batch is None
        else problem.objective.value_and_gradient(fit.model.parameters, batch)[0]
    )
    terms = len(update.now) - 1
    point_number = frame.dataset.points.ids[first[0]] + 1
    values: dict[Quantity, str] = {
        "batch": _("point {number:,}").format(number=point_number)
        if count == 1
        else ngettext("{count:,} point", "{count:,} points", count).format(count=count),
        "z": _entries(z[row], count),
        "p": _entries(p[row], count),
        "loss": number(loss),
        "p - y": _entries((p - y)[row], count),
        "slope": _entries(slopes, count),
        "weighted slope": _entries(slopes * sample_weights, count),
        "rate": f"{frame.settings.rate_at(frame.step):.4g}",
        "dw": _entries(update.gradient[:-1], terms),
        "db": _entries(update.gradient[-1:], 1)[1:-1],
        "next w": _entries(update.after[:-1], terms),
        "next b": _entries(update.after[-1:], 1)[1:-1],
    }
    return [values[line.gives] if line.gives else "" for line in lines]


def _rows(frame: Frame, fit: Fit, class_index: int) -> list[tuple[str, str]]:
    settings, lines, in_code = frame.settings, loop_body(frame.problem), current_notation().in_code
    now = fit.model.parameters[frame.row_of(class_index)]
    rows = [
        (
            "# " + _("{name} before this step").format(name=in_code("w")),
            _entries(now[:-1], len(now) - 1),
        ),
        ("# " + _("{name} before this step").format(name=in_code("b")), number(now[-1])),
    ]
    if not settings.is_second_order:
        rows.append((rate_line(frame.problem, "{:g}".format), ""))
    rows.append(("for step in range(steps):", f"{frame.step:,}"))
    values = line_values(frame, fit, class_index, lines)
    return rows + [
        (in_code(f"    {line}"), value) for line, value in zip(lines, values, strict=True)
    ]


def _scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    frame = inputs.frame
    if frame is None or frame.fit is None:
        return waiting_scene(width, height, theme)
    index = frame.class_index(inputs.view_state.slot)
    rows, notes = _rows(frame, frame.fit, index), []
    if not frame.is_binary:
        classes = frame.dataset.classes
        notes.append(
            _("values for the class {name}").format(name=short_name(classes[index], classes, 30))
        )
    if frame.feature_map.active and not inputs.is_plain:
        notes.append(_("X is scaled"))
    code_width = LETTER_WIDTH * max(len(code) for code, _ in rows)
    # A line with no value may run on under the column of values.
    beside = max(LETTER_WIDTH * len(code) + max(ems(value), 4) for code, value in rows if value)
    total_width = max(VALUE_WIDTH + 0.6 * code_width, beside + 1.5, code_width) + 1.5
    line_count = len(rows) + (1 if notes else 0)
    size = max(1, int(min(theme.px(20), width / total_width, height / line_count / LINE_HEIGHT)))
    pitch, inset = min(LOOSE_LINE_HEIGHT * size, height / line_count), 0.75 * size
    items: Items = {}
    for place, (code, value) in enumerate(rows):
        y = (place + 0.5) * pitch
        if place % 2:
            items[f"stripe {place}"] = Polygon(
                rectangle(0, y - pitch / 2, width, pitch), mix(theme.card, theme.well, 0.5)
            )
        colour = theme.muted if code.startswith("#") else theme.text
        items[f"code {place}"] = Label(((Span(code, "code"),),), (inset, y), size, colour, (0, 0.5))
        if value:
            items[f"value {place}"] = Label(
                (prose(value),), (width - inset, y), size, theme.accent, (1, 0.5)
            )
    if notes:
        at = width - inset, (len(rows) + 0.5) * pitch
        items["note"] = Label(
            (prose("; ".join(notes)),), at, size, theme.muted, (1, 0.5), max_width=width
        )
    return Scene(pixel_view(width, height), items)


PANEL = PanelKind(
    N_("Code"),
    _scene,
    place=Place.STEP_TAB,
    about="The training loop in NumPy, with the values of the next step.",
    describe=describe_text,
    hint="→ takes a step. Export > Training script writes a script that repeats this run.",
    numbers=(Numbers.TRAINING_SCRIPT,),
    options=lambda state: (state.slot, state.selected, state.axes, state.update_only),
    is_slow=True,
    is_tall=True,
    is_wide=True,
    fills_window=True,
)
