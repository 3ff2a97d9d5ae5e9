"""What the window does: gestures, menus, the layout of the panels, and when to draw.

This package uses neither Qt nor threads. A front end passes events to it, and draws its records.
"""
