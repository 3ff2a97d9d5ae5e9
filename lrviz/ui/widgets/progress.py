"""A bar for work in the background."""

from PySide6.QtWidgets import QProgressBar


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Progress")
        self.setTextVisible(False)
        self.hide()

    def show_share(self, share: float | None) -> None:
        """None hides it. Until some share is known, it only shows that work goes on."""
        self.setVisible(share is not None)
        self.setMaximum(1000 if share else 0)
        self.setValue(round(1000 * (share or 0)))
