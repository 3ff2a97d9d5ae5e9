"""Independent answers to two questions: is the data separable, and what is the lowest loss?"""

import warnings

import numpy as np
import statsmodels.api as sm
from scipy.optimize import linprog
from sklearn.preprocessing import PolynomialFeatures


def polynomial_terms(X, degree):
    return PolynomialFeatures(degree, include_bias=False).fit_transform(X)


def separation_by_linear_programming(X, labels):
    classes, inputs = sorted(set(labels)), np.column_stack([X, np.ones(len(X))])
    unit = np.eye(max(classes) + 1)
    margins = np.array(
        [
            np.outer(unit[own] - unit[other], x).ravel()
            for x, own in zip(inputs, labels, strict=True)
            for other in classes
            if other != own
        ]
    )
    zeros = np.zeros(len(margins))
    if linprog(0 * margins[0], -margins, zeros - 1, bounds=(None, None)).success:
        return "complete"
    gain = -linprog(-margins.sum(axis=0), -margins, zeros, bounds=(-1, 1)).fun
    return "partial" if gain > 1e-6 else None


def lowest_loss_by_statsmodels(X, labels):
    """The columns of X must be independent. An orthonormal basis of them keeps the fit accurate."""
    basis = np.linalg.qr(sm.add_constant(X))[0] * len(X) ** 0.5
    with warnings.catch_warnings(action="ignore"):
        fit = sm.MNLogit(labels, basis).fit(disp=False, maxiter=200)
        return -fit.llf / len(X)
