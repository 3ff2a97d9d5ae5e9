"""The catalogue of data that comes with lrviz."""

import csv
from dataclasses import dataclass

import numpy as np

from lrviz import resources
from lrviz.core.data.dataset import DEFAULT_CLASS_NAMES, LabelledData
from lrviz.core.data.labels import find_classes
from lrviz.core.errors import MAX_POINTS, LrvizError
from lrviz.io import generators
from lrviz.io.random_stream import RandomStream
from lrviz.training.settings import MAX_SEED, check_whole_number

MIN_SIZE = 6
MAX_NOISE = 10.0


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

    def load(self) -> LabelledData:
        check_whole_number("number of points", self.size, MIN_SIZE, MAX_POINTS)
        check_whole_number("seed", self.seed, 0, MAX_SEED)
        if not 0 <= self.noise <= MAX_NOISE:
            raise LrvizError(f"The noise must be from 0 to {MAX_NOISE:g}, not {self.noise:g}.")
        X, labels = self.recipe(RandomStream(self.seed), self.size, self.noise)
        # Round to two decimals, so that training uses exactly the coordinates that are shown.
        return LabelledData.of(X.round(2), labels, DEFAULT_CLASS_NAMES[: labels.max() + 1])


@dataclass(frozen=True)
class RealSample:
    """A measured sample. Its description credits the people who collected it."""

    name: str
    title: str
    description: str

    def load(self) -> LabelledData:
        text = resources.read_bytes("samples", f"{self.name}.csv").decode()
        header, *rows = csv.reader(text.splitlines())
        classes = find_classes([row[2] for row in rows])
        X = np.array([row[:2] for row in rows], dtype=float)
        return LabelledData.of(X, classes.index, classes.names, tuple(header[:2])).as_measured()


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
    RealSample("breast-cancer", "Breast cancer",
         "569 tumours, benign or malignant. Wolberg, Street and Mangasarian, Wisconsin, 1995."),
    RealSample("iris", "Iris", "150 flowers of three species. R. A. Fisher, 1936."),
    RealSample("penguins", "Palmer penguins",
         "342 birds of three species. Gorman and Palmer Station LTER; Horst, Hill and Gorman."),
]
# fmt: on
SAMPLES = {sample.name: sample for sample in _CATALOGUE}


def find_sample(name: str) -> Sample:
    if name not in SAMPLES:
        raise LrvizError(f"There is no sample called “{name}”. Choose from: {', '.join(SAMPLES)}.")
    return SAMPLES[name]
