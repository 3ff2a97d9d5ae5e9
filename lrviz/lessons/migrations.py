"""Bringing an older lesson to the current version. What is malformed is left for the parser.

A document in a page has its own version, and is migrated when the page loads it.
"""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import partial

from lrviz.io.json_files import Json, Migrations, member
from lrviz.scenes.text.markup import INLINE, LINK

_NEW_IN_VERSION_3 = "answer_page", "image", "alt", "include", "pages"


def _without(page: Json, new_keys: tuple[str, ...], old_keys: tuple[str, ...] = ()) -> Json:
    """An older version ignores these keys and ones like them, so a file may use them for notes."""
    return {
        key: value
        for key, value in page.items()
        if key in old_keys or not get_close_matches(key[:40].lower(), new_keys, 1, 0.75)
    }


def _to_version_2(page: Json) -> Json:
    return _without(page, ("answer", "derivation"))


def _without_formulas(text: object) -> object:
    return text.replace("$", "\\$") if isinstance(text, str) else text


def _without_bullets_or_links(text: object) -> object:
    if not isinstance(text, str):
        return text
    text = re.sub(r"(?m)^- ", r"\\- ", text)
    # A formula is matched too, so that it is left alone.
    return re.sub(
        f"{INLINE.pattern}|{LINK.pattern}", lambda found: "\\" * bool(found["url"]) + found[0], text
    )


def _with_literal_reason(line: object) -> object:
    if not isinstance(line, str) or "&&" not in line:
        return line
    equation, _, reason = line.partition("&&")
    return f"{equation}&& {_without_bullets_or_links(reason.strip())}"


def _as_literal(page: Json) -> Json:
    """Keep as it stands the text that version 3 would read as markup."""
    rules = {
        "title": _without_formulas,
        "text": _without_bullets_or_links,
        "question": _without_bullets_or_links,
    }
    page = page | {key: rules[key](page[key]) for key in rules.keys() & page.keys()}
    match page:
        case {"answer": {"choices": list(choices)} as answer}:
            page["answer"] = answer | {"choices": [*map(_without_formulas, choices)]}
    if isinstance(lines := page.get("derivation"), list):
        page["derivation"] = [*map(_with_literal_reason, lines)]
    return page


def _with_even_split(changes: object) -> object:
    if isinstance(changes, dict) and "holdout" in changes:
        return changes | {"split": "even"}
    return changes


def _to_version_3(page: Json) -> Json:
    """Also keep the test sets that the commands choose."""
    page = _as_literal(_without(page, _NEW_IN_VERSION_3, ("answer", "panels")))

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


def _whole_to_version_3(whole: Json) -> Json:
    """Its text was written beside plots in w and b."""
    kept = {key: value for key, value in whole.items() if key != "language"}
    return _each_page(_to_version_3, kept) | {"notation": "w"}


MIGRATIONS: Migrations = (
    (2, partial(_each_page, _to_version_2)),
    (3, _whole_to_version_3),
)
