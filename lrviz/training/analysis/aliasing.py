"""Estimates for a model with redundant terms, as R gives them: with those terms' weights at 0."""

import numpy as np

from lrviz.core.arrays import Floats, read_only
from lrviz.core.caching import cache_latest
from lrviz.training.problem import TrainingProblem


@cache_latest
def null_vectors(problem: TrainingProblem) -> Floats:
    """For each redundant term, return a change of parameters that alters no training score."""
    inputs, aliased = problem.objective.inputs, list(problem.checks.degeneracy.aliased)
    kept = [j for j in range(len(inputs) - (not problem.objective.has_bias)) if j not in aliased]
    sizes = problem.objective.largest_inputs[kept, None]
    vectors = np.eye(len(inputs))[aliased]
    vectors[:, kept] = -(np.linalg.lstsq((inputs[kept] / sizes).T, inputs[aliased].T)[0] / sizes).T
    return read_only(vectors)


def estimable_conversion(problem: TrainingProblem) -> Floats:
    """Return M, such that `parameters @ M` is in the user's units, and 0 for redundant terms."""
    conversion, aliased = (
        problem.feature_map.user_conversion,
        list(problem.checks.degeneracy.aliased),
    )
    null = null_vectors(problem) @ conversion
    return conversion - conversion[:, aliased] @ np.linalg.solve(null[:, aliased], null)
