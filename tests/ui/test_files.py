import numpy as np
import pytest
from PySide6.QtGui import QImage
from scipy import ndimage

import lrviz
from lrviz.scenes.theme import LIGHT, channels
from lrviz.training.settings import Settings
from tests.cases import SIX_X, six


def pixels_in(path):
    image = QImage(str(path)).convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def is_colour(pixels, colour):
    return abs(pixels.astype(int) - channels(colour)).max(axis=2) < 40


def test_opening_a_file_in_mid_run_leaves_nothing_behind(start, tmp_path):
    (tmp_path / "three.csv").write_text("h,w,kind\n1,2,a\n3,4,b\n5,1,c\n")
    user = start("--play", "--speed", "max")
    user.wait(lambda: user.frame.step > 100)
    user.press("Ctrl+O")
    user.answer_file_dialog(tmp_path / "three.csv")
    user.wait(lambda: user.frame.dataset.classes == ("a", "b", "c"))
    user.settle()
    assert not user.workspace.playing
    assert user.frame.last_step == 0
    assert not user.frame.fit.model.parameters.any()
    assert "“kind” from “h” and “w”" in user.hint


def test_a_bad_file_is_named_and_the_work_is_untouched(start, tmp_path):
    (tmp_path / "empty.csv").touch()
    user = start(six())
    user.press("Right", "Ctrl+O")
    user.answer_file_dialog(tmp_path / "empty.csv")
    user.wait(lambda: "It is empty" in user.hint)
    assert (len(user.frame.dataset), user.frame.step) == (6, 1)


def test_exported_weights_predict_what_the_screen_shows(start, tmp_path):
    user = start(six(20, 100))
    user.press(*5 * ["Right"], "Left")
    user.choose("export weights")
    user.answer_file_dialog(tmp_path / "w")
    scores = lrviz.load_model(tmp_path / "w.json").decision_function(SIX_X * 20 + 100)
    assert scores.tolist() == user.items("sigmoid")["points"].positions[:, 0].tolist()


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("shift", [0, 1e9])
def test_picture_has_six_markers_in_two_columns_with_the_line_midway(start, tmp_path, scale, shift):
    user = start(six(1, (shift, 0)), Settings(learning_rate=1))
    user.train_to(200)
    user.choose(f"{scale}x")
    user.choose("export data")
    user.answer_file_dialog(tmp_path / "data.png")

    corner = user.plot.pos() + user.plot.area.topLeft().toPoint()
    top, height = scale * corner.y(), int(scale * user.plot.area.height())
    pixels = pixels_in(tmp_path / "data.png")[top : top + height - 8 * scale]
    columns = []
    for colour in LIGHT.classes[:2]:
        solid = ndimage.binary_erosion(is_colour(pixels, colour), iterations=2 * scale)
        blobs, count = ndimage.label(solid)
        assert count == 3
        columns += [x for _, x in ndimage.center_of_mass(solid, blobs, [1, 2, 3])]
    left, right = min(columns), max(columns)
    assert sorted(columns) == pytest.approx(3 * [left] + 3 * [right], abs=1.5 * scale)
    on_screen = user.pixel((shift + 1, 0)).x() - user.pixel((shift, 0)).x()
    assert right - left == pytest.approx(scale * on_screen, abs=2 * scale)
    line = np.flatnonzero(is_colour(pixels, LIGHT.text).mean(axis=0) > 0.9)
    assert line.mean() == pytest.approx((left + right) / 2, abs=1.5 * scale)


def test_the_window_exports_in_the_chosen_theme_which_is_remembered(start, tmp_path):
    user = start()
    user.choose("dark")
    user.press("Ctrl+E")
    user.answer_file_dialog(tmp_path / "window.png")
    pixels = pixels_in(tmp_path / "window.png")
    assert pixels.shape[1] == 2 * 1440
    assert pixels.mean() < 70
    assert start().window.theme.name == "dark"
