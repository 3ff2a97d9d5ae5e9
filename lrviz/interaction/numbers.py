"""Numbers as the user types them, or chooses them with a slider."""

import math
from collections.abc import Sequence

import numpy as np

from lrviz.core.arrays import Floats
from lrviz.core.data.dataset import LabelledData
from lrviz.core.errors import LrvizError
from lrviz.io.tables.numbers import number_of
from lrviz.scenes.drawing.ticks import round_up
from lrviz.scenes.panels.predict import data_range
from lrviz.training.live.player import MAX_SPEED

SLIDER_STOPS = 200
SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, MAX_SPEED)


def parse_number(text: str) -> float:
    """Parse a number, as an int if it is whole. "0,1" is 0.1, but "10,000" is 10000."""
    if text.strip().isdecimal() and len(text) < 300:  # Longer ones would overflow a float.
        return int(text)
    value = None if "%" in text else number_of(text)
    if value is None:
        raise LrvizError(f"“{text}” is not a number.")
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def number_text(value: float) -> str:
    return str(value) if isinstance(value, int) else f"{value:.12g}"


def nearest_index(values: Sequence[float], value: float) -> int:
    """Return the index of the entry nearest to a positive value, on a logarithmic scale."""
    if value in values:
        return values.index(value)
    distances = [abs(math.log(each) - math.log(value)) for each in values]
    return distances.index(min(distances))


def speed_text(speed: float) -> str:
    if speed == MAX_SPEED:
        return "maximum"
    return "1 step/s" if speed == 1 else f"{speed:,g} steps/s"


def slider_stops(dataset: LabelledData, feature: int) -> Floats:
    """Return round values across a feature's range, at which its slider can hold it."""
    low, high = data_range(dataset)[:, feature].tolist()
    step = round_up(max((high - low) / SLIDER_STOPS, 1e-11 * abs(low), 1e-100))
    if (dataset.X[:1000, feature] % 1 == 0).all():
        step = max(step, 1.0)
    multiples = range(math.floor(low / step), math.ceil(high / step) + 1)
    return np.array([float(f"{each * step:.12g}") for each in multiples])
