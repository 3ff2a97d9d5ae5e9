from dataclasses import replace

import pytest
from sklearn import datasets
from sklearn.svm import SVC

from lrviz.io.samples import SAMPLES, Generated

GENERATED = [name for name, sample in SAMPLES.items() if isinstance(sample, Generated)]


@pytest.mark.parametrize("name", GENERATED)
def test_size_noise_and_seed_each_matter(name):
    sample = SAMPLES[name]
    X = sample.load().X
    assert (sample.load().X == X).all()
    assert (replace(sample, seed=1).load().X != X).any()
    assert (replace(sample, noise=2).load().X != X).any()
    smallest = replace(sample, size=6).load()
    assert len(smallest) == 6
    assert smallest.counts.all()


def test_separable_stays_separable_under_noise():
    dataset = replace(SAMPLES["separable"], noise=4, size=300).load()
    assert SVC(kernel="linear", C=1e4).fit(dataset.X, dataset.labels).score(
        dataset.X, dataset.labels
    ) == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "source"),
    [("iris", datasets.load_iris), ("breast-cancer", datasets.load_breast_cancer)],
)
def test_real_samples_match_their_source(name, source):
    dataset, original = SAMPLES[name].load(), source()
    assert all(column in original.data.T.tolist() for column in dataset.X.T.tolist())
    labels = [dataset.classes[k].lower() for k in dataset.labels]
    assert labels == original.target_names[original.target].tolist()


def test_penguins():
    assert SAMPLES["penguins"].load().counts.tolist() == [151, 68, 123]
