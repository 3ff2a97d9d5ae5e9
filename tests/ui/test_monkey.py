"""For a long run: MONKEY_SEEDS=0:100 MONKEY_ACTIONS=1000 pytest tests/ui/test_monkey.py

TEST_PLATFORM=xcb puts the window on the screen.
A seed fixes the choices, but not how far training has come when each is made.
"""

import os

import pytest
from PySide6.QtWidgets import QApplication

from tests.ui.monkey import Monkey

SEEDS = range(*map(int, os.environ.get("MONKEY_SEEDS", "0:2").split(":")))
ACTIONS = int(os.environ.get("MONKEY_ACTIONS", "300"))


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_goes_wrong_whatever_is_done(start, qtbot, qtlog, caplog, tmp_path, seed):
    monkey = Monkey(start("--play", size=(1024, 768)), seed, tmp_path)
    with qtbot.capture_exceptions() as exceptions:
        try:
            for _ in range(ACTIONS):
                monkey.act()
                for _, error, _ in exceptions:
                    raise error
                assert not caplog.records
                assert not [each for each in qtlog.records if not each.ignored]
                monkey.check_screen()
                monkey.check_replay()
        finally:
            print(len(monkey.done), *monkey.done[-12:], sep="\n")
            while dialog := QApplication.activeModalWidget():
                dialog.reject()
