"""Choosing the blocks that go in a narrow column beside the main matter."""

from anypage.core.outline import Block
from anypage.engines.composer.flow import stack_height
from anypage.engines.composer.page import Page

# Roles that read well in a narrow column, the best first.
_ROLES = (
    "contacts",
    "qr",
    "tags",
    "list",
    "entries",
    "facts",
    "quote",
    "figures",
    "checklist",
    "offer",
)


def take_to_balance(page: Page, side: float, main: float, head_start: float) -> list[Block]:
    """Take the blocks meant for the side, then any that even up columns of these two widths.

    `head_start` is how much taller the main column is before either has a block.
    """
    chosen = [b for b in page.blocks if b.place == "aside" or b.role == "contacts"]
    rest = [block for block in page.blocks if block not in chosen]
    excess = head_start + stack_height(page, rest, main) - stack_height(page, chosen, side)
    for block in sorted(filter(_suits_a_side, rest), key=lambda b: _ROLES.index(b.role)):
        shift = stack_height(page, [block], side) + stack_height(page, [block], main)
        narrow = block.role == "entries" or page.estimate(block).least * page.unit < 1.3 * side
        if narrow and shift < 1.2 * excess:
            chosen.append(block)
            excess -= shift
    return page.take(lambda block: block in chosen)


def take_to_fill(page: Page, width: float, height: float) -> list[Block]:
    """Take the blocks meant for the side and then others that suit it, up to about a `height`."""
    chosen = [block for block in page.blocks if block.place == "aside"]
    room = height - stack_height(page, chosen, width)
    for block in page.blocks:
        suits = block.place == "body" and (_suits_a_side(block) or block.role == "schedule")
        if suits and (needed := stack_height(page, [block], width)) < room:
            chosen.append(block)
            room -= needed
    return page.take(lambda block: block in chosen)


def _suits_a_side(block: Block) -> bool:
    dated = block.role == "entries" and any(item.value or item.points for item in block.items)
    return block.role in _ROLES and not dated
