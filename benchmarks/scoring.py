"""`score --against` and `eval`, beside Design2Code's procedure as it is described.

No pair of pages is scored twice. The procedure starts a browser for each screenshot, so it is
also timed with one browser that stays open.
"""

import io
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import numpy as np
from PIL import Image

import anypage
from anypage.browser.pool import worker_count
from anypage.core.layout import Box
from anypage.evaluation.blocks import InkedText, mark
from anypage.evaluation.matching import match_blocks
from anypage.evaluation.merging import merge_equal_boxes
from benchmarks.harness import Corpus, Row, beside, command, peer_html, playwright_page, timed_ms
from tests.support.plain_design2code import merge_plainly, page_pair

PLAIN = "Design2Code's procedure"
PAIRS = 8


def run(corpus: Corpus) -> Iterator[Row]:
    strained = corpus.files("strained", "*-longer.html")
    pairs = [(p, corpus.root / "pages" / p.name.replace("-longer", "")) for p in strained]
    _score(pairs.pop())
    yield from _latency(pairs[:PAIRS])
    yield _throughput(pairs[PAIRS : 2 * PAIRS])
    pages = corpus.files("pages", "*.html")
    yield Row("score, a page", timed_ms(lambda: [anypage.score(p) for p in pages], len(pages)))

    for count in (50, 150, 500):
        blocks = page_pair(0, count, damage=0.2)
        ms = timed_ms(lambda blocks=blocks: match_blocks(*blocks))
        # The plain way takes minutes on the largest page.
        peer_ms = timed_ms(lambda blocks=blocks: _merge(*blocks)) if count < 500 else None
        yield Row(f"matching {count} blocks, a fifth damaged", ms, PLAIN * bool(peer_ms), peer_ms)

    ms, peak_mb = command("score", pairs[0][0], "--against", pairs[0][1])
    yield Row("`anypage score --against`, cold", ms, peak_mb=peak_mb)
    with tempfile.TemporaryDirectory() as out:
        line = ("eval", "derender", corpus.root / "pages", "-o", out, "--system", "reference")
        line += ("--sample", len(pages) // 2)
        for what in ("cold", "resumed"):
            ms, peak_mb = command(*line)
            yield Row(
                f"`anypage eval derender`, {what}, a case", ms / (len(pages) // 2), peak_mb=peak_mb
            )


def _latency(pairs):
    ours, theirs = [], []
    ms = timed_ms(lambda: ours.extend(map(_score, pairs)), len(pairs))
    opened = _opened(pairs)
    peers = {PLAIN: timed_ms(lambda: theirs.extend(map(_original, opened)), len(pairs))}
    with playwright_page() as tab:
        _screenshot(opened[-1][0], tab)
        peers[f"{PLAIN}, one browser"] = timed_ms(
            lambda: [_original(pair, tab) for pair in opened], len(pairs)
        )
    gap = max(
        abs(scores[name] - getattr(match, name))
        for scores, match in zip(ours, (match_blocks(*sides) for sides in theirs), strict=True)
        for name in ("block", "text", "position", "color")
    )
    return beside(peers, "score against a reference", ms, note=f"scores differ by {gap:.4f}")


def _throughput(pairs):
    with ThreadPoolExecutor(worker_count()) as threads:
        ms = timed_ms(lambda: list(threads.map(_score, pairs)), len(pairs))
        opened = _opened(pairs)
        peer_ms = timed_ms(lambda: list(threads.map(_original, opened)), len(pairs))
    return Row("score against a reference, a pair on each core", ms, PLAIN, peer_ms)


def _score(pair):
    return anypage.score(pair[0], against=pair[1])


def _opened(pairs):
    return [[anypage.check(path).page for path in pair] for pair in pairs]


def _merge(*sides):
    return merge_plainly(*([block.text for block in merge_equal_boxes(side)] for side in sides))


def _original(pair, tab=None):
    """Both pages' blocks, after the work of merging them."""
    sides = [_plain_blocks(page, tab) for page in pair]
    _merge(*sides)
    return sides


def _plain_blocks(page, tab):
    """Three screenshots, and a search of the whole page for each text."""
    versions, texts = mark(page)
    plain, first, second = (_screenshot(version, tab) for version in versions)
    height, width, _ = plain.shape
    rows, columns = np.nonzero((abs(second - (first + 50) % 256) <= 8).all(axis=2))
    live = first[rows, columns]
    blocks = []
    for text, marker in texts:
        color = [10 + 16 * level for level in (marker // 256, marker // 16 % 16, marker % 16)]
        own = (abs(live - color) <= 4).all(axis=1)
        if own.any():
            ys, xs = rows[own], columns[own]
            size = (np.ptp(xs) + 1) / width, (np.ptp(ys) + 1) / height
            box = Box(xs.min() / width, ys.min() / height, *size)
            blocks.append(
                InkedText(text, box, tuple(plain[ys, xs].mean(axis=0).astype(int).tolist()))
            )
    return blocks


def _screenshot(page, tab):
    with nullcontext(tab) if tab else playwright_page() as shown:
        shown.set_viewport_size({"width": page.canvas.width, "height": page.canvas.height})
        shown.set_content(peer_html(page))
        image = Image.open(io.BytesIO(shown.screenshot(full_page=True)))
    return np.asarray(image.convert("RGB"), dtype=np.int16)
