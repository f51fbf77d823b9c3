"""Drawing decks with LibreOffice, and comparing them with the browser's pictures."""

import io
import os
import subprocess
import unicodedata
from collections import Counter
from typing import NamedTuple
from xml.sax.saxutils import escape

import pypdfium2
from PIL import Image, ImageChops, ImageStat
from pptx import Presentation

from anypage.browser import measure, screenshots
from anypage.core.pdfium import PDFIUM_LOCK
from anypage.core.rasters import draw_pdf_page

_LOSSLESS = (
    'pdf:impress_pdf_Export:{"UseLosslessCompression":{"type":"boolean","value":"true"},'
    '"ReduceImageResolution":{"type":"boolean","value":"false"}}'
)


class Comparison(NamedTuple):
    native: float  # the share of the page's words that are in text boxes
    error: float  # the mean difference of a channel, from 0 to 255
    changed: list[
        str
    ]  # the browser's lines whose characters are not all on that line in LibreOffice
    browser: Image.Image
    office: Image.Image


def compare(pages, decks, fonts, folder):
    """A Comparison for each document and its one-slide deck, with `fonts` installed."""
    layouts = measure(pages, line_texts=True)
    found = []
    for layout, shot, deck, path in zip(
        layouts, screenshots(pages), decks, convert(decks, fonts, folder), strict=True
    ):
        browser = Image.open(io.BytesIO(shot)).convert("RGB")
        with PDFIUM_LOCK, pypdfium2.PdfDocument(path) as pdf:
            office = draw_pdf_page(pdf[0], *browser.size)
            changed = _changed(layout, list(_glyphs(pdf[0], *browser.size)))
        error = sum(ImageStat.Stat(ImageChops.difference(browser, office)).mean) / 3
        found.append(Comparison(_native(layout, deck), error, changed, browser, office))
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
    # Right-to-left text mirrors its brackets.
    return "".join(unicodedata.normalize("NFKC", text).casefold().split()).replace(")", "(")


def _native(layout, deck):
    slide = Presentation(io.BytesIO(deck)).slides[0]
    written = _plain("".join(text.text or "" for text in slide.element.iter("{*}t")))
    words = Counter(_plain(word) for text in layout.texts for word in text.text.split())
    kept = sum(min(count, written.count(word)) for word, count in words.items())
    return kept / words.total() if words else 1.0


def _glyphs(page, width, height):
    """Each character of a PDF page, with its centre in the pixels of the canvas."""
    text, (page_width, page_height) = page.get_textpage(), page.get_size()
    for index in range(text.count_chars()):
        left, bottom, right, top = text.get_charbox(index)
        # PDFium gives a hyphen at the end of a line a code of its own.
        character = chr(pypdfium2.raw.FPDFText_GetUnicode(text, index)).replace("\2", "-")
        x, y = (left + right) / 2 / page_width, 1 - (bottom + top) / 2 / page_height
        yield _plain(character), x * width, y * height


def _changed(layout, glyphs):
    def holds(box, slack, line):
        across, down = (0, slack) if box.h > max(box.w, slack) else (slack, 0)
        there = "".join(
            character
            for character, x, y in glyphs
            if box.x - across <= x <= box.right + across and box.y - down <= y <= box.bottom + down
        )
        return Counter(_plain(line)) <= Counter(there)

    return [
        line
        for text in layout.texts
        for line, box in zip(text.line_texts, text.lines, strict=True)
        if not holds(box, 2 * text.size, line)
    ]
