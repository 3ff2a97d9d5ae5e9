"""The cards that show the panels."""
