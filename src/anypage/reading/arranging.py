"""Where each block goes on a page, whatever the order in which its words were typed."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from anypage.core.content import Block, Item, Place, Role
from anypage.reading.context import MENU_FORMS, Context

# Forms that are read from the top down, so that their facts stay where they were typed.
_ORDERED_FORMS = (*MENU_FORMS, "letter", "invoice", "report", "newsletter", "resume", "form")
_MOST_CONTACTS = 3  # that are still a footer when the page has little else
_MOST_NAME_LINES = 3  # name, class and date, at the top of a worksheet


def arranged(sections: list[list[Block]], context: Context) -> list[Block]:
    """The page's own facts together before any heading, and its offer, contacts and notes last."""
    body: list[Block] = []
    moved: dict[str, list[Block]] = defaultdict(list)
    facts_at: list[int] = []  # where the first of the facts was typed
    owned = list(_ownership(sections))
    last_priced = max((n for n, (b, _) in enumerate(owned) if b.role == "priced"), default=0)
    for n, (block, is_own) in enumerate(owned):
        goal = _goal(block, body, context) if is_own else ""
        if context.in_order and (
            goal in ("facts", "offer") or (goal == "closing" and n < last_priced)
        ):
            goal = ""
        if goal == "facts" and not facts_at:
            facts_at.append(len(body))
        if goal:
            moved[goal].append(block)
        elif body and _goes_on(body[-1], block):
            body[-1] = replace(body[-1], items=body[-1].items + block.items)
            if context.form == "poster":  # facts typed between two paragraphs go before both
                facts_at = [min(at, len(body) - 1) for at in facts_at]
        else:
            body.append(block)
    at = min([*facts_at, *(n for n, block in enumerate(body) if block.heading), len(body)])
    body[at:at] = _merged(moved["facts"], "body")
    if context.category == "gift voucher":  # what it is good for comes before its terms
        body[:0] = _merged(moved.pop("offer", []), "body")
    contacts = _merged(moved["contacts"], "footer")
    if contacts and len(contacts[0].items) > max(sum(len(b.items) for b in body), _MOST_CONTACTS):
        contacts = _merged(contacts, "body")  # a list of numbers is what the page is for
    return [
        *_merged(moved["lead"], "lead"),
        *body,
        *_merged(moved["offer"], "body"),
        *_merged(moved["closing"], "footer"),
        *contacts,
        *_merged(moved["note"], "footer"),
    ]


def _ownership(sections: list[list[Block]]) -> Iterator[tuple[Block, bool]]:
    """Each block, and whether it is the page's own and not a heading's.

    What trails after the last heading's block is the page's, unless other sections have its like.
    """
    headed = [section for section in sections if section and section[0].heading]
    sectional = {block.role for section in headed[:-1] for block in section[1:]}
    for section in sections:
        is_headed = bool(section and section[0].heading)
        is_last = is_headed and section is headed[-1]
        trails = is_last and section[0].role not in ("facts", "contacts")
        for block in section:
            is_own = not is_headed or (trails and block.role not in sectional)
            yield block, is_own and not block.heading


def _goal(block: Block, body: list[Block], context: Context) -> str:
    """Where one of the page's own blocks moves to, after `body`; nothing if it stays."""
    has_begun = any(earlier.role not in ("facts", "cards") for earlier in body)
    if block.role == "contacts":
        is_letterhead = context.form in ("letter", "invoice") and not has_begun
        return "lead" if is_letterhead or context.form == "resume" else "contacts"
    if block.role in ("offer", "note"):
        return block.role
    if block.role == "fields" and context.category == "worksheet":
        return "lead" if len(block.items) <= _MOST_NAME_LINES else ""
    is_after_menu = context.form in MENU_FORMS and any(b.role == "priced" for b in body)
    if block.role in ("facts", "paragraph") and is_after_menu:
        return "closing"
    is_own_list = len(block.items) > 2 and all(i.label and not i.kind for i in block.items)
    stays = context.form in _ORDERED_FORMS or is_own_list
    return "facts" if block.role == "facts" and not stays else ""


def _goes_on(before: Block, block: Block) -> bool:
    return before.role == block.role in ("paragraph", "facts") and not block.heading


def _merged(blocks: list[Block], place: Place) -> list[Block]:
    """One block for each role among `blocks`."""
    items: dict[Role, list[Item]] = defaultdict(list)
    for block in blocks:
        items[block.role] += block.items
    return [Block(role, items=tuple(own), place=place) for role, own in items.items()]


def as_seating(blocks: list[Block]) -> list[Block]:
    """The blocks, with each heading over a list of names made one table of a seating plan."""
    seated: list[Block] = []
    for block in blocks:
        if not block.heading or block.role not in ("list", "paragraph", "facts"):
            seated.append(block)
            continue
        table = Item(title=block.heading, items=block.items)
        if seated and seated[-1].shape == "round-tables":
            seated[-1] = replace(seated[-1], items=(*seated[-1].items, table))
        else:
            seated.append(Block("cards", items=(table,), shape="round-tables"))
    return seated
