"""The public names, flags and defaults. This file may gain lines, and must never lose one."""

import inspect
import pickle
from pathlib import Path

import pytest

import lrviz
from lrviz.cli import export, main, options, train, window
from lrviz.exports import PANELS, SUFFIXES
from lrviz.io.documents.document import DOCUMENT
from lrviz.io.samples import SAMPLES
from lrviz.io.weights.description import WEIGHTS
from lrviz.lessons.catalogue import NAMES
from lrviz.lessons.lesson import LESSON
from tests.cases import FIXTURES

SIGNATURES = {
    "Dataset": "X, y, classes=None, feature_names=None, *counts=None, *trials=None, "
    "*failures=None, *categorical=None, *reference=None, *interaction=None, *positive=None, "
    "*missing=None, *as_is=None, *not_missing=None, *numeric=None, *merge=None, "
    "*skip_rows=None, *fill_down=None, *features=None, *define=None, *where=None, "
    "*test_where=None",
    "read_table": "path, x1=None, x2=None, label=None, classes=None, sheet=None, "
    "*features=None, *categorical=None, *reference=None, *interaction=None, *count=None, "
    "*successes=None, *trials=None, *failures=None, *positive=None, *missing=None, *encoding=None, "
    "*as_is=None, *not_missing=None, *numeric=None, *merge=None, "
    "*skip_rows=None, *fill_down=None, *define=None, *where=None, *test_where=None",
    "train": "data, *steps=None, *epochs=None, *folds=None, *lr_test=None, *intervals='wald', "
    "*model='auto', *optimizer=None, "
    "*loss='cross-entropy', *learning_rate=None, *decay=None, *shuffle=True, *batch_size=None, "
    "*l1=0.0, "
    "*l2=0.0, *degree=1, *holdout=0.0, *bias=True, *standardize=None, *class_weight=None, "
    "*init='zeros', *seed=0",
    "load_model": "path",
    "load_run": "path",
    "figure": "run, panel='data', step=None, size=None, theme='light', *title=None, *plain=False, "
    "*overlay=None, *notation='w', *language='en'",
    "penalty_path": "data, penalty='l2', *strengths=None, *folds=5, *seed=0, training_options",
    "resample": "data, count=100, seed=0, training_options",
    "widget": "data_or_run=None, *notation=None, *language=None",
    "show": "data_or_run, *notation=None, *language=None",
    "check_gradient": "function, data=None",
    "Run.gradient_at": "self, step",
    "Run.model_at": "self, step",
    "Run.loss_at": "self, step",
    "Run.held_out_loss_at": "self, step",
    "Run.save": "self, path, *force=False",
    "Run.export": "self, path, panel=None, step=None, size=None, theme='light', frames=100, "
    "*title=None, *plain=False, *overlay=None, *live=False, *force=False, *notation='w', "
    "*language='en'",
    "Model.predict": "self, X",
    "Model.predict_proba": "self, X",
    "Model.decision_function": "self, X",
    "Model.save": "self, path, *force=False",
    "Model.to_sklearn": "self",
}
PROPERTIES = {
    lrviz.Dataset: "X y classes feature_names __len__ counts levels reference term_names",
    lrviz.Run: "steps status warnings standardized model",
    lrviz.Model: "classes weights bias terms feature_names levels reference term_names",
}
DATA_AND_TRAINING = dict.fromkeys(
    [
        *("--x1", "--x2", "--label", "--sheet", "--classes", "--model", "--optimizer", "--loss"),
        *("--learning-rate", "--steps", "--epochs", "--batch-size", "--l1", "--l2", "--degree"),
        *(
            "--standardize",
            "--no-standardize",
            "--centre",
            "--holdout",
            "--init",
            "--seed",
            "--class-weight",
            "--decay",
            "--folds",
        ),
        *(
            "--as-is",
            "--missing",
            "--not-missing",
            "--merge",
            "--skip-rows",
            "--fill-down",
            "--numeric",
        ),
    ]
) | {"--no-bias": None, "--no-shuffle": None}
FLAGS = {
    window: DATA_AND_TRAINING
    | {"--sample": None, "--lesson": None, "--present": False, "--play": False, "--speed": 20}
    | {"--screen": None, "--notation": None, "--language": None},
    train: DATA_AND_TRAINING | {"--json": False, "--weights": [], "--save": None, "--force": False},
    export: dict.fromkeys(["-o", "--output", "--panel", "--step", "--run", "--size", "--overlay"])
    | {"--notation": None, "--language": None}
    | {"--theme": "light", "--frames": 100, "--title": None, "--plain": False, "--force": False},
}
CHOICES = [
    (main.COMMANDS, "train export lessons samples"),
    (PANELS, "data loss sigmoid classes landscape step metrics coefficients all"),
    (PANELS, "surface loss-surface roc precision-recall calibration confusion neuron code path"),
    (SUFFIXES, ".png .svg .pdf .gif .mp4 .json .csv .npz .py .tex"),
    (SAMPLES, "overlapping separable imbalanced outlier xor rings moons three-in-a-row"),
    (SAMPLES, "many-blobs breast-cancer iris penguins"),
    (
        lrviz.__all__,
        "Dataset LrvizError Model Run figure load_model load_run read_table show train",
    ),
]


def spelled(parameter):
    """A star marks one that can only be given by name."""
    default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
    return "*" * (parameter.kind is parameter.KEYWORD_ONLY) + parameter.name + default


@pytest.mark.parametrize("name", SIGNATURES)
def test_signatures(name):
    owner, _, member = name.rpartition(".")
    function = getattr(getattr(lrviz, owner) if owner else lrviz, member)
    assert (
        ", ".join(map(spelled, inspect.signature(function).parameters.values())) == SIGNATURES[name]
    )


def test_properties():
    for owner, names in PROPERTIES.items():
        assert set(names.split()) <= set(dir(owner))


@pytest.mark.parametrize("command", FLAGS, ids=lambda module: module.__name__)
def test_flags_and_their_defaults(command):
    actions = command._parser()._option_string_actions
    assert {flag: actions[flag].default for flag in FLAGS[command]} == FLAGS[command]


def test_the_command_line_trains_with_pythons_defaults():
    settings = vars(options.settings_from(train._parser().parse_args(["a.csv"])))
    parameters = inspect.signature(lrviz.train).parameters
    defaults = {name: each.default for name, each in parameters.items() if name in settings}
    descent = {"optimizer": "gd", "learning_rate": 0.1, "batch_size": 16, "decay": 0}
    assert settings == defaults | descent | {"split": "random"}


def test_choices():
    for offered, promised in CHOICES:
        assert set(promised.split()) <= set(offered)
    assert " ".join(NAMES).startswith(
        "which odds linear likelihood cross-entropy mse chain-rule four-cases descent fine-print "
        "one-vs-rest softmax"
    )


@pytest.mark.parametrize("form", [WEIGHTS, DOCUMENT, LESSON], ids=lambda form: form.name)
def test_every_version_of_every_format_has_a_fixture(form):
    kind = form.name.removeprefix("lrviz-")
    stems = {path.stem for path in FIXTURES.glob(f"{kind}-v*")}
    assert stems == {f"{kind}-v{version}" for version in range(1, form.version + 1)}


def test_a_model_pickled_by_the_first_release_still_predicts():
    model = pickle.loads((Path(__file__).parent / "fixtures" / "model-0.1.pickle").read_bytes())
    again = lrviz.train(lrviz.Dataset([10, 20, 30, 40, 50, 60], list("aababb")), optimizer="newton")
    assert model.predict_proba([25]) == pytest.approx(again.model.predict_proba([25]))
