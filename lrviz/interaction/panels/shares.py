"""Sorting and selecting in the table of the shares of the gradient."""

from lrviz.interaction.panels.panel import LivePanel
from lrviz.interaction.session import Session
from lrviz.scenes.panels.kind import PanelKind
from lrviz.scenes.panels.shares import NO_SHARES, shares_of


class SharesPanel(LivePanel):
    """A panel that a front end shows as a table that scrolls. A click selects the row's point."""

    def __init__(self, session: Session, kind: PanelKind) -> None:
        super().__init__(session, kind)
        self.shares = NO_SHARES
        self._order = 0, False

    def update_rows(self) -> None:
        shares = shares_of(self.workspace.frame, self.workspace.view_state)
        self.shares = shares.sorted_by(*self._order)

    def sort(self, column: int, is_descending: bool) -> None:
        self._order = column, is_descending
        self.shares = self.shares.sorted_by(*self._order)

    def select_row(self, row: int) -> None:
        self.session.do(self.workspace.select, int(self.shares.ids[row]))
