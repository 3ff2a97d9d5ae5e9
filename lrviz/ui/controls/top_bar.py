"""The bar across the top of the window."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from lrviz.interaction.actions import ActionId, MenuId
from lrviz.interaction.numbers import SPEEDS, nearest_index, speed_text
from lrviz.scenes.drawing.spans import prose
from lrviz.scenes.drawing.theme import Theme
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import WorkspaceWidget, row
from lrviz.ui.widgets.buttons import Button, escape_ampersands
from lrviz.ui.widgets.labels import LiveText, label
from lrviz.ui.widgets.slider import Slider

SOURCE_WIDTH = 186


class TopBar(WorkspaceWidget):
    def __init__(
        self, controller: Controller, actions: Mapping[str, QAction], menus: Mapping[MenuId, QMenu]
    ) -> None:
        super().__init__(controller)
        self.setObjectName("bar")
        self.source = Button("", symbol="down", trailing=True)
        self.source.setAccessibleName("Data")
        self.source.setToolTip("Choose a sample, a blank plane or a file")
        self.source.setMenu(menus[MenuId.DATA])
        self.play = Button("", "primary", "play").bound_to(actions[ActionId.PLAY])
        self.speed, self.speed_text = Slider("Speed", 100), LiveText(prose("5,000 steps/s"))
        self.speed.valueChanged.connect(
            lambda index: controller.do(self.workspace.set_speed, SPEEDS[index])
        )
        export = Button("Export", symbol="down", trailing=True)
        export.setMenu(menus[MenuId.EXPORT])
        self.present = Button("Present").bound_to(actions[ActionId.PRESENT])
        reset = Button("Reset").bound_to(actions[ActionId.RESET])
        caption = label("Speed", "caption")
        back = Button("Back", symbol="left").bound_to(actions[ActionId.BACK])
        step = Button("Step", symbol="right", trailing=True).bound_to(actions[ActionId.STEP])
        speed = row(caption, self.speed, self.speed_text, gap=2, margins=(10, 0, 0, 0))
        self.setLayout(
            row(
                *(self.source, None),
                *(reset, back, self.play, step, speed, None),
                *(export, self.present),
                margins=(14, 6, 12, 9),
            )
        )
        self._button_texts = {back: "Back", step: "Step"}
        # Ways to save space, tried in order until the bar fits. The menus keep every command.
        self._space_savers: list[Callable[[bool], None]] = [
            caption.setHidden,
            self._hide_button_texts,
            *(each.setHidden for each in (export, self.speed, self.speed_text, reset, back, step)),
        ]
        self._fitted_to: tuple[object, ...] = ()

    def set_theme(self, theme: Theme) -> None:
        super().set_theme(theme)
        self.setHidden(theme.is_projected)

    def layout_inputs(self) -> tuple[object, ...]:
        return self.theme, self.window().width()

    def _hide_button_texts(self, is_hidden: bool) -> None:
        for button, text in self._button_texts.items():
            button.setText("" if is_hidden else text)

    def _fit(self) -> None:
        if self._fitted_to != self.layout_inputs():
            self._fitted_to = self.layout_inputs()
            for save_space in self._space_savers:
                save_space(False)
            for save_space in self._space_savers:
                save_space(self.sizeHint().width() > self.window().width())

    def redraw_key(self) -> tuple[object, ...]:
        return self.workspace.shown.source, self.workspace.playing, self.workspace.speed

    def draw(self) -> None:
        workspace, theme = self.workspace, self.theme
        self.play.setText("Pause" if workspace.playing else "Train")
        self.play.setAccessibleName(self.play.text())
        self.source.setAccessibleName(f"Data: {workspace.shown.source.title}")
        self.play.set_symbol("pause" if workspace.playing else "play")
        self.speed.show_position(nearest_index(SPEEDS, workspace.speed), len(SPEEDS) - 1)
        self.speed_text.show_text(prose(speed_text(workspace.speed)))
        self.source.setFixedWidth(theme.px(SOURCE_WIDTH))
        self.source.ensurePolished()
        room, title = theme.px(SOURCE_WIDTH - 48), workspace.shown.source.title
        shown = self.source.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, room)
        self.source.setText(escape_ampersands(shown))
        self._fit()
