"""A model as a file: JSON, CSV, NPZ, a Python script or a LaTeX equation."""
