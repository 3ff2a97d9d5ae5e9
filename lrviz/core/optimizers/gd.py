"""Gradient descent.

`gradient_descent_step` is the whole algorithm as a textbook writes it. It takes each batch or
mini-batch step on the cross-entropy of up to MAX_TEXTBOOK_POINTS points. For other cases,
`core.accelerators` gives the same numbers.
"""

from lrviz.core.arrays import Floats, Ints
from lrviz.core.locale import N_
from lrviz.core.objective import Objective
from lrviz.core.optimizers.base import Optimizer, UpdateCode, descend

MAX_TEXTBOOK_POINTS = 1000


def gradient_descent_step(
    objective: Objective, parameters: Floats, batch: Ints | None, learning_rate: float
) -> tuple[Floats, float]:
    """Return the parameters after one step on the cross-entropy, and the loss before it."""
    x, y, mean = objective.points(batch)
    family = objective.family

    # Score: z = wᵀx + b. The last row of x is 1, so the last parameter is b.
    z = parameters @ x
    # Probability: the sigmoid of z, or its softmax.
    p = family.activation(z)
    # Error
    error = p - y
    # Gradient: the mean of error × input, plus that of any L2 penalty.
    gradient = mean.of_products(error, x)
    loss = mean.of_sum(family.cross_entropy(z, p, y))
    loss, gradient = objective.penalised(parameters, loss, gradient)
    # Update
    return parameters - learning_rate * gradient, loss


OPTIMIZER = Optimizer(
    title=N_("Batch GD"),
    about="Gradient descent: each step uses the mean gradient of all points",
    update=descend,
    rule="𝑤 ← 𝑤 − 𝛼𝑔",
    code=UpdateCode((("w", "w - rate * dw"), ("b", "b - rate * db")), step_size="rate"),
)
