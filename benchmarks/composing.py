"""`make` and `compose` without a model, warm and as cold commands."""

import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import anypage
from benchmarks.harness import Corpus, Row, command, timed_ms


def run(corpus: Corpus) -> Iterator[Row]:
    briefs = [row["brief"] for row in corpus.index()]
    makes = [partial(anypage.make, brief) for brief in briefs]
    composes = [partial(anypage.compose, path) for path in corpus.files("elements", "*.json")]
    for name, jobs in (("make", makes), ("compose", composes)):
        jobs[0]()
        times = [timed_ms(job) for job in jobs[1:]]
        note = f"the slowest page took {max(times):,.0f} ms"
        yield Row(f"{name}, warm, median of {len(times)}", statistics.median(times), note=note)
    yield Row("make, 6 variants", timed_ms(partial(anypage.make, briefs[2], variants=6)))
    with tempfile.TemporaryDirectory() as scratch:
        elements = corpus.files("elements", "*.json")[0]
        for name, source in (("make", briefs[2]), ("compose", elements)):
            ms, peak_mb = command(name, source, "-o", Path(scratch, "page.html"))
            yield Row(f"`anypage {name}`, cold", ms, peak_mb=peak_mb)
