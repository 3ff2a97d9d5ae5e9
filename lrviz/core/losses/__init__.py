"""The losses by name. Each is the `LOSS` in the module of that name, with _ for a hyphen."""

from importlib import import_module

from lrviz.core.losses.base import Loss

NAMES = (
    "cross-entropy",
    "mse",
)
LOSSES: dict[str, Loss] = {
    name: import_module(f"{__name__}.{name.replace('-', '_')}").LOSS for name in NAMES
}
