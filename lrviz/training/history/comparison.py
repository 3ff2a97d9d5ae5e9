"""Compared runs: how their settings derive from the primary run's, and their titles."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import error_prefix
from lrviz.core.locale import Locale, _, current_locale
from lrviz.training.initialization import with_start_carried
from lrviz.training.settings import BALANCED, SETTINGS, Settings

MAX_RUNS = 4
USUAL_DECAY, USUAL_HOLDOUT = 0.1, 0.3
# The settings in which a compared run differs. Its other settings and its initial parameters
# follow the primary run.
RunOverrides = Mapping[str, Any]
# For each compared run, the names of the settings that it overrides.
OverrideNames = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class ComparisonPreset:
    """A ready-made comparison. `runs` maps the current settings to each run's overrides."""

    title: str
    runs: Callable[[Settings], list[RunOverrides]]


def _with_learning_rate(settings: Settings) -> RunOverrides:
    return {"optimizer": "gd"} if settings.is_second_order else {}


def _three_rates(settings: Settings) -> list[RunOverrides]:
    rates = (float(f"{settings.learning_rate * factor:.12g}") for factor in (1, 0.1, 10))
    return [{**_with_learning_rate(settings), "learning_rate": rate} for rate in rates]


def _with_and_without_decay(settings: Settings) -> list[RunOverrides]:
    """With a small learning rate, the noise that decay removes cannot be seen."""
    first = {"optimizer": "sgd", "decay": 0.0, "learning_rate": max(settings.learning_rate, 1.0)}
    return [first, {"optimizer": "sgd", "decay": settings.decay or USUAL_DECAY}]


def _three_penalties(settings: Settings) -> list[RunOverrides]:
    """Only a test set can say which penalty is best. The other runs share that of the first."""
    first = {"l2": 1e-4, "holdout": settings.holdout or USUAL_HOLDOUT}
    return [first, {"l2": 0.01}, {"l2": 1.0}]


PRESETS = {
    "optimizers": ComparisonPreset(
        "GD against SGD", lambda _: [{"optimizer": "gd"}, {"optimizer": "sgd"}]
    ),
    "rates": ComparisonPreset("Three learning rates", _three_rates),
    "decay": ComparisonPreset("SGD with and without decay", _with_and_without_decay),
    "penalties": ComparisonPreset("Three L2 penalties", _three_penalties),
    "losses": ComparisonPreset(
        "Cross-entropy against MSE",
        lambda settings: [
            {**_with_learning_rate(settings), "loss": loss} for loss in ("cross-entropy", "mse")
        ],
    ),
    "class weights": ComparisonPreset(
        "With and without class weights",
        lambda _: [{"class_weight": None}, {"class_weight": BALANCED}],
    ),
    "models": ComparisonPreset(
        "Softmax against OvR", lambda _: [{"model": "softmax"}, {"model": "ovr"}]
    ),
}
# The start is not among them, because compared runs share it.
_OVERRIDABLE = [name for name in SETTINGS if name != "init"]


def pinned(settings: Settings) -> RunOverrides:
    """Return overrides that keep these settings, however the primary run's settings change."""
    return {name: getattr(settings, name) for name in _OVERRIDABLE}


def restored_overrides(
    primary: Settings, other: Settings, own_names: Collection[str] | None
) -> RunOverrides:
    """Return a saved run's overrides. `own_names` are their names, if the file lists them."""
    differing = [name for name in primary.changed_in(other) if name in _OVERRIDABLE]
    if own_names is None and not differing:
        return pinned(other)  # Only a pinned run can be identical to the primary run.
    return {name: getattr(other, name) for name in (*(own_names or ()), *differing)}


def compared_settings(
    primary: Settings, overrides: RunOverrides, dataset: LabelledData
) -> Settings:
    with error_prefix("That does not suit a compared run."):
        settings = replace(primary, **overrides)
    if settings.model == "binary" and len(dataset.slots) != 2:
        settings = replace(settings, model="auto")
    if primary.init == "random" and settings.restarts(primary):
        settings = replace(settings, init=())  # Copy the primary run's random start below.
    settings = with_start_carried(settings, dataset, primary, dataset)
    settings.check(dataset)
    if isinstance(settings.init, str):
        return settings
    own = settings.feature_map(dataset)
    shared = replace(primary, degree=settings.degree).feature_map(dataset)
    start = settings.starting_parameters(dataset) @ shared.conversion_to(own)
    if not settings.bias:
        start[:, -1] = 0
    return replace(settings, init=tuple(start.ravel().tolist()))


def _in_effect(settings: Settings, class_count: int) -> RunOverrides:
    values = {**pinned(settings), "model": settings.family(class_count).name}
    return {name: value for name, value in values.items() if SETTINGS[name].applies(settings)}


def _label(name: str, value: Any) -> str:
    return SETTINGS[name].values.label_of(value)


def changes_between(before: Settings, after: Settings) -> str:
    """Return a phrase such as "SGD, α = 0.3" with the new values of the changed settings."""
    # The model and the start also change by themselves, when a class is added.
    names = (name for name in before.changed_in(after) if name not in ("model", "init"))
    return ", ".join(_label(name, getattr(after, name)) for name in names)


def has_duplicates(runs: Sequence[Settings], class_count: int) -> bool:
    """Whether two runs have the same effective settings."""
    values = [_in_effect(each, class_count) for each in runs]
    return any(values.count(each) > 1 for each in values)


def run_titles(runs: tuple[Settings, ...], class_count: int) -> tuple[str, ...]:
    """Name each run by the settings in which the runs differ, adding a number if needed."""
    return _titles(runs, class_count, current_locale())


@lru_cache(maxsize=4)
def _titles(runs: tuple[Settings, ...], class_count: int, _locale: Locale) -> tuple[str, ...]:
    values = [_in_effect(each, class_count) for each in runs]
    differing = [name for name in _OVERRIDABLE if len({v[name] for v in values if name in v}) > 1]
    words = [[_label(name, each[name]) for name in differing if name in each] for each in values]
    return tuple(
        ", ".join(
            own
            if own and words.count(own) == 1
            else [*own, _("run {number}").format(number=number)]
        )
        for number, own in enumerate(words, 1)
    )
