"""Downloading and opening files in a live page."""

from base64 import b64decode
from collections.abc import Callable
from dataclasses import replace

from lrviz import resources
from lrviz.core.errors import LrvizError
from lrviz.interaction.actions import Action, Entries
from lrviz.interaction.session import Session
from lrviz.io.documents.document import SUFFIX
from lrviz.io.documents.reader import parse_document
from lrviz.io.documents.writer import document_pieces
from lrviz.io.files import file_name
from lrviz.io.weights.description import to_json
from lrviz.live.popup import OPEN_DOCUMENT
from lrviz.training.analysis.run_checks import TWO_CLASSES_NEEDED
from lrviz.training.exported_model import model_to_export
from lrviz.web.live_page import MAX_DOCUMENT_BYTES, check_fits_in_page
from lrviz.web.store import Json
from lrviz.workspace.load_request import LoadRequest


class PageFiles:
    def __init__(self, session: Session) -> None:
        self._session, self._workspace = session, session.workspace
        # The browser takes this with the next frame.
        self.download: Json | None = None
        # The browser shows its own file dialog, and then `open` is called.
        self.open_action = Action(OPEN_DOCUMENT, "Open a document…", lambda: None)

    def entries(self, has_runtime: bool) -> Entries:
        licences = Action("licences", "Download the licences", self._download_licences)
        return [
            Action("save", "Download the document", self._download_document, ("Ctrl+S",)),
            Action("save weights", "Download the weights", self._download_weights),
            self.open_action,
            *[licences] * has_runtime,
        ]

    def _offer(self, name: str, make: Callable[[], str]) -> None:
        def give(text: str) -> None:
            self.download = {"name": name, "text": text}
            self._session.show_message(f"Your browser is saving {name}.")

        self._session.start_quietly(lambda _: make(), give)

    @property
    def _title(self) -> str:
        return self._workspace.shown.source.title.removesuffix(SUFFIX)

    def _download_document(self) -> None:
        snapshot = self._workspace.snapshot(self._title)
        self._offer(file_name(self._title, SUFFIX), lambda: "".join(document_pieces(snapshot())))

    def _download_weights(self) -> None:
        workspace = self._workspace
        if not (workspace.frame and workspace.frame.fit):
            raise LrvizError(TWO_CLASSES_NEEDED)
        copy, threshold = workspace.request_copy(), workspace.view_state.threshold

        def weights() -> str:
            return to_json(model_to_export(copy.result().primary).at_threshold(threshold)).decode()

        self._offer(file_name(f"{self._title} weights", ".json"), weights)

    def _download_licences(self) -> None:
        self._offer("licences.txt", resources.read_bytes("licences.txt").decode)

    def open(self, name: str, content: str) -> None:
        """`content` is base64. The browser cuts it just after the limit."""
        if len(decoded := b64decode(content)) > MAX_DOCUMENT_BYTES:
            limit = MAX_DOCUMENT_BYTES // 10**6
            raise LrvizError(f"{name} is over {limit} MB. Open it in the lrviz app.")
        document = parse_document(decoded, name)
        check_fits_in_page(document.experiment)
        self._workspace.load(LoadRequest.of_document(replace(document, title=name), None))
