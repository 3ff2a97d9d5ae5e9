"""The controls for a run's settings."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLayout, QWidget

from lrviz.core.losses import CROSS_ENTROPY, MSE
from lrviz.core.optimizers import OPTIMIZERS
from lrviz.core.polynomial import MAX_DEGREE
from lrviz.interaction.action_ids import ActionId
from lrviz.interaction.numbers import nearest_index
from lrviz.scenes.drawing.spans import (
    SUBSCRIPTS,
)
from lrviz.scenes.text.abbreviations import short_name
from lrviz.scenes.text.names import (
    has_symbols,
)
from lrviz.training.settings import BALANCED, CENTRE, Settings
from lrviz.ui.controls.start_weights import StartWeights
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.widgets.base import WorkspaceWidget, column
from lrviz.ui.widgets.buttons import Button, Segmented, collapsible
from lrviz.ui.widgets.fields import NumberField, captioned
from lrviz.ui.widgets.labels import label, show_note
from lrviz.ui.widgets.slider import Slider
from lrviz.workspace.workspace import Workspace

CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "model": ("Model", {"binary": "Binary", "ovr": "OvR", "softmax": "Softmax"}),
    "optimizer": ("Optimizer", {name: each.title for name, each in OPTIMIZERS.items()}),
    "shuffle": ("Order", {True: "Shuffled", False: "In order"}),
    "loss": ("Loss", {CROSS_ENTROPY: "Cross-entropy", MSE: "MSE"}),
    "class_weight": ("Class weights", {None: "None", BALANCED: "Balanced"}),
    "degree": ("Degree", {degree: str(degree) for degree in range(1, MAX_DEGREE + 1)}),
    "bias": ("Bias", {True: "With a bias", False: "b = 0"}),
    "standardize": ("Standardise", {None: "Auto", True: "On", CENTRE: "Centre", False: "Off"}),
    "init": ("Start", {"zeros": "Zeros", "random": "Random"}),
}
NUMBERS = {
    "learning_rate": "Learning rate α",
    "batch_size": "Batch size",
    "l1": "L1 penalty",
    "l2": "L2 penalty",
    "holdout": "Share held out",
    "seed": "Seed",
}
MODEL_TIPS = {
    "binary": "One line between exactly two classes",
    "ovr": "One-vs-rest: a binary model for each class",
    "softmax": "One model whose probabilities sum to 1",
}
MAX_SCALINGS = 6
RATES = (*(float(f"{digit}e{power}") for power in range(-3, 2) for digit in (1, 2, 3, 5)), 100.0)


def chosen(workspace: Workspace, setting: str) -> object:
    if setting == "model":
        return workspace.settings.family(len(workspace.dataset.slots)).name
    return getattr(workspace.settings, setting)


def choose(workspace: Workspace, setting: str, value: object) -> None:
    # "auto" is the binary model, but it becomes softmax when a third class is added.
    is_auto = value == "binary" and len(workspace.dataset.slots) == 2
    workspace.change_settings(**{setting: "auto" if is_auto else value})


class TrainingControls(WorkspaceWidget):
    """The sidebar section for the model, optimizer, loss, features and starting weights."""

    def __init__(self, controller: Controller, actions: Mapping[str, QAction]) -> None:
        super().__init__(controller)
        self.choices = {setting: self._segmented(setting) for setting in CHOICES}
        for name, button in self.choices["model"].buttons.items():
            button.setToolTip(MODEL_TIPS[name])
        self.numbers = {
            setting: self._number_field(setting, name) for setting, name in NUMBERS.items()
        }
        self.numbers["seed"].setToolTip("For a random start, shuffling and holding out")
        self.start = StartWeights(controller)
        self.rate = Slider("Learning rate", 100, on_card=False)
        self.rate.valueChanged.connect(lambda index: self._change(learning_rate=RATES[index]))
        self.rate.sliderPressed.connect(self.workspace.begin_gesture)
        self.rate.sliderReleased.connect(self.workspace.end_gesture)
        self.batch_size = QWidget()
        self.batch_size.setLayout(captioned(self.numbers["batch_size"]))
        self.rate_part = QWidget()
        self.exact_note = label("Newton chooses its own step.", "caption")
        self.rate_part.setLayout(column(captioned(self.numbers["learning_rate"]), self.rate, gap=2))
        self.from_file = Button("From a file…", "link").bound_to(actions[ActionId.LOAD_WEIGHTS])
        self.scaling_note = label("", "caption")
        self.loss_summary, self.feature_summary = label("", "summary"), label("", "summary")
        for note in (self.scaling_note, self.exact_note, self.loss_summary, self.feature_summary):
            note.setWordWrap(True)
        self.setLayout(self._build_layout())

    def _build_layout(self) -> QLayout:
        start = self.choices["init"], self.start, captioned(self.numbers["seed"])
        loss_numbers = [captioned(self.numbers[name]) for name in ("l1", "l2", "holdout")]
        weights = label("Class weights", "caption"), self.choices["class_weight"]
        loss = column(self.choices["loss"], *loss_numbers, *weights, gap=5)
        features = [
            label("Polynomial degree", "caption"),
            self.choices["degree"],
            self.choices["bias"],
            label("Standardise", "caption"),
            self.choices["standardize"],
            self.scaling_note,
        ]
        return column(
            column(label("Model", "heading"), self.choices["model"], gap=6),
            column(
                label("Optimizer", "heading"),
                self.choices["optimizer"],
                self.choices["shuffle"],
                self.batch_size,
                gap=6,
            ),
            column(self.rate_part, self.exact_note),
            column(
                collapsible("Loss and penalty", loss, self.loss_summary),
                collapsible("Features", column(*features, gap=5), self.feature_summary),
                collapsible("Starting weights", column(*start, self.from_file)),
                gap=0,
            ),
            gap=12,
        )

    def _change(self, **changes: object) -> None:
        self.controller.do(self.workspace.change_settings, **changes)

    def _number_field(self, setting: str, name: str) -> NumberField:
        return NumberField(name, self.controller, lambda value: self._change(**{setting: value}))

    def _segmented(self, setting: str) -> Segmented:
        run = partial(self.controller.do, choose, self.workspace, setting)
        per_row = 2 if setting == "optimizer" else MAX_DEGREE
        return Segmented(*CHOICES[setting], run, per_row=per_row)

    def redraw_key(self) -> tuple[object, ...]:
        frame, dataset = self.workspace.frame, self.workspace.dataset
        feature_map = frame.feature_map if frame else None
        return self.workspace.settings, dataset.slots, dataset.feature_names, feature_map

    def draw(self) -> None:
        settings, dataset = self.workspace.settings, self.workspace.dataset
        for setting, choice in self.choices.items():
            choice.show_choice(chosen(self.workspace, setting))
        self.choices["model"].buttons["binary"].setEnabled(len(dataset.slots) == 2)
        self.choices["shuffle"].setVisible(settings.points_per_step is not None)
        self.batch_size.setVisible(settings.has_batch_size)
        self.rate_part.setVisible(not settings.is_second_order)
        self.exact_note.setVisible(settings.is_second_order)
        self.rate.show_position(nearest_index(RATES, settings.learning_rate), len(RATES) - 1)
        for setting, field in self.numbers.items():
            field.show_number(getattr(settings, setting))
        self.scaling_note.setText(self._scaling_text())
        of_features = Settings(degree=settings.degree, bias=settings.bias).notes
        show_note(self.feature_summary, of_features)
        show_note(self.loss_summary, [each for each in settings.notes if each not in of_features])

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
