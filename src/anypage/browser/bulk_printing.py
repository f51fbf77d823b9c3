"""Printing many pages that share their CSS in one go.

Most of the cost of a PDF is paid once for each print job: the trip through the browser's print
pipeline, and subsetting the fonts. Here each page is a `body` of its own in a single document.
"""

import base64
import math
import re
from collections.abc import Sequence
from importlib.resources import files

import msgspec
from msgspec.structs import replace

from anypage.browser.pool import shared_pool
from anypage.browser.staging import stage
from anypage.browser.worker import Worker
from anypage.core.canvas import SCREEN_DPI, Canvas
from anypage.core.document import Asset, Page
from anypage.core.layout import Box, Layout

# What would act across pages, or tell one body among many from the only one.
_SOLITARY = re.compile(
    r"(?:html|:root)[^{}<]*\{[^}]*(?<![\w-])(?:background|zoom)|<html[^>]*style="
    r"|(?:html|:root)\s*>\s*body|(?<![\w.#-])body:(?!:)|counter-|animation|background-attachment"
    r"|url\(#|href=\"#|@media|\d[sdl]?v(?:w|h|min|max)\b",
    re.IGNORECASE,
)
_TITLE = re.compile(r"<title>[^<]*</title>")


def print_group(page: Page, layout: Layout) -> str | None:
    """What pages must have in common to be printed together; None if this one must go alone."""
    canvas, body = page.canvas, layout.nodes[0].box
    whole = Box(0, 0, canvas.width, canvas.height)
    if abs(body.union(whole).area - body.intersection(whole).area) > canvas.width:
        return None
    head, _, rest = page.html.partition("<body")
    if "<style" in rest or _SOLITARY.search(page.html):
        return None
    return f"{canvas}{_TITLE.sub('', head)}"


def print_together(pages: Sequence[Page]) -> bytes:
    """One PDF with a page for each document of one `print_group`, at its printed size.

    The paper is a little larger than the canvas, which is at its top left corner.
    """
    canvas = pages[0].canvas
    head = _TITLE.sub("", pages[0].html.partition("<body")[0])
    bodies = (d.html.partition("<body")[2].rpartition("</body>")[0] for d in pages)
    sheets = "".join(f"<anypage-sheet{body}</anypage-sheet>" for body in bodies)
    combined = replace(
        pages[0],
        html=f'{head}<body><div style="display:none!important">{sheets}</div></body></html>',
        assets={name: asset for d in pages for name, asset in d.assets.items()},
    )
    css = _sheet_css(canvas)
    served: dict[str, Asset] = {}
    request = msgspec.json.encode(stage(combined, served, css)).decode()
    script = (files(__package__) / "js" / "sheets.js").read_text("utf-8")

    async def job(worker: Worker) -> str:
        worker.served, worker.showing = served, True
        await worker.session.send("Emulation.setEmulatedMedia", {"media": "screen"})
        await worker.call("show", request)
        await worker.page.evaluate(script, True)
        options = {"printBackground": True, "preferCSSPageSize": True, "generateTaggedPDF": False}
        reply = await worker.session.send(
            "Page.printToPDF", {**options, "pageRanges": f"1-{len(pages)}"}
        )
        await worker.page.evaluate(script, False)
        return str(reply["data"])

    return base64.b64decode(shared_pool().submit(job, pages=4 * len(pages)).result())


def _sheet_css(canvas: Canvas) -> str:
    """A transform brings each body to its printed size without laying its text out anew."""
    width, height = canvas.size_pt
    return (
        f"@page{{size:{math.ceil(width) + 1}pt {math.ceil(height) + 1}pt!important;"
        "margin:0!important}html{display:block!important;width:auto!important;"
        "height:auto!important;overflow:visible!important}"
        "anypage-sheet{display:block;margin:0;padding:0;contain:strict;"
        f"width:{math.ceil(width)}pt;height:{math.ceil(height)}pt}}"
        "anypage-sheet+anypage-sheet{break-before:page}"
        f"body{{width:{canvas.width}px!important;height:{canvas.height}px!important;"
        "box-sizing:border-box!important;contain:strict!important;"
        f"transform-origin:0 0;transform:scale({SCREEN_DPI / canvas.dpi})}}"
    )
