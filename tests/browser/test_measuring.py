import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec.structs import astuple

import anypage
from anypage import Canvas
from anypage.browser import measure, open_page
from anypage.core.layout import Box
from benchmarks.harness import playwright_page
from tests.support.pages import SAMPLES, page, page_html

READ_BOXES = (Path(__file__).parents[2] / "benchmarks/read_boxes.js").read_text()


def flat(boxes):
    return [value for box in boxes for value in (astuple(box) if isinstance(box, Box) else box)]


def test_boxes_are_where_arithmetic_puts_them():
    css = "div{margin:10px 20px;height:50px;padding:5px}"
    (layout,) = measure([page("<div><p>Hi</p></div>", css)], styles=["padding-top"])
    assert [node.box for node in layout.nodes[1:]] == [Box(20, 10, 560, 50), Box(25, 15, 550, 30)]
    assert layout.nodes[1].style == {"padding-top": "5px"}


def test_a_batch_has_the_geometry_of_each_saved_page_opened_alone():
    pages = anypage.check(*SAMPLES.glob("pages/*.html")).pages
    with playwright_page() as peer:
        for result in pages:
            peer.set_viewport_size({"width": result.canvas.width, "height": result.canvas.height})
            peer.set_content(result.html)
            alone = json.loads(peer.evaluate(READ_BOXES))
            lines = [line for text in result.layout.texts for line in text.lines]
            boxes = [node.box for node in result.layout.nodes]
            assert flat(boxes) == pytest.approx(flat(alone["nodes"]), abs=0.01)
            alone_lines = [line for text in alone["texts"] for line in text]
            assert flat(lines) == pytest.approx(flat(alone_lines), abs=0.01)


def test_nothing_leaks_from_one_page_to_the_next():
    plain = page("<p>Plain</p>")
    loud = open_page('<html dir="rtl" style="zoom:2"><style>p{padding:40px}</style><p>Loud')[0]
    before, other, after = measure([plain, loud, plain])
    assert before == after
    assert other.texts[0].box.x > loud.canvas.width / 2


def test_lines_know_their_words():
    (layout,) = measure([page("<p>one two three</p>", "p{width:90px}")], line_texts=True)
    assert [line.strip() for line in layout.texts[0].line_texts] == ["one two", "three"]


@pytest.mark.parametrize(
    ("html", "canvas"),
    [
        (page_html("Hi"), Canvas(600, 400)),
        ('<body style="margin:0;width:5in;height:2in;padding:10px">Hi', Canvas(500, 212)),
        ('<body style="margin:0"><div style="width:1240px;height:1754px">Hi', Canvas.parse("a4")),
    ],
)
def test_the_canvas_is_the_bodys_size(html, canvas):
    assert open_page(html)[0].canvas == canvas


def test_threads_and_running_event_loops_may_call_in():
    def width(px):
        return measure([page("<p>a</p>", f"p{{width:{px}px}}")])[0].nodes[1].box.w

    async def in_a_loop():
        return width(77)

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(width, range(100, 132))) == list(range(100, 132))
    assert asyncio.run(in_a_loop()) == 77
