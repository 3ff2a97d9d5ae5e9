"""The gestures and buttons of the panels."""
