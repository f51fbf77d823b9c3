"""The HTTP API beside the Python calls, a keystroke in the studio, and a minute under load."""

import base64
import contextlib
import re
import statistics
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil

import anypage
from anypage.core.paragraphs import paragraph_words
from benchmarks.documents import REPORT_SECTIONS, report
from benchmarks.filling import guests
from benchmarks.harness import Corpus, Row, distinct, memory_mb, timed_ms
from tests.support.served import Served

CLIENTS = 32
KEYSTROKES = 5
LOAD_S = 60
ROUNDS = 3  # after one that warms both sides


def run(corpus: Corpus) -> Iterator[Row]:
    briefs = [row["brief"] for row in corpus.index()]
    strained = [path.read_text("utf-8") for path in corpus.files("strained")]
    with tempfile.TemporaryDirectory() as folder, Served(folder) as served:
        with httpx.Client(base_url=served.url, timeout=300) as api:
            yield from _overheads(api, briefs, strained, Path(folder))
            designed = [anypage.make(brief).html for brief in briefs[:10]]
            yield _keystrokes(api, "a designed page", designed, Path(folder))
            yield _keystrokes(
                api, "an overflowing page without content", strained[::3], Path(folder)
            )
        yield _load(served, briefs, strained)


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _overheads(
    api: httpx.Client, briefs: list[str], pages: list[str], folder: Path
) -> Iterator[Row]:
    pdf = anypage.check(pages[0]).to_bytes("pdf")
    text_lists = [list(paragraph_words(anypage.check(p).layout).values()) for p in pages[::12]]
    template, rows = anypage.make("Certificate for {{name}}").html, guests(50)
    sheet = "\n".join(["name", *(row["name"] for row in rows)]).encode()
    long_sheet = "\n".join(["name", *(row["name"] for row in rows * 10)]).encode()
    short, long = report(REPORT_SECTIONS, []), report(10 * REPORT_SECTIONS, [])
    many = [distinct(page, number) for number, page in enumerate(pages * 10)]
    cases: dict[str, list[tuple[dict, Callable[[], object]]]] = {
        "make": [({"brief": b}, lambda b=b: anypage.make(b).html) for b in briefs[:10]],
        "compose": [
            ({"texts": t}, lambda t=t: anypage.compose({"texts": t}).html) for t in text_lists
        ],
        "fit": [({"html": p}, lambda p=p: anypage.fit(p).html) for p in pages[::5]],
        "resize": [
            ({"html": p, "size": "square"}, lambda p=p: anypage.resize(p, "square").html)
            for p in pages[::10]
        ],
        "check": [({"html": pages}, lambda: anypage.check(*pages))],
        "export": [
            ({"html": p, "format": "pdf"}, lambda p=p: anypage.export(p).to_bytes("pdf"))
            for p in pages[::5]
        ],
        "score": [({"html": p}, lambda p=p: anypage.score(p)) for p in pages[::5]],
        "fill": [
            (
                {"html": template, "sheet": {"name": "rows.csv", "data": _base64(sheet)}},
                lambda: anypage.fill(template, rows, folder / "all.pdf"),
            )
        ],
        "read": [({"brief": b}, lambda b=b: anypage.read(b)) for b in briefs[:10]],
        "restyle": [
            ({"html": p, "styles": ["retro"]}, lambda p=p: anypage.restyle(p, "retro").html)
            for p in (anypage.make(brief).html for brief in briefs[:5])
        ],
        "make, a report of about 10 pages": [({"brief": short}, lambda: anypage.make(short).html)],
        "make, ten times as long": [({"brief": long}, lambda: anypage.make(long).html)],
        "check, ten times as many": [({"html": many}, lambda: anypage.check(*many))],
        "fill, ten times as many": [
            (
                {"html": template, "sheet": {"name": "rows.csv", "data": _base64(long_sheet)}},
                lambda: anypage.fill(template, rows * 10, folder / "all.pdf"),
            )
        ],
        "derender": [({"file": {"data": _base64(pdf)}}, lambda: anypage.derender(pdf).html)],
    }
    for what, calls in cases.items():
        rounds, (name, comma, size) = [], what.partition(",")
        for _ in range(1 + (1 if size else ROUNDS)):
            http_ms = python_ms = 0.0
            for body, call in calls:
                post = lambda n=name, b=body: api.post(f"/v1/{n}", json=b).raise_for_status()  # noqa: E731
                http_ms += timed_ms(post, len(calls))
                python_ms += timed_ms(call, len(calls))
            rounds.append((http_ms, python_ms))
        http_ms, python_ms = map(statistics.median, zip(*rounds[1:], strict=True))
        note = f"{http_ms / python_ms - 1:+.0%}"
        yield Row(f"`{name}`{comma}{size}, HTTP", http_ms, "the Python call", python_ms, note=note)


def _keystrokes(api: httpx.Client, what: str, documents: list[str], folder: Path) -> Row:
    """From a keystroke in the first text to the refitted document, which is saved meanwhile."""
    times = []
    for number, html in enumerate(documents):
        (folder / f"typed{number}.html").write_text(html, "utf-8")
        view = api.get(f"/studio/pages/typed{number}").raise_for_status().json()
        mark = "data-text" if view["content"] else "data-node"
        found = re.search(rf'{mark}="([\w.]+)"[^>]*>([^<]*\w[^<]*)</', view["pages"][0]["html"])
        if not found:
            continue
        seen = {
            "author": uuid.uuid4().hex,
            "revision": view["revision"],
            "version": view["version"],
        }
        path = f"/studio/documents/{view['key']}/edits"
        for count in range(1, KEYSTROKES + 1):
            text = f"{found[2]} {'a' * count}"
            operation = {"op": "write", "target": found[1], "text": text, "html": text}
            edit = {**seen, "number": count, "operation": operation}
            times.append(timed_ms(lambda p=path, e=edit: api.post(p, json=e).raise_for_status()))
    return Row(f"Studio, a keystroke in {what} (median)", statistics.median(times))


def _load(served: Served, briefs: list[str], pages: list[str]) -> Row:
    end = time.monotonic() + LOAD_S

    latencies_ms: list[float] = []

    def client(number: int) -> Counter:
        statuses = Counter()
        with httpx.Client(base_url=served.url, timeout=300) as api:
            while time.monotonic() < end:
                number += CLIENTS + 1
                html = pages[number % len(pages)]
                path, body = (
                    ("make", {"brief": briefs[number % len(briefs)], "seed": number}),
                    ("fit", {"html": html}),
                    ("check", {"html": html}),
                    ("export", {"html": html, "format": "pdf"}),
                    ("export", {"html": html, "format": "png"}),
                )[number // 7 % 5]
                reply = api.post(f"/v1/{path}", json=body)
                statuses[reply.status_code] += 1
                latencies_ms.append(reply.elapsed.total_seconds() * 1000)
        return statuses

    with ThreadPoolExecutor(CLIENTS) as threads:
        futures = [threads.submit(client, number) for number in range(CLIENTS)]
        memory = []
        for sample in range(6):
            time.sleep(LOAD_S / 6)
            memory.append(memory_mb(served.process.pid))
            if sample == 2:
                _kill_browser(served.process.pid)
        statuses = sum((future.result() for future in futures), Counter())
    note = (
        f"95% within {statistics.quantiles(latencies_ms, n=20)[-1]:,.0f} ms; "
        f"{statuses.total() / LOAD_S:.0f} replies a second; statuses {dict(statuses)}"
    )
    what = f"{CLIENTS} clients for {LOAD_S} s, browser killed midway: median latency"
    return Row(what, statistics.median(latencies_ms), peak_mb=max(memory), note=note)


def _kill_browser(pid: int) -> None:
    for process in psutil.Process(pid).children(recursive=True):
        with contextlib.suppress(psutil.Error):
            if "chrom" in process.name():
                process.kill()
