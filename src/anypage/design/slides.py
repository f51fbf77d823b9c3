"""Content as a deck: a slide for each break or heading, in the layout that it calls for."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from anypage.core import limits
from anypage.core.content import Block, plain
from anypage.design.job import DECKS, Job
from anypage.design.paging import in_order
from anypage.design.pieces import Piece, addresses_in, blocks_of, pieces_of
from anypage.design.portions import Portion, Sizes
from anypage.design.rendering import Plan
from anypage.design.sections import length
from anypage.design.solving import Setting, Trial, solve

_MOST_PARTS = 4  # one slide holds no more headed parts than this
_TITLE_SLIDE = 160  # characters that may stand under the title
_SECTION_SLIDE = 90  # and under the heading that opens a part
_BYLINE = 40
_SLIDES_DIFFER = 1.1  # how much larger one slide's text may be than another's
_BY_ROLE = {
    "picture": "picture", "chart": "chart", "table": "table", "week": "table",
    "figures": "figures", "quote": "quote",
}  # fmt: skip
_LIGHT_ROLES = ("paragraph", "facts", "contacts", "note", "offer", "signatures")


class _Slide(NamedTuple):
    kind: str
    heading: Block | None
    pieces: list[Piece]
    continued: bool = False


def deck(plan: Plan) -> Setting | None:
    """Every slide solved. One that cannot hold its content goes on to another."""
    slides: list[tuple[_Slide, Sizes | None]] = [(slide, None) for slide in _slides(plan.job)]
    while open_ := [n for n, (_, sizes) in enumerate(slides) if sizes is None]:
        limits.enforce(len(slides), limits.MAX_PAGES, "slides", "split the deck")
        portions = list(_portions([slide for slide, _ in slides]))
        solved = solve([Trial.of(plan, portions[n]) for n in open_])
        for n, sizes in reversed(list(zip(open_, solved, strict=True))):
            slide = slides[n][0]
            if sizes:
                slides[n] = (slide, sizes)
            elif halves := _halves(slide):
                slides[n : n + 1] = [(half, None) for half in halves]
            else:
                return None
    portions = list(_portions([slide for slide, _ in slides]))
    return Setting(
        plan, tuple(portions), _evened([(s.kind, sizes) for s, sizes in slides if sizes])
    )


def _evened(slides: Sequence[tuple[str, Sizes]]) -> tuple[Sizes, ...]:
    """The sizes, with no slide's text much larger than another's, unless that one is crowded."""
    scales = [sizes.scale for kind, sizes in slides if kind == "text"]
    most = _SLIDES_DIFFER * max(1.0, min(scales, default=math.inf))
    return tuple(
        sizes._replace(scale=min(most, sizes.scale)) if kind in ("text", "table") else sizes
        for kind, sizes in slides
    )


def own_count(job: Job) -> int:
    """The number of slides that the content makes when no number is asked for."""
    content = replace(job.content, wishes=replace(job.content.wishes, pages=0))
    wanted = replace(job.wanted, pages=0)
    free = job._replace(content=content, wanted=wanted, blocks=in_order(content.blocks))
    return sum(1 for _ in _slides(free))


def _slides(job: Job) -> Iterator[_Slide]:
    content = job.content
    top = min((block.level for block in job.blocks if block.heading), default=2)
    headings = sum(bool(block.heading) and block.level == top for block in job.blocks)
    is_talk = job.category.name in DECKS or headings > _MOST_PARTS
    at_headings = not job.breaks and is_talk and job.pages != 1
    runs: list[list[Block]] = [[]]
    for block in job.blocks:
        if block.new_page or (at_headings and block.heading and block.level == top):
            runs.append([])
        runs[-1].append(block)
    opening, *others = runs
    has_head = any(
        (content.title, content.subtitle, content.kicker, content.brand, content.lead_in)
    )
    if has_head or job.photos or opening:
        light = length(opening) <= _TITLE_SLIDE and all(b.role in _LIGHT_ROLES for b in opening)
        yield _Slide("title" if light else _kind(opening), None, pieces_of(opening))
    for first, *rest in others:
        blocks = [
            b for b in (replace(first, heading=""), *rest) if b.items or b.heading or b.header
        ]
        light = length(blocks) <= _SECTION_SLIDE and all(b.role in _LIGHT_ROLES for b in blocks)
        light = light and sum(len(b.items) for b in blocks if b.role != "contacts") <= 1
        light = light and (job.shape != "wide" or _is_byline(blocks, last=first is others[-1][0]))
        kind = "section" if light and first.heading else _kind(blocks)
        yield _Slide(kind, first if first.heading else None, pieces_of(blocks))


def _is_byline(blocks: Sequence[Block], *, last: bool) -> bool:
    """Whether what is under a heading only goes with it, and makes no point of its own."""
    said = [block for block in blocks if block.role != "contacts" or not last]
    is_sentence = any(plain(i.text).endswith((".", "!", "。")) for b in said for i in b.items)
    is_line = all(block.role in ("paragraph", "note") for block in said) and length(said) <= _BYLINE
    return is_line and not is_sentence


def _kind(blocks: Sequence[Block]) -> str:
    roles = {block.role for block in blocks}
    kind = next((kind for role, kind in _BY_ROLE.items() if role in roles), "text")
    return "text" if kind == "quote" and len(blocks) > 1 else kind


def _halves(slide: _Slide) -> list[_Slide]:
    """A slide as two, cut as near its middle as may be, and never just after a heading."""
    pieces = slide.pieces
    if slide.kind in ("title", "section") and pieces:
        return [slide._replace(pieces=[]), _Slide("text", slide.heading, pieces, continued=True)]
    cuts = [n for n in range(1, len(pieces)) if pieces[n - 1].items]
    if not cuts:
        return []
    weights = [length(piece.items) + 40 for piece in pieces]
    # A cut between two blocks is worth a somewhat less even split.
    cut = min(
        cuts,
        key=lambda n: abs(sum(weights[:n]) / sum(weights) - 0.5) - 0.15 * (pieces[n].number == 0),
    )
    first, second = pieces[:cut], pieces[cut:]
    return [
        slide._replace(kind=_kind(blocks_of(first)), pieces=first),
        _Slide(_kind(blocks_of(second)), slide.heading, second, continued=True),
    ]


def _portions(slides: Sequence[_Slide]) -> Iterator[Portion]:
    printed: set[str] = set()
    for number, slide in enumerate(slides, 1):
        blocks = blocks_of(slide.pieces)
        begun = frozenset(printed if slide.continued else ())
        yield Portion(blocks, number, len(slides), None, begun, slide.kind, slide.heading)
        printed = addresses_in(blocks[-1:]) | (
            {f"{slide.heading.id}.heading"} if slide.heading else set()
        )
