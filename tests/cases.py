"""Small inputs whose right answers are known by hand."""

import math
from pathlib import Path

import numpy as np
from PIL import Image

from lrviz.core.data.dataset import LabelledData
from lrviz.core.data.labels import class_name, in_order
from lrviz.core.data.schema import Category, Schema
from lrviz.training.analysis.frame import take_frame
from lrviz.training.settings import Settings
from lrviz.training.train import train_to_end

FIXTURES = Path(__file__).parent / "fixtures"
IMAGE_PANELS = {"images", "mistakes", "pad"}

# One point in three is positive at x1 = 0, and two in three at x1 = 1.
SIX_X = np.array([(0, 1), (0, -1), (0, 0), (1, 1), (1, -1), (1, 0)], dtype=float)
SIX_Y = [0, 0, 1, 1, 1, 0]
SIX_FIT = [2 * math.log(2), 0, -math.log(2)]
SIX_LOSS = 0.636514
SIX_CSV = "x1,x2,label\n0,1,0\n0,-1,0\n0,0,1\n1,1,1\n1,-1,1\n1,0,0\n"

# Squared error has a false valley on these.
VALLEY_X = [-5, -4, -4, -0.5, -0.5, -0.25, -0.25, 0.25, 0.25, 0.5, 0.5, 4, 4, 5]
VALLEY_Y = [0, 0, 0, 1, 1, 1, 0, 1, 0, 0, 0, 1, 1, 1]


def dataset_of(X, y):
    names = list(map(class_name, y))
    classes = tuple(in_order(set(names)))
    labels = np.array(list(map(classes.index, names)), np.intp)
    return LabelledData.of(np.array(X, dtype=float).reshape(len(y), -1), labels, classes)


def six(scale=1, shift=0):
    return dataset_of(SIX_X * scale + shift, SIX_Y)


def blobs(class_count, size=90, seed=0):
    """Features and labels of classes that overlap, so that a finite optimum exists."""
    rng = np.random.default_rng(seed)
    y = np.arange(size) % class_count
    angles = 2 * np.pi * y / class_count + 0.5
    return np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(size=(size, 2)), y


AWKWARD_NAMES = ["<b>", "$x_1$", "50% & more", "=1+1", "'=it's \"so\"", "_Ωж\\ {é}"]


LONG_FEATURES = "Blood pressure (systolic)", "Blood pressure (diastolic)"
LONG_CLASSES = tuple(
    f"Hypertension, stage {end}" for end in ("1 (untreated)", "2 (untreated)", "2 (treated)")
)


def long_named(class_count=3):
    """Measured data whose names differ only near their ends."""
    return LabelledData.of(
        *blobs(class_count), LONG_CLASSES[:class_count], LONG_FEATURES
    ).as_measured()


def dose_table(rows=25):
    """Successes and failures at evenly spaced doses. Most rows have both."""
    dose = np.linspace(-3, 3, rows)
    trials = 40 + 30 * (np.arange(rows) % 4)
    successes = np.round(trials / (1 + np.exp(-1.5 * dose))).astype(int)
    return LabelledData.of_successes(dose[:, None], successes, trials - successes).as_measured()


def pixels_in(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


def trained_frame(dataset, steps=None, **options):
    settings = Settings(**{"learning_rate": 1.0, **options})
    return take_frame(train_to_end(dataset, settings, steps)[0])


def ward_table(classes=2, features=3, interactions=(), has_counts=True):
    """Return 60 rows of age, ward (a category of three levels) and dose, with counts."""
    rng = np.random.default_rng(0)
    X = np.column_stack(
        [rng.integers(20, 80, 60), np.arange(60) % 3, rng.normal(2, 1, 60).round(1)]
    )
    z = (X[:, 0] - 50) / 15 + X[:, 1] - X[:, 2] / 2 + rng.logistic(size=60)
    labels = np.digitize(z, [0] if classes == 2 else np.linspace(-1, 1, classes - 1))
    schema = Schema((None, Category(("east", "north", "west")), None)[:features], interactions)
    counts = rng.integers(0, 6, 60) if has_counts else None
    names, class_names = ("age", "ward", "dose")[:features], tuple("abcdefghij"[:classes])
    dataset = LabelledData.of(X[:, :features].copy(), labels, class_names, names, schema, counts)
    return dataset.as_measured()


def written_out(dataset):
    """Return the data set with a point for each case."""
    X, labels = (each.repeat(dataset.points.cases, axis=0) for each in (dataset.X, dataset.labels))
    return LabelledData.of(X, labels, dataset.classes, dataset.feature_names, dataset.schema)


def logistic_classes(count, features, classes, strength=1, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(count, features))
    z = X @ rng.normal(size=(features, classes)) * strength / features**0.5
    return X, (z + rng.gumbel(size=z.shape)).argmax(axis=1)
