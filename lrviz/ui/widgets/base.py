"""What panels and controls have in common: a theme, layouts that scale, and a cheap refresh."""

from collections.abc import Iterator
from itertools import pairwise
from weakref import ref

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QWidget

from lrviz.core.data.dataset import LabelledData
from lrviz.scenes.drawing.theme import LIGHT, Theme
from lrviz.training.analysis.frame import Frame
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import report


class Themed:
    """The window hands its theme to every descendant of this kind."""

    theme: Theme = LIGHT

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme


Margins = tuple[int, int, int, int]
Part = QWidget | QLayout | None


class ScaledBoxLayout(QBoxLayout, Themed):
    """A row or column whose gaps follow the theme's scale. A part that is None is a stretch."""

    def __init__(
        self, direction: QBoxLayout.Direction, parts: tuple[Part, ...], gap: int, margins: Margins
    ) -> None:
        super().__init__(direction)
        self._gap, self._margins = gap, margins
        self.set_theme(self.theme)
        for part in parts:
            if part is None:
                self.addStretch(1)
            elif isinstance(part, QLayout):
                self.addLayout(part)
            else:
                self.addWidget(part)

    def set_margins(self, margins: Margins) -> None:
        """From the next theme on."""
        self._margins = margins

    def set_theme(self, theme: Theme) -> None:
        self.setSpacing(round(self._gap * theme.scale))
        self.setContentsMargins(*(round(margin * theme.scale) for margin in self._margins))


def row(*parts: Part, gap: int = 8, margins: Margins = (0, 0, 0, 0)) -> ScaledBoxLayout:
    return ScaledBoxLayout(QBoxLayout.Direction.LeftToRight, parts, gap, margins)


def column(*parts: Part, gap: int = 8, margins: Margins = (0, 0, 0, 0)) -> ScaledBoxLayout:
    return ScaledBoxLayout(QBoxLayout.Direction.TopToBottom, parts, gap, margins)


def _in_reading_order(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _in_reading_order(item.widget() or item.layout())
    elif part:
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
        yield from _in_reading_order(
            part.widget() if isinstance(part, QScrollArea) else part.layout()
        )


def chain_focus(root: QWidget) -> None:
    """Tab then goes through the controls as they are laid out, not as they were made."""
    for first, second in pairwise(_in_reading_order(root)):
        QWidget.setTabOrder(first, second)


class WorkspaceWidget(QFrame, Themed):
    """Shows part of the workspace. `draw` runs only when `inputs` have changed."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller, self.workspace = controller, controller.workspace
        self._source = self.workspace.shown.source
        self._drawn_from: tuple[object, ...] | None = None

    def inputs(self) -> tuple[object, ...]:
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def on_new_data(self) -> None:
        """Other data has been opened, so forget what was kept from frame to frame."""

    @property
    def shows_replaced_data(self) -> bool:
        return self._source is not self.workspace.shown.source

    def check_for_new_data(self) -> None:
        if self.shows_replaced_data:
            self._source = self.workspace.shown.source
            self.on_new_data()

    def layout_inputs(self) -> tuple[object, ...]:
        return (self.theme,)

    def _state(self) -> tuple[object, ...]:
        """A view that is hidden or waits its turn must not keep a million old points alive."""
        inputs = (
            ref(each) if isinstance(each, Frame | LabelledData) else each for each in self.inputs()
        )
        return self.layout_inputs(), *inputs

    @property
    def is_out_of_date(self) -> bool:
        return self._state() != self._drawn_from

    def refresh(self) -> None:
        if self.workspace.awaits_new_run:
            return
        try:
            self.check_for_new_data()
            if self.is_out_of_date:
                self._drawn_from = self._state()
                self.draw()
        except Exception as error:  # One view's fault must not keep the others from drawing.
            report(error)
