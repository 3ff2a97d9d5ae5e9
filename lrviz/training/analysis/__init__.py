"""What the panels show of a run: predictions, diagnostics and the loss surface."""
