"""Opening the window from Python."""

from lrviz.api.data import Dataset
from lrviz.api.run import Run
from lrviz.core.errors import LrvizError


def show(data_or_run: Dataset | Run) -> None:
    """Open the window on these points, or on this run's timeline. Returns when it is closed."""
    from lrviz.ui.app.launch import launch
    from lrviz.workspace.document import Source
    from lrviz.workspace.load_request import LoadRequest

    if isinstance(data_or_run, Run):
        launch(LoadRequest.of_document(data_or_run._document, None))
    elif isinstance(data_or_run, Dataset):
        launch(LoadRequest(data_or_run._dataset, Source("From Python")))
    else:
        raise LrvizError(f"show needs a Dataset or a Run, not {type(data_or_run).__name__}.")
