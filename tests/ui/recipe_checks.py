"""Tests for the package with every recipe applied. `tests/test_recipes.py` runs them."""

import inspect
import json
import re

import numpy as np
import pytest

import lrviz
from lrviz.cli.main import main
from lrviz.core.locale import Locale, using
from lrviz.lessons import catalogue
from lrviz.scenes.drawing.primitives import Label
from lrviz.scenes.drawing.spans import as_string
from lrviz.scenes.drawing.theme import LIGHT
from lrviz.scenes.panels import PANELS
from lrviz.scenes.panels.kind import PanelInput
from lrviz.scenes.view_state import ViewState
from lrviz.training.analysis.frame import take_frame
from lrviz.training.history.comparison import pinned, run_titles
from lrviz.training.history.experiment import Experiment
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import Settings
from lrviz.web.recording import Recording
from lrviz.web.store import Store
from tests.cases import blobs, dataset_of

# For each declaration: its option, its words in the help, its title in a comparison, and its note.
NEW = {
    "loss": ("hinge", "hinge", "trained on Hinge", "the hinge loss"),
    "optimizer": ("sign", "sign", "Sign", ""),
    "positive_weight": (3, "a case of the last class counts", "weight 3", "positive weight 3"),
}
TITLE = "Errors by point"
OPTIONS = [{name: facts[0]} for name, facts in NEW.items()]
DECAYING = {"optimizer": "decaying"}
TOGETHER = {name: facts[0] for name, facts in NEW.items()}


def write_lesson(folder, page):
    lesson = {"format": "lrviz-lesson", "version": 3, "pages": [{"title": "A", **page}]}
    (folder / "new.lrlesson").write_text(json.dumps(lesson))
    return folder / "new.lrlesson"


def lines_of(panel, run, **view):
    inputs = PanelInput.of(take_frame(run), ViewState(**view))
    scene = PANELS[panel].scene(inputs, 900, 700, LIGHT)
    labels = [item for item in scene.items.values() if isinstance(item, Label)]
    axes = [axis.title for axis in scene.axes or ()]
    texts = [scene.headline, *axes, *(line for label in labels for line in label.lines)]
    return "\n".join(map(as_string, texts))


def by_hand(X, y, steps, loss="", optimizer="", positive_weight=1):
    A, w = np.column_stack([X, np.ones(len(X))]), np.zeros(3)
    sign, s = 2 * y - 1, np.where(y, positive_weight, 1)
    for t in range(1, steps + 1):
        slope = -sign * (sign * (A @ w) < 1) if loss else 1 / (1 + np.exp(-A @ w)) - y
        gradient = (s * slope) @ A / s.sum()
        moves = {"": gradient, "sign": np.sign(gradient), "decaying": gradient / t}
        w -= 0.1 * moves[optimizer]
    return pytest.approx(w)


@pytest.mark.parametrize("options", [*OPTIONS, TOGETHER, DECAYING], ids=str)
def test_python_the_command_line_a_document_and_a_lesson_train_it(options, tmp_path, capsys):
    X, y = blobs(2, 41)
    run = lrviz.train(lrviz.Dataset(X, y), steps=7, standardize=False, **options)
    assert np.append(run.model.weights, run.model.bias) == by_hand(X, y, 7, **options)

    table, document = str(tmp_path / "t.csv"), str(tmp_path / "d.lrviz")
    np.savetxt(table, np.column_stack([X, y]), delimiter=",", header="u,v,y", comments="")
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    assert main(["train", table, "--steps=7", "--no-standardize", "--save", document, *flags]) == 0
    replayed = lrviz.load_run(document).model_at(5)
    assert np.append(replayed.weights, replayed.bias) == by_hand(X, y, 5, **options)

    commands = [{"sample": "overlapping"}, {"set": options}, {"train_to": 7}]
    lesson = catalogue.open_lesson(write_lesson(tmp_path, {"do": commands}))
    frame = lesson.prepared_pages[0].frame
    points = frame.dataset
    assert frame.state.parameters[0] == by_hand(points.X, points.labels, 7, **options)


@pytest.mark.parametrize(
    "options", [*OPTIONS, TOGETHER, DECAYING, OPTIONS[2] | {"optimizer": "minibatch"}]
)
@pytest.mark.parametrize(("model", "classes"), [("binary", 2), ("ovr", 3), ("softmax", 3)])
def test_the_script_repeats_it(model, classes, options, tmp_path, capsys):
    run = lrviz.train(lrviz.Dataset(*blobs(classes, 41)), model=model, steps=9, **options)
    run.export(tmp_path / "repeat.py", "code")
    exec((tmp_path / "repeat.py").read_text("utf-8"), {})
    weights = json.loads(capsys.readouterr().out)["weights"]
    assert np.ravel(weights) == pytest.approx(run.model.weights.ravel())


def test_the_step_and_code_panels_show_it():
    dataset = dataset_of(np.array([[1.0, 2], [-1, 1]]), np.array([1, 0]))
    run = TrainingRun(dataset, Settings(init=(0.5, -0.5, 0), standardize=False, **TOGETHER))
    step, code = (lines_of(panel, run, selected=0) for panel in ("step", "code"))
    # z = −0.5, so ∂L/∂z = −1 and σ′(z) = 0.2350.
    assert "𝐿 = max(0, 1 − (2𝑦 − 1)𝑧) = 1.5000" in step
    assert "= (−4.2553) × 0.2350 × 𝑥𝑗" in step
    assert "𝛼 sign(𝑔)" in step and "weighted" in step
    assert "(1 - 2 * y) * ((2 * y - 1) * z < 1)\n[−1.0000, 0.0000]" in code
    assert "s * error\n[−1.5000, 0.0000]" in code
    assert "np.sign(dw)\n[0.6000, −0.4000]" in code


@pytest.mark.parametrize("name", NEW)
def test_help_comparisons_and_notes_name_it(name, capsys):
    value, in_help, title, note = NEW[name]
    with pytest.raises(SystemExit):
        main(["train", "--help"])
    assert in_help in " ".join(capsys.readouterr().out.split())
    assert name in inspect.signature(lrviz.train).parameters
    settings = Settings(**{name: value})
    assert pinned(settings)[name] == value
    assert run_titles((Settings(), settings), 2)[1] == title
    assert ", ".join(settings.notes) == note


def test_statistics_and_newton_know_their_limits():
    data = lrviz.Dataset(*blobs(2, 41))
    with pytest.raises(lrviz.LrvizError, match="not available for the hinge loss"):
        lrviz.train(data, loss="hinge", optimizer="newton")
    for options, reason in [(OPTIONS[0], "not for the hinge loss"), (OPTIONS[2], "class weights")]:
        run = TrainingRun(dataset_of(*blobs(2, 41)), Settings(**options))
        assert reason in " ".join(lines_of("coefficients", run).split())


def test_a_loss_that_reaches_zero_converges_on_separable_data():
    run = lrviz.train(lrviz.Dataset([-2, -1, 1, 2], list("aabb")), loss="hinge")
    assert (run.status, list(run.warnings), run.loss_at(run.steps)) == ("converged", [], 0)


def test_the_sidebar_and_the_menu_offer_it(start):
    user = start()
    controls = user.window.sidebar.training
    user.click(button := controls.choices["optimizer"].buttons["sign"])
    assert "the same distance" in button.toolTip()
    user.choose("loss hinge")
    assert controls.choices["loss"].buttons["hinge"].isChecked()
    user.choose("type positive_weight")
    user.press("3", "Return")
    assert TOGETHER.items() <= vars(user.frame.settings).items()
    assert controls.loss_summary.text() == "the hinge loss, positive weight 3"


def test_the_window_offers_the_new_panel(start):
    user = start()
    window, actions = user.window, user.window.commands.by_name
    user.press("Shift+E")
    panel, tab = window.panels["errors"], window.panel_area.strips["errors"].tabs["metrics"]
    assert list(panel.plot.shown.items) == ["points"]
    assert {actions[f"{verb} errors"].text() for verb in ("tab", "enlarge", "copy")} == {TITLE}
    assert tab.text() == "Errors"
    assert tab.toolTip().startswith("Which points the model gets wrong.")
    assert window.guidance.label.text() == "Move the threshold to see which points change."
    assert panel.threshold.isVisible()
    wrong = sum(user.frame.fit.error_counts)
    assert panel.plot.accessibleDescription() == f"{wrong} points are wrong."


def test_exports_and_lessons_show_the_new_panel(tmp_path):
    data = lrviz.Dataset(*blobs(2, 41))
    lrviz.train(data, steps=3).export(tmp_path / "errors.svg", "errors")
    assert "errors-by-point-points" in (tmp_path / "errors.svg").read_text("utf-8")
    runs = Experiment.start(dataset_of(*blobs(2, 41)), [Settings()])
    page = Recording(runs, [0], ["errors"], ViewState()).record(Store(), lambda _: None)
    assert page["panels"][0]["title"] == TITLE
    lesson = write_lesson(tmp_path, {"panels": ["errors"], "do": [{"sample": "rings"}]})
    for name in ("lesson.html", "lesson.pdf"):
        assert main(["export", str(lesson), "-o", str(tmp_path / name)]) == 0


def test_an_older_document_opens_with_the_default():
    assert lrviz.load_run("tests/fixtures/document-v3.lrviz").steps > 0


def test_the_new_lesson_opens():
    assert catalogue.open_lesson("rings").lesson.pages[0].title == "No line will do"


@pytest.mark.parametrize("classes", [2, 3])
def test_no_panel_keeps_the_old_symbols(classes):
    X, y = blobs(classes)
    runs = [TrainingRun(dataset_of(X[:, :n], y), Settings(init="random")) for n in (1, 2)]
    with using(Locale("gamma")):
        text = "\n".join(lines_of(name, run) for name in PANELS for run in runs)
    assert "𝛾0" in text
    assert re.findall(r".*(?:[𝑤𝐰𝑊𝑏𝐛]|\b[wb][₁₂]?\b).*", text) == []


def test_lessons_and_notes_use_the_new_symbols():
    with using(Locale("gamma")):
        pages = [page for name in catalogue.NAMES for page in catalogue.built_in(name).pages]
        assert r"{\gamma}_{1}" in " ".join(x for page in pages for x in page.caption.formulas)
        assert catalogue.open_lesson("descent").warning is None  # Its formulas can be typeset.
        assert Settings(bias=False).notes == ["γ₀ fixed at 0"]
