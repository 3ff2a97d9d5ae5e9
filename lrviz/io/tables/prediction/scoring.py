"""How well a model predicts a table that also says what really happened."""

from collections.abc import Mapping, Sequence

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.data.labels import folded
from lrviz.core.data.recipe import LABEL, ColumnRecipe
from lrviz.core.errors import LrvizError
from lrviz.core.model import LinearModel
from lrviz.io.tables.columns import Column
from lrviz.io.tables.prediction.points import level_indices, with_recipe
from lrviz.io.tables.rows import count_cases
from lrviz.io.tables.wording import quoted_values


def outcome_columns(
    model: LinearModel, others: Sequence[Column], label: Column | None
) -> dict[str, Column]:
    """Find the label or the successes, and any counts, among the columns that are not features."""
    outcome = model.feature_map.schema.recipe.outcome
    by_name = {folded(column.name): column for column in others if column.name}
    found = {role: by_name[folded(name)] for role, name, _ in outcome if folded(name) in by_name}
    if not found and LABEL in by_name:  # These are the names in lrviz's own table of points.
        found = {role: by_name[role] for role in (LABEL, "count") if role in by_name}
    if label is None and not by_name and len(others) == 1:  # The table has no header.
        label = others[0]
    if label:
        found = {LABEL: label} | ({"count": found["count"]} if "count" in found else {})
    if LABEL not in found and len(found) < 2:
        return {}
    recipes = {role: recipe for role, _, recipe in outcome}
    return {
        role: with_recipe(
            column, recipes.get(role, ColumnRecipe()), model.classes if role == LABEL else ()
        )
        for role, column in found.items()
    }


def _cases_by_class(model: LinearModel, roles: Mapping[str, Column], rows: Flags) -> Ints:
    """Return how many cases of each class each row has, (K, m)."""
    counts = {role: column for role, column in roles.items() if role != LABEL}
    for column in counts.values():
        rows = rows & ~np.isnan(column.numbers)
    cases, successes = count_cases(counts, rows) if counts else (rows.astype(np.intp), None)
    if successes is not None:
        return np.array([cases - successes, successes])
    labels, unseen = level_indices(roles[LABEL], model.classes, rows)
    if unseen:
        found = quoted_values([unseen])
        raise LrvizError(f"{roles[LABEL].title} has {found}, and the model has no such class.")
    return np.array([np.where(labels == k, cases, 0) for k in range(len(model.classes))])


def score_note(
    model: LinearModel, roles: Mapping[str, Column], rows: Flags, z: Floats, predicted: Ints
) -> str:
    """Return the accuracy and the log loss over those of these rows that have an outcome."""
    cases = _cases_by_class(model, roles, rows)
    if not (total := cases.sum(dtype=float)):
        return ""
    accuracy = cases[predicted, np.arange(len(predicted))].sum(dtype=float) / total
    log_loss = -(cases * model.family.log_probabilities(z)).sum() / total
    outcome = roles.get(LABEL) or roles["successes"]
    return (
        f"On the {total:,.0f} {'case' if total == 1 else 'cases'} with a value of {outcome.title}: "
        f"accuracy {100 * accuracy:.1f} %, log loss {log_loss:.6g}."
    )
