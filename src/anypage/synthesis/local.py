"""Running stages on this machine: model calls in threads, the rest in a few processes."""

import math
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, groupby

from anypage.browser.pool import shared_pool, worker_count
from anypage.core.errors import BrowserError
from anypage.synthesis.attempts import Attempt, Stage, advance

Batch = Sequence[Attempt]
#: Takes batches through every stage, and yields their attempts in order.
Runner = Callable[[Iterable[Batch]], Iterator[Attempt]]

# Fewer rows than this are done before a further process or browser page has started.
_WORTH_PROCESSES = 24
# Most of the work is the browser's, so one process keeps two cores busy. More processes would
# each load every font and start every cache again.
_CORES_PER_PROCESS = 2
# The third browser page draws while another waits for a frame.
_PAGES_PER_PROCESS = 3
# A process and its browser, with some room for the machine's other work.
_BYTES_PER_PROCESS = 2_000_000_000


def fuse(stages: Sequence[Stage]) -> list[list[Stage]]:
    """Stages in groups that run in one place: a model's alone, and neighbouring others together."""
    groups = groupby(stages, key=lambda stage: stage.limit and id(stage))
    return [list(group) for _, group in groups]


def process_count() -> int:
    """A process for every two cores as far as memory allows, or for every two `ANYPAGE_WORKERS`."""
    wanted = math.ceil(worker_count() / _CORES_PER_PROCESS)
    if os.environ.get("ANYPAGE_WORKERS") or not hasattr(os, "sysconf"):
        return wanted
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(1, min(wanted, memory // _BYTES_PER_PROCESS))


@contextmanager
def local_runner(stages: Sequence[Stage], count: int) -> Iterator[Runner]:
    """A runner for about `count` rows. On the way out, model calls under way may finish."""
    workers = process_count()
    at_once = _PAGES_PER_PROCESS * workers  # batches in the stages that call no model
    width = at_once + sum(stage.limit or 0 for stage in stages)
    stopping = threading.Event()
    with ExitStack() as stack:
        if workers == 1 and count >= _WORTH_PROCESSES and shared_pool().size == _CORES_PER_PROCESS:
            stack.enter_context(shared_pool().widened(_PAGES_PER_PROCESS - _CORES_PER_PROCESS))
        threads = ThreadPoolExecutor(width)
        stack.callback(threads.shutdown, cancel_futures=True)
        processes = None
        if workers > 1 and count >= _WORTH_PROCESSES:
            processes = stack.enter_context(_processes(workers))
        stack.callback(stopping.set)
        places = [(group, threading.Semaphore(group[0].limit or at_once)) for group in fuse(stages)]

        def carry(batch: Batch) -> Batch:
            for group, slots in places:
                with slots:
                    if stopping.is_set():
                        break
                    if processes and not group[0].limit:
                        batch = processes.submit(_advance_in_parts, group, batch).result()
                    else:
                        batch = advance(group, batch)
            return batch

        def run(batches: Iterable[Batch]) -> Iterator[Attempt]:
            pending: deque[Future[Batch]] = deque()
            try:
                for batch in batches:
                    pending.append(threads.submit(carry, batch))
                    if len(pending) > 2 * width:
                        yield from pending.popleft().result()
                while pending:
                    yield from pending.popleft().result()
            except BrokenExecutor as error:
                raise BrowserError(
                    "A worker process died, perhaps for lack of memory; run the same command "
                    "again to resume, with a lower ANYPAGE_WORKERS if it happens again."
                ) from error

        yield run


def _advance_in_parts(stages: Sequence[Stage], batch: Batch) -> Batch:
    """A worker process is given one batch at a time, and shares it among its browser pages."""
    size = math.ceil(len(batch) / _PAGES_PER_PROCESS)
    parts = [batch[start : start + size] for start in range(0, len(batch), size)]
    with ThreadPoolExecutor(len(parts)) as threads:
        return list(chain.from_iterable(threads.map(partial(advance, stages), parts)))


def _processes(workers: int) -> Executor:
    # Unlike multiprocessing, loky sends lambdas and does not run the caller's script again.
    from loky import ProcessPoolExecutor

    environment = {"ANYPAGE_WORKERS": str(_PAGES_PER_PROCESS), "OMP_NUM_THREADS": "1"}
    pool: Executor = ProcessPoolExecutor(
        workers, initializer=_follow_parent, initargs=(os.getpid(),), env=environment
    )
    return pool


def _follow_parent(parent: int) -> None:
    """End this worker, and so its browser, if the process that started it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=watch, daemon=True).start()
