#!/usr/bin/env python3
"""Checks an installed lrviz from outside the checkout: commands, lessons, exports and the window.

python3 packaging/check_install.py PATH/TO/lrviz    the program that some installer made
python3 packaging/check_install.py                  a wheel, and then the last commit by its git URL

With --carried after the program, it must export a live page without npm.
The second form needs the `release` extra. On Linux the window opens under Xvfb if that and Qt's X11
libraries are installed, and otherwise off screen. The exported web page is played if Playwright and
Chromium are installed.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from bootstrap import preflight
from build_wheel import build_wheel

ROOT = Path(__file__).resolve().parent.parent
TABLE = "hours;result\n1,5;fail\n2,5;pass\n3,5;fail\n4,5;pass\n5,5;pass\n"
STEPS, PATIENCE = 25, 60


def install(programs: Path, *arguments: str | Path) -> None:
    pip = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([programs / "python", *pip, "install", *arguments], check=True)


def from_wheel(work: Path) -> Path:
    venv.create(work / "environment", with_pip=True)
    programs = work / "environment" / ("Scripts" if os.name == "nt" else "bin")
    build_wheel(work / "dist")
    twine = [sys.executable, "-m", "twine", "check", "--strict"]
    subprocess.run([*twine, *work.glob("dist/*")], check=True)
    install(programs, "-c", ROOT / "packaging" / "constraints.txt", *work.glob("dist/*.whl"))
    assert list((work / "environment").rglob("manual/docs/glossary.md"))
    return programs / "lrviz"


def check_commands(program: Path, work: Path) -> None:
    def run(*arguments: str) -> str:
        return subprocess.check_output([program, *arguments], cwd=work).decode(errors="replace")

    assert "iris" in run("samples")
    assert len(run("lessons").splitlines()) >= 12
    (work / "exam.csv").write_text(TABLE)
    fit = json.loads(run("train", "exam.csv", "--optimizer=newton", "--json", "--save=a.lrviz"))
    assert (fit["status"], fit["rows_used"]) == ("converged", 5)
    for name in ("a.png", "a.svg", "a.pdf", "a.gif", "a.npz"):
        run("export", "a.lrviz", "-o", name)
        assert (work / name).stat().st_size > 1000
    run("train", "exam.csv", "--define=z=log(hours)", "--features=z", "--weights=a.py")
    assert "class Evaluator" in (work / "a.py").read_text("utf-8")
    run("export", "odds", "-o", "handout.pdf")
    assert (work / "handout.pdf").read_bytes().startswith(b"%PDF")


def check_web_pages(program: Path, work: Path, carries_runtime: bool) -> None:
    path, live, chromium = work / "a.html", work / "live.html", shutil.which("chromium")
    export: list[str | Path] = [program, "export", "a.lrviz", "-o"]
    subprocess.run([*export, path], cwd=work, check=True)
    no_tools = {"PATH": "", "XDG_CACHE_HOME": str(work / "cache")} if carries_runtime else {}
    subprocess.run([*export, live, "--live"], cwd=work, check=True, env=os.environ | no_tools)
    if not (chromium and find_spec("playwright")):
        print("The web pages were written but not played. That needs Playwright and Chromium.")
        return
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(path.as_uri())
        page.get_by_role("button", name="Play").click()
        for caption in ("Pause", "Play"):
            expect(page.locator("#play")).to_have_text(caption, timeout=1000 * PATIENCE)
        assert page.get_by_role("img", name="Boundary").is_visible()
        page.goto(live.as_uri())
        for name in ("Reset", "One step forward"):
            page.get_by_role("button", name=name).click(timeout=1000 * PATIENCE)
        expect(page.locator(".status")).to_contain_text("Step 1 ")
    print("The replay plays, and the live page trains.")


@contextmanager
def display() -> Iterator[dict[str, str]]:
    has_xvfb = sys.platform == "linux" and shutil.which("Xvfb")
    if not has_xvfb or preflight()["missing_libraries"]("xcb"):
        yield {"QT_QPA_PLATFORM": "offscreen"} if sys.platform == "linux" else {}
        return
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


def check_window(command: list[object], work: Path, steps: int) -> None:
    """Its autosave tells how far it has trained."""
    home, start = work / f"home-{steps}", time.time()
    own = {"XDG_DATA_HOME": str(home), "XDG_CONFIG_HOME": str(home)}
    folder = {
        "win32": Path(os.environ.get("LOCALAPPDATA", "")),
        "darwin": Path.home() / "Library" / "Application Support",
    }.get(sys.platform, home) / "lrviz"

    def has_trained() -> bool:
        with suppress(OSError):
            saves = folder.glob("autosave/*.lrautosave")
            fresh = (path for path in saves if path.stat().st_mtime > start)
            return any(f'"cursor": {steps},'.encode() in path.read_bytes() for path in fresh)
        return False

    with display() as screen:
        environment = os.environ | own | screen
        window = subprocess.Popen([*map(str, command)], cwd=work, env=environment)
        try:
            while not has_trained():
                assert window.poll() is None and time.time() < start + PATIENCE, command
                time.sleep(0.2)
        finally:
            window.terminate()
            window.wait()
    log = folder / "errors.log"
    assert not (log.exists() and log.stat().st_mtime > start), log.read_text("utf-8")


def main(arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        program = Path(arguments[0]).absolute() if arguments else from_wheel(work)
        check_commands(program, work)
        check_web_pages(program, work, carries_runtime=not arguments or "--carried" in arguments)
        check_window([program, "--sample", "iris", "--play", "--steps", STEPS], work, STEPS)
        saved = json.loads((work / "a.lrviz").read_bytes())["cursor"]
        check_window([program.with_name("lrviz-window"), "a.lrviz"], work, saved)
        if not arguments and (ROOT / ".git").exists():
            install(program.parent, "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
            check_web_pages(program, work, carries_runtime=False)
    print("The commands, samples, lessons, exports and window all work.")


if __name__ == "__main__":
    main(sys.argv[1:])
