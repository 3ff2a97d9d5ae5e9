"""Figures, animations and printed tables. Only this package imports matplotlib."""
