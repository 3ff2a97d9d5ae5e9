"""Using several cores without changing any result."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator, ExitStack
from contextvars import copy_context
from functools import cache
from queue import SimpleQueue
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from lrviz.core.progress import check_cancelled

Item = TypeVar("Item")
Result = TypeVar("Result")
# More threads than this would mostly wait for the GIL.
MAX_THREADS = 8


def core_count() -> int:
    if sys.platform == "emscripten":  # A browser has no threads.
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, MAX_THREADS)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


class _OneBlasThread(ContextDecorator):
    """While any thread is inside this context, BLAS starts no threads of its own.

    Its sums would depend on the number of cores, and its threads would compete with ours. Entering
    is quick if the context is already open, so a long loop should open it once.
    """

    def __init__(self) -> None:
        self._lock, self._users, self._limit = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit.enter_context(_blas().limit(limits=1))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


one_blas_thread = _OneBlasThread()


@cache
def _pool(_process_id: int) -> ThreadPoolExecutor:
    """There is one for each process, because a fork does not copy threads."""
    return ThreadPoolExecutor(MAX_THREADS - 1, "lrviz-pass")


def in_parallel(compute: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Yield `map(compute, items)`, with any free cores sharing the items."""
    waiting, finished = deque(enumerate(items)), SimpleQueue[tuple[int, Result] | BaseException]()

    def compute_next() -> None:
        try:
            index, item = waiting.popleft()
        except IndexError:
            return  # Another thread has taken the last.
        finished.put((index, compute(item)))

    def help_out() -> None:
        try:
            while waiting:
                check_cancelled()  # A helper gives its core to the window while that draws.
                compute_next()
        except BaseException as error:
            finished.put(error)

    pool = _pool(os.getpid())
    try:
        for _ in range(min(core_count(), len(items)) - 1):
            # The context holds NumPy's error state and the check for cancellation.
            pool.submit(copy_context().run, help_out)
    except RuntimeError:  # The system has refused a thread, so this pool would only collect work.
        _pool.cache_clear()
    early: dict[int, Result] = {}
    try:
        for index in range(len(items)):
            while index not in early:
                if finished.empty():
                    check_cancelled(is_in_numpy=True)
                    compute_next()
                if isinstance(outcome := finished.get(), BaseException):
                    raise outcome
                early[outcome[0]] = outcome[1]
            yield early.pop(index)
    finally:
        waiting.clear()
