"""The main controls of the import dialog: the label, the features and the classes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QComboBox, QListWidget, QListWidgetItem, QWidget

from lrviz.io.tables.builder import MAX_LABELS, TableReading
from lrviz.io.tables.formats.code_pages import CODE_PAGES, code_page_called
from lrviz.io.tables.options import ALL, TableOptions
from lrviz.io.tables.spellings import exact_key, keys_named_apart
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.text.abbreviations import short_name
from lrviz.ui.dialogs.dialog import combo_box, titled
from lrviz.ui.dialogs.import_choices import ImportAttempt, titles_of
from lrviz.ui.render.sprites import marker_sprite
from lrviz.ui.widgets.base import column, row, widget_of
from lrviz.ui.widgets.buttons import Button
from lrviz.ui.widgets.check_menu import CheckMenu
from lrviz.ui.widgets.labels import label

VALUE = Qt.ItemDataRole.UserRole
CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def fill_box(box: QComboBox, titles: Mapping[Any, str], current: object) -> None:
    box.clear()
    for value, title in titles.items():
        box.addItem(title, value)
    box.setCurrentIndex(box.findData(current))


class ValueList(QListWidget):
    """A list of values with titles. Refilling it keeps its scroll position and current row."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def entries(self) -> list[QListWidgetItem]:
        return [self.item(index) for index in range(self.count())]

    def ticked(self) -> list[Any]:
        return [item.data(VALUE) for item in self.entries() if item.checkState() == CHECKED]

    def show_values(self, titles: Mapping[Any, str], ticked: Collection[Any] | None = None) -> None:
        with QSignalBlocker(self):
            while self.count() > len(titles):
                self.takeItem(self.count() - 1)
            self.addItems([""] * (len(titles) - self.count()))
            for item, (value, title) in zip(self.entries(), titles.items(), strict=True):
                item.setText(title)
                item.setData(VALUE, value)
                if ticked is not None:
                    item.setCheckState(CHECKED if value in ticked else UNCHECKED)


def _section(title: str, links: Iterable[Button], *parts: QWidget) -> QWidget:
    return widget_of(column(row(label(title, "heading"), None, *links, gap=0), *parts, gap=2))


class ImportForm(QWidget):
    """The controls that every table needs. `edited` gives changes to the TableOptions."""

    edited = Signal(object)

    def __init__(self, sheets: Sequence[str], theme: Theme) -> None:
        super().__init__()
        self._theme, self._options = theme, TableOptions()
        self._spellings: list[str] = []
        self._natural_order: list[str] = []
        self.sheet, self.encoding = combo_box("Sheet"), combo_box("Encoding")
        self.label = combo_box("Label")
        self.features, self.classes = ValueList("Features"), ValueList("Classes")
        self.positive = CheckMenu("Positive class, y = 1")
        self.apart = QCheckBox("Keep spellings apart")
        self.apart.setToolTip("Make separate classes of labels such as Yes and yes")
        self.all_features, self.no_features = Button("All", "link"), Button("None", "link")
        self.all_features.setToolTip("Every column except IDs, constants and dates")
        self.all_classes, self.no_classes = Button("All", "link"), Button("None", "link")

        self._parts = {
            each: titled(each) for each in (self.sheet, self.encoding, self.label, self.positive)
        }
        features = _section("Features", (self.all_features, self.no_features), self.features)
        links = self.all_classes, self.no_classes
        self._class_section = _section("Classes", links, self.classes, self.apart)
        *above, positive = self._parts.values()
        layout = column(*above, features, self._class_section, positive)
        layout.setStretchFactor(features, 3)
        layout.setStretchFactor(self._class_section, 2)
        self.setLayout(layout)
        self.sheet.addItems(sheets)
        self._parts[self.sheet].setVisible(len(sheets) > 1)
        self.apart.hide()

        emit = self.edited.emit
        self.sheet.activated.connect(lambda: emit({"sheet": self.sheet.currentText()}))
        self.encoding.activated.connect(lambda: emit({"encoding": self.encoding.currentData()}))
        self.label.activated.connect(lambda: emit({"label": self.label.currentData()}))
        self.features.itemChanged.connect(self._tick_feature)
        self.all_features.clicked.connect(lambda: emit({"features": [ALL]}))
        self.no_features.clicked.connect(lambda: emit({"features": []}))
        self.classes.itemChanged.connect(self._tick_class)
        self.all_classes.clicked.connect(lambda: emit({"classes": None}))
        self.no_classes.clicked.connect(lambda: emit({"classes": [], "positive": None}))
        self.apart.clicked.connect(
            lambda is_on: emit({"classes": self._spellings if is_on else None, "positive": None})
        )
        self.positive.picked.connect(self._pick_positive)

    def _tick_feature(self, item: QListWidgetItem) -> None:
        number, features = item.data(VALUE), self._options.features or ()
        changes = {"features": [each for each in features if each not in (number, ALL)]}
        if item.checkState() == CHECKED:
            changes["features"].append(number)
        self.edited.emit(changes)

    def _tick_class(self) -> None:
        ticked = self.classes.ticked()
        self.edited.emit({"classes": None if ticked == self._natural_order else ticked})

    def _pick_positive(self, name: str) -> None:
        is_binary = len(self.classes.ticked()) == 2
        self.edited.emit({"positive": [name] if is_binary else self.positive.ticked() or None})

    def show_encoding(self, encoding: str | None, is_needed: bool) -> None:
        current = code_page_called(encoding)
        titles = {name: f"{use} ({title})" for name, (title, use) in CODE_PAGES.items()}
        fill_box(self.encoding, {**titles, current: titles.get(current, current)}, current)
        self._parts[self.encoding].setVisible(is_needed)

    def show_columns(self, attempt: ImportAttempt) -> None:
        self._options = options = attempt.shown
        self.sheet.setCurrentText(options.sheet or "")
        chosen = list(options.features or ())
        columns = titles_of([each for each in attempt.columns if each.is_in_use])
        fill_box(self.label, columns, options.label)
        taken = options.label, options.count, options.successes, options.trials, options.failures
        titles = {number: title for number, title in columns.items() if number not in taken}
        self.features.show_values(titles, chosen)
        for part in (self._parts[self.label], self._class_section, self._parts[self.positive]):
            part.setVisible(options.successes is None)

    def show_classes(self, reading: TableReading | None) -> None:
        classes = reading.classes if reading else None
        counts = (
            classes.sizes(reading.cases)
            if reading and classes and len(classes.names) <= MAX_LABELS
            else {}
        )
        options = reading.options if reading else TableOptions()
        spellings = classes.spellings if classes and counts else ()
        self._natural_order = list(counts)
        self._spellings = list(
            dict.fromkeys(exact_key(each) for same in spellings for each in same)
        )
        self.apart.setChecked(bool(keys_named_apart(options.classes or ())))
        self.apart.setVisible(self.apart.isChecked() or len(self._spellings) > len(counts))

        wanted = (
            None
            if options.classes is None
            else [str(each) for each in options.classes if each in counts]
        )
        ticked = self._natural_order if wanted is None else wanted
        # The ticked classes take the places of the ticked rows, in the order asked for.
        in_order = iter(ticked)
        listed = dict.fromkeys([*self._natural_order, *ticked])
        names = [next(in_order) if name in ticked else name for name in listed]
        titles = {
            name: f"{short_name(name, tuple(names), 24)}  ({counts[name]:,})" for name in names
        }
        self.classes.show_values(titles, ticked)

        positive = list(options.positive or ())
        shown = positive or (ticked[1:] if len(ticked) == 2 else [])
        self.positive.show_values({name: name for name in ticked}, shown, "None: keep each class")

    def show_markers(self, classes: Sequence[str]) -> None:
        """Give each ticked class the marker of the data set's class that it belongs to."""
        ticked, positive, theme = self.classes.ticked(), self.positive.ticked(), self._theme
        with QSignalBlocker(self.classes):
            for item in self.classes.entries():
                item.setIcon(QIcon())
                if classes and (name := item.data(VALUE)) in ticked:
                    slot = int(name in positive) if positive else ticked.index(name)
                    marker = marker_sprite(slot, theme.px(13), theme, self.devicePixelRatioF())
                    item.setIcon(QIcon(QPixmap.fromImage(marker)))
