"""Choosing the steps that an animation shows."""

import numpy as np


def steps_shown(last: int, maximum: int) -> list[int]:
    """Return up to `maximum` steps, denser at the start, where most of the change happens."""
    if last < maximum:
        return list(range(last + 1))
    time = np.linspace(0, 1, maximum)
    return (np.arange(maximum) + np.round((last - maximum + 1) * time**3)).astype(int).tolist()
