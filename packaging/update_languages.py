"""Brings the catalogues in lrviz/resources/languages up to date with the messages in the source.

Each language in LANGUAGES gets one. A new message is left empty, for a translator to fill in.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from lrviz.core.locale import LANGUAGES
from lrviz.interaction.setting_controls import offered
from lrviz.training.setting_kinds import Choices, Section
from lrviz.training.settings import OFFERED
from lrviz.web.document import MESSAGES
from lrviz.workspace.guidance import TOOL_TITLES

PACKAGE = Path(__file__).parent.parent / "lrviz"
FOLDER = PACKAGE / "resources" / "languages"


def _messages(path: Path) -> Iterator[str | tuple[str, ...]]:
    if path.suffix == ".py":
        yield from (found[1] for found in extract_from_file("python", path))
    elif path.parent.name == "web" and (pattern := MESSAGES.get(path.suffix[1:])):
        yield from pattern.findall(path.read_text("utf-8"))


def _control_titles() -> Iterator[str]:
    """A live page translates these, although the window's sidebar stays in English."""
    yield from (*get_args(Section), *TOOL_TITLES.values())
    for setting in OFFERED.values():
        yield setting.title
        if isinstance(setting.values, Choices):
            titles = (choice.title for choice in offered(setting.values).values())
            yield from (title for title in titles if not title.isdecimal())


def extracted() -> Catalog:
    template = Catalog()
    for title in _control_titles():
        template.add(title, locations=[("live/sidebar.py", 0)])
    for path in sorted(PACKAGE.rglob("*.*")):
        for message in _messages(path):
            template.add(message, locations=[(path.relative_to(PACKAGE).as_posix(), 0)])
    return template


def catalogue(language: str) -> Catalog:
    path = FOLDER / f"{language}.po"
    if not path.exists():
        return Catalog(language, header_comment="#", project="lrviz", fuzzy=False)
    with path.open("rb") as file:
        return read_po(file)


def main() -> None:
    template = extracted()
    for language in LANGUAGES.keys() - {"en"}:
        messages = catalogue(language)
        messages.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with (FOLDER / f"{language}.po").open("wb") as file:
            write_po(file, messages, 100, sort_output=True, ignore_obsolete=True)
        missing = sum(not any(message.string or "") for message in messages)
        print(f"{language}.po: {missing} to translate")


if __name__ == "__main__":
    main()
