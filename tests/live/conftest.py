import json
import logging

import numpy as np
import pytest

from lrviz.core.locale import DEFAULT_LOCALE
from lrviz.lessons.catalogue import lesson_called
from lrviz.live.page import LivePage
from lrviz.training.settings import Settings
from lrviz.workspace.load_request import LoadRequest


def _walk(trees):
    for tree in trees:
        if not isinstance(tree, str):
            yield tree
            yield from _walk(tree[2])


def _text(tree):
    return tree if isinstance(tree, str) else "".join(map(_text, tree[2]))


class Reader:
    """Takes the place of the browser: it sends events, and keeps what the updates describe."""

    def __init__(self, page, is_phone=False):
        self.page, self.workspace = page, page.workspace
        self.regions, self.panels, self.values, self.downloads = {}, {}, [], []
        self.shown, self.descriptions, self.caption, self.reply = [], {}, None, None
        size = (390, 800) if is_phone else (1366, 700)
        turn = [["page", 0, 0, False]] if page.lesson else []
        self.send(["greet"], ["screen", *size, is_phone, is_phone], *turn)

    def exchange(self, *events):
        line = json.loads(self.page.exchange(json.dumps(events)).partition(b"\n")[0])
        update = line["content"]
        self.values = [*([] if update["hasNewStore"] else self.values), *line["values"]]
        self.regions |= update["regions"]
        self.descriptions |= update["descriptions"]
        for name, each in update["panels"].items():
            self.panels[name] = each
            assert "marks" in self.values[each["picture"]]
        if update["caption"] is not None:
            caption = self.values[update["caption"]]
            parts = caption["text"], *caption["formulas"]
            self.caption = " ".join(self.values[each]["spoken"] for each in parts)
        self.downloads += filter(None, [update["download"]])
        self.reply = update["reply"] or self.reply
        return update

    def send(self, *events):
        """Go on until the page is at rest, or is only training."""
        for count in range(100_000):
            update = self.exchange(*events)
            shown = [name for column in update["stage"]["columns"] for name in column]
            events = [["size", name, 560, 420] for name in shown if name not in self.shown]
            self.shown = shown
            is_training = self.workspace.playing and count > 3 and not update["isWaiting"]
            if not events and (is_training or not update["needsFrame"]):
                return
        raise AssertionError("The page never came to rest.")

    def press(self, *keys):
        for each in keys:
            self.send(["key", each, False])

    def controls(self, region):
        return {each[1]["name"]: each for each in _walk(self.regions[region]) if "name" in each[1]}

    def text(self, region):
        return " ".join(map(_text, self.regions[region]))

    def use(self, region, name, value=""):
        assert "aria-disabled" not in self.controls(region)[name][1]
        self.send(["use", region, name, str(value)])

    def pick(self, region, name, title):
        self.use(region, name, [*map(_text, self.controls(region)[name][2])].index(title))

    def choose(self, menu, *titles):
        self.use("menus", menu)
        for title in titles:
            entries = self.controls("popup").items()
            self.use("popup", next(name for name, each in entries if _text(each[2][0]) == title))

    def drag(self, *positions, panel="data"):
        """Positions are in the units of the axes. One alone is a click."""
        layout = self.panels[panel]["layout"]
        (left, top, width, height), (x0, x1, y0, y1) = layout["area"], layout["view"]
        fractions = (np.array(positions, float) - (x0, y1)) / (x1 - x0, y0 - y1)
        first, *others = pixels = (fractions * (width, height) + (left, top)).tolist()
        self.send(["pointer", panel, "press", *first, "left"])
        for pixel in others:
            self.send(["pointer", panel, "move", *pixel, ""])
        self.send(*(["pointer", panel, each, *pixels[-1], ""] for each in ("release", "leave")))


@pytest.fixture
def read(caplog):
    """Opens a LoadRequest, a built-in lesson or the opening demo. Any fault of lrviz fails."""

    def open_page(source=None, is_phone=False, locale=DEFAULT_LOCALE):
        if isinstance(source, str):
            page = LivePage(lambda: LoadRequest.blank(Settings()), locale, lesson_called(source))
        else:
            page = LivePage(lambda: source or LoadRequest.welcome(Settings()), locale)
        return Reader(page, is_phone)

    yield open_page
    assert [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR] == []
