"""What a colleague needs to edit a deck: placeholders, a theme, tables, charts and notes."""

import io

import pytest
from pptx import Presentation
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.shapes import MSO_SHAPE_TYPE

from anypage.core.content import Block, Content, Item
from anypage.core.document import Document
from anypage.core.requests import Look
from anypage.design import design
from anypage.exporters.pptx import rasters, to_pptx
from tests.exporters.pptx.test_deck import box, page, rgb, shapes, theme, xml


def opened(document):
    return Presentation(io.BytesIO(to_pptx(document).data))


@pytest.fixture(scope="module")
def designed():
    points = (Item(text="First point", items=(Item(text="Detail"),)), Item(text="Second point"))
    sales = tuple(Item(label=m, value=v) for m, v in [("May", "€1.5m"), ("June", "€2m")])
    rows = (Item(cells=("Rent", "900")), Item(cells=("Gas", "")))
    blocks = (
        Block("list", heading="Plan", items=points, new_page=True, notes="Go <slowly>\nthen ask"),
        Block("chart", heading="Sales", items=sales, new_page=True),
        Block("table", heading="Costs", header=("Item", "Sum"), items=rows, new_page=True),
    )
    content = Content(category="presentation", title="Next year", blocks=blocks)
    return opened(design(content, {}, Look(design="keynote"))[0].document)


def test_each_slide_has_its_title_in_the_placeholder(designed):
    titles = [slide.shapes.title.text for slide in designed.slides]
    assert titles == ["Next year", "Plan", "Sales", "Costs"]
    assert designed.core_properties.title == "Next year"


def test_a_list_is_one_body_with_real_bullets():
    *_, body = shapes(
        "<h1>Plan</h1><ul><li>First point<ul><li>Detail</ul><li>Second point</ul>",
        "ul{padding:0}li{list-style:none;position:relative;padding-left:20px;border-top:1px solid}"
        "li::before{content:'';position:absolute;left:0;top:14px;padding:4px;border-radius:50%;"
        "background:red}li li::before{background:none;padding:3px;border:1px solid}",
    )
    assert body.placeholder_format.idx == 1
    found = [(paragraph.text, paragraph.level) for paragraph in body.text_frame.paragraphs]
    assert found == [("First point", 0), ("Detail", 1), ("Second point", 0)]
    assert xml(body, ".//a:buChar/@char") == ["•", "◦", "•"]


def test_notes_stay_with_their_slide(designed):
    assert [slide.has_notes_slide for slide in designed.slides] == [False, True, False, False]
    assert designed.slides[1].notes_slide.notes_text_frame.text == "Go <slowly>\nthen ask"


def test_a_chart_is_native_and_its_labels_are_not_written_twice(designed):
    slide = designed.slides[2]
    (chart,) = (shape.chart for shape in slide.shapes if shape.has_chart)
    assert chart.chart_type == XL_CHART_TYPE.BAR_CLUSTERED
    assert (list(chart.plots[0].categories), chart.series[0].values) == (["May", "June"], (1.5, 2))
    assert "May" not in [shape.text_frame.text for shape in slide.shapes if shape.has_text_frame]


def test_a_designed_table_is_native(designed):
    (table,) = (shape.table for shape in designed.slides[3].shapes if shape.has_table)
    cells = [[cell.text for cell in row.cells] for row in table.rows]
    assert cells == [["Item", "Sum"], ["Rent", "900"], ["Gas", ""]] and table.first_row


def test_a_table_keeps_its_spans_fills_and_rules():
    (frame,) = shapes(
        '<table><tr><td colspan="2">Both<td rowspan="2">Tall<tr><td>a<td>b</table>',
        "table{width:600px;table-layout:fixed;border-collapse:collapse}"
        "tr+tr{background:#cde}td{border-bottom:2px solid #333;padding:9px}",
    )
    table = frame.table
    assert (table.cell(0, 0).span_width, table.cell(0, 2).span_height) == (2, 2)
    assert table.cell(0, 1).is_spanned and box(frame)[2] == 600
    assert rgb(table.cell(1, 0).fill.fore_color, frame) == "CCDDEE"
    assert table.cell(1, 0)._tc.xpath(".//a:lnT/@w | .//a:lnB/@w") == ["19050", "19050"]


def test_shapes_in_cells_lie_under_the_table():
    pill, frame = shapes("<table><td><b>New</b></table>", "b{background:gold;border-radius:9px}")
    assert (pill.shape_type, frame.table.cell(0, 0).text) == (MSO_SHAPE_TYPE.AUTO_SHAPE, "New")


def test_text_names_the_theme_s_fonts_and_colours():
    css = "body{background:#123;color:#eee}h1{font:700 50px Lora;color:#f80}"
    deck = opened(Document((page("<h1>Big</h1><p>Smaller and longer</p>", css),)))
    heading, text = deck.slides[0].shapes
    named = ".//a:rPr//a:schemeClr/@val | .//a:rPr/a:latin/@typeface"
    assert (xml(heading, named), xml(text, named)) == (["accent1", "+mj-lt"], ["tx1", "+mn-lt"])
    assert rgb(text.text_frame.paragraphs[0].runs[0].font.color, text) == "EEEEEE"
    assert theme(deck.slide_master).xpath("//*[local-name()='latin']/@typeface") == [
        "Lora",
        "Inter",
    ]


def test_art_is_drawn_once_and_what_all_slides_share_is_on_the_master(monkeypatch):
    shots = []
    isolate = rasters._isolated
    monkeypatch.setattr(rasters, "_isolated", lambda *a: shots.append(a) or isolate(*a))
    disc = '<svg width="40" height="40"><circle cx="20" cy="20" r="20" fill="var(--c)"/></svg>'
    pages = [
        page(f'<hr><p style="height:{top}px">Slide</p><div style="--c:{color}">{disc}</div>')
        for top, color in [(50, "red"), (90, "red"), (50, "blue")]
    ]
    deck = opened(Document(tuple(pages)))
    discs = [slide.shapes[-1] for slide in deck.slides]
    assert len(shots) == 2 and box(discs[1])[1] - box(discs[0])[1] == 40
    assert discs[0].image.blob == discs[1].image.blob != discs[2].image.blob
    assert [len(slide.shapes) for slide in deck.slides] == [2, 2, 2]
    assert deck.slide_master.shapes[0].name == "hr border"
