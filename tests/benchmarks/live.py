"""Live pages in Chromium: size, start, frame rate, the answer to a tap, and memory."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from tests.benchmarks.measuring import Row
from tests.web.browser import LAPTOP, PHONE, chromium, wait_until_live

MINUTES = 10
# Notes the time of each drawing of a live panel, and of each press.
WATCH = """() => {
    window.drawn = [];
    const { fillRect } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.fillRect = function (...box) {
        const name = this.canvas.closest(".scroller")?.parentElement.dataset.panel;
        if (name && drawn.length < 5000) drawn.push([name, performance.now()]);
        fillRect.apply(this, box);
    };
    addEventListener("pointerdown", (event) => {
        drawn.length = 0;
        window.answered = new Promise(function wait(resolve) {
            const isDrawn = () => drawn.some(([name]) => name === "data");
            const end = () => resolve(performance.now() - event.timeStamp);
            requestAnimationFrame(() => (isDrawn() ? setTimeout(end) : wait(resolve)));
        });
    }, true);
}"""


def _lrviz(*arguments):
    subprocess.run([sys.executable, "-m", "lrviz", *arguments], check=True, capture_output=True)


def _opened(browser, path, **options):
    page = browser.new_page(**{"viewport": LAPTOP, **options})
    page.goto(path.as_uri())
    wait_until_live(page)
    page.evaluate(WATCH)
    return page


def _start(title, source, path, browser):
    _lrviz("export", source, "-o", path, "--live")
    page, size = _opened(browser, path), path.stat().st_size / 1e6
    first, ready = (
        page.evaluate("name => performance.getEntriesByName(name)[0].startTime", name) / 1000
        for name in ("first-picture", "ready")
    )
    page.close()
    figures = f"{size:.1f} MB, first picture {first:.2f} s, ready {ready:.1f} s"
    return Row(title, figures, size <= 16 and first <= 1.5 and ready <= 5)


def _train(page):
    """At 100 steps a second, every frame has a new step."""
    page.keyboard.press("Shift+ArrowUp")
    page.keyboard.press("Shift+ArrowUp")
    page.keyboard.press("Space")
    page.wait_for_timeout(2000)


def _frame_rate(page):
    page.evaluate("drawn.length = 0")
    page.wait_for_timeout(5000)
    names = [name for name, _ in page.evaluate("drawn")]
    rates = {name: names.count(name) / 5 for name in dict.fromkeys(names)}
    figures = ", ".join(f"{name} {rate:.0f}" for name, rate in sorted(rates.items()))
    return Row("Training 200 points, frames a second", figures, rates["data"] >= 40)


def _taps(title, page):
    canvas, times = page.locator("#cards [data-panel=data] .scroller canvas"), []
    for index in range(20):
        canvas.tap(position={"x": 90 + 10 * index, "y": 120})
        times.append(page.evaluate("answered"))
        page.wait_for_timeout(300)
    figures = f"median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms"
    return Row(title, figures, statistics.median(times) <= 100)


def _memory(page):
    def megabytes():
        children = psutil.Process().children(recursive=True)
        renderers = (each for each in children if "--type=renderer" in " ".join(each.cmdline()))
        return max(each.memory_info().rss for each in renderers) / 1e6

    sizes = []
    for _ in range(MINUTES):
        page.wait_for_timeout(60_000)
        sizes.append(megabytes())
    figures = f"{', '.join(f'{size:.0f}' for size in sizes)} MB, {page.inner_text('.status')}"
    return Row("Memory after each minute of training", figures, sizes[-1] <= 1.1 * sizes[1])


def rows():
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        document, path = Path(name, "run.lrviz"), Path(name, "page.html")
        for lesson in ("descent", "many-features", "machine-learning"):
            yield _start(f"Lesson {lesson}", lesson, path, browser)
        _lrviz("train", "--sample=overlapping", "--sample-size=200", "--learning-rate=0.001",
               "--steps=100", "--save", document)  # fmt: skip
        yield _start("200 points", document, path, browser)
        phone = _opened(browser, path, viewport=PHONE, has_touch=True, device_scale_factor=2)
        yield _taps("From a tap to its point, on a phone's screen", phone)
        phone.close()
        page = _opened(browser, path)
        _train(page)
        yield _frame_rate(page)
        yield _memory(page)
