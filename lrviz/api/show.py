"""Opening the window, or the live view of a notebook, from Python."""

from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from lrviz.api.data import Dataset
from lrviz.api.run import Run
from lrviz.core.errors import LrvizError
from lrviz.exports import locale_of
from lrviz.training.settings import Settings

if TYPE_CHECKING:
    from lrviz.api.notebook_widget import Widget
    from lrviz.workspace.load_request import LoadRequest

NO_WIDGET = 'The widget needs an optional extra. Install lrviz again as ".[notebook]".'


def _request(function: str, data_or_run: Dataset | Run | None) -> "LoadRequest":
    from lrviz.workspace.document import Source
    from lrviz.workspace.load_request import LoadRequest

    if isinstance(data_or_run, Run):
        return LoadRequest.of_document(data_or_run._document, None)
    if isinstance(data_or_run, Dataset):
        return LoadRequest(data_or_run._dataset, Source("From Python"))
    if data_or_run is None and function == "widget":
        return LoadRequest.welcome(Settings())
    raise LrvizError(f"{function} needs a Dataset or a Run, not {type(data_or_run).__name__}.")


def show(
    data_or_run: Dataset | Run, *, notation: str | None = None, language: str | None = None
) -> None:
    """Open the window on these points, or on this run's timeline. Returns when it is closed.

    `notation` and `language` default to those last chosen in the View menu.
    """
    from lrviz.ui.app.launch import launch

    request = _request("show", data_or_run)
    locale_of(notation, language)  # A wrong name fails before a window opens.
    launch(request, lambda window: window.override_locale(notation, language))


def widget(
    data_or_run: Dataset | Run | None = None,
    *,
    notation: str | None = None,
    language: str | None = None,
) -> "Widget":
    """Return a live view for Jupyter. Its `run` is the Run that the view has at that moment."""
    if not find_spec("anywidget"):
        raise LrvizError(NO_WIDGET)
    from lrviz.api.notebook_widget import Widget

    return Widget(partial(_request, "widget", data_or_run), locale_of(notation, language))
