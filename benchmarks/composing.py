"""`make` and `compose` without a model, warm and as cold commands."""

import os
import statistics
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import anypage
from anypage.browser.locate import find_browser
from anypage.core.addresses import texts_of
from anypage.core.content import Content, plain
from benchmarks.harness import Corpus, Row, command, timed_ms

_COLD_RUNS = 7
_PEER = "Chromium alone, printing the finished page"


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
        folder, briefs = Path(scratch), briefs[:_COLD_RUNS]
        elements = corpus.files("elements", "*.json")[:_COLD_RUNS]
        for name, sources in (("make", briefs), ("compose", elements)):
            runs = [command(name, source, "-o", folder / "page.html") for source in sources]
            yield _median_row(f"`anypage {name}`, cold", runs)
        runs = [command("read", brief) for brief in briefs]
        yield _median_row("`anypage read`, cold", runs)
        restyle = ("restyle", folder / "page.html", "--style", "retro", "-o", folder / "retro.html")
        yield _median_row("`anypage restyle`, cold", [command(*restyle) for _ in range(3)])
        files = [folder / f"{number}.md" for number in range(len(briefs))]
        for brief, file in zip(briefs, files, strict=True):
            file.write_text(_ordinary_markdown(anypage.read(brief).content), "utf-8")
        yield _beside_chromium("`anypage make` from Markdown to PDF, cold", files, folder)
        yield _beside_chromium("`anypage make` from a brief to PDF, cold", briefs, folder)


def _ordinary_markdown(content: Content) -> str:
    """A content's words as a person might type them, with none of our own notation."""
    title, *others = (" ".join(plain(text).split()) for text in texts_of(content).values())
    return f"# {title}\n\n" + "".join(f"- {text}\n" for text in others)


def _beside_chromium(what: str, sources: Sequence[str | Path], folder: Path) -> Row:
    """The two take turns. Chromium is given the page that anypage designed, fonts included."""
    page, printed = folder / "finished.html", folder / "peer.pdf"
    sandbox = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    line = [str(find_browser()), "--headless", *sandbox, f"--print-to-pdf={printed}", str(page)]
    ours, theirs = [], []
    for source in sources:
        command("make", source, "-o", page)
        ours.append(command("make", source, "-o", folder / "page.pdf"))
        theirs.append(timed_ms(partial(subprocess.run, line, check=True, capture_output=True)))
        printed.unlink()  # fails if it printed nothing
    row, peer_ms = _median_row(what, ours), statistics.median(theirs)
    return replace(row, peer=_PEER, peer_ms=peer_ms, note=f"{row.ms / peer_ms:.1f} times its time")


def _median_row(what: str, runs: list[tuple[float, float]]) -> Row:
    times, peaks = zip(*runs, strict=True)
    return Row(f"{what}, median of {len(runs)}", statistics.median(times), peak_mb=max(peaks))
