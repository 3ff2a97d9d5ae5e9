"""Opening the window from Python."""

from lrviz.api.data import Dataset
from lrviz.api.run import Run
from lrviz.core.errors import LrvizError


def show(data_or_run: Dataset | Run) -> None:
    """Open the window on these points, or on this run's timeline. Returns when it is closed."""
    from lrviz.ui.launch import launch
    from lrviz.workspace.opening import Opening
    from lrviz.workspace.state import Source

    if isinstance(data_or_run, Run):
        launch(Opening.of_document(data_or_run._document, None))
    elif isinstance(data_or_run, Dataset):
        launch(Opening(data_or_run._dataset, Source("From Python")))
    else:
        raise LrvizError(f"show needs a Dataset or a Run, not {type(data_or_run).__name__}.")
