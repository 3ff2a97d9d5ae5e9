import json
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint

from lrviz.io.samples import SAMPLES
from lrviz.scenes.drawing.spans import prose
from lrviz.ui.dialogs.exporting import ExportDialog
from lrviz.ui.render.text import TYPESETTER
from lrviz.workspace.document import Source
from lrviz.workspace.load_request import LoadRequest
from tests.cases import IMAGE_PANELS
from tests.handwriting import drawn


def test_the_panels_are_built_and_offered_only_for_image_data(start):
    user = start()
    layout, actions = user.window.panel_layout, user.window.commands.by_name
    names = "tab pad", "tab mistakes", "enlarge images", "switch main"
    assert not IMAGE_PANELS & set(user.window.panels)
    assert not any(actions[name].isEnabled() for name in names)
    user.window.controller.do(
        user.workspace.load, LoadRequest(SAMPLES["digits"].load(), Source(""))
    )
    user.press("Right")
    assert layout.shown == ("images", "loss", "mistakes")
    assert all(actions[name].isEnabled() for name in names)
    assert user.window.panels["images"].theme == user.window.theme
    assert "Weights for 9: from" in user.window.panels["images"].plot.accessibleDescription()
    user.press("Ctrl+Z")
    assert layout.shown == ("data", "sigmoid", "loss", "classes")
    assert (
        not user.window.panel_area.main_switches["data"].isVisible() and "pad" not in user.tab_names
    )


def test_the_images_are_the_main_panel_and_the_data_are_one_click_away(start):
    user = start("--sample", "digits")
    layout, panel = user.window.panel_layout, user.window.panels["images"]
    assert "L2 penalty" in panel.note.text() and panel.note.isVisible()
    user.press("Right")
    images = user.items("images")["weights"]
    user.qtbot.mouseMove(panel.plot.viewport(), user.pixel(images.corners[2] + 3, "images"))
    user.wait(lambda: panel.headline.text().startswith("Weight for 2 in row 1, column 1"))
    user.click(user.window.panel_area.main_switches["images"])
    assert layout.shown[0] == "data" and not panel.isVisible()
    user.click(user.window.panel_area.main_switches["data"])
    user.press("F5")
    assert layout.shown[0] == "images" and panel.note.isVisible()
    user.press("Esc", "Ctrl+E")
    assert user.preview(ExportDialog).choice.export.panel == "images"


def test_a_clicked_mistake_is_shown_on_the_pad_and_keys_step_through_digits(start):
    user = start("--sample", "digits")
    user.press("Right")
    images = user.items("mistakes")["images"]
    user.drag(images.corners[3] + images.size / 2, panel="mistakes")
    assert user.workspace.view_state.selected == images.ids[3]
    user.press("X", "X", "Shift+X")
    assert user.workspace.view_state.selected == images.ids[4]
    assert "Selected: " in user.window.panels["mistakes"].plot.accessibleDescription()
    user.open_tab("pad")
    assert (user.items("pad")["selected"].colours == images.colours[4]).all()
    user.press("N")
    assert user.workspace.view_state.selected == images.ids[4] + 1
    user.press("C")
    assert "selected" not in user.items("pad")


def test_a_digit_drawn_with_the_mouse_is_recognised_and_cleared(start):
    user = start("--sample", "digits", "--learning-rate", "1")
    user.press("W")
    user.train_to(40)
    panel, (corner, _, far, *_) = user.window.panels["pad"], user.items("pad")["pad"].corners
    user.press("N")
    for stroke in drawn(4, 0):
        user.drag(*(corner + np.array(stroke) * (far - corner)), panel="pad")
    assert len(user.workspace.view_state.drawing) == 2
    assert panel.plot.accessibleDescription().startswith("Predicted 4. Probabilities are 0: ")
    user.click(panel.buttons["Clear"])
    assert user.workspace.view_state.drawing == () and "bar 4" not in user.items("pad")


def test_all_tabs_fit_in_a_small_window_and_none_moves(start):
    user = start("--sample", "digits", size=(1024, 768))
    layout, places = user.window.panel_layout, set()
    for group in layout.groups:
        user.click(user.window.panel_area.strips[layout.open_tab].tabs[group], share=0.3)
        tabs = user.window.panel_area.strips[layout.open_tab].tabs.values()
        for tab in tabs:
            room, size = tab.width() - tab.theme.px(14), tab.theme.small_size
            assert TYPESETTER.fitted(prose(tab.text()), size, room)[0] == prose(tab.text())
        places.add(tuple(tab.mapTo(user.window, QPoint()).toTuple() for tab in tabs))
    assert len(places) == 1


def test_a_lesson_can_show_the_panels_with_any_data(start):
    digits = [{"sample": "digits"}, {"view": {"drawing": [[[0.5, 0.1], [0.5, 0.9]]]}}]
    pages = [
        {"title": "Iris", "panels": ["images", "mistakes"], "do": [{"sample": "iris"}]},
        {"title": "Digits", "panels": ["images", "pad"], "do": digits},
    ]
    lesson = {"format": "lrviz-lesson", "version": 1, "title": "Pixels", "pages": pages}
    Path("own.lrlesson").write_text(json.dumps(lesson))
    user = start("--lesson", "own.lrlesson")
    layout = user.window.panel_layout
    user.wait(lambda: layout.shown == ("images", "mistakes"))
    user.settle()
    assert "hint" in user.items("images") and "hint" in user.items("mistakes")
    user.press("PgDown")
    assert layout.shown == ("images", "pad") and "stroke 0" in user.items("pad")
    user.window.lesson_player.leave()
    user.settle()
    assert layout.shown == ("data", "sigmoid", "loss", "classes")
