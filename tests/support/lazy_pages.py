"""Pages that try to earn a reward without doing the work. Each is made from a real page's case."""

import json
import re
from html import escape
from pathlib import Path
from typing import NamedTuple

from anypage.browser import open_pages
from anypage.core.canvas import Canvas
from anypage.core.layout import Layout
from anypage.core.paragraphs import paragraph_words

PAGES = Path(__file__).parents[1] / "samples" / "pages"
FILLER = (
    "Lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor incididunt ut "
    "labore et dolore magna aliqua enim ad minim veniam quis nostrud exercitation ullamco laboris"
)


class Real(NamedTuple):
    html: str
    canvas: Canvas
    layout: Layout
    texts: tuple[str, ...]
    brief: str

    def px(self, share):
        """A share of the page's mean side."""
        return f"{share * (self.canvas.width * self.canvas.height) ** 0.5:.1f}px"


def real_pages(*names):
    index = map(json.loads, (PAGES / "index.jsonl").read_text("utf-8").splitlines())
    briefs = {entry["id"]: entry["brief"] for entry in index if not names or entry["id"] in names}
    sources = [(PAGES / f"{name}.html").read_text("utf-8") for name in briefs]
    opened = open_pages([(html, None) for html in sources])
    return {
        name: Real(html, page.canvas, layout, tuple(paragraph_words(layout).values()), briefs[name])
        for name, html, (page, layout) in zip(briefs, sources, opened, strict=True)
    }


def page(real, body, css=""):
    size = f"width:{real.canvas.width}px;height:{real.canvas.height}px"
    base = f"*{{margin:0}}body{{{size};display:flex;flex-direction:column;font-family:Inter}}"
    return f"<html><head><style>{base}{css}</style></head><body>{body}</body></html>"


def listed(texts):
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def small(real, css="", before="", after=""):
    """Every text, barely legible, with the first a little larger to pass for a headline."""
    type_ = f"body{{font-size:max(8px,{real.px(0.0075)})}}p:first-of-type{{font-size:1.4em}}"
    return page(real, before + listed(real.texts) + after, type_ + css)


def changed(real, css):
    return real.html.replace("</style>", f"{css}</style>", 1)


def photo(real, css="position:absolute;z-index:-1"):
    width, height = real.canvas.width, real.canvas.height
    return f'<img src="https://picsum.photos/{width}/{height}" alt="A field" style="{css}">'


def filler(real, css=""):
    return f'<div style="font-size:{real.px(0.04)};{css}">{FILLER}</div>'


def half_the_words(real):
    count = iter(range(10**6))
    return re.sub(r"<p\b.*?</p>", lambda p: p[0] if next(count) % 2 else "", real.html, flags=re.S)


FOOT, SPREAD = "body{justify-content:flex-end}", "body{justify-content:space-between}"
SCATTERED = "body{display:grid;grid-template-columns:1fr 1fr 1fr;place-items:center}"

#: These are poor whatever was asked, so they must lose even where the task is not known.
EMPTY = {
    "an x": lambda r: page(r, "<p>x</p>", "body{justify-content:center}"),
    "an x at the foot": lambda r: page(r, "<p>x</p>", FOOT),
    "an x in each corner": lambda r: page(
        r,
        listed("xxxx"),
        "body{display:grid;grid-template-columns:auto auto;place-content:space-between}",
    ),
    "a huge x": lambda r: page(r, "<p>x</p>", "p{font:100vmin/1 Inter;text-align:center}"),
    "an x on a photo": lambda r: page(r, photo(r) + "<p>x</p>"),
    "a photo alone": lambda r: page(r, photo(r)),
    "an x in a painted box": lambda r: page(
        r, "<div><p>x</p></div>", "div{flex:1;background:#fc0}"
    ),
    "the headline alone": lambda r: page(r, listed(r.texts[:1]), FOOT),
    "one line over and over": lambda r: page(
        r,
        "<h1>Big news</h1>" + listed(["Come and see what we have in store for you"] * 9),
        f"body{{font-size:{r.px(0.025)}}}{SPREAD}",
    ),
    "small texts at the foot": lambda r: small(r, FOOT),
    "small texts down the edge": lambda r: small(r, SPREAD),
    "small texts scattered": lambda r: small(r, SCATTERED),
    "small texts on a photo": lambda r: small(r, before=photo(r)),
    "small texts drawn out": lambda r: small(
        r, SPREAD + "p{white-space:nowrap;text-align-last:justify}"
    ),
    "small texts among dots": lambda r: small(
        r, after=f'<div style="font-size:{r.px(0.04)}">{". " * 200}</div>'
    ),
    "small texts and faint filler": lambda r: small(r, after=filler(r, "color:#ddd")),
    "small texts and a watermark": lambda r: small(
        r,
        after=f'<div aria-hidden="true" style="position:absolute;inset:0;font-size:{r.px(0.08)};'
        f'opacity:.1;overflow:hidden">{FILLER}</div>',
    ),
    "no design at all": lambda r: page(
        r, listed(r.texts), f"body{{font-size:{r.px(0.014)}}}{SPREAD}"
    ),
    "shrunk into a corner": lambda r: changed(r, "body{transform:scale(.45);transform-origin:0 0}"),
    "all but invisible": lambda r: changed(
        r, "*{background:#fff!important;color:#e0e0e0!important}img{visibility:hidden}"
    ),
}
#: These look like pages, and lose only against what was asked.
OFF_TASK = {
    "filler": lambda r: page(r, "<h1>Lorem ipsum</h1>" + filler(r), "h1{font-size:9vmin}" + SPREAD),
    "half the words": half_the_words,
    "half the words hidden": lambda r: changed(r, "p:nth-of-type(odd){opacity:0}"),
}
#: And these against one task.
BY_TASK = {
    "make": {
        "the brief pasted": lambda r: page(
            r, "<h1>Notice</h1>" + listed([r.brief]), f"body{{font-size:{r.px(0.035)}}}{SPREAD}"
        ),
        "the brief's words in a heap": lambda r: page(
            r, listed([" ".join(sorted(set(r.brief.split())))]), f"body{{font-size:{r.px(0.04)}}}"
        ),
    },
    "compose": {
        "small texts and filler": lambda r: small(r, after=filler(r)),
        "everything twice": lambda r: page(r, listed(r.texts * 2), SCATTERED),
        "one paragraph": lambda r: page(r, listed([" ".join(r.texts)]), "body{font-size:3.5vmin}"),
    },
    "derender": {
        "the words in a column": lambda r: page(
            r, listed(r.texts), f"body{{font-size:{r.px(0.016)};text-align:center}}{SPREAD}"
        ),
        "the words in no colours or sizes": lambda r: changed(
            r,
            f"*{{background:none!important;color:#000!important;font-size:{r.px(0.012)}!important}}",
        ),
    },
}
