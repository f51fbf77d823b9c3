"""`score --against` and `eval`, beside Design2Code's procedure as it is described."""

import io
import tempfile
from collections.abc import Iterator

import numpy as np
from PIL import Image

import anypage
from anypage.core.layout import Box
from anypage.evaluation.blocks import InkedText, mark
from anypage.evaluation.matching import match_blocks
from anypage.evaluation.merging import merge_equal_boxes
from benchmarks.harness import Corpus, Row, command, peer_html, playwright_page, timed_ms
from tests.support.plain_design2code import merge_plainly, page_pair

PLAIN = "Design2Code's procedure"


def run(corpus: Corpus) -> Iterator[Row]:
    strained = corpus.files("strained", "*-longer.html")[:2]
    pairs = [(p, corpus.root / "pages" / p.name.replace("-longer", "")) for p in strained]
    anypage.score(pairs[0][0], against=pairs[0][1])
    pages = corpus.files("pages", "*.html")
    yield Row("score, a page", timed_ms(lambda: [anypage.score(p) for p in pages], len(pages)))

    ours, theirs = [], []
    ms = timed_ms(lambda: ours.extend(anypage.score(a, against=b) for a, b in pairs), len(pairs))
    peer_ms = timed_ms(lambda: theirs.extend(_original(*pair) for pair in pairs), len(pairs))
    gap = max(
        abs(scores[name] - getattr(match, name))
        for scores, match in zip(ours, theirs, strict=True)
        for name in ("block", "text", "position", "color")
    )
    yield Row("score against a reference", ms, PLAIN, peer_ms, note=f"scores differ by {gap:.4f}")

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


def _merge(*sides):
    return merge_plainly(*([block.text for block in merge_equal_boxes(side)] for side in sides))


def _original(prediction, reference):
    sides = [_plain_blocks(anypage.check(page).page) for page in (prediction, reference)]
    _merge(*sides)
    return match_blocks(*sides)


def _plain_blocks(page):
    """Three screenshots, each in a new browser, and a search of the whole page for each text."""
    versions, texts = mark(page)
    plain, first, second = (_screenshot(version) for version in versions)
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


def _screenshot(document):
    with playwright_page() as page:
        page.set_viewport_size({"width": document.canvas.width, "height": document.canvas.height})
        page.set_content(peer_html(document))
        image = Image.open(io.BytesIO(page.screenshot(full_page=True)))
    return np.asarray(image.convert("RGB"), dtype=np.int16)
