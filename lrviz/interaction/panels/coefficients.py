"""Browsing a table of coefficients, testing its terms, and choosing the units of odds ratios."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from lrviz.core.arrays import Floats
from lrviz.core.locale import N_
from lrviz.core.terms import Term
from lrviz.interaction.actions import Action, Entries, Menu, PanelButton, choice
from lrviz.interaction.further import FurtherInference
from lrviz.interaction.numbers import parse_number
from lrviz.interaction.panels.panel import LivePanel, MouseButton
from lrviz.interaction.session import Session
from lrviz.interaction.setting_controls import choose
from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.panels.coefficients.page import class_title, shown_class
from lrviz.scenes.panels.kind import BrowseTable, PanelInput, PanelKind, TablePage
from lrviz.scenes.text.abbreviations import short_name, short_string
from lrviz.scenes.text.coefficient_rows import unit_choices, unit_of, unit_text
from lrviz.scenes.view_state import Unit
from lrviz.training.analysis.covariance import is_flat
from lrviz.training.analysis.further import INTERVALS
from lrviz.training.analysis.inference import OTHER_OBJECTIVES, Inference, inference_of
from lrviz.training.analysis.likelihood_ratio import name_for_tests
from lrviz.workspace.workspace import Workspace

ROWS_PER_NOTCH = 3
UNIT_PROMPT = "Type a number and, if you wish, a name, such as “10 years”:"


class TablePanel(LivePanel):
    """A panel with a page of coefficients, and the controls for its units, rows and columns.

    A front end sets `open_menu` and `ask_for_unit`, which show a menu at a pixel and a dialog.
    """

    button_place = "footer"
    open_menu: Callable[[Entries, Floats], None]
    ask_for_unit: Callable[[int], None]

    def __init__(self, session: Session, kind: PanelKind, table: BrowseTable) -> None:
        super().__init__(session, kind)
        self.page: TablePage | None = None
        self._table, self._wheel_rows = table, 0.0
        self._further = FurtherInference(session, has_intervals=True)
        self.buttons = [
            PanelButton(
                N_("Tests"),
                "Test the fit without a feature, or choose the kind of interval",
                entries=lambda: _test_entries(self.workspace),
            ),
            PanelButton(
                N_("Units"),
                "Choose the unit of each odds ratio",
                entries=self._feature_menus,
                enabled=lambda: self.inference and _features_with_units(self.inference),
            ),
            PanelButton(
                N_("Class"),
                "Choose the class whose coefficients are shown",
                entries=self._class_choices,
                visible=lambda: self.page and not self.page.shows_all_classes,
            ),
            PanelButton(
                N_("Exact fit"),
                "Finish training at the optimum",
                self._fit_exactly,
                visible=self._is_unfinished,
            ),
            PanelButton(
                N_("More columns"),
                "Show the columns that do not fit",
                self._turn_columns,
                visible=lambda: self.page and self.page.column_pages > 1,
            ),
        ]

    @property
    def inference(self) -> Inference | None:
        frame = self.workspace.frame
        return inference_of(frame) if frame and frame.fit else None

    @property
    def hidden_rows(self) -> int:
        return self.page.row_count - len(self.page.rows) if self.page else 0

    def before_drawing(self) -> None:
        super().before_drawing()
        self._further.follow(self.is_visible)

    def redraw_key(self) -> tuple[object, ...]:
        return *super().redraw_key(), self._further.version

    def panel_input(self) -> PanelInput:
        return replace(super().panel_input(), further=self._further.result)

    def scene(self, width: float, height: float) -> Scene:
        self.page = self._table.page(self.panel_input(), width, height, self.theme)
        return self.page.scene

    def _turn_columns(self) -> None:
        if self.page:
            following = self.workspace.view_state.column_page + 1
            self.workspace.adjust(column_page=following % self.page.column_pages)

    def _is_unfinished(self) -> bool:
        if not (inference := self.inference) or inference.fit.problem.settings.obstacle_to_newton:
            return False
        if inference.cause in OTHER_OBJECTIVES:
            return not is_flat(inference.fit.metrics)
        return inference.cause == "unfinished"

    def _fit_exactly(self) -> None:
        choose(self.workspace, "optimizer", "exact")

    def _feature_at(self, pixel: Floats) -> int | None:
        areas = self.page.unit_areas if self.page else ()
        return next((feature for top, bottom, feature in areas if top <= pixel[1] < bottom), None)

    def _term_at(self, pixel: Floats) -> Term | None:
        (x, y), areas = pixel, self.page.name_areas if self.page else ()
        found = (term for top, bottom, right, term in areas if top <= y < bottom and x < right)
        return next(found, None)

    def press(self, pixel: Floats, button: MouseButton) -> None:
        if term := self._term_at(pixel):
            name = name_for_tests(term, self.workspace.dataset.feature_names)
            self.session.do(self.workspace.toggle_test, name, button == "shift+left")
        elif (feature := self._feature_at(pixel)) is not None and self.inference:
            self.open_menu(self._unit_choices(self.inference, feature), pixel)

    def move(self, pixel: Floats) -> None:
        is_link = self._term_at(pixel) or self._feature_at(pixel) is not None
        self.cursor = "pointer" if is_link else "default"

    def scroll(self, pixel: Floats, notches: float) -> None:
        if self.page and self.hidden_rows:
            # A touchpad sends small fractions of a notch.
            whole, self._wheel_rows = divmod(self._wheel_rows - ROWS_PER_NOTCH * notches, 1)
            first_row = min(self.workspace.view_state.first_row, self.hidden_rows) + int(whole)
            first_row = min(max(first_row, 0), self.hidden_rows)
            self.session.do(self.workspace.adjust, first_row=first_row)

    def _feature_menus(self) -> Entries:
        if not (inference := self.inference):
            return []
        names = inference.fit.model.feature_names
        return [
            Menu(short_name(names[feature], names, 60), self._unit_choices(inference, feature))
            for feature in _features_with_units(inference)
        ]

    def _unit_choices(self, inference: Inference, feature: int) -> Entries:
        dataset, units = inference.fit.problem.dataset, dict(self.workspace.view_state.units)
        chosen, set_unit = unit_of(dataset, feature, units), self.workspace.set_unit
        return [
            *(
                choice(unit_text(unit), partial(set_unit, feature, unit), unit == chosen)
                for unit in unit_choices(dataset, feature, units)
            ),
            Action("another unit", "Another unit…", partial(self.ask_for_unit, feature)),
        ]

    def enter_unit(self, feature: int, text: str) -> None:
        """Set a unit that was typed, such as "per 10 years"."""
        size, _, name = text.strip().removeprefix("per ").partition(" ")
        self.workspace.set_unit(feature, Unit(parse_number(size), name.strip()))

    def _class_choices(self) -> Entries:
        if not (inference := self.inference):
            return []
        slots = inference.fit.problem.dataset.slots
        chosen = shown_class(self.panel_input(), inference)
        return [
            choice(
                short_string(class_title(inference, index), 40),
                partial(self.workspace.adjust, slot=slots[index]),
                index == chosen,
            )
            for index in inference.class_indices
        ]


def _test_entries(workspace: Workspace) -> Entries:
    dataset, view_state = workspace.dataset, workspace.view_state
    terms = dataset.schema.terms(dataset.feature_count, workspace.settings.degree)
    names = tuple(dict.fromkeys(name_for_tests(term, dataset.feature_names) for term in terms))
    tested = next(iter(view_state.lr_tests), ())
    tests: Entries = [
        choice(
            short_name(name, names, 60), partial(workspace.toggle_test, name, True), name in tested
        )
        for name in names
    ]
    kinds = [
        choice(title, partial(workspace.adjust, intervals=name), name == view_state.intervals)
        for name, title in zip(INTERVALS, ("Wald intervals", "Profile intervals"), strict=True)
    ]
    return [Menu("The fit without", tests), None, *kinds]


def _features_with_units(inference: Inference) -> list[int]:
    terms = zip(inference.fit.model.feature_map.terms, inference.has_odds_ratio, strict=False)
    own = (term for term, has_ratio in terms if has_ratio and len(term.factors) == 1)
    return [power.feature for term in own for power in term.powers]
