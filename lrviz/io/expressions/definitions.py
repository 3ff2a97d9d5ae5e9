"""The computed columns that a model stores."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from lrviz.core.data.labels import find_name, folded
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


def with_inputs(recipe: Recipe) -> Recipe:
    """Return the recipe with the `inputs` of each computed column."""
    inputs: dict[str, tuple[str, ...]] = {}
    for name, parsed in parsed_definitions(recipe).items():
        used = (inputs.get(x, (x,)) for x in columns_in(parsed.node, skips_statistics=True))
        inputs[name] = tuple(dict.fromkeys(chain(*used)))
    computed = (replace(each, inputs=inputs[each.name]) for each in recipe.computed)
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
