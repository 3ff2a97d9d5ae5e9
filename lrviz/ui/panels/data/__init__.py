"""The Data panel and its controls."""

from lrviz.ui.panels.data.panel import DataCard

__all__ = ["DataCard"]
