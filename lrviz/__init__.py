"""Watch logistic regression learn. Only the names in `__all__` are public."""

from lrviz.api.data import Dataset, read_table, sample
from lrviz.api.gradient_check import check_gradient
from lrviz.api.model import Model, load_model
from lrviz.api.run import Run, figure, load_run, train
from lrviz.api.show import show, widget
from lrviz.api.what_if import penalty_path, resample
from lrviz.core.errors import LrvizError
from lrviz.core.version import VERSION

__version__ = VERSION
__all__ = [
    "Dataset",
    "LrvizError",
    "Model",
    "Run",
    "check_gradient",
    "figure",
    "load_model",
    "load_run",
    "penalty_path",
    "read_table",
    "resample",
    "sample",
    "show",
    "train",
    "widget",
]
