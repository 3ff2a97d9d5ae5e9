"""The notation and the language of what students see. Each thread or task has its own.

`_` and `ngettext` give a message in both. Fill in its placeholders afterwards, so that users' names
stay as they are. Keep no result where another locale could find it: mark a constant with `N_`, and
pass it to `_` when it is shown.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from lrviz.core.notation import NOTATIONS, in_words, notation_name
from lrviz.resources import translations

NOTATION_NAMES = tuple(NOTATIONS)
LANGUAGES = {"en": "English", "de": "Deutsch", "es": "Español", "zh": "中文"}


class Locale(NamedTuple):
    notation: str = "w"
    language: str = "en"


DEFAULT_LOCALE = Locale()
_language = ContextVar("language", default=DEFAULT_LOCALE.language)


def current_locale() -> Locale:
    return Locale(notation_name.get(), _language.get())


def activate(locale: Locale) -> None:
    """Use the locale from now on. This is for an event loop, which no `with` can enclose."""
    notation_name.set(locale.notation)
    _language.set(locale.language)


@contextmanager
def using(locale: Locale) -> Iterator[None]:
    before = current_locale()
    activate(locale)
    try:
        yield
    finally:
        activate(before)


def in_english() -> AbstractContextManager[None]:
    """Keep the notation, for a message or a control that is made of a panel's phrases."""
    return using(Locale(notation_name.get(), "en"))


def _(message: str) -> str:
    # The translation of "" is the header of the catalogue.
    return message and in_words(translations(_language.get()).gettext(message))


def ngettext(singular: str, plural: str, count: float) -> str:
    return in_words(translations(_language.get()).ngettext(singular, plural, int(count)))


def N_(message: str) -> str:
    """Mark a message for the catalogues, without translating it yet."""
    return message
