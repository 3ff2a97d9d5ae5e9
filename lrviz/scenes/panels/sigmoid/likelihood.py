"""The likelihood as a product and as a sum of logarithms, with a bar for each factor."""

import numpy as np

from lrviz.core.locale import _, ngettext
from lrviz.scenes.drawing.primitives import Markers, Polygon, Scene
from lrviz.scenes.drawing.spans import SCIENTIFIC, formula, formula_number, number, prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.text.text_grid import TextGrid
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit
from lrviz.training.analysis.step_breakdown import log_factors

# Below this value, exp underflows to 0 in float64.
UNDERFLOW = -745.13
ROWS, MIN_BAR_ROWS = 4, 3.5
MAX_BARS, MAX_NUMBERED = 60, 7


def _bars(grid: TextGrid, frame: Frame, fit: Fit, height: float) -> None:
    """Add a bar for each training case, in order of the first feature."""
    rows, theme, row_height = frame.problem.training_rows, grid.theme, grid.row_height
    order = frame.dataset.X[rows, 0].argsort(kind="stable")
    order = order.repeat(frame.problem.training.points.cases[order].astype(np.intp))
    factors, slots = np.exp(log_factors(frame, fit))[order], frame.dataset.points.slots[rows][order]
    edges = np.linspace(0, 1, len(order) + 1)
    bottom = height - 0.9 * row_height
    tallest, width = bottom - (ROWS + 1) * row_height, grid.width / len(order)
    for place, (factor, slot) in enumerate(zip(factors.tolist(), slots.tolist(), strict=True)):
        bars = ("track", 1, theme.well), ("bar", factor, theme.classes[slot])
        for key, fraction, colour in bars:
            corners = np.array([(0.15, 0), (0.85, 0), (0.85, -fraction), (0.15, -fraction)])
            box = corners * (width, tallest) + (place * width, bottom)
            grid.items[f"{key} {place}"] = Polygon(box, colour)
        if len(order) <= MAX_NUMBERED:
            span = edges[place], edges[place + 1]
            grid.write(f"factor {place}", prose(number(factor, 3)), ROWS + 0.05, span, 0.5)
    x = edges[1:] * grid.width - width / 2
    centres = np.column_stack([x, np.full(len(x), bottom + 0.45 * row_height)])
    grid.items["classes"] = Markers(centres, slots, min(theme.px(12), 0.8 * width))


def likelihood_scene(frame: Frame, fit: Fit, width: float, height: float, theme: Theme) -> Scene:
    m = frame.problem.size
    total = -fit.log_loss * m
    product = float(np.exp(total))  # Multiplying one by one would stick at the smallest float.
    grid = TextGrid(ROWS, width, height, theme)
    shown = formula(f"∏ 𝑃(𝑦|𝐱) = {formula_number(product, SCIENTIFIC) if product else 0}")
    grid.write("product", shown + prose("" if product else ": " + _("too small for float64")), 0)
    grid.write("sum", formula(f"Σ ln 𝑃(𝑦|𝐱) = {formula_number(total)}"), 1)
    mean = formula(f"−Σ / {m:,} = {formula_number(-total / m)}")
    grid.write("mean", mean + prose(", " + _("the log loss") + frame.step_suffix), 2)
    if product and m > MAX_NUMBERED and total / m < -1e-6:
        count = float(f"{UNDERFLOW * m / total:.2g}")
        words = prose(
            ngettext(
                "∏ would round to 0 at about {count:,.0f} point",
                "∏ would round to 0 at about {count:,.0f} points",
                count,
            ).format(count=count)
        )
        grid.write("limit", words, 3, colour=theme.muted)
    if m <= MAX_BARS and height >= (ROWS + MIN_BAR_ROWS) * grid.row_height:
        _bars(grid, frame, fit, height)
    return grid.scene()
