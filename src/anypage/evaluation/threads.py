"""Working on several pages at once, so that every browser worker has one."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from anypage.browser.pool import worker_count

T = TypeVar("T")
R = TypeVar("R")


def in_threads(work: Callable[[T], R], items: Iterable[T], threads: int = 0) -> Iterator[R]:
    """As `map`, by default with a thread for each browser worker, in the caller's context."""
    pool = ThreadPoolExecutor(threads or worker_count())
    try:
        for future in [pool.submit(copy_context().run, work, item) for item in items]:
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)
