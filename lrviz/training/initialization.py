"""Starting a run from a model that was saved earlier, or set by hand."""

import re
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from lrviz.core.arrays import subsample
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.labels import label_key
from lrviz.core.data.schema import Category
from lrviz.core.errors import LrvizError
from lrviz.core.families import BINARY, carry_parameters
from lrviz.core.model import LinearModel
from lrviz.core.scaling import FeatureMap
from lrviz.training.diagnosis import Diagnosis
from lrviz.training.settings import Settings

HAND_DECIMALS, HAND_POINTS = 4, 10_000
# The names that lrviz gives to features and classes that have none.
_PLACEHOLDER = re.compile(r"x\d+|Class [A-J]|failure|success")


def _listed(names: tuple[str, ...]) -> str:
    return ", ".join(f"“{name}”" for name in names)


def _matching(saved: tuple[str, ...], present: tuple[str, ...], noun: str) -> tuple[int, ...]:
    """Return the saved index of each present name: by name, or by position if it has none."""
    if len(saved) != len(present):
        raise LrvizError(
            f"The weights are for {len(saved)} {noun} ({', '.join(saved)}), "
            f"but the data has {len(present)}."
        )
    if sorted(saved) == sorted(set(present)):  # Classes may differ only in case.
        return tuple(map(saved.index, present))
    index_of = {label_key(name): index for index, name in enumerate(saved)}
    order = tuple(index_of.get(label_key(name), -1) for name in present)
    if sorted(order) == list(range(len(saved))):
        return order
    for position, (old, new) in enumerate(zip(saved, present, strict=True)):
        is_unnamed = _PLACEHOLDER.fullmatch(old) or _PLACEHOLDER.fullmatch(new)
        if order[position] != position and not (is_unnamed and order[position] == -1):
            raise LrvizError(
                f"The weights are for the {noun} {_listed(saved)}, but the data has "
                f"{_listed(present)}. If they mean the same, give them the same names in the "
                "data or in the weights file."
            )
    return tuple(range(len(saved)))


def name_mismatch_warnings(model: LinearModel, dataset: LabelledData) -> tuple[Diagnosis, ...]:
    """Return a warning if unnamed classes or features were matched by position."""
    pairs = [
        f"“{saved[index]}” for “{name}”"
        for saved, present, noun in [
            (model.classes, dataset.classes, "classes"),
            (model.feature_names, dataset.feature_names, "feature(s)"),
        ]
        for index, name in zip(_matching(saved, present, noun), present, strict=True)
        if label_key(saved[index]) != label_key(name)
    ]
    message = f"The saved weights have other names, so they go by position: {', '.join(pairs)}."
    return (Diagnosis("matched-by-position", message),) if pairs else ()


def _kind(category: Category | None) -> str:
    if category is None:
        return "a number"
    levels = ", ".join(category.levels[:10])
    return f"a category ({levels}) with the reference “{category.levels[category.reference]}”"


def starting_from(model: LinearModel, dataset: LabelledData, settings: Settings) -> Settings:
    """Return settings whose step 0 gives the model's scores. Model and degree change if needed."""
    classes = _matching(model.classes, dataset.classes, "classes")
    columns = _matching(model.feature_names, dataset.feature_names, "feature(s)")
    if settings.model == "auto" and model.family is not BINARY:
        settings = replace(settings, model=model.family.name)
    family, saved_classes = settings.family(len(classes)), tuple(range(len(classes)))
    rows = carry_parameters(model.parameters, model.family, saved_classes, family, classes)

    saved, degree = model.feature_map, max(settings.degree, model.feature_map.degree)
    settings, order = replace(settings, degree=degree), list(columns)
    for name, column, category in zip_longest(
        dataset.feature_names, order, dataset.schema.categories
    ):
        if saved.schema.category(column) != category:
            raise LrvizError(
                f"In the weights, “{name}” is {_kind(saved.schema.category(column))}, but in the "
                f"data it is {_kind(category)}."
            )
    terms, start = settings.terms(dataset), np.zeros(settings.shape(dataset))
    start[:, -1] = rows[:, -1]
    for name, term, weights in zip(model.term_names, saved.terms, rows.T, strict=False):
        if (reordered := term.renumbered(order)) not in terms:
            raise LrvizError(f"The weights have the interaction “{name}”, but the data does not.")
        start[:, terms.index(reordered)] = weights
    before = FeatureMap(saved.centre[order], saved.scale[order], True, degree, dataset.schema)
    start = start @ before.conversion_to(settings.feature_map(dataset))
    return replace(settings, init=tuple(start.ravel().tolist()))


def starting_by_hand(model: LinearModel, dataset: LabelledData, settings: Settings) -> Settings:
    """Like `starting_from`, but round to short numbers, without visibly changing any score."""
    start = np.reshape(starting_from(model, dataset, settings).init, model.parameters.shape)
    if not settings.bias:
        start[:, -1] = 0
    # The window waits for this, so large data is judged from a sample.
    typical = dataset.X[subsample(len(dataset), HAND_POINTS)]
    largest = np.abs(settings.feature_map(dataset).inputs(typical)).max(axis=1, initial=1)
    decimals = [HAND_DECIMALS + int(digits) for digits in np.log10(largest)] * len(start)
    return replace(settings, init=tuple(map(round, start.ravel().tolist(), decimals)))


def with_start_carried(
    settings: Settings, dataset: LabelledData, earlier: Settings, earlier_dataset: LabelledData
) -> Settings:
    """Return `settings` with the earlier start, adapted to the new classes, terms and model."""
    if isinstance(settings.init, str):
        return settings
    start = carry_parameters(
        earlier.starting_parameters(earlier_dataset),
        earlier.family(len(earlier_dataset.slots)),
        earlier_dataset.slots,
        settings.family(len(dataset.slots)),
        dataset.slots,
    )
    carried = np.zeros(settings.shape(dataset))
    earlier_weights = dict(zip(earlier.terms(earlier_dataset), start.T, strict=False))
    for column, term in enumerate(settings.terms(dataset)):
        carried[:, column] = earlier_weights.get(term, 0)
    if settings.bias:
        carried[:, -1] = start[:, -1]
    return replace(settings, init=tuple(carried.ravel().tolist()))
