"""Memory over 20,000 distinct pages."""

import time
from collections.abc import Iterator

import anypage
from benchmarks.harness import Corpus, Row, memory_mb

PAGES = 20_000
BATCH = 200


def run(corpus: Corpus) -> Iterator[Row]:
    sources = [path.read_text("utf-8") for path in corpus.files("pages", "*.html")]
    memory = []
    start = time.perf_counter()
    for first in range(0, PAGES, BATCH):
        numbers = range(first, first + BATCH)
        # Each page has words and a style sheet of its own, so no cache can hold them all.
        anypage.check(
            *(
                sources[n % len(sources)]
                .replace("</p>", f" {n}</p>", 3)
                .replace("</style>", f".n{n}{{order:0}}</style>")
                for n in numbers
            )
        )
        memory.append(memory_mb())
    ms = (time.perf_counter() - start) * 1000 / PAGES
    fifth = len(memory) // 5
    peaks = ", ".join(f"{max(memory[i : i + fifth]):.0f}" for i in range(0, len(memory), fifth))
    note = f"peak MB in each fifth: {peaks}"
    yield Row(f"`check`, Python, a page of {PAGES:,} distinct", ms, peak_mb=max(memory), note=note)
