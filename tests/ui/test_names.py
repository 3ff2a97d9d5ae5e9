"""Long names and right-to-left names in the window's own controls."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QImage, QPainter

from lrviz.core.data.schema import Category, Schema
from lrviz.interaction.panels.data import axis_choices
from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import named
from lrviz.ui.render.text import draw_label
from tests.cases import ward_table

START = "The measurement that the nurse took on the patient's first visit to the clinic, "


def test_menus_and_buttons_tell_long_names_apart(start):
    levels = tuple(f"{START}{side} wing" for side in ("east", "north", "west"))
    names = f"{START}age", "ward", f"{START}dose"
    schema = Schema((None, Category(levels), None))
    dataset = replace(ward_table(has_counts=False), feature_names=names, schema=schema)
    user = start(dataset, size=(1024, 768))
    titles = [each.title for each in axis_choices(user.workspace, is_vertical=False)]
    assert [title.split("…")[-1] for title in titles] == ["age", "ward", "dose"]
    button = user.window.data_panel.case_controls.controls[1]
    for entry, side in zip(button.menu().actions(), ("east", "north", "west"), strict=True):
        entry.trigger()
        user.settle()
        assert side in entry.text() and side in button.text()
        assert button.sizeHint().width() <= button.width()


def inked_rows(name):
    """For each column of pixels that has ink, the number of rows that have it."""
    image = QImage(300, 80, QImage.Format.Format_Grayscale8)
    image.fill(255)
    with QPainter(image) as painter:
        draw_label(painter, Label((named(name),), (0, 0), 40, "#000000"), 150, 40)
    counts = (np.frombuffer(image.constBits(), np.uint8).reshape(80, 300) < 128).sum(axis=0)
    return counts[counts > 0]


def test_a_name_ends_with_its_punctuation_in_either_direction(qapp):
    # An underscore is a thin line, and these letters have tall strokes on both sides.
    latin, hebrew = inked_rows("HH__"), inked_rows("םם__")
    assert latin[-10:].max() < 6 < latin[:10].max()
    assert hebrew[:10].max() < 6 < hebrew[-10:].max()
