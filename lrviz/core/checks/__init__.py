"""Numerical checks of a fit: separation, convergence, and whether a curve would do better."""
