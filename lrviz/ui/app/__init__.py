"""Starting the Qt application."""
