"""The mathematics, in NumPy alone.

Shapes used throughout: m points, n features, K classes, and R rows of parameters (1 for the binary
model, else K). Parameters are (R, terms + 1), bias last. Anything computed for every point is
class-major, (R, m), which keeps NumPy's inner loops long.
"""
