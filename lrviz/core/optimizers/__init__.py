"""The optimizers by name. Each is the `OPTIMIZER` in the module of the same name."""

from importlib import import_module

from lrviz.core.optimizers.base import Optimizer

NAMES = (
    "gd",
    "sgd",
    "minibatch",
    "momentum",
    "adam",
    "newton",
    "exact",
)
OPTIMIZERS: dict[str, Optimizer] = {
    name: import_module(f"{__name__}.{name}").OPTIMIZER for name in NAMES
}
