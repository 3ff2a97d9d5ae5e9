"""What is open in the window, the commands that change it, and undo. No Qt."""
