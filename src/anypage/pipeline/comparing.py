"""Whether a wish shows: the pages are measured, and sizes are compared with those before."""

import re
from collections import Counter
from collections.abc import Callable
from statistics import median

from msgspec.structs import replace

from anypage.core.layout import Layout
from anypage.pipeline.report import Report
from anypage.pipeline.telling import NOT_ACTED_ON, OBEYED

_RIGHT_PART = (0.3, 0.72)  # of the width: where a second or third column starts
_SEEN, _SEEN_IN_A_PHOTO = 1.04, 1.08  # a smaller change of size goes unnoticed


def with_true_notes(report: Report, before: Report | None = None) -> Report:
    """The report, with each wish that its pages do not show told as not acted on.

    A change of size is measured against `before`, an earlier report on the same canvas.
    """
    if before and report.document.pages[0].canvas != before.document.pages[0].canvas:
        before = None
    note = next((note for note in report.notes if note.startswith(OBEYED)), "")
    wishes = note.removeprefix(OBEYED).removesuffix(".").split("; ")
    unseen = [wish for wish in wishes if not _shows(wish, before, report)]
    if not unseen:
        return report
    seen = [wish for wish in wishes if wish not in unseen]
    notes = [f"{OBEYED}{'; '.join(seen)}."] if seen else []
    notes.append(
        f"{NOT_ACTED_ON}{', '.join(unseen)}, as this design has no room for it. "
        "Shorten the words, or restyle with --variants 4 for other designs."
    )
    return replace(report, notes=(*notes, *(other for other in report.notes if other != note)))


def _shows(wish: str, before: Report | None, after: Report) -> bool:
    if re.search(r"(?i)\b(?:two|three|2|3) columns\b", wish):
        return any(map(_has_columns, after.layouts))
    if re.search(r"(?i)\bpage numbers\b", wish):
        last = after.layouts[-1]
        folio = re.compile(rf"(?:\D{{0,6}} )?0?{len(after.layouts)}(?: ?(?:/|of) ?\d+)?")
        texts = (*last.texts, *last.generated) if after.layouts[1:] else ()  # "1" may be a step
        return any(folio.fullmatch(text.text) for text in texts)
    way, _, part = wish.partition(" ")
    if before is None or way not in ("larger", "smaller") or part not in _SIZES:
        return True
    old, new = _SIZES[part](before), _SIZES[part](after)
    seen = _SEEN_IN_A_PHOTO if part == "photo" else _SEEN
    return not old or (new > old * seen if way == "larger" else new < old / seen)


def _has_columns(layout: Layout) -> bool:
    """Whether several texts start in the page's right part, each with another to its left."""
    width = layout.canvas.width
    boxes = {text.block: text.lines[0] for text in reversed(layout.texts)}.values()
    lines = [line for text in layout.texts for line in text.lines]
    starts = Counter(
        round(box.x)
        for box in boxes
        if _RIGHT_PART[0] * width < box.x < _RIGHT_PART[1] * width
        and any(line.right < box.x and abs(line.y - box.y) < width / 10 for line in lines)
    )
    return max(starts.values(), default=0) > 1


def _title(report: Report) -> float:
    layout = report.layouts[0]
    return max((t.size for t in layout.texts if layout.nodes[t.block].tag == "h1"), default=0)


def _text(report: Report) -> float:
    return median([text.size for layout in report.layouts for text in layout.texts] or [0])


def _picture(report: Report, *, is_logo: bool) -> float:
    areas = (
        picture.visible.area
        for layout in report.layouts
        for picture in layout.pictures
        if (node := layout.nodes[picture.node]).tag == "img"
        and ("logo" in node.classes.split()) == is_logo
    )
    return float(max(areas, default=0) ** 0.5)


_SIZES: dict[str, Callable[[Report], float]] = {
    "title": _title,
    "text": _text,
    "logo": lambda report: _picture(report, is_logo=True),
    "photo": lambda report: _picture(report, is_logo=False),
}
