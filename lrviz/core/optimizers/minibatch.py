"""Mini-batch gradient descent: the same step, with the gradient of a few points."""

from dataclasses import replace

from lrviz.core.locale import N_
from lrviz.core.optimizers import gd

OPTIMIZER = replace(
    gd.OPTIMIZER,
    title=N_("Mini-batch"),
    about="Gradient descent in which each step uses a small group of points",
    batch_mode="batch",
)
