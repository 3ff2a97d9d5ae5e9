"""Version 2 of the lesson file: answers and derivations."""

import json

import pytest
from pypdf import PdfReader

from lrviz.cli.main import main
from lrviz.core.errors import LrvizError
from lrviz.lessons.answers import NumberAnswer
from lrviz.lessons.catalogue import open_lesson
from lrviz.lessons.lesson import load_lesson, save_lesson
from tests.cases import FIXTURES
from tests.lessons.test_files import FIRST, written

FIXTURE = FIXTURES / "lesson-v2.lrlesson"
ASKING = FIRST | {"question": "why?"}


@pytest.mark.parametrize(
    ("index", "response", "result"),
    [
        (1, None, "Answer: “Yes”"),
        (1, 2, "✓ Correct. Answer: “Yes”"),
        (1, 0, "✗ Not correct. You chose “Yes & no”. Answer: “Yes”"),
        (2, None, "Answer: 3"),
        (2, 2.5, "✓ Correct. You said 2.5, and it is 3."),
        (2, 2, "✗ Not correct. You said 2, and it is 3."),
        (2, 3.5 + 1e-12, "✓ Correct. You said 3.5, and it is 3."),
        (3, None, "Answer: where ŷ = 0.5"),
        (3, (2.3,), "✓ Correct. At your cross ŷ = 0.57, and the target is 0.5."),
        (3, (0.0,), "✗ Not correct. At your cross ŷ = 0.12, and the target is 0.5."),
    ],
)
def test_an_answer_is_checked_against_the_model_of_the_next_page(index, response, result):
    assert open_lesson(FIXTURE).recap(index, response).result == result


def test_a_repeated_question_keeps_the_numbers_that_it_was_asked_with():
    lesson = open_lesson(FIXTURE)
    assert lesson.recap(1).question == "is $w$, now 1.0, positive?"
    assert lesson.recap(0) is lesson.recap(4) is None
    assert lesson.prepared_pages[0].frame.dataset.X[:, 0].tolist() == [-1, -1, 1, 1, 1, 1]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_lesson_is_saved_whole_in_the_current_version(tmp_path, version):
    lesson, path = load_lesson(FIXTURES / f"lesson-v{version}.lrlesson"), tmp_path / "a.lrlesson"
    save_lesson(lesson, path)
    assert (json.loads(path.read_text())["version"], load_lesson(path)) == (3, lesson)


def test_version_1_still_ignores_keys_that_version_2_gives_a_meaning(tmp_path):
    notes = {"answer": "42", "derivation": "on the board", "answers": 1}
    (page,) = open_lesson(written(tmp_path, ASKING | notes)).lesson.pages
    assert (page.answer, page.derivation) == (None, ())


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"answer": "42"}, 'must be an object with "choices"'),
        ({"answer": {"choices": ["a", "b"]}}, '"right" is missing'),
        ({"answer": {"choices": ["a", "b"], "right": 3}}, "from 1 to 2"),
        ({"answer": {"choices": ["a"], "right": 1}}, "2 to 4 choices"),
        ({"answer": {"choices": ["a", "b"], "conditions": [""]}}, "one condition for each"),
        ({"answer": {"choices": ["a", "b"], "conditions": ["w1 = 0", ""]}}, "with < or >"),
        ({"answer": {"choices": ["a", "b"], "conditions": ["loss < 0"] * 2}}, "none of the"),
        ({"answer": {"value": "los"}}, "Did you mean [[loss]]"),
        ({"answer": {"value": "loss", "witin": 5}}, 'no key "witin"'),
        ({"answer": {"value": "z"}}, "no value on the next page"),
        ({"answer": {"value": "loss", "within": 0}}, '"within" is missing or wrong'),
        ({"answer": {"probability": 0.5}, "panels": ["loss"]}, "needs the data panel"),
        ({"answer": {"value": "loss"}, "question": ""}, "no question"),
        ({"derivation": ["a + b"]}, "left &= right && reason"),
        ({"derivation": ["a &= b"] * 9}, "limit is 8"),
        ({"derivation": [r"a &= \nope"]}, "not a LaTeX command"),
    ],
)
def test_an_error_names_the_page_the_field_and_the_cause(tmp_path, fields, cause):
    with pytest.raises(LrvizError) as error:
        open_lesson(written(tmp_path, FIRST, ASKING | fields, FIRST, version=2))
    assert f'Page 2, "{next(iter(fields))}"' in str(error.value)
    assert cause in str(error.value)


def test_an_answer_needs_a_page_that_explains_it(tmp_path):
    with pytest.raises(LrvizError, match="Add a page after this one"):
        open_lesson(written(tmp_path, ASKING | {"answer": {"value": "loss"}}, version=2))


def test_a_handout_prints_choices_answers_and_reasons_as_text(tmp_path):
    assert main(["export", str(FIXTURE), "-o", str(tmp_path / "h.pdf")]) == 0
    texts = [" ".join(each.extract_text().split()) for each in PdfReader(tmp_path / "h.pdf").pages]
    assert "(a) Yes & no (b) <b>$x$ [[a]] (c) Yes" in texts[0]
    assert "Answer:" not in texts[0]
    assert "Answer: “Yes”" in texts[1]
    assert "Cancel" in texts[4]


@pytest.mark.parametrize(("w", "right"), [(-1, "Falls"), (0.5, "Rises a little"), (3, "Rises")])
def test_the_model_of_the_next_page_decides_between_choices_with_conditions(tmp_path, w, right):
    answer = {
        "choices": ["Falls", "Rises a little", "Rises"],
        "conditions": ["w1 < before.w1", "1e-3 < w1 < .75", ""],
    }
    asking = {"question": "w?", "answer": answer, "do": [{"sample": "overlapping"}]}
    path = written(tmp_path, asking, {"do": [{"set": {"init": [w, 0, 0]}}]}, version=2)
    assert open_lesson(path).recap(1).result == f"Answer: “{right}”"


def test_a_question_can_ask_about_a_case_that_is_not_in_the_data(tmp_path):
    points = {"features": ["°F"], "classes": {"sound": [70, 75], "damaged": [53, 57]}}
    commands = [
        {"points": points},
        {"set": {"standardize": False, "init": [-0.1, 5.1]}},
        {"view": {"case": [31]}},
    ]
    asking = {"question": "and at 31 °F?", "answer": {"value": "case_p"}, "do": commands}
    path = written(tmp_path, asking, {"panels": ["data", "predict"]}, version=2)
    assert open_lesson(path).recap(1).result == "Answer: 0.88"  # σ(2)


@pytest.mark.parametrize(
    "fields",
    [{"formulas": [r"\text{合格}"]}, {"text": "$合格$"}, {"derivation": [r"a &= \text{合格}"]}],
)
def test_characters_that_the_formula_font_lacks_give_a_warning(tmp_path, fields):
    plain = FIRST | {"text": "合格 $α ≤ 1$"}
    assert open_lesson(written(tmp_path, plain, version=2)).warning is None
    warning = open_lesson(written(tmp_path, plain, FIRST | fields, version=2)).warning
    assert warning.startswith("Page 2: The font of formulas has no 合 格")


def test_a_small_right_answer_is_not_shown_as_zero():
    assert [NumberAnswer("p").written(each) for each in (0.00052, 0.523)] == ["0.00052", "0.52"]
