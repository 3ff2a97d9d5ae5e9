"""The registry of panels, by the names that the window, exports and lessons use.

Each panel is the `PANEL` attribute of the submodule with the same name.
"""

from importlib import import_module

from lrviz.core.data.dataset import LabelledData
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
    "forest",
    "predict",
    "images",
    "mistakes",
    "pad",
)
PANELS: dict[str, PanelKind] = {name: import_module(f"{__name__}.{name}").PANEL for name in NAMES}


def main_panel(dataset: LabelledData) -> str:
    """Return the name of the panel that shows this data best."""
    return "images" if PANELS["images"].suits(dataset) else "data"
