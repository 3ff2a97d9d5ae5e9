"""The base classes of panels and controls: themes, layouts that scale, and a cheap refresh."""

from collections.abc import Iterator
from itertools import pairwise
from weakref import ref

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QWidget

from lrviz.core.data.dataset import LabelledData
from lrviz.core.locale import current_locale
from lrviz.scenes.drawing.theme import LIGHT, Theme
from lrviz.training.analysis.frame import Frame
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.runtime.exception_guard import report


class Themed:
    theme: Theme = LIGHT

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme


def apply_theme(root: QWidget, theme: Theme) -> None:
    """Give the theme to a widget and everything inside it."""
    for part in (root, *root.findChildren(QObject)):
        if isinstance(part, Themed):
            part.set_theme(theme)


Margins = tuple[int, int, int, int]
Part = QWidget | QLayout | None


class ScaledBoxLayout(QBoxLayout, Themed):
    """A row or column whose gaps follow the theme's scale. A part that is None is a stretch."""

    def __init__(
        self, direction: QBoxLayout.Direction, parts: tuple[Part, ...], gap: int, margins: Margins
    ) -> None:
        super().__init__(direction)
        self.gap, self._margins = gap, margins
        self.set_theme(self.theme)
        for part in parts:
            if part is None:
                self.addStretch(1)
            elif isinstance(part, QLayout):
                self.addLayout(part)
            else:
                self.addWidget(part)

    def set_margins(self, margins: Margins) -> None:
        """Set the margins. They take effect at the next `set_theme`."""
        self._margins = margins

    def set_theme(self, theme: Theme) -> None:
        self.setSpacing(round(self.gap * theme.scale))
        self.setContentsMargins(*(round(margin * theme.scale) for margin in self._margins))


def row(*parts: Part, gap: int = 8, margins: Margins = (0, 0, 0, 0)) -> ScaledBoxLayout:
    return ScaledBoxLayout(QBoxLayout.Direction.LeftToRight, parts, gap, margins)


def column(*parts: Part, gap: int = 8, margins: Margins = (0, 0, 0, 0)) -> ScaledBoxLayout:
    return ScaledBoxLayout(QBoxLayout.Direction.TopToBottom, parts, gap, margins)


def widget_of(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class VerticalScrollArea(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)


def _in_reading_order(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        # Not `itemAt`: PySide keeps its result after Qt frees it, and crashes at that address.
        owner = part.parentWidget()
        children = *part.children(), *(owner.children() if owner else ())
        places = {part.indexOf(x): x for x in children if isinstance(x, QWidget | QLayout)}
        for index in range(part.count()):
            yield from _in_reading_order(places.get(index))
    elif part:
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
        content = part.widget() if isinstance(part, QScrollArea) else part.layout()
        yield from _in_reading_order(content)


def chain_focus(root: QWidget) -> None:
    """Make the Tab key follow the order of the layout, not the order of creation."""
    for first, second in pairwise(_in_reading_order(root)):
        QWidget.setTabOrder(first, second)


class WorkspaceWidget(QFrame, Themed):
    """A widget that shows part of the workspace. `draw` runs only when `redraw_key` changes."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller, self.workspace = controller, controller.workspace
        self._source = self.workspace.shown.source
        self._drawn_from: tuple[object, ...] | None = None

    def redraw_key(self) -> tuple[object, ...]:
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def on_new_data(self) -> None:
        """Clear anything cached between frames. Called when other data has been opened."""

    def layout_inputs(self) -> tuple[object, ...]:
        return (self.theme,)

    def _state(self) -> tuple[object, ...]:
        """Return the inputs, with weak references so that an idle widget keeps no data alive."""
        inputs = (
            ref(each) if isinstance(each, Frame | LabelledData) else each
            for each in self.redraw_key()
        )
        return self.layout_inputs(), current_locale(), *inputs

    @property
    def is_out_of_date(self) -> bool:
        return self._state() != self._drawn_from

    def refresh(self) -> None:
        if self.workspace.awaits_new_run:
            return
        try:
            if self._source is not self.workspace.shown.source:
                self._source = self.workspace.shown.source
                self.on_new_data()
            if self.is_out_of_date:
                self._drawn_from = self._state()
                self.draw()
        except Exception as error:  # An error in one widget must not stop the others.
            report(error)
