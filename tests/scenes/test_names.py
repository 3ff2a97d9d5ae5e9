"""Long names stay distinct and apart, and right-to-left names keep their own direction."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from lrviz.figures.text import TYPESETTER
from lrviz.io.samples import SAMPLES
from lrviz.scenes.drawing.primitives import Label, rectangle
from lrviz.scenes.drawing.spans import as_string, isolated, named, prose
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.text.abbreviations import abbreviated, name_lines
from lrviz.scenes.view_state import Angles, ViewState
from tests.cases import LONG_CLASSES, LONG_FEATURES, long_named, trained_frame

WORDS = (
    "blood",
    "bloody",
    "pressure",
    "(systolic)",
    "(diastolic)",
    "stage",
    "1",
    "10",
    "100",
    "血圧",
)
NAMES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)


def scene_of(panel, frame, size=(370, 260), **view):
    return PANELS[panel].scene(PanelInput.of(frame, ViewState(**view)), *size, LIGHT)


def drawn(scene, key):
    """The words of a label and of its second line, after they are fitted into their room."""
    labels = filter(None, map(scene.items.get, (key, f"{key}, second line")))
    lines = (TYPESETTER.fitted(x, each.size, each.max_width) for each in labels for x in each.lines)
    return " ".join(as_string(text) for text, _ in lines)


@pytest.mark.parametrize(
    ("names", "maximum", "expected"),
    [
        (("Blood pressure (systolic)", "Blood pressure (diastolic)"), 16, "Blood…(systolic)"),
        (("PetalLengthInCm", "PetalWidthInCm"), 11, "Pet…Length…"),
        (("measurement_100", "measurement_1000"), 8, "mea…_100"),
        (("Cholesterol", "Age"), 8, "Cholest…"),
        (("Age", "Agent"), 3, "Age"),
    ],
)
def test_an_abbreviation_keeps_the_word_that_differs(names, maximum, expected):
    assert abbreviated(names[0], names, maximum) == expected


@given(st.lists(NAMES, min_size=2, max_size=6, unique=True).map(tuple), st.integers(1, 40))
def test_different_names_are_never_abbreviated_alike(names, maximum):
    short = [abbreviated(name, names, maximum) for name in names]
    assert len(set(short)) == len(names)
    assert all(a == name for a, name in zip(short, names, strict=True) if len(name) <= maximum)


def test_a_name_is_wrapped_before_it_is_abbreviated():
    name = LONG_FEATURES[0]
    assert name_lines(name, LONG_FEATURES, 20) == (name,)
    assert name_lines(name, LONG_FEATURES, 9) == ("Blood pressure", "(systolic)")


def test_names_are_cut_before_the_numbers_beside_them():
    first, second = (named(name, LONG_FEATURES) for name in LONG_FEATURES)
    text = first + prose(" = 120, ") + second + prose(" = ") + prose("80")
    fitted, size = TYPESETTER.fitted(text, 14, 280)
    assert TYPESETTER.width(fitted, size) <= 280 and size >= 12
    assert [as_string(fitted).count(part) for part in ("(sys", "(dia", "= 120,", "= 80")] == 4 * [1]


@pytest.mark.parametrize("width", [300, 370, 700])
@pytest.mark.parametrize(
    ("panel", "features", "classes"),
    [
        ("classes", ["head 0", "head 1"], "name {}"),
        ("confusion", [], "row {}"),
        ("roc", [], "{} name"),
        ("step", ["update 0 0", "update 1 0"], None),
        ("neuron", ["input 0 name", "input 1 name"], None),
        ("predict", ["term 2 0", "term 3 0"], None),
        ("coefficients", ["term 1 name", "term 2 name"], None),
        ("forest", ["term 0 name", "term 1 name"], None),
        ("surface", ["x title", "y title"], None),
        ("loss-surface", ["box 0 x title", "box 0 y title"], None),
    ],
)
def test_every_panel_tells_long_names_apart(panel, features, classes, width):
    scene = scene_of(panel, trained_frame(long_named(), 3), (width, 300))
    for key, part in zip(features, ("(s", "(d"), strict=False):
        assert part in drawn(scene, key)
    if classes:
        assert len({drawn(scene, classes.format(k)) for k in range(3)}) == len(LONG_CLASSES)


@pytest.mark.parametrize(("sample", "steps"), [("penguins", 0), ("penguins", 40), ("iris", 40)])
def test_the_classes_table_of_a_small_window_has_whole_names(sample, steps):
    dataset = SAMPLES[sample].load()
    scene = scene_of("classes", trained_frame(dataset, steps))
    assert tuple(drawn(scene, f"name {slot}") for slot in dataset.slots) == dataset.classes
    assert (drawn(scene, "head 0"), drawn(scene, "head 1")) == dataset.feature_names
    assert scene.items["name 0"].size >= 12


def outline(label):
    _, (left, top, width, height) = TYPESETTER.lay_out(label)
    pad = 0.3 * label.size
    corners = rectangle(left + pad, top + pad, width - 2 * pad, height - 2 * pad)
    place = Affine2D().rotate_deg(label.angle).translate(*np.add(label.at, label.offset))
    return Path(place.transform(corners))


@pytest.mark.parametrize("size", [(400, 520), (800, 450)])
def test_long_titles_of_a_3d_view_stay_apart_and_inside(size):
    names = tuple(f"Systolic blood pressure at the {n} visit to the clinic (mmHg)" for n in "12")
    frame = trained_frame(replace(long_named(2), feature_names=names), 3)
    for angles in product(range(-170, 180, 35), (10, 30, 65, 90)):
        items = scene_of("surface", frame, size, surface_angles=Angles(*angles)).items
        titles = [outline(item) for key, item in items.items() if key.endswith(" title")]
        assert titles and not any(a.intersects_path(b) for a, b in combinations(titles, 2))
        corners = np.vstack([each.vertices for each in titles])
        assert ((corners >= 0) & (corners <= size)).all(), angles


def test_a_right_to_left_name_in_a_sentence_is_drawn_by_itself():
    spans = prose(f"For {isolated('חולה!')}: {isolated('well!')}")
    assert as_string(spans) == "For חולה!: well!"
    assert [span.drawn_text for span in spans] == ["For ", "\u2068חולה!\u2069", ": well!"]


@pytest.mark.parametrize("panel", PANELS)
def test_every_panel_isolates_right_to_left_names(panel):
    dataset = long_named()
    classes = ("בריא!", "חולה (1)", "مريض؟", *dataset.slot_names[3:])
    dataset = replace(dataset, feature_names=("גיל?", "ضغط."), slot_names=classes)
    scene = scene_of(panel, trained_frame(dataset, 3, model="ovr"), (700, 500))
    texts = [x for item in scene.items.values() if isinstance(item, Label) for x in item.lines]
    texts += [scene.headline, *(entry.text for entry in scene.legend)]
    texts += [axis.title for axis in scene.axes or ()]
    for span in (span for text in texts for span in text):
        if any("\u0590" <= letter <= "\u06ff" for letter in span.text):
            assert span.drawn_text.startswith("\u2068")
