"""Data in and out: tables, samples and weights files."""
