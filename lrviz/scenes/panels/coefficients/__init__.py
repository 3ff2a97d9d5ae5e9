"""The coefficients panel: estimates in the user's units, Wald statistics and odds ratios."""

from lrviz.scenes.panels.coefficients.table import PANEL

__all__ = ["PANEL"]
