"""One panel of a live page: its picture, and the controls around it."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.locale import N_, _
from lrviz.interaction.actions import Menu, PanelButton
from lrviz.interaction.layout import PanelLayout
from lrviz.interaction.menus.view import sigmoid_menu
from lrviz.interaction.numbers import number_text, slider_stops
from lrviz.interaction.panels.coefficients import UNIT_PROMPT, TablePanel
from lrviz.interaction.panels.data import EditingPanel, axis_choices
from lrviz.interaction.panels.panel import LivePanel, MouseButton
from lrviz.interaction.panels.threshold import THRESHOLD_STEPS, SigmoidPanel
from lrviz.live.elements import (
    Element,
    Region,
    button,
    group,
    labelled,
    menu_button,
    number_field,
    select,
    slider,
)
from lrviz.live.menus import close_panel, for_page
from lrviz.live.popup import Popup
from lrviz.scenes.drawing.primitives import LegendEntry
from lrviz.scenes.drawing.spans import bold
from lrviz.scenes.text.abbreviations import short_name
from lrviz.scenes.view_state import TEMPERATURES
from lrviz.web.marks import spans
from lrviz.web.plots import PlotLayout, legend
from lrviz.web.store import Json, Store

SMALLEST_SIZE, LARGEST_SIDE = (160, 130), 4000
MAX_NAME = 24


class PageCard:
    """The PanelView of a page. It draws once the browser has said how large its canvas is."""

    def __init__(self, name: str, layout: PanelLayout, popup: Popup, is_in_lesson: bool) -> None:
        self._is_in_lesson = is_in_lesson
        self._name, self._layout, self._popup = name, layout, popup
        self.live: LivePanel = layout.panel(name)
        self._workspace = self.live.workspace
        self.buttons, self.sliders = Region(self._buttons), Region(self._sliders, self._slider_key)
        self.is_shown, self.cost = False, 0.0
        self.store = Store()
        self.update: Json | None = None
        self._plot: PlotLayout | None = None
        self._drawn_for: tuple[object, ...] = ()
        if isinstance(table := self.live, TablePanel):
            table.open_menu = lambda entries, _pixel: popup.open_entries(entries)
            table.ask_for_unit = lambda feature: popup.ask(
                UNIT_PROMPT, "", partial(table.enter_unit, feature)
            )

    def resize(self, width: int, height: int) -> None:
        width, height = np.clip((width, height), SMALLEST_SIZE, LARGEST_SIDE).tolist()
        self._plot, self._drawn_for = PlotLayout((width, height), ""), ()

    def _key(self) -> tuple[object, ...]:
        return *self.live.redraw_key(), self.live.theme, self.live.notes

    @property
    def is_out_of_date(self) -> bool:
        return self.is_shown and self._plot is not None and self._key() != self._drawn_for

    def refresh(self) -> None:
        if not (self._plot and self.is_out_of_date):
            return
        live, store, start, size = self.live, self.store, time.perf_counter(), self.live.size
        self._drawn_for = self._key()
        scene = live.scene(*self._plot.area[2:])
        plot = replace(self._plot, title=live.title).with_room_for(scene)
        if plot.area != self._plot.area:
            scene = live.scene(*plot.area[2:])
        live.show(scene)
        self._plot = plot
        if live.size != size:
            live.resized()
        notes = [LegendEntry(bold(", ".join(live.notes)))] if live.notes else []
        entries = [*notes, *live.legend]
        self.update = {
            "picture": plot.picture(scene, legend(entries, (), store), live.theme, store),
            "layout": plot.as_json(scene),
            "readout": [spans(text, store) for text in scene.readout],
            "hasGestures": live.kind.gestures is not None,
        }
        self.cost = time.perf_counter() - start

    @property
    def description(self) -> str:
        return f"{_(self.live.kind.title)}. {self.live.description}"

    def point(self, gesture: str, x: float, y: float, detail: MouseButton | float) -> None:
        """Pass on an event of the pointer, whose position counts from the panel's corner."""
        if not (self._plot and self.is_shown):
            return
        live, area = self.live, self._plot.area
        pixel = np.array([x - area.left, y - area.top], float)
        is_inside = 0 <= pixel[0] <= area.width and 0 <= pixel[1] <= area.height
        match gesture, detail:
            case "press", str() if is_inside:
                live.press(pixel, detail)
            case "scroll", float() | int() if is_inside:
                live.scroll(pixel, detail)
            case "move", _:
                live.move(pixel)
            case "release", _:
                live.release()
            case "leave", _:
                live.leave()

    def _button(self, record: PanelButton) -> Element:
        entries, is_enabled = record.entries, record.enabled()
        if entries:
            run = lambda: self._popup.open_entries(entries())  # noqa: E731
            return menu_button(record.title, record.title, run, is_enabled=is_enabled)
        return button(
            record.title,
            record.run,
            _(record.title),
            is_enabled=is_enabled,
            title=record.tip,
            aria_pressed=record.checked and record.checked(),
        )

    def _buttons(self) -> Iterator[Element]:
        live, layout, workspace = self.live, self._layout, self._workspace
        if isinstance(live, SigmoidPanel):
            modes = partial(self._popup.open, for_page(sigmoid_menu(workspace)))
            yield menu_button("mode", N_("Show"), modes)
        if isinstance(live, EditingPanel) and live.has_axis_choice:
            axes = [
                Menu(title, [], partial(axis_choices, workspace, is_vertical))
                for title, is_vertical in (("Across", False), ("Up", True))
            ]
            yield menu_button("axes", N_("Axes"), partial(self._popup.open_entries, [*axes]))
        yield from (self._button(record) for record in live.buttons if record.visible())
        is_enlarged = layout.enlarged == self._name
        if is_enlarged or len(layout.shown) > 1:
            yield button(
                "enlarge",
                partial(layout.toggle_size, self._name),
                class_="enlarge",
                title="Enlarge this panel, or put it back (Z)",
                aria_label=_("Enlarge"),
                aria_pressed=is_enlarged,
            )
        is_opened = (layout.is_tall or layout.chosen) and self._name == layout.shown[-1]
        if is_opened and not (self._is_in_lesson or is_enlarged):
            yield button("close", partial(close_panel, layout), "×", aria_label=_("Close"))

    @property
    def _has_threshold(self) -> bool:
        frame = self._workspace.frame
        is_offered = self.live.kind.offers_threshold(self._layout.enlarged == self._name)
        return is_offered and frame is not None and frame.is_binary

    def _slider_key(self) -> object:
        live, workspace = self.live, self._workspace
        features = live.adjustable_features if isinstance(live, EditingPanel) else ()
        rows = live.hidden_rows if isinstance(live, TablePanel) else 0
        view = workspace.view_state
        values = view.threshold, view.temperature, view.case, view.first_row
        shown = self._has_threshold, workspace.shows_temperature, features, rows
        return workspace.shown.source, values, shown

    def _sliders(self) -> Iterator[Element]:
        live, workspace, view = self.live, self._workspace, self._workspace.view_state
        if self._has_threshold:
            stops = np.arange(THRESHOLD_STEPS + 1) / THRESHOLD_STEPS
            slide, enter = partial(workspace.set_threshold, decimals=2), workspace.enter_threshold
            yield _number("threshold", _("Threshold"), view.threshold, stops, slide, enter)
        if live.kind.has_temperature_slider and workspace.shows_temperature and view.temperature:
            title, choose = _("Temperature T"), workspace.set_temperature
            yield _number("temperature", title, view.temperature, TEMPERATURES, choose, choose)
        if isinstance(live, TablePanel) and (last := live.hidden_rows):
            title, first = _("Rows"), min(view.first_row, last)
            scroll = lambda row: workspace.adjust(first_row=row)  # noqa: E731
            yield labelled(title, slider("rows", title, first, last, scroll, str(first + 1)))
        if isinstance(live, EditingPanel) and (features := live.adjustable_features):
            yield group("features", *map(self._feature, features))

    def _feature(self, feature: int) -> Element:
        dataset, value = self._workspace.dataset, self._workspace.case[feature]
        names, name = dataset.feature_names, f"feature {feature}"
        title = short_name(names[feature], names, MAX_NAME)
        choose = partial(self._workspace.set_feature_value, feature)
        if category := dataset.schema.category(feature):
            return labelled(title, select(name, title, category.levels, int(value), choose))
        return _number(name, title, value, slider_stops(dataset, feature), choose, choose)


def _number(
    name: str,
    title: str,
    value: float,
    stops: Sequence[float] | Floats,
    slide: Callable[[float], object],
    enter: Callable[[float], object],
) -> Element:
    position, last = int(abs(np.array(stops) - value).argmin()), len(stops) - 1
    bar = slider(name, title, position, last, lambda i: slide(float(stops[i])), number_text(value))
    return labelled(title, bar, number_field(name, title, value, enter))
