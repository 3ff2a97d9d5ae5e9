"""The confusion matrix, with each cell shaded by its share of the true class."""

import numpy as np

from lrviz.core.locale import N_, _
from lrviz.scenes.drawing.pixels import pixel_view
from lrviz.scenes.drawing.primitives import Items, Label, Markers, Polygon, Scene, rectangle
from lrviz.scenes.drawing.spans import Text, bold, named, prose
from lrviz.scenes.drawing.theme import Colour, Theme, mix
from lrviz.scenes.panels.metrics.legend import LegendRow, legend_items, plot_and_legend
from lrviz.scenes.panels.metrics.results import Results, metrics_panel, percent
from lrviz.scenes.text.abbreviations import in_two_lines, name_lines
from lrviz.scenes.text.typesetting import MIN_SHRINK, Box
from lrviz.scenes.text.widths import ems

OUTCOMES = (N_("true negative"), N_("false positive")), (N_("false negative"), N_("true positive"))
INITIALS = (N_("TN"), N_("FP")), (N_("FN"), N_("TP"))
METRICS = "accuracy", "precision", "recall", "specificity", "F1"
# The largest fraction of the width that the names of the classes may use.
MAX_NAME_SHARE = 0.42
NARROW_EMS = 28
# Names no wider than this are wrapped only if they must be.
SHORT_NAME_EMS = 8
# A count that would be smaller than this, before scaling, is left out.
SMALLEST_COUNT = 8


def _cell_colours(share: float, is_correct: bool, theme: Theme) -> tuple[Colour, Colour]:
    """Return the fill and the text colour. The square root lets a rare mistake be seen."""
    strength = np.sqrt(share)
    # Middle shades are skipped, because no text colour has enough contrast on them.
    strength = 0.55 * strength / 0.75 if strength < 0.75 else 0.8 + 0.8 * (strength - 0.75)
    fill = mix(
        mix(theme.card, theme.well, 0.5), theme.accent if is_correct else theme.error, strength
    )
    return fill, theme.on_accent if strength > 0.7 else theme.text


def _cells(results: Results, box: Box, size: int, theme: Theme) -> Items:
    table, count = results.confusion_matrix, len(results.confusion_matrix)
    width, height, gap = box.width / count, box.height / count, theme.px(2 if count < 5 else 1)
    longest = ems(f"{table.max():,}")
    count_size = int(min(2.2 * size, height / (2.6 if count == 2 else 1.7), width / longest / 1.3))
    count_size = max(count_size, int(min(size, height / 1.15, width / longest / 1.15)))
    has_names = count == 2 and height > 2.6 * size
    longest_name = max(ems(_(name)) for names in OUTCOMES for name in names)
    items: Items = {}
    for (true, predicted), cell in np.ndenumerate(table):
        left = box.left + predicted * width
        top = box.top + true * height
        key = f"{true}.{predicted}"
        fill, ink = _cell_colours(cell / max(table[true].sum(), 1), true == predicted, theme)
        items[f"shade {key}"] = Polygon(rectangle(left, top, width - gap, height - gap), fill)
        x, y = left + (width - gap) / 2, top + (height - gap) / 2 - 0.55 * size * has_names
        if (cell or count <= 4) and count_size >= theme.px(SMALLEST_COUNT):
            items[f"cell {key}"] = Label((bold(f"{cell:,}"),), (x, y), count_size, ink)
        if has_names:
            names = OUTCOMES if longest_name * size <= width - gap else INITIALS
            positive = results.positive_index
            name = _(names[int(true == positive)][int(predicted == positive)])
            below = x, y + 0.6 * (count_size + size)
            items[f"outcome {key}"] = Label((prose(name),), below, size, ink)
    return items


def matrix_items(results: Results, box: Box, theme: Theme) -> Items:
    """Return the matrix, with the classes' names and the titles of its axes."""
    dataset, count = results.frame.dataset, len(results.confusion_matrix)
    size = max(1, min(theme.body_size, int(box.height / 9)))
    name_size = max(1, min(size, int((box.height - 3 * size) / count / 1.1)))
    names, can_wrap = dataset.classes, (box.height - 5 * size) / count > 3 * name_size
    widest = max(map(ems, names)) * name_size
    if can_wrap and widest > max(MAX_NAME_SHARE / 2 * box.width, SHORT_NAME_EMS * name_size):
        widest = max(ems(line) for name in names for line in in_two_lines(name)) * name_size
    name_room = min(widest + 1.9 * size * (count > 2) + 0.5 * size, MAX_NAME_SHARE * box.width)
    title = 1.5 * size
    left = box.left + title + name_room
    pitch = (box.left + box.width - left) / count
    # Names that do not fit above their columns are replaced there by the classes' markers.
    has_markers = widest > 1.1 * pitch and count > 2

    def lines(name: str, room: float) -> tuple[Text, ...]:
        if not can_wrap:
            return (named(name, names),)
        return tuple(map(named, name_lines(name, names, round(room / name_size / MIN_SHRINK, 1))))

    heads = [] if has_markers else [lines(name, pitch - 0.5 * size) for name in names]
    top = box.top + title + 1.4 * name_size * max(map(len, heads), default=1)
    grid = Box(left, top, pitch * count, box.top + box.height - top)
    items = _cells(results, grid, size, theme)
    xs = left + (np.arange(count) + 0.5) * pitch
    ys = top + (np.arange(count) + 0.5) * grid.height / count
    right = left - 0.4 * size - 1.2 * name_size * has_markers
    for index, name in enumerate(names):
        at, room = (right, float(ys[index])), right - box.left - title
        text = lines(name, room)
        items[f"row {index}"] = Label(text, at, name_size, theme.text, (1, 0.5), max_width=room)
    for index, text in enumerate(heads):
        at, room = (float(xs[index]), top - 0.125 * name_size), pitch - 0.5 * size
        items[f"column {index}"] = Label(text, at, name_size, theme.text, (0.5, 1), max_width=room)
    if has_markers:
        above = [(x, top - 0.7 * name_size) for x in xs]
        beside = [(left - 0.8 * name_size, y) for y in ys]
        items["classes"] = Markers(
            np.array(above + beside), np.tile(dataset.slots, 2), 0.8 * name_size
        )
    x_at = (left + grid.width / 2, box.top + title / 2)
    y_at = (box.left + title / 2, top + grid.height / 2)
    items["x title"] = Label((prose(_("predicted class")),), x_at, size, theme.muted)
    items["y title"] = Label((prose(_("true class")),), y_at, size, theme.muted, angle=-90)
    return items


def _scene(results: Results, width: float, height: float, theme: Theme) -> Scene:
    # In a narrow panel, the matrix needs the room more than the fractions do.
    is_narrow = height < width < NARROW_EMS * theme.body_size
    rows = [
        LegendRow(
            _(name) if is_narrow else "{} = {:,}/{:,}".format(_(name), *results.fractions[name]),
            percent(results.fractions[name]),
        )
        for name in METRICS
    ]
    rows.insert(0 if results.frame.is_binary else 1, LegendRow(results.threshold_title))
    boxes = plot_and_legend(len(rows), width, height, theme, legend_ems=9.5 if is_narrow else 18)
    note = "" if results.is_plain else f"{results.about()}; " + _("shading: share of the row")
    items = matrix_items(results, boxes.plot, theme)
    items |= legend_items(rows, note, boxes.legend, boxes.columns, theme)
    return Scene(pixel_view(width, height), items)


PANEL = metrics_panel(
    N_("Confusion matrix"),
    _scene,
    about="How many cases of each true class are predicted as each class.",
    hint="With two classes, drag or type the threshold. Z enlarges or shrinks the panel.",
    tab_label=N_("Confusion"),
)
