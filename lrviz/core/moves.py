"""What every optimizer is given, and what it gives back."""

from typing import NamedTuple

from lrviz.core.arrays import Floats
from lrviz.core.objective import Objective


class Memory(NamedTuple):
    """Kept between steps: running averages (count, R, terms + 1), and their age in steps."""

    averages: Floats
    age: int


class Slope(NamedTuple):
    """Where the parameters stand, and the objective's value and gradient there."""

    objective: Objective
    parameters: Floats
    value: float
    gradient: Floats


class Move(NamedTuple):
    """`reach` is how far a steady gradient of 1 moves each parameter. L1's step matches it."""

    parameters: Floats
    reach: Floats | float = 0.0
    memory: Memory | None = None
