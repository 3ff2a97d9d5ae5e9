"""A card with a title, a live formula and a plot."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from lrviz.scenes.primitives import KeyEntry, Scene
from lrviz.scenes.sheet import waiting_scene
from lrviz.scenes.theme import Theme
from lrviz.ui.controls.buttons import Button
from lrviz.ui.controls.labels import LiveText, label
from lrviz.ui.driver import Driver
from lrviz.ui.jobs import Job
from lrviz.ui.render.key import draw_key
from lrviz.ui.render.plot import Plot
from lrviz.ui.render.text import TYPESETTER
from lrviz.ui.view import Themed, View, column, row

PROJECTED_MAGNIFICATION = 1.2


class Key(QWidget, Themed):
    """Says what the marks in a plot mean. Some rows are always kept, so the plot holds still."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[KeyEntry] = ()
        self.fewest_rows = 1
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_entries(self, entries: Sequence[KeyEntry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self.update()
        one_row, needed = (
            TYPESETTER.key_height(each, self.width(), self.theme)
            for each in ([KeyEntry(())], entries)
        )
        self.setFixedHeight(max(self.fewest_rows * one_row, needed))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_entries(self.entries)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.card))
            draw_key(painter, self.entries, self.width(), self.theme)


class Panel(View):
    """A subclass gives `title`, `inputs` and `scene`, and may put controls in `buttons`."""

    title: str
    # Said when its tab is opened.
    hint = ""
    # Its share of the spare height in a column.
    stretch = 3
    # Of what it draws, while it is enlarged.
    magnification = 1.5

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.setObjectName("card")
        self.is_enlarged, self.fills, self._window_theme = False, False, self.theme
        self._title_controls: QWidget | None = None
        self._margin_for = self.workspace.shown.source
        self.enlarger = Button("", "corner", "enlarge")
        self.enlarger.setToolTip("Enlarge this panel, or put it back (Z)")
        self.enlarger.setAccessibleName(f"Enlarge {self.title}")
        self.plot, self.headline = Plot(), LiveText(align_right=True)
        self.plot.setAccessibleName(self.title)
        self.plot.resized.connect(self.refresh)
        self.buttons = QWidget(self)
        self.buttons.resize(0, 0)  # Not every panel has any to lay out.
        self.buttons.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.title_label = label(self.title, "heading")
        self.heading = row(self.title_label, self.headline, gap=6)
        top = row(self.heading, self.enlarger, gap=2, margins=(10, 0, 3, 0))
        self.body = column(top, self.plot, gap=0, margins=(8, 7, 5, 5))
        self.body.setStretchFactor(self.plot, 1)
        self.setLayout(self.body)

    def scene(self, width: float, height: float) -> Scene:
        raise NotImplementedError

    @property
    def second_page_shown(self) -> str | None:
        return None

    def replace_title(self, controls: QLayout, stretch: int = 0) -> None:
        """The plain title comes back while the controls are tucked away."""
        self._title_controls = QWidget()
        self._title_controls.setLayout(controls)
        self.heading.insertWidget(0, self._title_controls, stretch)

    def set_theme(self, theme: Theme) -> None:
        self._window_theme = theme
        for control in filter(None, (self.buttons, self.enlarger, self._title_controls)):
            control.setHidden(theme.is_projected)
        self.title_label.setHidden(bool(self._title_controls) and not theme.is_projected)
        if self.is_enlarged:
            most = PROJECTED_MAGNIFICATION if theme.is_projected else self.magnification
            theme = replace(theme, scale=theme.scale * most)
        super().set_theme(theme)
        self.plot.set_theme(theme)

    def set_place(self, is_enlarged: bool, fills: bool) -> None:
        """With `fills`, it takes the height that it is given and not the one that it wants."""
        self.fills = fills
        is_fixed = not (self.stretch or fills)
        upright = QSizePolicy.Policy.Fixed if is_fixed else QSizePolicy.Policy.Ignored
        self.setSizePolicy(QSizePolicy.Policy.Ignored, upright)
        if is_enlarged != self.is_enlarged:
            self.is_enlarged = is_enlarged
            self.enlarger.set_symbol("shrink" if is_enlarged else "enlarge")
            self.set_theme(self._window_theme)

    @property
    def is_out_of_date(self) -> bool:
        return not self.isHidden() and super().is_out_of_date

    def surroundings(self) -> tuple[object, ...]:
        return self.theme, self.plot.size()

    def refresh(self) -> None:
        if (
            self._margin_for is not self.workspace.shown.source
            and not self.workspace.awaits_new_run
        ):
            self._margin_for = self.workspace.shown.source
            self.plot.forget_margin()
        super().refresh()

    def draw(self) -> None:
        self.headline.show_text(self.plot.show_scene(self.scene).headline)


class TallPanel(Panel):
    """A sheet of numbers about the chosen class and point, with a switch to a second page."""

    stretch = 4
    # Its name in lessons.
    second_page: str

    def __init__(self, driver: Driver, page: str, tip: str) -> None:
        super().__init__(driver)
        self.switch = Button(page, "switch")
        self.switch.setToolTip(tip)
        self.switch.setCheckable(True)
        self.switch.toggled.connect(driver.redraw)
        self.buttons.setLayout(row(self.switch))
        self.heading.addWidget(self.buttons)
        self._job: Job | None = None
        self._made: Scene | None = None
        self._made_for: tuple[object, ...] = ()

    def scene_maker(self, width: float, height: float) -> Callable[[], Scene]:
        """What it returns may be called on any thread."""
        raise NotImplementedError

    def scene(self, width: float, height: float) -> Scene:
        """With very many points it is made in the background, and the last stays meanwhile."""
        make, frame = self.scene_maker(width, height), self.workspace.frame
        if not (frame and frame.stage.is_large):
            self._made, self._made_for = None, ()
            return make()

        def show(scene: Scene) -> None:
            self._made = scene
            self.driver.redraw()

        wanted = *self._subject(), self.theme, width, height
        if wanted != self._made_for and not (self._job and self._job.is_active):
            self._made_for, driver = wanted, self.driver
            self._job = Job(self, lambda _: make(), show, driver.refuse, driver.worker.give_way)
        return self._made or waiting_scene(
            "The numbers", width, height, self.theme, "all are counted"
        )

    @property
    def second_page_shown(self) -> str | None:
        return self.second_page if self.switch.isChecked() else None

    def inputs(self) -> tuple[object, ...]:
        return *self._subject(), self._made

    def _subject(self) -> tuple[object, ...]:
        workspace = self.workspace
        return (
            workspace.frame,
            workspace.chosen_slot,
            workspace.look.selected,
            self.switch.isChecked(),
        )
