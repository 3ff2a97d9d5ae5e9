"""The data panel."""

from lrviz.scenes.panels.data.panel import PANEL

__all__ = ["PANEL"]
