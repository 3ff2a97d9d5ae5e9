"""The live view in a notebook, where the kernel takes the place of the page's own Python."""

from collections.abc import Callable
from typing import Any

from anywidget import AnyWidget
from traitlets import Unicode

from lrviz import resources
from lrviz.api.run import Run
from lrviz.core.locale import Locale, using
from lrviz.live.page import LivePage
from lrviz.scenes.view_state import ViewState
from lrviz.web.live_page import LiveParts
from lrviz.web.recording import Recording
from lrviz.web.run_page import main_panels, run_page
from lrviz.workspace.load_request import LoadRequest


class Widget(AnyWidget):
    """The live view that `lrviz.widget` returns."""

    _esm = resources.read_bytes("web", "widget.js").decode()
    _page = Unicode().tag(sync=True)

    def __init__(self, request: Callable[[], LoadRequest], locale: Locale) -> None:
        self._live = LivePage(request, locale)
        document = self._live.document()
        runs, view_state = document.experiment, ViewState.from_dict(document.saved_view)
        # One picture, for the time until the kernel answers and for a notebook that has none.
        with using(locale):
            panels = main_panels(runs.primary.problem.dataset)
            still = Recording(runs, [runs.primary.state.step], panels, view_state)
            page = run_page(still, "", "light", live=LiveParts())
        super().__init__(_page=page.decode())
        self.on_msg(self._answer)

    def _answer(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        try:
            self.send({"view": message["view"]}, [self._live.exchange(message["events"])])
        except Exception as error:  # The view would otherwise wait for ever.
            self.send({"view": message["view"], "failure": repr(error)})

    @property
    def run(self) -> Run:
        """A copy of the points, the settings and the training that the view has now."""
        return Run(self._live.document())

    def __repr__(self) -> str:
        return "<lrviz widget>"
