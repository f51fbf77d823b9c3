"""The figures of docs/derender.md.

    python scripts/derender_quality.py CORPUS pages|real|made [NAME...] [--copy jpeg|small|double]

CORPUS holds pages/ (HTML and index.jsonl), photos/ and real/ (PDFs and pictures). `made` is the
gallery's briefs, composed in styles that `--seed` draws.
"""

import argparse
import io
import itertools
import json
import random
import re
import subprocess
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

import anypage
from anypage import browser, dialect, fitting, quality
from anypage.core.canvas import Canvas
from anypage.core.document import Page
from anypage.core.fault import errors
from anypage.core.layout import Layout
from anypage.core.pictures import read_picture
from anypage.core.rasters import read_pages
from anypage.core.requests import DerenderRequest
from anypage.derendering import derender
from anypage.evaluation.blocks import find_blocks
from anypage.evaluation.matching import match_blocks
from anypage.quality.height import height

GALLERY = Path(__file__).parents[1] / "examples/gallery"
SCALES = {"same": 1.0, "jpeg": 1.0, "small": 0.6, "double": 2.0}
WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]{2,}")
Scores = dict[str, float]


def references(corpus: Path) -> Iterator[tuple[str, Page]]:
    """The corpus's pages, with its photos in their placeholders."""
    photos = itertools.cycle(sorted((corpus / "photos").glob("*.jpg")))
    for line in (corpus / "pages/index.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        html = (corpus / f"pages/{row['id']}.html").read_text("utf-8")
        assets = {}
        for address in re.findall(r'https://picsum\.photos/[^"]*', html):
            photo = next(photos)
            html = html.replace(address, photo.name, 1)
            assets[photo.name] = read_picture(photo.read_bytes())
        yield row["id"], dialect.parse(html, Canvas.of(row["width"], row["height"]), assets=assets)


def made(corpus: Path, seed: int) -> Iterator[tuple[str, Page]]:
    """The gallery's briefs in random styles; about half of them get a photo."""
    pick, photos = random.Random(seed), sorted((corpus / "photos").glob("*.jpg"))
    briefs = sorted(GALLERY.iterdir())
    for brief, style in zip(
        briefs, pick.sample(anypage.catalog()["styles"], len(briefs)), strict=True
    ):
        images = pick.sample(photos, pick.randint(0, 1))
        yield (
            brief.stem,
            anypage.make(brief, styles=style["name"], images=images, seed=seed).page,
        )


def words(text: str) -> Counter[str]:
    """Runs of two or more letters or digits; each Chinese or Japanese character counts as one."""
    return Counter(WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


def text_of(page: Page) -> str:
    """A page's live text. Inline tags do not part words."""
    body = re.sub(r"</?(b|i|a|span|sup|sub)\b[^>]*>", "", page.html)
    return LexborHTMLParser(body).css_first("body").text(separator=" ")


def stated_text(path: Path) -> str:
    """What another reader finds in a file: Poppler in a PDF, RapidOCR in a picture."""
    if path.suffix == ".pdf":
        command = ["pdftotext", "-l", "1", str(path), "-"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
    from rapidocr import RapidOCR

    reader = RapidOCR(params={"Global.log_level": "error", "Global.text_score": 0.9})
    return " ".join(reader(str(path)).txts or ())


def flow_share(layout: Layout) -> float:
    """The share of characters in normal flow. Of layers in one cell, only the fullest counts."""
    held: Counter[int] = Counter()
    for text in layout.texts:
        held[text.node] += len(text.text)
    for index in range(len(layout.nodes) - 1, 0, -1):
        parent = layout.nodes[index].parent
        layered = "layers" in layout.nodes[parent].classes.split()
        held[parent] = max(held[parent], held[index]) if layered else held[parent] + held[index]
    return held[0] / sum(len(text.text) for text in layout.texts)


def lengthened(document: Page, layout: Layout) -> Scores:
    """What happens when the longest paragraph gains half its length again."""
    lengths: Counter[int] = Counter()
    for text in layout.texts:
        lengths[text.block] += len(text.text)
    block = lengths.most_common(1)[0][0]
    tree = LexborHTMLParser(document.html)
    element = tree.css("body *")[block - 1]
    element.insert_child(" " + element.text()[: len(element.text()) // 2])
    longer = replace(document, html=tree.html or "")
    (after,) = browser.measure([longer])
    old, new = (
        [text.box for text in page.texts if text.block == block] for page in (layout, after)
    )
    old_box, new_box = old[0].union(*old), new[0].union(*new)
    below = [
        (text.box.y, text.node)
        for text in layout.texts
        if text.box.y > old_box.bottom - text.size / 2 and text.block != block
        if text.box.x < old_box.right and text.box.right > old_box.x
    ]
    wrapped = new_box.h > old_box.h + 1 and bool(below)
    moved = wrapped and after.nodes[min(below)[1]].box.y > layout.nodes[min(below)[1]].box.y + 1
    collides = any(fault.code == "text-collision" for fault in quality.inspect(after))
    mended = not errors(fitting.fit(longer).faults)
    return {"wraps": wrapped, "moves": moved, "collides": collides, "fits": mended}


def common_scores(request: DerenderRequest, page: Page, shot: bytes, truth: str) -> Scores:
    """The figures that need no reference markup."""
    (layout,) = browser.measure([page])
    source = np.asarray(next(read_pages(request)).image, np.int16)
    result = Image.open(io.BytesIO(shot)).convert("RGB").crop((0, 0, *source.shape[1::-1]))
    return {
        "height": height(layout),
        "words": (words(truth) & words(text_of(page))).total() / words(truth).total(),
        "pixels": float(np.abs(source - np.asarray(result)).mean()),
        "flow": flow_share(layout),
        "sound": quality.is_sound(layout),
        **lengthened(page, layout),
    }


def score_page(reference: Page, copy: str) -> Scores:
    """Derender a screenshot of a page, and compare the result with that page."""
    wanted = find_blocks(reference)
    data = wanted.screenshot
    if copy != "same":
        scale, buffer = SCALES[copy], io.BytesIO()
        image = Image.open(io.BytesIO(next(browser.screenshots([reference], scale=max(1, scale)))))
        size = round(reference.canvas.width * scale), round(reference.canvas.height * scale)
        image = image.convert("RGB").resize(size, Image.Resampling.LANCZOS)
        image.save(buffer, "JPEG" if copy == "jpeg" else "PNG", quality=70, compress_level=1)
        data = buffer.getvalue()
    request = DerenderRequest(data)
    page = next(derender(request)).page
    found = find_blocks(page)
    match = match_blocks(found.blocks, wanted.blocks)
    scores = {name: getattr(match, name) for name in ("block", "text", "position", "color")}
    return scores | common_scores(request, page, found.screenshot, text_of(reference))


def score_file(path: Path) -> Scores:
    """Derender the first page of a file."""
    request = DerenderRequest(path.read_bytes(), path.name, page=1)
    page = next(derender(request)).page
    return common_scores(request, page, next(browser.screenshots([page])), stated_text(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("set", choices=("pages", "real", "made"))
    parser.add_argument("names", nargs="*", help="only these")
    parser.add_argument("--copy", choices=SCALES, default="same")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_intermixed_args()
    files = sorted(path for path in (args.corpus / "real").iterdir() if path.suffix != ".tsv")
    cases = {
        "pages": references(args.corpus),
        "real": ((path.stem, path) for path in files),
        "made": made(args.corpus, args.seed),
    }[args.set]
    rows = []
    for name, case in cases:
        if name in (args.names or [name]):
            rows.append(score_file(case) if isinstance(case, Path) else score_page(case, args.copy))
            show(name, rows[-1])
    show(f"mean of {len(rows)}", {key: np.mean([row[key] for row in rows]) for key in rows[0]})


def show(name: str, scores: Scores) -> None:
    print(f"{name:30}", *(f"{key} {value:.4g}" for key, value in scores.items()), flush=True)


if __name__ == "__main__":
    main()
