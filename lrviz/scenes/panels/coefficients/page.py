"""The layout that the coefficient table and the forest plot share: a list of rows, and notes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from lrviz.core.caching import cached_property
from lrviz.core.data.dataset import DEFAULT_FEATURE_NAMES
from lrviz.core.locale import _, ngettext
from lrviz.core.terms import Term
from lrviz.scenes.drawing.pixels import pixel_view
from lrviz.scenes.drawing.primitives import Items, Label, Lines, Scene, Stroke
from lrviz.scenes.drawing.spans import Text, formula, named, phrase, prose, term_symbol
from lrviz.scenes.drawing.theme import Colour, Theme
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.panels.kind import BrowseTable, Numbers, PanelInput, PanelKind, Place, TablePage
from lrviz.scenes.text.coefficient_rows import (
    TableRow,
    compared_classes,
    lr_test_notes,
    spoken_table,
    table_rows,
)
from lrviz.scenes.text.names import outcome_names
from lrviz.scenes.text.text_grid import waiting_scene
from lrviz.scenes.text.widths import wrapped
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.further import full_inference
from lrviz.training.analysis.inference import Inference, inference_of
from lrviz.training.analysis.likelihood_ratio import name_for_tests, terms_dropped
from lrviz.training.analysis.predictions import Fit

# In multiples of the text size.
ROW_HEIGHT, LOOSE_ROW_HEIGHT, FIGURE_ROW_HEIGHT, GAP = 1.36, 1.8, 2.5, 0.8
LARGEST_TEXT, SMALLEST_FIGURE_TEXT = 19, 11
# Notes are left out before the list is cut to fewer rows than this.
MIN_ROWS = 3
# All classes are shown together only if they have no more coefficients than this.
MAX_ROWS_OF_ALL_CLASSES = 30
# An entry of the list is a row, or the title of the next class.
Entry = TableRow | Text
Spans = dict[str, tuple[float, float]]


class PageBuilder:
    """A builder of a TablePage at one text size. x is in ems, and y is in lines."""

    def __init__(
        self,
        inputs: PanelInput,
        inference: Inference,
        view: Viewport,
        theme: Theme,
        size: int,
        row_height: float,
        names: tuple[str, ...],
    ) -> None:
        self.inputs, self.inference, self.theme, self.size = inputs, inference, theme, size
        self._view, self._row_height, self._names = view, row_height, names
        self.width = max(view.width + 2 * view.left, 1) / size
        self.line_count = int(view.height / (row_height * size))
        self.items: Items = {}
        self._unit_areas: list[tuple[float, float, int]] = []
        self._name_areas: list[tuple[float, float, float, Term]] = []

    @cached_property
    def _tested(self) -> set[str]:
        model, first = self.inference.fit.model, next(iter(self.inference.tests), "")
        if isinstance(first, str):
            return set()
        terms, names = model.feature_map.terms, model.feature_names
        return {name_for_tests(terms[j], names) for j in terms_dropped(terms, names, first.dropped)}

    def at(self, x: float, line: float) -> tuple[float, float]:
        """Return the position of the middle of a line, in pixels."""
        return x * self.size, (line + 0.5) * self._row_height * self.size

    def write(
        self,
        key: str,
        text: Text,
        line: float,
        span: tuple[float, float],
        align: float = 0,
        colour: Colour | None = None,
    ) -> None:
        at, room = self.at(span[0] + align * (span[1] - span[0]), line), span[1] - span[0] + GAP / 2
        colour = colour or self.theme.text
        self.items[key] = Label(
            (text,), at, self.size, colour, (align, 0.5), max_width=room * self.size
        )

    def rule(self, line: float) -> None:
        """Draw a rule above a line."""
        ends = np.array([[self.at(0, line - 0.5), self.at(self.width, line - 0.5)]])
        self.items[f"rule {line}"] = Lines(ends, Stroke(self.theme.border, self.theme.hairline))

    def write_entry(
        self, key: str, index: int, entry: Entry, line: float, room: float, spans: Spans
    ) -> None:
        """Write a class's title, or a row's name and cells. Note where a click chooses a unit."""
        if not isinstance(entry, TableRow):
            self.write(key, entry, line, (0, self.width))
            return
        dataset = self.inference.fit.problem.dataset
        text = named(entry.name, self._names)
        is_unnamed = dataset.feature_names == DEFAULT_FEATURE_NAMES[: dataset.feature_count]
        if entry.term.factors and is_unnamed and not dataset.schema.categories:
            text = formula(term_symbol(entry.term))
        colour = self.theme.text if entry.coefficient else self.theme.muted
        unit_colour = self.theme.accent if self.inputs.is_live else self.theme.muted
        top, bottom = self.at(0, line - 0.5)[1], self.at(0, line + 0.5)[1]
        is_tested = name_for_tests(entry.term, dataset.feature_names) in self._tested
        self.write(key, text, line, (0, room), colour=self.theme.accent if is_tested else colour)
        if entry.term.factors:
            self._name_areas.append((top, bottom, self.at(room, line)[0], entry.term))
        for column, span in spans.items():
            if column in entry.cells:
                align, tint = (0, unit_colour) if column == "unit" else (1, colour)
                cell = prose(entry.cells[column])
                self.write(f"term {index} {column}", cell, line, span, align, tint)
        if entry.log_ratios and len(entry.term.factors) == 1 and entry.term.powers:
            self._unit_areas.append((top, bottom, entry.term.features[0]))

    def divide(
        self, row_count: int, used: int, notes: list[str], left_out: list[str]
    ) -> tuple[range, list[str], bool]:
        """Share the lines that are not `used` between the rows and the notes.

        Return the rows to show, the lines of notes, and whether that is everything. The window
        has controls that show what is left out. A figure names it in the first note.
        """
        free, rows = self.line_count - used, range(row_count)
        for _attempt in range(3):  # The note depends on the rows, and takes room from them.
            missing = left_out.copy()
            if len(rows) < row_count:
                missing.insert(
                    0,
                    ngettext(
                        "{count} of the {total} row", "{count} of the {total} rows", row_count
                    ).format(count=row_count - len(rows), total=row_count),
                )
            sentence = _("Left out: {parts}.").format(parts="; ".join(missing))
            first = [sentence] * bool(missing and not self.inputs.is_live)
            paragraphs = [wrapped(note, self.width) for note in (*first, *notes)]
            lines: list[str] = []
            for paragraph in paragraphs:
                if len(lines) + len(paragraph) <= free - min(row_count, MIN_ROWS):
                    lines += paragraph
            count = min(row_count, max(free - len(lines), 1))
            start = min(max(self.inputs.view_state.first_row, 0), row_count - count)
            rows = range(start, start + count)
        has_all = len(lines) == sum(map(len, paragraphs)) and row_count + len(lines) <= free
        return rows, lines, has_all

    def finish(
        self, notes: list[str], line: float, rows: range, row_count: int, is_complete: bool
    ) -> TablePage:
        answers = " ".join(lr_test_notes(self.inference))
        for index, note in enumerate(notes):
            colour = self.theme.accent if note in answers else self.theme.muted
            self.write(f"note {index}", prose(note), line + index, (0, self.width), 0, colour)
        scene, areas = Scene(self._view, self.items), tuple(self._unit_areas)
        return TablePage(
            scene,
            rows,
            row_count,
            is_complete=is_complete,
            unit_areas=areas,
            name_areas=tuple(self._name_areas),
            lines_used=line + len(notes),
        )


# Given a builder, the title, the list, and phrases for what is already left out.
Draw = Callable[[PageBuilder, Text, list[Entry], list[str]], TablePage]


def shown_class(inputs: PanelInput, inference: Inference) -> int:
    """Return the chosen class, or the next one if it is the reference class of softmax."""
    assert inputs.frame
    return max(inputs.frame.class_index(inputs.view_state.slot), inference.class_indices[0])


def class_title(inference: Inference, class_index: int) -> Text:
    outcomes = outcome_names(inference.fit.problem.dataset)
    chosen, other = compared_classes(inference, class_index)
    among = *outcomes, other
    name, rest = named(chosen, among, "bold"), named(other, among, "bold")
    return phrase(_("For {name} against {other}"), "bold", name=name, other=rest)


def best_page(
    draw: Draw, inputs: PanelInput, width: float, height: float, theme: Theme
) -> TablePage:
    """Draw all classes if they fit, or else the chosen one, in the largest text that fits."""
    if inputs.frame is None or inputs.frame.fit is None:
        return TablePage(waiting_scene(width, height, theme))
    state, inset = inputs.view_state, theme.px(9)
    if inputs.is_live:
        inference = inputs.further.added_to(inference_of(inputs.frame))
    else:
        inference = full_inference(inputs.frame, state.lr_tests, state.intervals)
    view = pixel_view(width, height, inset)
    units = dict(inputs.view_state.units)
    smallest = theme.small_size if inputs.is_live else theme.px(SMALLEST_FIGURE_TEXT)

    def largest(classes: Sequence[int]) -> TablePage:
        entries: list[Entry] = []
        for index in classes:
            entries += [class_title(inference, index), *table_rows(inference, index, units)]
        names = tuple(dict.fromkeys(each.name for each in entries if isinstance(each, TableRow)))
        others = len(inference.class_indices) - len(classes)
        more = ngettext("{count} more class", "{count} more classes", others)
        left_out = [more.format(count=others)] * bool(others)

        def at_size(size: int, row_height: float = ROW_HEIGHT) -> TablePage:
            builder = PageBuilder(inputs, inference, view, theme, size, row_height, names)
            return draw(builder, class_title(inference, classes[0]), entries[1:], left_out)

        page, low = at_size(smallest), smallest
        high = min(theme.px(LARGEST_TEXT), int(height / ROW_HEIGHT / page.lines_used))
        # Notes may wrap. Only a figure, which has room to spare, also splits the table further.
        most_lines = page.lines_used + 2 if inputs.is_live else height
        while page.is_complete and low < high:
            size = (low + high + 1) // 2
            if (larger := at_size(size)).is_complete and larger.lines_used <= most_lines:
                page, low = larger, size
            else:
                high = size - 1
        row_height = min(
            LOOSE_ROW_HEIGHT if inputs.is_live else FIGURE_ROW_HEIGHT,
            height / low / (page.lines_used + 0.5),
        )
        if page.is_complete and row_height > 1.1 * ROW_HEIGHT:
            page = at_size(low, row_height)
        if inference.tests or inference.profile is not None:  # `_describe` cannot compute these.
            spoken = spoken_table(inference, shown_class(inputs, inference), units, state.first_row)
            page = page._replace(scene=replace(page.scene, remarks=tuple(spoken)))
        return page._replace(shows_all_classes=not others)

    classes = inference.class_indices
    is_short = len(classes) * len(inference.term_indices) <= MAX_ROWS_OF_ALL_CLASSES
    if len(classes) > 1 and is_short and (page := largest(classes)).is_complete:
        return page
    return largest([shown_class(inputs, inference)])


def _describe(frame: Frame, fit: Fit, view_state: ViewState, scene: Scene) -> list[str]:
    if scene.remarks:
        return list(scene.remarks)
    inference = inference_of(frame)
    index = max(frame.class_index(view_state.slot), inference.class_indices[0])
    return spoken_table(inference, index, dict(view_state.units), view_state.first_row)


def table_panel(
    title: str,
    page: Callable[[PanelInput, float, float, Theme], TablePage],
    about: str,
    numbers: tuple[Numbers, ...],
) -> PanelKind:
    return PanelKind(
        title,
        lambda inputs, width, height, theme: page(inputs, width, height, theme).scene,
        place=Place.COEFFICIENTS_TAB,
        about=about,
        describe=_describe,
        hint="Click a name to test the fit without it, or a number to choose its unit. Z enlarges.",
        numbers=numbers,
        options=attrgetter("slot", "units", "first_row", "column_page", "lr_tests", "intervals"),
        gestures=BrowseTable(page),
        magnification=1.0,  # The text grows by itself, as far as the whole table still fits.
        fills_window=True,
    )
