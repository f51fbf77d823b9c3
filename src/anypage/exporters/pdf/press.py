"""Bleed, cut marks and sheets of several pages.

Bleed is the page's own artwork mirrored in its edges, as prepress programs add it. That works for
any page, moves nothing inside the trim, and keeps vectors as vectors.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import count, product
from typing import Any

from pikepdf import Array, Dictionary, Matrix, Name

from anypage.exporters.pdf.imposing import PT_PER_MM, Grid

_MARK_LENGTH = 5 * PT_PER_MM
_LEAST_MARK_OFFSET = 1.5 * PT_PER_MM  # so that a cut that is a little off does not show the mark
_MARK_WIDTH = 0.25
# A mirror image reaches this far under the page, or viewers show a hairline where they meet.
_OVERLAP = 0.4
_MARKS = re.compile(rb"^(?:/.*B[DM]C|EMC)$", re.MULTILINE)
_TEXT = re.compile(rb"^BT$.*?^ET$", re.MULTILINE | re.DOTALL)


def add_bleed(pdf: Any, page: Any, bleed: float) -> None:
    """Extend a page's artwork by `bleed` points, and give it crop marks and a printer's boxes."""
    width, height = float(page.MediaBox[2]), float(page.MediaBox[3])
    art = _as_form(pdf, page, with_text=False)
    page.Resources.XObject = Dictionary({**page.Resources.get(Name.XObject, {}), "/Art": art})
    offset = max(bleed, _LEAST_MARK_OFFSET)
    marks = _cut_marks([0, width], [0, height], offset)
    added = _artifact(_mirrored(b"/Art", width, height, bleed) + marks)
    page.Contents = pdf.make_stream(added + page.Contents.read_bytes())
    grown = {Name.TrimBox: 0, Name.BleedBox: bleed, Name.MediaBox: offset + _MARK_LENGTH}
    for box, by in grown.items():
        page[box] = Array([-by, -by, width + by, height + by])


class Card:
    """A page as a drawing that sheets can place any number of times."""

    def __init__(self, pdf: Any, page: Any, bleed: float) -> None:
        self.whole = _as_form(pdf, page, with_text=True)
        self.art = _as_form(pdf, page, with_text=False) if bleed else None


def fill_sheet(pdf: Any, page: Any, cards: Sequence[Card | None], grid: Grid, back: bool) -> None:
    """Draw cards on a blank page, each as the marked content with its own number."""
    width, height = grid.cell[::-1] if grid.turned else grid.cell
    drawings, content = Dictionary(), b""
    numbers = count()
    for place, card in enumerate(cards):
        if card is None:
            continue
        matrix = Matrix()
        if grid.turned:  # a card's top is at the same edge of the paper on both sides
            matrix = Matrix(0, -1, 1, 0, 0, width) if back else Matrix(0, 1, -1, 0, height, 0)
        content += b"q %s cm\n" % (matrix @ Matrix(1, 0, 0, 1, *grid.corner(place, back))).encode()
        if card.art is not None:
            drawings[f"/Art{place}"] = card.art
            content += _artifact(_mirrored(b"/Art%d" % place, width, height, grid.bleed))
        drawings[f"/Card{place}"] = card.whole
        if grid.finish == "tent":  # the far face, upside down above the fold
            content += _artifact(
                b"q -1 0 0 -1 %.3f %.3f cm /Card%d Do Q\n" % (width, height, place)
            )
        content += b"/P <</MCID %d>> BDC /Card%d Do EMC Q\n" % (next(numbers), place)
    corners = [grid.corner(place) for place in range(grid.places)]
    xs, ys = ({c[n] + far for c in corners for far in (0, grid.cell[n])} for n in (0, 1))
    if grid.finish in ("cut", "tent"):
        content += _artifact(_cut_marks(xs, ys, max(grid.bleed, _LEAST_MARK_OFFSET)))
    page.Contents = pdf.make_stream(content)
    page.Resources = Dictionary(XObject=drawings)


def _as_form(pdf: Any, holder: Any, with_text: bool) -> Any:
    """A copy of a page or a group without its tags, which only one drawing of it could have."""
    is_page = Name.Contents in holder
    content = _MARKS.sub(b"", (holder.Contents if is_page else holder).read_bytes())
    form = pdf.make_stream(content if with_text else _TEXT.sub(b"", content))
    form.Type, form.Subtype = Name.XObject, Name.Form
    form.BBox = holder.MediaBox if is_page else holder.BBox
    for key in (Name.Group, Name.Matrix):
        if key in holder:
            form[key] = holder[key]
    inner = {
        name: _as_form(pdf, drawn, with_text) if drawn.Subtype == Name.Form else drawn
        for name, drawn in holder.Resources.get(Name.XObject, {}).items()
    }
    form.Resources = Dictionary({**holder.Resources, "/XObject": Dictionary(inner)})
    return form


def _mirrored(art: bytes, width: float, height: float, bleed: float) -> bytes:
    """The artwork's reflection in each edge and corner of its page."""

    def bands(side: float) -> list[tuple[float, float, float, float]]:
        """The start, length, scale and shift before, along and after one side."""
        reach = bleed + _OVERLAP
        after = side - _OVERLAP, reach, -1, 2 * (side - _OVERLAP)
        return [(-bleed, reach, -1, 2 * _OVERLAP), (0, side, 1, 0), after]

    return b"".join(
        b"q %.3f %.3f %.3f %.3f re W n %d 0 0 %d %.3f %.3f cm %s Do Q\n"
        % (x, y, w, h, across, down, right, up, art)
        for (x, w, across, right), (y, h, down, up) in product(bands(width), bands(height))
        if -1 in (across, down)
    )


def _cut_marks(xs: Iterable[float], ys: Iterable[float], offset: float) -> bytes:
    """A mark at both ends of each cut, starting `offset` outside the outermost cuts."""
    xs, ys = sorted(xs), sorted(ys)

    def ends(cuts: list[float]) -> list[tuple[float, float]]:
        low, high = cuts[0] - offset, cuts[-1] + offset
        return [(low, low - _MARK_LENGTH), (high, high + _MARK_LENGTH)]

    lines = [(x, start, x, end) for x in xs for start, end in ends(ys)]
    lines += [(start, y, end, y) for y in ys for start, end in ends(xs)]
    path = b"".join(b"%.3f %.3f m %.3f %.3f l\n" % line for line in lines)
    return b"q 0 G %.2f w\n%sS Q\n" % (_MARK_WIDTH, path)


def _artifact(content: bytes) -> bytes:
    return b"/Artifact BMC\n%sEMC\n" % content
