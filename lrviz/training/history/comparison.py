"""Compared runs: how their settings derive from the primary run's, and their titles."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import error_prefix
from lrviz.core.losses import CROSS_ENTROPY, MSE
from lrviz.core.optimizers import OPTIMIZERS
from lrviz.training.initialization import with_start_carried
from lrviz.training.settings import BALANCED, CENTRE, Settings

MAX_RUNS = 4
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


PRESETS = {
    "optimizers": ComparisonPreset(
        "GD against SGD", lambda _: [{"optimizer": "gd"}, {"optimizer": "sgd"}]
    ),
    "rates": ComparisonPreset("Three learning rates", _three_rates),
    "losses": ComparisonPreset(
        "Cross-entropy against MSE",
        lambda settings: [
            {**_with_learning_rate(settings), "loss": loss} for loss in (CROSS_ENTROPY, MSE)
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
_FORMATTERS: dict[str, Callable[[Any], str]] = {
    "model": {"binary": "binary", "ovr": "OvR", "softmax": "softmax"}.__getitem__,
    "optimizer": lambda name: OPTIMIZERS[name].title,
    "loss": {CROSS_ENTROPY: "cross-entropy", MSE: "trained on MSE"}.__getitem__,
    "learning_rate": "α = {:g}".format,
    "batch_size": "batch {}".format,
    "l1": "L1 {:g}".format,
    "l2": "L2 {:g}".format,
    "degree": "degree {}".format,
    "bias": {True: "with b", False: "b = 0"}.__getitem__,
    "standardize": {None: "auto", True: "scaled", False: "unscaled", CENTRE: "centred"}.__getitem__,
    "shuffle": {True: "shuffled", False: "in order"}.__getitem__,
    "seed": "seed {}".format,
    "holdout": "{:g} held out".format,
    "split": "{} split".format,
    "class_weight": {None: "unweighted", BALANCED: "balanced"}.__getitem__,
}


def pinned(settings: Settings) -> RunOverrides:
    """Return overrides that keep these settings, however the primary run's settings change."""
    return {name: getattr(settings, name) for name in _FORMATTERS}


def restored_overrides(
    primary: Settings, other: Settings, own_names: Collection[str] | None
) -> RunOverrides:
    """Return a saved run's overrides. `own_names` are their names, if the file lists them."""
    differing = [name for name in _FORMATTERS if getattr(other, name) != getattr(primary, name)]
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
    if settings.is_second_order:
        del values["learning_rate"]
    if not settings.has_batch_size:
        del values["batch_size"]
    if not settings.holdout:
        del values["split"]
    return values


def changes_between(before: Settings, after: Settings) -> str:
    """Return a phrase such as "SGD, α = 0.3" with the new values of the changed settings."""
    changed = (name for name in _FORMATTERS if getattr(before, name) != getattr(after, name))
    return ", ".join(_FORMATTERS[name](getattr(after, name)) for name in changed if name != "model")


def has_duplicates(runs: Sequence[Settings], class_count: int) -> bool:
    """Whether two runs have the same effective settings."""
    values = [_in_effect(each, class_count) for each in runs]
    return any(values.count(each) > 1 for each in values)


@lru_cache(maxsize=4)
def run_titles(runs: tuple[Settings, ...], class_count: int) -> tuple[str, ...]:
    """Name each run by the settings in which the runs differ, adding a number if needed."""
    values = [_in_effect(each, class_count) for each in runs]
    differing = [name for name in _FORMATTERS if len({v[name] for v in values if name in v}) > 1]
    words = [
        [_FORMATTERS[name](each[name]) for name in differing if name in each] for each in values
    ]
    return tuple(
        ", ".join(own if own and words.count(own) == 1 else [*own, f"run {number}"])
        for number, own in enumerate(words, 1)
    )
