"""Compares slides, as LibreOffice draws them, with the browser's pictures of the same pages.

    python scripts/slide_fidelity.py PAGE.html... [--photos DIR] [--keep DIR] [--peer BUNDLE.js]

`--bare` leaves the delivered fonts out.
`--peer` is dom-to-pptx's browser bundle; `--keep` saves the decks and side-by-side pictures.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1]))

from anypage.art import fill_placeholders, open_source
from anypage.browser import open_page
from anypage.core.document import Document
from anypage.exporters.pptx import to_pptx
from anypage.pipeline.inputs import read_markup
from benchmarks.slides import peer_exporter
from tests.support.slides import compare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, nargs="+")
    parser.add_argument("--photos", help="pictures for the placeholders")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--bare", action="store_true", help="without the decks' fonts installed")
    args = parser.parse_args()
    pages = [open_page(html, None, base)[0] for html, base in map(read_markup, args.pages)]
    if args.photos:
        pages = [fill_placeholders(page, open_source(args.photos)) for page in pages]
    decks = [to_pptx(Document((page,))) for page in pages]
    fonts = {name: data for deck in decks for name, data in deck.fonts.items()}
    exports = {"anypage": [deck.data for deck in decks]}
    if args.peer:
        with peer_exporter(args.peer) as export:
            exports["dom-to-pptx"] = [export([page]) for page in pages]
    for exporter, files in exports.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = args.keep / exporter if args.keep else Path(scratch)
            found = compare(pages, files, {} if args.bare else fonts, folder)
        print(f"\n{exporter}\n{'page':<32} native words  pixel error  changed lines")
        for number, (path, one) in enumerate(zip(args.pages, found, strict=True)):
            print(f"{path.stem:<32} {one.native:12.1%} {one.error:12.2f} {len(one.changed):14}")
            if args.keep:
                (folder / f"{number}-changed.txt").write_text("\n".join(one.changed), "utf-8")
                pair = Image.new("RGB", (2 * one.browser.width, one.browser.height))
                pair.paste(one.browser)
                pair.paste(one.office, (one.browser.width, 0))
                pair.save(folder / f"{number}-{path.stem}.png", compress_level=1)
        native, errors = [one.native for one in found], [one.error for one in found]
        changed = sum(len(one.changed) for one in found)
        print(f"{'mean':<32} {fmean(native):12.1%} {fmean(errors):12.2f} {changed:8} in all")
        print(f"{'worst':<32} {min(native):12.1%} {max(errors):12.2f}")


if __name__ == "__main__":
    main()
