"""The import dialog's fields for computed columns, the row filter and the test set."""

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from lrviz.core.errors import LrvizError
from lrviz.io.tables.options import TableOptions, definitions_from
from lrviz.scenes.drawing.theme import Theme
from lrviz.ui.dialogs.dialog import titled
from lrviz.ui.widgets.base import column, row

# The table is read again after this pause in typing.
PAUSE_MS = 400
SYNTAX = "Use column names, + - * / **, comparisons, and, or, not, in, log, exp, sqrt, mean and cut"


class ExpressionFields(QWidget):
    """`edited` gives changes to the TableOptions, and `failed` a LrvizError."""

    typing = Signal()
    edited = Signal(object)
    failed = Signal(object)

    def __init__(self, options: TableOptions, theme: Theme) -> None:
        super().__init__()
        self.define = QPlainTextEdit(placeholderText="One on each line, as in\nold = age >= 65")
        self.define.setTabChangesFocus(True)
        self.define.setFixedHeight(theme.px(88))
        self.where = QLineEdit(placeholderText="As in year < 2009")
        self.test_where = QLineEdit(placeholderText="As in year >= 2009")
        self._timer = QTimer(self, interval=PAUSE_MS, singleShot=True)
        self._timer.timeout.connect(self._emit)
        titles = "Computed columns", "Keep the rows where", "Hold out the rows where"
        for field, title in zip((self.define, self.where, self.test_where), titles, strict=True):
            field.setAccessibleName(title)
            field.setToolTip(SYNTAX)
        for signal in (
            self.define.textChanged,
            self.where.textChanged,
            self.test_where.textChanged,
        ):
            signal.connect(lambda *_: self._wait_for_pause())
        filters = column(titled(self.where), titled(self.test_where), gap=4)
        self.setLayout(row(column(titled(self.define), None), filters))
        self.show_options(options)

    @property
    def is_waiting(self) -> bool:
        return self._timer.isActive()

    def show_options(self, options: TableOptions) -> None:
        lines = (f"{name} = {text}" for name, text in (options.define or {}).items())
        with (
            QSignalBlocker(self.define),
            QSignalBlocker(self.where),
            QSignalBlocker(self.test_where),
        ):
            self.define.setPlainText("\n".join(lines))
            self.where.setText(options.where or "")
            self.test_where.setText(options.test_where or "")

    def _wait_for_pause(self) -> None:
        self._timer.start()
        self.typing.emit()

    def _emit(self) -> None:
        try:
            define = definitions_from(filter(str.strip, self.define.toPlainText().splitlines()))
        except LrvizError as error:
            self.failed.emit(error)
            return
        where, test_where = (each.text().strip() or None for each in (self.where, self.test_where))
        self.edited.emit({"define": define or None, "where": where, "test_where": test_where})
