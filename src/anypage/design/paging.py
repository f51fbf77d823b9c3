"""Which blocks go on which side, page or slide, where the content or the user says how many."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from msgspec.structs import replace

from anypage.core.content import Block
from anypage.design.pieces import Piece, blocks_of, pieces_of
from anypage.design.sections import CLOSING_ROLES, length, sections

_AFTER = {"translation": 1, "back": 2}
_FRONT_ROLES = ("facts", "offer")
_ITEM_WEIGHT = 40  # the characters that an item is worth besides its own, for the room around it


def in_order(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """The blocks as they are met: the body, its translation, then the back on a new page."""
    ordered = sorted(blocks, key=lambda block: _AFTER.get(block.place, 0))
    back = next((block for block in ordered if block.place == "back"), None)
    return tuple(replace(b, new_page=True) if b is back else b for b in ordered)


def pages_of(blocks: Sequence[Block]) -> list[tuple[Block, ...]]:
    """The blocks of each page. The first page has none if the first block starts a new one."""
    starts = [n for n, block in enumerate(blocks) if block.new_page]
    return [tuple(blocks[start:end]) for start, end in pairwise([0, *starts, len(blocks)])]


def as_leaflet(blocks: Sequence[Block], count: int) -> tuple[Block, ...]:
    """Blocks over `count` pages. The front keeps its opening line, facts and offers."""
    front: list[Block] = []
    others: list[Block] = []
    for n, (first, *rest) in enumerate(sections(blocks)):
        opens = not n and first.role == "paragraph" and length(first) <= 4 * _ITEM_WEIGHT
        stays = opens or first.role in _FRONT_ROLES or any(item.hook for item in first.items)
        (front if stays and not first.heading else others).extend((first, *rest))
    runs = _divided(others, count - 1)
    if len(runs) < count - 1:
        return _joined(_divided(blocks, count))
    if count == 2:
        runs = [tuple(replace(block, place="back") for block in runs[0])]
    return _joined([tuple(front), *runs])


def as_slides(blocks: Sequence[Block], count: int) -> tuple[Block, ...]:
    """Blocks over `count` slides. The title has one to itself, unless the parts need them all."""
    groups = sections(blocks)
    is_light = [not g[0].heading and g[0].role in ("paragraph", *CLOSING_ROLES) for g in groups]
    start = is_light.index(False) if False in is_light else 0
    opening = tuple(block for group in groups[:start] for block in group)
    others = blocks[len(opening) :]
    parts = is_light.count(False)
    items = len(others[0].items) if parts == 1 else 0
    if count in (parts, items):
        first, *later = _divided(others, count)
        return _joined([(*opening, *first), *later])
    return _joined([opening, *_divided(others, count - 1)])


def _joined(runs: Sequence[tuple[Block, ...]]) -> tuple[Block, ...]:
    return tuple(
        replace(block, new_page=bool(number and not n))
        for number, run in enumerate(runs)
        for n, block in enumerate(run)
    )


def _divided(blocks: Sequence[Block], count: int) -> list[tuple[Block, ...]]:
    """Up to `count` runs of like length, cut between sections, or if they are too few, items."""
    pieces = pieces_of(blocks)
    openers = {
        first.id
        for first, *_ in sections(blocks)
        if first.heading or first.role not in CLOSING_ROLES
    }
    cuts = [n for n, p in enumerate(pieces) if n and not p.number and p.block.id in openers]
    if len(cuts) < count - 1:
        within = [n for n in range(1, len(pieces)) if _are_apart(pieces[n - 1], pieces[n])]
        body = [n for n in within if n in cuts or pieces[n].block.role not in CLOSING_ROLES]
        cuts = body if len(body) >= count - 1 else within
    before = [0, *accumulate(length(piece.items) + _ITEM_WEIGHT for piece in pieces)]
    starts, count = [0], min(count, len(cuts) + 1)
    for number in range(1, count):
        allowed = [n for n in cuts[: len(cuts) - (count - 1 - number)] if n > starts[-1]]
        misses = {n: abs(before[n] - before[-1] * number / count) for n in allowed}
        starts.append(min(misses, key=misses.__getitem__))
    return [blocks_of(pieces[a:b]) for a, b in pairwise([*starts, len(pieces)]) if b > a]


def _are_apart(before: Piece, piece: Piece) -> bool:
    return bool(before.items) and (not piece.items or before.items[-1].id != piece.items[0].id)
