"""Whether a round of feedback shows: what was to change size is measured before and after."""

from collections.abc import Callable
from statistics import median

from msgspec.structs import replace

from anypage.pipeline.report import Report
from anypage.pipeline.telling import NOT_ACTED_ON, OBEYED

_SEEN, _SEEN_IN_A_PHOTO = 1.04, 1.08  # a smaller change of size goes unnoticed


def with_true_notes(report: Report, before: Report) -> Report:
    """The report, with a wish for a size that the page had no room for told as not acted on."""
    note = next((note for note in report.notes if note.startswith(OBEYED)), "")
    wishes = note.removeprefix(OBEYED).removesuffix(".").split("; ")
    unseen = [wish for wish in wishes if not _shows(wish, before, report)]
    if not unseen or report.document.pages[0].canvas != before.document.pages[0].canvas:
        return report
    seen = [wish for wish in wishes if wish not in unseen]
    notes = [f"{OBEYED}{'; '.join(seen)}."] if seen else []
    notes.append(
        f"{NOT_ACTED_ON}{', '.join(unseen)}, as this design has no room for it. "
        "Shorten the words, or restyle with --variants 4 for other designs."
    )
    return replace(report, notes=(*notes, *(other for other in report.notes if other != note)))


def _shows(wish: str, before: Report, after: Report) -> bool:
    way, _, part = wish.partition(" ")
    if way not in ("larger", "smaller") or part not in _SIZES:
        return True
    old, new = _SIZES[part](before), _SIZES[part](after)
    seen = _SEEN_IN_A_PHOTO if part == "photo" else _SEEN
    return not old or (new > old * seen if way == "larger" else new < old / seen)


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
