"""Questions about which columns say what happened: the label, and counts that are not used."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from lrviz.core.arrays import Flags
from lrviz.core.errors import MAX_CLASSES
from lrviz.io.tables.column_selection import ColumnSelection
from lrviz.io.tables.columns import Column, listed
from lrviz.io.tables.guessing import is_named_as_outcome
from lrviz.io.tables.questions.count_search import CountSearch, is_named_as_trials
from lrviz.io.tables.questions.question import Answer, Question, as_is, name_for_options
from lrviz.io.tables.rows import misfit_shares, shares_of

CODE = "counts-unused"
OTHER_LABELS_NAMED = 3
_NEEDS_TRIALS = "add a column with the number of trials (--successes, --trials)"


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


def _with_values(column: Column) -> str:
    return f"{column.title} ({', '.join(column.sample[:3])}{', …' * (column.size > 3)})"


def _using(title: str, roles: Mapping[str, Column], columns: Sequence[Column]) -> Answer:
    return Answer(title, {role: name_for_options(each, columns) for role, each in roles.items()})


def _denial(label: Column, title: str = "No, each row is one case") -> Answer:
    """Return the answer no, which is of no use if the label has too many values to be classes."""
    if label.value_count > MAX_CLASSES:
        return Answer("Otherwise, choose a column of classes as the label (--label)")
    return as_is(title, CODE)


def _ask_about_proportions(search: CountSearch, columns: Sequence[Column]) -> Question | None:
    label = search.label
    denial = _denial(label, "Use each value as a class instead")
    if label.value_count > 2 and all(re.fullmatch(r"\d+ ?/ ?\d+", text) for text in label.sample):
        advice = Answer("To fit them, put the two numbers in two columns (--successes, --trials)")
        return Question(
            CODE, f"{_with_values(label)} looks like successes out of trials.", (advice, denial)
        )
    shares = shares_of(label, search.rows) if label.is_numeric else None
    if shares is None or len(np.unique(shares[(shares > 0) & (shares < 1)])) < 2:
        return None
    totals = [
        column
        for column, values in search.counts.items()
        if column is not label and values.min() > 0 and not misfit_shares(shares, values).any()
    ]
    answers = [
        _using(f"Out of {column.title}", {"successes": label, "trials": column}, columns)
        for column in list(filter(is_named_as_trials, totals)) or totals[-2:]
    ]
    text = f"{_with_values(label)} looks like proportions." + " Out of how many trials?" * bool(
        answers
    )
    return Question(CODE, text, (*(answers or [Answer(f"To fit them, {_NEEDS_TRIALS}")]), denial))


def _ask_about_pair(
    search: CountSearch, roles: Mapping[str, Column], columns: Sequence[Column]
) -> Question:
    first, second = roles.values()
    readings = [{"successes": first, "failures": second}, {"successes": second, "failures": first}]
    if "trials" in roles:
        is_certain = is_named_as_trials(second) or second.value_count == 1
        readings = [dict(roles), *([] if is_certain else readings)]
    answers = []
    for reading in readings:
        (successes, other), relation = (
            reading.values(),
            "out of" if "trials" in reading else "against",
        )
        answers.append(
            _using(f"Predict {successes.title} {relation} {other.title}", reading, columns)
        )
    text = f"Are {_with_values(first)} and {_with_values(second)} numbers of cases?"
    return Question(CODE, text, (*answers, _denial(search.label)))


def _ask_about_frequencies(
    search: CountSearch, count: Column, columns: Sequence[Column]
) -> Question:
    text = f"Is {_with_values(count)} the number of cases in each row?"
    answers = [_using("Yes, it is a count", {"count": count}, columns)]
    if search.choice.other_labels is not None and not any(
        map(is_named_as_outcome, search.filled[:-1])
    ):
        answers.append(Answer(f"If it counts only the successes, {_NEEDS_TRIALS}"))
    return Question(CODE, text, (*answers, as_is("No, each row is one case", CODE)))


def _ask_about_shape(search: CountSearch, columns: Sequence[Column]) -> Question | None:
    label, block = search.label, search.after_keys()
    in_block = search.pair_in(block)
    # Two columns that add up to a third are surer than any name.
    if roles := (len(block) > 2 and in_block) or search.named_pair() or in_block:
        return _ask_about_pair(search, roles, columns)
    if count := search.frequency_column():
        return _ask_about_frequencies(search, count, columns)
    if len(block) > 2 and label not in block:
        text = f"Do {listed(block, 4)} count the cases of several classes?"
        advice = Answer("If so, give each count its own row, beside its class (--label, --count)")
        return Question(CODE, text, (advice, _denial(label)))
    is_meant = search.choice.other_labels is None or is_named_as_outcome(label)
    if is_meant and label.value_count <= MAX_CLASSES and search.label_seldom_repeats():
        text = f"Nearly every row has its own value of {_with_values(label)}. Is it a count?"
        advice = Answer(f"If it is, {_NEEDS_TRIALS}")
        return Question(CODE, text, (advice, _denial(label, "No, each value is a class")))
    return None


def ask_about_counts(
    columns: Sequence[Column], choice: ColumnSelection, rows: Flags
) -> Iterator[Question]:
    """Ask if the table seems to count cases in a way that the options do not say."""
    if not choice.label or np.count_nonzero(rows) < 2:
        return
    search = CountSearch(columns, choice, rows)
    question = _ask_about_proportions(search, columns)
    if not choice.counts and search.filled:
        question = question or _ask_about_shape(search, columns)
    elif choice.counts and not question and search.label_seldom_repeats():
        # The count may be the number of trials, which R takes as weights.
        roles = search.named_pair()
        if roles == {"successes": choice.label, "trials": choice.counts["count"]}:
            question = _ask_about_pair(search, roles, columns)
    if question:
        yield question
