"""Printing pages to tagged PDF: alone, or in one job where they share their CSS.

Most of the cost of a PDF is paid once for each job: the trip through the browser's print
pipeline, and subsetting the fonts. In a shared job each page is a `body` of its own.
"""

import base64
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from anypage.browser.capture import set_viewport
from anypage.browser.pool import shared_pool
from anypage.browser.staging import stage
from anypage.browser.worker import Worker, script
from anypage.core.canvas import SCREEN_DPI, Canvas
from anypage.core.document import Asset, Page
from anypage.core.layout import Box, Layout

# Keeps a job well inside the pool's time limit, and the browser's memory flat.
_PAGES_PER_JOB = 64
# Print has no use for the picture on screen, whose painting would be a third of its cost.
_VIEW_SCALE = 0.05
# What would act across pages, or tell one body among many from the only one.
_SOLITARY = re.compile(
    r"(?:html|:root)[^{}<]*\{[^}]*(?<![\w-])(?:background[^;}]*(?:gradient|url|var)\(|zoom)"
    r"|<html[^>]*style=|(?:html|:root)\s*>\s*body|(?<![\w.#-])body:(?!:)|@keyframes"
    r"|(?:html|:root|body)[^{}<]*\{[^}]*writing-mode"
    r"|background-attachment|backdrop-filter|\d[sdl]?v(?:w|h|min|max)\b",
    re.IGNORECASE,
)
_TITLE = re.compile(r"<title>[^<]*</title>")
_TAG = re.compile(r"<[^>]*>")
# A drawing's reference to its own gradient, clip or symbol.
_REFERENCE = re.compile(r"""(?:url\((?:&quot;|['"])?|<(?!a )[^>]*href=")#([\w-]+)""")
# Nothing may start another sheet. Inside a design's columns, a break only starts a column.
_UNBROKEN = (
    "body *{page:auto!important}"
    "body *:not(.flow>.several *){break-before:auto!important;break-after:auto!important}"
)


class PrintJob(NamedTuple):
    """The PDF of some pages, each at the top left corner of a paper that is a little larger."""

    numbers: list[int]  # the places of its pages among those that were asked for
    scale: float  # what brings the paper to the pages' printed size
    pdf: Future[bytes]


def start_printing(pages: Sequence[Page], layouts: Sequence[Layout] = ()) -> list[PrintJob]:
    """As few jobs as the pages' style sheets allow. Without layouts, each page goes alone."""
    groups: dict[object, list[int]] = defaultdict(list)
    for number, page in enumerate(pages):
        groups[(layouts and _shared_part(page, layouts[number])) or number].append(number)
    jobs = []
    for group in groups.values():
        for start in range(0, len(group), _PAGES_PER_JOB):
            numbers = group[start : start + _PAGES_PER_JOB]
            if len(numbers) > 1:
                jobs.append(PrintJob(numbers, 1.0, _together([pages[n] for n in numbers])))
            else:
                page = pages[numbers[0]]
                jobs.append(PrintJob(numbers, SCREEN_DPI / page.canvas.dpi, _alone(page)))
    return jobs


def _shared_part(page: Page, layout: Layout) -> str | None:
    """What pages must have in common to be printed together; None if this one must go alone."""
    canvas, body = page.canvas, layout.nodes[0].box
    whole = Box(0, 0, canvas.width, canvas.height)
    if abs(body.union(whole).area - body.intersection(whole).area) > canvas.width:
        return None
    head, _, rest = page.html.partition("<body")
    named_in_head = any(f"#{name}" in head for name in _REFERENCE.findall(page.html))
    head = _TITLE.sub("", head)
    if "<style" in rest or named_in_head or _is_solitary(head) or _SOLITARY.search(rest):
        return None
    return f"{canvas!r}{head}"


@lru_cache(maxsize=16)
def _is_solitary(head: str) -> bool:
    return bool(_SOLITARY.search(head))


def _alone(page: Page) -> Future[bytes]:
    """At 96 px to the inch, since printing at another scale would lay the text out anew."""
    width, height = page.canvas.width, page.canvas.height
    css = (
        f"@page{{size:{width / SCREEN_DPI}in {height / SCREEN_DPI}in!important;"
        f"margin:0!important}}html{{width:{width}px!important;height:{height}px!important;"
        f"overflow:hidden!important}}{_UNBROKEN}"
    )
    served: dict[str, Asset] = {}
    request = msgspec.json.encode(stage(page, served, css)).decode()
    has_glass = "backdrop-filter" in page.html

    async def job(worker: Worker) -> bytes:
        worker.served, worker.showing = served, True
        await set_viewport(worker, page.canvas, view_scale=1 if has_glass else _VIEW_SCALE)
        extent = await worker.call("show", request)
        await _step(worker, "prepare", _needs(page.html))
        if has_glass:
            await _bake_glass(worker)
        if extent != [width, height]:
            await worker.call("confine")
        return await _print(worker, 1)

    return shared_pool().submit(job, pages=4)


async def _bake_glass(worker: Worker) -> None:
    """Print drops backdrop filters, so each box that has one gets its own picture as a ground."""
    baked = ""
    for selector, part, bounds in await _step(worker, "findGlass"):
        # All that follows the box in the markup is taken to lie over it.
        later = f"{selector} *,{selector}~*,:has({selector})~*"
        bare = (
            f":is({later}),:is({later}) *{{visibility:hidden!important}}{selector}"
            "{-webkit-text-fill-color:transparent!important;text-shadow:none!important}"
        )
        await _step(worker, "setRules", bare)
        options = {"format": "jpeg", "quality": 92, "clip": {**bounds, "scale": 1}}
        shot = await worker.session.send("Page.captureScreenshot", options)
        baked += (
            f"{selector}{part}{{backdrop-filter:none!important;background:url(data:image/jpeg;"
            f"base64,{shot['data']}) 0 0/100% 100% border-box padding-box!important}}"
        )
    await _step(worker, "setRules", baked)


def _together(pages: Sequence[Page]) -> Future[bytes]:
    canvas = pages[0].canvas
    head = _TITLE.sub("", pages[0].html.partition("<body")[0])
    bodies = (page.html.partition("<body")[2].rpartition("</body>")[0] for page in pages)
    assets: dict[str, Asset] = {}
    sheets = ""
    for number, (page, body) in enumerate(zip(pages, bodies, strict=True)):
        body = _with_own_ids(f"<anypage-sheet{body}</anypage-sheet>", number)
        for name, asset in page.assets.items():
            if assets.setdefault(name, asset) != asset:  # another page's picture has this name
                assets[asset.file_name] = asset
                for form in ('src="{}"', "url(&quot;{}&quot;)"):
                    body = body.replace(form.format(name), form.format(asset.file_name))
        sheets += body
    html = f'{head}<body><div style="display:none!important">{sheets}</div></body></html>'
    served: dict[str, Asset] = {}
    staged = stage(replace(pages[0], html=html, assets=assets), served, _sheet_css(canvas))
    request = msgspec.json.encode(staged).decode()

    async def job(worker: Worker) -> bytes:
        worker.served, worker.showing = served, True
        await set_viewport(worker, canvas, view_scale=_VIEW_SCALE)
        await worker.call("show", request)
        await _step(worker, "spreadSheets", _needs(html))
        return await _print(worker, len(pages))

    return shared_pool().submit(job, pages=4 * len(pages))


def _with_own_ids(markup: str, number: int) -> str:
    """In one document, every page's drawings would use the first page's gradients and clips."""
    if not (names := set(_REFERENCE.findall(markup))):
        return markup
    use = re.compile(rf"""((?: id="|(?:url\(|&quot;|['"])#)(?:{"|".join(names)}))(?![\w-])""")
    return _TAG.sub(lambda tag: use.sub(rf"\1-sheet{number}", tag[0]), markup)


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
        "position:absolute!important;inset:0 auto auto 0!important;"
        f"transform-origin:0 0;transform:scale({SCREEN_DPI / canvas.dpi})}}{_UNBROKEN}"
    )


def _needs(html: str) -> dict[str, bool]:
    """Which of the preparations in js/print.js some markup calls for."""
    return {"ground": "mix-blend-mode" in html, "words": "filter" in html}


async def _print(worker: Worker, pages: int) -> bytes:
    options = {"printBackground": True, "preferCSSPageSize": True, "generateTaggedPDF": True}
    reply = await worker.session.send("Page.printToPDF", {**options, "pageRanges": f"1-{pages}"})
    await _step(worker, "tidy")
    return base64.b64decode(reply["data"])


async def _step(worker: Worker, name: str, argument: object = None) -> Any:
    return await worker.page.evaluate(script("print"), [name, argument])
