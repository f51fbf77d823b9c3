"""Typed lines as a document: its head, its sides or slides, and its translations."""

from collections.abc import Sequence
from itertools import dropwhile

from msgspec.structs import replace

from anypage.core.content import Block, Content, Place
from anypage.reading.blocks import PAGED
from anypage.reading.context import Context
from anypage.reading.laid_out.head import requested_last, with_head
from anypage.reading.laid_out.languages import language_by_script, translations
from anypage.reading.laid_out.lines import Line
from anypage.reading.laid_out.roles import paragraphs_of, pieces_of
from anypage.reading.laid_out.slides import as_slides
from anypage.reading.laid_out.talk import Sorted
from anypage.reading.structure.language import language_of
from anypage.reading.structure.letters import letter_of
from anypage.reading.structure.pieces import Piece
from anypage.reading.structure.sections import DECKS, blocks_of
from anypage.reading.structure.typed import with_typed_structure, without_gaps
from anypage.reading.words import meaning, meanings

_FEWEST_LINES = 3
#: Parts that are drawn from the values in the lines, and kinds of page that are made of such.
_DRAWN = frozenset(("chart", "bar", "line", "donut", "tree", "seating", "calendar"))
_GROUPED = (
    "invoice", "weekly class timetable", "sign-up sheet", "worksheet",
)  # fmt: skip
_PAIRED = ("price", "value", "date", "time")


def is_laid_out(typed: Sorted, context: Context) -> bool:
    """Whether the writer set the page out in lines, and it needs no records drawn from them."""
    own = [line for line in typed.lines if not line.asked]
    picked = sum(len(line.text) for line in typed.lines if line.asked)
    has_table = sum(line.text.count("\t") > 1 for line in own) > 1
    is_drawn = (
        (context.rows and context.form != "form")
        or context.asks & _DRAWN
        or context.category in _GROUPED
    )
    is_cramped = (
        context.category == "trifold brochure" and sum(line.opens for line in own) < _FEWEST_LINES
    )
    is_drawn = (is_drawn or is_cramped) and context.category not in DECKS
    if (is_drawn or context.form in _GROUPED) and not (has_table and not context.asks & _DRAWN):
        return False
    if (
        sum(
            line.marked.roles[:1] == ["date"] and {"time", "item"} <= {*line.marked.roles}
            for line in own
        )
        > 1
        and not has_table
    ):
        return False  # days with their sessions make a timetable
    # Labels and their values on a line each are loose texts, which only the tagger can pair.
    openings = [line.marked.printed[0] for line in own if line.marked.printed]
    is_paired = context.form not in ("letter", "resume") and not has_table
    if is_paired and sum(span.joined and span.role in _PAIRED for span in openings) > max(
        1, len(own) / 8
    ):
        return False
    return len(own) >= _FEWEST_LINES and sum(len(line.text) for line in own) > 2 * picked


def content_of(lines: list[Line], talk: Sequence[str], context: Context) -> Content:
    """The content that lines make. It has no title if none of them could be one."""
    known = Content(category=context.category, lang=context.lang)
    if context.form == "letter" and (
        letter := letter_of(with_typed_structure(_as_typed(lines)), known)
    ):
        asked = [line.text for line in lines if line.asked and line.marked.roles == ["brand"]]
        return without_gaps(replace(letter, brand=letter.brand or "".join(asked[:1])))
    first, *others = translations(lines, talk) or [[]]
    lines = _with_back(
        [*first, *(line for line in lines if line.asked)] if others else lines, talk, context
    )
    if "chart" in meanings("features", " ".join(talk)):
        context = replace(context, asks=context.asks | {*meanings("features", " ".join(talk))})
    lang = (
        language_of("\n".join(line.text for line in first)) if others else language_by_script(lines)
    )
    known = replace(known, lang=lang or known.lang)
    front = [line for line in lines if line.side != "back"]
    if context.category in PAGED:
        content, body = as_slides(known, front, context)
    else:
        content, body = with_head(known, front, is_first_title=bool(others))
    blocks = _placed(body, "body", context, is_plain=bool(others))
    blocks = _with_last_panel_behind(blocks) if context.category == "trifold brochure" else blocks
    blocks += _placed(
        requested_last([line for line in lines if line.side == "back"]), "back", context
    )
    blocks += (
        block for part in others for block in _placed(part, "translation", context, is_plain=True)
    )
    return without_gaps(replace(content, blocks=tuple(blocks)))


def _with_last_panel_behind(blocks: list[Block]) -> list[Block]:
    """The panel that ends a folded leaflet goes on its back, if it says how to get in touch."""
    start = max((n for n, block in enumerate(blocks) if block.new_page), default=len(blocks))
    if all(block.role != "contacts" for block in blocks[start:]):
        return blocks
    return [*blocks[:start], *(replace(block, place="back") for block in blocks[start:])]


def _as_typed(lines: Sequence[Line]) -> list[Piece]:
    """A letter's paragraphs. Its greeting and closing open one, with or without a blank line."""
    own = [*dropwhile(lambda line: line.asked, lines)]
    calls = [
        n for n, line in enumerate(own) if line.text.endswith(",") and line.marked.roles == ["text"]
    ]
    starts = {*calls[:1], *calls[-1:], *(n + 1 for n in calls[:1])}
    parted = [replace(line, opens=line.opens or n in starts) for n, line in enumerate(own)]
    return [
        Piece("paragraph", "\n".join(line.as_typed() for line in paragraph))
        for paragraph in paragraphs_of(parted)
    ]


def _placed(
    lines: list[Line], place: Place, context: Context, *, is_plain: bool = False
) -> list[Block]:
    pieces = with_typed_structure(pieces_of(lines, context))
    if is_plain:  # a subtitle's lines are never read as records, which languages show unequally
        pieces = [replace(p, tag="subtitle") if p.tag == "paragraph" else p for p in pieces]
    blocks = blocks_of(pieces, context.category) if pieces else []
    return [replace(block, place=place) for block in blocks]


def _with_back(lines: list[Line], talk: Sequence[str], context: Context) -> list[Line]:
    """Where a flyer's request only says that it has a back, its later paragraphs go there."""
    is_asked = meaning("places", " ".join(talk)) == "back" or meaning("two_sides", " ".join(talk))
    if (
        not is_asked
        or context.form != "poster"
        or any(line.side and not line.asked for line in lines)
    ):
        return lines
    starts = [n for n, line in enumerate(lines) if line.opens and not line.asked]
    at = starts[1] if starts[1:] else len(lines)
    return [*lines[:at], *(replace(line, side="back") for line in lines[at:])]
