"""The recipes in docs/development/recipes.md, followed on a copy of the package.

`ui/recipe_checks.py` has the tests that run on that copy.
"""

import re
import shutil
import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path

import pytest

from lrviz.core.losses import LOSSES
from lrviz.core.optimizers import OPTIMIZERS
from lrviz.core.optimizers.base import UpdateCode
from lrviz.scenes.panels import PANELS
from lrviz.training.setting_kinds import Choice, Choices
from lrviz.training.settings import SETTINGS, Settings

ROOT = Path(__file__).parent.parent
RECIPES = (ROOT / "docs" / "development" / "recipes.md").read_text("utf-8")
PATH, CODE = r"`(lrviz/[\w/.]+)`", r":\n\n```\w+\n(.*?)```"
NEW_FILE = re.compile(rf"{PATH}{CODE}\n\nIn {PATH}, add `(.*?)` to `NAMES`", re.DOTALL)
INSERTION = re.compile(rf"In {PATH}, put this before `([^`]*)`{CODE}", re.DOTALL)


def replace_once(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text("utf-8"), flags=re.M | re.S)
    assert count == 1
    path.write_text(text, "utf-8")


def test_everything_about_a_new_declaration_is_true(tmp_path):
    for folder in ("lrviz", "tests", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    files, insertions = NEW_FILE.findall(RECIPES), INSERTION.findall(RECIPES)
    assert len(files) + len(insertions) == RECIPES.count("```") // 2
    for new, content, table, line in files:
        (tmp_path / new).write_text(content, "utf-8")
        replace_once(tmp_path / table, r"^(NAMES = \(\n.*?)^(?=\))", rf"\1{line}\n")
    for path, before, code in insertions:
        replace_once(tmp_path / path, rf"^(?= *{re.escape(before)})", lambda _, code=code: code)
    command = [sys.executable, "-m", "pytest", "-q", "-n0", "tests/ui/recipe_checks.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("record", "fact"),
    [
        (LOSSES["mse"], "softmax"),
        (OPTIMIZERS["adam"], "code"),
        (SETTINGS["l2"], "changes_fit"),
        (PANELS["roc"], "describe"),
    ],
)
def test_a_missing_fact_is_a_type_error(record, fact):
    facts = {each.name: getattr(record, each.name) for each in fields(record) if each.name != fact}
    with pytest.raises(TypeError, match=fact):
        type(record)(**facts)


def test_an_optimizer_cannot_take_a_name_from_the_script():
    with pytest.raises(ValueError, match="must not assign to s"):
        replace(OPTIMIZERS["gd"], code=UpdateCode((("s", "dw**2"),), "rate"))


def test_a_setting_that_changes_the_fit_has_a_note_unless_it_declines():
    for name, value in {"l2": 2, "degree": 2, "bias": False, "loss": "mse"}.items():
        assert Settings(**{name: value}).notes
    assert Settings(standardize=True, seed=1, init=(0.0,)).notes == []
    assert Choices({1: Choice("", "", "one"), 3: Choice("", "", "three")}).note_of(3) == "three"
