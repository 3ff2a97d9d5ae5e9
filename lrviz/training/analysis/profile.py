"""Profile intervals: the values of one weight that the likelihood-ratio test does not reject."""

from statistics import NormalDist

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.progress import check_cancelled
from lrviz.training.problem import TrainingProblem

Z_95 = NormalDist().inv_cdf(0.975)
MAX_STEPS, MAX_HALVINGS = 200, 40
# In standard errors.
TOLERANCE = 1e-7


class Profile:
    """The log-likelihood around its maximum, as a function of u in `optimum + root @ u`.

    `root` is that of the covariance, so the Hessian at u = 0 is the identity.
    """

    def __init__(self, problem: TrainingProblem, optimum: Floats, root: Floats) -> None:
        self._objective, self._size = problem.objective, problem.size
        self._optimum, self._root = optimum, root.reshape(optimum.size, -1)
        self._target = self._objective.value_and_gradient(optimum)[0] + Z_95**2 / 2 / self._size

    def _parameters(self, u: Floats) -> Floats:
        return self._optimum + (self._root @ u).reshape(self._optimum.shape)

    def _excess(self, u: Floats) -> tuple[float, Floats]:
        """Return how far the summed loss is above its value at an end, and its gradient."""
        check_cancelled()
        value, gradient = self._objective.value_and_gradient(self._parameters(u))
        return self._size * (value - self._target), self._size * gradient.ravel() @ self._root

    def reach(self, direction: Floats) -> float:
        """Return the largest `direction @ u` that is not rejected, or NaN if it is not found.

        Each step goes to where the quadratic model puts that end (Venzon and Moolgavkar, 1988).
        """
        length = float(np.linalg.norm(direction))
        c = direction / length
        inverse: Floats = np.eye(len(c))
        u, last = Z_95 * c, np.inf
        excess, gradient = self._excess(u)
        for _ in range(MAX_STEPS):
            newton, along = inverse @ gradient, inverse @ c
            pull = np.sqrt(max(float(gradient @ newton) - 2 * excess, 0) / (c @ along))
            step = pull * along - newton
            size = float(np.linalg.norm(step))
            # The loss of many cases has too few digits to go further.
            if size < max(TOLERANCE, 1e-14 * self._size):
                return length * float(c @ (u + step))
            # This is a descent direction for the convex function loss − pull·c·u.
            for _ in range(MAX_HALVINGS):
                new_excess, new_gradient = self._excess(u + step)
                if new_excess - pull * c @ step <= excess + 1e-13 * self._size:
                    break
                step /= 2
            u, excess, gradient = u + step, new_excess, new_gradient
            if size > last / 4:  # With many cases, the first Hessian is good enough.
                hessian = self._objective.hessian(self._parameters(u))
                curvature = self._size * self._root.T @ hessian @ self._root
                inverse = np.asarray(np.linalg.inv(curvature + 1e-12 * np.eye(len(c))), float)
            last = size
        return np.nan
