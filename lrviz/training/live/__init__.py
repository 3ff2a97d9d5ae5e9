"""Training that runs while the window displays it."""
