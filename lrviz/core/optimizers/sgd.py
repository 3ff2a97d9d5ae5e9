"""Stochastic gradient descent: the same step, with the gradient of one point."""

from dataclasses import replace

from lrviz.core.optimizers import gd

OPTIMIZER = replace(
    gd.OPTIMIZER,
    title="SGD",
    about="Stochastic gradient descent: each step uses one point, so steps are quick but noisy",
    batch_mode="one",
)
