"""What boxes alone cannot tell, and what only looks like a fault."""

import pytest

import anypage
from anypage.browser import measure, pixels
from anypage.core.fault import errors
from anypage.quality import inspect
from tests.support.pages import SAMPLES, page

FILES = {
    "before": {"text-clipped"},
    "bgremote": {"picture-missing"},
    "chartjs": {"embed-missing", "script-not-run"},
    "form": {"text-clipped"},
    "gradfill": {"text-invisible"},
    "hidden-answer": set(),
    "outlined-box-spill": {"text-spills"},
    "overlay": {"text-covered"},
    "shadow": {"text-invisible"},
    "sronly": set(),
}
WORDS = "<p>Harbour lights</p>"
ALL = "position:absolute;inset:0"
FRAME = "position:absolute;inset:20px;border:2px solid"
DOUBTFUL = {
    "white with a dark shadow": (
        WORDS,
        "p{color:#fff;text-shadow:0 0 3px #000,1px 1px #000}",
        None,
    ),
    "white on a box shadow": (
        f"<div></div>{WORDS}",
        "div{box-shadow:0 0 0 300px #000}p{color:#fff}",
        None,
    ),
    "inverted by a blend": (
        WORDS,
        "html{background:#fff}p{color:#fff;mix-blend-mode:difference}",
        None,
    ),
    "under the clear part of a mask": (
        f"{WORDS}<div></div>",
        f"div{{{ALL};background:red;mask:linear-gradient(#0000 50%,#000 50%)}}",
        None,
    ),
    "under the solid part of a mask": (
        f"{WORDS}<div></div>",
        f"div{{{ALL};background:red;mask:linear-gradient(#000 50%,#0000 50%)}}",
        "text-covered",
    ),
    "under its own pseudo-element": (
        WORDS,
        f"p{{position:relative}}p::after{{content:'';{ALL};background:red}}",
        "text-covered",
    ),
    "a gradient fill as pale as the page": (
        WORDS,
        "p{background:linear-gradient(#fff,#fdfdfd);background-clip:text;color:transparent}",
        "text-invisible",
    ),
    "one colour in two spaces": (
        WORDS,
        "body{background:oklch(.628 .258 29.2)}p{color:color-mix(in srgb,color(srgb 1 0 0),red)}",
        "text-invisible",
    ),
}
CERTAIN = {
    "art behind": (
        f'<svg aria-hidden="true"><circle r="200" fill="#024"/></svg>{WORDS}',
        f"svg{{{ALL}}}p{{position:relative;color:#fff;text-shadow:1px 1px red}}",
        None,
    ),
    "a small plate behind": (
        f"<div>{WORDS}</div>",
        "div{position:relative;height:400px}p{position:relative;color:#fff}"
        "div::before{content:'';position:absolute;width:150px;height:30px;background:#000}",
        None,
    ),
    "a faint texture on top": (
        WORDS,
        f"body::after{{content:'';{ALL};background:linear-gradient(red,blue);opacity:.1}}",
        None,
    ),
    "gradient fill in oklch": (
        WORDS,
        "p{background:linear-gradient(oklch(.4 .2 20),blue);background-clip:text;color:#0000}",
        None,
    ),
    "hollow letters": (WORDS, "p{color:#0000;-webkit-text-stroke:1px #000}", None),
    "a watermark": (
        f"{WORDS}<b>DRAFT</b>",
        "b{position:absolute;top:0;font-size:200px;rotate:-20deg;opacity:.05}",
        None,
    ),
    "lettering as art": (
        f'{WORDS}<b aria-hidden="true">2027</b>',
        "b{position:absolute;top:0;left:-50px;font-size:300px}",
        None,
    ),
    "moved off for screen readers": (f"{WORDS}<b>a</b>", "b{position:absolute;left:-9999px}", None),
    "a folded answer": ("<details><summary>Q</summary>A<p>B</p></details><p>Next</p>", "", None),
    "a hidden answer": (f"{WORDS}<b>42</b>", "b{opacity:0}", None),
    "squeezed to nothing": (
        f"<div></div>{WORDS}",
        "body{display:flex;flex-direction:column}div{flex:0 0 400px}p{overflow:hidden}",
        "text-clipped",
    ),
    "in the corner of a disc": (
        f"<div>{WORDS}</div>",
        "div{width:200px;height:200px;border-radius:50%;overflow:hidden}",
        "text-clipped",
    ),
    "in a pill": (WORDS, "p{padding:4px 16px;border-radius:999px;overflow:hidden}", None),
    "across a drawn frame": (
        WORDS,
        f"body::before{{content:'';{FRAME}}}p{{padding:99px 0 0 455px;white-space:nowrap}}",
        "text-spills",
    ),
    "within a drawn frame": (f"<div></div>{WORDS}", f"div{{{FRAME}}}p{{padding:99px}}", None),
    "generated words": (WORDS, "p::after{content:' sold out'}", None),
    "a value that fits": ('<input value="Short">', "", None),
}


def codes(faults):
    return {fault.code for fault in errors(faults)}


@pytest.mark.parametrize(("name", "expected"), FILES.items())
def test_each_file_has_its_own_faults(name, expected):
    assert codes(anypage.check(SAMPLES / f"html/{name}.html").faults) == expected


@pytest.mark.parametrize(("body", "css", "code"), DOUBTFUL.values(), ids=DOUBTFUL)
def test_pixels_settle_a_doubt(body, css, code):
    (layout,) = measure([page(body, css)])
    assert layout.texts[0].contrast
    assert codes(inspect(layout)) == ({code} if code else set())


@pytest.mark.parametrize(("body", "css", "code"), CERTAIN.values(), ids=CERTAIN)
def test_boxes_need_no_screenshot(body, css, code, monkeypatch):
    monkeypatch.delattr(pixels, "screenshots")
    assert codes(inspect(measure([page(body, css)])[0])) == ({code} if code else set())


def test_without_pixels_a_doubt_is_no_fault(monkeypatch):
    monkeypatch.delattr(pixels, "screenshots")
    body, css, _ = DOUBTFUL["under the solid part of a mask"]
    assert not errors(inspect(measure([page(body, css)], pixels=False)[0]))
