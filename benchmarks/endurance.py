"""Memory over 20,000 distinct pages."""

from collections.abc import Iterator
from functools import partial

import anypage
from benchmarks.harness import Corpus, Row, distinct, memory_mb, timed_ms

PAGES = 20_000
BATCH = 200


def run(corpus: Corpus) -> Iterator[Row]:
    sources = [path.read_text("utf-8") for path in corpus.files("pages", "*.html")]
    memory = []
    total_ms = 0.0
    for first in range(0, PAGES, BATCH):
        batch = [distinct(sources[n % len(sources)], n) for n in range(first, first + BATCH)]
        total_ms += timed_ms(partial(anypage.check, *batch))
        memory.append(memory_mb())
    ms = total_ms / PAGES
    fifth = len(memory) // 5
    peaks = ", ".join(f"{max(memory[i : i + fifth]):.0f}" for i in range(0, len(memory), fifth))
    note = f"peak MB in each fifth: {peaks}"
    yield Row(f"`check`, Python, a page of {PAGES:,} distinct", ms, peak_mb=max(memory), note=note)
