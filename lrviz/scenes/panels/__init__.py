"""The registry of panels, by the names that the window, exports and lessons use.

Each panel is the `PANEL` attribute of a module in NAMES. The panel has the module's own name, with
a hyphen for an underscore. Menus and tabs list the panels in this order.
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
    "shares",
    "neuron",
    "code",
    "metrics",
    "metrics.confusion",
    "metrics.roc",
    "metrics.precision_recall",
    "metrics.calibration",
    "spatial.surface",
    "spatial.loss_surface",
    "path",
    "coefficients",
    "forest",
    "predict",
    "images",
    "mistakes",
    "pad",
)
PANELS: dict[str, PanelKind] = {
    name.split(".")[-1].replace("_", "-"): import_module(f"{__name__}.{name}").PANEL
    for name in NAMES
}


def main_panel(dataset: LabelledData) -> str:
    """Return the name of the panel that shows this data best."""
    return "images" if PANELS["images"].suits(dataset) else "data"
