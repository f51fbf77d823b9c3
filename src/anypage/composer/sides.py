"""Choosing the blocks that go in a narrow column beside the main matter."""

from collections import Counter

from anypage.composer.flow import stack_height
from anypage.composer.page import Sheet
from anypage.core.outline import Block

# Roles that read well in a narrow column, the best first.
_ROLES = (
    *("contacts", "qr", "tags", "list", "entries", "facts", "quote", "schedule"),
    *("cards", "figures", "checklist", "offer", "paragraph"),
)


def take_to_balance(page: Sheet, side: float, main: float, head_start: float) -> list[Block]:
    """Take the contacts, then any blocks that even up columns of these two widths.

    `head_start` is how much taller the main column is before either has a block.
    """
    chosen = [block for block in page.blocks if block.role in ("contacts", "qr")]
    rest = [block for block in page.blocks if block not in chosen]
    excess = head_start + stack_height(page, rest, main) - stack_height(page, chosen, side)
    # Beside one great block, such as a grid of weeks, all that is small is a particular.
    great = any(
        b.role in ("cards", "week", "table") and len(b.items) + len(b.rows) > 7 for b in rest
    )
    hinted = [block for block in rest if block.place == "aside"]
    roles = Counter(block.role for block in rest if block.heading)
    series = [b for b in rest if b.role in ("checklist", "schedule") and roles[b.role] > 1]
    rest = [block for block in rest if block not in series]  # its parts must stay in order
    others = [
        b for b in rest if b not in hinted and _suits_a_side(b) and (great or b.role != "paragraph")
    ]
    for block in (*hinted, *sorted(others, key=lambda b: _ROLES.index(b.role))):
        shift = stack_height(page, [block], side) + stack_height(page, [block], main)
        wraps_well = block.role in ("entries", "schedule", "paragraph", "tags")
        narrow = wraps_well or page.estimate(block).least * page.unit < 1.3 * side
        eagerness = 2.5 if great or block in hinted else 1.2
        if (narrow or block in hinted) and shift < eagerness * excess:
            chosen.append(block)
            excess -= shift
    return page.take(lambda block: block in chosen)


def take_to_fill(page: Sheet, width: float, height: float) -> list[Block]:
    """Take the blocks meant for the side and then others that suit it, up to about a `height`."""
    chosen = [block for block in page.blocks if block.place == "aside"]
    room = height - stack_height(page, chosen, width)
    for block in page.blocks:
        suits = block.place == "body" and _suits_a_side(block)
        if suits and (needed := stack_height(page, [block], width)) < room:
            chosen.append(block)
            room -= needed
    if room > 0.55 * height:  # a column so empty is better not there
        return []
    return page.take(lambda block: block in chosen)


def _suits_a_side(block: Block) -> bool:
    if block.role == "entries":
        return not any(item.value or item.points for item in block.items)
    most = {"schedule": 5, "cards": 1, "paragraph": 1}.get(block.role, 20)
    return (
        block.role in _ROLES
        and len(block.items) <= most
        and all(len(i.text) < 240 for i in block.items)
    )
