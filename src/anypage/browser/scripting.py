"""Running one of our own scripts on pages, for work that takes many layouts of each."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

import msgspec

from anypage.browser.pool import shared_pool
from anypage.browser.staging import stage
from anypage.browser.worker import Worker
from anypage.core.document import Asset, Page

_WORTH_A_WORKER = 2  # fewer pages than this are not worth waking another worker


def run_script(script: str, jobs: Sequence[tuple[Page, object]], *, pages: int = 0) -> list[Any]:
    """What `script` returns for each page and its argument, both as JSON values.

    `script` is the source of a function of the laid-out DOM document and the argument.
    `pages` says how many pages the work amounts to, where that is more than the jobs.
    """
    pool = shared_pool()

    def submit(batch: Sequence[tuple[Page, object]]) -> Future[str]:
        served: dict[str, Asset] = {}
        staged = [stage(page, served) | {"argument": argument} for page, argument in batch]
        request = msgspec.json.encode(staged).decode()

        async def job(worker: Worker) -> str:
            await worker.use_frame(served)
            call = f"request => anypage.onStage({script}, request)"
            return str(await worker.page.evaluate(call, request))

        return pool.submit(job, pages or len(batch))

    size = max(_WORTH_A_WORKER, -(-len(jobs) // pool.size))
    futures = [submit(jobs[start : start + size]) for start in range(0, len(jobs), size)]
    return [answer for future in futures for answer in msgspec.json.decode(future.result())]
