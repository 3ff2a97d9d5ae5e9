import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

import lrviz
from lrviz.cli.main import main
from lrviz.ui.dialogs.exporting import ExportDialog
from tests.cases import SIX_X, pixels_in, six

LEFT = Qt.MouseButton.LeftButton


def save(user, path):
    user.click(user.preview(ExportDialog).confirm)
    user.answer_file_dialog(path)
    assert "Saved" in user.hint


@pytest.mark.parametrize(
    ("kind", "suffix", "options"),
    [
        ("figure", ".png", {"panel": "all", "size": (900, 500), "theme": "dark"}),
        ("figure", ".svg", {"panel": "loss"}),
        ("figure", ".pdf", {}),
        ("figure", ".svg", {"panel": "roc", "title": "<b>$5 & up", "plain": True}),
        ("animation", ".gif", {"size": (300, 200)}),
        ("weights", ".npz", {}),
        ("weights", ".tex", {}),
        ("coefficients", ".csv", {"panel": "coefficients"}),
        ("coefficients", ".tex", {"panel": "coefficients"}),
        ("loss", ".csv", {"panel": "loss"}),
        ("roc", ".csv", {"panel": "roc"}),
        ("points", ".csv", {"panel": "data"}),
    ],
)
def test_dialog_command_line_and_python_write_the_same_file(start, tmp_path, kind, suffix, options):
    user = start(six())
    user.click(user.window.panels["loss"].buttons["Log"])
    user.press("Right", "Right", "Right", "Left", "+", "Ctrl+S")
    user.answer_file_dialog(tmp_path / "work.lrviz")
    user.press("Ctrl+E")
    dialog = user.preview(ExportDialog)
    user.click(dialog.kind.buttons[kind])
    user.click(dialog.formats[kind].buttons[suffix])
    if kind == "figure":
        user.pick(
            dialog.panel, dialog.panel.itemText(dialog.panel.findData(options.get("panel", "data")))
        )
        user.qtbot.keyClicks(dialog.title, options.get("title", ""))
        if options.get("plain"):
            user.click(dialog.plain, share=0.03)
        user.click(dialog.theme_choice.buttons[options.get("theme", "light")])
    for box, side in zip(dialog.sides, options.get("size", ()), strict=False):
        box.selectAll()
        user.qtbot.keyClicks(box, str(side))
    user.preview(ExportDialog)
    assert dialog.text.toPlainText() or not dialog.picture.image.isNull()
    save(user, tmp_path / "dialog")

    flags = [
        "--plain"
        if name == "plain"
        else f"--{name}={'{}x{}'.format(*value) if name == 'size' else value}"
        for name, value in options.items()
    ]
    assert main(["export", "work.lrviz", "-o", f"command{suffix}", *flags]) == 0
    lrviz.load_run("work.lrviz").export(f"python{suffix}", **options)
    assert len({path.read_bytes() for path in tmp_path.glob(f"*{suffix}")}) == 1


def test_exported_weights_predict_what_the_screen_shows_and_load_back(start, tmp_path):
    user = start(six(20, 100))
    user.press(*5 * ["Right"], "Left")

    def scores_on_screen():
        return sorted(z for k in (0, 1) for z in user.items("sigmoid")[f"labels {k}"].ends[:, 0, 0])

    on_screen = scores_on_screen()
    user.choose("export weights")
    save(user, tmp_path / "w")
    assert sorted(lrviz.load_model("w.json").decision_function(SIX_X * 20 + 100)) == on_screen
    user.choose("weights in")
    user.answer_file_dialog(tmp_path / "w.json")
    assert user.frame.last_step == 0
    assert scores_on_screen() == on_screen


def test_nothing_to_export_is_said_in_the_dialog(start):
    user = start()
    user.choose("export animation")
    dialog = user.preview(ExportDialog)
    assert "no training to animate" in dialog.message.text()
    assert not dialog.confirm.isEnabled()


def test_a_cancelled_animation_leaves_no_file(start, tmp_path):
    user = start()
    user.train_to(300)
    user.choose("export animation")
    dialog = user.preview(ExportDialog)
    dialog.frames.setValue(1000)
    user.click(dialog.confirm)
    user.answer_file_dialog(tmp_path / "film.gif", wait=False)
    user.wait(lambda: user.window.guidance.progress.value() > 0)
    job = user.window.controller.job
    user.click(user.window.guidance.cancel)
    job.join()
    assert user.hint == "Cancelled."
    assert not list(tmp_path.glob("*.gif"))


def test_a_panel_is_copied_to_the_clipboard(start):
    user = start()
    user.press("Ctrl+C")
    assert QApplication.clipboard().image().size().toTuple() == (1600, 900)
    QApplication.clipboard().clear()


def test_the_window_exports_in_the_chosen_theme_which_is_remembered(start, tmp_path):
    user = start()
    user.choose("dark")
    user.choose("export window")
    user.answer_file_dialog(tmp_path / "window.png")
    pixels = pixels_in(tmp_path / "window.png")
    assert pixels.shape[1] == 2 * 1440
    assert pixels.mean() < 70
    assert start().window.theme.name == "dark"


def test_a_figure_has_every_point_or_exactly_the_chosen_view(start, tmp_path):
    def exported_view():
        user.press("Ctrl+S")
        if not (tmp_path / "lesson 1.2.lrviz").exists():
            user.answer_file_dialog(tmp_path / "lesson 1.2")
        user.wait(lambda: user.window.windowTitle() == "lesson 1.2.lrviz – lrviz")
        (axes,) = lrviz.figure(lrviz.load_run("lesson 1.2.lrviz")).axes
        return (*axes.get_xlim(), *axes.get_ylim())

    user = start(size=(1024, 768))
    user.drag((-4, -5.7))
    assert exported_view()[2] < -5.7
    user.press("+", "+", "Right")
    view = user.workspace.view
    assert exported_view() == pytest.approx((view.left, view.right, view.bottom, view.top))


def test_the_dialog_says_that_a_web_page_has_the_points_and_writes_what_python_does(
    start, tmp_path
):
    user = start(six())
    user.press("Right", "Right", "Ctrl+S")
    user.answer_file_dialog(tmp_path / "work.lrviz")
    user.choose("export web")
    dialog = user.preview(ExportDialog)
    assert "contains the data points" in dialog.message.text()
    assert not dialog.theme_choice.isVisible()
    dialog.frames.setValue(2)
    save(user, tmp_path / "window.html")
    lrviz.load_run(tmp_path / "work.lrviz").export(tmp_path / "python.html", frames=2)
    assert (tmp_path / "window.html").read_bytes() == (tmp_path / "python.html").read_bytes()


@pytest.mark.parametrize(
    ("action", "typed", "name"),
    [
        ("export weights", "exam.json", "exam.json"),
        ("export weights", "exam", "exam.json"),
        ("export weights", "exam 1.2", "exam 1.2.json"),
        ("export weights", "exam.csv", "exam.csv.json"),
        ("export window", "exam", "exam.png"),
    ],
)
def test_a_file_is_replaced_only_after_a_question(start, tmp_path, action, typed, name):
    def visible(kind):
        return [each for each in user.window.findChildren(kind) if each.isVisible()]

    def answer():
        if boxes := visible(QMessageBox):
            contents_when_asked.append((tmp_path / name).read_bytes())
            user.qtbot.mouseClick(boxes[0].button(QMessageBox.StandardButton.Yes), LEFT)

    (tmp_path / name).write_bytes(b"mine")
    user, contents_when_asked = start(six()), []
    user.choose(action)
    if action != "export window":
        user.click(user.preview(ExportDialog).confirm)
    timer = QTimer(interval=10, timeout=answer)  # Qt's question has its own event loop.
    timer.start()
    user.answer_file_dialog(tmp_path / typed, wait=False)
    if visible(QFileDialog):  # It has opened again, with the whole name.
        assert user.dialog(QFileDialog).selectedFiles() == [(tmp_path / name).as_posix()]
        user.answer_file_dialog(tmp_path / name, wait=False)
    user.wait(lambda: "Saved" in user.hint)
    timer.stop()
    assert contents_when_asked == [b"mine"]
    assert (tmp_path / name).read_bytes() != b"mine"


def test_only_a_web_page_can_be_live(start, tmp_path, carried_runtime):
    user = start()
    user.press("Ctrl+E")
    dialog = user.preview(ExportDialog)
    assert not dialog.live.isVisible()
    user.click(dialog.kind.buttons["web"])
    user.click(dialog.plain, share=0.03)
    user.click(dialog.live, share=0.03)
    assert not dialog.plain.isChecked() and not dialog.plain.isEnabled()
    user.click(user.preview(ExportDialog).confirm)
    user.answer_file_dialog(tmp_path / "play")
    assert 'data-live="starting"' in (tmp_path / "play.html").read_text("utf-8")
