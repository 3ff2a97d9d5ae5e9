"""The bars and the sidebar around the panels."""
