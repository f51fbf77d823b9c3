"""PowerPoint decks, through python-pptx."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from anypage.core.content import Block, Content, Item, Run, Shape, Text
from anypage.core.content_json import is_safe_link
from anypage.core.limits import MAX_PAGES, enforce
from anypage.core.reading import Reading
from anypage.core.runs import joined, normal, trimmed, unbolded
from anypage.reading.office.packages import Findings, opened
from anypage.reading.structure.lines import MAX_LABEL_CHARS, MAX_VALUE_CHARS
from anypage.reading.structure.pieces import Piece, list_item

#: Placeholders that the design makes for itself.
_FURNITURE = ("sldNum", "dt")
#: Placeholders whose paragraphs have bullets unless they say otherwise.
_BULLETED = ("obj", "body")
_TITLES = ("title", "ctrTitle")
_MAX_TITLE_CHARS = 120
#: Outlines that point to what follows them.
_ONWARDS = ("homePlate", "chevron", "rightArrow", "notchedRightArrow", "downArrow")
#: Two shapes and an arrow are a before and an after.
_MIN_STEPS = 3
_SHAPES: dict[str, Shape] = {"LINE": "line", "AREA": "line", "PIE": "donut", "DOUGHNUT": "donut"}


def read_pptx(data: bytes, name: str) -> Reading:
    """A deck's content, with a page break for each slide. Hidden slides are left out."""
    from pptx import Presentation

    findings, pieces, hidden = Findings(name), list[Piece](), []
    with opened(data, name, "PowerPoint"):
        slides = Presentation(io.BytesIO(data)).slides
        enforce(len(slides), MAX_PAGES, f"slides in {name}", "split the deck")
        for number, slide in enumerate(slides, 1):
            if slide.element.get("show") in ("0", "false"):
                hidden.append(f"Slide {number} of {name} is hidden, and is left out.")
            else:
                pieces += [*_slide(slide, f"slide {number} of {name}", findings), Piece("break")]
    reading = findings.reading(pieces, Content(category="presentation", lang=""))
    return replace(reading, notes=tuple(hidden))


def _slide(slide: Any, where: str, findings: Findings) -> Iterator[Piece]:
    shapes = [shape for shape in _in_order(slide.shapes) if _placeholder(shape) not in _FURNITURE]
    worded = [shape for shape in shapes if shape.has_text_frame and shape.text_frame.text.strip()]
    titles = [shape for shape in worded if _placeholder(shape) in _TITLES]
    boxes = [shape for shape in worded if len(shape.text_frame.text) <= _MAX_TITLE_CHARS]
    boxes = [shape for shape in boxes if not shape.is_placeholder]
    title = titles[0] if titles else max(boxes, key=_type_size, default=None)
    if title is not None:
        yield Piece("heading", joined(map(_text, title.text_frame.paragraphs), " "), level=2)
    flow = _flow([shape for shape in shapes if shape is not title])
    others = [shape for shape in worded if shape is not title]
    labels = _column_labels(others)
    names = _column_names(others, title) if title is not None and not labels else {}
    for shape in shapes:
        if flow and shape is flow[0]:
            yield Piece("block", block=Block("steps", items=tuple(map(_step, flow))))
        elif any(shape is label for label in labels):
            yield Piece("heading", joined(map(_text, shape.text_frame.paragraphs), " "), level=3)
        elif shape is not title and not any(shape is step for step in flow):
            pieces = list(_shape(shape, where, findings))
            yield from _headed(pieces, names[id(shape)]) if id(shape) in names else pieces
    if slide.has_notes_slide and (frame := slide.notes_slide.notes_text_frame) is not None:
        yield Piece("notes", frame.text.replace("\v", "\n").strip())
    if slide.element.xpath(".//*[local-name()='AlternateContent']/*/p:sp"):
        findings.skipped.append(f"An equation or drawing on {where}")


def _column_labels(shapes: list[Any]) -> list[Any]:
    """The short lines that each stand above a column's text, where there are several columns."""

    def is_label(shape: Any, below: Any) -> bool:
        words = shape.text_frame.text.strip()
        is_line = len(words) <= MAX_VALUE_CHARS and "\n" not in words and not words[0].isdigit()
        is_above = len(_bands([shape, below], "left", "width")) == 1
        return is_line and is_above and "\n" in below.text_frame.text.strip()

    labels = [shape for shape, below in pairwise(shapes) if is_label(shape, below)]
    return labels if len(_bands(labels, "left", "width")) > 1 else []


def _column_names(shapes: list[Any], title: Any) -> dict[int, Text]:
    """The heading of each column of text: its bold first line, or its part of "Pros / Cons"."""
    lines = {id(s): list(filter(None, map(_text, s.text_frame.paragraphs))) for s in shapes}
    columns = [shape for shape in shapes if len(lines[id(shape)]) > 1]
    if not 1 < len(columns) == len(_bands(columns, "left", "width")):
        return {}
    openings = {id(shape): lines[id(shape)][:2] for shape in columns}
    if all(unbolded(a) != a and unbolded(b) == b for a, b in openings.values()):
        return {key: first for key, (first, _) in openings.items()}
    parts = re.split(r"\s(?:[/|]|vs?\.?|versus)\s", title.text_frame.text.rpartition(": ")[2])
    is_named = len(parts) == len(columns) and all(len(p) <= MAX_LABEL_CHARS for p in parts)
    has_own = any(next(_paragraphs(shape)).tag != "list" for shape in columns)
    return dict(zip(openings, parts, strict=True)) if is_named and not has_own else {}


def _headed(pieces: list[Piece], name: Text) -> list[Piece]:
    """A column's pieces under its name, which may be its own first line."""
    first, *rest = pieces
    if first.tag == "list" and first.children[0].text == name:
        head, *points = first.children
        items = (*(item for inner in head.children for item in inner.children), *points)
        rest = [replace(first, children=items), *rest] if items else rest
    elif first.text != name:
        rest = pieces
    return [Piece("heading", name, level=3), *rest]


def _flow(shapes: list[Any]) -> list[Any]:
    """The worded shapes of one row or column, if they point onwards or have arrows between."""
    drawn = [shape for shape in shapes if not shape.is_placeholder and _outline(shape)]
    worded = [s for s in drawn if s.has_text_frame and s.text_frame.text.strip()]
    boxes = [shape for shape in worded if not shape.element.xpath(".//p:cNvSpPr[@txBox='1']")]
    arrows = [
        shape
        for shape in drawn
        if _outline(shape) in _ONWARDS or shape.element.xpath(".//a:tailEnd[@type!='none']")
    ]
    is_turned = any(shape.element.xpath(".//a:xfrm[@flipH='1' or @rot!='0']") for shape in arrows)
    is_line = 1 in (len(_bands(boxes, "top", "height")), len(_bands(boxes, "left", "width")))
    # Words between the shapes belong to them, and would lose their place.
    places = [n for n, s in enumerate(worded) if any(s is box for box in boxes)]
    is_flow = len(boxes) >= _MIN_STEPS and len(arrows) >= len(boxes) - 1 and is_line
    return boxes if is_flow and not is_turned and places[-1] - places[0] < len(boxes) else []


def _outline(shape: Any) -> str:
    return "".join(shape.element.xpath("p:spPr/a:prstGeom/@prst"))


def _step(shape: Any) -> Item:
    name, *about = filter(None, map(_text, shape.text_frame.paragraphs))
    return Item(title=name, text=joined(about, "\n"))


def _placeholder(shape: Any) -> str:
    return str(shape.element.ph.get("type", "obj")) if shape.is_placeholder else ""


def _type_size(shape: Any) -> int:
    return max(map(int, shape.element.xpath(".//a:rPr/@sz | .//a:defRPr/@sz")), default=0)


def _in_order(shapes: Iterable[Any]) -> Iterator[Any]:
    """Shapes in reading order, with each group's own in its place."""
    for shape in _parted(list(shapes)):
        yield from _in_order(shape.shapes) if hasattr(shape, "shapes") else [shape]


def _parted(shapes: list[Any]) -> list[Any]:
    """Shapes by cuts between them: rows from the top, columns from the left, and so on."""
    rows, columns = _bands(shapes, "top", "height"), _bands(shapes, "left", "width")
    if len(columns) > 1 and (len(rows) == 1 or len(rows[0]) > 1):
        return [shape for column in columns for shape in _parted(column)]
    if len(rows) > 1:
        wide = next((n for n, row in enumerate(rows) if len(row) == 1 and n), len(rows))
        if len(rows[0]) > 1 and 1 < wide < len(rows):
            rows = [[shape for row in rows[:wide] for shape in row], *rows[wide:]]
        elif len(rows[0]) == 1 and any(len(row) > 1 for row in rows):
            rows = [rows[0], [shape for row in rows[1:] for shape in row]]
        return [shape for row in rows for shape in _parted(row)]
    return sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0))


def _bands(shapes: list[Any], edge: str, extent: str) -> list[list[Any]]:
    bands: list[list[Any]] = []
    reach = 0
    for shape in sorted(shapes, key=lambda shape: getattr(shape, edge) or 0):
        start = getattr(shape, edge) or 0
        if not bands or start >= reach:
            bands.append([])
        bands[-1].append(shape)
        reach = max(reach, start + (getattr(shape, extent) or 0))
    return bands


def _shape(shape: Any, where: str, findings: Findings) -> Iterator[Piece]:
    kind = shape.element.tag.rpartition("}")[2]
    if shape.has_text_frame:
        yield from _paragraphs(shape)
    elif getattr(shape, "has_table", False):
        rows = (
            Piece("row", children=tuple(map(_cell, row.cells)), is_header=shape.table.first_row)
            for row in shape.table.rows
        )
        yield Piece("table", children=tuple(rows))
    elif getattr(shape, "has_chart", False) and (chart := _chart(shape.chart)):
        yield from chart
    elif kind == "pic" and hasattr(shape, "image") and shape.element.blip_rId:
        image = findings.picture(shape.image.blob, where)
        alt = "".join(shape.element.xpath(".//p:cNvPr/@descr"))
        yield Piece("picture", image=image, alt="" if re.fullmatch(r"\S+\.\w{3,4}", alt) else alt)
    elif kind not in ("sp", "cxnSp"):
        findings.skipped.append(f"{shape.name!r} on {where}")


def _cell(cell: Any) -> Piece:
    return Piece("item", joined(map(_text, cell.text_frame.paragraphs), "\n"))


def _text(paragraph: Any) -> Text:
    links = {run._r: run.hyperlink.address or "" for run in paragraph.runs}
    runs = []
    for element in paragraph._p.xpath("a:r | a:br | a:fld"):
        marks = next((own.attrib for own in element.iterchildren("{*}rPr")), dict[str, str]())
        link = links.get(element, "")
        run = Run(
            element.text.replace("\v", "\n"),
            bold=marks.get("b") in ("1", "true"),
            italic=marks.get("i") in ("1", "true"),
            strike=marks.get("strike", "noStrike") != "noStrike",
            link=link if ":" in link and is_safe_link(link) else "",
        )
        runs.append(run)
    return trimmed(normal(runs))


def _paragraphs(shape: Any) -> Iterator[Piece]:
    lines = [(own, text) for own in shape.text_frame.paragraphs if (text := _text(own))]
    placeholder = _placeholder(shape)
    points: list[tuple[int, bool, Text]] = []
    for paragraph, text in lines:
        is_numbered = bool(paragraph._p.xpath("a:pPr/a:buAutoNum"))
        inherits = placeholder in _BULLETED and len(lines) > 1
        is_marked = is_numbered or paragraph._p.xpath("a:pPr/a:buChar | a:pPr/a:buBlip")
        if is_marked or (inherits and not paragraph._p.xpath("a:pPr/a:buNone")):
            points.append((paragraph.level, is_numbered, text))
            continue
        yield from _list(points)
        points = []
        yield Piece("small" if placeholder == "ftr" else "paragraph", text)
    yield from _list(points)


def _list(points: list[tuple[int, bool, Text]]) -> tuple[Piece, ...]:
    """Paragraphs, each with its depth and whether it is numbered, as one nested list."""
    families: list[list[tuple[int, bool, Text]]] = []
    for point in points:
        if not families or point[0] <= families[-1][0][0]:
            families.append([])
        families[-1].append(point)
    items = tuple(list_item(first[2], _list(rest)) for first, *rest in families)
    return (Piece("list", children=items, start=1 if points[0][1] else None),) if items else ()


def _chart(chart: Any) -> list[Piece]:
    """A chart of one series as a chart, and one of several as the table of its data."""
    series = [own for plot in chart.plots for own in plot.series]
    labels = [str(label) for plot in list(chart.plots)[:1] for label in plot.categories]
    if not series or not labels:
        return []
    columns = [[_number(value, own) for value in own.values] + [""] * len(labels) for own in series]
    rows = list(zip(labels, *columns, strict=False))
    has_title = chart.has_title and chart.chart_title.has_text_frame
    title = joined(map(_text, chart.chart_title.text_frame.paragraphs), " ") if has_title else ""
    if len(series) > 1:
        header = ("", *(own.name for own in series))
        block = Block("table", header=header, items=tuple(Item(cells=row) for row in rows))
    else:
        shapes = [own for name, own in _SHAPES.items() if name in chart.chart_type.name]
        shape: Shape = shapes[0] if shapes else "bar"
        items = tuple(Item(label=label, value=value) for label, value in rows)
        block = Block("chart", shape=shape, items=items)
        # PowerPoint shows a lone series' name only as the automatic title, or in a legend.
        is_shown = chart.has_title or chart.has_legend
        is_shown = is_shown or chart._chartSpace.xpath("c:chart/c:autoTitleDeleted[@val='0']")
        is_own = not re.fullmatch(r"\D+ ?1", series[0].name)  # unlike "Series 1"
        title = title or (series[0].name if is_shown and is_own else "")
    return [Piece("block", block=replace(block, heading=unbolded(title), level=3 if title else 2))]


def _number(value: float | None, series: Any) -> str:
    if value is None:
        return ""
    is_share = "%" in "".join(series._element.xpath("c:val//c:formatCode/text()"))
    return f"{value * 100:.10g}%" if is_share else f"{value:.15g}"
