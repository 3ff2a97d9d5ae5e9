"""The Coefficients and Forest plot panels."""

from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QInputDialog, QMenu, QScrollBar, QWidget

from lrviz.core.arrays import Floats
from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.panels.coefficients.page import TablePage, class_title, shown_class
from lrviz.scenes.panels.coefficients.table import table_page
from lrviz.scenes.panels.forest import forest_page
from lrviz.scenes.text.abbreviations import (
    short_name,
    short_string,
)
from lrviz.scenes.text.coefficient_rows import unit_choices, unit_of, unit_text
from lrviz.scenes.view_state import Unit
from lrviz.training.analysis.inference import Inference, inference_of
from lrviz.ui.panels.panel import Panel
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import row
from lrviz.ui.widgets.buttons import Button, escape_ampersands
from lrviz.ui.widgets.fields import parse_number

PAGES = {"coefficients": table_page, "forest": forest_page}
ROWS_PER_NOTCH = 3


class CoefficientPages(Panel):
    """A panel with a page of coefficients, and the controls for its units, rows and columns."""

    # The text grows by itself, as far as the whole table still fits.
    magnification = 1.0
    fills_window = True
    hint = "Click a numeric feature's row to choose the unit of its odds ratio. Z enlarges."

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._page: TablePage | None = None
        self._wheel_rows = 0.0
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        self.scroll_bar.setAccessibleName("Rows of coefficients")
        self.scroll_bar.setToolTip("Show the rows that do not fit")
        self.scroll_bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scroll_bar.valueChanged.connect(lambda value: self._adjust(first_row=value))
        self.scroll_bar.hide()
        self.units_menu, self.class_menu, self.row_menu = QMenu(self), QMenu(self), QMenu(self)
        self.units_menu.aboutToShow.connect(self._list_features)
        self.class_menu.aboutToShow.connect(self._list_classes)
        self.units_button = _button("Units", "Choose the unit of each odds ratio")
        self.units_button.setMenu(self.units_menu)
        self.class_button = _button("Class", "Choose the class whose coefficients are shown")
        self.class_button.setMenu(self.class_menu)
        self.columns_button = _button("More columns", "Show the columns that do not fit")
        self.columns_button.clicked.connect(self._turn_columns)
        self.exact_button = _button("Exact fit", "Finish training with Newton's method")
        self.exact_button.clicked.connect(lambda: controller.do(self._fit_exactly))
        self._footer = QWidget()
        buttons = self.units_button, self.class_button, self.exact_button, self.columns_button
        self._footer.setLayout(row(*buttons, None, gap=4, margins=(8, 2, 0, 0)))
        self._footer.hide()
        self.body.removeWidget(self.plot)
        self.body.addLayout(row(self.plot, self.scroll_bar, gap=0), 1)
        self.body.addWidget(self._footer)
        self.plot.pressed.connect(self._press)
        self.plot.moved.connect(self._hover)
        self.plot.scrolled.connect(self._scroll)

    @property
    def _inference(self) -> Inference | None:
        frame = self.workspace.frame
        return inference_of(frame) if frame and frame.fit else None

    def scene(self, width: float, height: float) -> Scene:
        self._page = PAGES[self.name](self.panel_input(), width, height, self.theme)
        return self._page.scene

    def redraw_key(self) -> tuple[object, ...]:
        state = self.workspace.view_state
        return self.workspace.frame, state.slot, state.units, state.first_row, state.column_page

    def draw(self) -> None:
        super().draw()
        page, inference = self._page, self._inference
        self._footer.setVisible(bool(inference) and not self.theme.is_projected)
        # The hidden bar keeps its space. Otherwise showing it could change whether it is needed.
        policy = self.scroll_bar.sizePolicy()
        policy.setRetainSizeWhenHidden(page is not None)
        self.scroll_bar.setSizePolicy(policy)
        self.scroll_bar.setVisible(bool(page and len(page.rows) < page.row_count))
        if not (page and inference):
            return
        with QSignalBlocker(self.scroll_bar):
            self.scroll_bar.setRange(0, page.row_count - len(page.rows))
            self.scroll_bar.setPageStep(len(page.rows))
            self.scroll_bar.setValue(page.rows.start)
        self.units_button.setEnabled(bool(_features_with_units(inference)))
        self.class_button.setVisible(not page.shows_all_classes)
        self.columns_button.setVisible(page.column_pages > 1)
        self.exact_button.setVisible(inference.cause == "unfinished")

    def _adjust(self, **changes: object) -> None:
        self.controller.do(partial(self.workspace.adjust, **changes))

    def _turn_columns(self) -> None:
        if self._page:
            following = self.workspace.view_state.column_page + 1
            self._adjust(column_page=following % self._page.column_pages)

    def _scroll(self, _pixel: Floats, notches: float) -> None:
        if self.scroll_bar.isVisible():
            # A touchpad sends small fractions of a notch.
            whole, self._wheel_rows = divmod(self._wheel_rows - ROWS_PER_NOTCH * notches, 1)
            self.scroll_bar.setValue(self.scroll_bar.value() + int(whole))

    def _fit_exactly(self) -> None:
        self.workspace.change_settings(optimizer="newton")
        self.workspace.pause()  # So that the toggle starts training, whatever the state was.
        self.workspace.toggle_play()

    def _feature_at(self, pixel: Floats) -> int | None:
        areas = self._page.unit_areas if self._page else ()
        return next((feature for top, bottom, feature in areas if top <= pixel[1] < bottom), None)

    def _hover(self, pixel: Floats) -> None:
        shapes, is_choice = Qt.CursorShape, self._feature_at(pixel) is not None
        self.plot.viewport().setCursor(
            shapes.PointingHandCursor if is_choice else shapes.ArrowCursor
        )

    def _press(self, pixel: Floats, _button: Qt.MouseButton) -> None:
        if (feature := self._feature_at(pixel)) is not None:
            self._list_units(self.row_menu, feature)
            self.row_menu.popup(self.plot.mapToGlobal(QPoint(int(pixel[0]), int(pixel[1]))))

    def _list_features(self) -> None:
        for submenu in self.units_menu.findChildren(QMenu):
            submenu.deleteLater()
        self.units_menu.clear()
        if inference := self._inference:
            names = inference.fit.model.feature_names
            for feature in _features_with_units(inference):
                name = short_name(names[feature], names, 60)
                submenu = self.units_menu.addMenu(escape_ampersands(name))
                self._list_units(submenu, feature)

    def _list_units(self, menu: QMenu, feature: int) -> None:
        menu.clear()
        if not (inference := self._inference):
            return
        dataset, units = inference.fit.problem.dataset, dict(self.workspace.view_state.units)
        for unit in unit_choices(dataset, feature, units):
            choose = partial(self.controller.do, self.workspace.set_unit, feature, unit)
            action = menu.addAction(escape_ampersands(unit_text(unit)), choose)
            action.setCheckable(True)
            action.setChecked(unit == unit_of(dataset, feature, units))
        menu.addAction("Another unit…", partial(self._ask_for_unit, feature))

    def _ask_for_unit(self, feature: int) -> None:
        def choose(text: str) -> None:
            size, _, name = text.strip().removeprefix("per ").partition(" ")
            self.workspace.set_unit(feature, Unit(parse_number(size), name.strip()))

        dialog = QInputDialog(self)
        dialog.setWindowTitle("Unit of the odds ratio")
        dialog.setLabelText("Type a number and, if you wish, a name, such as “10 years”:")
        dialog.textValueSelected.connect(partial(self.controller.do, choose))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _list_classes(self) -> None:
        self.class_menu.clear()
        if not (inference := self._inference):
            return
        for index in inference.class_indices:
            title = escape_ampersands(short_string(class_title(inference, index), 40))
            slot = inference.fit.problem.dataset.slots[index]
            action = self.class_menu.addAction(title, partial(self._adjust, slot=slot))
            action.setCheckable(True)
            action.setChecked(index == shown_class(self.panel_input(), inference))


def _button(title: str, tip: str) -> Button:
    button = Button(title, "switch")
    button.setToolTip(tip)
    return button


def _features_with_units(inference: Inference) -> list[int]:
    terms = zip(inference.fit.model.feature_map.terms, inference.has_odds_ratio, strict=False)
    own = (term for term, has_ratio in terms if has_ratio and len(term.factors) == 1)
    return [power.feature for term in own for power in term.powers]


class CoefficientsPanel(CoefficientPages):
    """A panel with the coefficient table."""

    name = "coefficients"
    title = "Coefficients"


class ForestPanel(CoefficientPages):
    """A panel with a forest plot of the odds ratios."""

    name = "forest"
    title = "Forest plot"
    short_title = "Forest"
    is_tall = True
