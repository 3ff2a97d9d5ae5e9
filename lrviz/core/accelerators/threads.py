"""Using several cores without changing any result."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ContextDecorator, ExitStack, suppress
from contextvars import copy_context
from functools import cache

from threadpoolctl import ThreadpoolController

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


def run_on_threads(work: Callable[[], None], count: int) -> None:
    """Call `work` on this thread, and on up to `count` − 1 others that are free before it ends."""
    others = []
    with suppress(RuntimeError):  # The system may refuse a thread.
        for _ in range(count - 1):
            # The context holds NumPy's error state and the check for cancellation.
            others.append(_pool(os.getpid()).submit(copy_context().run, work))
    try:
        work()
    finally:
        started = [other for other in others if not other.cancel()]
        wait(started)
    for other in started:
        other.result()
