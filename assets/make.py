"""Regenerate the icon and the pictures in this folder from the real window, without a display.

The picture of a web page needs Chromium.

.venv/bin/python assets/make.py
"""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright
from PySide6.QtCore import QEvent, QPointF, QSettings, QSize, Qt
from PySide6.QtGui import QImageReader
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from lrviz.cli.main import main
from lrviz.cli.window import load_request_from, preparation_from
from lrviz.ui.app.application import application
from lrviz.ui.dialogs.dialog import PreviewDialog
from lrviz.ui.runtime.jobs import Job
from lrviz.ui.services import autosave
from lrviz.ui.window import MainWindow

HERE = Path(__file__).resolve().parent
PACKAGE = HERE.parent / "lrviz"
SIZE, ANIMATION_SIZE = (1440, 860), (1000, 620)
FRAME_MS = 80


def wait(condition: Callable[[], object]) -> None:
    while not condition():
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@contextmanager
def opened(*arguments: str, size: tuple[int, int] = SIZE) -> Iterator[MainWindow]:
    window = MainWindow(load_request_from(arguments))
    preparation_from(arguments)(window)
    window.show()
    QApplication.processEvents()
    window.resize(*size)
    do(window)
    yield window
    for dialog in window.findChildren(QDialog):
        dialog.reject()
    window.close()
    shutil.rmtree(autosave.folder(), ignore_errors=True)  # Keep the next window from offering it.


def do(window: MainWindow, *actions: str) -> None:
    for name in actions:
        window.commands.by_name[name].trigger()
        wait(lambda: window.controller.is_settled)
    wait(lambda: window.controller.is_settled and not window.workspace.playing)


def train(window: MainWindow, steps: int) -> None:
    for _ in range(steps):
        window.controller.do(window.workspace.step, 1)
    do(window)


def picture(widget: QWidget) -> Image.Image:
    image = widget.grab().toImage()
    pixels = bytes(image.constBits())
    return Image.frombytes("RGB", (image.width(), image.height()), pixels, "raw", "BGRX")


def save(widget: QWidget, name: str) -> None:
    picture(widget).save(HERE / f"{name}.png", optimize=True)


def save_dialog(window: MainWindow, name: str) -> None:
    wait(lambda: (dialog := window.findChild(PreviewDialog)) and not dialog.is_working)
    for dialog in window.findChildren(PreviewDialog):
        dialog.resize(1060, 680)  # Qt's offscreen display is small.
        QApplication.processEvents()
        save(dialog, name)


def click(window: MainWindow, position: np.typing.ArrayLike) -> None:
    plot = window.data_panel.plot
    pixel = plot.area.topLeft() + QPointF(*window.workspace.view.to_pixels(np.asarray(position)))
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=pixel.toPoint())


def demo_animation() -> None:
    """Record a binary model learning, and then a third class being added."""
    frames = []
    with opened("--learning-rate", "0.3", size=ANIMATION_SIZE) as window:

        def record(steps: int, count: int = 1) -> None:
            for _ in range(count):
                train(window, steps)
                frames.append(picture(window))

        record(0, 6)
        record(1, 32)
        do(window, "class 2")
        for position in np.random.default_rng(1).normal((-2.6, 3.0), 0.55, (12, 2)):
            click(window, position)
            record(1)
        record(3, 30)
        record(0, 12)
    palette = frames[-1].quantize(255, dither=Image.Dither.NONE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(HERE / "demo.gif", save_all=True, append_images=rest, duration=FRAME_MS, loop=0)


def screenshots() -> None:
    with opened("--sample", "iris", "--standardize", "--learning-rate", "1") as window:
        train(window, 150)
        save(window, "softmax")
        window.commands.by_name["export"].trigger()
        save_dialog(window, "export")
    with opened() as window:
        do(window, "compare rates", "enlarge landscape")
        train(window, 40)
        wait(lambda: not window.findChildren(Job) and window.controller.is_settled)
        save(window, "compare")
    for name, sample in (("surface", "overlapping"), ("roc", "imbalanced")):
        with opened("--sample", sample) as window:
            train(window, 200)
            do(window, f"tab {name}")
            save(window, name)
    with opened() as window:
        window.files.open(PACKAGE / "resources" / "samples" / "penguins.csv")
        save_dialog(window, "import")
    with opened("--sample", "breast-cancer-30", "--optimizer", "newton") as window:
        do(window, "tab predict")
        train(window, 9)
        save(window, "slice")
    with opened("--lesson", "linear", "--present", size=(1440, 810)) as window:
        do(window, "next page", "next page")
        save(window, "lesson")


def web_page(folder: Path) -> None:
    main(["export", "descent", "-o", str(folder / "page.html")])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 680}, reduced_motion="reduce")
        page.goto((folder / "page.html").as_uri() + "#page-4")
        page.wait_for_selector("figure")
        page.screenshot(path=HERE / "web-page.png")
        main(["train", "--sample=overlapping", "--steps=60", "--save", str(folder / "run.lrviz")])
        main(["export", str(folder / "run.lrviz"), "-o", str(folder / "live.html"), "--live"])
        page.goto((folder / "live.html").as_uri())
        page.wait_for_selector("#cards canvas[aria-label]")
        page.screenshot(path=HERE / "live-page.png")


def icon() -> None:
    reader = QImageReader(str(HERE / "icon.svg"))
    reader.setScaledSize(QSize(256, 256))
    reader.read().save(str(PACKAGE / "resources" / "icon.png"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        # A temporary folder keeps the user's own settings and autosaves unseen and unchanged.
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        autosave.folder = lambda: Path(home) / "autosave"
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        application()
        icon()
        demo_animation()
        screenshots()
        web_page(Path(home))
