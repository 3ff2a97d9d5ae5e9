"""What the window does beside drawing: opening, saving, exporting, lessons and presenting."""
