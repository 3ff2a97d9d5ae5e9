"""Stochastic gradient descent: the same step, with the gradient of one point."""

from lrviz.core.optimizers import gd

OPTIMIZER = gd.OPTIMIZER._replace(title="SGD", batch_mode="one")
