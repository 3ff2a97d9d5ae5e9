"""Names in other scripts, and the fonts that they need."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from PIL import Image

import lrviz
from lrviz.figures import text
from lrviz.figures.layout import figure_file
from lrviz.scenes.drawing.spans import formula, prose

SVG = "{http://www.w3.org/2000/svg}"
RARE = "\U00016fe1"


def figure_of(names=("x1",), X=(0, 1, 2, 3)):
    data = lrviz.Dataset(X, [0, 1, 1, 0], feature_names=names)
    return lrviz.figure(lrviz.train(data, steps=1), size=(700, 480))


def ink_by_column(words):
    """Return the height of the ink in each column of pixels of an axis title."""
    figure = figure_of()
    label = figure.axes[0].xaxis.label
    label.set_text(words)
    pixels = np.asarray(Image.open(io.BytesIO(figure_file(figure, "png"))).convert("L"))
    top = len(pixels) - int(label.get_window_extent().y1) - 3
    return np.trim_zeros((pixels[top:] < 200).sum(axis=0))


@pytest.mark.parametrize("word", ["שלום", "سلام"])
def test_right_to_left_text_ends_on_the_left(word):
    after_a_symbol = text.as_unicode(formula(".") + prose(f"{word}____"))
    assert ink_by_column(f"{word}____")[:15].max() <= 2
    assert ink_by_column(f"x{after_a_symbol}")[15:30].max() <= 2


def test_an_svg_marks_right_to_left_names():
    svg = figure_file(figure_of(["<גיל> & (A)!"]), "svg")
    root = ElementTree.fromstring(svg)
    assert {"\u202b<גיל> & (A)!\u202c", "0.0"} <= {e.text for e in root.iter(f"{SVG}text")}


def test_a_level_on_an_axis_is_not_read_as_a_formula():
    svg = figure_file(figure_of(X=["$\\no$", "$1-$2"] * 2), "svg")
    assert {"$\\no$", "$1-$2"} <= {e.text for e in ElementTree.fromstring(svg).iter(f"{SVG}text")}


def write_font(path, weight):
    pen, builder = TTGlyphPen(None), FontBuilder(1000)
    pen.moveTo((0, 0))
    for corner in ((0, 700), (700, 700)):
        pen.lineTo(corner)
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "rare"], pen.glyph())
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(RARE): "rare"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (800, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Newly Installed", "styleName": "Plain", "psName": "New"})
    builder.setupOS2(usWeightClass=weight)
    builder.setupPost()
    builder.save(path)


@pytest.mark.parametrize("weight", [400, 500])
def test_a_font_is_used_as_soon_as_it_is_installed(tmp_path, monkeypatch, request, weight):
    monkeypatch.setattr(text, "findSystemFonts", lambda: font_manager.findSystemFonts([tmp_path]))
    monkeypatch.setattr(text.fontManager, "ttflist", list(text.fontManager.ttflist))
    request.addfinalizer(text._listed_family_with.cache_clear)
    run = lrviz.train(lrviz.Dataset([RARE, "b"] * 2, [0, 1, 1, 0]), steps=1)
    with pytest.warns(UserWarning, match="No installed font"):
        run.export(tmp_path / "before.png", size=(300, 200))
    write_font(tmp_path / "new.ttf", weight)
    (tmp_path / "damaged.ttf").write_text("no font")
    text._list_new_fonts.cache_clear()  # In place of waiting for a second.
    run.export(tmp_path / "after.pdf", size=(300, 200))
    assert b"+New" in (tmp_path / "after.pdf").read_bytes()
