"""The threads behind the window, and the controller that connects them to it."""
