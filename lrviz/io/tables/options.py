"""The user's choice of how to read a table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lrviz.core.errors import LrvizError

# A column's name, or its number counting from 1.
ColumnName = str | int
ALL = "all"
MAX_DEFINITIONS, MAX_NAME = 100, 100
# The questions to which "use it as it stands" is an answer.
AS_IS_CODES = (
    "counts-unused",
    "suspect-missing",
    "similar-labels",
    "totals-row",
    "empty-cells",
    "other-unit",
)


class Missing(NamedTuple):
    """A value that means missing in one column, or with no column in all of them."""

    column: ColumnName | None
    value: object


class Merge(NamedTuple):
    """A value of a column that is to be read as another."""

    column: ColumnName
    value: object
    into: object


def definitions_from(lines: Iterable[str]) -> dict[str, str]:
    """Return the `define` option for lines of the form NAME=EXPRESSION."""
    found: dict[str, str] = {}
    for line in lines:
        name, _, expression = (part.strip() for part in line.partition("="))
        if not expression or expression[0] == "=" or name.endswith(("<", ">", "!")):
            raise LrvizError(
                f"“{line[:80]}” needs a name, = and an expression, such as old=age >= 65."
            )
        if (name := name.strip("`")) in found:
            raise LrvizError(f"The column “{name}” is computed twice.")
        found[name] = expression
    return found


@dataclass(frozen=True)
class TableOptions:
    """The data options. Each is named as its flag, and lrviz chooses those that are None."""

    x1: ColumnName | None = None
    x2: ColumnName | None = None
    label: ColumnName | None = None
    classes: Sequence[object] | None = None
    sheet: str | None = None
    features: Sequence[ColumnName] | None = None
    categorical: Sequence[ColumnName] | None = None
    numeric: Sequence[ColumnName] | None = None
    reference: Mapping[ColumnName, object] | None = None
    interaction: Sequence[Sequence[ColumnName]] | None = None
    count: ColumnName | None = None
    successes: ColumnName | None = None
    trials: ColumnName | None = None
    failures: ColumnName | None = None
    positive: Sequence[object] | None = None
    missing: Sequence[Missing] | None = None
    not_missing: Sequence[object] | None = None
    merge: Sequence[Merge] | None = None
    fill_down: Sequence[ColumnName] | None = None
    skip_rows: Sequence[int] | None = None
    as_is: Sequence[str] | None = None
    encoding: str | None = None
    define: Mapping[str, str] | None = None
    where: str | None = None
    test_where: str | None = None

    @property
    def takes_all(self) -> bool:
        return [str(name).lower() for name in self.features or ()] == [ALL]

    @property
    def feature_names(self) -> list[ColumnName]:
        """The features that the user named one by one."""
        if self.features is None:
            return [name for name in (self.x1, self.x2) if name is not None]
        return [] if self.takes_all else list(self.features)

    @property
    def has_expressions(self) -> bool:
        return bool(self.define) or self.where is not None or self.test_where is not None

    def is_as_is(self, code: str) -> bool:
        return code in (self.as_is or ())

    def check(self) -> None:
        """Raise an error if the options contradict each other."""
        for code in self.as_is or ():
            if code not in AS_IS_CODES:
                raise LrvizError(f"--as-is takes {', '.join(AS_IS_CODES)}, and not “{code}”.")
        if len(self.define or ()) > MAX_DEFINITIONS:
            raise LrvizError(f"The limit is {MAX_DEFINITIONS} computed columns.")
        for name in self.define or ():
            if not (name.isprintable() and 0 < len(name) <= MAX_NAME) or name.isdecimal():
                raise LrvizError(f"“{name[:MAX_NAME]}” cannot be the name of a computed column.")
        if self.x1 is None and self.x2 is not None:
            raise LrvizError("A second feature (x2) needs a first (x1).")
        if self.x1 is not None and self.features is not None:
            raise LrvizError("Give either x1 and x2, or a list of features, but not both.")
        if self.features is not None and not self.features:
            raise LrvizError("Choose at least one feature.")
        totals = (self.trials is not None) + (self.failures is not None)
        if self.successes is None:
            if totals:
                raise LrvizError("A column of trials or failures needs a column of successes.")
            return
        if totals != 1:
            raise LrvizError("A column of successes needs one of either trials or failures.")
        for name in ("label", "count", "classes", "positive"):
            if getattr(self, name) is not None:
                raise LrvizError(f"Successes take the place of a label, so leave out --{name}.")
