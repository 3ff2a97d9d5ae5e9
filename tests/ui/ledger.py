"""A record of the user's own work, to check that quitting loses none of it unasked."""

from contextlib import suppress

from lrviz import LrvizError
from lrviz.io.documents.journal import load_saved_work


def contents(dataset):
    return dataset.X.tobytes(), dataset.points.slots.tobytes()


class Ledger:
    def __init__(self, window):
        self.window, self.latest = window, {}
        window.open_work.on_leaving.append(self.note)

    def note(self, work):
        workspace = self.window.workspace
        self.latest.pop(work, None)
        is_own = workspace.revision.changes and not work.source.is_lesson_page
        if is_own and len(workspace.latest.dataset):
            self.latest[work] = contents(workspace.latest.dataset)

    def lost(self, folder):
        """After quitting: the titles of work that is in no file, though the user did not agree."""
        saved = []
        for path in [*folder.rglob("*.lrviz"), *folder.rglob("*.lrautosave")]:
            with suppress(LrvizError):
                saved.append(
                    contents(load_saved_work(path).experiment.primary.last_problem().dataset)
                )
        discarded = self.window._quit_check._discarded
        return [
            work.title
            for work, points in self.latest.items()
            # A document that was saved can be gone only if the user chose to replace it.
            if points not in saved and work not in discarded and work.is_changed
        ]
