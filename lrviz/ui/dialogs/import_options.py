"""More controls of the import dialog: counts, categories, interactions and missing values."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from lrviz.core.data.recipe import COUNT_ROLES
from lrviz.io.tables.columns import Column
from lrviz.io.tables.options import Missing, TableOptions
from lrviz.io.tables.spellings import position_of
from lrviz.scenes.text.abbreviations import short_name
from lrviz.ui.dialogs.dialog import combo_box, titled
from lrviz.ui.dialogs.import_choices import ImportAttempt, titles_of
from lrviz.ui.dialogs.import_form import VALUE, ValueList, fill_box
from lrviz.ui.dialogs.questions import ask_for_text
from lrviz.ui.widgets.base import column, row
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.check_menu import CheckMenu
from lrviz.ui.widgets.labels import label

# The choices under "Each row is". The key is the option that selects that choice.
ROW_KINDS = {
    "": "One case",
    "count": "A number of cases",
    "trials": "Successes out of trials",
    "failures": "Successes and failures",
}


def uses_more_options(options: TableOptions) -> bool:
    terms = options.categorical, options.reference, options.interaction
    return any((*terms, options.count, options.successes, options.missing, options.has_expressions))


class MoreOptions(QWidget):
    """The controls that only some tables need. `edited` gives changes to the TableOptions.

    The controls under the list of features act on the feature that is selected there.
    """

    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._options = TableOptions()
        self._columns: dict[Any, Column] = {}
        self._titles: dict[int, str] = {}
        self._levels: dict[int, tuple[str, ...]] = {}
        self._codes: list[Missing] = []
        self._selected: Any = None
        self.row_kind = combo_box("Each row is")
        self.counts = {role: combo_box(role.capitalize()) for role in COUNT_ROLES}
        self.order = ValueList("Chosen features, in order")
        self.up, self.down = Button("Up", "link"), Button("Down", "link")
        self.categorical = QCheckBox("Categorical")
        self.categorical.setToolTip("Its numbers are codes for groups, not amounts")
        self.reference = combo_box("Reference level")
        self.reference.setToolTip("The level with no weight, to which the others are compared")
        self.partners, self.missing = CheckMenu("Interaction with"), CheckMenu("Missing values")
        self.other_code = Button("Type…", "link")
        self.other_code.setToolTip("Type another value that means missing")

        self._count_parts = {role: titled(box) for role, box in self.counts.items()}
        self._reference_part = titled(self.reference)
        heading = row(label("Chosen features", "heading"), None, self.up, self.down, gap=0)
        features = column(heading, self.order, self.categorical, gap=2)
        heading = row(label("Missing values", "heading"), None, self.other_code, gap=0)
        layout = column(
            titled(self.row_kind),
            row(*self._count_parts.values()),
            features,
            self._reference_part,
            titled(self.partners),
            column(heading, self.missing, gap=2),
        )
        layout.setStretchFactor(features, 1)
        self.setLayout(layout)

        self.row_kind.activated.connect(self._choose_row_kind)
        for role, box in self.counts.items():
            box.activated.connect(lambda _, r=role, b=box: self.edited.emit({r: b.currentData()}))
        self.order.currentRowChanged.connect(self._select)
        self.up.clicked.connect(lambda: self._move(-1))
        self.down.clicked.connect(lambda: self._move(1))
        self.categorical.clicked.connect(self._set_categorical)
        self.reference.activated.connect(self._set_reference)
        self.partners.picked.connect(self._toggle_interaction)
        self.missing.picked.connect(self._tick_code)
        self.other_code.clicked.connect(self._ask_for_code)

    def _choose_row_kind(self) -> None:
        kind, options = self.row_kind.currentData(), self._options
        changes: dict[str, Any] = dict.fromkeys(COUNT_ROLES)
        # Counts usually come last, so the last columns that are not features are proposed.
        numeric = [number for number, each in self._columns.items() if each.is_numeric]
        numeric.sort(key=lambda number: (number in (options.features or ()), -number))
        if any(each.declared.is_count for each in self._columns.values()):
            # Otherwise the file's own weights would be used again.
            changes["as_is"] = [*(options.as_is or ()), "counts-unused"]
        if kind == "count":
            changes["count"] = next((each for each in numeric if each != options.label), None)
        elif kind and len(numeric) >= 2:
            kept = options.successes, options.trials or options.failures, options.label
            successes, other, *_ = dict.fromkeys(n for n in (*kept, *numeric) if n in numeric)
            changes |= {"successes": successes, kind: other}
        self.edited.emit(changes)

    def _select(self) -> None:
        if item := self.order.currentItem():
            self._selected = item.data(VALUE)
            self._show_selected()

    def _move(self, step: int) -> None:
        features = list(self._options.features or ())
        place = features.index(self._selected)
        features.insert(place + step, features.pop(place))
        self.edited.emit({"features": features})

    def _set_categorical(self, is_categorical: bool) -> None:
        options, number = self._options, self._selected
        changes: dict[str, Any] = {
            name: [each for each in getattr(options, name) or () if each != number]
            for name in ("categorical", "numeric")
        }
        changes["categorical" if is_categorical else "numeric"].append(number)
        reference = {n: level for n, level in (options.reference or {}).items() if n != number}
        self.edited.emit({**changes, "reference": reference})

    def _set_reference(self) -> None:
        chosen = {self._selected: self.reference.currentData()}
        self.edited.emit({"reference": {**(self._options.reference or {}), **chosen}})

    def _toggle_interaction(self, partner: int) -> None:
        pairs, pair = list(self._options.interaction or ()), (self._selected, partner)
        others = [each for each in pairs if set(each) != set(pair)]
        self.edited.emit({"interaction": others if len(others) < len(pairs) else [*pairs, pair]})

    def _tick_code(self) -> None:
        self.edited.emit({"missing": [self._codes[index] for index in self.missing.ticked()]})

    def _ask_for_code(self) -> None:
        ask_for_text(self, "Missing values", "Another value that means missing:", self._add_code)

    def _add_code(self, code: str) -> None:
        if code.strip():
            codes = [*(self._options.missing or ()), Missing(None, code.strip())]
            self.edited.emit({"missing": codes})

    def _is_categorical(self, number: Any) -> bool:
        options = self._options
        is_by_default = not self._columns[number].is_numeric and number not in (
            options.numeric or ()
        )
        return is_by_default or number in (options.categorical or ())

    def show_options(self, attempt: ImportAttempt) -> None:
        self._options = options = attempt.shown
        self._columns, self._levels = {c.number: c for c in attempt.columns}, attempt.levels
        self._titles = titles_of(attempt.columns)
        self.setEnabled(bool(self._columns))
        kind = next((role for role in ROW_KINDS if role and getattr(options, role)), "")
        fill_box(self.row_kind, ROW_KINDS, kind)
        numeric = {n: self._titles[n] for n, each in self._columns.items() if each.is_numeric}
        for role, box in self.counts.items():
            fill_box(box, numeric, getattr(options, role))
            self._count_parts[role].setVisible(getattr(options, role) is not None)

        features = [int(each) for each in options.features or () if each in self._columns]
        self.order.show_values(
            {n: self._titles[n] + "  (category)" * self._is_categorical(n) for n in features}
        )
        if self._selected not in features:
            self._selected = next(iter(features), None)
        with QSignalBlocker(self.order):
            self.order.setCurrentRow(features.index(self._selected) if features else -1)
        self._show_selected()

        self._codes = list(dict.fromkeys([*(options.missing or ()), *attempt.codes]))
        titles = [f"{value} in {name}" if name else str(value) for name, value in self._codes]
        ticked = range(len(set(options.missing or ())))
        self.missing.show_values(dict(enumerate(titles)), ticked, "Empty, NA and ?")

    def _show_selected(self) -> None:
        options, number = self._options, self._selected
        features = [item.data(VALUE) for item in self.order.entries()]
        self.up.setEnabled(number in features[1:])
        self.down.setEnabled(number in features[:-1])
        is_categorical = number is not None and self._is_categorical(number)
        self.categorical.setChecked(is_categorical)
        self.categorical.setEnabled(number is not None and self._columns[number].has_numbers)

        levels = self._levels.get(number, ()) if is_categorical else ()
        current = next(iter(levels), None)
        if levels and (given := (options.reference or {}).get(number)) is not None:
            position = position_of(levels, self._columns[number].name_of(given))
            current = None if position is None else levels[position]
        fill_box(
            self.reference, {level: short_name(level, levels, 60) for level in levels}, current
        )
        self._reference_part.setEnabled(bool(levels))

        partners = {each for pair in options.interaction or () if number in pair for each in pair}
        titles = {each: self._titles[each] for each in features if each != number}
        self.partners.show_values(titles, partners, "None")
