"""Whatever the arrangement, normal flow puts every box back where it was."""

import random

import pytest

from anypage.browser import measure
from anypage.core.canvas import Canvas
from anypage.core.layout import Box
from anypage.derendering.graphics.fills import Fill
from anypage.derendering.graphics.shapes import Panel
from anypage.derendering.markup.flow import Flow
from anypage.derendering.markup.styling import Roles
from anypage.derendering.markup.tags import to_page
from anypage.derendering.structure.arranging import arrange
from anypage.derendering.structure.regions import nest
from anypage.dialect import parse

CANVAS = Canvas(600, 400)


def arranged(blocks):
    for block in blocks:
        block.children = arranged(block.children)
    return [arrange(blocks)] if blocks else []


@pytest.mark.parametrize("seed", range(25))
def test_random_boxes_keep_their_places(seed):
    pick = random.Random(seed).randint
    sizes = [(pick(8, 220), pick(8, 120)) for _ in range(pick(1, 14))]
    boxes = [Box(pick(0, 600 - w), pick(0, 400 - h), w, h) for w, h in sizes]
    panels = [Panel(box, Fill(((n, 0, 0),))) for n, box in enumerate(boxes)]
    body = Flow({}, Roles([])).body(arranged(nest(panels, [], [])), Fill(((9, 9, 9),)), CANVAS)
    (layout,) = measure([parse(to_page(body, ""), CANVAS)], styles=["background-color", "position"])
    placed = {node.style["background-color"]: node.box for node in layout.nodes}
    for n, box in enumerate(boxes):
        got = placed[f"rgb({n}, 0, 0)"]
        assert (got.x, got.y, got.w, got.h) == pytest.approx((box.x, box.y, box.w, box.h), abs=1.5)
    assert {node.style["position"] for node in layout.nodes} == {"static"}
