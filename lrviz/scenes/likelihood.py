"""The likelihood as a product and as a sum of logarithms, over a bar for each factor."""

import numpy as np

from lrviz.scenes.primitives import Markers, Polygon, Scene
from lrviz.scenes.sheet import Sheet
from lrviz.scenes.text import formula, formula_number, number, plain
from lrviz.scenes.theme import Theme
from lrviz.training.fit import Fit
from lrviz.training.frame import Frame
from lrviz.training.working import log_factors

# The logarithm below which float64 has only 0.
UNDERFLOW = -745.13
ROWS, LEAST_BAR_ROWS = 4, 3.5
MOST_BARS, MOST_NUMBERED = 60, 7


def _bars(sheet: Sheet, frame: Frame, fit: Fit, height: float) -> None:
    """From left to right as on the plane."""
    rows, theme, pitch = frame.stage.training_rows, sheet.theme, sheet.row_height
    order = frame.dataset.X[rows, 0].argsort(kind="stable")
    factors, slots = np.exp(log_factors(frame, fit))[order], frame.dataset.points.slots[rows][order]
    edges = np.linspace(0, 1, len(rows) + 1)
    foot = height - 0.9 * pitch
    tallest, width = foot - (ROWS + 1) * pitch, sheet.width / len(rows)
    for place, (factor, slot) in enumerate(zip(factors.tolist(), slots.tolist(), strict=True)):
        for key, share, colour in (("track", 1, theme.well), ("bar", factor, theme.classes[slot])):
            corners = np.array([(0.15, 0), (0.85, 0), (0.85, -share), (0.15, -share)])
            box = corners * (width, tallest) + (place * width, foot)
            sheet.items[f"{key} {place}"] = Polygon(box, colour)
        if len(rows) <= MOST_NUMBERED:
            span = edges[place], edges[place + 1]
            sheet.write(f"factor {place}", plain(number(factor, 3)), ROWS + 0.05, span, 0.5)
    centres = (edges[1:] * sheet.width - width / 2)[:, None] * (1, 0) + (0, foot + 0.45 * pitch)
    sheet.items["classes"] = Markers(centres, slots, min(theme.px(12), 0.8 * width))


def likelihood_scene(frame: Frame, fit: Fit, width: float, height: float, theme: Theme) -> Scene:
    rows, total = frame.stage.training_rows, -fit.log_loss * frame.stage.size
    product = float(np.exp(total))  # Multiplying one by one would stick at the smallest float.
    sheet = Sheet(ROWS, width, height, theme)
    shown = formula(f"∏ 𝑃(𝑦|𝐱) = {formula_number(product, 99) if product else 0}")
    sheet.write("product", shown + plain("" if product else ": too small for float64"), 0)
    sheet.write("sum", formula(f"Σ ln 𝑃(𝑦|𝐱) = {formula_number(total)}"), 1)
    sheet.write(
        "mean",
        formula(f"−Σ / {len(rows):,} = {formula_number(-total / len(rows))}")
        + plain(f", the log loss{frame.as_of}"),
        2,
    )
    if product and total / len(rows) < -1e-6:
        count = float(f"{UNDERFLOW * len(rows) / total:.2g}")
        words = plain(f"∏ would round to 0 at about {count:,.0f} points")
        sheet.write("limit", words, 3, colour=theme.muted)
    if len(rows) <= MOST_BARS and height >= (ROWS + LEAST_BAR_ROWS) * sheet.row_height:
        _bars(sheet, frame, fit, height)
    return sheet.scene()
