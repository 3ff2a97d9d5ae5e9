"""The fields that describe the features and their recipe in weights files and documents."""

import re
from typing import Any

from lrviz.core.data.recipe import (
    COUNT_ROLES,
    LABEL,
    NO_RECIPE,
    ColumnRecipe,
    Computed,
    Recipe,
    SourceRecipe,
)
from lrviz.core.data.schema import Category, Schema
from lrviz.core.errors import MAX_COLUMNS, MAX_TERMS, LrvizError, error_prefix
from lrviz.io.expressions.definitions import with_inputs
from lrviz.io.json_files import BadField, counts, member, names, numbers, require
from lrviz.io.tables.options import MAX_DEFINITIONS

MAX_VALUES = 10_000
_UNIT = re.compile(r"|%|(datetime|timedelta)64(\[([1-9]\d{0,8})?([YMWDhms]|[munpfa]s)\])?")


def _all_fields(recipe: ColumnRecipe) -> dict[str, Any]:
    return {
        "missing": list(recipe.missing),
        "not_missing": list(recipe.not_missing),
        "renamed": dict(recipe.renamed),
        "unit": recipe.unit,
        "decimal_mark": recipe.decimal_mark,
    }


def _column_fields(recipe: ColumnRecipe) -> dict[str, Any]:
    return {name: value for name, value in _all_fields(recipe).items() if value}


def describe_recipe(recipe: Recipe) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if recipe.features:
        fields["features"] = list(map(_column_fields, recipe.features))
    if recipe.computed:
        fields["computed"] = [
            {"name": each.name, "expression": each.expression, "statistics": dict(each.statistics)}
            for each in recipe.computed
        ]
        fields["sources"] = [
            {"name": each.name, "is_text": each.is_text, **_column_fields(each.recipe)}
            | ({"labels": dict(each.labels)} if each.labels else {})
            for each in recipe.sources
        ]
    return fields | {
        role: {"name": name, **_column_fields(each)} for role, name, each in recipe.outcome
    }


def _text_pairs(block: object, field: str) -> tuple[tuple[str, str], ...]:
    pairs = member(block, field, dict)
    old, new = (
        names({field: list(each)}, field, 0, MAX_VALUES) for each in (pairs, pairs.values())
    )
    return tuple(zip(old, new, strict=True))


def _name(block: object) -> str:
    return names({"name": [member(block, "name", str)]}, "name", 1, 1)[0]


def _computed(block: object) -> Computed:
    stored = member(block, "statistics", dict)
    values = numbers({"statistics": list(stored.values())}, "statistics", (len(stored),)).tolist()
    expression = names({"expression": [member(block, "expression", str)]}, "expression", 1, 1)[0]
    return Computed(_name(block), expression, tuple(zip(stored, values, strict=True)))


def _source(block: Any) -> SourceRecipe:
    recipe, labels = _column_recipe(block), _text_pairs({"labels": {}} | block, "labels")
    require(isinstance(block.get("is_text"), bool), "is_text")
    return SourceRecipe(_name(block), block["is_text"], recipe, labels)


def _column_recipe(block: Any) -> ColumnRecipe:
    require(isinstance(block, dict), "recipe")
    block = _all_fields(ColumnRecipe()) | block
    require(_UNIT.fullmatch(member(block, "unit", str)), "unit")
    require(block["decimal_mark"] in ("", ".", ","), "decimal_mark")
    missing, not_missing = (
        names(block, field, 0, MAX_VALUES) for field in ("missing", "not_missing")
    )
    return ColumnRecipe(
        missing,
        not_missing,
        _text_pairs(block, "renamed"),
        block["unit"],
        block["decimal_mark"],
    )


def _recipe(whole: dict[str, Any], feature_count: int) -> Recipe:
    if "recipe" not in whole:
        return NO_RECIPE
    block = {"features": [], "computed": [], "sources": []} | member(whole, "recipe", dict)
    require(len(member(block, "features", list)) in (0, feature_count), "recipe")
    require(len(member(block, "computed", list)) <= MAX_DEFINITIONS, "computed")
    require(len(member(block, "sources", list)) <= MAX_COLUMNS, "sources")
    roles = (role for role in (LABEL, *COUNT_ROLES) if role in block)
    recipe = Recipe(
        tuple(map(_column_recipe, block["features"])),
        tuple((role, _name(block[role]), _column_recipe(block[role])) for role in roles),
        tuple(map(_computed, block["computed"])),
        tuple(map(_source, block["sources"])),
    )
    own = [each.name for each in recipe.computed] + [each.name for each in recipe.sources]
    require(len(set(own)) == len(own), "computed")
    with error_prefix("A computed column in the file is faulty."):
        return with_inputs(recipe)


def describe_schema(schema: Schema) -> dict[str, Any]:
    """Return only the fields that apply, so that plain numeric features add none."""
    fields = {
        "categories": [
            {"levels": list(each.levels), "reference": each.levels[each.reference]}
            if each
            else None
            for each in schema.categories
        ],
        "interactions": [list(pair) for pair in schema.interactions],
        "image_shape": list(schema.image_shape or ()),
        "recipe": describe_recipe(schema.recipe),
    }
    return {name: value for name, value in fields.items() if value}


def _category(block: object) -> Category:
    levels = names(block, "levels", 2, MAX_TERMS + 1)
    require(len(set(levels)) == len(levels), "levels")
    require(member(block, "reference", str) in levels, "reference")
    return Category(levels, levels.index(member(block, "reference", str)))


def _pair(value: object, field: str, maximum: int) -> tuple[int, int]:
    found = counts({field: value}, field, maximum).tolist()
    require(len(found) == 2, field)
    return found[0], found[1]


def schema_from(whole: dict[str, Any], features: tuple[str, ...]) -> Schema:
    def listed(field: str) -> list[object]:
        return member(whole, field, list) if field in whole else []

    n = len(features)
    require(len(listed("categories")) in (0, n), "categories")
    require(len(listed("interactions")) <= MAX_TERMS, "interactions")
    categories = tuple(None if each is None else _category(each) for each in listed("categories"))
    pairs = tuple(_pair(each, "interactions", n - 1) for each in listed("interactions"))
    shape = _pair(whole["image_shape"], "image_shape", n) if listed("image_shape") else None
    require(shape is None or (shape[0] * shape[1] == n and not any(categories)), "image_shape")
    schema = Schema(categories, pairs, shape, _recipe(whole, n))
    try:
        schema.check_size(features, 1, 0)
    except LrvizError:
        raise BadField("features") from None
    return schema
