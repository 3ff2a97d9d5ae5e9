import os

import pytest

from tests.web.browser import CHROMIUM, LAPTOP, chromium, wait_for_player


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        if os.environ.get("LRVIZ_REQUIRE_BROWSER"):
            pytest.fail("Chromium is not installed.")
        pytest.skip("Chromium is not installed.")
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Return a function that opens a file. Any error, or request for another file, fails."""
    contexts, faults = [], []

    def open_page(path, link="", viewport=LAPTOP, reduced_motion="reduce", **options):
        def check(request):
            if request.url != path.as_uri() and not request.url.startswith(("data:", "blob:")):
                faults.append(request.url)

        context = browser.new_context(
            viewport=viewport, reduced_motion=reduced_motion, offline=True, **options
        )
        contexts.append(context)
        page = context.new_page()
        page.on("request", check)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(path.as_uri() + link)
        wait_for_player(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
