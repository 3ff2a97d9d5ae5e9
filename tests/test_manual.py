"""The README and the manual: their examples run as they are written, and their links resolve."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lrviz
from lrviz.cli.main import main
from lrviz.lessons.catalogue import NAMES, open_lesson
from lrviz.lessons.commands import COMMANDS
from lrviz.lessons.values import OF_THE_POINT, OF_THE_RUN, OF_THE_WEIGHTS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WRITTEN = re.compile(r'(?:-o |--save |--weights |\.save\("|\.export\(")([\w.]+)')
# Stands in for the reader, who closes the window that an example opens.
CLOSE_WINDOWS = """
from PySide6.QtCore import QTimer
from lrviz.ui.app.application import application
closer = QTimer(application(), interval=100)
closer.timeout.connect(application().closeAllWindows)
closer.start()
"""


def examples(language, holding="lrviz"):
    return [
        pytest.param(block, id=page.name)
        for page in PAGES
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
        if re.search(holding, block)
    ]


@pytest.fixture(autouse=True)
def exam(tmp_path, monkeypatch, carried_runtime):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    hours, sleep, luck = np.random.default_rng(0).uniform(0, 9, (3, 40)).round(1)
    result = np.where(hours + sleep + luck > 13, "pass", "fail")
    table = pd.DataFrame({"hours": hours, "sleep": sleep, "result": result})
    table.to_csv("exam.csv", index=False)
    table.to_excel("exam.xlsx", index=False)


def run_and_check(example, *arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    check_written(example)


def check_written(example):
    for name in WRITTEN.findall(example):
        assert Path(name).stat().st_size > 0


@pytest.mark.parametrize("example", examples("sh", holding=r"lrviz (train|export)"))
def test_commands(example):
    for line in example.splitlines():
        program, *arguments = shlex.split(line)
        assert Path(program).name == "lrviz"
        assert main(arguments) == 0
        check_written(line)


@pytest.mark.parametrize("example", examples("python"))
def test_python(example):
    run_and_check(example, "-c", (CLOSE_WINDOWS if ".show(" in example else "") + example)


@pytest.mark.parametrize("example", examples("json", holding="lrviz-weights"))
def test_weights_file(example):
    Path("weights.json").write_text(example)
    model = lrviz.load_model("weights.json")
    assert model.decision_function([[1, 2]]) == pytest.approx([1.2 - 0.7 * 2 + 0.3])
    assert list(model.predict([[1, 2], [0, 2]])) == ["yes", "no"]


@pytest.mark.parametrize("example", examples("json", holding="Hours and results"))
def test_lesson_file(example):
    Path("own.lrlesson").write_text(example)
    first, last = (each.values for each in open_lesson(Path("own.lrlesson")).prepared_pages)
    assert first.number("p") == 0.5
    assert -last.number("b") / last.number("w1") == pytest.approx(3.5)


def test_every_lesson_command_and_live_value_is_listed():
    manual = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    for name in (*NAMES, *COMMANDS, *OF_THE_RUN, *OF_THE_WEIGHTS, *OF_THE_POINT):
        assert f"`{name}`" in manual or f'{{"{name}":' in manual


def without_code_blocks(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """GitHub makes an anchor from each heading in this way, and so does the Help window."""
    headings = re.findall(r"^#+ (.+)", without_code_blocks(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_and_anchor_resolves(page):
    broken = []
    for link in re.findall(r"\]\((?!https://)(.+?)\)", without_code_blocks(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_links_to_every_page():
    readme, *pages = PAGES
    for page in pages:
        assert f"]({page.relative_to(ROOT).as_posix()})" in readme.read_text("utf-8")


def test_the_readmes_commands_need_no_file_of_the_readers():
    (example,) = re.findall(
        r"```sh\n(\S*lrviz train.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL
    )
    for table in ("exam.csv", "exam.xlsx"):
        Path(table).unlink()
    test_commands(example)
