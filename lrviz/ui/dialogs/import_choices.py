"""The user's choices in the import dialog, kept as TableOptions that give columns by number."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lrviz.core.data.encoding import MAX_LEVELS
from lrviz.core.data.labels import class_name, group_labels
from lrviz.core.progress import Progress
from lrviz.io.tables.building import in_code_order
from lrviz.io.tables.cells import Cells
from lrviz.io.tables.column_selection import ALL, COUNT_ROLES
from lrviz.io.tables.layout import Column
from lrviz.io.tables.reader import ImportProposal, count_labels
from lrviz.io.tables.table import TableOptions
from lrviz.scenes.drawing.spans import shortened

ROLES = ("label", *COUNT_ROLES)
MAX_CODES_OFFERED = 80


def number_of(column: Column) -> int:
    return column.index + 1


def title_of(column: Column, length: int = 60) -> str:
    return shortened(column.name or column.title, length)


def spelled_out(options: TableOptions, proposal: ImportProposal) -> TableOptions:
    """Return the options with every column that the proposal uses named by its number."""
    choice = proposal.choice
    features = [number_of(column) for column in choice.features]
    roles = {"label": choice.label, **choice.counts}
    numbers: dict[str, Any] = {role: number_of(each) for role, each in roles.items() if each}
    codes = (each for each in choice.features if each.is_numeric)
    return replace(
        options,
        x1=None,
        x2=None,
        sheet=proposal.sheet,
        features=list(dict.fromkeys(features)),
        categorical=[number_of(each) for each in codes if each.index in choice.categorical],
        reference={index + 1: level for index, level in choice.references.items()},
        interaction=[(features[a], features[b]) for a, b in choice.interactions],
        **numbers,
    )


def changed(options: TableOptions, changes: Mapping[str, Any]) -> TableOptions:
    """Apply the changes, and drop the choices that they contradict."""
    new = {**vars(options), **changes}
    given = {role: changes[role] for role in ROLES if changes.get(role) is not None}
    for role, number in given.items():
        for other in ROLES:
            if other not in given and new[other] == number:
                # Two columns of counts change places. A label is guessed again.
                new[other] = None if other == "label" else getattr(options, role)
    if "successes" in given:
        new["label"] = new["count"] = None
    elif "label" in given:
        new["successes"] = new["trials"] = new["failures"] = None
    if new["label"] != options.label:
        new["classes"] = new["positive"] = None
    features = [number for number in new["features"] or () if number not in given.values()]
    # If the last feature has been given another role, others are guessed.
    new["features"] = features if features or "features" in changes else None
    if features == [ALL]:
        return TableOptions(**new)
    new["categorical"] = [number for number in new["categorical"] or () if number in features]
    new["reference"] = {n: v for n, v in (new["reference"] or {}).items() if n in features}
    new["interaction"] = [pair for pair in new["interaction"] or () if set(pair) <= set(features)]
    return TableOptions(**new)


@dataclass(frozen=True, eq=False)
class TableContents:
    """The cells of the chosen columns, and the values in them that the dialog offers.

    `counts` has the number of cases with each label, and `levels` is keyed by column number.
    `codes` are the values that could stand for a missing one.
    """

    cells: Cells
    counts: dict[str, int]
    counts_by_spelling: dict[str, int]
    levels: dict[int, list[str]]
    codes: list[str]

    @staticmethod
    def read(proposal: ImportProposal, progress: Progress) -> "TableContents":
        cells, names = proposal.read(progress), proposal.table.declared.value_labels
        counts = count_labels(proposal, cells)
        levels = {}
        for index in proposal.choice.categorical:
            distinct = dict.fromkeys(cells.parsed.texts[index])
            if len(distinct) <= 2 * MAX_LEVELS:
                levels[index + 1] = in_code_order(group_labels(distinct), names.get(index, {}))
        ends = (
            class_name(float(end(values)))
            for values in cells.parsed.numbers.values()
            for end in (np.nanmin, np.nanmax)
        )
        words = (name for each in (counts, *levels.values()) for name in each)
        codes = list(dict.fromkeys([*ends, *words]))[:MAX_CODES_OFFERED]
        return TableContents(cells, counts, count_labels(proposal, cells, True), levels, codes)
