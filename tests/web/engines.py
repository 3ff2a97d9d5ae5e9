"""Firefox and WebKitGTK through Selenium, and a web server on loopback.

Selenium is installed only on Linux, so it is imported late.
"""

import os
import shutil
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

PROGRAMS = {
    "firefox": [
        shutil.which("firefox-esr") or shutil.which("firefox"),
        shutil.which("geckodriver"),
    ],
    "webkit": [shutil.which("WebKitWebDriver"), shutil.which("Xvfb")],
}


@contextmanager
def firefox():
    from selenium import webdriver

    browser, driver = PROGRAMS["firefox"]
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as session:
        yield session


@contextmanager
def webkit():
    from selenium import webdriver

    driver, xvfb = PROGRAMS["webkit"]
    command = [xvfb, "-displayfd", "1", "-screen", "0", "1400x900x24"]
    with ExitStack() as stack:
        server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(server.terminate)
        screen = {"DISPLAY": f":{server.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
        service = webdriver.WebKitGTKService(driver, env=os.environ | screen)
        yield stack.enter_context(webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service))


ENGINES = {"firefox": firefox, "webkit": webkit}


@contextmanager
def serving(folder):
    """Yield the address of the folder, and the list of the paths that are requested."""
    requested = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requested.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requested
        finally:
            server.shutdown()
