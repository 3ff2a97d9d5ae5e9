"""Chromium through Playwright, for the tests and the benchmarks of web pages."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
LAPTOP, PHONE = {"width": 1366, "height": 700}, {"width": 390, "height": 800}


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


def wait_until_live(page):
    page.wait_for_selector("html[data-live=ready]", state="attached", timeout=90_000)


def wait_for_player(page):
    page.frames[-1].wait_for_selector("body:not(.loading)")
