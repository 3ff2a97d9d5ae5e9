"""The exact solver, and the linear algebra that it shares with Newton's method and the checks."""
