"""Bringing an older lesson to the current version. What is malformed is left for the parser.

A document in a page has its own version, and is migrated when the page loads it.
"""

from collections.abc import Callable
from difflib import get_close_matches
from functools import partial

from lrviz.io.json_files import Json, Migrations, member


def _to_version_2(page: Json) -> Json:
    """Version 1 ignores these keys and ones like them, so a file may use them for its own notes."""
    new_keys = "answer", "derivation"
    return {
        key: value
        for key, value in page.items()
        if not get_close_matches(key[:40].lower(), new_keys, 1, 0.75)
    }


def _with_even_split(changes: object) -> object:
    if isinstance(changes, dict) and "holdout" in changes:
        return changes | {"split": "even"}
    return changes


def _to_version_3(page: Json) -> Json:
    """Keep the test sets that the commands choose."""

    def migrated(command: object) -> object:
        match command:
            case {"set": changes, **rest}:
                return {"set": _with_even_split(changes), **rest}
            case {"compare": list(runs), **rest}:
                return {"compare": [*map(_with_even_split, runs)], **rest}
        return command

    commands = page.get("do")
    return page | {"do": [*map(migrated, commands)]} if isinstance(commands, list) else page


def _each_page(migrate: Callable[[Json], Json], whole: Json) -> Json:
    pages = member(whole, "pages", list)
    return whole | {"pages": [migrate(page) if isinstance(page, dict) else page for page in pages]}


MIGRATIONS: Migrations = (
    (2, partial(_each_page, _to_version_2)),
    (3, partial(_each_page, _to_version_3)),
)
