"""The front end of live pages, run natively. tests/web/test_live.py runs it in browsers."""

import json
from base64 import b64encode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lrviz
from lrviz.core.locale import DEFAULT_LOCALE, Locale, current_locale
from lrviz.io.samples import SAMPLES
from lrviz.live import page as page_module
from lrviz.live import session
from lrviz.live.advice import for_touch
from lrviz.scenes.panels import PANELS
from lrviz.training.settings import Settings
from lrviz.workspace.load_request import LoadRequest


def sample(name):
    return LoadRequest.of_sample(SAMPLES[name], Settings())


def test_points_are_added_moved_and_erased_and_each_is_undone(read):
    reader = read(LoadRequest.blank(Settings()))
    reader.drag((-2, 1))
    reader.use("tools", "class 1")
    reader.drag((2, -1))
    assert reader.workspace.dataset.labels.tolist() == [0, 1]
    reader.use("tools", "move")
    reader.drag((2, -1), (2.5, 0), (3, 2))
    assert pytest.approx(np.array([(-2, 1), (3, 2)]), abs=0.03) == reader.workspace.dataset.X
    reader.use("tools", "erase")
    reader.drag((-2, 1))
    assert "two classes" in reader.text("guidance")
    reader.use("tools", "undo")
    reader.press("Ctrl+Z")
    assert pytest.approx(np.array([(-2, 1), (2, -1)]), abs=0.03) == reader.workspace.dataset.X


def test_settings_from_the_sidebar_train_as_python_does_and_the_weights_download(read):
    reader = read(sample("overlapping"))
    reader.pick("sidebar", "optimizer", "SGD")
    reader.use("sidebar", "learning_rate", "0,3")
    reader.use("sidebar", "l2", 0.01)
    reader.press(*["Right"] * 7)
    reader.send(["slide", "transport", "step slider", "5"], ["end slide"])
    assert "Step 5" in reader.text("transport")
    reader.choose("more", "Download the weights")
    options = {"optimizer": "sgd", "learning_rate": 0.3, "l2": 0.01, "steps": 5}
    expected = lrviz.train(lrviz.sample("overlapping"), **options).model.weights
    assert json.loads(reader.downloads[0]["text"])["weights"] == pytest.approx(expected, abs=1e-14)


def test_a_refused_number_gets_a_sentence_and_the_field_gets_its_value_back(read):
    reader = read()
    update = reader.exchange(["use", "sidebar", "learning_rate", "fast"])
    assert "“fast” is not a number." in reader.text("guidance")
    assert "sidebar" in update["regions"]
    assert reader.controls("sidebar")["learning_rate"][1]["value"] == "0.1"


def test_a_second_view_gets_the_controls_of_panels_that_are_opened_again(read):
    reader = read()
    reader.choose("panels", "ROC curve")
    reader.use("buttons-roc", "close")
    reader.regions.clear()
    reader.send(["greet"])
    reader.choose("panels", "ROC curve")
    assert "threshold" in reader.controls("sliders-roc")


def test_work_counts_as_unsaved_from_an_edit_until_its_download(read):
    reader, found = read(), []
    for keys in ("Right", "A", "Ctrl+S"):
        found.append(reader.exchange(["key", keys, False])["hasUnsavedWork"])
    assert found == [False, True, False]


def test_one_drag_of_a_slider_is_undone_at_once(read):
    reader = read()
    for position in (3, 4, 5):
        reader.send(["slide", "sidebar", "learning_rate slider", str(position)])
    reader.send(["end slide"])
    assert reader.workspace.settings.learning_rate == 0.02
    reader.press("Ctrl+Z")
    assert reader.workspace.settings.learning_rate == 0.1


@pytest.mark.parametrize("name", ["overlapping", "iris", "digits"])
def test_every_panel_that_suits_the_data_opens_and_is_described(read, name):
    reader = read(sample(name), is_phone=name == "iris")
    reader.press("Right")
    layout = reader.page.stage.layout
    slow = {"path"} if name == "digits" else set()
    for panel in set(filter(layout.suits, PANELS)) - {layout.main} - slow:
        reader.choose("panels", PANELS[panel].title)
        assert panel in reader.shown and len(reader.descriptions[panel]) > 20


def test_the_threshold_is_dragged_and_typed_and_a_surface_is_turned(read):
    reader = read()
    reader.drag((9, 0.5), (9, 0.8), panel="sigmoid")
    assert reader.workspace.view_state.threshold == 0.8
    reader.choose("panels", "ROC curve")
    reader.use("sliders-roc", "threshold", 0.25)
    assert reader.workspace.frame.threshold == 0.25
    reader.choose("panels", "Probability surface")
    before = reader.page.stage.layout.panel("surface").angles()
    reader.drag((200, 200), (260, 200), panel="surface")
    assert reader.workspace.view_state.surface_angles.azimuth == pytest.approx(before.azimuth - 21)


def test_a_ghost_the_fan_and_an_overlay_are_drawn(read):
    reader = read()
    for title in ("Keep this boundary", "Fits of 100 resamples", "Support vector machine (SVM)"):
        reader.choose("compare", title)
    description = reader.descriptions["data"]
    assert all(words in description for words in ("step 0", "100 resamples", "SVM")), description


def test_work_that_would_hold_up_the_page_is_stopped_with_a_sentence(read, monkeypatch):
    monkeypatch.setattr(session, "LONGEST_TASK", -1)
    reader = read()
    reader.choose("compare", "Fits of 100 resamples")
    assert session.TOO_SLOW in reader.text("guidance")


def test_a_downloaded_document_opens_in_python_and_in_the_page(read, tmp_path):
    reader = read()
    reader.press("Right", "Right", "Ctrl+S")
    (download,) = reader.downloads
    path = tmp_path / download["name"]
    path.write_text(download["text"])
    assert lrviz.load_run(path).steps == 2
    reader.choose("data", "Blank plane")
    reader.send(["open", "mine.lrviz", b64encode(path.read_bytes()).decode()])
    assert "Opened mine.lrviz at step 2 of 2." in reader.text("guidance")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged or cut short"),
        (b"\x89PNG\xff", "damaged or cut short"),
        (b'{"format": "lrviz-lesson"}', "is not an lrviz document"),
        (b'{"format": "lrviz-document", "version": 99}', "Update lrviz"),
        (b'{"format": "lrviz-document", "version": 3}', '"features" is missing'),
        (b" " * 101, "is over"),
    ],
)
def test_a_file_that_cannot_be_opened_changes_nothing(read, monkeypatch, content, cause):
    monkeypatch.setattr("lrviz.live.files.MAX_DOCUMENT_BYTES", 100)
    reader = read()
    before = reader.workspace.dataset
    reader.send(["open", "a.lrviz", b64encode(content).decode()])
    assert cause in reader.text("guidance") and reader.workspace.dataset is before


def test_a_class_is_renamed_and_its_name_stays_as_typed(read):
    reader = read()
    reader.press("F2")
    reader.use("popup", "answer", "R&D <b>")
    assert "R&D <b>" in reader.text("tools") and reader.regions["popup"] == []


def test_the_store_starts_again_so_that_memory_stays_flat(read, monkeypatch):
    monkeypatch.setattr(page_module, "STORE_BYTES", 50_000)
    reader, sizes = read(), []
    for _ in range(40):
        reader.press("Right")
        sizes.append(len(reader.values))
    assert max(sizes[20:]) < 1.5 * max(sizes[:20]) and min(np.diff(sizes)) < 0


def test_the_page_has_its_own_notation_and_language(read):
    reader = read(locale=Locale("theta", "de"))
    assert "Trainieren" in reader.text("transport") and "θ₁" in reader.text("sidebar")
    assert current_locale() == DEFAULT_LOCALE


@pytest.mark.parametrize(
    ("advice", "reworded"),
    [
        ("Click to add a point to A.  Space trains, Ctrl+Z undoes.", "Tap to add a point to A."),
        (
            "This line is wrong. Press Space and watch.",
            "This line is wrong. Press Train and watch.",
        ),
        ("Try it: press O to keep this line. Repeat this a few times.", ""),
        ("Drag to turn it, or press H, J, K or L. V tilts it.", "Drag to turn it."),
        ("Click to add a point to click.", "Tap to add a point to click."),
    ],
)
def test_a_phone_is_not_told_to_press_keys(advice, reworded):
    assert for_touch(advice) == reworded


@settings(max_examples=12)
@given(st.sampled_from(["overlapping", "iris"]), st.booleans(), st.randoms(use_true_random=False))
def test_no_sequence_of_controls_and_keys_causes_a_fault(read, name, is_phone, random):
    reader = read(sample(name), is_phone)
    keys = sorted(reader.exchange(["greet"])["keys"])
    for _ in range(25):
        region = "popup" if reader.regions["popup"] else random.choice(sorted(reader.regions))
        controls = sorted(reader.controls(region).keys() - {"digits"})
        if controls and random.random() < 0.7:
            reader.send(["use", region, random.choice(controls), str(random.randrange(4))])
        else:
            reader.press(random.choice(keys))
        assert reader.workspace.failure is None
