"""The window's services: opening, saving, exporting, lessons and presenting."""
