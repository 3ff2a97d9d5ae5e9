"""LaTeX that teachers write, and the built-in lessons do not."""

import numpy as np
import pytest

from lrviz.core.errors import LrvizError
from lrviz.lessons.catalogue import open_lesson
from lrviz.scenes.text.derivation import DerivationLine, TypesetLine
from lrviz.scenes.text.formulas import typeset
from lrviz.scenes.text.spoken_math import as_plain_text
from tests.lessons.test_files import FIRST, written

MATRIX = r"\begin{pmatrix} 1 && 2 \\{3} & 4 & 5 \end{pmatrix}"
CASES = r"\begin{cases} 1 & z = 0 \\ 0 & z < 0 \end{cases}"


def ink(source):
    return np.vstack(typeset(source, lambda *_: "1").template.static.rings)


def gaps(source):
    """Return the widths of the blank columns between the glyphs, in ems."""
    rings = typeset(source, None).template.static.rings
    left, right = np.array(sorted((ring[:, 0].min(), ring[:, 0].max()) for ring in rings)).T
    widths = left[1:] - np.maximum.accumulate(right)[:-1]
    return widths[widths > 0]


@pytest.mark.parametrize("sign", [":=", "=:", "::=", "<=", ">=", "==", r":\approx"])
def test_a_relation_of_several_characters_has_space_only_around_it(sign):
    before, *inside, after = gaps(f"x {sign} x")
    assert max(inside) < 0.2 < 0.25 < min(before, after)


@pytest.mark.parametrize(
    ("coloured", "plain"),
    [
        (r"\textcolor{red}{x + [[w1]]} = y", "{x + [[w1]]} = y"),
        (r"\textcolor[rgb]{1,0,0}{x} y", "{x} y"),
        (r"\alpha\color{#010000}x + [[w1]]", r"\alpha x + [[w1]]"),
        (r"\colorbox{yellow}{so}", r"\text{so}"),
        (r"\fcolorbox{red}{yellow}{so}", r"\fbox{so}"),
    ],
)
def test_a_colour_is_left_out_with_a_warning(tmp_path, coloured, plain):
    assert np.array_equal(ink(coloured), ink(plain))
    assert as_plain_text(coloured) == as_plain_text(plain)
    for fields in (
        {"formulas": [coloured]},
        {"text": f"${coloured}$"},
        {"derivation": [f"a &= {coloured}"]},
    ):
        lesson = open_lesson(written(tmp_path, FIRST, FIRST | fields, version=3))
        assert lesson.warning.startswith("Page 2: Colours in formulas are not shown.")


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (r"\sum_{i=1}^m x_i", "= 0"),
        (r"P(y=1 \mid x)", "= p"),
        (r"1[y=k] + \{i=j\}", "= p = q"),
        (r"\left. f \right|_{x=0}", "= 1"),
        (r"\left\| a = b \right\|", "= 1"),
        (r"x \rightarrow [0, 1)", "= A"),
        ("w", ":= w - g"),
        ("a", "<= b"),
        ("a", r"\not= b"),
        (r"A \& B", "= 1"),
        (MATRIX, f"= {MATRIX}"),
        (CASES, f"= {CASES}"),
        ("", "= 1"),
    ],
)
@pytest.mark.parametrize("mark", ["", "&"])
def test_a_line_is_split_only_at_its_outer_level(left, right, mark):
    source = f"{left} {mark}{right} && Q & A && {{"
    assert DerivationLine.parse(source) == (left, right, "Q & A && {")
    assert DerivationLine.parse(f"{left} {mark}{right}") == (left, right, "")
    assert TypesetLine.of(source, None).right.template.width > 1


def test_a_line_whose_only_sign_is_in_brackets_is_aligned_there():
    assert DerivationLine.parse("(a = b)") == ("(a", "= b)", "")


@pytest.mark.parametrize("source", [r"\sum_{i=1}^m x", CASES, "a &= b & c", "a & && so"])
def test_a_line_needs_one_place_to_align_it(source):
    with pytest.raises(LrvizError, match="left &= right && reason"):
        DerivationLine.parse(source)


def test_rows_and_cells_are_spoken_apart():
    assert as_plain_text(r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}") == "( 1, 2; 3, 4 )"
