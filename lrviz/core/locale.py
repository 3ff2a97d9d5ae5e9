"""The notation and the language of what students see. Each thread or task has its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

NOTATION_NAMES = "w", "theta", "beta"
LANGUAGES = {"en": "English", "de": "Deutsch", "es": "Español", "zh": "中文"}


class Locale(NamedTuple):
    notation: str = "w"
    language: str = "en"


DEFAULT_LOCALE = Locale()
_current = ContextVar("locale", default=DEFAULT_LOCALE)


def current_locale() -> Locale:
    return _current.get()


@contextmanager
def using(locale: Locale) -> Iterator[None]:
    token = _current.set(locale)
    try:
        yield
    finally:
        _current.reset(token)


def _(message: str) -> str:
    return message
