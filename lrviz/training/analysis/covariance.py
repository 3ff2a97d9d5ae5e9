"""The covariance of the weights at the optimum: the inverse Hessian of the summed loss."""

import numpy as np

from lrviz.core.accelerators.blocks import blocks
from lrviz.core.arrays import Flags, Floats, read_only
from lrviz.core.caching import cache_latest
from lrviz.core.families import SOFTMAX
from lrviz.core.objective import Objective
from lrviz.core.optimizers.hessian import ROOT_BLOCK
from lrviz.core.optimizers.linear_algebra import extend_triangle
from lrviz.training.evaluation import FitMetrics

# Below this gradient, no digit on screen changes any more.
CONVERGED_GRADIENT = 1e-6
# A rescaled Hessian with a larger condition number loses too many digits to be inverted directly.
MAX_CONDITION = 1e8


def is_flat(metrics: FitMetrics) -> bool:
    objective, parameters = metrics.problem.objective, metrics.state.parameters
    return objective.max_abs_gradient(parameters, metrics.losses.gradient) <= CONVERGED_GRADIENT


def free_parameters(objective: Objective) -> Flags:
    """Return which parameters are estimated, (R, terms + 1). Softmax fixes its first row at 0."""
    is_free = np.ones((len(objective.targets), len(objective.inputs)), bool)
    is_free[:, -1] = objective.has_bias
    is_free[0] &= objective.family is not SOFTMAX
    return is_free


@cache_latest
def covariance_root(metrics: FitMetrics) -> Floats | None:
    """Return F, (R, terms + 1, free parameters), with F·Fᵀ the covariance in training units.

    Return None unless the weights are the unique maximum likelihood estimate. When the gradient is
    near 0 this needs the slow checks, so the worker calls it before the window does.
    """
    problem, parameters = metrics.problem, metrics.state.parameters
    if not (problem.objective.is_maximum_likelihood and is_flat(metrics)):
        return None
    if not problem.checks.has_minimum or problem.checks.degeneracy.redundant:
        return None
    if not problem.checks.is_minimum(parameters):
        return None
    objective, is_free = problem.objective, free_parameters(problem.objective)
    with np.errstate(all="ignore"):
        try:
            inverse = _inverse_root(objective, parameters, is_free.ravel())
        except np.linalg.LinAlgError:
            return None
    root = np.zeros((*parameters.shape, len(inverse)))
    root[is_free] = inverse / problem.size**0.5
    return read_only(root) if np.isfinite(root).all() else None


def _inverse_root(objective: Objective, parameters: Floats, is_free: Flags) -> Floats:
    """Return F with F·Fᵀ = H⁻¹, for the Hessian H of the mean loss over the free parameters."""
    hessian = objective.hessian(parameters)[np.ix_(is_free, is_free)]
    scale = np.diag(hessian)[:, None] ** -0.5
    if np.isfinite(scale).all():
        values, vectors = np.linalg.eigh(scale * hessian * scale.T)
        if values[0] * MAX_CONDITION > values[-1]:
            return np.asarray(scale * vectors / np.sqrt(values))
    # H = AᵀA. A QR decomposition of A is slower, and keeps twice the digits.
    triangle = np.zeros(hessian.shape)
    for block in blocks(objective.point_count, len(parameters), ROOT_BLOCK):
        x = objective.inputs[:, block]
        factors = objective.family.hessian_root(parameters @ x)
        rows = np.einsum("jkm,tm->mjkt", factors, objective.mean.for_block(block).root_terms(x))
        triangle = extend_triangle(triangle, rows.reshape(-1, parameters.size)[:, is_free])
    return np.asarray(np.linalg.inv(triangle))
