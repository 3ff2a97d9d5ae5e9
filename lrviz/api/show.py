"""Opening the window from Python."""

from lrviz.api.data import Dataset
from lrviz.api.run import Run
from lrviz.core.errors import LrvizError
from lrviz.exports import locale_of


def show(
    data_or_run: Dataset | Run, *, notation: str | None = None, language: str | None = None
) -> None:
    """Open the window on these points, or on this run's timeline. Returns when it is closed.

    `notation` and `language` default to those last chosen in the View menu.
    """
    from lrviz.ui.app.launch import launch
    from lrviz.workspace.document import Source
    from lrviz.workspace.load_request import LoadRequest

    if isinstance(data_or_run, Run):
        request = LoadRequest.of_document(data_or_run._document, None)
    elif isinstance(data_or_run, Dataset):
        request = LoadRequest(data_or_run._dataset, Source("From Python"))
    else:
        raise LrvizError(f"show needs a Dataset or a Run, not {type(data_or_run).__name__}.")
    locale_of(notation, language)  # A wrong name fails before a window opens.
    launch(request, lambda window: window.override_locale(notation, language))
