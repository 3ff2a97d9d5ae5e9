"""Questions about which columns say what happened: the label, and counts that are not used."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations

import numpy as np

from lrviz.core.arrays import Flags, Floats
from lrviz.core.errors import MAX_CLASSES
from lrviz.io.tables.column_kinds import is_named_as_id, is_row_number
from lrviz.io.tables.column_selection import ColumnSelection
from lrviz.io.tables.columns import Column, folded
from lrviz.io.tables.guessing import is_named_as_outcome
from lrviz.io.tables.questions.question import Answer, Question, as_is, name_for_options
from lrviz.io.tables.rows import misfit_shares, shares_of

CODE = "counts-unused"
_COUNT_NAME = re.compile(
    r"counts?|cnt|freq\w*|n|num|number|cases|total|f|fw|anzahl|häufigkeit|effectifs?|frecuencia"
    r"|people|persons|personen|students|patients|respondents|nombre|cantidad|aantal|tally|人数"
    r"|(number|no\.?|n)[ _.](of .*|cases|people|obs)"
)
_TRIALS_NAME = re.compile(
    r"n|m|num|number|total|cases|size|(.*[ _.]|n)?(trials|total|tested|exposed|treated|attempts"
    r"|subjects|at risk)|gesamt"
)
_SUCCESSES_NAME = re.compile(
    r"y|r|k|(.*[ _.]|n|num)?(yes|success(es)?|events|dead|deaths|died|killed|positive|cases|cured"
    r"|survived|passed|admitted|germinated)"
)
_OPPOSITES = {
    "yes": "no",
    "success": "failure",
    "successes": "failures",
    "dead": "alive",
    "survived": "died",
    "cases": "controls",
    "ncases": "ncontrols",
    "positive": "negative",
    "passed": "failed",
    "pass": "fail",
    "admitted": "rejected",
    "ja": "nein",
}
OTHER_LABELS_NAMED = 3
# A table of successes has a row for each group, so it is short and narrow.
MAX_GROUPS, MAX_COLUMNS_SEARCHED = 1000, 40


def ask_for_label(columns: Sequence[Column], choice: ColumnSelection) -> Iterator[Question]:
    if not choice.other_labels:
        return
    others = [column for column in choice.other_labels if column.size][:OTHER_LABELS_NAMED]
    text = "Which column do you want to predict?"
    if empty := [column for column in choice.other_labels if not column.size]:
        text += f" It may be {empty[0].title}, but that column is empty."
    answers = (
        Answer(f"Predict {column.title}", {"label": name_for_options(column, columns)})
        for column in (*others, choice.outcome)
    )
    yield Question("columns-guessed", text, tuple(answers))


def _is_named(pattern: re.Pattern[str], column: Column) -> bool:
    return bool(pattern.fullmatch(folded(column.name)))


def _are_opposites(successes: Column, failures: Column) -> bool:
    """Whether the names are such as "dead" and "alive", or "smoking" and "not smoking"."""
    yes, no = folded(successes.name), folded(failures.name)
    negated = rf"(no[nt]?|un)[ _.-]?{re.escape(yes)}"
    return bool(yes) and (_OPPOSITES.get(yes) == no or bool(re.fullmatch(negated, no)))


class _Search:
    """A search for columns of counts among the rows that are used."""

    def __init__(self, columns: Sequence[Column], choice: ColumnSelection, rows: Flags) -> None:
        self.columns, self.choice, self.label = columns, choice, choice.outcome
        self.rows, self.size = rows, int(np.count_nonzero(rows))
        self.filled = [each for each in columns if each.size and not is_named_as_id(columns, each)]

    def counts_in(self, column: Column) -> Floats | None:
        """Return the column's values if they could all be counts."""
        if not column.is_numeric or column.is_time or is_row_number(column):
            return None
        values = column.numbers[self.rows]
        return values if ((values >= 0) & (values == np.floor(values))).all() else None

    def combinations(self, keys: Sequence[Column]) -> int:
        """Return how many different combinations of these columns the rows have."""
        groups = np.zeros(self.size, np.intp)
        for column in keys:
            cells = column.source.cells
            groups = np.unique(
                groups * len(cells.values) + cells.codes[self.rows], return_inverse=True
            )[1]
        return int(groups.max()) + 1

    def is_crossed(self, keys: Sequence[Column], inner: Column, may_have_gaps: bool) -> bool:
        """Whether each combination of the other keys has one row for each value of `inner`."""
        if len(keys) < 2 or any(4 * column.value_count > 3 * self.size for column in keys):
            return False
        if self.combinations(keys) < self.size:
            return False
        groups = self.combinations([column for column in keys if column is not inner])
        is_full = groups * self.combinations([inner]) == self.size > groups > 1
        # Empty combinations may be absent, but a quarter of the rows must repeat a group.
        return is_full or (may_have_gaps and 4 * groups <= 3 * self.size)

    def frequency_column(self) -> Column | None:
        label, choice, last = self.label, self.choice, self.filled[-1]
        # A designed experiment has the same shape, with a measurement in place of the count.
        is_meant = choice.are_features_named or not is_named_as_outcome(label)
        may_be_measured = last in choice.features and is_meant
        named = [column for column in reversed(self.filled) if _is_named(_COUNT_NAME, column)]
        unnamed = [] if last is label or label.value_count > 2 or may_be_measured else [last]
        for column in (*named, *unnamed):
            others = [each for each in self.filled if each is not column]
            chosen = [each for each in (*choice.features, label) if each is not column]
            values = self.counts_in(column)
            if values is not None and values.max() > 1:
                for keys in (others, chosen) if column in named else (others,):
                    inner = keys[-1] if column is label and keys else label
                    if self.is_crossed(keys, inner, may_have_gaps=column in named):
                        return column
        return None

    def binomial_columns(self, counts: Mapping[Column, Floats]) -> dict[str, Column] | None:
        """Return the likeliest columns of successes and of trials or failures."""
        label, choice = self.label, self.choice
        found: list[tuple[bool, dict[str, Column]]] = []
        for (column, values), (other, totals) in permutations(counts.items(), 2):
            is_chosen = choice.are_features_named and {column, other} <= set(choice.features)
            # With only 0 and 1, each row is one case.
            if values.max() < 2 or is_chosen:
                continue
            if _are_opposites(column, other):
                return {"successes": column, "failures": other}
            if (values > totals).any() or (values == totals).all():
                continue
            is_named = _is_named(_TRIALS_NAME, other)
            is_constant = other.value_count == 1 and 2 * values.max() >= totals[0]
            if column is label:
                is_varied = column.value_count >= 4 and 2 * column.value_count > self.size
                reaches_total = (values == totals).any()
                is_likely = (is_named or is_constant) and (is_varied or reaches_total)
                is_likely |= is_named and is_constant
                # Among many columns of integers, one is often below another by chance.
                is_likely |= len(counts) <= 4 and (
                    self.label_is_no_class or (is_varied and reaches_total)
                )
            else:
                is_likely = is_named and _is_named(_SUCCESSES_NAME, column) and self.size <= 100
            if is_likely:
                found.append((is_named or is_constant, {"successes": column, "trials": other}))
        return max(found, key=lambda each: each[0])[1] if found else None

    def pair_after_keys(self, counts: Mapping[Column, Floats]) -> dict[str, Column] | None:
        """Return the last two columns, if they hold counts and the others name each group once."""
        keys, pair = self.filled[:-2], self.filled[-2:]
        if not keys or not all(each in counts and each.value_count > 2 for each in pair):
            return None
        if self.choice.are_features_named and set(pair) & set(self.choice.features):
            return None
        is_key_for_label = self.label in keys and not is_named_as_outcome(self.label)
        if is_key_for_label:
            is_grouped = self.is_crossed(keys, self.label, may_have_gaps=False)
        else:
            is_grouped = self.label in pair and self.label_is_no_class
        if not is_grouped:
            return None
        for successes, trials in permutations(pair):
            if (counts[successes] <= counts[trials]).all():
                return {"successes": successes, "trials": trials}
        successes, failures = pair[::-1] if pair[1] is self.label else pair
        return {"successes": successes, "failures": failures}

    @property
    def label_is_no_class(self) -> bool:
        """Whether nearly every row has its own label, and the labels are not simply numbered."""
        count, values = self.label.value_count, self.label.numbers[self.rows]
        is_numbered = count <= MAX_CLASSES and np.ptp(values) == count - 1
        return count >= 5 and 3 * count > 2 * self.size and not is_numbered

    def answer(self, title: str, roles: Mapping[str, Column]) -> Answer:
        options = {role: name_for_options(column, self.columns) for role, column in roles.items()}
        return Answer(title, options)

    def values_of(self, column: Column) -> str:
        return f"{column.title} ({', '.join(column.sample[:3])}, …)"


def _ask_about_proportions(search: _Search, counts: Mapping[Column, Floats]) -> Question | None:
    label = search.label
    shares = shares_of(label, search.rows) if label.is_numeric else None
    if shares is None or len(np.unique(shares[(shares > 0) & (shares < 1)])) < 2:
        return None
    text = f"{search.values_of(label)} looks like proportions."
    totals = [
        each
        for each, values in counts.items()
        if values.min() > 0 and not misfit_shares(shares, values).any()
    ]
    totals.sort(key=lambda column: not _is_named(_TRIALS_NAME, column))
    answers = [
        search.answer(f"Out of {column.title}", {"successes": label, "trials": column})
        for column in totals[:2]
    ]
    if answers:
        text += " Out of how many trials?"
    else:
        advice = "To fit them, add a column with the number of trials (--successes, --trials)"
        answers = [Answer(advice)]
    return Question(CODE, text, (*answers, _denial(label, "Use each value as a class instead")))


def _denial(label: Column, title: str) -> Answer:
    """Return the answer no, which is of no use if the label has too many values to be classes."""
    if label.value_count > MAX_CLASSES:
        return Answer("Otherwise, choose a column of classes as the label (--label)")
    return as_is(title, CODE)


def _ask_about_successes(search: _Search, counts: Mapping[Column, Floats]) -> Question | None:
    roles = search.binomial_columns(counts) or search.pair_after_keys(counts)
    if not roles:
        return None
    successes, other = roles.values()
    text = f"Do {search.values_of(successes)} and {search.values_of(other)} count cases?"
    against = f"{successes.title} against {other.title}"
    answers = [search.answer(f"Yes, {against}", {"successes": successes, "failures": other})]
    if "trials" in roles:
        answers.insert(0, search.answer(f"Yes, {successes.title} out of {other.title}", roles))
        answers = answers[: 1 if _is_named(_TRIALS_NAME, other) or other.value_count == 1 else 2]
    else:
        swapped = {"successes": other, "failures": successes}
        answers.append(search.answer(f"Yes, {other.title} against {successes.title}", swapped))
    return Question(CODE, text, (*answers, _denial(search.label, "No, each row is one case")))


def _ask_about_frequencies(search: _Search) -> Question | None:
    if search.size < 4 or not (count := search.frequency_column()):
        return None
    text = f"Is {search.values_of(count)} the number of cases in each row?"
    yes = search.answer("Yes, it is a count", {"count": count})
    return Question(CODE, text, (yes, as_is("No, each row is one case", CODE)))


def _ask_about_label_values(search: _Search, counts: Mapping[Column, Floats]) -> Question | None:
    label = search.label
    is_meant = search.choice.other_labels is None or _is_named(_SUCCESSES_NAME, label)
    if not (
        is_meant
        and label in counts
        and label.value_count <= MAX_CLASSES
        and search.label_is_no_class
    ):
        return None
    text = f"Nearly every row has its own value of {search.values_of(label)}. Is it a count?"
    advice = Answer("If it is, add a column with the number of trials (--successes, --trials)")
    return Question(CODE, text, (advice, _denial(label, "No, each value is a class")))


def ask_about_counts(
    columns: Sequence[Column], choice: ColumnSelection, rows: Flags
) -> Iterator[Question]:
    """Ask if the table seems to count cases in a way that the options do not say."""
    search = _Search(columns, choice, rows)
    if not choice.label or search.size < 2 or not search.filled:
        return
    searched = columns[-MAX_COLUMNS_SEARCHED:] if search.size <= MAX_GROUPS else []
    counts = {each: values for each in searched if (values := search.counts_in(each)) is not None}
    question = _ask_about_proportions(search, counts)
    if not choice.counts:
        question = (
            question
            or _ask_about_successes(search, counts)
            or _ask_about_frequencies(search)
            or _ask_about_label_values(search, counts)
        )
    elif choice.label in counts and search.label_is_no_class:
        # The count may be the number of trials, which R takes as weights.
        pair = {each: counts[each] for each in choice.roles.values() if each in counts}
        question = _ask_about_successes(search, pair)
    if question:
        yield question
