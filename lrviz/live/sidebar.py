"""The settings of a live page, built from their declarations."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import get_args

from lrviz.core.locale import _
from lrviz.core.notation import in_words
from lrviz.interaction.numbers import SPEEDS, nearest_index, number_text, speed_text
from lrviz.interaction.setting_controls import (
    MAX_WEIGHT_FIELDS,
    RATES,
    SAMPLE_NUMBERS,
    choose,
    chosen,
    names_in,
    offered,
)
from lrviz.io.samples import GeneratedSample
from lrviz.live.elements import Element, element, labelled, number_field, select, slider
from lrviz.scenes.drawing.spans import SUBSCRIPTS
from lrviz.training.setting_kinds import Choices, Section
from lrviz.training.settings import OFFERED
from lrviz.workspace.workspace import Workspace

ALWAYS_SHOWN: tuple[Section, ...] = "Model", "Optimizer", "Learning rate"


def _folded(title: str, *controls: Element) -> Element:
    return element("details", element("summary", title), *controls)


class PageSidebar:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.is_open = False

    def toggle(self) -> None:
        self.is_open = not self.is_open

    def key(self) -> object:
        workspace, dataset = self._workspace, self._workspace.dataset
        shown = workspace.settings, workspace.speed, workspace.shown.source, workspace.chosen_slot
        return self.is_open and (shown, dataset.classes)

    def elements(self) -> Iterator[Element]:
        if not self.is_open:
            return
        for section in ALWAYS_SHOWN:
            yield from self._section(section)
        workspace, title = self._workspace, _("Speed")
        position, text = nearest_index(SPEEDS, workspace.speed), speed_text(workspace.speed)
        yield labelled(title, element("span", text))
        last = len(SPEEDS) - 1
        yield slider("speed", title, position, last, lambda i: workspace.set_speed(SPEEDS[i]), text)
        for section in get_args(Section):
            if section not in ALWAYS_SHOWN:
                weights = self._weights() if section == "Starting weights" else ()
                yield _folded(_(section), *self._section(section), *weights)
        if isinstance(sample := workspace.shown.source.sample, GeneratedSample):
            fields = (
                _field(name, _(title), getattr(sample, name), workspace.regenerate_sample, name)
                for name, title in SAMPLE_NUMBERS.items()
            )
            yield _folded(_("Sample"), *fields)

    def _section(self, section: Section) -> Iterator[Element]:
        workspace = self._workspace
        for name in names_in(section):
            setting, value = OFFERED[name], chosen(workspace, name)
            if not setting.applies(workspace.settings):
                continue
            title, commit = _(setting.title), partial(choose, workspace, name)
            if isinstance(setting.values, Choices):
                yield labelled(title, self._choice(name, setting.values), tip=setting.about)
                continue
            assert isinstance(value, int | float)
            yield labelled(title, number_field(name, title, value, commit), tip=setting.about)
            if name == "learning_rate":
                yield self._rate_slider(title, value)

    def _rate_slider(self, title: str, rate: float) -> Element:
        def slide(index: int) -> None:
            choose(self._workspace, "learning_rate", RATES[index])

        position, last = nearest_index(RATES, rate), len(RATES) - 1
        return slider("learning_rate", title, position, last, slide, number_text(rate))

    def _choice(self, name: str, choices: Choices) -> Element:
        titles = {value: _(choice.title) for value, choice in offered(choices).items()}
        value = chosen(self._workspace, name)
        titles.setdefault(value, _("Typed"))  # Starting weights have no name.
        values = [*titles]

        def pick(index: int) -> None:
            choose(self._workspace, name, values[index])

        return select(name, _(OFFERED[name].title), [*titles.values()], values.index(value), pick)

    def _weights(self) -> Iterator[Element]:
        workspace = self._workspace
        start, row = workspace.starting_weights()
        *weights, bias = (start[row] + 0.0).tolist()  # Adding 0 drops the sign of −0.
        if len(weights) > MAX_WEIGHT_FIELDS:
            return
        if len(start) > 1:
            yield element("bdi", workspace.dataset.classes[row])
        set_weight = workspace.set_starting_weight
        for index, value in enumerate(weights):
            title = in_words(f"w{index + 1}".translate(SUBSCRIPTS))
            yield _field(f"weight {index}", title, value, set_weight, index)
        if workspace.settings.bias:
            yield _field("weight bias", in_words("b"), bias, set_weight, -1)


def _field(
    name: str, title: str, value: float, enter: Callable[..., object], which: object
) -> Element:
    return labelled(title, number_field(f"set {name}", title, value, partial(enter, which)))
