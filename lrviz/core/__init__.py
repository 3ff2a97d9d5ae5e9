"""The mathematics, in NumPy alone.

Shapes used throughout: m points, n features, K classes, and R rows of parameters (1 for the binary
model, else K). Parameters are (R, terms + 1), bias last. An array with a value for every point
has the points on its last axis, (R, m), because NumPy is faster with long inner loops.
"""
