"""A linear classifier at one moment of its training."""

from dataclasses import dataclass
from functools import cached_property

from lrviz.core.arrays import Floats
from lrviz.core.families import Family
from lrviz.core.scaling import Scaler


@dataclass(frozen=True, eq=False)
class LinearModel:
    """`parameters` are (R, n + 1), in the coordinates trained in."""

    family: Family
    parameters: Floats
    scaler: Scaler
    classes: tuple[str, ...]
    feature_names: tuple[str, ...]

    @cached_property
    def user_parameters(self) -> Floats:
        return self.scaler.to_user_units(self.parameters)

    def scores(self, X: Floats) -> Floats:
        """z = Wx + b for points (m, n) in the user's units: (R, m)."""
        return self.parameters @ self.scaler.inputs(X)
