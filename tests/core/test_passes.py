"""Passes over the points give the same bits on any number of cores."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from lrviz.core.accelerators import threads
from lrviz.core.accelerators.blocks import Pass, pass_blocks
from lrviz.core.progress import Cancelled, set_cancel_check

FITS = """
import sys, zlib, lrviz
from lrviz.core.accelerators import threads
from lrviz.training.history.run import Settings, TrainingRun
from tests.cases import logistic_classes
threads.core_count = lambda: int(sys.argv[1])
for shape in (60_000, 30, 2), (4000, 70, 5), (997, 64, 10):
    X, y = logistic_classes(*shape)
    data = lrviz.Dataset(20 * X.round(6), y)
    for options in {"l2": 0.01}, {"l1": 0.01}, {"steps": 3}, {"optimizer": "newton", "steps": 2}:
        print(zlib.crc32(lrviz.train(data, **options).model.weights.tobytes()))
    run = TrainingRun(data._dataset, Settings(optimizer="momentum"))  # As the window makes it.
    run.advance()
    print(zlib.crc32(run.state.parameters.tobytes()))
"""
TEN = [slice(start, start + 1) for start in range(10)]


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    monkeypatch.setattr(threads, "core_count", lambda: 4)


def test_fits_do_not_depend_on_the_number_of_cores():
    one, three = (
        subprocess.check_output(
            [sys.executable, "-c", FITS, cores], env=os.environ | {"OPENBLAS_NUM_THREADS": cores}
        )
        for cores in "13"
    )
    assert len(one.split()) == 15
    assert one == three


@given(st.integers(0, 10**6), st.integers(1, 10), st.integers(1, 257), st.integers(0, 45))
def test_the_blocks_cover_each_point_once(count, rows, terms, matrices):
    parts = [range(count)[block] for block in pass_blocks(count, rows, terms, matrices)]
    assert [0, *(part.stop for part in parts)] == [*(part.start for part in parts), count]
    assert all(parts) or not count


def test_results_are_combined_in_order_whichever_thread_is_first():
    used = set()

    def slowest_first(block):
        used.add(threading.get_ident())
        time.sleep(0.05 * (block.start == 0))
        return [block.start]

    assert Pass(slowest_first, TEN).run() == list(range(10))
    assert len(used) > 1


def test_a_pass_runs_where_no_thread_can_start(monkeypatch):
    def refuse(*_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(ThreadPoolExecutor, "submit", refuse)
    assert Pass(lambda block: block.start, TEN).run() == 45


def test_a_pass_can_run_inside_another():
    assert Pass(lambda _: Pass(lambda block: block.start, TEN).run(), TEN).run() == 450


def test_every_thread_has_the_callers_error_state_and_can_be_cancelled():
    done = []

    def overflow(_block):
        time.sleep(0.01)
        done.append(np.exp(np.array(1e3)))
        return 0

    def check(_is_in_numpy):
        if done:
            raise Cancelled

    def job():
        set_cancel_check(check)
        with np.errstate(over="ignore"):
            Pass(overflow, 10 * TEN).run()

    with ThreadPoolExecutor(1) as other, pytest.raises(Cancelled):
        other.submit(job).result()
    assert 0 < len(done) <= 8


def test_the_users_blas_threads_are_restored():
    def numpy_threads(_block=None):
        return [
            min(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")
        ]

    with threadpool_limits(2):
        assert (Pass(numpy_threads, TEN[:1]).run(), numpy_threads()) == ([1], [2])
