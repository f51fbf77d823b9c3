"""The process's one browser, driven from a thread of its own.

Callers block on futures, so any thread may call in, including one that runs an event loop.
"""

import asyncio
import atexit
import contextlib
import os
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from typing import TypeVar

from anypage.browser.devtools import Connection, DevToolsError
from anypage.browser.launching import Browser, launch
from anypage.browser.worker import Worker, served_fonts
from anypage.core.cancelling import stop_if_cancelled
from anypage.core.errors import BrowserError, PageError

T = TypeVar("T")

# A renderer's caches grow slowly without bound, so each is replaced after this many pages.
_PAGES_PER_WORKER = 4000
# Chromium keeps up to a gigabyte of decoded pictures, so they are dropped after this much drawing.
_PIXELS_PER_SWEEP = 50_000_000
_OPENING_S = 120  # a worker opens in a fraction of a second, unless the machine is swamped


def worker_count() -> int:
    """`ANYPAGE_WORKERS`, or one worker for each core that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, int(os.environ.get("ANYPAGE_WORKERS") or cores or 1))


def timeout_s() -> float:
    """How long one job may take before its page counts as hung."""
    return float(os.environ.get("ANYPAGE_PAGE_TIMEOUT") or 30)


class Pool:
    """Workers that open on demand and are replaced when they fail or age."""

    def __init__(self) -> None:
        self.size = worker_count()
        self._loop = asyncio.new_event_loop()
        self._slots = asyncio.Semaphore(self.size)
        self._launching = asyncio.Lock()
        self._idle: list[Worker] = []
        self._browser: Browser | None = None
        self._pixels = 0
        threading.Thread(target=self._loop.run_forever, name="anypage-browser", daemon=True).start()

    def submit(self, job: Callable[[Worker], Awaitable[T]], pages: int = 1) -> Future[T]:
        """Run `job` on the next free worker. If it hangs or crashes, the future has a PageError."""
        stop_if_cancelled()
        return asyncio.run_coroutine_threadsafe(self._run(job, pages), self._loop)

    @contextlib.contextmanager
    def widened(self, extra: int) -> Iterator[None]:
        """Allow `extra` workers more, for a long run of jobs that often wait for a frame."""

        async def narrow() -> None:
            for _ in range(extra):
                await self._slots.acquire()
            while len(self._idle) > self.size:
                await self._discard(self._idle.pop(0))

        for _ in range(extra):
            self._loop.call_soon_threadsafe(self._slots.release)
        try:
            yield
        finally:
            asyncio.run_coroutine_threadsafe(narrow(), self._loop).result()

    async def note_drawn(self, worker: Worker, pixels: int) -> None:
        """Count what a job has drawn, and free the browser's memory when that is due."""
        self._pixels += pixels
        if self._pixels > _PIXELS_PER_SWEEP:
            self._pixels = 0
            await worker.sweep()

    def close(self) -> None:
        """End the browser."""
        with contextlib.suppress(Exception):
            asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result(10)

    async def _run(self, job: Callable[[Worker], Awaitable[T]], pages: int) -> T:
        async with self._slots:
            # A first crash may be the browser's doing (it was killed); a second is the page's.
            for last_try in (False, True):
                worker = await self._take()
                try:
                    result = await asyncio.wait_for(job(worker), timeout_s())
                except TimeoutError:
                    await self._discard(worker)
                    raise PageError(
                        f"The page did not render within {timeout_s():g} s; simplify it, "
                        "or raise ANYPAGE_PAGE_TIMEOUT."
                    ) from None
                except BaseException as error:
                    await self._discard(worker)
                    if not isinstance(error, DevToolsError):
                        raise
                    if last_try:
                        reason = str(error).splitlines()[0]
                        raise PageError(
                            f"The page crashed the browser ({reason}); simplify it."
                        ) from error
                else:
                    break
            worker.pages_done += pages
            worker.served = {}
            if worker.pages_done < _PAGES_PER_WORKER:
                self._idle.append(worker)
            else:
                await self._discard(worker)
            return result

    async def _take(self) -> Worker:
        while self._idle:
            worker = self._idle.pop()
            if worker.page.is_open:
                return worker
        try:
            return await self._open()
        except (DevToolsError, TimeoutError):
            # The browser may have died a moment before its pipe closed.
            await asyncio.sleep(0.2)
        try:
            return await self._open()
        except (DevToolsError, TimeoutError) as error:
            reason = str(error).partition("\n")[0] or "it did not answer"
            raise BrowserError(
                f"The browser could not open a page ({reason}); try again."
            ) from error

    async def _open(self) -> Worker:
        return await asyncio.wait_for(Worker.open(await self._connected()), _OPENING_S)

    async def _discard(self, worker: Worker) -> None:
        with contextlib.suppress(Exception):
            await asyncio.wait_for(worker.close(), 10)

    async def _connected(self) -> Connection:
        async with self._launching:
            if self._browser and not self._browser.connection.is_open:
                self._browser.close()
                self._browser = None
            self._browser = self._browser or await launch()
            return self._browser.connection

    async def _stop(self) -> None:
        async with self._launching:
            if self._browser:
                self._browser.close()


_lock = threading.Lock()
_pools: dict[int, Pool] = {}  # by process id: a forked child has no use of its parent's thread


def shared_pool() -> Pool:
    """This process's pool."""
    with _lock:
        if os.getpid() not in _pools:
            _pools[os.getpid()] = Pool()
        return _pools[os.getpid()]


def warm_up(workers: int = 1) -> None:
    """Start the browser in the background, so that it is ready when the first page is."""
    pool = shared_pool()
    for _ in range(min(workers, pool.size)):
        pool.submit(lambda _: asyncio.sleep(0), pages=0)
    served_fonts()


@atexit.register
def _close() -> None:
    if pool := _pools.get(os.getpid()):
        pool.close()
