"""The panels, by the names that the window, exports and lessons all know them by.

Each is the `PANEL` of the module here that has its name.
"""

from importlib import import_module

from lrviz.scenes.panels.kind import PanelKind

NAMES = (
    "data",
    "loss",
    "sigmoid",
    "classes",
    "landscape",
    "step",
    "metrics",
    "coefficients",
)
PANELS: dict[str, PanelKind] = {name: import_module(f"{__name__}.{name}").PANEL for name in NAMES}
