"""Training that plays while the window shows it."""
