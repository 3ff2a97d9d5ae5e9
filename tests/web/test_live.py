"""Live pages in real browsers, by real clicks, taps and keys."""

import json
import os
import re
from base64 import b64encode

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import lrviz
from lrviz.cli.main import main
from lrviz.io.replacing import check_replaceable
from lrviz.lessons.catalogue import built_in
from lrviz.web.runtime.bundle import runtime_text
from tests.web.browser import PHONE, wait_until_live
from tests.web.engines import ENGINES, PROGRAMS, serving
from tests.web.test_runs import HOSTILE

DATA = "#cards [data-panel=data] .scroller canvas"
SIDEWAYS = {"width": 800, "height": 360}
expect.set_options(timeout=60_000)


def give_up(reason):
    (pytest.fail if os.environ.get("LRVIZ_REQUIRE_BROWSER") else pytest.skip)(reason)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    try:
        runtime_text()
    except lrviz.LrvizError as error:
        give_up(str(error))
    return tmp_path_factory.mktemp("live")


@pytest.fixture(scope="module")
def run_page(folder):
    run = lrviz.train(lrviz.sample("overlapping"), learning_rate=0.3, steps=20)
    run.export(folder / "run.html", live=True, title=HOSTILE)
    return folder / "run.html"


@pytest.fixture
def play(visit):
    def open_page(path, *arguments, **options):
        page = visit(path, *arguments, **options)
        wait_until_live(page)
        return page

    return open_page


def choose(page, menu, *titles):
    page.locator("#menus").get_by_role("button", name=menu).click()
    for title in titles:
        page.locator("#popup").get_by_text(title, exact=True).click()


def open_file(page, name, content):
    with page.expect_file_chooser() as asked:
        choose(page, "Data", "Open a document…")
    asked.value.set_files({"name": name, "mimeType": "application/json", "buffer": content})


def downloaded(page, title):
    with page.expect_download() as download:
        choose(page, "More", title)
    return download.value.path()


def expect_points(page, count):
    expect(page.locator(DATA)).to_have_attribute("aria-label", re.compile(f"{count} points"))


def test_a_student_edits_trains_rewinds_and_saves_by_mouse_and_keys(play, run_page):
    check_replaceable(run_page)
    assert run_page.stat().st_size < 16e6
    page = play(run_page)
    expect(page.locator("#live-title")).to_have_text(" ".join(HOSTILE.split()))
    page.locator(DATA).click(position={"x": 150, "y": 150})
    page.keyboard.press("3")
    page.keyboard.press("a")
    expect_points(page, 62)
    page.keyboard.press("F2")
    page.get_by_label("Class name").fill("<img src=x>")
    page.keyboard.press("Enter")
    expect(page.locator(".classes")).to_contain_text("<img src=x>")
    page.get_by_role("button", name="Train").click()
    expect(page.locator(".status")).to_contain_text(re.compile(r"Step [3-9]\d"))
    page.keyboard.press("Space")
    page.get_by_role("slider", name="Timeline").fill("25")
    expect(page.locator(".status")).to_contain_text("Step 25")
    run = lrviz.load_run(downloaded(page, "Download the document"))
    assert run.model.classes[2] == "<img src=x>" and run.steps >= 30
    assert "Mozilla Public License" in downloaded(page, "Download the licences").read_text("utf-8")
    open_file(page, "<b>.lrviz", b'{"format": "lrviz-docu')
    expect(page.get_by_role("alert")).to_contain_text("<b>.lrviz is damaged or cut short")


@pytest.mark.parametrize("viewport", [PHONE, SIDEWAYS], ids=["upright", "sideways"])
def test_a_phone_shows_every_control_and_a_tap_adds_a_point(play, run_page, viewport):
    page = play(run_page, viewport=viewport, has_touch=True, is_mobile=True)
    page.locator(DATA).tap(position={"x": 150, "y": 90})
    expect_points(page, 61)
    expect(page.locator("#guidance")).to_contain_text("Tap to add a point")
    for control in page.locator("button:visible, select:visible, figure:visible").all():
        expect(control).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Undo").tap()
    expect_points(page, 60)


def _counted(scale):
    counts = np.array([50, 3, 40, 10, 30, 20, 20, 33, 9, 45, 4, 60]) * scale
    return lrviz.Dataset(np.arange(6.0).repeat(2), np.tile([0, 1], 6), counts=counts)


def _categories():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"a": random.normal(size=300), "g": random.choice(list("uvw"), 300)})
    return lrviz.Dataset(table, random.integers(3, size=300))


def test_seeded_training_in_the_page_equals_native_training(play, run_page, tmp_path):
    """NumPy's integers have 32 bits there, which large counts and many points could overflow."""
    many = lrviz.sample("xor", size=2000)
    cases = [
        (many, {"optimizer": "gd", "init": "random", "seed": 3}),
        (many, {"optimizer": "minibatch", "holdout": 0.2, "degree": 3, "l1": 0.01}),
        (many, {"optimizer": "newton", "degree": 2, "l2": 0.01}),
        (lrviz.sample("iris"), {"optimizer": "adam", "model": "ovr"}),
        (_categories(), {"optimizer": "sgd", "class_weight": "balanced", "seed": 2**31 + 5}),
        (_counted(1), {"optimizer": "sgd", "holdout": 0.3}),
        (_counted(10**10), {"optimizer": "momentum"}),
    ]
    page = play(run_page)
    long_run = {"optimizer": "sgd", "seed": 5, "learning_rate": 0.05}
    lrviz.train(many, steps=1, **long_run).save(path := tmp_path / "long.lrviz")
    open_file(page, path.name, path.read_bytes())
    expect(page.locator("#guidance")).to_contain_text("Opened long.lrviz")
    for _ in range(3):
        page.keyboard.press("Shift+ArrowRight")
    expect(page.locator(".status")).to_contain_text("Step 6,001")
    found = json.loads(downloaded(page, "Download the weights").read_bytes())
    native = lrviz.train(many, steps=6001, **long_run).model
    assert np.array(found["weights"]) == pytest.approx(native.weights, abs=1e-10)
    for index, (data, options) in enumerate(cases):
        lrviz.train(data, steps=1, **options).save(path := tmp_path / f"{index}.lrviz")
        open_file(page, path.name, path.read_bytes())
        expect(page.locator("#guidance")).to_contain_text(f"Opened {path.name}")
        for key in ["ArrowRight"] * 3 + ["Shift+F"]:
            page.keyboard.press(key)
        found = json.loads(downloaded(page, "Download the weights").read_bytes())
        native = lrviz.train(data, steps=4, **options).model
        assert np.array(found["weights"]) == pytest.approx(native.weights, abs=1e-10)
        assert found["bias"] == pytest.approx(native.bias, abs=1e-10)
        # The checksum that tells measured points from edited ones must be the same too.
        assert "edited" not in found["training"]["note"]


def test_a_lesson_is_read_changed_and_restored(play, folder):
    assert main(["export", "descent", "-o", str(folder / "lesson.html"), "--live"]) == 0
    page = play(folder / "lesson.html")
    numbers = page.locator("#formulas .spoken").last
    expect(page.locator("#guidance")).to_contain_text("Try it: check")
    before = numbers.text_content()
    page.keyboard.press("ArrowRight")
    expect(numbers).not_to_have_text(before)
    page.keyboard.press("u")
    expect(numbers).to_have_text(before)
    page.goto(f"{page.url.partition('#')[0]}#page-8")
    for name in built_in("descent").pages[7].panels:
        expect(page.locator(f"#cards [data-panel={name}]")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("data-live", "ready")


def test_the_replay_stays_with_a_sentence_if_python_cannot_start(browser, run_page, tmp_path):
    blocked = tmp_path / "blocked.html"
    blocked.write_bytes(run_page.read_bytes().replace(b"'wasm-unsafe-eval' ", b"", 1))
    page = browser.new_page()
    page.goto(blocked.as_uri())
    expect(page.locator("html")).to_have_attribute("data-live", "failed")
    expect(page.locator("#live-note")).to_contain_text("only replays")
    page.get_by_role("slider", name="Timeline").fill("3")
    expect(page.locator("#status")).to_contain_text("Step 3")
    page.close()


def test_chromium_trains_from_a_web_server_and_requests_nothing_else(browser, run_page):
    with serving(run_page.parent) as (address, requested):
        page = browser.new_page()
        page.goto(f"{address}/{run_page.name}")
        wait_until_live(page)
        page.get_by_role("button", name="Train").click()
        expect(page.locator(".status")).to_contain_text(re.compile(r"Step [3-9]\d"))
        page.close()
    assert requested == ["/run.html"]


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium warns of its own call.
@pytest.mark.filterwarnings("ignore:Implicitly cleaning up <HTTPError")  # And leaves a reply open.
@pytest.mark.parametrize("engine", ENGINES)
def test_other_engines_train_from_a_web_server_and_from_a_disk(engine, run_page):
    if not all(PROGRAMS[engine]):
        give_up(f"The programs that drive {engine} are not installed.")
    from selenium.webdriver import ActionChains
    from selenium.webdriver.support.wait import WebDriverWait

    with ENGINES[engine]() as driver, serving(run_page.parent) as (address, requested):

        def wait_for(selector, attribute, pattern):
            def matches(_):
                found = driver.find_element("css selector", selector).get_attribute(attribute)
                return re.search(pattern, found or "")

            WebDriverWait(driver, 90, 0.1).until(matches)

        for url in (f"{address}/{run_page.name}", run_page.as_uri()):
            driver.get(url)
            wait_for("html", "data-live", "ready")
            wait_for(DATA, "aria-label", "60 points")
            canvas = driver.find_element("css selector", DATA)
            ActionChains(driver).move_to_element(canvas).click().perform()
            wait_for(DATA, "aria-label", "61 points")
            driver.find_element("name", "play").click()
            wait_for(".status", "textContent", r"Step ([3-9]\d|\d{3})")
    assert requested == ["/run.html"]


def test_the_widget_trains_in_a_frame_and_gives_its_run_back(browser, monkeypatch):
    """The page around the frame stands in for Jupyter."""
    widget, sent = lrviz.widget(lrviz.sample("overlapping")), []
    monkeypatch.setattr(widget, "send", lambda *message: sent.append(message))

    def kernel(message):
        widget._handle_custom_msg(message, [])
        content, (update,) = sent.pop()
        return content, b64encode(update).decode()

    page = browser.new_page()
    page.expose_function("kernel", kernel)
    page.evaluate(
        """async ([source, html]) => {
            const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
            let listener;
            const send = async (message) => {
                const [content, update] = await kernel(message);
                const bytes = Uint8Array.from(atob(update), (each) => each.charCodeAt(0));
                listener(content, [new DataView(bytes.buffer)]);
            };
            const model = { get: () => html, send, on: (_, each) => { listener = each; } };
            (await import(url)).default.render({ model, el: document.body });
        }""",
        [widget._esm, widget._page],
    )
    frame = page.frame_locator("iframe")
    for _ in range(3):
        frame.get_by_role("button", name="One step forward").click()
    expect(frame.locator(".status")).to_contain_text("Step 3")
    page.close()
    expected = lrviz.train(lrviz.sample("overlapping"), optimizer="gd", steps=3)
    assert widget.run.model.weights == pytest.approx(expected.model.weights, abs=1e-14)
