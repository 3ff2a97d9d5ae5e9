"""The coefficient table and the forest plot, as scenes and as files."""

import csv
import io
import math
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.schema import Category, Schema
from lrviz.figures.coefficient_files import coefficients_csv, coefficients_latex, coefficients_text
from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels.coefficients.table import table_page
from lrviz.scenes.panels.forest import forest_page
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.text.coefficient_rows import ratio_text
from lrviz.scenes.view_state import Unit, ViewState
from lrviz.training.analysis.inference import inference_of
from tests.cases import SIX_X, SIX_Y, dataset_of, six, trained_frame, ward_table, written_out


def exact(dataset, **options):
    return trained_frame(dataset, optimizer="newton", **options)


def page_of(frame, make=table_page, size=(900, 500), is_live=False, **view):
    inputs = replace(PanelInput.of(frame, ViewState(**view)), is_live=is_live)
    return make(inputs, *size, LIGHT)


def texts(page):
    items = page.scene.items.items()
    return {key: as_string(item.lines[0]) for key, item in items if isinstance(item, Label)}


def notes(page):
    return " ".join(text for key, text in texts(page).items() if key.startswith("note"))


def age_oracle():
    cases = written_out(ward_table(features=1))
    return sm.Logit(cases.labels, sm.add_constant(cases.X)).fit(disp=0)


def test_a_row_by_hand():
    shown = texts(page_of(exact(six())))
    # The odds go from 1/2 to 2, and the error is √(1/1 + 1/2 + 1/2 + 1/1).
    cells = [shown[f"term 1 {key}"] for key in ("estimate", "error", "z", "interval", "ratio")]
    assert cells == ["1.3863", "1.7321", "0.80", "−2.01 to 4.78", "4.000"]
    assert shown["term 0 name"] == "Intercept"
    assert "term 0 ratio" not in shown


def test_names_references_and_the_conditions_of_an_interaction():
    page = page_of(exact(ward_table(interactions=((0, 1),))))
    shown = texts(page)
    names = [shown[f"term {index} name"] for index in range(8)]
    assert names[1:4] == ["age", "ward[east]", "ward[north]"]
    assert names[-1] == "age × ward[west]"
    assert shown["term 2 estimate"] == "reference"
    assert [shown[f"term {index} unit"] for index in (1, 5, 7)] == ["per 1 †", "per 1", "per 1 ‡"]
    assert "Only for age at ward = east; ward at age = 0." in notes(page)


@pytest.mark.parametrize(("factor", "unit"), [(1e6, "per 10,000,000"), (1e-6, "per 1e−5")])
def test_the_proposed_unit_gives_a_readable_odds_ratio(factor, unit):
    dataset = ward_table(features=1)
    shown = texts(
        page_of(exact(dataset.with_points(replace(dataset.points, X=dataset.X * factor))))
    )
    assert shown["term 1 unit"] == unit
    assert shown["term 1 ratio"] == f"{math.exp(10 * age_oracle().params[1]):.3f}"


@pytest.mark.parametrize(
    ("logarithm", "text"), [(3e-6, "1.0000030"), (0, "1.000"), (-20, "2.061e−9"), (1e9, "> 1e300")]
)
def test_an_extreme_odds_ratio_keeps_its_meaning(logarithm, text):
    assert ratio_text(logarithm) == text


def test_the_forest_plot_puts_the_interval_of_the_unit_on_a_log_axis():
    items = page_of(
        exact(ward_table(features=1)), forest_page, units=(("age", Unit(10)),)
    ).scene.items
    one, two = items["tick 1"].at[0], items["tick 2"].at[0]
    ends = 2 ** ((items["interval 2"].ends[0, :, 0] - one) / (two - one))
    assert ends == pytest.approx(np.exp(10 * age_oracle().conf_int()[1]), rel=1e-5)


@pytest.mark.parametrize(
    ("dataset", "options", "reason"),
    [
        (six(), {"steps": 1}, "exact fit"),
        (six(), {"l2": 0.1}, "penalty"),
        (dataset_of([0, 1, 2, 3], "aabb"), {}, "separable"),
    ],
)
@pytest.mark.parametrize("make", [table_page, forest_page])
def test_a_sentence_replaces_numbers_that_are_not_valid(dataset, options, reason, make):
    page = page_of(exact(dataset, **options), make)
    assert reason in notes(page)
    assert not [key for key in page.scene.items if "error" in key or "interval" in key]


@pytest.mark.parametrize("make", [table_page, forest_page])
def test_a_redundant_term_is_marked_and_the_others_keep_their_intervals(make):
    page = page_of(exact(dataset_of(SIX_X[:, [0, 0]], SIX_Y)), make)
    assert "not estimable" in notes(page)
    assert [key for key in page.scene.items if "interval" in key]


def test_a_small_panel_pages_through_the_columns_at_full_text_size():
    frame, seen = exact(ward_table()), set()
    small = {"size": (330, 190), "is_live": True}
    for index in range(page_of(frame, **small).column_pages):
        items = page_of(frame, column_page=index, **small).scene.items
        seen |= {key for key in items if key.startswith("head")}
        labels = [item for item in items.values() if isinstance(item, Label)]
        assert {label.size for label in labels} == {LIGHT.small_size}
        assert max(label.at[1] for label in labels) < 190
    assert len(seen) == 7


@pytest.mark.parametrize("make", [table_page, forest_page])
def test_a_figure_of_the_largest_model_says_what_it_leaves_out(make):
    X = np.random.default_rng(0).normal(size=(40, 256))
    frame = trained_frame(LabelledData.of(X, np.arange(40) % 10, tuple("abcdefghij")), 1, l2=0.1)
    page = page_of(frame, make, slot=3, first_row=999)
    assert texts(page)["about"] == "For d against a"
    assert page.rows.stop == page.row_count
    left_out = f"{page.row_count - len(page.rows)} of the {page.row_count} rows; 8 more classes"
    assert left_out in notes(page)
    assert max(map(len, coefficients_text(inference_of(frame)).splitlines())) <= 100


def test_units_are_saved_and_invalid_ones_are_ignored():
    state = ViewState(units=(("age", Unit(10, "years")), ("dose", Unit(2))))
    assert ViewState.from_dict(state.to_dict()).units == state.units
    assert ViewState.from_dict({"units": {"a": 0, "b": "1", "c": math.nan, "d": 2}}).units == (
        ("d", Unit(2)),
    )


def test_the_csv_has_every_digit_and_the_ratio_for_the_unit():
    content = coefficients_csv(inference_of(exact(ward_table(features=1))), {"age": Unit(10)})
    intercept, age = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    oracle = age_oracle()
    keys = "std_error", "odds_ratio", "unit_odds_ratio", "unit_ci_low", "unit_ci_high"
    logs = [oracle.params[1], 10 * oracle.params[1], *10 * oracle.conf_int()[1]]
    assert [float(age[key]) for key in keys] == pytest.approx([oracle.bse[1], *np.exp(logs)])
    assert (intercept["term"], intercept["odds_ratio"]) == ("intercept", "")


def test_names_stay_text_in_files():
    schema = Schema((None, Category(("50%", r"\input{x}", "a&b"))))
    dataset = replace(ward_table(features=2), feature_names=("=1+1", "[w_1"), schema=schema)
    inference = inference_of(exact(dataset))
    assert b",'=1+1," in coefficients_csv(inference, {})
    latex = coefficients_latex(inference, {}).decode()
    for name in (r"{[w\_1[50\%]} &", r"\textbackslash{}input\{x\}", r"a\&b"):
        assert name in latex


def test_the_ends_of_a_narrow_interval_differ():
    successes, failures = np.array([[10**8, 2 * 10**8], [2 * 10**8, 10**8]])
    dataset = LabelledData.of_successes(np.array([[0.0], [1.0]]), successes, failures)
    shown = texts(page_of(exact(dataset)))
    # ln 4 ± 1.96·√(3·10⁻⁸)
    assert shown["term 1 interval"] == "1.38595 to 1.38663"
    assert shown["term 1 ratio interval"] == "3.99864 to 4.00136"
