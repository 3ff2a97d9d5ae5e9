"""The command line. Only the window command loads Qt."""
