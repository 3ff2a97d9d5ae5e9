"""The forest plot: odds ratios with their 95 % intervals, on a logarithmic axis."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from lrviz.core.locale import N_, _
from lrviz.scenes.drawing.primitives import Circles, Lines, Polygon, Stroke
from lrviz.scenes.drawing.spans import MINUS, Text, prose
from lrviz.scenes.panels.coefficients.page import GAP, Entry, PageBuilder, best_page, table_panel
from lrviz.scenes.panels.kind import Numbers, TablePage
from lrviz.scenes.text.coefficient_rows import TableRow, ratio_notes
from lrviz.scenes.text.widths import ems

# Each end of the axis is one of these ratios or its reciprocal, so the axis seldom moves.
LIMITS = 1.25, 2, 5, 10, 20, 50, 100, 1e3, 1e4, 1e6
# Ticks in the order in which they get room.
TICKS = 1, 100, 0.01, 10, 0.1, 1e4, 1e-4, 1e3, 1e-3, 1e6, 1e-6, 2, 0.5, 5, 0.2, 50, 0.02, 20, 0.05
FINE_TICKS = 1.25, 0.8, 1.5, 1.1, 0.9
NAME_SHARE, PLOT_SHARE = 0.36, 0.3
# The title, the headers and the ticks.
FIXED_LINES = 3


def _limit(logarithm: float) -> float:
    return math.log(next((each for each in LIMITS if math.log(each) >= logarithm), LIMITS[-1]))


def _draw_plot(
    builder: PageBuilder,
    rows: dict[int, TableRow],
    logs: list[float],
    span: tuple[float, float],
    bottom: int,
) -> None:
    """Draw the axis under line `bottom`, and each row's marks at its line."""
    theme, low, high = builder.theme, -_limit(-min(logs)), _limit(max(logs))

    def across(logarithm: float) -> float:
        return float(np.interp(logarithm, (low, high), span))

    taken: list[tuple[float, float]] = []
    for tick in (
        tick for tick in (*TICKS, *FINE_TICKS) if low - 1e-9 <= math.log(tick) <= high + 1e-9
    ):
        text = (
            f"{tick:g}" if 1e-3 <= tick <= 1e3 else f"1e{math.log10(tick):.0f}".replace("-", MINUS)
        )
        x, half = across(math.log(tick)), ems(text) / 2
        if all(abs(x - other) >= half + other_half + GAP for other, other_half in taken):
            taken.append((x, half))
            builder.write(
                f"tick {tick:g}", prose(text), bottom + 1, (x - half, x + half), 0.5, theme.muted
            )
    grid = np.array([[builder.at(x, 1.5), builder.at(x, bottom + 0.5)] for x, _ in taken])
    builder.items["grid"] = Lines(grid, Stroke(theme.border, theme.hairline))
    builder.items["no effect"] = Lines(grid[:1], Stroke(theme.muted, theme.thin_line, dashed=True))

    stroke = Stroke(theme.accent, max(0.7 * theme.main_line, 0.12 * builder.size))
    for line, row in rows.items():
        centre, *ends = (builder.at(across(each), line) for each in row.log_ratios)
        if ends:
            builder.items[f"interval {line}"] = Lines(np.array([ends]), stroke)
        if low <= row.log_ratios[0] <= high:
            ring = stroke if row.coefficient else Stroke(theme.muted, theme.thin_line)
            dot = Circles(np.array([centre]), 0.55 * builder.size, ring, bool(row.coefficient))
            builder.items[f"ratio {line}"] = dot
        for side, end, value in (-1, low, min(row.log_ratios)), (1, high, max(row.log_ratios)):
            if side * value > side * end:  # An arrow shows that it goes beyond the axis.
                shape = np.array([(0.5 * side, 0), (0, -0.3), (0, 0.3)]) * builder.size
                arrow = Polygon(shape + builder.at(across(end), line), theme.accent, smooth=True)
                builder.items[f"beyond {line} {side}"] = arrow


def _draw(
    builder: PageBuilder, title: Text, entries: list[Entry], left_out: list[str]
) -> TablePage:
    inference, theme = builder.inference, builder.theme
    entries = [each for each in entries if not isinstance(each, TableRow) or each.log_ratios]
    rows = [each for each in entries if isinstance(each, TableRow)]
    notes = [*filter(None, [inference.reason]), *ratio_notes(inference)]
    builder.write("about", title, 0, (0, builder.width))
    if not rows:
        lines, is_complete = builder.divide(0, 1, ratio_notes(inference), [])[1:]
        return builder.finish(lines, 1, range(0), 0, is_complete)

    def widest(key: str) -> float:
        width = max(ems(row.cells.get(key, "")) for row in rows)
        return width + GAP if width else 0

    name_room = min(max(ems(row.name) for row in rows), NAME_SHARE * builder.width)
    left, right = name_room + widest("unit"), builder.width
    spans = {"unit": (name_room + GAP, left)}
    widths = {"ratio": max(widest("ratio"), ems(_("odds ratio")) + GAP)}
    if widest("ratio interval"):
        widths["ratio interval"] = max(widest("ratio interval"), ems(_("95 % interval")) + GAP)
    has_all_numbers = right - left - sum(widths.values()) >= PLOT_SHARE * builder.width
    while widths and right - left - sum(widths.values()) < PLOT_SHARE * builder.width:
        widths.popitem()
    for key, width in reversed(widths.items()):
        spans[key], right = (right - width + GAP, right), right - width
    shown, lines, is_complete = builder.divide(len(entries), FIXED_LINES, notes, left_out)

    is_wide = right - left > ems(_("odds ratio, log scale"))
    axis_title = prose(
        _("odds ratio, log scale") if is_wide else _("log scale") if widths else _("odds ratio")
    )
    span = left + 2 * GAP, max(right - 2 * GAP, left + 3 * GAP)
    builder.write("axis", axis_title, 1, (left, right), 0.5, theme.muted)
    for key, header in ("ratio", _("odds ratio")), ("ratio interval", _("95 % interval")):
        if key in spans:
            builder.write(f"head {key}", prose(header), 1, spans[key], 1, theme.muted)
    plotted, bottom = {}, len(shown) + 1
    for line, index in enumerate(shown, 2):
        entry = entries[index]
        builder.write_entry(f"term {index} name", index, entry, line, name_room, spans)
        if isinstance(entry, TableRow):
            plotted[line] = entry
    builder.rule(2)
    builder.rule(bottom + 1)
    _draw_plot(builder, plotted, [each for row in rows for each in row.log_ratios], span, bottom)
    return builder.finish(lines, bottom + 2, shown, len(entries), is_complete and has_all_numbers)


forest_page = partial(best_page, _draw)
PANEL = replace(
    table_panel(
        N_("Forest plot"),
        forest_page,
        about="Each odds ratio with its 95 % confidence interval.",
        numbers=(Numbers.COEFFICIENTS,),
    ),
    tab_label=N_("Forest"),
    is_tall=True,
)
