"""What Jupyter shows, in a real kernel."""

import pickle
from pathlib import Path

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
from nbclient import NotebookClient
from playwright.sync_api import expect

import lrviz
from tests.web.test_runs import HOSTILE

ROOT = Path(__file__).parents[2]
HOURS, PASSED = np.arange(1.0, 7), [0, 0, 1, 0, 1, 1]
# On Windows, the kernel's client warns of its own event loop.
pytestmark = pytest.mark.filterwarnings("ignore:Proactor event loop")


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """The outputs of the example notebook, by the last line of their cell."""
    notebook = nbformat.read(ROOT / "docs" / "notebook.ipynb", as_version=4)
    folder = {"metadata": {"path": str(tmp_path_factory.mktemp("notebook"))}}
    NotebookClient(notebook, timeout=200, resources=folder).execute()
    cells = (cell for cell in notebook.cells if cell.cell_type == "code" and cell.outputs)
    return {cell.source.splitlines()[-1]: cell.outputs[-1].data for cell in cells}


def test_the_example_notebook_shows_data_a_run_a_model_and_a_figure(outputs, visit, tmp_path):
    assert "12 points. Classes: fail (6), pass (6)" in outputs["data"]["text/html"]
    assert "image/png;base64" in outputs["data"]["text/html"]
    assert "odds ratio" in outputs["run.model"]["text/html"]
    assert "image/png" in outputs['lrviz.figure(run, "roc", size=(700, 400))']
    (tmp_path / "cell.html").write_text(
        "<meta charset=utf-8>" + outputs["run"]["text/html"], "utf-8"
    )
    frame = visit(tmp_path / "cell.html").frame_locator("iframe")
    frame.get_by_role("button", name="Play").click()
    expect(frame.get_by_role("button", name="Pause")).to_be_visible()


def test_a_model_shows_its_equation_and_the_standard_errors_of_statsmodels():
    data = lrviz.Dataset(HOURS, PASSED, feature_names=["hours"])
    shown = lrviz.train(data, optimizer="newton").model._repr_html_()
    fit = sm.Logit(PASSED, sm.add_constant(HOURS)).fit(disp=0)
    assert f"z = −{-fit.params[0]:.5g} + {fit.params[1]:.5g} × hours" in shown
    assert f"<td>{fit.bse[1]:.4f}</td>" in shown


@pytest.mark.parametrize(
    ("scale", "standardize", "says"), [(1000, None, True), (1, None, False), (1000, True, False)]
)
def test_a_run_says_when_lrviz_standardised_by_itself(scale, standardize, says):
    run = lrviz.train(lrviz.Dataset(scale * HOURS, PASSED), steps=1, standardize=standardize)
    assert ("standardised the features by itself" in run._repr_html_()) == says
    assert ("standardised" in run.model._repr_html_()) == run.standardized


@pytest.mark.parametrize("classes", [2, 3])
def test_names_stay_text_and_a_model_without_its_data_shows_its_weights(classes):
    labels = np.array([HOSTILE, "b", "c"])[np.arange(6) % classes]
    data = lrviz.Dataset(HOURS, labels, feature_names=[HOSTILE])
    model = lrviz.train(data, steps=2).model
    copy = pickle.loads(pickle.dumps(model))
    assert b"TrainingRun" not in pickle.dumps(model)
    assert f"{abs(model.bias[0]):.5g}</td>" in copy._repr_html_()
    for shown in (data, model, copy):
        assert "&lt;img src=x" in shown._repr_html_()
        assert "<img src=x" not in shown._repr_html_()


def test_a_right_to_left_name_is_isolated_from_the_numbers_of_the_equation():
    data = lrviz.Dataset(HOURS, PASSED, feature_names=["ساعات"])
    assert "× \u2068ساعات\u2069" in lrviz.train(data, steps=1).model._repr_html_()


def test_a_notebook_without_html_still_has_the_plots_and_the_coefficient_table(outputs):
    assert "image/png" in outputs["data"].keys() & outputs["run"].keys()
    assert "odds ratio" in outputs["run.model"]["text/plain"]


def test_a_run_shows_its_image_only_where_the_player_has_been_removed(outputs, browser):
    page = browser.new_page()
    page.set_content(outputs["run"]["text/html"])
    expect(page.get_by_alt_text("A plot of the fit")).to_be_hidden()
    page.locator("iframe").evaluate("frame => frame.remove()")
    expect(page.get_by_alt_text("A plot of the fit")).to_be_visible()
    page.close()
