"""Checks that every page of every built-in lesson says only what is true.

Each function in `claims` takes a lesson's pages and yields a dict for each page. It maps a
quotation to whether lrviz's numbers support it, or a whole sentence to PROSE.
"""

import ast
import re
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn.metrics import precision_score, recall_score, roc_auc_score

from lrviz.lessons.answers import NumberAnswer
from lrviz.lessons.catalogue import NAMES, built_in
from lrviz.scenes.text.formulas import LIVE, live_values, typeset
from tests.lessons.claims import choosing, loss, model, practice, training
from tests.lessons.oracle import PROSE, ShownPage, lesson_called, near, pages_of, softplus

CLAIMS = vars(model) | vars(loss) | vars(training) | vars(practice) | vars(choosing)
# The answers that bring other points or another panel, and are not compared with the page before.
NEW_PICTURES = {
    ("softmax", "Optional: two classes give the sigmoid"),
    ("overfitting", "The penalty path"),
}
every_lesson = pytest.mark.parametrize("name", NAMES)


@every_lesson
def test_every_sentence_and_every_symbolic_formula_is_checked_or_marked_as_prose(name):
    pages = pages_of(name)
    claimed = CLAIMS[name.replace("-", "_")](*pages)
    faults = []
    for number, (page, claims) in enumerate(zip(pages, claimed, strict=True), 1):
        caption = page.prepared_page.page.caption
        parts = re.split(r"(?<=[.?”]) (?=[A-Z$])", caption.text)
        symbolic = [formula for formula in caption.formulas if not LIVE.search(formula)]
        whole = " ".join([caption.text, caption.question, *caption.formulas])
        faults += [(number, "false", quote) for quote, holds in claims.items() if not holds]
        prose = [quote for quote, holds in claims.items() if holds is PROSE]
        faults += [(number, "not a whole sentence", each) for each in prose if each not in parts]
        faults += [(number, "not said", quote) for quote in claims if quote not in whole]
        faults += [
            (number, "unchecked", part)
            for part in parts + symbolic
            if not any(quote in part for quote in claims)
        ]
    assert faults == []


@every_lesson
def test_the_arrays_that_claims_use_match_a_hand_calculation(name):
    for page in pages_of(name):
        hand = page.hand
        assert np.allclose(page.Z, hand.Z, rtol=1e-9, atol=1e-9)
        assert near(page.P, hand.P)
        assert (page.predicted == hand.predicted).all()
        if name in NAMES[12:16]:  # Their claims use scikit-learn and statsmodels instead.
            continue
        assert near(page.losses().sum(axis=1), hand.losses().sum(axis=1))
        assert near(page.loss(), hand.loss())
        assert near(page.gradient(), hand.gradient(), 1e-6)


def by_hand(shown, name):
    if name.startswith("run"):
        return by_hand(shown.run(int(name[3])), name[5:])
    page = shown.hand
    row = 0 if page.model == "binary" else page.frame.dataset.slots.index(page.view_state.slot)
    i, settings, W = page.point, page.settings, page.W[row]
    if page.model == "binary":
        true = np.where(page.y, page.p, 1 - page.p)
    else:
        true = (page.P / page.P.sum(axis=1, keepdims=True))[page.Y]
    used = np.arange(len(page.y)) if page.frame.fit.batch is None else page.frame.fit.batch

    def slopes():
        error = (page.P - page.Y)[:, row]
        return 2 * error * page.p * (1 - page.p) if settings.loss == "mse" else error

    def gradient():
        return (slopes() * page.X[:, 0])[used].mean()

    def line():
        return np.polyfit(page.X[:, 0], page.y, 1)

    if found := re.fullmatch(r"(z|p|exp_z|loss)(\d)", name):
        tables = {"z": page.Z, "p": page.P, "exp_z": np.exp(page.Z), "loss": page.losses()}
        column = tables[found[1]][:, int(found[2]) - 1]
        return column.mean() if found[1] == "loss" else column[i]
    return {
        "step": lambda: page.step,
        "points": lambda: len(page.y),
        "rate": lambda: settings.learning_rate,
        "l2": lambda: settings.l2,
        "threshold": lambda: page.view_state.threshold,
        "cut": lambda: logit(page.view_state.threshold),
        "loss": page.loss,
        "log_loss": lambda: -np.log(true[~page.is_held_out]).mean(),
        "likelihood": true.prod,
        "log_likelihood": lambda: np.log(true).sum(),
        "accuracy": lambda: 100 - 100 * page.wrong[~page.is_held_out].mean(),
        "test_accuracy": lambda: 100 - 100 * page.wrong[page.is_held_out].mean(),
        "precision": lambda: 100 * precision_score(page.y, page.predicted),
        "recall": lambda: 100 * recall_score(page.y, page.predicted),
        "auc": lambda: roc_auc_score(page.y, page.z),
        "wrong": page.wrong.sum,
        "nonzero": lambda: np.count_nonzero(page.frame.state.parameters[:, :-1]),
        "odds_ratio1": lambda: np.exp(W[0]),
        "odds_ratio2": lambda: np.exp(W[1]),
        "w1": lambda: W[0],
        "w2": lambda: W[1],
        "b": lambda: W[-1],
        "norm": lambda: np.linalg.norm(W[:-1]),
        "grad_w1": gradient,
        "next_w1": lambda: W[0] - settings.learning_rate * gradient(),
        "line_slope": lambda: line()[0],
        "line_intercept": lambda: line()[1],
        "line": lambda: np.polyval(line(), page.X[i, 0]),
        "x1": lambda: page.X[i, 0],
        "y": lambda: int(page.Y[i, row]),
        "z": lambda: page.Z[i, row],
        "odds": lambda: page.p[i] / (1 - page.p[i]),
        "p": lambda: page.P[i, row],
        "q": lambda: 1 - page.P[i, row],
        "p_true": lambda: true[i],
        "error": lambda: (page.P - page.Y)[i, row],
        "point_loss": lambda: page.losses()[i].sum(),
        "slope": lambda: page.p[i] * (1 - page.p[i]),
        "dl_dp": lambda: slopes()[i] / (page.p[i] * (1 - page.p[i])),
        "dl_dz": lambda: slopes()[i],
        "pull1": lambda: slopes()[i] * page.X[i, 0],
        "pull2": lambda: slopes()[i] * page.X[i, 1],
        "exp_sum": lambda: np.exp(page.Z[i]).sum(),
        "p_sum": lambda: page.P[i].sum(),
    }[name]()


@every_lesson
def test_every_live_value_matches_a_hand_calculation(name):
    for page in pages_of(name):
        caption = page.prepared_page.page.caption
        for value, _ in LIVE.findall(" ".join([caption.text, caption.question, *caption.formulas])):
            assert page[value] == pytest.approx(by_hand(page, value), rel=1e-7, abs=1e-12), value


@every_lesson
def test_every_answer_that_is_a_number_matches_a_hand_calculation(name):
    for asking, page in pairwise(pages_of(name)):
        if isinstance(answer := asking.prepared_page.page.answer, NumberAnswer):
            assert page[answer.value] == pytest.approx(by_hand(page, answer.value), abs=1e-9)


def test_the_model_decides_which_choice_is_right_as_a_hand_calculation_would():
    def holds(condition, before, after):
        def value(match):
            page = before if match[1] else after
            return repr(float(by_hand(page, match[2])))

        return eval(re.sub(r"(before\.)?([a-z][\w.]*)", value, condition) or "True")

    checked = 0
    for lesson in map(lesson_called, NAMES):
        for index, page in enumerate(lesson.lesson.pages):
            if conditions := getattr(page.answer, "conditions", ()):
                pages = [*map(ShownPage, lesson.prepared_pages[index : index + 2])]
                right = [holds(each, *pages) for each in conditions].index(True)
                assert lesson.recap(index + 1, right).result.startswith("✓")
                checked += 1
    assert checked >= 14


AS_PYTHON = {
    r"\\frac\{([^{}]*)\}\{([^{}]*)\}": r"(\1)/(\2)",
    r"\\ln\\, ([\d.]+)": r"ln(\1)",
    r"\\text\{softplus\}": "softplus",
    r"\\sigma": "sigmoid",
    r"\\times|×": "*",
    r"\^\{([^}]*)\}": r"**(\1)",
    r"\\,|(?<=\d),(?=\d{3})": "",
    "−": "-",
}


def evaluate(side):
    """Evaluate one side of an equation, or return None if it has symbols."""
    for pattern, replacement in AS_PYTHON.items():
        side = re.sub(pattern, replacement, side)
    try:
        code = compile(ast.parse(side.strip(), mode="eval"), "formula", "eval")
        return float(eval(code, {"ln": np.log, "softplus": softplus, "sigmoid": expit}))
    except (SyntaxError, NameError, TypeError):
        return None


def test_the_arithmetic_in_formulas_is_right_for_the_digits_shown():
    checked = 0
    for page in (page for name in NAMES for page in pages_of(name)):
        for source in page.prepared_page.page.caption.formulas:
            values = iter(live_values(source, page.prepared_page.values))
            written = LIVE.sub(lambda _, values=values: next(values), source)
            for equation in re.split(r"\\ \\ ", written):
                sides = [side for side in equation.split("=") if evaluate(side) is not None]
                if len(sides) > 1:
                    places = len(sides[-1].strip().partition(".")[2])
                    results = [evaluate(side) for side in sides]
                    assert np.ptp(results) <= 1.01 * 10.0**-places, written
                    checked += 1
    assert checked >= 20


@every_lesson
def test_a_lesson_has_the_expected_structure(name):
    pages = built_in(name).pages
    assert 4 <= len(pages) <= 9
    assert all(page.title and page.caption.text for page in pages)
    assert all(page.derivation or page.commands for page in pages)
    assert any(page.caption.question for page in pages)
    assert all(bool(page.caption.question) == bool(page.answer) for page in pages)


def shown_length(text):
    """Count about as many characters as are shown, with one for each symbol."""
    text = re.sub(r"\\(mathbf|text|hat )|[${}^_]", "", LIVE.sub("0.00", text))
    return len(re.sub(r"\\[a-z]+", "x", text))


@every_lesson
def test_every_page_fits_a_small_projector(name):
    for prepared in lesson_called(name).prepared_pages:
        page, caption = prepared.page, prepared.page.caption
        formulas = [typeset(source, prepared.values).template for source in caption.formulas]
        assert shown_length(caption.text) <= (170 if formulas else 230), page.title
        assert shown_length(caption.question) <= 110, page.title
        assert max(len(formulas), len(page.panels)) <= 2, page.title
        assert all(each.width < 14 for each in formulas), page.title
        assert sum(each.ascent + each.descent for each in formulas) < 3.3, page.title


@every_lesson
def test_the_data_panel_stays_put_from_a_question_to_its_answer(name):
    for asking, page in pairwise(lesson_called(name).prepared_pages):
        panels = asking.page.panels, page.page.panels
        features = {each.frame.dataset.feature_count for each in (asking, page)}
        is_same_plot = {each[0] for each in panels} == {"data"} and len(features) == 1
        if asking.page.answer and is_same_plot and (name, page.page.title) not in NEW_PICTURES:
            assert len(panels[0]) == len(panels[1]), page.page.title
            assert asking.view_state.camera.box == page.view_state.camera.box, page.page.title
