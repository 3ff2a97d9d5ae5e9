"""The recipes in docs/development/recipes.md, followed on a copy of the package."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
RECIPE = re.compile(
    r"`(lrviz/[\w/.]+)`:\n\n```\w+\n(.*?)```\n\nIn `(lrviz/[\w/.]+)`, add `(.*?)` to `(\w+)`",
    re.DOTALL,
)
PROGRAM = """
import lrviz
from lrviz.cli.window import load_request_from, preparation_from
from lrviz.ui.app.application import application
from lrviz.ui.window import MainWindow

run = lrviz.train(lrviz.Dataset([0, 1, 2], [0, 1, 1]), optimizer="sign", steps=3)
print(run.model.weights.round(9).item(), lrviz.figure(run, "errors").axes[0].has_data())
app, window = application(), MainWindow(load_request_from([]))
preparation_from(["--lesson", "rings"])(window)
window.show()
for action in ("optimizer sign", "tab errors"):
    window.commands.by_name[action].trigger()
while not window.controller.is_settled:
    app.processEvents()
print(len(window.panels["errors"].plot.shown.items), window.lesson_card.title.text())
window.close()
"""


def test_an_optimizer_a_panel_and_a_lesson_each_take_a_file_and_a_line(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "lrviz", tmp_path / "lrviz")
    recipes = RECIPE.findall((ROOT / "docs" / "development" / "recipes.md").read_text("utf-8"))
    assert len(recipes) == 3
    for new, content, table_file, line, table in recipes:
        (tmp_path / new).write_text(content, "utf-8")
        source = (tmp_path / table_file).read_text("utf-8")
        pattern, entry = rf"^({table} = \(\n.*?)^(?=\))", rf"\1{line}\n"
        (tmp_path / table_file).write_text(
            re.sub(pattern, entry, source, flags=re.M | re.S), "utf-8"
        )
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == ["0.3 True", "1 No line will do"], done.stderr
    assert "Traceback" not in done.stderr
