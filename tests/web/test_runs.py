"""A run's web page, in a real browser."""

import io
import json
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import lrviz
from lrviz.cli.main import main
from lrviz.io.samples import SAMPLES
from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import DARK, LIGHT, channels
from lrviz.scenes.panels import PANELS
from lrviz.web.plots import WebPlot
from tests.cases import SIX_X, SIX_Y, logistic_classes
from tests.web.browser import PHONE

HOSTILE = "</script><img src=x onerror=alert(1)>$title & <b>"


def pixels(page, panel):
    address = page.locator(f"[data-panel={panel}] .scroller canvas").evaluate("c => c.toDataURL()")
    return np.asarray(Image.open(io.BytesIO(b64decode(address.partition(",")[2]))))


def count_of(colour, picture):
    return (picture == (*channels(colour), 255)).all(axis=2).sum()


def described(page, panel):
    return page.locator(f"[data-panel={panel}]").get_by_role("img").get_attribute("aria-label")


@pytest.fixture(scope="module")
def run():
    return lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), steps=12)


@pytest.fixture(scope="module")
def exported(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "run.html"
    run.export(path)
    return path


def test_space_plays_from_the_start_to_the_end_and_pauses(visit, exported):
    page = visit(exported)
    status, last = page.locator("#status"), pixels(page, "data")
    expect(status).to_contain_text("Step 12 ")
    page.keyboard.press("Space")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    assert not np.array_equal(pixels(page, "data"), last)
    page.keyboard.press("Space")
    expect(status).to_contain_text("Step 12 ", timeout=30_000)
    assert np.array_equal(pixels(page, "data"), last)


def test_each_step_of_the_timeline_has_the_loss_of_that_step(visit, exported, run):
    page = visit(exported)
    page.get_by_label("Timeline").fill("4")
    assert f"step 4 is {run.loss_at(4):.4f}" in described(page, "loss")
    page.locator("h1").click()
    page.keyboard.press("ArrowRight")
    assert f"step 5 is {run.loss_at(5):.4f}" in described(page, "loss")
    assert page.locator("#notes").is_hidden()


def test_points_and_the_boundary_are_drawn_where_the_model_puts_them(visit, tmp_path):
    data = lrviz.Dataset([-3, -2, 2, 5], [0, 0, 1, 1])
    lrviz.train(data, init=[1, -1], steps=0).export(tmp_path / "a.html", "data")
    picture = pixels(visit(tmp_path / "a.html"), "data")

    def columns(colour, rows=slice(None)):
        return np.flatnonzero((picture[rows] == (*channels(colour), 255)).all(axis=2).any(axis=0))

    left, right = (part.mean() for part in np.array_split(columns(LIGHT.classes[0]), 2))
    height = len(picture)
    boundary = columns(LIGHT.text, slice(height // 4, height // 4 + 1))
    assert -3 + (boundary.mean() - left) / (right - left) == pytest.approx(1, abs=0.1)


def test_the_theme_follows_the_reader_and_can_be_changed(visit, exported):
    page = visit(exported, color_scheme="dark", viewport=PHONE)
    assert count_of(DARK.classes[1], pixels(page, "data")) > 50
    page.get_by_role("button", name="Light").click()
    picture = pixels(page, "data")
    assert count_of(LIGHT.classes[1], picture) > 50 > count_of(DARK.classes[1], picture)


@pytest.mark.parametrize("panel", PANELS)
def test_every_kind_of_panel_is_drawn_and_described(visit, tmp_path, panel):
    sample = SAMPLES["digits" if panel in ("images", "mistakes", "pad") else "overlapping"].load()
    document = tmp_path / "a.lrviz"
    name = "digits" if sample.schema.image_shape else "overlapping"
    assert main(["train", "--sample", name, "--steps", "2", "--save", str(document)]) == 0
    command = ["export", str(document), "-o", str(tmp_path / "a.html"), "--panel", panel]
    if panel == "pad":
        assert main(command) == 1  # There is no drawing, and a reader cannot make one.
        saved = json.loads(document.read_text("utf-8"))
        saved["view"] = {"drawing": [[[0.5, 0.1], [0.5, 0.9]]]}
        document.write_text(json.dumps(saved), "utf-8")
    assert main(command) == 0
    page = visit(tmp_path / "a.html", viewport=PHONE)
    below_heading = pixels(page, panel)[30:]
    assert (below_heading != below_heading[0, 0]).any(axis=2).mean() > 0.02
    assert len(described(page, panel)) > len(PANELS[panel].title) + 20
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_names_and_titles_stay_text(visit, tmp_path):
    data = lrviz.Dataset(SIX_X, np.array([HOSTILE, "z"])[SIX_Y], feature_names=[HOSTILE, "b"])
    lrviz.train(data, steps=1).export(tmp_path / "a.html", title=HOSTILE)
    page = visit(tmp_path / "a.html")
    assert page.title() == page.locator("h1").inner_text() == HOSTILE
    assert HOSTILE in page.locator("figcaption").first.inner_text()
    assert page.locator("img").count() == 0


def test_the_page_says_what_was_sampled_and_standardised(visit, tmp_path):
    X = np.random.default_rng(0).normal(size=(5000, 2))
    run = lrviz.train(lrviz.Dataset(1000 * X, X[:, 0] > X[:, 1] ** 2), steps=20)
    run.export(tmp_path / "a.html", frames=3)
    notes = visit(tmp_path / "a.html").locator("#notes").inner_text()
    for words in ("3 of 21 steps", "sample of the 5,000 points", "standardised"):
        assert words in notes


def test_the_same_run_gives_the_same_file_and_a_size_is_refused(run, exported, tmp_path):
    run.export(tmp_path / "a.html")
    assert (tmp_path / "a.html").read_bytes() == exported.read_bytes()
    with pytest.raises(lrviz.LrvizError, match="fits itself to the screen"):
        run.export(tmp_path / "a.html", size=(800, 600))


@pytest.mark.filterwarnings("ignore:.*no finite optimum")
def test_the_page_warns_of_separable_classes_and_fits_a_small_projector(visit, tmp_path):
    run = lrviz.train(lrviz.Dataset([1, 2, 3, 4], list("aabb")), optimizer="newton")
    run.export(tmp_path / "a.html", frames=2)
    page = visit(tmp_path / "a.html", viewport={"width": 1024, "height": 768})
    assert run.warnings[0]["message"] in page.locator("#notes").inner_text()
    assert page.evaluate("document.documentElement.scrollHeight") == 768
    assert page.locator(".scrolls").count() == 0


def test_the_controls_are_in_the_chosen_language(visit, tmp_path):
    run = lrviz.train(lrviz.Dataset(SIX_X, SIX_Y), steps=3)
    run.export(tmp_path / "run.html", title="{{Check}}", language="de")
    page = visit(tmp_path / "run.html")
    expect(page.locator("html")).to_have_attribute("lang", "de")
    expect(page.locator("#play")).to_have_text("Abspielen")
    expect(page.locator("#status")).to_contain_text("Schritt 3")
    assert page.title() == "{{Check}}"


@pytest.mark.parametrize("panel", ["coefficients", "forest"])
@pytest.mark.parametrize(("classes", "features"), [(4, 30), (2, 230)])
def test_a_table_has_every_row_of_every_class(monkeypatch, tmp_path, panel, classes, features):
    names, scene = [], WebPlot.scene

    def noting(plot, inputs, theme):
        shown = scene(plot, inputs, theme)
        if plot.size[0] == 800 and theme is DARK:
            labels = (item for item in shown.items.values() if isinstance(item, Label))
            names.extend(as_string(label.lines[0]) for label in labels)
        return shown

    monkeypatch.setattr(WebPlot, "scene", noting)
    data = lrviz.Dataset(
        *logistic_classes(300, features, classes), None, map("f{}".format, range(features))
    )
    lrviz.train(data, l2=1).export(tmp_path / "a.html", panel)
    for name in data.feature_names:
        assert names.count(name) >= (1 if classes == 2 else classes - 1)
