"""The controls for a run's settings."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QLayout, QWidget

from lrviz.core.locale import in_english
from lrviz.interaction.actions import ActionId
from lrviz.interaction.numbers import nearest_index
from lrviz.interaction.setting_controls import RATES, choose, chosen, names_in, offered
from lrviz.scenes.drawing.spans import SUBSCRIPTS
from lrviz.scenes.text.abbreviations import short_name
from lrviz.scenes.text.names import has_symbols
from lrviz.training.setting_kinds import Choices, Section, Setting
from lrviz.training.settings import OFFERED
from lrviz.ui.controls.start_weights import StartWeights
from lrviz.ui.render.tooltips import as_tooltip
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import WorkspaceWidget, column
from lrviz.ui.widgets.buttons import Button, Segmented, collapsible
from lrviz.ui.widgets.fields import NumberField, captioned
from lrviz.ui.widgets.labels import follow_notation, label, show_note
from lrviz.ui.widgets.slider import Slider

MAX_SCALINGS = 6
# Buttons with more characters than this in all are set in two columns.
MAX_ROW_LETTERS = 20


class TrainingControls(WorkspaceWidget):
    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__(controller)
        self.choices: dict[str, Segmented] = {}
        self._hidden_buttons: list[Button] = []
        self.numbers: dict[str, NumberField] = {}
        self.controls = {
            name: follow_notation(self._control(name, setting), controller)
            for name, setting in OFFERED.items()
        }
        self.start = StartWeights(controller)
        self.rate = Slider("Learning rate", 100, on_card=False)
        self.rate.valueChanged.connect(lambda index: self._choose("learning_rate", RATES[index]))
        self.rate.sliderPressed.connect(self.workspace.begin_gesture)
        self.rate.sliderReleased.connect(self.workspace.end_gesture)
        self.from_file = Button("From a file…", "link").bound_to(actions[ActionId.LOAD_WEIGHTS])
        self.exact_note = label("", "caption", wraps=True)
        self.scaling_note = label("", "caption", wraps=True)
        self.loss_summary = label("", "summary", wraps=True)
        self.feature_summary = label("", "summary", wraps=True)
        self.setLayout(self._build_layout())

    def _build_layout(self) -> QLayout:
        def controls(section: Section) -> list[QWidget]:
            return [self.controls[name] for name in names_in(section)]

        rate, *after_rate = controls("Learning rate")
        start, *after_start = controls("Starting weights")
        loss = column(*controls("Loss and penalty"), gap=5)
        features = column(*controls("Features"), self.scaling_note, gap=5)
        starting = column(start, self.start, *after_start, self.from_file)
        return column(
            column(label("Model", "heading"), *controls("Model"), gap=6),
            column(label("Optimizer", "heading"), *controls("Optimizer"), gap=6),
            column(rate, self.rate, *after_rate, self.exact_note, gap=2),
            column(
                collapsible("Loss and penalty", loss, self.loss_summary),
                collapsible("Features", features, self.feature_summary),
                collapsible("Starting weights", starting),
                gap=0,
            ),
            gap=12,
        )

    def _choose(self, name: str, value: object) -> None:
        self.controller.do(choose, self.workspace, name, value)

    def _control(self, name: str, setting: Setting[object]) -> QWidget:
        control, values, commit = QWidget(), setting.values, partial(self._choose, name)
        control.setToolTip(as_tooltip([setting.about]))
        if not isinstance(values, Choices):
            field = self.numbers[name] = NumberField(setting.title, self.controller, commit)
            field.setToolTip(control.toolTip())
            control.setLayout(captioned(field))
            return control
        options = offered(values)
        titles = {value: choice.title for value, choice in options.items()}
        per_row = len(titles) if len("".join(titles.values())) <= MAX_ROW_LETTERS else 2
        buttons = self.choices[name] = Segmented(setting.title, titles, commit, per_row)
        for value, button in buttons.buttons.items():
            button.setToolTip(as_tooltip([options[value].about]))
            if options[value].is_hidden:
                self._hidden_buttons.append(button)
        caption = [label(values.caption, "caption")] if values.caption else []
        control.setLayout(column(*caption, buttons, gap=5))
        return control

    def redraw_key(self) -> tuple[object, ...]:
        frame, dataset = self.workspace.frame, self.workspace.dataset
        feature_map = frame.feature_map if frame else None
        return self.workspace.settings, dataset.slots, dataset.feature_names, feature_map

    def draw(self) -> None:
        settings, dataset = self.workspace.settings, self.workspace.dataset
        for setting, choice in self.choices.items():
            choice.show_choice(chosen(self.workspace, setting))
        for button in self._hidden_buttons:
            button.setVisible(button.isChecked())
        self.choices["model"].buttons["binary"].setEnabled(len(dataset.slots) == 2)
        for name, control in self.controls.items():
            control.setVisible(OFFERED[name].applies(settings))
        self.rate.setVisible(not settings.is_second_order)
        self.exact_note.setVisible(settings.is_second_order)
        self.exact_note.setText(f"{settings.update_rule.title} chooses its own step.")
        self.rate.show_position(nearest_index(RATES, settings.learning_rate), len(RATES) - 1)
        for setting, field in self.numbers.items():
            field.show_number(getattr(settings, setting))
        self.scaling_note.setText(self._scaling_text())
        summaries: dict[Section, QLabel] = {
            "Features": self.feature_summary,
            "Loss and penalty": self.loss_summary,
        }
        for section, summary in summaries.items():
            with in_english():
                show_note(summary, list(filter(None, map(settings.note, names_in(section)))))

    def _scaling_text(self) -> str:
        frame = self.workspace.frame
        if not (frame and frame.feature_map.active):
            return "Training uses the features as they are."
        dataset, feature_map = frame.dataset, frame.feature_map
        numeric, lines = dataset.schema.numeric_features(dataset.feature_count), ["Training uses"]
        for index in numeric[:MAX_SCALINGS]:
            centre, scale = feature_map.centre[index], feature_map.scale[index]
            name = short_name(dataset.feature_names[index], dataset.feature_names, 16)
            if has_symbols(dataset):
                name = f"x{index + 1}".translate(SUBSCRIPTS)
            lines.append(f"({name} {'+' if centre < 0 else '−'} {abs(centre):.6g}) / {scale:.6g}")
        if len(numeric) > MAX_SCALINGS:
            lines.append(f"and the same for {len(numeric) - MAX_SCALINGS} more features.")
        if dataset.schema.categories:
            lines.append("Indicators stay 0 or 1.")
        return "\n".join(lines)
