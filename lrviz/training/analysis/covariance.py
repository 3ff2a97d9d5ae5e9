"""The covariance of the weights at the optimum: the inverse Hessian of the summed loss."""

import numpy as np

from lrviz.core.accelerators.threads import one_blas_thread
from lrviz.core.arrays import Flags, Floats, read_only
from lrviz.core.caching import cache_latest
from lrviz.core.families import SOFTMAX
from lrviz.core.objective import Objective
from lrviz.core.solver.hessian import hessian_triangle
from lrviz.core.solver.linear_algebra import inverse_root, whitening
from lrviz.training.evaluation import FitMetrics
from lrviz.training.problem import TrainingProblem

# Below this gradient, no digit on screen changes any more.
CONVERGED_GRADIENT = 1e-6
# A scaled Hessian with smaller eigenvalues loses too many digits to be inverted directly.
MIN_EIGENVALUE = 1e-8


def is_flat(metrics: FitMetrics) -> bool:
    objective, parameters = metrics.problem.objective, metrics.state.parameters
    return objective.max_abs_gradient(parameters, metrics.losses.gradient) <= CONVERGED_GRADIENT


def free_parameters(objective: Objective) -> Flags:
    """Return which parameters are estimated, (R, terms + 1). Softmax fixes its first row at 0."""
    is_free = np.ones((len(objective.targets), len(objective.inputs)), bool)
    is_free[:, -1] = objective.has_bias
    is_free[0] &= objective.family is not SOFTMAX
    return is_free


def covariance_root(metrics: FitMetrics) -> Floats | None:
    """Return F, (R, terms + 1, free parameters), with F·Fᵀ the covariance in training units.

    Return None unless the weights are a maximum likelihood estimate. A redundant term counts as
    fixed. When the gradient is near 0 this needs the slow checks, so the worker calls it before the
    window does.
    """
    if not (metrics.problem.objective.is_maximum_likelihood and is_flat(metrics)):
        return None
    return _root_at(metrics.problem, metrics.state.parameters.tobytes())


@cache_latest
def _root_at(problem: TrainingProblem, key: bytes) -> Floats | None:
    """Each frame has new metrics, so the result is kept by the bytes of the parameters."""
    parameters = np.frombuffer(key).reshape(-1, len(problem.objective.inputs))
    if not problem.checks.is_minimum(parameters):
        return None
    objective, is_free = problem.objective, free_parameters(problem.objective)
    is_free[:, list(problem.checks.degeneracy.aliased)] = False
    with np.errstate(all="ignore"), one_blas_thread:
        inverse = _inverse_root(objective, parameters, is_free.ravel())
    if inverse is None or len(inverse) < is_free.sum():
        return None
    root = np.zeros((*parameters.shape, len(inverse)))
    root[is_free] = inverse.T / problem.size**0.5
    return read_only(root) if np.isfinite(root).all() else None


def _inverse_root(objective: Objective, parameters: Floats, is_free: Flags) -> Floats | None:
    """Return F with FᵀF = H⁻¹, for the Hessian H of the mean loss over the free parameters."""
    hessian = objective.hessian(parameters)[np.ix_(is_free, is_free)]
    scale = np.diag(hessian) ** -0.5
    if not (np.isfinite(scale).all() and np.isfinite(hessian).all()):
        return None
    root = inverse_root(hessian * scale * scale[:, None])
    if np.vdot(root, root) * MIN_EIGENVALUE < 1:
        return root * scale
    return whitening(
        hessian_triangle(objective, parameters, objective.inputs)[:, is_free], 0, scale
    )
