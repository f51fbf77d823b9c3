"""Which blocks belong together, and how much they say."""

from collections.abc import Sequence
from itertools import accumulate

from anypage.core.addresses import texts_in, walk
from anypage.core.content import Block, Item, plain

_SHORT_ITEMS, _SHORT_LENGTH = 5, 420  # a block within both is about eight lines
_ONE_LINE = 70
_MOSTLY, _LOPSIDED = 0.7, 0.62  # shares of all the items, and of the rows in one column
#: So many rows stay in one column, as css/flow.css has it.
KEPT_ROWS = 12
#: After the last heading, and without one of their own, these speak for the whole page.
CLOSING_ROLES = ("facts", "contacts", "offer", "qr", "note", "signatures")


def length(what: Block | Item | Sequence[Block | Item] | None) -> int:
    """The number of characters that a block or item, or a list of them, prints."""
    if isinstance(what, Block | Item):
        inner = (*what.items, *what.totals) if isinstance(what, Block) else what.items
        return sum(len(plain(text)) for part in (what, *walk(inner)) for _, text in texts_in(part))
    return sum(map(length, what or ()))


def is_short(block: Block) -> bool:
    """Whether a block is better moved whole than parted by the end of a column or page."""
    return len(block.items) <= _SHORT_ITEMS and length(block) <= _SHORT_LENGTH


def has_long_lists(blocks: Sequence[Block]) -> bool:
    """Whether it is mostly prices, in lists that cannot stand whole in two even columns."""
    rows = [len(block.items) for block in blocks if block.role == "priced"]
    if not rows or sum(rows) < _MOSTLY * sum(len(block.items) for block in blocks):
        return False
    deeper = min(max(before, sum(rows) - before) for before in accumulate(rows))
    return max(rows) > KEPT_ROWS or deeper > _LOPSIDED * sum(rows)


def sections(blocks: Sequence[Block]) -> list[list[Block]]:
    """Blocks in runs that belong together: a heading or an introduction, and what follows it."""
    last_heading = max((n for n, block in enumerate(blocks) if block.heading), default=0)
    groups: list[list[Block]] = []
    for n, block in enumerate(blocks):
        adjoins = groups and block.place == groups[-1][0].place and not block.new_page
        if adjoins and _is_under(block, groups, may_close=n > last_heading):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _is_under(block: Block, groups: list[list[Block]], *, may_close: bool) -> bool:
    *earlier, group = groups
    head, before = group[0], group[-1]
    if block.heading:
        return bool(head.heading) and block.level > head.level
    if not before.items or plain(before.items[-1].text).endswith((":", "：")):
        return True
    if not head.heading:
        return False
    if not may_close or block.role not in CLOSING_ROLES:
        return True
    # An address under "Find us" goes on with the phone number after it.
    if block.role == "contacts" and head.role == "paragraph" and length(head) <= _ONE_LINE:
        return True
    # If the section before has a stand number or a price of its own, so has the last.
    twin = earlier[-1] if earlier and earlier[-1][0].heading else []
    roles = [[b.role for b in blocks] for blocks in (twin, [*group, block])]
    return roles[0][: len(roles[1])] == roles[1]
