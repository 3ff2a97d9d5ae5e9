"""The computed columns that a model stores."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from lrviz.core.data.labels import folded
from lrviz.core.data.recipe import Recipe
from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel
from lrviz.io.expressions.evaluator import STATISTICS
from lrviz.io.expressions.parser import Parsed, ValueKind, columns_in, parse, quote, walk


def parsed_definitions(recipe: Recipe) -> dict[str, Parsed]:
    """Parse each computed column, or raise an error if the recipe lacks something that it needs."""
    parsed: dict[str, Parsed] = {}
    is_text = {each.name: each.is_text for each in recipe.sources}

    def lookup(name: str) -> tuple[str, ValueKind, bool]:
        if own := find_name(parsed, name):
            return own, parsed[own].kind, False
        if own := find_name(is_text, name):
            return own, ValueKind.TEXT if is_text[own] else ValueKind.NUMBER, True
        raise LrvizError(f"There is no column {quote(name)}.")

    for each in recipe.computed:
        parsed[each.name] = found = parse(each.expression, lookup)
        for node in walk(found.node, skips_statistics=True):
            if node[0] in STATISTICS and node[1] not in dict(each.statistics):
                raise LrvizError(f"The value of {quote(node[1])} is not stored.")
    return parsed


def find_name(names: Iterable[str], wanted: str) -> str | None:
    """Find a name as `find_column` does: as it is spelt, or else whatever its case."""
    alike = [each for each in names if folded(each) == folded(wanted)]
    return wanted if wanted in alike else next(iter(alike), None)


def inputs_of(names: Iterable[str], parsed: dict[str, Parsed]) -> list[str]:
    """Return the columns of a table that these columns are, or are computed from."""
    needs: dict[str, list[str]] = {}

    def expanded(names: Iterable[str]) -> Iterator[str]:
        for name in names:
            yield from needs.get(name, [name])

    for name, each in parsed.items():
        needs[name] = list(dict.fromkeys(expanded(columns_in(each.node, skips_statistics=True))))
    return list(dict.fromkeys(expanded(names)))


def with_inputs(recipe: Recipe) -> Recipe:
    parsed = parsed_definitions(recipe)
    computed = (replace(x, inputs=tuple(inputs_of([x.name], parsed))) for x in recipe.computed)
    return replace(recipe, computed=tuple(computed))


def input_names(model: LinearModel) -> list[str]:
    """Return the columns that a model takes: its features, or what they are computed from."""
    inputs = map(model.feature_map.schema.recipe.inputs_of, model.feature_names)
    has_computed = model.feature_map.schema.recipe.computed
    return list(dict.fromkeys(chain(*inputs)) if has_computed else model.feature_names)


def inputs_by_name(model: LinearModel, headers: Iterable[str]) -> list[str] | None:
    """Return the `input_names` if a table has them all, or else the features if it has those."""
    present = set(map(folded, headers))
    choices = input_names(model), list(model.feature_names)
    return next((names for names in choices if present.issuperset(map(folded, names))), None)
