"""The Data panel and its controls."""

from lrviz.ui.panels.data.panel import DataPanel

__all__ = ["DataPanel"]
