"""The names and values of features and terms, as the panels write them."""

from collections.abc import Iterable, Sequence

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import DEFAULT_FEATURE_NAMES, LabelledData
from lrviz.core.locale import ngettext
from lrviz.core.model import LinearModel
from lrviz.core.scaling import FeatureMap
from lrviz.scenes.drawing.spans import Text, exact, named, prose
from lrviz.scenes.projection import Projection

NAME_LENGTH = 30
CODES = "yes", "no", "y", "n", "true", "false"


def has_symbols(dataset: LabelledData) -> bool:
    """Whether the features can be called x₁ and x₂. Otherwise the user's names are shown."""
    return dataset.feature_count <= 2 and dataset.schema.is_polynomial


def has_names(dataset: LabelledData) -> bool:
    """Whether the features have names of their own, which say more than x₁ and x₂."""
    is_default = dataset.feature_names == DEFAULT_FEATURE_NAMES[: dataset.feature_count]
    return not (is_default and has_symbols(dataset))


def more(count: int) -> str:
    """Return the end of a list that is cut short."""
    return ngettext("and {count:,} more", "and {count:,} more", count).format(count=count)


def some_points(count: int, total: int) -> str:
    words = ngettext("{count:,} of {total:,} point", "{count:,} of {total:,} points", total)
    return words.format(count=count, total=total)


def class_text(dataset: LabelledData, class_index: int) -> Text:
    return named(dataset.classes[class_index], dataset.classes)


def outcome_name(dataset: LabelledData, class_index: int) -> str:
    """Return a class's name, with the label's column if the name alone is a code, such as 1."""
    name = dataset.classes[class_index]
    is_code = name.casefold() in CODES or not any(map(str.isalpha, name))
    return f"{dataset.label_name} = {name}" if is_code and dataset.label_name else name


def outcome_names(dataset: LabelledData) -> tuple[str, ...]:
    return tuple(outcome_name(dataset, index) for index in range(len(dataset.slots)))


def outcome_text(dataset: LabelledData, class_index: int) -> Text:
    return named(outcome_name(dataset, class_index), outcome_names(dataset))


def term_names_and_features(model: LinearModel) -> tuple[str, ...]:
    """Return the names that a term's name must differ from. A level then keeps its own name."""
    return *model.term_names, *model.feature_names


def value_text(dataset: LabelledData, feature: int, value: float) -> str:
    category = dataset.schema.category(feature)
    return category.levels[int(value)] if category else exact(value)


def assignments(dataset: LabelledData, features: Iterable[int], values: Sequence[float]) -> Text:
    """Return a phrase such as "sex = male, age = 30"."""
    names, text = dataset.feature_names, Text()
    for index in features:
        category, value = dataset.schema.category(index), value_text(dataset, index, values[index])
        text += prose(", ") if text else ()
        text += named(names[index], names) + prose(" = ")
        text += named(value, category.levels) if category else prose(value)
    return text


def shown_terms(
    feature_map: FeatureMap, projection: Projection, inputs: Floats | None = None
) -> list[int]:
    """Return the indices of at most two terms, for panels that have no room for more.

    They are those of the plotted features, where there are two. Given one point's `inputs`, a
    category is represented by the indicator of that point's level, if it has one.
    """
    first_terms = []
    for feature in projection.features:
        own = [index for index, term in enumerate(feature_map.terms) if feature in term.features]
        if inputs is not None and feature_map.schema.category(feature):
            own.sort(key=lambda index: inputs[index] != 1)
        first_terms.append(own[0])
    return sorted(list(dict.fromkeys([*first_terms, *range(len(feature_map.terms))]))[:2])
