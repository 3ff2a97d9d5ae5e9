"""The progress bar."""

from PySide6.QtWidgets import QProgressBar


class ProgressBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Progress")
        self.setTextVisible(False)
        self.hide()

    def show_fraction(self, share: float | None) -> None:
        """Show the fraction done. None hides the bar, and 0 shows a busy indicator."""
        self.setVisible(share is not None)
        self.setMaximum(1000 if share else 0)
        self.setValue(round(1000 * (share or 0)))
