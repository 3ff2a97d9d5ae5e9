"""The public Python interface. It loads Qt only to show a window."""
