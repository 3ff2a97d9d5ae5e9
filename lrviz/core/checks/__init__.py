"""Numerical checks of a fit: separation, convergence, and whether a higher degree fits better."""
