from dataclasses import replace

import numpy as np
import pytest

from lrviz.io.samples import SAMPLES
from lrviz.training.analysis.frame import take_frame
from lrviz.training.degree_probe import better_degree
from lrviz.training.history.run import TrainingRun
from lrviz.training.settings import Settings
from tests.cases import dataset_of


def diagnoses(dataset, steps, **options):
    """Train, and yield the diagnosis at every twentieth step."""
    run = TrainingRun(dataset, Settings(**options))
    for _ in range(steps // 20):
        for _ in range(20):
            run.advance()
        yield take_frame(run).diagnosis


@pytest.mark.parametrize(
    ("sample", "options", "code"),
    [
        ("separable", {}, "separable"),
        ("overlapping", {"learning_rate": 50}, "learning-rate-high"),
        ("xor", {"learning_rate": 2, "optimizer": "sgd"}, "learning-rate-high"),
        ("overlapping", {"learning_rate": 0.3, "l2": 20}, "diverged"),
        ("breast-cancer", {"standardize": False, "learning_rate": 0.001}, "badly-scaled"),
        ("overlapping", {"learning_rate": 3}, "converged"),
        ("xor", {}, "not-linear"),
        ("rings", {}, "not-linear"),
        ("moons", {}, "not-linear"),
        (
            "overlapping",
            {"holdout": 0.5, "degree": 6, "standardize": True, "optimizer": "adam"},
            "overfitting",
        ),
    ],
)
def test_each_diagnosis_and_its_remedy(sample, options, code):
    dataset = SAMPLES[sample].load()
    *_, found = diagnoses(dataset, 600, **options)
    assert found.code == code
    if found.remedy.changes:
        *_, after = diagnoses(dataset, 600, **options | found.remedy.changes)
        assert after is None or after.code != code


@pytest.mark.parametrize("optimizer", ["sgd", "minibatch", "momentum", "adam"])
@pytest.mark.parametrize("name", SAMPLES)
def test_ordinary_noise_is_not_an_error(name, optimizer):
    found = diagnoses(SAMPLES[name].load(), 400, optimizer=optimizer, holdout=0.2)
    assert not [each.code for each in found if each and each.is_error]


@pytest.mark.parametrize("name", ["overlapping", "imbalanced", "three-in-a-row"])
@pytest.mark.parametrize("seed", range(5))
def test_overlap_does_not_suggest_a_higher_degree(name, seed):
    dataset = replace(SAMPLES[name], seed=seed, noise=2).load()
    assert TrainingRun(dataset, Settings()).problem.checks.better_degree is None


@pytest.mark.parametrize("name", ["overlapping", "outlier"])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_few_wrong_labels_do_not_suggest_a_higher_degree(name, count):
    dataset = SAMPLES[name].load()
    for first in range(len(dataset)):
        slots = dataset.points.slots.copy()
        slots[(first + 7 * np.arange(count)) % len(dataset)] ^= 1
        assert better_degree(dataset.with_points(replace(dataset.points, slots=slots))) is None


def test_four_points_of_xor_suggest_a_higher_degree():
    corners = np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]])
    assert better_degree(dataset_of(corners, np.array([0, 0, 1, 1]))) == 2
