"""The menus and their keyboard shortcuts."""
