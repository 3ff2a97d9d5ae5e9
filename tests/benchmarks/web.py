"""The size of web pages, and the time to export, open and play them."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lrviz.lessons.catalogue import NAMES
from tests.benchmarks.measuring import Row
from tests.web.browser import chromium, wait_for_player

SCREEN = {"width": 1920, "height": 1080}
RUNS = {
    "60 points": ["--sample", "overlapping"],
    "three classes, SGD": ["--sample", "iris", "--optimizer", "sgd"],
    "degree 6": ["--sample", "rings", "--degree", "6"],
    "the digits": ["--sample", "digits"],
}
# Shows every frame of the current page in turn, one for each frame of the browser.
FRAMES_PER_SECOND = """async () => {
    const slider = document.getElementById("slider");
    const count = Number(slider.max) + 1;
    const start = await new Promise(requestAnimationFrame);
    let end = start;
    for (let i = 0; i < count; i++) {
        slider.valueAsNumber = i;
        slider.dispatchEvent(new Event("input"));
        end = await new Promise(requestAnimationFrame);
    }
    return count < 10 ? null : (1000 * count) / (end - start);
}"""


def _lrviz(*arguments):
    subprocess.run([sys.executable, "-m", "lrviz", *arguments], check=True, capture_output=True)


def _row(title, source, path, browser):
    start = time.perf_counter()
    _lrviz("export", source, "-o", path)
    seconds, size = time.perf_counter() - start, path.stat().st_size / 1e6
    page = browser.new_page(viewport=SCREEN, reduced_motion="reduce")
    page.goto(path.as_uri())
    wait_for_player(page)
    first = page.evaluate("performance.getEntriesByName('first-picture')[0].startTime") / 1000
    rates = []
    for number in range(1, page.locator("#contents a").count() + 1):
        page.goto(f"{path.as_uri()}#page-{number}")
        rates.append(page.evaluate(FRAMES_PER_SECOND))
    page.close()
    slowest = min(filter(None, rates), default=None)
    figures = f"{size:.2f} MB, export {seconds:.1f} s, first picture {first:.2f} s"
    figures += f", slowest page {slowest:.0f} frames/s" if slowest else ""
    return Row(title, figures, size <= 3 and seconds <= 15 and first <= 1 and (slowest or 30) >= 30)


def rows():
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        document, path = Path(name, "run.lrviz"), Path(name, "page.html")
        for title, options in RUNS.items():
            _lrviz("train", *options, "--steps", "300", "--save", document)
            yield _row(f"300 steps, {title}", document, path, browser)
        for lesson in NAMES:
            yield _row(f"Lesson {lesson}", lesson, path, browser)
