"""Importing a table from a file: first its rows, then its layout, columns and values."""
