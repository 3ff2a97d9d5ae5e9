import os
import signal
import subprocess
import sys

import pytest

import lrviz
from lrviz.cli import progress
from lrviz.cli.main import main
from lrviz.training.settings import Settings
from lrviz.training.train import train_to_end
from tests.cases import SIX_CSV


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "six.csv").write_text(SIX_CSV)


@pytest.mark.parametrize(
    ("optimizer", "steps", "length"), [("gd", 8, 8), ("sgd", None, 20 * 6), ("gd", 0, 0)]
)
def test_the_share_is_of_the_runs_length(optimizer, steps, length):
    shares, dataset = [], lrviz.read_table("six.csv")._dataset
    train_to_end(dataset, Settings(optimizer=optimizer), steps, progress=shares.append)
    assert shares == [step / length for step in range(1, length + 1)]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_gets_bars(is_terminal, monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    assert main(["train", "six.csv", "--steps", "5", "--save", "six.lrviz"]) == 0
    assert main(["export", "six.lrviz", "-o", "six.json"]) == 0
    out, err = capsys.readouterr()
    titles = [line.split()[0] for line in err.splitlines() if line.strip()]
    expected = ["Reading", "Training", "Saving", "Exporting"] if is_terminal else []
    assert list(dict.fromkeys(titles)) == expected
    assert "\r" not in out


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_ctrl_c_stops_a_long_run_and_keeps_the_earlier_file(tmp_path):
    import termios

    (tmp_path / "w.json").write_text("earlier")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen(
        [
            sys.executable,
            "-m",
            "lrviz",
            "train",
            "six.csv",
            "--steps=10000000",
            "--weights=w.json",
            "--force",
        ],
        stderr=terminal,
        # A shell starts background jobs, which this test may be one of, deaf to Ctrl+C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while shown.count(b"Training") < 2:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        while not shown.endswith(b"\n"):
            shown += os.read(screen, 4096)
    os.close(screen)
    assert process.returncode == 130
    *_, wiped, last = shown.decode().rstrip().split("\r")
    assert (wiped.strip(), last) == ("", "lrviz: interrupted.")
    assert (tmp_path / "w.json").read_text() == "earlier"
