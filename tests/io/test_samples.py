import zlib
from dataclasses import replace

import pytest
from scipy.stats import kstest
from sklearn import datasets
from sklearn.svm import SVC

from lrviz.io.random_stream import RandomStream
from lrviz.io.samples import SAMPLES, GeneratedSample

GENERATED = [name for name, sample in SAMPLES.items() if isinstance(sample, GeneratedSample)]


@pytest.mark.parametrize("name", GENERATED)
def test_size_noise_and_seed_each_matter(name):
    sample = SAMPLES[name]
    X = sample.load().X
    assert (sample.load().X == X).all()
    assert (replace(sample, seed=1).load().X != X).any()
    assert (replace(sample, noise=2).load().X != X).any()
    smallest = replace(sample, size=6).load()
    assert len(smallest) == 6
    assert smallest.class_counts.all()


# The CRC-32 of the coordinates in hundredths: as each sample opens, and of 50,000 points.
CHECKSUMS = {
    "overlapping": (844628130, 2295575346),
    "separable": (3175122043, 3364267047),
    "imbalanced": (3543737935, 225917333),
    "outlier": (443175951, 4103231429),
    "xor": (3849941227, 1360616175),
    "rings": (1241290071, 2446542128),
    "moons": (1414609297, 3562421381),
    "three-in-a-row": (1614337019, 2154105147),
    "two-valleys": (710076016, 3450281423),
    "many-blobs": (1864968719, 2147502821),
}


@pytest.mark.parametrize("name", GENERATED)
def test_the_points_never_change(name):
    samples = SAMPLES[name], replace(SAMPLES[name], size=50_000, seed=7)
    hundredths = [(100 * sample.load().X).round().astype("<i8") for sample in samples]
    assert tuple(zlib.crc32(each.tobytes()) for each in hundredths) == CHECKSUMS[name]


def test_the_noise_is_normal():
    assert kstest(RandomStream(0).normal(200_000), "norm").pvalue > 0.05


def test_separable_stays_separable_under_noise():
    dataset = replace(SAMPLES["separable"], noise=4, size=300).load()
    assert SVC(kernel="linear", C=1e4).fit(dataset.X, dataset.labels).score(
        dataset.X, dataset.labels
    ) == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("iris", datasets.load_iris),
        ("breast-cancer", datasets.load_breast_cancer),
        ("breast-cancer-30", datasets.load_breast_cancer),
    ],
)
def test_real_samples_match_their_source(name, source):
    dataset, original = SAMPLES[name].load(), source()
    assert all(column in original.data.T.tolist() for column in dataset.X.T.tolist())
    labels = [dataset.classes[k].lower() for k in dataset.labels]
    assert labels == original.target_names[original.target].tolist()


def test_digits_match_their_source():
    dataset, original = SAMPLES["digits"].load(), datasets.load_digits()
    assert (original.data / 16 == dataset.X).all()
    assert (dataset.labels == original.target).all()


def test_penguins():
    assert SAMPLES["penguins"].load().class_counts.tolist() == [151, 68, 123]
