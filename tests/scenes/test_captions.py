import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lrviz.figures.text import TYPESETTER
from lrviz.scenes.drawing.primitives import Glyphs, Label
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.text.caption import caption_scene
from lrviz.scenes.text.formulas import Formula, live_values, typeset
from lrviz.scenes.text.markup import Caption, pieces


def outlines(glyphs):
    rings = [ring * each.size + each.at for each in glyphs for ring in each.outline.rings]
    return sorted(tuple(ring.mean(axis=0).round(2)) for ring in rings)


@pytest.mark.parametrize("source", ["z = [[a]] + 1", r"\frac{[[a]]}{2}", r"e^{[[a]]} \text{ so}"])
@pytest.mark.parametrize("value", ["0.1234", "98,765"])
def test_live_digits_stand_where_typed_ones_would(source, value):
    live = typeset(source, lambda *_: value).glyphs(0, 0, 20, "#000000", "#0000ff")
    typed = source.replace("[[a]]", value.replace(",", "{,}"))
    static = typeset(typed, None).glyphs(0, 0, 20, "#000000", "#0000ff")
    assert len(outlines(live)) == len(outlines(static))
    gaps = np.abs(np.array(outlines(live))[:, None] - outlines(static)).max(axis=2).min(axis=1)
    assert gaps.max() < 0.2 * 20  # A number is a group, which TeX spaces slightly differently.


def test_other_digits_need_no_new_typesetting():
    first, second = (typeset("J = [[a]]", lambda *_, v=v: v) for v in ("0.6931", "1.2345"))
    assert first.template is second.template
    assert (first.digits, second.digits) == ("06931", "12345")


def test_a_negative_value_gets_brackets_after_an_operator_only():
    assert live_values(r"[[a]] + [[a]] \times [[a]] = [[a]]", lambda *_: "−2") == [
        *("−2", "(−2)", "(−2)", "−2")
    ]


@pytest.mark.parametrize(
    ("text", "count"),
    [("$5 or $10", 0), ("5$ and 6$", 0), (r"\$z\$", 0), ("$z$, $w_1$", 2), ("$50%$ of [[a]]", 2)],
)
def test_only_formulas_are_typeset(text, count):
    assert sum(isinstance(piece, Formula) for piece in pieces(text, lambda *_: "1")) == count


WORDS = st.sampled_from(["a", "sigmoid", r"$\frac{1}{1+e^{-z}}$", "[[a]],", "\n", "w" * 90, "<b>"])


@given(st.lists(WORDS, max_size=40), st.integers(300, 1800), st.integers(0, 2))
def test_a_caption_stays_inside_its_room(words, width, formula_count):
    formulas = ("z = [[a]]", "x + " * 40 + "y")[:formula_count]
    caption = Caption(" ".join(words), " ".join(words[:5]), formulas)
    scene = caption_scene(caption, lambda *_: "−0.1234", width, 500, LIGHT, TYPESETTER)
    assert scene.view.height <= 500
    for item in scene.items.values():
        if isinstance(item, Label):
            assert item.at[0] + TYPESETTER.width(item.lines[0], item.size) <= width + 1
        elif isinstance(item, Glyphs):
            corners = np.vstack(item.outline.rings) * item.size + item.at
            assert (corners >= -1).all() and (corners <= (width + 1, scene.view.height + 1)).all()


def test_a_screen_reader_gets_formulas_as_plain_text():
    caption = Caption("So $\\hat y$ is [[p]].", formulas=(r"\text{odds} = \frac{[[p]]}{1-p_k}",))
    assert caption.spoken(lambda *_: "0.7") == "So y hat is 0.7.\nodds = 0.7 over (1 − p sub k)"


@pytest.mark.parametrize(("first", "last", "direction"), [("if", "then", 1), ("אם", "אז", -1)])
def test_words_and_formulas_follow_the_direction_of_the_script(first, last, direction):
    scene = caption_scene(Caption(f"{first} $z > 0$ {last}"), None, 600, 300, LIGHT, TYPESETTER)
    positions = [item.at[0] for item in scene.items.values()]
    assert np.sign(np.diff(positions)).tolist() == [direction] * 2
    assert (min(positions) > 300) == (direction < 0)


def test_bold_text_can_hold_a_formula_or_a_live_value():
    text = r"a **$z$ is [[a]]** for \$5"
    words = [each for each in pieces(text, lambda *_: "1") if not isinstance(each, Formula)]
    assert [each.text for each in words if each.style == "bold"] == ["is"]
    assert Caption(text).spoken(lambda *_: "1") == "a z is 1 for $5"
