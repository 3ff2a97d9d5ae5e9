"""The shares panel: each point's term of the gradient of the next step."""

from typing import NamedTuple

import numpy as np

from lrviz.core.arrays import Floats, Ints
from lrviz.core.caching import cache_latest
from lrviz.core.locale import N_, Locale, _, current_locale
from lrviz.core.notation import in_words
from lrviz.scenes.descriptions import describe_text
from lrviz.scenes.drawing.primitives import Scene
from lrviz.scenes.drawing.spans import SUBSCRIPTS, Text, formula, number, phrase, prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.scenes.panels.kind import Gestures, PanelInput, PanelKind, Place
from lrviz.scenes.text.names import class_text, more, shown_terms
from lrviz.scenes.text.text_grid import TextGrid, waiting_scene
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import Frame
from lrviz.training.analysis.predictions import Fit
from lrviz.training.analysis.step_breakdown import errors, gradient_terms, step_points

ROW_HEIGHT = 26
# The titles, the number of points that do not fit, and the summary.
FIXED_ROWS = 3
NUMBER_COLUMN_SHARE = 0.12


class Shares(NamedTuple):
    """A row for each point. Each `g` column sums to one component of the mean gradient."""

    ids: Ints
    values: Floats
    titles: list[str]
    summary: Text

    def cell(self, row: int, column: int) -> str:
        value = self.values[row, column]
        if column == 0:
            return number(value, 0)
        if column == 1:
            return number(value, 4)
        whole_digits = len(f"{abs(value):.0f}")
        return number(value, 6 - whole_digits)

    def sorted_by(self, column: int, is_descending: bool) -> "Shares":
        if not 0 <= column < len(self.titles):
            return self
        ranks = self.values[:, column].argsort()
        ranks = np.flip(ranks) if is_descending else ranks
        return self._replace(ids=self.ids[ranks], values=self.values[ranks])


NO_SHARES = Shares(np.empty(0, np.intp), np.empty((0, 0)), [], ())


def shares_of(frame: Frame | None, view_state: ViewState) -> Shares:
    if frame is None or frame.fit is None:
        return NO_SHARES
    row = frame.row_of(frame.class_index(view_state.slot))
    shown = [*shown_terms(frame.feature_map, view_state.projection_for(frame.dataset)), -1]
    return _shares(frame, frame.fit, row, shown, current_locale())


@cache_latest
def _shares(frame: Frame, fit: Fit, row: int, shown: list[int], _locale: Locale) -> Shares:
    points, parts = gradient_terms(frame, fit, row)
    ids = frame.dataset.points.ids[points]
    values = np.column_stack([ids + 1, errors(frame, fit, points)[row], *parts[shown]])
    titles = [
        _("Point"),
        in_words("ŷ − y"),
        *(_("g for w{index}").format(index=str(j + 1).translate(SUBSCRIPTS)) for j in shown[:-1]),
        _("g for b"),
    ]
    sums = ", ".join(map(number, parts[shown].sum(axis=1)))
    cases = frame.problem.size if fit.batch is None else len(fit.batch)
    subject = prose(_("Gradients"))
    if not frame.is_binary:
        subject = phrase(_("Gradients for {name}"), name=class_text(frame.dataset, row))
    subject += prose(f" ÷ {cases:,}")
    summary = phrase(_("{gradients} sum to {sums}"), gradients=subject, sums=formula(f"({sums})"))
    if len(ids) < len(step_points(frame, fit)):
        summary = subject + prose(": " + _("a sample of {count:,}").format(count=len(ids)))
    return Shares(ids, values, titles, summary)


def _scene(inputs: PanelInput, width: float, height: float, theme: Theme) -> Scene:
    """Return the first rows that fit. The window has all of them, in a table that scrolls."""
    shares = shares_of(inputs.frame, inputs.view_state).sorted_by(0, is_descending=False)
    if not shares.titles:
        return waiting_scene(width, height, theme)
    count = min(len(shares.ids), max(int(height / theme.px(ROW_HEIGHT)) - FIXED_ROWS, 1))
    grid = TextGrid(count + FIXED_ROWS, width, height, theme)
    grid.write_row("titles", [*map(prose, shares.titles)], 0, NUMBER_COLUMN_SHARE, theme.muted)
    grid.rule(1)
    for row in range(count):
        cells = [prose(shares.cell(row, column)) for column in range(len(shares.titles))]
        grid.write_row(f"row {row}", cells, row + 1, NUMBER_COLUMN_SHARE)
    if left_out := len(shares.ids) - count:
        grid.write("left out", prose(more(left_out)), count + 1, colour=theme.muted)
    grid.write("summary", shares.summary, count + 2)
    return grid.scene()


PANEL = PanelKind(
    N_("Shares of the gradient"),
    _scene,
    place=Place.STEP_TAB,
    about="Each point's term of the gradient g. The terms add up to g.",
    describe=describe_text,
    tab_label=N_("Shares"),
    options=lambda state: (state.slot, state.selected, state.axes),
    gestures=Gestures.SELECT_ROW,
    marks_point=True,
)
