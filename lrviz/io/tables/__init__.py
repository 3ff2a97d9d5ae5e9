"""From a table in a file to a Dataset: rows, then layout, then columns, then values."""
