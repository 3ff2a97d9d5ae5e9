"""The layout of labels, tables, captions and formulas."""
