"""The expressions of computed columns and row filters. They are parsed, and never run as code."""
