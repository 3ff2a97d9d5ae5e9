"""A panel that has nothing to show is an error, not a picture of a sentence."""

import pytest

import lrviz
from lrviz.cli.main import main
from lrviz.core.data.dataset import LabelledData
from lrviz.exports import PICTURES, ExportOptions, render
from lrviz.scenes.panels import PANELS
from lrviz.scenes.view_state import ViewState
from lrviz.training.history.experiment import Experiment
from lrviz.training.settings import Settings
from tests.cases import SIX_X, SIX_Y, six


@pytest.fixture(scope="module")
def one_feature():
    return lrviz.train(lrviz.Dataset(SIX_X[:, :1], SIX_Y), steps=3)


@pytest.mark.parametrize("suffix", PICTURES)
@pytest.mark.parametrize("panel", ["surface", "images", "mistakes", "pad"])
def test_no_format_has_a_panel_that_does_not_apply(one_feature, tmp_path, panel, suffix):
    with pytest.raises(lrviz.LrvizError, match=r"two numeric features|data are images"):
        one_feature.export(tmp_path / f"f{suffix}", panel)
    assert not any(tmp_path.iterdir())


def test_the_command_line_and_python_say_why(one_feature, tmp_path, capsys):
    one_feature.save(document := tmp_path / "run.lrviz")
    assert main(["export", str(document), "--panel", "surface", "-o", str(tmp_path / "f.png")]) == 1
    assert "needs two numeric features" in capsys.readouterr().err
    with pytest.raises(lrviz.LrvizError, match="needs two numeric features"):
        lrviz.figure(one_feature, "surface")


@pytest.mark.parametrize("panel", sorted({*PANELS} - {"data", "sigmoid"}))
def test_a_panel_of_the_model_needs_a_model(panel):
    with pytest.raises(lrviz.LrvizError, match="cannot be exported"):
        render(Experiment.start(LabelledData.blank(), [Settings()]), ExportOptions(panel), ".png")


def test_a_plot_of_the_sigmoid_panel_may_not_apply():
    options = ExportOptions("sigmoid", view_state=ViewState(sigmoid_mode="log-odds by x"))
    with pytest.raises(lrviz.LrvizError, match="one numeric feature"):
        render(Experiment.start(six(), [Settings()]), options, ".svg")
