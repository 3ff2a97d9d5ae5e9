"""The builder, which judges a table's columns, asks about its doubts and makes the data set."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrviz.core.arrays import Flags, Floats, Ints
from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.recipe import LABEL, NO_RECIPE, ColumnRecipe, Recipe, SourceRecipe
from lrviz.core.data.schema import NUMERIC, Category, Schema
from lrviz.core.errors import MAX_CLASSES, LrvizError, quoted
from lrviz.core.progress import Progress, check_cancelled, no_progress
from lrviz.io.expressions.definitions import with_inputs
from lrviz.io.expressions.parser import columns_in, quote
from lrviz.io.tables.column_selection import ColumnSelection, choose_columns
from lrviz.io.tables.columns import Column, columns_of
from lrviz.io.tables.computing import (
    TEST_WHERE,
    WHERE,
    Computation,
    Expressions,
    columns_to_choose_from,
)
from lrviz.io.tables.levels import (
    NO_LEVEL,
    Levels,
    as_category,
    class_positions,
    find_levels,
    merge_classes,
)
from lrviz.io.tables.numbers import is_number
from lrviz.io.tables.options import TableOptions
from lrviz.io.tables.rows import SkippedRows, count_cases
from lrviz.io.tables.spellings import exact_key, keys_named_apart
from lrviz.io.tables.table import Table, selected, side_by_side
from lrviz.io.tables.totals import comment_rows, find_totals
from lrviz.io.tables.wording import quoted_values
from lrviz.training.diagnosis import Diagnosis

# With `positive`, this many classes can be merged into two.
MAX_LABELS = 100


@dataclass(frozen=True, eq=False)
class TableReading:
    """A table with a role for each column, before its rows become points.

    `cases` is None if each row is one case. `classes` has every class that the label has in the
    rows that are not skipped. `successes` is set in its place. `doubtful_totals` marks the rows
    that may be totals, and `is_test` those that `test_where` holds out. `computed` has the
    definitions that the model needs. `sources` has each column that an expression reads, and
    whether it reads it as text.
    """

    table: Table
    options: TableOptions
    columns: Sequence[Column]
    choice: ColumnSelection
    skips: SkippedRows
    cases: Ints | None
    successes: Ints | None
    classes: Levels | None
    doubtful_totals: Flags
    is_test: Flags | None = None
    computed: Recipe = NO_RECIPE
    sources: Sequence[tuple[Column, bool]] = ()

    @property
    def usable(self) -> Flags:
        """The rows that have all their values, and at least one case."""
        return ~self.skips.flags if self.cases is None else ~self.skips.flags & (self.cases > 0)


@dataclass(frozen=True, eq=False)
class ImportedTable:
    """A data set, and what the user is told about how it was read.

    `summary` is a sentence that names the columns used. `row_count` is the number of rows that
    were not skipped. `label_values` has each class's label as the source holds it.
    """

    dataset: LabelledData
    summary: str
    choice: ColumnSelection
    skips: SkippedRows
    row_count: int
    warnings: tuple[Diagnosis, ...]
    label_values: tuple[object, ...]


def _whole(table: Table, options: TableOptions, progress: Progress) -> tuple[Table, TableOptions]:
    """Read the columns that are needed from a table that is too large to read whole."""
    if table.remainder is None:
        return table, options
    columns = columns_to_choose_from(table, options)
    choice = choose_columns(columns, options)
    NUMERIC.check_size(choice.feature_names, 1, table.remainder.row_count)
    if options.takes_all:
        return table.remainder.read(range(len(table.columns)), progress), options
    needed = (*choice.features, *choice.roles.values(), *(choice.other_labels or ()))
    if not options.feature_names:
        options = replace(options, features=[column.number for column in choice.features])
    if choice.label and not choice.other_labels:
        options = replace(options, label=choice.label.number)
    own = columns[: len(table.columns)]
    indices = {column.index for column in needed if column.origins is None}
    indices.update(Expressions(table, own, options).sources.values())
    return table.remainder.read(indices, progress), options


def _rows_that_are_no_data(
    table: Table, columns: Sequence[Column], options: TableOptions
) -> tuple[SkippedRows, Flags]:
    """Return the rows that are skipped with any choice of columns, and those that may be totals."""
    given = list(options.skip_rows or ())
    if absent := [row for row in given if isinstance(row, bool) or row not in table.row_numbers]:
        raise LrvizError(
            f"There is no row of data at {table.row_nouns[0]} {quoted(absent[0])} to skip."
        )
    skips = SkippedRows.of(table)
    if given:
        skips = skips.plus(np.isin(table.row_numbers, given), "as asked")
    if table.delimiter:
        skips = skips.plus(comment_rows(columns[0]), "with a comment", columns[0])
    if options.is_as_is("totals-row"):
        return skips, np.zeros(len(table), bool)
    totals = find_totals(_without(columns, skips))
    return skips.plus(totals.certain, "with totals or means"), totals.doubtful


def _without(columns: Sequence[Column], skips: SkippedRows) -> Sequence[Column]:
    has_any = skips.count or skips.filtered_count
    return [replace(each, excluded=skips.flags) for each in columns] if has_any else columns


def _filtered(expressions: Expressions, skips: SkippedRows) -> SkippedRows:
    if (node := expressions.filters.get(WHERE)) is None:
        return skips
    truth = expressions.kept(~skips.flags)
    skips = skips.plus(np.isnan(truth), f"with no value for {quote(node[1])}")
    if (skips := skips.plus_filtered(truth == 0)).flags.all():
        raise LrvizError(f"The filter {quote(node[1])} leaves no rows.")
    return skips


def _computed_recipe(
    expressions: Expressions, computation: Computation, columns: Sequence[Column], used: list[str]
) -> Recipe:
    definitions = expressions.stored(computation, used)
    named = (
        name for each in definitions for name in columns_in(expressions.parsed[each.name].node)
    )
    sources = []
    for name in dict.fromkeys(name for name in named if name in expressions.sources):
        column = columns[expressions.sources[name]]
        recipe, is_text = _column_recipe(column, True), not expressions.is_numeric(name)
        sources.append(SourceRecipe(name, is_text, recipe, _value_labels(column)))
    return with_inputs(Recipe(computed=definitions, sources=tuple(sources)))


def read_columns(
    table: Table, options: TableOptions, progress: Progress = no_progress
) -> TableReading:
    """Choose the columns, and find the rows that can be used."""
    options.check()
    table, options = _whole(table, options, progress)
    if not len(table):
        raise LrvizError("It has no rows of data.")
    columns: Sequence[Column] = columns_of(table, options)
    skips, doubtful = _rows_that_are_no_data(table, columns, options)
    columns = _without(columns, skips)
    expressions = Expressions(table, columns, options)
    expressions.check_values()
    columns = _without(columns, skips := _filtered(expressions, skips))
    computation = expressions.computation(columns, ~skips.flags)
    columns = expressions.with_computed(computation, columns)
    choice, is_test = choose_columns(columns, options), None
    if node := expressions.filters.get(TEST_WHERE):
        truth = computation.truth(node, TEST_WHERE)
        skips, is_test = (
            skips.plus(np.isnan(truth), f"with no value for {quote(node[1])}"),
            truth == 1,
        )
    NUMERIC.check_size(choice.feature_names, 1, 0)
    for column in (*choice.numeric, *choice.counts.values()):
        check_cancelled()
        if column.lacks_number.all():
            start = f", which starts “{column.sample[0][:30]}”" if column.size else ""
            raise LrvizError(f"There are no numbers in {column.title}{start}.")

    cases = successes = classes = None
    has_cases = np.ones(len(table), bool)
    if choice.counts:
        for column in choice.counts.values():
            skips = skips.plus_gaps(column, is_numeric=True)
        cases, successes = count_cases(choice.counts, ~skips.flags)
        has_cases = cases > 0
    for column in choice.features:
        skips = skips.plus_gaps(column, column not in choice.categorical, has_cases)
    if label := choice.label:
        skips = skips.plus(has_cases & ~label.has_value, f"with no label in {label.title}", label)
        apart = keys_named_apart(options.classes or ())
        classes = find_levels(label, has_cases & ~skips.flags, apart)
    used = [each.name for each in (*choice.features, *choice.roles.values())]
    return TableReading(
        *(table, options, columns, choice, skips, cases, successes, classes, doubtful, is_test),
        _computed_recipe(expressions, computation, columns, used),
        [(columns[index], as_text) for index, as_text in expressions.uses()],
    )


def kept_classes(reading: TableReading) -> Levels | None:
    """Return the classes that the user keeps, in their order."""
    label, classes, wanted = reading.choice.label, reading.classes, reading.options.classes
    if label is None or classes is None or wanted is None:
        return classes
    positions = class_positions(label, classes, wanted, "label")
    if len(set(positions)) < len(positions):
        raise LrvizError("The list of classes names one class twice.")
    return classes.chosen(positions)


def _final_classes(label: Column, classes: Levels, positive: Sequence[object] | None) -> Levels:
    limit = MAX_CLASSES if positive is None else MAX_LABELS
    if len(classes.names) > limit:
        raise LrvizError(
            f"{label.title} has {len(classes.names):,} different values "
            f"({quoted_values(classes.names, 5)}), and the limit is {limit} classes. "
            "The label must be a column of classes, not a measurement."
        )
    if positive is None:
        return classes
    return merge_classes(classes, class_positions(label, classes, positive, "positive class"))


def _merged_spellings(found: Mapping[Column, Levels]) -> Iterator[Diagnosis]:
    for column, levels in found.items():
        distinct = (dict.fromkeys(map(exact_key, same)) for same in levels.spellings)
        if merged := [quoted_values(same, 5) for same in distinct if len(same) > 1]:
            yield Diagnosis(
                "labels-merged",
                f"Values of {column.title} that differ only in spelling were read as one: "
                f"{'; '.join(merged[:5])}.",
            )


def _column_recipe(column: Column, is_numeric: bool) -> ColumnRecipe:
    """Return what prediction needs to read the column again, also from a file with no labels."""
    recipe = column.recipe
    missing = (*recipe.missing, *filter(is_number, column.declared.missing))
    if is_numeric:
        return ColumnRecipe(missing, (), recipe.renamed, column.unit, column.decimal_mark)
    return replace(recipe, missing=missing, renamed=(*_value_labels(column), *recipe.renamed))


def _value_labels(column: Column) -> tuple[tuple[str, str], ...]:
    return tuple(
        (code, column.name_of(name)) for code, name in column.declared.value_labels.items()
    )


def _recipe(reading: TableReading, kept: Levels | None, classes: Levels | None) -> Recipe:
    choice = reading.choice
    outcome = {role: _column_recipe(column, role != LABEL) for role, column in choice.roles.items()}
    if kept and classes and len(kept.names) > len(classes.names):
        pairs = zip(classes.names, classes.spellings, strict=True)
        class_of = {text: name for name, same in pairs for text in same}
        renamed = {old: class_of.get(new, new) for old, new in outcome[LABEL].renamed} | class_of
        outcome[LABEL] = replace(outcome[LABEL], renamed=tuple(renamed.items()))
    return replace(
        reading.computed,
        features=tuple(_column_recipe(x, x not in choice.categorical) for x in choice.features),
        outcome=tuple((role, choice.roles[role].name, recipe) for role, recipe in outcome.items()),
    )


def _features(
    reading: TableReading, levels: Mapping[Column, Levels], used: Flags, case_count: int
) -> tuple[Floats, Schema]:
    def category(column: Column) -> Category:
        found = as_category(column, levels[column], case_count, choice.references.get(column))
        if reading.is_test is None or column in choice.references:
            return found
        # The reference is the first level that the model is trained on.
        trained = levels[column].index[used & ~reading.is_test]
        return replace(found, reference=int(trained.min())) if len(trained) else found

    choice = reading.choice
    categories = [category(column) if column in levels else None for column in choice.features]
    schema, size = Schema(tuple(categories), choice.interactions), int(np.count_nonzero(used))
    schema.check_size(choice.feature_names, 1, size)
    values = [(levels[each].index if each in levels else each.numbers) for each in choice.features]
    return side_by_side(values, None if size == len(used) else np.flatnonzero(used)), schema


def _with_test_set(
    dataset: LabelledData, is_test: Flags, cases: Ints | None, expression: str
) -> LabelledData:
    ids = dataset.points.ids
    is_held_out = is_test if cases is None else is_test[np.cumsum(cases).searchsorted(ids, "right")]
    if not is_held_out.any():
        raise LrvizError(f"The test set {quote(expression)} has no rows.")
    if np.count_nonzero(np.bincount(dataset.labels[~is_held_out])) < 2 and dataset.is_trainable:
        lack = "no rows" if is_held_out.all() else "only one class"
        raise LrvizError(f"The test set {quote(expression)} leaves {lack} for training.")
    return replace(dataset, test_ids=ids[is_held_out])


def _summary(reading: TableReading) -> str:
    where, test_where = reading.options.where, reading.options.test_where
    return (
        reading.choice.summary
        + (f", in the rows where {quote(where)}" if where else "")
        + (f", holding out those where {quote(test_where)}" if test_where else "")
    )


def build_dataset(reading: TableReading) -> ImportedTable:
    choice, skips, used = reading.choice, reading.skips, reading.usable
    classes = kept = kept_classes(reading)
    if choice.label and kept:
        skips = skips.plus(used & (kept.index == NO_LEVEL), "in a class that is left out")
        classes = _final_classes(choice.label, kept, reading.options.positive)
        used = used & ~skips.flags
    if not used.any():
        reasons = skips.account if skips.count else "Every count is 0."
        raise LrvizError(f"There are no points. {reasons}")
    cases = None if reading.cases is None else reading.cases[used]
    levels = {
        each: find_levels(each, used) for each in choice.features if each in choice.categorical
    }
    case_count = np.count_nonzero(used) if cases is None else cases.sum(dtype=float)
    X, schema = _features(reading, levels, used, int(case_count))
    schema, names = replace(schema, recipe=_recipe(reading, kept, classes)), choice.feature_names
    if classes:
        labels = selected(classes.index, used)
        dataset = LabelledData.of(X, labels, classes.names, names, schema, cases)
    else:
        assert reading.successes is not None and cases is not None, "there is no label"
        successes = reading.successes[used]
        dataset = LabelledData.of_successes(X, successes, cases - successes, names, schema)
    if reading.options.where is not None and not dataset.is_trainable:
        found = quoted_values([dataset.classes[dataset.class_counts.argmax()]])
        raise LrvizError(f"The filter {quote(reading.options.where)} leaves one class, {found}.")
    if reading.is_test is not None:
        dataset = _with_test_set(
            dataset, reading.is_test[used], cases, str(reading.options.test_where)
        )

    warnings = [Diagnosis("rows-skipped", skips.account)] if skips.count else []
    warnings += _merged_spellings({choice.outcome: kept, **levels} if kept else levels)
    return ImportedTable(
        replace(dataset, label_name=choice.outcome.name or choice.outcome.title).as_measured(),
        _summary(reading),
        choice,
        skips,
        len(used) - skips.count - skips.filtered_count,
        tuple(warnings),
        classes.values if classes else dataset.classes,
    )
