import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import av
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import lrviz
from lrviz import exports
from lrviz.cli.main import main
from lrviz.scenes.camera import Camera
from lrviz.scenes.drawing.theme import LIGHT, channels
from lrviz.scenes.drawing.viewport import Viewport
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import take_frame
from lrviz.training.history.experiment import Experiment
from lrviz.training.history.sampling import steps_shown
from lrviz.training.settings import Settings
from tests.cases import AWKWARD_NAMES, FIXTURES, IMAGE_PANELS, SIX_X, SIX_Y, blobs, pixels_in, six

SVG = "{http://www.w3.org/2000/svg}"
DOCUMENT = str(FIXTURES / "document-v1.lrviz")


def six_converged(shift=0):
    return lrviz.train(lrviz.Dataset(SIX_X + np.array([shift, 0]), SIX_Y), optimizer="newton")


def is_colour(pixels, colour):
    return abs(pixels.astype(int) - channels(colour)).max(axis=2) < 40


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("shift", [0, 1e9])
def test_png_has_six_markers_in_two_columns_with_the_line_midway(tmp_path, scale, shift):
    six_converged(shift).export(tmp_path / "six.png", size=(803 * scale, 501 * scale))
    pixels = pixels_in(tmp_path / "six.png")
    assert pixels.shape[:2] == (501 * scale, 803 * scale)
    pixels, columns = pixels[75 * scale : 430 * scale, : 660 * scale], []
    for colour in LIGHT.classes[:2]:
        solid = ndimage.binary_erosion(is_colour(pixels, colour), iterations=2 * scale)
        spots, count = ndimage.label(solid)
        assert count == 3
        columns += [x for _, x in ndimage.center_of_mass(solid, spots, [1, 2, 3])]
    left, right = min(columns), max(columns)
    assert sorted(columns) == pytest.approx(3 * [left] + 3 * [right], abs=1.5 * scale)
    line = np.flatnonzero(is_colour(pixels, LIGHT.text).mean(axis=0) > 0.9)
    assert line.mean() == pytest.approx((left + right) / 2, abs=1.5 * scale)


@pytest.mark.parametrize("shift", [0, 1e9])
def test_svg_has_the_same_as_vectors(tmp_path, shift):
    six_converged(shift).export(tmp_path / "six.svg")
    root = ElementTree.parse(tmp_path / "six.svg")

    def centre_x(path):
        xs = np.array(path.get("d").translate(str.maketrans("", "", "MLz")).split(), float)[::2]
        return (xs.min() + xs.max()) / 2

    markers = sorted(map(centre_x, root.find(f".//{SVG}g[@id='data-points']").iter(f"{SVG}path")))
    assert markers == pytest.approx(3 * markers[:1] + 3 * markers[-1:], abs=0.01)
    line = centre_x(root.find(f".//{SVG}g[@id='data-boundary']/{SVG}path"))
    assert line == pytest.approx(np.mean(markers), abs=0.5)
    assert root.find(f".//{SVG}image") is None


@pytest.mark.parametrize("panel", sorted({*exports.PANELS} - IMAGE_PANELS))
def test_every_panel_is_vector_and_names_stay_text(tmp_path, panel):
    X, y = blobs(6)
    data = lrviz.Dataset(X, [AWKWARD_NAMES[k] for k in y], feature_names=["$a$\x07", "<i>\\b"])
    run = lrviz.train(data, optimizer="sgd", steps=300)
    for suffix in ("svg", "pdf"):
        run.export(tmp_path / f"f.{suffix}", panel)
    assert b"/Image" not in (tmp_path / "f.pdf").read_bytes().replace(
        b"/ImageB /ImageC /ImageI", b""
    )
    texts = [each.text for each in ElementTree.parse(tmp_path / "f.svg").iter(f"{SVG}text")]
    if panel == "loss":
        assert {"step", "loss J", "training points", "each step's points"} <= set(texts)
    elif panel in (
        "step",
        "shares",
        "coefficients",
        "forest",
        "landscape",
        "predict",
        "calibration",
        "loss-surface",
        "neuron",
        "code",
        "path",
    ):
        assert any(name in text for name in AWKWARD_NAMES for text in texts)
    else:
        assert set(AWKWARD_NAMES) <= set(texts)
    if panel in ("data", "all"):
        assert "<i>\\b" in texts


def test_a_character_that_no_font_has_is_reported(tmp_path):
    run = lrviz.train(
        lrviz.Dataset([0, 1], ["a", "\U00012031\U000130b8\U0001d2e5\U00016fe1"]), steps=1
    )
    with pytest.warns(UserWarning, match="No installed font"):
        run.export(tmp_path / "f.png")


def test_many_points_are_one_picture_inside_a_vector_file(tmp_path):
    lrviz.train(lrviz.Dataset(*blobs(3, 20_000)), steps=3).export(tmp_path / "f.svg")
    root = ElementTree.parse(tmp_path / "f.svg")
    assert len(root.findall(f".//{SVG}image")) == 1
    assert root.find(f".//{SVG}g[@id='data-edges']") is not None


def test_figure_is_an_ordinary_one_in_the_users_units():
    data = lrviz.Dataset(SIX_X * 20 + 100, SIX_Y, feature_names=["height", "mass"])
    (axes,) = lrviz.figure(lrviz.train(data, steps=9), step=4).axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("height", "mass")
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["0", "1", "boundary"]
    assert axes.collections[-1].get_offsets().tolist() == data.X.tolist()


@pytest.mark.parametrize("size", [(100, 100), (100, 2000), (3000, 100)])
def test_odd_sizes_and_diverged_runs_still_draw(tmp_path, size):
    with pytest.warns(UserWarning, match="Diverged"):
        run = lrviz.train(lrviz.Dataset(*blobs(10)), learning_rate=0.3, l2=10, steps=5000)
    run.export(tmp_path / "f.png", "all", size=size)
    assert pixels_in(tmp_path / "f.png").shape[1::-1] == size


def test_gif_shows_each_step_on_an_exact_background(tmp_path):
    run = lrviz.train(lrviz.Dataset(*blobs(2)), steps=5, init=[-1, 2, 0], learning_rate=2)
    run.export(tmp_path / "f.gif")
    with Image.open(tmp_path / "f.gif") as animation:
        assert (animation.size, animation.n_frames) == ((800, 450), 6)
        animation.seek(2)
        third = np.asarray(animation.convert("RGB")).astype(int)
    assert third[0, 0].tolist() == [255, 255, 255]
    differences = []
    for step in range(6):
        run.export(tmp_path / "still.png", step=step, size=(800, 450))
        differences.append(abs(third - pixels_in(tmp_path / "still.png")).mean())
    assert np.argmin(differences) == 2
    assert min(differences) < 3


def test_mp4_of_an_odd_size_plays_and_needs_its_extra(tmp_path, monkeypatch):
    six_converged().export(tmp_path / "f.mp4", size=(321, 201))
    with av.open(tmp_path / "f.mp4") as animation:
        assert {(frame.width, frame.height) for frame in animation.decode(video=0)} == {(322, 202)}
    with av.open(tmp_path / "f.mp4") as animation:
        frame, codec = list(animation.decode(video=0))[-1], animation.streams.video[0].codec_context
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 1)  # BT.709
    six_converged().export(tmp_path / "f.png", size=(321, 201))
    still, decoded = pixels_in(tmp_path / "f.png"), frame.to_ndarray(format="rgb24")[:201, :321]
    is_tinted = np.ptp(still, axis=2) > 20
    assert abs((decoded.astype(int) - still)[is_tinted].mean(axis=0)).max() < 3
    monkeypatch.setattr(exports, "find_spec", lambda name: None)
    with pytest.raises(lrviz.LrvizError, match=r"\[mp4\]"):
        six_converged().export(tmp_path / "f.mp4")


@pytest.mark.parametrize("last", [99, 100, 101, 10**7])
def test_a_long_run_gives_a_hundred_distinct_frames(last):
    steps = steps_shown(last, 100)
    assert (len(set(steps)), steps[0], steps[-1], sorted(steps)) == (100, 0, last, steps)


def test_the_command_needs_no_display_and_loads_no_qt(tmp_path):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [sys.executable, "-X", "importtime", "-m", "lrviz", "export", DOCUMENT, "-o", "f.pdf"]
    done = subprocess.run(command, cwd=tmp_path, env=bare, capture_output=True, text=True)
    assert (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")
    assert "PySide6" not in done.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("-o f.jpg", "must end in .png"),
        ("-o nowhere/f.png", "no folder"),
        ("-o f.png --step 7", "from 0 to 6"),
        ("-o f.png --run 2", "from 1 to 1"),
        ("-o f.png --size 99999x600", "10,000"),
        ("-o f.csv --panel sigmoid", "as CSV"),
    ],
)
def test_errors_are_one_line_and_write_nothing(tmp_path, monkeypatch, capsys, flags, cause):
    monkeypatch.chdir(tmp_path)
    assert main(["export", DOCUMENT, *flags.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def test_plots_side_by_side_use_the_whole_figure_after_a_zoom():
    runs = Experiment.start(six(), [Settings(), Settings(optimizer="sgd")]).runs
    camera = Camera(Viewport(-1, 1, -1, 1), equal_aspect=True, is_user_set=True)
    options = exports.ExportOptions(view_state=ViewState(camera, side_by_side=True))
    (axes,) = exports.figure_of(take_frame(*runs), options).axes
    assert axes.get_position().width > 0.8


def svg_words(run, path, *arguments, **options):
    run.export(path, *arguments, **options)
    return " ".join(each.text for each in ElementTree.parse(path).iter(f"{SVG}text"))


@pytest.mark.parametrize("panel", ["data", "landscape", "surface", "loss-surface", "roc", "all"])
def test_a_plain_figure_has_its_title_and_no_step_rings_or_notes(tmp_path, panel):
    X, y = blobs(2)
    run, path = lrviz.train(lrviz.Dataset(50 * X, y), l2=0.1, steps=95), tmp_path / "f.svg"
    assert "step 95" in svg_words(run, path, panel)
    words = svg_words(run, path, panel, title="<b>$5 & $6", plain=True)
    assert "<b>$5 & $6" in words
    assert not re.search("step 95|standardised|L2|misclassified", words + path.read_text("utf-8"))


def test_the_loss_axis_of_a_figure_ends_with_the_run():
    run = lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), steps=5)
    assert lrviz.figure(run, "loss").axes[0].get_xlim()[1] == pytest.approx(5, rel=0.05)


def test_tables_use_the_names_of_the_features(tmp_path):
    run = lrviz.train(lrviz.Dataset(SIX_X, SIX_Y, feature_names=["Age", "Dose"]), steps=5)
    for panel in ("classes", "step", "coefficients"):
        assert {"age", "intercept"} <= set(
            svg_words(run, tmp_path / "f.svg", panel).lower().split()
        )


@pytest.mark.parametrize("panel", ["surface", "loss-surface"])
def test_a_3d_view_is_animated(tmp_path, panel):
    lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), steps=3).export(
        tmp_path / "a.gif", panel, size=(320, 240)
    )
    with Image.open(tmp_path / "a.gif") as image:
        assert image.n_frames == 4


def test_only_pictures_take_a_title(tmp_path):
    with pytest.raises(lrviz.LrvizError, match="Only a figure"):
        six_converged().export(tmp_path / "w.json", title="Weights")
