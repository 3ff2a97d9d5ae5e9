"""The open document, the commands that change it, and undo. This package does not use Qt."""
