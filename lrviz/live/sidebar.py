"""The settings of a live page, built from their declarations."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import get_args

from lrviz.core.errors import LrvizError
from lrviz.core.locale import _
from lrviz.core.notation import in_words
from lrviz.interaction.numbers import SPEEDS, nearest_index, number_text, speed_text
from lrviz.interaction.setting_controls import (
    RATES,
    SAMPLE_NUMBERS,
    choose,
    chosen,
    names_in,
    offered,
    starting_row,
)
from lrviz.io.samples import GeneratedSample
from lrviz.live.elements import Element, element, group, labelled, number_field, select, slider
from lrviz.scenes.drawing.spans import SUBSCRIPTS
from lrviz.training.setting_kinds import Choices, Section
from lrviz.training.settings import OFFERED
from lrviz.web.live_page import MAX_LIVE_ROWS
from lrviz.workspace.workspace import Workspace

ALWAYS_SHOWN: tuple[Section, ...] = "Model", "Optimizer", "Learning rate"


class PageSidebar:
    """A lesson's hints name single settings, so its sections are not folded."""

    def __init__(self, workspace: Workspace, is_folded: bool) -> None:
        self._workspace, self._is_folded = workspace, is_folded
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
        yield group("settings", *self._main_settings())
        for section in get_args(Section):
            if section not in ALWAYS_SHOWN:
                weights = self._weights() if section == "Starting weights" else ()
                yield self._group(_(section), *self._section(section), *weights)
        if isinstance(sample := self._workspace.shown.source.sample, GeneratedSample):
            fields = (
                _field(name, _(title), getattr(sample, name), self._change_sample, name)
                for name, title in SAMPLE_NUMBERS.items()
            )
            yield self._group(_("Sample"), *fields)

    def _group(self, title: str, *controls: Element) -> Element:
        if self._is_folded:
            return element("details", element("summary", title), group("settings", *controls))
        return group("settings", element("h2", title), *controls)

    def _main_settings(self) -> Iterator[Element]:
        for section in ALWAYS_SHOWN:
            yield from self._section(section)
        workspace, title, last = self._workspace, _("Speed"), len(SPEEDS) - 1
        position, text = nearest_index(SPEEDS, workspace.speed), speed_text(workspace.speed)
        yield labelled(title, element("span", text))
        yield slider("speed", title, position, last, lambda i: workspace.set_speed(SPEEDS[i]), text)

    def _change_sample(self, option: str, value: float) -> None:
        if option == "size" and value > MAX_LIVE_ROWS:
            raise LrvizError(f"A live page can hold {MAX_LIVE_ROWS:,} points.")
        self._workspace.regenerate_sample(option, value)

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
        weights, bias, owner = starting_row(workspace)
        if weights is None:
            return
        if owner is not None:
            yield element("bdi", owner)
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
