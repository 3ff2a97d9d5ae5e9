"""The sigmoid panel."""

from lrviz.scenes.panels.sigmoid.panel import PANEL

__all__ = ["PANEL"]
