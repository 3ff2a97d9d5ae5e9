"""Downloading and opening files in a live page."""

from base64 import b64decode
from dataclasses import replace

from lrviz import resources
from lrviz.core.errors import LrvizError
from lrviz.interaction.actions import Action, Entries
from lrviz.io.documents.document import SUFFIX
from lrviz.io.documents.reader import parse_document
from lrviz.io.documents.writer import document_pieces
from lrviz.io.files import file_name
from lrviz.io.training_script import training_script
from lrviz.io.weights.description import to_json
from lrviz.live.popup import OPEN_DOCUMENT
from lrviz.live.session import PageSession
from lrviz.training.analysis.run_checks import TWO_CLASSES_NEEDED
from lrviz.training.exported_model import model_to_export
from lrviz.training.history.run import TrainingRun
from lrviz.web.live_page import MAX_DOCUMENT_BYTES, check_fits_in_page
from lrviz.web.store import Json
from lrviz.workspace.load_request import LoadRequest


class PageFiles:
    def __init__(self, session: PageSession) -> None:
        self._session, self._workspace = session, session.workspace
        # The browser takes this with the next frame.
        self.download: Json | None = None
        # The browser shows its own file dialog, and then `open` is called.
        self.open_action = Action(OPEN_DOCUMENT, "Open a document…", lambda: None, ("Ctrl+O",))
        self._downloaded: object = None

    @property
    def has_unsaved_work(self) -> bool:
        return (
            bool(self._workspace.undo_stack.done) and self._workspace.latest is not self._downloaded
        )

    def entries(self) -> Entries:
        licences = Action("licences", "Download the licences", self._download_licences)
        return [
            Action("save", "Download the document", self._download_document, ("Ctrl+S",)),
            Action("save weights", "Download the weights", self._download_weights),
            Action("save script", "Download the training script", self._download_script),
            self.open_action,
            # Only the runtime has this file. The widget carries nobody else's code.
            *[licences] * resources.exists("licences.txt"),
        ]

    def _offer(self, name: str, text: str) -> None:
        self.download = {"name": name, "text": text}
        self._session.show_message(f"Your browser is saving {name}.")

    @property
    def _title(self) -> str:
        return self._workspace.shown.source.title.removesuffix(SUFFIX)

    def _download_document(self) -> None:
        document = self._session.document(self._title)
        self._offer(file_name(self._title, SUFFIX), "".join(document_pieces(document)))
        self._downloaded = self._workspace.latest

    def _trained_run(self) -> TrainingRun:
        run = self._session.document(self._title).experiment.primary
        if not run.problem.training.is_trainable:
            raise LrvizError(TWO_CLASSES_NEEDED)
        return run

    def _download_script(self) -> None:
        script = training_script(self._trained_run())
        self._offer(file_name(f"{self._title} training", ".py"), script.decode())

    def _download_weights(self) -> None:
        run = self._trained_run()
        model = model_to_export(run).at_threshold(self._workspace.view_state.threshold)
        self._offer(file_name(f"{self._title} weights", ".json"), to_json(model).decode())

    def _download_licences(self) -> None:
        self._offer("licences.txt", resources.read_bytes("licences.txt").decode())

    def open(self, name: str, content: str) -> None:
        """`content` is base64. The browser cuts it just after the limit."""
        if len(decoded := b64decode(content)) > MAX_DOCUMENT_BYTES:
            limit = MAX_DOCUMENT_BYTES // 10**6
            raise LrvizError(f"{name} is over {limit} MB. Open it in the lrviz app.")
        if not (name.lower().endswith(SUFFIX) or decoded.lstrip().startswith(b"{")):
            raise LrvizError(f"A live page opens only {SUFFIX} documents. Open {name} in the app.")
        document = parse_document(decoded, name)
        check_fits_in_page(document.experiment)
        self._workspace.load(LoadRequest.of_document(replace(document, title=name), None))
