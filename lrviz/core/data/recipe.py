"""How the columns of a table were read, so that a model reads new data in the same way."""

from dataclasses import dataclass

PERCENT = "%"
LABEL = "label"
COUNT_ROLES = ("count", "successes", "trials", "failures")


@dataclass(frozen=True)
class ColumnRecipe:
    """The way that the cells of one column are read.

    `missing` has the values that also mean a missing value, and `not_missing` those that do not,
    although they usually would. `renamed` has pairs of a value and what it is read as. `unit` is
    PERCENT if "45%" was read as 45, or a NumPy type such as "datetime64[us]" if times were counted.
    `decimal_mark` is set if a number such as 45.500 could be read in two ways.
    """

    missing: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()
    unit: str = ""
    decimal_mark: str = ""


@dataclass(frozen=True)
class Computed:
    """A column that is computed. `statistics` has each mean, median and sd from training.

    `inputs` has the columns of the table that it depends on. They are not saved.
    """

    name: str
    expression: str
    statistics: tuple[tuple[str, float], ...] = ()
    inputs: tuple[str, ...] = ()


@dataclass(frozen=True)
class SourceRecipe:
    """A column of the table that an expression names. `labels` has the name of each code."""

    name: str
    is_text: bool
    recipe: ColumnRecipe
    labels: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Recipe:
    """The recipe of each feature, and of the columns that say what happened.

    `features` is empty if no feature has a recipe of its own. Each item of `outcome` is a role,
    which is LABEL or one of COUNT_ROLES, the column's name, and its recipe. Any of these columns
    may be among those that are `computed` from the `sources`.
    """

    features: tuple[ColumnRecipe, ...] = ()
    outcome: tuple[tuple[str, str, ColumnRecipe], ...] = ()
    computed: tuple[Computed, ...] = ()
    sources: tuple[SourceRecipe, ...] = ()

    def __post_init__(self) -> None:
        if set(self.features) <= {ColumnRecipe()}:
            object.__setattr__(self, "features", ())

    def feature(self, index: int) -> ColumnRecipe:
        return self.features[index] if self.features else ColumnRecipe()

    def inputs_of(self, name: str) -> tuple[str, ...]:
        """Return the columns of the table that this column is, or is computed from."""
        return next((each.inputs for each in self.computed if each.name == name), (name,))


NO_RECIPE = Recipe()
