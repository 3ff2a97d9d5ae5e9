"""The fields that describe the features and their recipe in weights files and documents."""

import re
from typing import Any

from lrviz.core.data.recipe import COUNT_ROLES, LABEL, NO_RECIPE, ColumnRecipe, Recipe
from lrviz.core.data.schema import Category, Schema
from lrviz.core.errors import MAX_TERMS, LrvizError
from lrviz.io.json_files import BadField, counts, member, names, require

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
    fields = {"features": list(map(_column_fields, recipe.features))} if recipe.features else {}
    return fields | {
        role: {"name": name, **_column_fields(each)} for role, name, each in recipe.outcome
    }


def _column_recipe(block: Any) -> ColumnRecipe:
    require(isinstance(block, dict), "recipe")
    block = _all_fields(ColumnRecipe()) | block
    renamed = member(block, "renamed", dict)
    old, new = (
        names({"renamed": list(each)}, "renamed", 0, MAX_VALUES)
        for each in (renamed, renamed.values())
    )
    require(_UNIT.fullmatch(member(block, "unit", str)), "unit")
    require(block["decimal_mark"] in ("", ".", ","), "decimal_mark")
    missing, not_missing = (
        names(block, field, 0, MAX_VALUES) for field in ("missing", "not_missing")
    )
    return ColumnRecipe(
        missing,
        not_missing,
        tuple(zip(old, new, strict=True)),
        block["unit"],
        block["decimal_mark"],
    )


def _recipe(whole: dict[str, Any], feature_count: int) -> Recipe:
    if "recipe" not in whole:
        return NO_RECIPE
    block = {"features": []} | member(whole, "recipe", dict)
    require(len(member(block, "features", list)) in (0, feature_count), "recipe")
    outcome = (
        (
            role,
            names({"name": [member(block[role], "name", str)]}, "name", 1, 1)[0],
            _column_recipe(block[role]),
        )
        for role in (LABEL, *COUNT_ROLES)
        if role in block
    )
    return Recipe(tuple(map(_column_recipe, block["features"])), tuple(outcome))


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
