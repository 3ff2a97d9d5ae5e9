"""Dialogs. None of them blocks: training and drawing go on behind."""
