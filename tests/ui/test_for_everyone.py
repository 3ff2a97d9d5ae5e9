"""The keyboard alone, screen readers, and eyes that see colours otherwise."""

from itertools import combinations

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QAction, QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication, QMenu, QScrollArea, QSpacerItem, QWidget, QWidgetItem

from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.theme import THEMES, mix
from lrviz.scenes.text.caption import question_colour
from lrviz.ui.dialogs.exporting import ExportDialog
from lrviz.ui.dialogs.keys import KeysDialog
from lrviz.ui.dialogs.lesson_editor import LessonEditor
from lrviz.ui.render import sprites
from tests.cases import dataset_of
from tests.colours import contrast, lab_for_a_deuteranope, luminance

both_themes = pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)


def test_points_are_placed_moved_and_erased_with_keys_alone(start):
    user = start()
    user.press("Ctrl+N", "Ctrl+Left", "A", "2", "Ctrl+Right", "Ctrl+Right", "Ctrl+Up", "Ins")
    assert user.frame.dataset.X.tolist() == [[-0.2, 0], [0.2, 0.2]]
    assert user.frame.dataset.labels.tolist() == [0, 1]
    assert "crosshair" in user.items()
    user.press("N", "Ctrl+Shift+Down", "Ctrl+Shift+Down")
    assert user.frame.dataset.X[0].tolist() == [-0.2, -0.4]
    assert user.hint.startswith("Point 1 is at (−0.2, −0.4).")
    user.press("Shift+N", "Del")
    assert user.frame.dataset.labels.tolist() == [0]
    user.press("Del")
    assert user.hint == "No point is selected. Press N to select one."
    user.press("Ctrl+Z")
    assert len(user.frame.dataset) == 2


def entries_of(menu):
    for action in menu.actions():
        yield from entries_of(action.menu()) if isinstance(action.menu(), QMenu) else [action]


def test_every_key_has_a_menu_entry_a_line_in_the_list_and_one_meaning(start):
    user = start()
    in_menus = set(entries_of(user.window.menuBar()))
    keyed = [action for action in user.window.findChildren(QAction) if action.shortcuts()]
    assert set(keyed) <= in_menus
    keys = [each.toString() for action in keyed for each in action.shortcuts()]
    assert len(keys) == len(set(keys))

    user.press("?")
    listed = [keys for rows in user.dialog(KeysDialog).sections.values() for keys in rows.values()]
    summed_up = ("Ctrl+arrows", "Ctrl+Shift+arrows", "1 … 9, 0", "H, J, K, L")
    assert set(summed_up) <= set(listed)
    for name, action in user.window.commands.by_name.items():
        if action.shortcuts() and not name.startswith(("crosshair", "nudge", "class", "turn")):
            assert action.shortcut().toString() in [each.split(" or ")[0] for each in listed]


def test_the_model_menu_does_what_the_sidebar_does(start):
    user = start()
    for setting, control in user.window.sidebar.training.choices.items():
        for value in reversed(control.buttons):
            user.choose(f"{setting} {value}")
            user.wait(lambda: not user.workspace.playing)  # The exact fit starts by itself.
            user.settle()
            assert control.buttons[value].isChecked()
            assert user.window.commands.by_name[f"{setting} {value}"].isChecked()
    user.choose("type l2")
    user.press("2", "Return")
    assert user.frame.settings.l2 == 2


def unnamed(root):
    stops = (w for w in root.findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus)
    stops = (w for w in stops if not w.focusProxy())  # The insides of a spin box.
    names = {w: QAccessible.queryAccessibleInterface(w).text(QAccessible.Text.Name) for w in stops}
    return [w for w, name in names.items() if w.isVisible() and not name.strip("+− ")]


def test_every_control_has_a_name(start):
    user = start("--lesson", "descent")
    for name in ("l1", "init", "sample size"):
        user.choose(f"type {name}")
    user.press("Esc")
    assert unnamed(user.window) == []
    for key, kind in (("Ctrl+E", ExportDialog), ("Ctrl+L", LessonEditor)):
        user.press(key)
        dialog = user.preview(kind)
        assert unnamed(dialog) == []
        dialog.reject()
        user.return_to_window()


def test_tab_goes_through_the_window_in_reading_order(start):
    user = start("--lesson", "linear")
    user.press("Right")  # The first step shows the timeline.
    window = user.window
    parts = [
        window.top_bar,
        window.sidebar,
        window.lesson_card,
        window.panel_area,
        window.timeline,
    ]
    window.top_bar.source.setFocus()
    stops = []
    while (stop := QApplication.focusWidget()) not in stops:
        stops.append(stop)
        user.qtbot.keyClick(stop, Qt.Key.Key_Tab)
    owners = [next(i for i, part in enumerate(parts) if part.isAncestorOf(stop)) for stop in stops]
    assert owners == sorted(owners)
    assert set(owners) == set(range(len(parts)))
    corners = {stop: stop.mapTo(window, QPoint()) for stop in stops}
    horizontal = [corners[stop].x() for stop in stops if window.top_bar.isAncestorOf(stop)]
    down = [
        corners[stop].y()
        for stop in stops
        if isinstance(parts[owners[stops.index(stop)]], QScrollArea)
    ]
    assert (horizontal, down) == (sorted(horizontal), sorted(down))


@both_themes
def test_the_controls_text_meets_wcag_aa(theme):
    backgrounds = theme.card, theme.window, theme.well, question_colour(theme)
    for ink in (theme.text, theme.muted, theme.accent, theme.error):
        assert min(contrast(ink, paper) for paper in backgrounds) >= 4.5
    assert contrast(theme.on_accent, theme.accent) >= 4.5
    assert contrast(theme.on_accent, mix(theme.accent, theme.text, 0.25)) >= 4.5


@both_themes
@pytest.mark.parametrize("options", [[], ["--sample", "many-blobs", "--model", "ovr"]])
def test_the_panels_text_meets_wcag_aa_on_any_shading(start, theme, options):
    user = start(*options)
    user.choose(theme.name)
    user.choose("compare rates")
    user.press(*["Right"] * 5, "N")
    for tab in set(user.tab_names) - {"shares"}:
        user.choose(f"tab {tab}")
        for name in user.window.panel_layout.shown:
            items = user.items(name)
            for key, label in (pair for pair in items.items() if isinstance(pair[1], Label)):
                papers = map(theme.tint, range(10)) if name == "data" else [theme.card]
                if key.startswith(("cell ", "outcome ")):
                    papers = [items[f"shade {key.split()[1]}"].colour]
                papers = [label.background] if label.background else papers
                assert min(contrast(label.colour, paper) for paper in papers) >= 4.5


@both_themes
def test_class_colours_differ_for_a_deuteranope(theme):
    seen = map(lab_for_a_deuteranope, theme.classes)
    assert min(np.linalg.norm(first - second) for first, second in combinations(seen, 2)) >= 15


@both_themes
def test_class_markers_differ_in_greyscale_by_their_shapes_alone(qapp, theme):
    def ink(slot):
        sprite = sprites.marker_sprite(slot, 24, theme, 1.0)
        image = QImage(sprite.size(), QImage.Format.Format_RGB32)
        image.fill(QColor(theme.card))
        with QPainter(image) as painter:
            painter.drawImage(0, 0, sprite)
        grey = luminance(sprites.pixels_of(image)[..., None] >> np.array([16, 8, 0]) & 255)
        assert contrast(theme.classes[slot], theme.card) >= 2
        return abs(grey - luminance(theme.card)) > abs(grey - luminance(theme.classes[slot]))

    for first, second in combinations(map(ink, range(10)), 2):
        assert (first ^ second).sum() >= 0.08 * (first | second).sum()


def test_lines_in_a_class_colour_carry_its_name_or_marker(start):
    user = start("--sample", "three-in-a-row", "--model", "ovr", "--optimizer", "newton")
    user.press(*["Right"] * 5)
    names = [user.items()[f"name {slot}"].lines[0][0].text for slot in range(3)]
    assert names == ["Class A", "Class B", "Class C"]
    other = start(dataset_of([0, 1, 2, 3, 4, 5], "aabbcc"))
    other.press("Right")
    assert other.items()["curve markers"].slots.tolist() == [0, 1, 2]


def test_a_key_that_outruns_the_frame_finds_its_action_already_disabled(start):
    user = start()
    for name in ("blank", "next point"):
        user.window.commands.by_name[name].trigger()
    user.settle()
    assert (len(user.frame.dataset), user.workspace.view_state.selected) == (0, None)


def test_python_keeps_no_layout_items_which_qt_may_free_without_notice(start):
    def items():
        kinds = QWidgetItem, QSpacerItem
        return {id(each) for each in shiboken6.getAllValidWrappers() if isinstance(each, kinds)}

    before = items()
    start("--lesson", "odds").press("PgDown")
    assert items() <= before
