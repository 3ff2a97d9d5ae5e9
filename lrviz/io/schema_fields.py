"""The fields that describe categories, interactions and images in weights files and documents."""

from typing import Any

from lrviz.core.data.schema import Category, Schema
from lrviz.core.errors import MAX_TERMS, LrvizError
from lrviz.io.json_files import BadField, counts, member, names, require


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
    schema = Schema(categories, pairs, shape)
    try:
        schema.check_size(features, 1, 0)
    except LrvizError:
        raise BadField("features") from None
    return schema
