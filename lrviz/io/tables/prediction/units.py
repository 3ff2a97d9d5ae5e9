"""New data that does not look like the training data: other units, and values far outside it."""

from collections.abc import Collection, Iterator

import numpy as np

from lrviz.core.arrays import Flags, Floats, extremes
from lrviz.core.data.labels import class_name
from lrviz.core.data.recipe import PERCENT
from lrviz.core.model import LinearModel
from lrviz.io.tables.columns import Column
from lrviz.io.tables.prediction.points import NewPoints
from lrviz.io.tables.questions.question import Answer, Question, as_is, name_for_options
from lrviz.io.tables.table import selected

CODE = "other-unit"
# A value is far outside the training range if it is this many widths of the range away.
FAR = 5
# Values that are this many times too large or too small for the range have another unit.
UNIT_RATIO = 10


def _numeric_features(
    model: LinearModel, points: NewPoints
) -> Iterator[tuple[int, Column, Floats]]:
    rows = ~points.skips.flags
    if len(points.X) > points.skips.count:
        for feature in model.feature_map.schema.numeric_features(len(points.columns)):
            yield feature, points.columns[feature], selected(points.X[:, feature], rows)


def _range_text(values: Floats) -> str:
    low, high = (f"{end:.4g}" for end in (values.min(), values.max()))
    return low if low == high else f"{low} to {high}"


def _has_other_size(values: Floats, extent: Floats) -> Flags:
    low, high = extent
    is_outside = (UNIT_RATIO * values < low) | (values > UNIT_RATIO * high)
    return is_outside & (values > 0) & (low > 0)


def far_values(model: LinearModel, points: NewPoints) -> Iterator[str]:
    """Yield a sentence for each feature that has values far outside its training range."""
    if model.training is None or not len(points.X):
        return
    extents = extremes(points.X)
    for feature, column, values in _numeric_features(model, points):
        low, high = extent = model.training.extent[:, feature]
        margin = FAR * (high - low)
        # A height in metres is near a range of centimetres, which is narrow for its size.
        is_narrow = high < 2 * low
        least, most = extents[:, feature]
        if low - margin <= least and most <= high + margin and not is_narrow:
            continue
        is_far = (values < low - margin) | (values > high + margin)
        is_far |= _has_other_size(values, extent) & is_narrow
        if margin and len(far := values[is_far]):
            count = "1 value" if len(far) == 1 else f"{len(far):,} values"
            yield (
                f"{column.title} has {count} ({_range_text(far)}) far outside the range of the "
                f"training data, {_range_text(extent)}. Predictions there are not reliable."
            )


def _factor_by_size(values: Floats, extent: Floats) -> float | None:
    """Return the power of ten that would bring the values into the range, if they all miss it."""
    if not _has_other_size(values, extent).all():
        return None
    return 10.0 ** round(np.log10(extent).mean() - np.log10(np.median(values)))


def ask_about_units(
    model: LinearModel,
    points: NewPoints,
    settled: Collection[int] = (),
    compares_sizes: bool = True,
) -> Iterator[Question]:
    """Ask about features that seem to have another unit than they had in training.

    `settled` has the indices of columns that the user has converted. Without `compares_sizes`,
    only a change between percentages and plain numbers counts.
    """
    for feature, column, values in _numeric_features(model, points):
        was_percent = model.feature_map.schema.recipe.feature(feature).unit == PERCENT
        is_percent = column.unit == PERCENT
        extent = model.training.extent[:, feature] if model.training else None
        if is_percent:
            factor = None if was_percent else 0.01
        elif was_percent and np.abs(values).max() <= 1 and (values % 1).any():
            factor = 100
        else:
            factor = (
                _factor_by_size(values, extent) if compares_sizes and extent is not None else None
            )
        if factor and column.index not in settled and column.origins is None:
            kinds = ["plain numbers", "percentages"]
            text = (
                f"{column.title} has {kinds[is_percent]} ({_range_text(values)}), and the model "
                f"was trained on {kinds[was_percent]}"
                f"{'' if extent is None else f' ({_range_text(extent)})'}. Has the unit changed?"
            )
            option = f"{name_for_options(column, points.columns)}={class_name(factor)}"
            convert = Answer(f"Yes, multiply by {class_name(factor)}", {"scale": [option]})
            yield Question(CODE, text, (convert, as_is("No, use the numbers as they are", CODE)))
