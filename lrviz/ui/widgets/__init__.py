"""General widgets, from which the panels, controls and dialogs are built."""
