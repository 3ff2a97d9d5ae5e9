"""Included pages, plain pages, pictures and links."""

import io
import json
from base64 import b64encode

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from lrviz.cli.main import main
from lrviz.core.errors import LrvizError
from lrviz.lessons.catalogue import LECTURES, NAMES, built_in, lesson_called, open_lesson
from lrviz.lessons.images import MAX_BYTES, image_from_file
from lrviz.lessons.lesson import save_lesson
from lrviz.scenes.text.formulas import Formula
from lrviz.scenes.text.markup import BULLET, line_pieces, pieces
from tests.cases import FIXTURES
from tests.lessons.oracle import lesson_called as prepared
from tests.lessons.test_files import FIRST, written


def image_file(size=(40, 30), kind="png"):
    Image.new("RGB", size, "teal").save(out := io.BytesIO(), kind)
    return out.getvalue()


def url_of(content):
    return f"data:image/png;base64,{b64encode(content).decode()}"


def opened(tmp_path, *pages, **more):
    return open_lesson(written(tmp_path, *pages, **{"version": 3, **more}))


def state(page):
    view = page.view_state.to_dict() | {"landscape": None}
    return [run.state.parameters.tolist() for run in page.frame.runs], page.frame.step, view


@pytest.mark.parametrize("name", ["odds", "linear", "softmax"])
def test_included_pages_are_as_in_their_lesson_in_any_order(tmp_path, name):
    source = prepared(name)
    numbers = [*range(len(source.prepared_pages), 0, -2), 2, 3, 3]
    lesson = opened(tmp_path, FIRST, {"include": name, "pages": numbers})
    assert len(lesson.prepared_pages) == 1 + len(numbers)
    for index, number in enumerate(numbers, 1):
        page, expected = lesson.prepared_pages[index], source.prepared_pages[number - 1]
        assert (page.page.caption, state(page)) == (expected.page.caption, state(expected))
        if page.page.answer:
            assert lesson.recap(index + 1) == source.recap(number)


def test_the_lectures_have_the_orders_of_their_summaries():
    for lecture in map(lesson_called, LECTURES):
        numbers = []
        for part in lecture.summary[8:-1].replace(" and", ",").split(", "):
            first, _, last = part.partition(" to ")
            numbers += range(int(first), int(last or first) + 1)
        titles = [page.title for n in numbers for page in built_in(NAMES[n - 1]).pages]
        assert [page.title for page in lecture.pages] == titles


def test_the_longest_lecture_is_within_the_limits_of_a_lesson():
    assert open_lesson("machine-learning").is_complete


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ({"include": "oods"}, '"include": There is no lesson called “oods”'),
        ({"include": "odds", "pages": [0]}, "numbers from 1 to 8"),
        ({"include": "odds", "pages": "1"}, "numbers from 1 to 8"),
        ({"include": "odds", "title": "x"}, 'cannot have "title"'),
        ({"include": "odds", "page": [1]}, 'cannot have "page"'),
        ({"question": "?", "answer": {"value": "step"}, "answer_page": {"commands": []}}, "takes"),
        ({"image": url_of(image_file()[:33] + image_file()[-12:])}, "damaged"),
        ({"text": "[a](javascript:alert(1))"}, "must begin with http://"),
        ({"question": "[a](file:///etc/hosts)"}, "must begin with http://"),
        ({"title": "$\\nosuch$"}, '"title": Cannot typeset'),
        ({"image": "figure.png"}, "must hold the picture itself"),
        ({"image": "https://example.org/a.png"}, "must hold the picture itself"),
        ({"image": url_of(image_file()[:-30])}, "damaged"),
        ({"image": url_of(image_file((400, 300), "jpeg")[:-900])}, "damaged"),
        ({"image": url_of(b"<svg/>")}, "not PNG or JPEG"),
        ({"image": url_of(image_file((5000, 2)))}, "5,000 × 2 pixels"),
        ({"image": url_of(bytes(MAX_BYTES + 100_000))}, "2.1 MB, and the limit is 2 MB"),
        ({"image": url_of(image_file()), "panels": ["data"]}, "no panels"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_faulty_page_is_named_with_its_cause(tmp_path, page, words):
    with pytest.raises(LrvizError, match="Page 2") as error:
        opened(tmp_path, FIRST, page)
    assert words in str(error.value)


def test_an_unknown_notation_or_language_is_refused(tmp_path):
    for field in ("notation", "language"):
        with pytest.raises(LrvizError, match=f"There is no {field} called “x”"):
            opened(tmp_path, FIRST, **{field: "x"})


def test_bullets_and_links_are_found_and_formulas_are_left_alone():
    text = "- See [the **notes**](https://a.org/x_(y)) or http://b.org.\n-1 is $[a](b:c)$"
    parts = [*pieces(text, None)]
    assert parts[0] == BULLET and parts.count(BULLET) == 1
    links = {part.url for part in parts if not isinstance(part, Formula)}
    assert links == {"", "https://a.org/x_(y)", "http://b.org"}


def test_a_lesson_of_version_2_gains_no_markup_and_keeps_its_own_notes(tmp_path):
    words = {"title": "$a$ or $b$", "text": "- x\n[1](ftp://a)", "image": "slide 3", "include": 1}
    lesson = opened(tmp_path, FIRST | words, version=2, language="Swedish").lesson
    (page,) = lesson.pages
    assert "".join(part.text for part in line_pieces(page.title)) == "$a$ or $b$"
    assert not any(part == BULLET or part.url for part in pieces(page.caption.text, None))
    assert (page.image, page.panels, lesson.language) == (None, ("data",), None)


def test_the_lecture_of_version_3_opens_whole_and_saves_the_same(tmp_path):
    lesson = open_lesson(FIXTURES / "lecture-v3.lrlesson").lesson
    plain, asking = lesson.pages
    assert (lesson.notation, lesson.language) == ("theta", "de")
    assert (plain.is_plain, plain.image[1:], plain.alt) == (True, ("png", 40, 30), "Ein Rechteck")
    assert asking.answer_page.commands == ({"set": {"init": [1, 1, 2]}},)
    save_lesson(lesson, tmp_path / "a.lrlesson")
    assert open_lesson(tmp_path / "a.lrlesson").lesson == lesson


def test_a_handout_has_the_picture_the_link_and_a_sheet_for_the_answer(tmp_path):
    assert main(["export", str(FIXTURES / "lecture-v3.lrlesson"), "-o", f"{tmp_path}/a.pdf"]) == 0
    plain, _, answer = PdfReader(tmp_path / "a.pdf").pages
    assert len(plain.images) == 1
    assert plain["/Annots"][0].get_object()["/A"]["/URI"] == "https://example.org/kurs"
    assert "Gegen" in answer.extract_text() and "2a / 2" in answer.extract_text()


def test_a_photograph_is_turned_upright_reduced_and_loses_its_notes(tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(1500, 2400, 3), dtype=np.uint8)
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "taken at home"
    Image.fromarray(noise).save(tmp_path / "a.jpg", exif=exif)
    picture = image_from_file(tmp_path / "a.jpg")
    assert picture[1:] == ("jpeg", 675, 1080)
    assert len(picture.content) <= MAX_BYTES and b"at home" not in picture.content
    (tmp_path / "a.png").write_text(json.dumps([1]))
    with pytest.raises(LrvizError, match="not a picture"):
        image_from_file(tmp_path / "a.png")


def test_a_bare_address_ends_where_other_markup_or_chinese_begins():
    text = "见https://a.org。是[[loss]] http://b.org/c,[[loss]] http:///d https://e.org/$w$"
    parts = [*pieces(text, lambda *_: "1")]
    assert sum(isinstance(part, Formula) for part in parts) == 3
    links = {part.url for part in parts if not isinstance(part, Formula)}
    assert links == {"", "https://a.org", "http://b.org/c", "https://e.org/"}


def test_dollar_signs_of_two_choices_make_no_formula(tmp_path):
    asking = {"question": "?", "answer": {"choices": ["5$", "10$ or $x$"], "right": 2}}
    parts = line_pieces(opened(tmp_path, FIRST | asking, FIRST).recap(1, 0).result)
    words = "".join("F" if isinstance(part, Formula) else part.text for part in parts)
    assert words == "✗ Not correct. You chose “5$”. Answer: “10$ or F”"


def test_the_longest_text_of_version_2_still_opens(tmp_path):
    page = {"text": "- [a](see:b)".ljust(1000, "x"), "derivation": ["- a = b && - so"]}
    (shown,) = opened(tmp_path, FIRST | page, version=2).lesson.pages
    assert shown.caption.spoken(None) == page["text"]
    assert shown.derivation == ("- a = b && \\- so",)
