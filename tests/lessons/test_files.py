import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

import lrviz
from lrviz.cli.main import main
from lrviz.core.errors import LrvizError
from lrviz.lessons.capture import self_contained_pages
from lrviz.lessons.catalogue import LECTURES, NAMES, open_lesson
from lrviz.lessons.lesson import Lesson, load_lesson, parse_lesson, save_lesson
from lrviz.lessons.runner import prepare_lesson
from lrviz.lessons.values import VALUES
from tests.cases import AWKWARD_NAMES, FIXTURES, SIX_FIT, SIX_LOSS

FIXTURE = FIXTURES / "lesson-v1.lrlesson"
FIRST = {"title": "One", "do": [{"sample": "xor"}]}


def written(tmp_path, *pages, **more):
    path = tmp_path / "mine.lrlesson"
    path.write_text(json.dumps({"format": "lrviz-lesson", "version": 1, "pages": pages, **more}))
    return path


def test_a_version_1_file_opens_with_all_its_content():
    prepared_lesson = open_lesson(FIXTURE)
    start, fit, race, saved = prepared_lesson.prepared_pages
    assert (prepared_lesson.lesson.title, start.page.hint) == ("Six points", "Drag a point.")
    assert start.page.caption.spoken(start.values).startswith("The score z is 1.0.")
    assert (start.view_state.sigmoid_mode, start.view_state.camera.box.right) == ("odds", 2)
    assert fit.frame.state.parameters[0] == pytest.approx(SIX_FIT, abs=1e-7)
    assert fit.values.number("loss") == pytest.approx(SIX_LOSS, abs=1e-6)
    assert (fit.start.primary.state.step, fit.seconds) == (0, 1)
    assert (race.values("run2.step", None), race.start) == ("16", race.end)
    document = lrviz.load_run(FIXTURES / "document-v1.lrviz")
    assert saved.frame.last_step == document.steps
    assert saved.frame.fit.loss == pytest.approx(document.loss_at(saved.frame.step))


def held_out_ids(path):
    pages = open_lesson(path).prepared_pages
    return [[run.problem.held_out.nonzero()[0].tolist() for run in each.end.runs] for each in pages]


def test_a_lesson_of_the_first_release_keeps_its_test_sets_when_it_is_saved_or_edited(tmp_path):
    old, new = FIXTURES / "test-set.lrlesson", tmp_path / "a.lrlesson"
    as_released = [[[2, 4, 7]], [[2, 4, 7]], [[1, 6, 9]], [[], [1, 3, 6, 8, 9, 11]]]
    assert held_out_ids(old) == as_released
    save_lesson(load_lesson(old), new)
    assert held_out_ids(new) == as_released
    edited = tuple(self_contained_pages(open_lesson(old)))
    save_lesson(Lesson("Edited", "", edited), new)
    assert held_out_ids(new) == as_released


def test_version_3_splits_at_random_unless_it_names_the_even_split():
    assert held_out_ids(FIXTURES / "lesson-v3.lrlesson") == [[[1, 5]], [[2, 4, 7]]]


@pytest.mark.parametrize(
    ("page", "field", "cause"),
    [
        ({"text": 5}, "text", "must be text"),
        ({"text": "a" * 1001}, "text", "limit is 1,000"),
        ({"text": "[[los]]"}, "text", "Did you mean [[loss]]"),
        ({"question": r"$\nosuch x$"}, "question", r"\nosuch is not a LaTeX command"),
        ({"qestion": "Why?"}, "qestion", 'Did you mean "question"'),
        ({"caption": "Why?"}, "caption", 'Did you mean "text"'),
        ({"text": "$\nabla J$"}, "text", "backslash twice"),
        ({"question": "$2\times 3$"}, "question", "backslash twice"),
        ({"do": [{"select": 0}]}, "select", "count from 1"),
        ({"formulas": "z"}, "formulas", "must be a list"),
        ({"formulas": ["z"] * 5}, "formulas", "limit is 4"),
        ({"formulas": ["\frac{1}{2}"]}, "formulas", "backslash twice"),
        ({"formulas": [r"\frac{1}{"]}, "formulas", "braces"),
        ({"formulas": [r"\left( x"]}, "formulas", "missing"),
        ({"formulas": [r"\frac{1}{" * 30 + "x" + "}" * 30]}, "formulas", "nested too deeply"),
        ({"panels": ["plot"]}, "panels", "no panel called “plot”"),
        ({"panels": ["data"] * 5}, "panels", "0 to 4"),
        ({"do": ["reset"]}, "do", "must be an object"),
        ({"do": [{"run": "code"}]}, "do", "no command called “run”"),
        ({"do": [{"select": 1, "train_to": 5}]}, "do", "its own braces"),
        ({"do": [{"train_to": -1}]}, "train_to", "whole number"),
        ({"do": [{"train_to": 9_000_000}]}, "train_to", "200,000 steps"),
        ({"do": [{"train_to": 5, "seconds": "long"}]}, "train_to", '"seconds"'),
        ({"do": [{"sample": "nope"}]}, "sample", "Choose from: overlapping"),
        ({"do": [{"sample": {"name": "xor", "size": 10**6}}]}, "sample", '"size"'),
        ({"do": [{"set": {"rate": 1}}]}, "set", "no setting called “rate”"),
        ({"do": [{"set": {"learning_rate": 0}}]}, "set", "above 0"),
        ({"do": [{"set": {"init": [1]}}]}, "set", "3 starting numbers"),
        ({"do": [{"select": 81}]}, "select", "no point 81"),
        ({"do": [{"move": {"point": 1, "to": [1]}}]}, "move", '"to"'),
        ({"do": [{"add": {"class": "C", "at": [1, 1]}}]}, "add", "no class called"),
        ({"do": [{"compare": [{}] * 5}]}, "compare", "1 to 4"),
        ({"do": [{"view": {"reading": "tea"}}]}, "view", '"reading"'),
        ({"do": [{"view": {"plane": [1, 0, 0, 1]}}]}, "view", '"plane"'),
        ({"do": [{"points": {"features": ["x"], "classes": {"a": [1]}}}]}, "points", '"classes"'),
        (
            {"do": [{"document": {"format": "lrviz-document", "version": 3}}]},
            "document",
            "features",
        ),
    ],
)
def test_a_fault_is_named_by_page_and_field(tmp_path, page, field, cause):
    with pytest.raises(LrvizError) as error:
        open_lesson(written(tmp_path, FIRST, page))
    assert f'mine.lrlesson is faulty. Page 2, "{field}": ' in str(error.value)
    assert cause in str(error.value)


def test_a_newer_version_is_refused_by_name_and_strange_keys_are_ignored(tmp_path):
    with pytest.raises(LrvizError, match="version 99 of lrviz-lesson"):
        open_lesson(written(tmp_path, FIRST, version=99))
    assert open_lesson(written(tmp_path, FIRST | {"author": "me"}, licence="CC0")).prepared_pages


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-3, 9)
    | st.floats()
    | st.sampled_from(["", "no", "sgd"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("init"), inner),
    max_leaves=4,
)


def locations(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from locations(value[key])


@pytest.mark.parametrize("version", [1, 2])
@given(st.data(), JSON)
def test_any_value_anywhere_opens_or_gives_an_error_message(version, data, value):
    whole = json.loads((FIXTURES / f"lesson-v{version}.lrlesson").read_bytes())
    if version == 1:
        del whole["pages"][3]
    found = list(locations(whole))
    holder, key = found[data.draw(st.integers(0, len(found) - 1))]
    holder[key] = value
    try:
        assert prepare_lesson(parse_lesson(json.dumps(whole).encode(), "x")).prepared_pages
    except LrvizError as error:
        assert str(error).endswith((".", "?"))


def test_every_live_value_is_a_number_or_a_question_mark_on_any_page(tmp_path):
    blank = open_lesson(written(tmp_path, {"title": "Nothing"})).prepared_pages
    shown = [
        *blank,
        *open_lesson(FIXTURE).prepared_pages,
        *open_lesson("one-vs-rest").prepared_pages,
    ]
    shown += open_lesson("cross-entropy").prepared_pages
    texts = {each.values(name, None) for each in shown for name in VALUES}
    assert "?" in texts
    assert all(set(text) <= set("0123456789.,−×^{}") for text in texts - {"?"})


@pytest.mark.parametrize("name", ["descent", "mse"])
def test_self_contained_pages_play_the_same_in_any_order(tmp_path, name):
    shown = open_lesson(name).prepared_pages
    pages = tuple(reversed(self_contained_pages(open_lesson(name))))
    save_lesson(Lesson("Backwards", "", pages), tmp_path / "b.lrlesson")
    for copy, own in zip(
        open_lesson(tmp_path / "b.lrlesson").prepared_pages, shown[::-1], strict=True
    ):
        assert copy.page.caption.spoken(copy.values) == own.page.caption.spoken(own.values)
        assert copy.view_state.to_dict() == own.view_state.to_dict()
        assert copy.start.primary.state.step == own.start.primary.state.step


def test_the_list_of_lessons_needs_no_qt():
    code = "import sys; from lrviz.cli.main import main; main(['lessons']); "
    code += "assert not {'PySide6', 'matplotlib', 'ziamath'} & set(sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert [line.split()[0] for line in done.stdout.splitlines()] == [*NAMES, *LECTURES]


def test_a_handout_prints_each_page_separately_with_its_words_as_text(tmp_path):
    assert main(["export", "3", "-o", str(tmp_path / "h.pdf")]) == 0
    printed_pages = [
        " ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "h.pdf").pages
    ]
    pages = open_lesson("linear").lesson.pages
    assert all(page.title in text for page, text in zip(pages, printed_pages, strict=True))
    assert "Predict:" in printed_pages[6]
    assert "A linear classifier · 7 / 8" in printed_pages[6]


def test_a_teachers_text_is_not_read_as_markup_in_a_handout(tmp_path):
    words = " ".join([*AWKWARD_NAMES, "$5 or $10"]).replace("$x_1$", r"\$x_1\$")
    page = FIRST | {"title": "<b>$x$", "text": words, "panels": ["shares", "metrics", "loss"]}
    assert main(["export", str(written(tmp_path, page)), "-o", str(tmp_path / "h.pdf")]) == 0
    text = PdfReader(tmp_path / "h.pdf").pages[0].extract_text()
    assert all(name in text for name in [*AWKWARD_NAMES, "$5 or $10", "<b>$x$"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--lesson", "nope"], "no lesson called “nope”. Choose from: which,"),
        (["gone.lrlesson"], "Cannot read gone.lrlesson"),
        (["export", "odds", "-o", "h.png"], "must end in .pdf"),
    ],
)
def test_the_command_line_reports_an_error_in_one_line(capsys, arguments, message):
    assert main(arguments) == 1
    assert message in capsys.readouterr().err
