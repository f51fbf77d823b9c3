"""An outline's blocks regrouped for setting: strays join neighbours, and a footer is found."""

import itertools
import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from anypage.core.outline import Block, Item

#: Texts that only stand between two others.
SEPARATORS = frozenset("/|·•–—-*✦◆●") | {"//"}
PRICE = re.compile(r"[$€£¥] ?\d[\d.,]*|\d[\d.,]* ?[$€£¥]")
_AMOUNT = re.compile(r"[$€£¥]? ?(\d{1,6})(?:[.,]\d\d)? ?[$€£¥]?")
_ADDRESS = re.compile(r"@\w+|\S+\.[a-z]{2,}(/\S*)?")
_PLAIN_ROLES = ("facts", "paragraph", "list", "contacts", "tags", "note")


def regrouped(blocks: Iterable[Block]) -> list[Block]:
    """The same words, in the blocks that set them best."""
    tidy = [part for block in blocks for whole in _tidied(block) for part in _parted(whole)]
    return _with_footer(_with_package(_merged([_recast(block) for block in _rejoined(tidy)])))


def is_separated(block: Block) -> bool:
    """Whether a separator such as "/" stands among the items as a text of its own."""
    return any((item.value or item.text).strip() in SEPARATORS for item in block.items)


def has_tracks(block: Block) -> bool:
    """Whether some sessions of a schedule share the time of the one before."""
    timed = [bool(item.label.strip()) for item in block.items]
    return block.role == "schedule" and (True, False) in itertools.pairwise(timed)


def _rejoined(blocks: list[Block]) -> list[Block]:
    """A separator that opens or closes a block takes the few words across from it."""
    joined: list[Block] = []
    for block in blocks:
        if joined and _are_few_words(last := joined[-1]) and _are_few_words(block):
            seam = Block("facts", items=(last.items[-1], block.items[0]))
            if is_separated(seam) and not block.heading:
                joined[-1] = replace(last, items=last.items + block.items)
                continue
        joined.append(block)
    return joined


def _are_few_words(block: Block) -> bool:
    short = all(len(i.value + i.text) < 40 and not (i.title or i.points) for i in block.items)
    return block.role in _PLAIN_ROLES and 0 < len(block.items) < 8 and short


def _recast(block: Block) -> Block:
    """A block in the role that shows it best: a lone labelled price, for one, is an offer."""
    if _are_few_words(block) and is_separated(block):
        return replace(block, role="facts", items=tuple(_promoted(i, "facts") for i in block.items))
    untitled = [not item.title for item in block.items]
    if block.role == "paragraph" and block.heading and untitled[:2] == [True, False]:
        first, *rest = block.items  # the heading is only the first of several like it
        return replace(block, heading="", items=(replace(first, title=block.heading), *rest))
    lone = block.role == "facts" and len(block.items) == 1 and block.place == "body"
    if lone and block.items[0].label and PRICE.fullmatch(block.items[0].value):
        return replace(block, role="offer")
    return block


def _tidied(block: Block) -> Iterator[Block]:
    """A block as its treatments expect it. Rows under another role become a table of their own."""
    tabular = any(cell.strip() for row in (block.header, *block.rows) for cell in row)
    if block.role in ("table", "week") and not tabular:
        block = replace(block, role="facts")
    if block.role not in ("table", "week"):
        if block.items or block.heading.strip():
            items = tuple(_promoted(item, block.role) for item in block.items)
            yield replace(block, items=items, header=(), rows=())
        block = Block("table", header=block.header, rows=block.rows, place=block.place)
    if tabular:
        yield block


def _parted(block: Block) -> Iterator[Block]:
    """Facts that open with a run of fragments, such as a date's, as that run and the rest."""
    bare = (len(i.value) <= 12 and not (i.label or i.text) for i in block.items)
    cut = sum(1 for _ in itertools.takewhile(bool, bare)) if block.role == "facts" else 0
    if 4 <= cut < len(block.items) and not is_separated(block):
        yield replace(block, items=block.items[:cut])
        block = replace(block, heading="", items=block.items[cut:])
    yield block


def _merged(blocks: list[Block]) -> list[Block]:
    """Blocks after their neighbours are considered: some join, and figures stand by a chart."""
    merged: list[Block] = []
    for block in blocks:
        last = merged[-1] if merged else Block("note")
        roles, follows = (last.role, block.role), last.place == block.place and not block.heading
        if follows and roles == ("offer", "offer"):  # a pair, and not rivals
            merged[-1] = replace(last, items=last.items + block.items)
        elif follows and block.role == "paragraph" and _is_one_more_fact(last, block):
            merged[-1] = replace(last, items=(*last.items, Item(value=block.items[0].text)))
        elif follows and roles == ("offer", "paragraph") and _is_a_condition(last, block):
            merged[-1] = replace(last, items=(replace(last.items[0], text=block.items[0].text),))
        elif _completes(last, block):
            (first, *rest), (owner,) = block.items, last.items
            merged[-1] = replace(last, items=(replace(owner, text=first.value or first.text),))
            merged += [replace(block, items=tuple(rest))] * bool(rest)
        elif roles == ("chart", "figures") and block.place == "body" and len(block.items) < 5:
            merged.append(replace(block, place="aside"))
        else:
            merged.append(block)
    return merged


def _completes(last: Block, block: Block) -> bool:
    """Whether a block opens with the address for a bare call to action, or a lone name's role."""
    if len(last.items) != 1 or not block.items or block.heading:
        return False
    owner, first = last.items[0], block.items[0]
    if not owner.title or owner != Item(title=owner.title):
        return False
    if (last.role, block.role) == ("offer", "contacts"):
        return block.items == (Item(value=first.value),)
    phrase = first == Item(text=first.text) and len(first.text) < 50 and "." not in first.text
    return (last.role, block.role) == ("signatures", "paragraph") and phrase


def _with_package(blocks: list[Block]) -> list[Block]:
    """A price list's closing item as an offer, if it is described and by far the dearest."""
    lists = [index for index, block in enumerate(blocks) if block.role == "priced"]
    if not lists or any(block.role == "offer" for block in blocks):
        return blocks
    index, priced = lists[-1], [item for index in lists for item in blocks[index].items]
    block, amounts = blocks[index], [_AMOUNT.fullmatch(item.value) for item in priced]
    numbers = [int(amount[1]) for amount in amounts if amount]
    if len(block.items) < 3 or len(numbers) < max(6, len(priced)) or not priced[-1].text:
        return blocks
    if numbers[-1] <= 1.6 * max(numbers[:-1]):
        return blocks
    offer = Block("offer", items=block.items[-1:], place=block.place)
    return [*blocks[:index], replace(block, items=block.items[:-1]), offer, *blocks[index + 1 :]]


def _is_one_more_fact(facts: Block, paragraph: Block) -> bool:
    """Whether a paragraph is only a word or two after a short row of bare facts or contacts."""
    if facts.role not in ("facts", "contacts"):
        return False
    plain = not any(item.label or item.text for item in facts.items) and len(facts.items) < 4
    return plain and _is_shorter(paragraph, 17) and not is_separated(facts)


def _is_a_condition(offer: Block, paragraph: Block) -> bool:
    """Whether a paragraph is only a few words after a price that has none."""
    lone = len(offer.items) == 1 and bool(offer.items[0].value) and not offer.items[0].text
    return lone and _is_shorter(paragraph, 18)


def _is_shorter(paragraph: Block, characters: int) -> bool:
    text = paragraph.items[0].text if paragraph.items else ""
    return paragraph.items == (Item(text=text),) and len(text) < characters


def _promoted(item: Item, role: str) -> Item:
    """An item that lacks its role's main field, with another field in that place."""
    if role in ("priced", "entries", "schedule", "signatures") and not item.title:
        return replace(item, title=item.text, text="")
    if role in ("facts", "contacts") and not item.value:
        return (
            replace(item, value=item.title, title="")
            if item.title
            else replace(item, value=item.text, text="")
        )
    return item


def _is_a_call(block: Block) -> bool:
    """Whether a block is only a call to action and its address."""
    if block.role != "offer" or len(block.items) != 1:
        return False
    (call,) = block.items
    return call == Item(title=call.title, text=call.text) and bool(_ADDRESS.fullmatch(call.text))


def _with_footer(blocks: list[Block]) -> list[Block]:
    """Closing contacts and small print, unless long, belong at the foot of the page."""
    for index in range(len(blocks) - 1, 0, -1):
        block = blocks[index]
        closing = block.role in ("contacts", "note", "qr") and len(block.items) < 5
        closing |= (blocks[index - 1].role, block.role, len(block.items)) == (
            "contacts",
            "facts",
            1,
        )
        closing |= _is_a_call(block)
        if closing and block.place == "body" and len(block.heading) < 28:
            blocks[index] = replace(block, place="footer")
        elif block.place != "footer":
            break
    # An author's name anchors the foot of a cover as the title does its head.
    bylines = [b for b in blocks if b.role == "signatures" and b.place == "lead"]
    return [b for b in blocks if b not in bylines] + [replace(b, place="body") for b in bylines]
