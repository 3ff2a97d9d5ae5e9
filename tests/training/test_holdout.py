"""The test set is a random sample, and an edit moves no other point between the sets."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lrviz
from lrviz.core.data.points import Points
from lrviz.core.rng import random_fractions, raw_stream
from lrviz.training.settings import Settings


def held_out(ids, seed=0, share=0.3):
    points = Points(ids, np.zeros((len(ids), 1)), np.zeros(len(ids), int))
    return Settings(holdout=share, seed=seed).held_out_cases(points, None) > 0


def test_the_numbers_are_those_of_splitmix64():
    # The published outputs for the state 1234567. Each id advances the state by one constant.
    expected = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    distance = (1234567 - int(raw_stream(0, 0, 1)[0])) * pow(0x9E3779B97F4A7C15, -1, 2**64)
    ids = np.array([(distance + step) % 2**64 for step in (1, 2, 3)], np.uint64)
    assert random_fractions(0, ids).tolist() == [each / 2**64 for each in expected]


@pytest.mark.parametrize("group_size", [2, 10, 50])
def test_adjacent_rows_are_held_out_independently(group_size):
    sizes = held_out(np.arange(4000 * group_size)).reshape(-1, group_size).sum(axis=1)
    assert (sizes.mean(), sizes.var()) == pytest.approx(stats.binom.stats(group_size, 0.3), rel=0.1)


def test_two_seeds_share_only_the_rows_that_chance_gives_them():
    for first, second in combinations((held_out(np.arange(5000), seed) for seed in range(12)), 2):
        assert second[first].mean() == pytest.approx(0.3, abs=0.05)


def test_a_fit_to_counts_of_pure_noise_does_not_beat_guessing_on_the_test_set():
    losses = []
    for seed in range(20):
        successes = np.random.default_rng(seed).binomial(40, 0.5, 20)
        data = lrviz.Dataset(np.arange(20), successes, trials=np.full(20, 40), categorical=["x1"])
        run = lrviz.train(data, holdout=0.3, seed=seed)
        losses.append(run.held_out_loss_at(run.steps))
    assert np.mean(losses) > np.log(2)
    assert np.mean(np.less(losses, np.log(2))) < 0.25


@given(st.sets(st.integers(0, 99), min_size=1), st.integers(0, 2**63 - 1))
def test_a_point_stays_in_its_set_whichever_others_exist(kept, seed):
    ids = np.array(sorted(kept))
    assert (held_out(ids, seed) == held_out(np.arange(100), seed)[ids]).all()
