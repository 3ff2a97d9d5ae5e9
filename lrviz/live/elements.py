"""Controls as trees of HTML elements. The browser updates its own to match, and reports their use.

Text is always a child or an attribute, so it is never parsed as HTML.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from lrviz.core.locale import _
from lrviz.interaction.actions import Action
from lrviz.interaction.numbers import number_text, parse_number

# It is given the control's value, as text.
Handler = Callable[[str], object]


@dataclass(frozen=True)
class Element:
    tag: str
    attributes: dict[str, Any]
    children: Sequence["Element | str"] = ()
    handler: Handler | None = None

    def as_json(self) -> list[Any]:
        children = [each if isinstance(each, str) else each.as_json() for each in self.children]
        return [self.tag, self.attributes, children]


def element(
    tag: str, *children: Element | str, handler: Handler | None = None, **attributes: Any
) -> Element:
    """An attribute that is None is left out. `class_` is written class, and aria_x is aria-x."""
    given = {
        name.rstrip("_").replace("_", "-"): str(value).lower() if type(value) is bool else value
        for name, value in attributes.items()
        if value is not None
    }
    return Element(tag, given, children, handler)


def group(kind: str, *children: Element | str, label: str | None = None) -> Element:
    return element("div", *children, class_=kind, role=label and "group", aria_label=label)


def button(
    name: str,
    run: Callable[[], object] | None,
    *children: Element | str,
    is_enabled: object = True,
    **attributes: Any,
) -> Element:
    """A disabled button can keep the keyboard's focus, so it is only marked as disabled."""
    handler = (lambda _value: run()) if run and is_enabled else None
    attributes |= {"name": name, "type": "button", "aria_disabled": None if is_enabled else True}
    return element("button", *children, handler=handler, **attributes)


def action_button(action: Action, *children: Element | str, **attributes: Any) -> Element:
    tip = action.title + "".join(f" ({keys})" for keys in action.keys[:1])
    is_enabled = action.enabled is None or action.enabled()
    usual = {"title": tip, "aria_pressed": action.checked and action.checked()}
    attributes = {**usual, "is_enabled": is_enabled, **attributes}
    return button(action.name, action.run, *children, **attributes)


def slider(
    name: str, label: str, position: int, last: int, choose: Callable[[int], object], text: str
) -> Element:
    return element(
        "input",
        handler=lambda value: choose(min(max(int(value), 0), last)),
        name=f"{name} slider",
        type="range",
        max=last,
        value=position,
        aria_label=label,
        aria_valuetext=text,
    )


def text_field(name: str, label: str, text: str, enter: Handler, **attributes: Any) -> Element:
    attributes |= {"name": name, "value": text, "aria_label": label, "autocomplete": "off"}
    return element("input", handler=enter, **attributes)


def number_field(name: str, label: str, value: float, enter: Callable[[float], object]) -> Element:
    return text_field(name, label, number_text(value), lambda text: enter(parse_number(text)))


def select(
    name: str, label: str, titles: Sequence[str], chosen: int, choose: Callable[[int], object]
) -> Element:
    options = (element("option", title, value=index) for index, title in enumerate(titles))
    return element(
        "select",
        *options,
        handler=lambda value: choose(min(max(int(value), 0), len(titles) - 1)),
        name=name,
        value=chosen,
        aria_label=label,
    )


def labelled(label: str, *controls: Element, tip: str | None = None) -> Element:
    return element("div", element("span", label), *controls, class_="labelled", title=tip)


def menu_button(name: str, title: str, run: Callable[[], object], **attributes: Any) -> Element:
    return button(name, run, _(title), aria_haspopup="dialog", **attributes)


def _handlers(elements: Iterable[Element | str]) -> Iterator[tuple[str, Handler]]:
    for each in elements:
        if isinstance(each, Element):
            if each.handler:
                yield each.attributes["name"], each.handler
            yield from _handlers(each.children)


class Region:
    """The content of one element of the page. It is built again when `key` gives another value."""

    def __init__(
        self, build: Callable[[], Iterable[Element]], key: Callable[[], object] = object
    ) -> None:
        self._build, self._key = build, key
        self._built_for: object = object()
        self._handlers: dict[str, Handler] = {}
        self._content: list[Any] = []
        self._sent: list[Any] | None = None

    def refresh(self) -> None:
        if (key := self._key()) != self._built_for:
            elements = list(self._build())
            self._built_for, self._handlers = key, dict(_handlers(elements))
            self._content = [each.as_json() for each in elements]

    def forget_sent(self) -> None:
        self._sent = None

    def take_changed(self) -> list[Any] | None:
        was_sent, self._sent = self._sent, self._content
        return None if was_sent == self._content else self._content

    def use(self, name: str, value: str) -> None:
        self.refresh()  # An event just before this one may have changed the control.
        self.forget_sent()  # A field that is refused gets its old value back.
        if handler := self._handlers.get(name):
            handler(value)
