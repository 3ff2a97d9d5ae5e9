"""Draws scenes on the screen."""
