"""The catalogue of data that comes with lrviz."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np

from lrviz import resources
from lrviz.core.data.dataset import DEFAULT_CLASS_NAMES, LabelledData
from lrviz.core.data.labels import in_order
from lrviz.core.data.schema import Schema
from lrviz.core.errors import MAX_POINTS, LrvizError, quoted
from lrviz.io import generators
from lrviz.io.random_stream import RandomStream
from lrviz.training.setting_kinds import check_whole_number
from lrviz.training.settings import MAX_SEED

MIN_SIZE = 6
MAX_NOISE = 10.0
MAX_PIXEL = 16


@dataclass(frozen=True)
class GeneratedSample:
    """A synthetic sample. Use `dataclasses.replace` for another size, noise or seed."""

    name: str
    title: str
    description: str
    recipe: generators.Recipe
    size: int
    noise: float
    seed: int = 0
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def arguments(self) -> tuple[str, int, float, int]:
        """What a document keeps, to draw another sample like this."""
        return self.name, self.size, self.noise, self.seed

    def load(self) -> LabelledData:
        check_whole_number("number of points", self.size, MIN_SIZE, MAX_POINTS)
        check_whole_number("seed", self.seed, 0, MAX_SEED)
        if not (isinstance(self.noise, Real) and 0 <= self.noise <= MAX_NOISE):
            raise LrvizError(
                f"The noise must be from 0 to {MAX_NOISE:g}, not {quoted(self.noise)}."
            )
        X, labels = self.recipe(RandomStream(int(self.seed)), int(self.size), float(self.noise))
        # Round to two decimals, so that training uses exactly the coordinates that are shown.
        return LabelledData.of(X.round(2), labels, DEFAULT_CLASS_NAMES[: labels.max() + 1])


@dataclass(frozen=True)
class RealSample:
    """A measured sample. Its description credits the people who collected it.

    `settings` replace the default training settings. With `image_shape`, the features are pixels,
    which the file gives from 0 to MAX_PIXEL.
    """

    name: str
    title: str
    description: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    image_shape: tuple[int, int] | None = None
    arguments = None

    def load(self) -> LabelledData:
        text = resources.read_bytes("samples", f"{self.name}.csv").decode()
        header, *rows = csv.reader(text.splitlines())
        classes = tuple(in_order({row[-1] for row in rows}))
        labels = np.array([classes.index(row[-1]) for row in rows])
        X = np.array([row[:-1] for row in rows], dtype=float)
        if self.image_shape:
            X /= MAX_PIXEL
        schema = Schema(image_shape=self.image_shape)
        dataset = LabelledData.of(X, labels, classes, tuple(header[:-1]), schema)
        return replace(dataset, label_name=header[-1]).as_measured()


Sample = GeneratedSample | RealSample

# fmt: off
_CATALOGUE: list[Sample] = [
    GeneratedSample("overlapping", "Overlapping", "Two clusters that no line splits perfectly.",
              generators.overlapping, 60, 1.25),
    GeneratedSample("separable", "Separable", "A clear gap, so the weights grow for ever.",
              generators.separable, 60, 0.9),
    GeneratedSample("imbalanced", "Imbalanced", "Nine points to one, so the bias matters.",
              generators.imbalanced, 100, 1.1),
    GeneratedSample("outlier", "Outlier", "One point far on the wrong side pulls the line.",
              generators.outlier, 40, 0.8),
    GeneratedSample("xor", "XOR", "Opposite corners share a class, and no line fits.",
              generators.xor, 80, 0.7),
    GeneratedSample("rings", "Rings", "One class surrounds the other.",
              generators.rings, 120, 0.3),
    GeneratedSample("moons", "Moons", "Two arcs that hook into each other.",
              generators.moons, 120, 0.3),
    GeneratedSample("three-in-a-row", "Three in a row",
              "One-vs-rest struggles with the middle class.",
              generators.three_in_a_row, 90, 0.75),
    GeneratedSample("many-blobs", "Many blobs", "Six classes around a circle.",
              generators.many_blobs, 150, 0.65),
    GeneratedSample("two-valleys", "Two valleys",
              "One feature. Squared error has two minima here, and cross-entropy has one.",
              generators.two_valleys, 40, 0.15,
              settings={"learning_rate": 2.0, "init": (-7.0, 3.0), "standardize": False}),
    RealSample("breast-cancer", "Breast cancer",
         "569 tumours, benign or malignant. Wolberg, Street and Mangasarian, Wisconsin, 1995."),
    RealSample("iris", "Iris", "150 flowers of three species. R. A. Fisher, 1936."),
    RealSample("penguins", "Palmer penguins",
         "342 birds of three species. Gorman and Palmer Station LTER; Horst, Hill and Gorman."),
    # Both are separable, so they need a penalty. 1/m is scikit-learn's default, C = 1.
    RealSample("breast-cancer-30", "Breast cancer, 30 features",
         "569 tumours with 30 measurements each. Wolberg, Street and Mangasarian, Wisconsin, 1995.",
         {"l2": 1 / 569}),
    # Standardising would let the border pixels, which hardly vary, swamp the weight images.
    RealSample("digits", "Handwritten digits",
         "1,797 digits of 8×8 pixels. E. Alpaydin and C. Kaynak, Istanbul, 1998.",
         {"l2": 1 / 1797, "standardize": False}, (8, 8)),
]
# fmt: on
SAMPLES = {sample.name: sample for sample in _CATALOGUE}


def find_sample(
    name: str, size: int | None = None, noise: float | None = None, seed: int | None = None
) -> Sample:
    if not isinstance(name, str) or name not in SAMPLES:
        raise LrvizError(f"There is no sample called “{name}”. Choose from: {', '.join(SAMPLES)}.")
    given: dict[str, Any] = {"size": size, "noise": noise, "seed": seed}
    given = {key: value for key, value in given.items() if value is not None}
    if isinstance(sample := SAMPLES[name], GeneratedSample):
        return replace(sample, **given) if given else sample
    if given:
        raise LrvizError(f"The sample “{name}” is real data, so its {min(given)} cannot be set.")
    return sample
