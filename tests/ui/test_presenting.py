import pytest
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QAbstractButton, QLabel

from lrviz.scenes.drawing.primitives import Label, Lines, Path
from lrviz.ui.render.sprites import pixels_of
from lrviz.ui.render.text import TYPESETTER

MAIN_LINES = (
    "boundary",
    "edges",
    "line",
    "curve",
    "sigmoid",
    "loss",
    "path",
    "run",
    "roc ",
    "roc: roc",
)


def test_f5_tucks_the_controls_away_and_esc_brings_them_back_and_never_quits(start):
    user = start()
    window, theme = user.window, user.window.theme
    user.press("F5", "F5")
    assert window.isFullScreen()
    shown = [each for each in window.findChildren(QAbstractButton) if each.isVisible()]
    names = ["Draw with the pen", "Erase ink", "Stop presenting"]
    assert [each.accessibleName() for each in shown] == names
    assert not window.menuBar().isVisible()
    user.press("PgDown", "PgDown", "PgUp", "T")
    assert (user.frame.step, window.sidebar.isVisible(), window.isFullScreen()) == (1, True, True)
    user.press("Esc", "Esc")
    assert (window.isVisible(), window.isFullScreen(), window.theme) == (True, False, theme)


@pytest.mark.parametrize(
    "options",
    [[], ["--sample", "iris"], ["--sample", "iris", "--model", "ovr", "--holdout", "0.3"]],
)
def test_at_1080p_text_has_24_pixels_and_main_lines_4(start, options):
    if not QFontDatabase.families():
        pytest.skip("without fonts, text has no meaningful width")
    user = start("--present", *options, size=(1920, 1080))
    window = user.window
    user.press("Right", "Right")
    for choice in ["usual", *(f"tab {name}" for name in user.tab_names if name != "shares")]:
        user.choose(choice)
        for panel in (window.panels[name] for name in window.panel_layout.shown):
            user.wait(lambda panel=panel: panel.plot.shown.items)
            assert panel.theme.small_size >= 24
            for key, item in panel.plot.shown.items.items():
                if isinstance(item, Label):
                    sizes = [
                        TYPESETTER.fitted(line, item.size, item.max_width)[1] for line in item.lines
                    ]
                    assert min(sizes) >= 24, (choice, key)
                elif isinstance(item, Lines | Path) and key.startswith(MAIN_LINES):
                    assert item.stroke.width >= 4, (choice, key)
        labels = (each for each in window.findChildren(QLabel) if each.isVisible())
        assert all(each.font().pixelSize() >= 24 for each in labels)
    names = [
        entry.text[0].text for entry in window.data_panel.legend.entries if entry.slot is not None
    ]
    assert tuple(names) == user.frame.dataset.classes


@pytest.mark.parametrize("key", ["B", "."])
def test_a_blank_screen_is_black_and_any_key_only_lifts_it(start, key):
    user = start("--lesson", "odds", "--present")
    for lifting in (key, "PgDown", "Esc"):
        user.press(key)
        image = user.window.grab().toImage()
        assert (pixels_of(image) == 0xFF000000).all()
        user.press(lifting)
        assert not user.window.presenter.blank.isVisible()
        assert (user.window.lesson_player.index, user.window.isFullScreen()) == (0, True)


@pytest.mark.parametrize("name", ["learning_rate", "init"])
def test_the_clicker_works_while_a_number_has_the_focus(start, name):
    user = start("--lesson", "odds")
    window, presenter = user.window, user.window.presenter

    def press_in_field(key):
        if presenter.is_projected:
            user.press("T")
        user.choose(f"type {name}")
        assert window.focusWidget().selectedText()
        user.press(key)

    press_in_field("PgDown")
    press_in_field("PgDown")
    press_in_field("PgUp")
    assert window.lesson_player.index == 1
    press_in_field("F5")
    assert presenter.is_projected
    for key in "B.":
        press_in_field(key)
        assert presenter.blank.isVisible()
        user.press(key)
    press_in_field("Esc")
    assert not presenter.is_on
    assert (user.frame.settings.learning_rate, user.frame.settings.init) == (0.1, (2, -9))


def test_a_full_stop_inside_a_number_is_still_a_decimal_point(start):
    user = start("--present")
    user.press("T")
    user.choose("type learning_rate")
    user.press("0", ".", "5", "Return")
    assert user.frame.settings.learning_rate == 0.5


@pytest.mark.parametrize("options", [[], ["--present"]])
def test_ctrl_plus_and_minus_scale_controls_and_plots_alike(start, options):
    user = start(*options, size=(1920, 1080))
    window = user.window

    def sizes():
        return window.data_panel.title_label.font().pixelSize(), user.items()[
            "boundary"
        ].stroke.width

    usual = sizes()
    user.press("Ctrl++", "Ctrl+=")
    assert all(now > 1.15 * before for now, before in zip(sizes(), usual, strict=True))
    user.press("Ctrl+0", "Ctrl+-")
    assert all(now < before for now, before in zip(sizes(), usual, strict=True))
    assert (window.width(), window.height()) == (1920, 1080)


def test_one_key_gives_a_lessons_panel_the_whole_board(start):
    user = start("--lesson", "cross-entropy", "--present")
    panel_layout, panel_area = user.window.panel_layout, user.window.panel_area
    user.press("Z")
    assert panel_area.panels["sigmoid"].size() == panel_area.size()
    user.press("Z")
    assert panel_layout.shown == ("data", "sigmoid")
    user.press("Shift+Z")
    assert panel_area.panels["data"].size() == panel_area.size()


def test_a_window_that_opens_presenting_is_full_screen(start):
    window = start("--present").window
    window.hide()
    window.show_to_suit_screen()
    assert window.isFullScreen()
