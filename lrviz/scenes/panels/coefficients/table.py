"""The coefficient table. Columns that do not fit go below the others, or on another page."""

from dataclasses import replace
from functools import partial

from lrviz.core.locale import N_, _
from lrviz.scenes.drawing.spans import Text, prose
from lrviz.scenes.panels.coefficients.page import GAP, Entry, PageBuilder, best_page, table_panel
from lrviz.scenes.panels.kind import Numbers, TablePage
from lrviz.scenes.text.coefficient_rows import (
    HEADERS,
    PROFILE_NOTE,
    RATIO_COLUMNS,
    TableRow,
    all_notes,
    columns_of,
    ratio_notes,
)
from lrviz.scenes.text.widths import ems

# The columns in the order in which they get room. An odds ratio always goes with its unit.
PRIORITY = "estimate", "ratio", "p", "error", "ratio interval", "z", "interval"
NAMES = HEADERS | {
    "interval": N_("interval of the estimate"),
    "ratio interval": N_("interval of the ratio"),
}
# Names are shortened only if they would take more than this share of the width.
NAME_SHARE = 0.36
# In ems. Columns that are farther apart than this make a row hard to follow.
MAX_SPARE = 4
# The least width of the estimates, so that the columns seldom move during training.
ESTIMATE_WIDTH = ems("−00.0000")


def _pack(order: list[str], widths: dict[str, float], room: float) -> list[list[str]]:
    """Put each column into the first set that has room for it."""
    sets: list[list[str]] = []
    for key in order:
        fitting = (keys for keys in sets if sum(widths[each] for each in (*keys, key)) <= room)
        if (keys := next(fitting, None)) is None:
            sets.append(keys := [])
        keys.append(key)
    return [sorted(keys, key=list(HEADERS).index) for keys in sets]


def _header(key: str, keys: list[str]) -> str:
    """Return a column's header. An interval shown without its value names that value."""
    if key == "interval" and "estimate" not in keys:
        return _("estimate, 95 %")
    return _("ratio, 95 %") if key == "ratio interval" and "ratio" not in keys else _(HEADERS[key])


def _draw_block(
    builder: PageBuilder,
    entries: dict[int, Entry],
    keys: list[str],
    widths: dict[str, float],
    top: float,
) -> None:
    """Draw a header at line `top`, and the entries below it."""
    theme, taken = builder.theme, sum(widths[key] for key in keys)
    name_room = max(min(widths["name"], builder.width - taken), 3)
    left, spare = name_room, min(max(builder.width - name_room - taken, 0) / len(keys), MAX_SPARE)
    spans = {}
    for key in keys:
        right = left + widths[key] + spare
        spans[key], left = (left + GAP, right), right
        if key == "ratio" and widths["unit"]:
            spans[key] = spans[key][0], right - widths["unit"]
            spans["unit"] = right - widths["unit"] + GAP / 2, right
    for key in keys:
        span = spans[key][0], spans["unit" if key == "ratio" and "unit" in spans else key][1]
        builder.write(f"head {key}", prose(_header(key, keys)), top, span, 1, theme.muted)
    builder.rule(top + 1)
    for line, (index, entry) in enumerate(entries.items(), 1):
        name = f"term {index} name"
        name = f"{top} {index}" if name in builder.items else name
        builder.write_entry(name, index, entry, top + line, name_room, spans)


def _widths(rows: list[TableRow], keys: list[str]) -> dict[str, float]:
    """Return the width of each column. That of the odds ratio includes its unit."""
    widths = {key: max(ems(row.cells.get(key, "")) for row in rows) for key in HEADERS}
    widths["estimate"] = max(widths["estimate"], ESTIMATE_WIDTH)
    widths["unit"] += GAP / 2 if widths["unit"] else 0
    widths["ratio"] = max(widths["ratio"], ems("0.0000")) + widths["unit"]
    for key in keys:
        widths[key] = GAP + max(widths[key], ems(_(HEADERS[key])), ems(_header(key, [])))
    return widths | {"name": max(ems(row.name) for row in rows)}


def _draw(
    builder: PageBuilder, title: Text, entries: list[Entry], left_out: list[str]
) -> TablePage:
    inference, rows = builder.inference, [each for each in entries if isinstance(each, TableRow)]
    keys = [key for key in columns_of(rows) if key != "unit"]
    widths = _widths(rows, keys)
    room = builder.width - min(widths["name"], max(NAME_SHARE * builder.width, ems(_("Intercept"))))
    notes = all_notes(inference)

    blocks = [keys]
    if sum(widths[key] for key in keys) > builder.width - widths["name"]:
        parts = [k for k in keys if k not in RATIO_COLUMNS], [k for k in keys if k in RATIO_COLUMNS]
        blocks = [block for part in parts for block in _pack(part, widths, room)]
    lists = [
        {
            index: entry
            for index, entry in enumerate(entries)
            if not isinstance(entry, TableRow) or block[0] not in RATIO_COLUMNS or entry.log_ratios
        }
        for block in blocks
    ]
    used = 2 + sum(len(each) + 2 for each in lists[1:])
    shown, lines, is_complete = builder.divide(len(entries), used, notes, left_out)
    pages = [keys]
    if not is_complete:
        pages = _pack([key for key in PRIORITY if key in keys], widths, room)
        blocks = [pages[builder.inputs.view_state.column_page % len(pages)]]
        if hidden := [_(NAMES[key]) for key in keys if key not in blocks[0]]:
            left_out = [*left_out, ", ".join(hidden)]
        if "ratio" in keys and not set(blocks[0]) & set(RATIO_COLUMNS):
            notes = [note for note in notes if note not in ratio_notes(inference)]
        if not any("interval" in key for key in blocks[0]):
            notes = [note for note in notes if note != _(PROFILE_NOTE)]
        shown, lines = builder.divide(len(entries), 2, notes, left_out)[:2]
        lists = [{index: entries[index] for index in shown}]

    builder.write("about", title, 0, (0, builder.width))
    top = 1
    for block, listed in zip(blocks, lists, strict=True):
        _draw_block(builder, listed, block, widths, top)
        top += len(listed) + 2
    builder.rule(top - 1)
    page = builder.finish(lines, top - 1, shown, len(entries), is_complete)
    return page._replace(column_pages=len(pages))


table_page = partial(best_page, _draw)
PANEL = replace(
    table_panel(
        N_("Coefficients"),
        table_page,
        about="Each weight with its standard error, p-value and odds ratio.",
        numbers=(Numbers.COEFFICIENTS, Numbers.WEIGHTS),
    ),
    scrolls_on_phones=True,
)
