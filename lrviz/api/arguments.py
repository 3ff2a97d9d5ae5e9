"""The data options as Python takes them, and errors in Python's terms."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from lrviz.core.errors import LrvizError, quoted
from lrviz.io.tables.options import Merge, Missing, TableOptions
from lrviz.io.tables.questions.question import OpenQuestions, questions_text

_FLAG = re.compile(
    "--({})\\b".format("|".join(f.name.replace("_", "-") for f in fields(TableOptions)))
)
# `Dataset` takes the columns of counts themselves, in these arguments.
_ARRAY_ARGUMENTS = {"count": "counts", "successes": "y", "trials": "trials", "failures": "failures"}


def as_list(name: str, values: Iterable[object] | None) -> list[object] | None:
    try:
        return None if values is None else list(values)
    except TypeError:
        raise LrvizError(f"{name} must be a list, not {quoted(values)}.") from None


def one_or_many(values: Any) -> list[Any] | None:
    """Return an option as a list. A single name or number needs no list around it."""
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        return None if values is None else [values]
    return as_list("An option", values)


def _as_pairs(interaction: Any) -> list[tuple[Any, Any]]:
    """Return the `interaction` option, which is a list of pairs or a single pair."""
    items = one_or_many(interaction) or []
    is_single = items and all(isinstance(item, str | int) for item in items)
    pairs = [one_or_many(item) or [] for item in ([items] if is_single else items)]
    if any(len(pair) != 2 for pair in pairs):
        raise LrvizError(
            f'interaction must be pairs, such as [("age", "sex")], not {quoted(interaction)}.'
        )
    return [(a, b) for a, b in pairs]


def _as_dict(name: str, value: Any, example: str) -> dict[Any, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise LrvizError(f"{name} must be a dict, such as {example}, not {quoted(value)}.")
    return dict(value or {})


def _as_missing(missing: Any) -> Iterator[Missing]:
    for item in one_or_many(missing) or ():
        for column, values in item.items() if isinstance(item, Mapping) else [(None, item)]:
            yield from (Missing(column, value) for value in one_or_many(values) or [None])


def _as_merges(merge: Any) -> Iterator[Merge]:
    example = '{"result": {"yse": "yes"}}'
    for column, changes in _as_dict("merge", merge, example).items():
        yield from (Merge(column, *pair) for pair in _as_dict("merge", changes, example).items())


def table_options(**given: Any) -> TableOptions:
    """Return the options for the arguments of `Dataset` or `read_table`."""
    lists = (
        "features",
        "categorical",
        "numeric",
        "positive",
        "not_missing",
        "as_is",
        "skip_rows",
        "fill_down",
    )
    given |= {name: one_or_many(given.get(name)) for name in lists}
    given["classes"] = as_list("classes", given.get("classes"))
    given["reference"] = _as_dict("reference", given.get("reference"), '{"sex": "male"}')
    given["interaction"] = _as_pairs(given.get("interaction"))
    given["missing"] = list(_as_missing(given.get("missing")))
    given["merge"] = list(_as_merges(given.get("merge")))
    given["define"] = _as_dict("define", given.get("define"), '{"old": "age >= 65"}')
    filters = (given.get(name) for name in ("where", "test_where"))
    texts = *given["define"], *given["define"].values(), *(x for x in filters if x is not None)
    if not all(isinstance(each, str) for each in texts):
        raise LrvizError('An expression and its name must be text, such as "age >= 65".')
    return TableOptions(**given)


def _as_keywords(options: Mapping[str, Any], takes_arrays: bool) -> str:
    def keyword(name: str, value: Any) -> str:
        if takes_arrays and name in _ARRAY_ARGUMENTS:
            return f"{_ARRAY_ARGUMENTS[name]}=<the column {value!r}, taken out of X>"
        if name == "missing":
            value = {value[0].column: [each.value for each in value]}
        elif name == "merge":
            value = {value[0].column: {each.value: each.into for each in value}}
        elif isinstance(value, list) and len(value) == 1:
            (value,) = value
        return f"{name}={value!r}"

    return ", ".join(keyword(name, value) for name, value in options.items())


def with_keywords(message: str) -> str:
    """Name Python's arguments in place of the command line's flags."""
    return _FLAG.sub(lambda flag: f"`{flag[1].replace('-', '_')}`", message)


@contextmanager
def errors_for_python(takes_arrays: bool) -> Iterator[None]:
    try:
        yield
    except OpenQuestions as error:
        text = questions_text(error.questions, lambda each: _as_keywords(each, takes_arrays))
        raise LrvizError(with_keywords(text)) from None
    except LrvizError as error:
        raise LrvizError(with_keywords(str(error))) from None
