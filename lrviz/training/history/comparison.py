"""Runs that race the first one: how their settings follow it, and what to call them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import prefaced
from lrviz.core.losses import CROSS_ENTROPY, MSE
from lrviz.core.optimizers import OPTIMIZERS
from lrviz.training.initialization import with_start_carried
from lrviz.training.settings import CENTRE, Settings

MAX_RUNS = 4
# The settings in which a rival differs. In the rest, and in its start, it follows the first run.
RunOverrides = Mapping[str, Any]
# For each rival, the names of those settings.
OverrideNames = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class ComparisonPreset:
    """`runs` gives, from the present settings, the changes for each run."""

    title: str
    runs: Callable[[Settings], list[RunOverrides]]


def _descending(settings: Settings) -> RunOverrides:
    return {"optimizer": "gd"} if settings.is_exact else {}


def _three_rates(settings: Settings) -> list[RunOverrides]:
    rates = (float(f"{settings.learning_rate * factor:.12g}") for factor in (1, 0.1, 10))
    return [{**_descending(settings), "learning_rate": rate} for rate in rates]


PRESETS = {
    "optimizers": ComparisonPreset(
        "GD against SGD", lambda _: [{"optimizer": "gd"}, {"optimizer": "sgd"}]
    ),
    "rates": ComparisonPreset("Three learning rates", _three_rates),
    "losses": ComparisonPreset(
        "Cross-entropy against MSE",
        lambda settings: [{**_descending(settings), "loss": loss} for loss in (CROSS_ENTROPY, MSE)],
    ),
    "models": ComparisonPreset(
        "Softmax against OvR", lambda _: [{"model": "softmax"}, {"model": "ovr"}]
    ),
}
_WORDS: dict[str, Callable[[Any], str]] = {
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
}


def pinned(settings: Settings) -> RunOverrides:
    """A rival that keeps these settings whatever happens to the first run's."""
    return {name: getattr(settings, name) for name in _WORDS}


def restored_overrides(
    primary: Settings, other: Settings, own_names: Collection[str] | None
) -> RunOverrides:
    """From a saved run. `own_names` are the settings that it kept, if the file says."""
    differing = [name for name in _WORDS if getattr(other, name) != getattr(primary, name)]
    if own_names is None and not differing:
        return pinned(other)  # Only pinning makes a twin of the first run.
    return {name: getattr(other, name) for name in (*(own_names or ()), *differing)}


def compared_settings(
    primary: Settings, overrides: RunOverrides, dataset: LabelledData
) -> Settings:
    with prefaced("That does not suit a compared run."):
        settings = replace(primary, **overrides)
    if settings.model == "binary" and len(dataset.slots) != 2:
        settings = replace(settings, model="auto")
    if primary.init == "random" and settings.restarts(primary):
        settings = replace(settings, init=())  # Its own random numbers would be another start.
    settings = with_start_carried(settings, dataset, primary, dataset)
    settings.check(dataset)
    if isinstance(settings.init, str):
        return settings
    own, shared = (
        settings.feature_map(dataset),
        replace(primary, degree=settings.degree).feature_map(dataset),
    )
    start = settings.starting_parameters(dataset) @ shared.conversion_to(own)
    start[:, -1] *= settings.bias
    return replace(settings, init=tuple(start.ravel().tolist()))


def _in_effect(settings: Settings, class_count: int) -> RunOverrides:
    unused = ["learning_rate"] * settings.is_exact
    unused += ["batch_size"] * (not settings.has_batch_size)
    values = {**pinned(settings), "model": settings.family(class_count).name}
    return {name: value for name, value in values.items() if name not in unused}


def has_duplicates(runs: Sequence[Settings], class_count: int) -> bool:
    """Whether two runs differ in nothing that matters."""
    values = [_in_effect(each, class_count) for each in runs]
    return any(values.count(each) > 1 for each in values)


@lru_cache(maxsize=4)
def run_titles(runs: tuple[Settings, ...], class_count: int) -> tuple[str, ...]:
    """Each by the settings in which the runs differ, and by number where that is not enough."""
    values = [_in_effect(each, class_count) for each in runs]
    differing = [name for name in _WORDS if len({v[name] for v in values if name in v}) > 1]
    words = [[_WORDS[name](each[name]) for name in differing if name in each] for each in values]
    return tuple(
        ", ".join(own if own and words.count(own) == 1 else [*own, f"run {number}"])
        for number, own in enumerate(words, 1)
    )
