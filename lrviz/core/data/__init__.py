"""Labelled points, their classes, and edits to them."""
