"""For a long run: MONKEY_SEEDS=0:100 MONKEY_ACTIONS=1000 pytest --timeout=0 tests/ui/test_monkey.py

TEST_PLATFORM=xcb puts the window on the screen.
An odd seed repeats exactly. An even one fixes the choices, but races against the threads.
"""

import os

import pytest
from PySide6.QtWidgets import QApplication

from lrviz import LrvizError
from lrviz.io.documents.journal import Journal, load_journal
from lrviz.ui.services import autosave
from tests.histories import snapshot
from tests.ui.monkey import Monkey, RepeatableMonkey

SEEDS = range(*map(int, os.environ.get("MONKEY_SEEDS", "0:3").split(":")))
# A repeatable monkey waits after each action, so by default it takes fewer.
ACTIONS = {Monkey: 300, RepeatableMonkey: 50}


@pytest.fixture
def autosaves_read_back(monkeypatch):
    """A difference is logged by the autosave's own thread."""
    write = Journal.write

    def write_and_read(journal, document):
        write(journal, document)
        try:
            back = load_journal(journal.path).experiment
        except LrvizError:
            assert not journal.path.exists()  # The monkey has just deleted it.
            return
        for saved, run in zip(back.runs, document.experiment.runs, strict=True):
            assert snapshot(saved.at(saved.last_step)) == snapshot(run.at(run.last_step))

    monkeypatch.setattr(Journal, "write", write_and_read)


@pytest.mark.usefixtures("autosaves_read_back")
@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_goes_wrong_whatever_is_done(
    start, qtbot, qtlog, caplog, tmp_path, disk, monkeypatch, seed
):
    monkeypatch.setattr(autosave, "MIN_KEPT_FILES", 1)
    if seed % 2:
        RepeatableMonkey.stop_the_clocks(monkeypatch, seed)
    kind = RepeatableMonkey if seed % 2 else Monkey
    monkey = kind(start("--play", size=(1024, 768)), seed, tmp_path, disk)
    with qtbot.capture_exceptions() as exceptions:
        try:
            for _ in range(int(os.environ.get("MONKEY_ACTIONS", ACTIONS[kind]))):
                monkey.act()
                for _, error, _ in exceptions:
                    raise error
                assert not caplog.records
                assert not [each for each in qtlog.records if not each.ignored]
                if not monkey.window.isVisible():
                    assert monkey.ledger.lost(tmp_path) == []
                    monkey.sit_at(start(size=(1024, 768)))
                monkey.check_screen()
                monkey.check_replay()
        finally:
            print(len(monkey.done), *monkey.done[-12:], monkey.workspace.revision, sep="\n")
            while dialog := QApplication.activeModalWidget():
                dialog.reject()
