"""Mini-batch gradient descent: the same step, with the gradient of a few points."""

from lrviz.core.optimizers import gd

OPTIMIZER = gd.OPTIMIZER._replace(title="Mini-batch", batch_mode="batch")
