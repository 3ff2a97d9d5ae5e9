"""A lesson's web page, in a real browser."""

import html

import pytest
from playwright.sync_api import expect

from lrviz.cli.main import main
from lrviz.lessons import web_page
from lrviz.lessons.beats import beats_of, captions_for
from lrviz.lessons.catalogue import NAMES, open_lesson
from lrviz.scenes.text.markup import without_latex
from lrviz.ui.widgets.fields import parse_number
from tests.cases import FIXTURES
from tests.lessons.oracle import lesson_called
from tests.lessons.test_files import FIRST, written
from tests.web.browser import LAPTOP, PHONE
from tests.web.test_runs import HOSTILE

FIXTURE = FIXTURES / "lesson-v2.lrlesson"


def export(lesson, folder):
    assert main(["export", str(lesson), "-o", str(folder / "lesson.html")]) == 0
    return folder / "lesson.html"


@pytest.fixture(scope="module")
def questions(tmp_path_factory):
    return export(FIXTURE, tmp_path_factory.mktemp("web"))


def ask(page):
    """Go on to the next question."""
    while not page.locator("#asking").is_visible():
        page.keyboard.press("PageDown")


def swipe(page, across):
    session = page.context.new_cdp_session(page)
    for kind, x in (("touchStart", 200), ("touchMove", 200 + across)):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 90}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("name", NAMES)
def test_every_page_has_its_text_and_panels_and_fits_the_width(visit, tmp_path, monkeypatch, name):
    monkeypatch.setattr(web_page, "MAX_PAGE_FRAMES", 2)
    lesson = lesson_called(name)
    web_page.write_web_page(lesson, tmp_path / "a.html")
    page = visit(tmp_path / "a.html", viewport=PHONE)
    for prepared in lesson.prepared_pages:
        for beat in beats_of(prepared.page):
            assert page.locator("h1").inner_text() == prepared.page.title
            shown = "#words, #formulas, #asking:not([hidden])"
            spoken = page.locator(shown).locator(".spoken").all_text_contents()
            if beat.kind != "answer":
                expected = captions_for(prepared.page, beat)[0].spoken(prepared.values)
                assert sorted(spoken) == sorted(expected.split("\n"))
                assert page.locator("figure").count() == len(prepared.page.shown_panels)
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
            page.keyboard.press("PageDown")


def test_sampled_training_plays_30_frames_a_second_and_short_training_as_in_the_window(monkeypatch):
    documents = []
    monkeypatch.setattr(web_page, "html_document", lambda title, pages, *_: documents.append(pages))
    monkeypatch.setattr(web_page, "write_file", lambda *_: None)
    web_page.write_web_page(lesson_called("linear"), "unused.html")
    played = [(len(page["frames"]), page["seconds"]) for page in documents[0] if page["seconds"]]
    # These pages train for 7 and 200 steps.
    assert played == [(8, 4), (90, 3)]


def test_answers_get_the_same_results_as_in_the_window_by_keyboard_alone(visit, questions):
    lesson, page = open_lesson(FIXTURE), visit(questions)
    result = page.locator("#result")

    def tab_to(selector):
        for _ in range(15):
            page.keyboard.press("Tab")
            if page.evaluate("s => document.activeElement.matches(s)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}.")

    ask(page)
    tab_to("#controls button")
    for key in ("ArrowRight", "Space", "PageDown"):
        page.keyboard.press(key)
    assert page.locator("#announcement").text_content().startswith("✗")
    assert result.inner_text() == without_latex(lesson.recap(1, 1).result)
    ask(page)
    tab_to("#controls input")
    page.keyboard.press("Enter")
    assert not result.is_visible()
    page.keyboard.type("2,8")
    page.keyboard.press("Enter")
    assert result.inner_text() == lesson.recap(2, 2.8).result
    ask(page)
    tab_to("canvas.asking")
    for _ in range(10):
        page.keyboard.press("ArrowRight")
    x = float(page.locator("#announcement").text_content().split()[-2].rstrip(","))
    page.keyboard.press("PageDown")
    assert result.inner_text() == lesson.recap(3, (x,)).result


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_a_click_is_checked_at_the_place_that_was_clicked(visit, tmp_path, viewport):
    points = {"features": ["x"], "classes": {"no": [-4], "yes": [4]}}
    commands = [{"points": points}, {"set": {"init": [1, 0]}}, {"view": {"plane": [-5, 5, 0, 1]}}]
    asking = {"question": "where?", "answer": {"probability": 0.5}, "do": commands}
    page = visit(export(written(tmp_path, asking, {}, version=2), tmp_path), viewport=viewport)
    for share, verdict in ((0.53, "✓ Correct"), (0.8, "✗ Not correct. At your cross ŷ = 0.9")):
        box = page.locator("canvas.asking").bounding_box()
        page.mouse.click(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        page.get_by_role("button", name="Check").click()
        assert page.locator("#result").inner_text().startswith(verdict)
        page.get_by_role("button", name="Back").click()


def test_links_and_swipes_turn_pages_and_a_derivation_appears_line_by_line(visit, tmp_path):
    path = export("odds", tmp_path)
    page = visit(path, "#page-5", PHONE, has_touch=True)
    lines = page.locator("#derivation li:visible")
    assert (page.locator("h1").inner_text(), lines.count()) == ("Derivation: the sigmoid", 1)
    swipe(page, -120)
    expect(lines).to_have_count(2)
    assert "Undo the logarithm" in page.locator("#announcement").text_content()
    page.locator("summary").click()
    page.get_by_role("link", name="The sigmoid", exact=True).click()
    expect(page.locator("#place")).to_have_text("6 / 8")
    swipe(page, 120)
    expect(lines).to_have_count(7)
    assert page.url.endswith("#page-5")


@pytest.mark.parametrize(("motion", "button"), [("reduce", "Play"), ("no-preference", "Pause")])
def test_training_plays_by_itself_unless_the_reader_asks_for_less_motion(
    visit, tmp_path, motion, button
):
    training = {"formulas": ["[[step]]"], "do": [{"sample": "xor"}, {"train_to": 3}]}
    page = visit(export(written(tmp_path, FIRST, training), tmp_path), reduced_motion=motion)
    turn = "document.getElementById('next').click(), document.getElementById('play').textContent"
    assert page.evaluate(turn) == button
    for name in ("Back", "Next"):
        page.get_by_role("button", name=name).click()
    assert page.evaluate("document.activeElement.tagName") != "BUTTON"  # So Space can pause.
    page.get_by_label("Timeline").fill("2")
    assert page.locator("#formulas .spoken").text_content() == "2"


def test_a_caption_stays_text(visit, tmp_path):
    hostile = {"title": HOSTILE, "text": HOSTILE, "question": HOSTILE}
    hostile["answer"] = {"choices": ["<img src=x>", "b"], "right": 1}
    page = visit(export(written(tmp_path, hostile, FIRST, version=2), tmp_path))
    assert page.locator("#words > [aria-hidden]").inner_text() == HOSTILE
    ask(page)
    page.get_by_role("button", name="<img src=x>").click()
    page.keyboard.press("PageDown")
    assert "“<img src=x>”" in page.locator("#result").inner_text()
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("typed", ["1,000", "2,8", "0,125", "−1,234.5", "1e-3"])
def test_a_typed_number_is_read_as_in_the_window(visit, questions, typed):
    page = visit(questions, "#page-2")
    ask(page)
    page.get_by_label("Your answer").fill(typed)
    page.keyboard.press("Enter")
    expected = open_lesson(FIXTURE).recap(2, parse_number(typed)).result
    assert page.locator("#result").inner_text() == expected


def test_a_plain_page_has_its_picture_and_link_and_a_wrong_answer_its_own_colour(visit, tmp_path):
    page = visit(export(FIXTURES / "lecture-v3.lrlesson", tmp_path))
    assert page.get_by_alt_text("Ein Rechteck").evaluate("image => image.naturalWidth") == 40
    link = page.get_by_role("link", name="Unterlagen zum Kurs")
    assert link.get_attribute("href") == "https://example.org/kurs"
    colours = set()
    for choice in ("Entlang θ", "Gegen θ"):
        page.keyboard.press("PageUp")
        ask(page)
        page.get_by_role("button", name=choice).click()
        page.keyboard.press("PageDown")
        colours.add(page.locator("#result").evaluate("text => getComputedStyle(text).color"))
    assert len(colours) == 2 and page.locator("html").get_attribute("lang") == "de"


def test_back_and_a_reload_keep_the_place_the_answers_and_the_theme(visit, questions):
    page = visit(questions)
    page.get_by_role("button", name="Dark").click()
    ask(page)
    page.locator("#controls button").nth(1).click()
    page.get_by_role("button", name="Check").dblclick()
    verdict = page.locator("#result").inner_text()
    assert page.locator("#place").inner_text().startswith("1 /")
    page.reload()
    expect(page.locator("#result")).to_have_text(verdict)
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.keyboard.press("PageDown")
    page.go_back()
    expect(page.locator("#result")).to_have_text(verdict)


@pytest.mark.parametrize(
    ("value", "typed"), [("accuracy", "50 %"), ("accuracy", "50"), ("case_p", "50%")]
)
def test_a_percentage_is_understood(visit, tmp_path, value, typed):
    asking = {"question": "?", "answer": {"value": value, "within": 0.01}}
    page = visit(export(written(tmp_path, FIRST | asking, {}, version=3), tmp_path))
    page.get_by_label("Your answer").fill(typed)
    page.keyboard.press("Enter")
    assert page.locator("#result").inner_text().startswith("✓")


def test_a_lesson_works_in_a_frame_with_no_address(visit, questions, tmp_path):
    host = tmp_path / "host.html"
    content = html.escape(questions.read_text("utf-8"))
    host.write_text(f'<meta charset="utf-8"><iframe width="900" srcdoc="{content}">', "utf-8")
    frame = visit(host).frames[-1]
    frame.locator("summary").click()
    frame.locator("#contents a").nth(2).click()
    expect(frame.locator("#place")).to_contain_text("3 /")
    assert frame.evaluate("document.activeElement.id") == "title"


def test_a_page_that_cannot_start_says_so(browser, questions):
    page = browser.new_page()
    page.add_init_script("delete window.DecompressionStream")
    page.goto(questions.as_uri())
    expect(page.locator("#loading")).to_contain_text("could not start")
    page.close()


def test_plots_are_drawn_without_the_reset_that_safari_16_lacks(browser, questions):
    page = browser.new_page()
    page.add_init_script("delete CanvasRenderingContext2D.prototype.reset")
    page.goto(questions.as_uri())
    expect(page.locator("figure canvas").first).to_be_visible()
    page.close()


@pytest.fixture(scope="module")
def descent(tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "a.html"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(web_page, "MAX_PAGE_FRAMES", 2)
        web_page.write_web_page(lesson_called("descent"), path)
    return path


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE, {"width": 844, "height": 370}])
def test_the_plot_and_its_controls_are_in_view_together_and_stay_put(visit, descent, viewport):
    page, tops = visit(descent, viewport=viewport), set()
    while page.locator("#next").get_attribute("aria-disabled") != "true":
        plot = page.locator("figure:visible .scroller").last.bounding_box()
        assert plot["y"] + plot["height"] <= page.locator("footer").bounding_box()["y"] + 1
        assert plot["height"] > 0.4 * viewport["height"]
        assert page.locator("#slider").bounding_box()["width"] > 250
        tops.add(round(plot["y"]))
        page.keyboard.press("PageDown")
    assert len(tops) == 1
