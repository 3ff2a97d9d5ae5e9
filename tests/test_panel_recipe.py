"""The recipe for a panel in docs/development/recipes.md, followed on a copy of the package."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
RECIPE = re.compile(
    r"`(lrviz/scenes/panels/\w+\.py)`:\n\n```py\n(.*?)```\n\nIn `(\S+)`, add `(.*?)` to `NAMES`",
    re.DOTALL,
)
LESSON = {
    "format": "lrviz-lesson",
    "version": 3,
    "title": "Errors",
    "pages": [{"title": "A", "text": "B", "panels": ["errors"], "do": [{"sample": "rings"}]}],
}
PROGRAM = """
import json
from pathlib import Path

from lrviz.cli.main import main
from lrviz.cli.window import load_request_from
from lrviz.scenes.view_state import ViewState
from lrviz.training.history.experiment import Experiment
from lrviz.ui.app.application import application
from lrviz.ui.window import MainWindow
from lrviz.web.recording import Recording
from lrviz.web.store import Store

app, window = application(), MainWindow(load_request_from([]))
window.show()
actions = window.commands.by_name
actions["tab errors"].trigger()
while not window.controller.is_settled:
    app.processEvents()
panel, tab = window.panels["errors"], window.panel_area.strips["errors"].tabs["metrics"]
workspace = window.workspace
experiment = Experiment.start(workspace.dataset, [workspace.settings])
page = Recording(experiment, [0], ["errors"], ViewState()).record(Store(), lambda _: None)
facts = {
    "items": list(panel.plot.shown.items),
    "menus": [actions[f"{verb} errors"].text() for verb in ("tab", "enlarge", "copy")],
    "key": actions["tab errors"].shortcut().toString(),
    "tab": [tab.text(), tab.toolTip().splitlines()[0]],
    "hint": window.guidance.label.text(),
    "has slider": panel.threshold.isVisible(),
    "spoken": panel.plot.accessibleDescription(),
    "wrong": sum(workspace.frame.fit.error_counts),
    "web title": page["panels"][0]["title"],
}
window.close()
facts["exit codes"] = [
    main(["train", "--sample", "overlapping", "--steps", "3", "--save", "run.lrviz"]),
    main(["export", "run.lrviz", "--panel", "errors", "-o", "errors.svg"]),
    main(["export", "run.lrviz", "--panel", "errors", "-o", "errors.html"]),
    main(["export", "errors.lrlesson", "-o", "lesson.html"]),
    main(["export", "errors.lrlesson", "-o", "lesson.pdf"]),
]
Path("facts.json").write_text(json.dumps(facts))
"""


def test_a_panel_takes_a_file_and_a_line(tmp_path):
    shutil.copytree(ROOT / "lrviz", tmp_path / "lrviz")
    manual = (ROOT / "docs" / "development" / "recipes.md").read_text("utf-8")
    ((new_file, content, list_file, line),) = RECIPE.findall(manual)
    (tmp_path / new_file).write_text(content, "utf-8")
    source = (tmp_path / list_file).read_text("utf-8")
    (tmp_path / list_file).write_text(source.replace(",\n)", f",\n    {line}\n)", 1), "utf-8")
    (tmp_path / "errors.lrlesson").write_text(json.dumps(LESSON))

    folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM],
        cwd=tmp_path,
        env=os.environ | folders,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    facts = json.loads((tmp_path / "facts.json").read_text())
    wrong = facts.pop("wrong")
    assert facts == {
        "items": ["points"],
        "menus": 3 * ["Errors by point"],
        "key": "Shift+E",
        "tab": ["Errors", "Which points the model gets wrong."],
        "hint": "Move the threshold to see which points change.",
        "has slider": True,
        "spoken": f"{wrong} points are wrong.",
        "web title": "Errors by point",
        "exit codes": [0, 0, 0, 0, 0],
    }
    assert "errors-by-point-points" in (tmp_path / "errors.svg").read_text("utf-8")
