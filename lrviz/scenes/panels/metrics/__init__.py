"""The panels that judge a classifier. The panel called "metrics" is a summary of the others."""

from lrviz.scenes.panels.metrics.summary import PANEL

__all__ = ["PANEL"]
