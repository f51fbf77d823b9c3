"""Drawing decks with LibreOffice, and comparing them with the browser's pictures."""

import io
import os
import subprocess
import unicodedata
from collections import Counter
from itertools import pairwise
from typing import NamedTuple
from xml.sax.saxutils import escape

import pypdfium2
from PIL import Image, ImageChops, ImageStat
from pptx import Presentation

from anypage.browser import measure, screenshots
from anypage.core.pages import draw_pdf_page
from anypage.core.pdfium import PDFIUM_LOCK

_LOSSLESS = (
    'pdf:impress_pdf_Export:{"UseLosslessCompression":{"type":"boolean","value":"true"},'
    '"ReduceImageResolution":{"type":"boolean","value":"false"}}'
)


class Comparison(NamedTuple):
    native: float  # the share of the page's words that are in text boxes
    error: float  # the mean difference of a channel, from 0 to 255
    changed: list[str]  # the browser's lines that LibreOffice split, or joined to the next
    browser: Image.Image
    office: Image.Image


def compare(documents, decks, fonts, folder):
    """A Comparison for each document and its one-slide deck, with `fonts` installed."""
    layouts = measure(documents, line_texts=True)
    found = []
    for layout, shot, deck, path in zip(
        layouts, screenshots(documents), decks, convert(decks, fonts, folder), strict=True
    ):
        browser = Image.open(io.BytesIO(shot)).convert("RGB")
        with PDFIUM_LOCK, pypdfium2.PdfDocument(path) as pdf:
            office = draw_pdf_page(pdf[0], *browser.size)
            lines = pdf[0].get_textpage().get_text_range().replace("\ufffe", "-\n").splitlines()
        error = sum(ImageStat.Stat(ImageChops.difference(browser, office)).mean) / 3
        found.append(
            Comparison(_native(layout, deck), error, _changed(layout, lines), browser, office)
        )
    return found


def convert(decks, fonts, folder):
    """The path of a PDF of each deck, from one run of LibreOffice with a profile of its own."""
    folder = folder.resolve()
    (folder / "fonts").mkdir(parents=True, exist_ok=True)
    for name, data in fonts.items():
        (folder / "fonts" / name).write_bytes(data)
    where = escape(str(folder))
    (folder / "fonts.conf").write_text(
        '<fontconfig><include ignore_missing="yes">/etc/fonts/fonts.conf</include>'
        f"<dir>{where}/fonts</dir><cachedir>{where}/cache</cachedir></fontconfig>"
    )
    paths = [folder / f"{number}.pptx" for number in range(len(decks))]
    for path, data in zip(paths, decks, strict=True):
        path.write_bytes(data)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", _LOSSLESS, "--outdir", folder, *paths],
        env={**os.environ, "FONTCONFIG_FILE": str(folder / "fonts.conf")},
        check=True,
        capture_output=True,
    )
    return [path.with_suffix(".pdf") for path in paths]


def _plain(text):
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _native(layout, deck):
    slide = Presentation(io.BytesIO(deck)).slides[0]
    written = _plain("".join(text.text or "" for text in slide.element.iter("{*}t")))
    words = Counter(_plain(word) for text in layout.texts for word in text.text.split())
    kept = sum(min(count, written.count(word)) for word, count in words.items())
    return kept / words.total() if words else 1.0


def _changed(layout, lines):
    """A PDF lists right-to-left text in no fixed order, so such a line counts by its letters."""
    drawn = [_plain(line) for line in lines]
    letters = [Counter(line) for line in drawn]

    def on_one_line(text):
        if any(unicodedata.bidirectional(character) in ("R", "AL") for character in text):
            return any(Counter(_plain(text)) <= own for own in letters)
        return any(_plain(text) in line for line in drawn)

    changed = []
    for text in layout.texts:
        own = [line for line in text.line_texts if line.strip()]
        changed += [line for line in own if not on_one_line(line)]
        changed += [
            a for a, b in pairwise(own) if _plain(a + b) in drawn and _plain(a) not in drawn
        ]
    return changed
