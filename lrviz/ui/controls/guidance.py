"""The status line at the bottom of the window."""

import re
from collections.abc import Mapping, Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy

from lrviz.interaction.actions import ActionId
from lrviz.ui.runtime.controller import Controller
from lrviz.ui.services.autosaver import Autosaver
from lrviz.ui.services.error_reporting import ErrorReporter
from lrviz.ui.services.save_timer import SaveTimer
from lrviz.ui.widgets.base import WorkspaceWidget, row
from lrviz.ui.widgets.buttons import Button, escape_ampersands
from lrviz.ui.widgets.labels import announce, label, set_tone, with_native_keys
from lrviz.ui.widgets.progress import ProgressBar
from lrviz.workspace.document import Notice
from lrviz.workspace.guidance import guidance

# Two lines are reserved, so that the plots do not move when the text changes.
MIN_LINES, MAX_LINES = 2, 5
# Matches an arrow in a hint where it means the key that takes a step.
STEP_ARROWS = re.compile(r"(?<=[Pp]ress )[←→]|←(?= and →)|(?<=← and )→")


def with_actual_keys(message: str, step_action: QAction) -> str:
    """Name the keys as this platform does, with Alt where the arrows alone do not step."""
    if step_action.shortcut().toString().startswith("Alt"):
        message = STEP_ARROWS.sub(r"Alt+\g<0>", message)
    return with_native_keys(message)


class GuidanceLine(WorkspaceWidget):
    """The status line: a hint or error, the progress of a job, and an offer to reopen work."""

    def __init__(
        self,
        controller: Controller,
        autosaver: Autosaver,
        save_timers: Sequence[SaveTimer],
        error_reporter: ErrorReporter,
        actions: Mapping[str, QAction],
    ) -> None:
        super().__init__(controller)
        self._autosaver, self._save_timers = autosaver, save_timers
        self._error_reporter = error_reporter
        self.is_floating = False
        self._step_action = actions[ActionId.STEP]
        self.label = label("", "guidance", wraps=True)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.progress, self.cancel = ProgressBar(), Button("Cancel", "link")
        self.cancel.clicked.connect(controller.cancel_job)
        self.offer = Button("", "offer")
        self.offer.clicked.connect(self._accept_offer)
        self.remedy = Button("", "offer")
        self.remedy.clicked.connect(actions[ActionId.REMEDY].trigger)
        self.offer.setToolTip("Open the work that was saved automatically last time")
        self.remedy.setToolTip("Follow the advice of this message")
        self.details = Button("Copy details", "link")
        self.details.clicked.connect(error_reporter.copy_details)
        extras = self.details, self.remedy, self.progress, self.cancel, self.offer
        layout = row(self.label, *extras, margins=(18, 0, 0, 0))
        layout.setStretchFactor(self.label, 1)
        self.setLayout(layout)

    def set_floating(self, is_floating: bool) -> None:
        """Lie over the bottom of the window, once the layout has let go of this widget."""
        self.is_floating = is_floating
        self.setObjectName("floating" if is_floating else "")
        self.style().polish(self)
        self.refresh()

    def _accept_offer(self) -> None:
        if work := self._autosaver.offer:
            self._autosaver.recover(work.path)

    def _notice(self) -> Notice:
        """Return the notice to show, with a warning for as long as autosave is failing."""
        notice = guidance(self.workspace)
        failure = next((timer.failure for timer in self._save_timers if timer.failure), None)
        if failure is None:
            return notice
        warning = f"Autosave failed, so save by hand. {failure}"
        if notice.is_error or notice.remedy or notice is self.workspace.notice:
            return Notice(f"{warning}\n{notice.text}", True, notice.remedy)
        return Notice(warning, is_error=True)

    def redraw_key(self) -> tuple[object, ...]:
        job = self.controller.job
        return (
            self._notice(),
            self.label.width(),
            self.is_floating and self.window().size(),
            job.share if job else None,
            self._autosaver.offer,
            self._error_reporter.is_new,
            self._step_action.shortcut(),
        )

    def draw(self) -> None:
        notice, text = self._notice(), self.label
        job, offer = self.controller.job, self._autosaver.offer
        self.remedy.setVisible(notice.remedy is not None and not self.theme.is_projected)
        self.remedy.setText(notice.remedy.title if notice.remedy else "")
        self.progress.show_fraction(job.share if job and not self.is_floating else None)
        self.cancel.setVisible(job is not None and not self.theme.is_projected)
        self.offer.setVisible(bool(offer) and not (job or notice.remedy or self.theme.is_projected))
        if offer:
            self.offer.setText(escape_ampersands(f"Reopen your last work: {offer.caption}"))

        self.details.setVisible(self._error_reporter.is_new)

        message = with_actual_keys(notice.text, self._step_action)
        if notice.is_error and message != text.text():
            announce(text, message)
        text.setText(message)
        is_new = notice is self.workspace.notice
        # An audience needs no reminders of the keys.
        # A lesson's own text explains any trouble that its page shows on purpose.
        is_intended = self.is_floating and notice.remedy and not self.workspace.undo_stack.done
        is_urgent = notice.is_error and not is_intended
        self.setVisible(is_new or is_urgent or not self.theme.is_projected)
        if notice.is_error:
            set_tone(text, "problem")
        else:
            set_tone(text, "news" if is_new else "")
        line = text.fontMetrics().lineSpacing()
        min_lines = 1 if self.theme.is_projected else MIN_LINES
        button = self.details.sizeHint().height() if self._error_reporter.is_new else 0
        width = self.window().width()
        needed = text.heightForWidth(
            width - self.theme.px(18) if self.is_floating else text.width()
        )
        self.setFixedHeight(min(max(needed, min_lines * line, button), MAX_LINES * line) + 2)
        if self.is_floating:
            self.setGeometry(0, self.window().height() - self.height(), width, self.height())
            self.raise_()
