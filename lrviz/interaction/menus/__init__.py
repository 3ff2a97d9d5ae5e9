"""The menus that need no dialog, with their keyboard shortcuts."""
