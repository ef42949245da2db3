"""Independent jobs on all cores, or on whatever backend joblib has been given."""

import ctypes
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from functools import lru_cache
from typing import TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")
# Each worker loads the training libraries, which takes some 200 MB.
MOST_WORKERS = 16


def run_jobs(
    jobs: Sequence[Callable[[], Result]], workers: int | None, finished: Callable[[int], None]
) -> list[Result]:
    """The results in the jobs' order, which is also the order in which they start.

    ``finished`` hears how many are done, and may raise to cancel the rest.
    """
    workers = min(workers or min(effective_n_jobs(-1), MOST_WORKERS), len(jobs))
    parallel = Parallel(workers, batch_size=1, return_as="generator_unordered")
    results: dict[int, Result] = {}
    with _deaf_to_ctrl_c():
        arriving = parallel(delayed(_on_one_thread)(*numbered) for numbered in enumerate(jobs))
    with closing(arriving):
        # Only now, so that a user who sees that the work has begun can stop it.
        finished(0)
        for place, result in arriving:
            results[place] = result
            finished(len(results))
    return [results[place] for place in range(len(jobs))]


def one_thread() -> AbstractContextManager[object]:
    """On narrow tables, threads in the linear algebra cost time and repeatability."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers that start meanwhile stay deaf, so they print no traceback. The main process stops them."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    _ignore_on_windows(True)
    try:
        yield
    finally:
        _ignore_on_windows(False)
        signal.signal(signal.SIGINT, handler)


def _ignore_on_windows(ignore: bool) -> None:
    """There a new process inherits this setting of the console, and not the signal's handler."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, ignore)


def _on_one_thread(place: int, job: Callable[[], Result]) -> tuple[int, Result]:
    with one_thread():
        return place, job()


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> ThreadpoolController:
    """Finding them takes as long as a small fit, and only an import can add one."""
    return ThreadpoolController()
