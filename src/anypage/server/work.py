"""A bounded queue for page work, which a departing client cancels."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

from anypage.core.cancelling import Cancelled, abandoned

T = TypeVar("T")
_CLIENT_CLOSED = 499


class WorkQueue:
    """Runs blocking jobs on a few threads, and holds at most `capacity` running or waiting."""

    def __init__(self, threads: int, capacity: int) -> None:
        self.capacity = capacity
        self.load = 0
        self._threads = ThreadPoolExecutor(threads, "anypage-job")

    async def run(self, request: Request, job: Callable[[], T], *, must_finish: bool = False) -> T:
        """The job's result. Unless it `must_finish`, the job stops if the client goes away."""
        if self.load >= self.capacity:
            raise HTTPException(429, "The server is busy; try again shortly.", {"Retry-After": "1"})
        gone = threading.Event()
        self.load += 1
        watcher = asyncio.create_task(_watch(request, threading.Event() if must_finish else gone))
        try:
            return await asyncio.wrap_future(self._threads.submit(_perform, job, gone))
        finally:
            self.load -= 1
            watcher.cancel()


async def _watch(request: Request, gone: threading.Event) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    gone.set()


def _perform(job: Callable[[], T], gone: threading.Event) -> T:
    abandoned.set(gone)
    try:
        if not gone.is_set():
            return job()
    except Cancelled:
        pass
    raise HTTPException(_CLIENT_CLOSED, "The client went away.")
