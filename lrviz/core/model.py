"""A linear classifier at one moment of its training."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from lrviz.core.arrays import Floats
from lrviz.core.families import Family
from lrviz.core.scaling import Scaler
from lrviz.core.terms import term_names


@dataclass(frozen=True, eq=False)
class LinearModel:
    """`parameters` are (R, terms + 1), in the coordinates trained in."""

    family: Family
    parameters: Floats
    scaler: Scaler
    classes: tuple[str, ...]
    feature_names: tuple[str, ...]
    given_labels: Mapping[str, object]

    @property
    def row_names(self) -> list[str]:
        return [self.classes[index] for index in self.family.row_classes(len(self.classes))]

    @property
    def term_names(self) -> list[str]:
        return term_names(self.feature_names, self.scaler.degree)

    @cached_property
    def user_parameters(self) -> Floats:
        return self.scaler.to_user_units(self.parameters)

    def scores(self, X: Floats) -> Floats:
        """z = Wx + b for points (m, n) in the user's units: (R, m)."""
        return self.parameters @ self.scaler.inputs(X)
