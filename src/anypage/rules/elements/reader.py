"""Loose texts become an outline: each gets its traits, runs of them become blocks of records."""

from collections.abc import Sequence
from itertools import takewhile
from typing import cast

from msgspec.structs import replace

from anypage.core import limits
from anypage.core.document import Asset
from anypage.core.errors import InputError
from anypage.core.outline import Block, Figure, Item, Outline, Role
from anypage.core.requests import ComposeRequest
from anypage.resources.catalog.categories import Category, find_category
from anypage.rules.category import guess_category
from anypage.rules.elements.context import in_context
from anypage.rules.elements.grids import find_grids
from anypage.rules.elements.segmentation import Segment, Traits, segment
from anypage.rules.elements.shuffled import group_shuffled
from anypage.rules.elements.traits import traits_of
from anypage.rules.language import language_of
from anypage.rules.lexicon import lexicon_for
from anypage.rules.look import complete_look
from anypage.rules.quantities import bar_lengths
from anypage.rules.result import Reading

_GUESSED = "The texts came in no order, so their groupings are guesses: check each pair."
_LARGEST_STUB = 6  # items
_FOOTER_ROLES = ("contacts", "note")
#: A page is of these forms only if it has a block of one of these roles.
_NEEDED_ROLES = {
    "form": "fields checklist table",
    "invoice": "table priced",
    "price-list": "priced table cards",
    "resume": "entries",
}


def read_elements(request: ComposeRequest) -> Reading:
    """An outline that holds each text and picture exactly once, unchanged, and nothing else."""
    texts = [text for text in request.texts if text.strip()]
    limits.enforce(len(texts), limits.MAX_ELEMENTS, "texts", "split them over several pages")
    limits.enforce(sum(map(len, texts)), limits.MAX_TEXT_CHARS, "characters", "shorten the texts")
    if not texts and not request.pictures:
        raise InputError("There is nothing to place; give at least one text or image.")
    whole = "\n".join(texts)
    lexicon = lexicon_for(language_of(whole))
    by_text = {text: traits_of(text.strip(), lexicon) for text in set(texts)}
    captions = [text for text in texts if "caption" in by_text[text]]
    # A caption interrupts the story around it. One that has no photo goes last, as small print.
    texts = [text for text in texts if "caption" not in by_text[text]]
    texts += captions[len(_photos(request.pictures)) :]
    category = _category(request, whole)
    traits = [by_text[text] for text in texts]
    if not request.ordered:
        segments = group_shuffled(texts, traits, category.form)
    else:
        traits = in_context(texts, traits, category.form)
        segments = _in_order(traits, category)
        roles = {found.role for found in segments}
        unfit = [form for form, needed in _NEEDED_ROLES.items() if not roles & set(needed.split())]
        unfit += ["card"] * any(s.role == "cards" for s in segments)  # a team is not one person
        category = _category(request, whole, unfit)
    outline = _with_pictures(
        _outline(segments, texts, traits, category), request.pictures, captions
    )
    outline = replace(outline, lang=lexicon.lang)
    look = complete_look(request.look, category, "", outline)
    return Reading(outline, look, () if request.ordered else (_GUESSED,))


def _category(request: ComposeRequest, text: str, unfit: Sequence[str] = ()) -> Category:
    if request.look.category:
        return find_category(request.look.category)
    return guess_category(text, request.look.canvas, unfit)


def _outline(
    segments: list[Segment], texts: list[str], traits: list[Traits], category: Category
) -> Outline:
    head = _fields([field for s in segments if s.role == "head" for field in s.records[0]], texts)
    body = [s for s in segments if s.role != "head"]
    blocks = [_block(s, texts) for s in body]
    if category.form not in ("certificate", "cover", "letter"):  # names and jobs: a team
        blocks = [replace(b, role="cards") if b.role == "signatures" else b for b in blocks]
    if category.form == "recipe":
        blocks = [_as_recipe(block) for block in blocks]
    stub = next((n for n, found in enumerate(body) if _is_stub(found, traits)), len(body))
    if (
        category.form == "ticket"
        and stub > 0
        and sum(len(b.items) for b in blocks[stub:]) <= _LARGEST_STUB
    ):
        blocks[stub:] = [replace(block, place="aside") for block in blocks[stub:]]
    elif category.form in ("newsletter", "invoice"):
        blocks = _with_masthead(blocks)
    return replace(Outline(blocks=_tidy(blocks, category)), **head)


def _fields(record: list[tuple[str, int]], texts: list[str]) -> dict[str, str]:
    """A record's texts by field. Several texts of one field are its lines."""
    fields: dict[str, str] = {}
    for name, index in record:
        fields[name] = f"{fields[name]}\n{texts[index]}" if name in fields else texts[index]
    return fields


def _as_recipe(block: Block) -> Block:
    """Amounts beside lower-case names are ingredients, and a run of sentences is the method."""
    if (
        block.role == "figures"
        and block.heading
        and all(i.label[:1].islower() for i in block.items)
    ):
        items = tuple(Item(label=i.value, text=i.label, note=i.text) for i in block.items)
        return replace(block, role="list", items=items)
    is_method = block.role == "paragraph" and block.heading and len(block.items) > 1
    return replace(block, role="steps") if is_method else block


def _in_order(traits: list[Traits], category: Category) -> list[Segment]:
    """The best segmentation, with a second look at two names that only the first can reveal."""
    segments = segment(traits, find_grids(traits))
    body = [s for s in segments if s.role not in ("head", "quote")]
    names = [
        i for s in body for i in (s.heading, *(i for r in s.records for _, i in r)) if i is not None
    ]
    author = next((index for index in names if "person" in traits[index]), None)
    if category.form == "cover" and author is not None:
        traits = [*traits[:author], frozenset(["author"]), *traits[author + 1 :]]
        return segment(traits, find_grids(traits))
    head = next((s.records[0] for s in segments if s.role == "head"), None)
    if head and "brand" not in dict(head) and _opens_with_sender(segments[0], traits):
        traits = [frozenset(), *traits[1:]]
        _, *rest = segment(traits, find_grids(traits))
        head = next((s.records[0] for s in rest if s.role == "head"), [("brand", 0)])
        if "brand" not in dict(head):
            head.insert(0, ("brand", 0))
            return rest
    return segments


def _opens_with_sender(first: Segment, traits: list[Traits]) -> bool:
    """A name that opens the page, alone or over an address, is who the page is from."""
    return first.role in ("loose", "contacts", "facts") and "titled" in traits[0]


def _is_stub(found: Segment, traits: list[Traits]) -> bool:
    return any(
        traits[index] & {"seat", "code", "admission"}
        for record in found.records
        for _, index in record
    )


def _with_masthead(blocks: list[Block]) -> list[Block]:
    """The short lines under the title stay with it, and a calendar or quotation goes beside."""
    count = sum(1 for _ in takewhile(_is_strapline, blocks))
    values = [item.value or item.text for block in blocks[:count] for item in block.items]
    role = "contacts" if count and blocks[0].role == "contacts" else "facts"
    lead = Block(cast(Role, role), items=tuple(Item(value=value) for value in values), place="lead")
    rest = [
        replace(b, place="aside") if b.role in ("schedule", "quote") else b for b in blocks[count:]
    ]
    return [lead, *rest] if values else rest


def _is_strapline(block: Block) -> bool:
    lines = [(item.label, item.title, item.text, item.value, item.note) for item in block.items]
    is_short = all(sum(map(bool, line)) == 1 and len("".join(line)) < 50 for line in lines)
    return block.role in ("paragraph", "facts", "contacts") and is_short and not block.heading


def _block(found: Segment, texts: list[str]) -> Block:
    header: list[str] = []
    rows, items = [], []
    for record in found.records:
        kind = record[0][0]
        if kind == "header":
            header = [texts[index] for _, index in record]
        elif kind == "cell":
            cells: list[str] = []
            for name, index in record:
                cells.append(f"{cells.pop()}\n{texts[index]}" if name == "more" else texts[index])
            rows.append(tuple(cells))
        else:
            points = tuple(texts[index] for name, index in record if name == "points")
            fields = _fields([field for field in record if field[0] != "points"], texts)
            items.append(replace(Item(points=points), **fields))
    if rows and len(header) < len(rows[0]):
        header.insert(0, "")
    role = cast(Role, "paragraph" if found.role == "loose" else found.role)
    if role == "chart":
        role, items = _charted(items)
    heading = "" if found.heading is None else texts[found.heading]
    return Block(role, heading, tuple(items), tuple(header), tuple(rows))


def _charted(items: list[Item]) -> tuple[Role, list[Item]]:
    """Bars compare like with like; numbers in different units are figures."""
    if lengths := bar_lengths([item.value for item in items]):
        return "chart", [replace(item, number=n) for item, n in zip(items, lengths, strict=True)]
    return "figures", items


def _tidy(blocks: list[Block], category: Category) -> tuple[Block, ...]:
    """Neighbours of one role join, and closing contacts and small print become the footer."""
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined else None
        is_same = (
            last and (last.role, last.place) == (block.role, block.place) and not block.heading
        )
        if last and is_same and block.role in ("paragraph", "facts", "contacts", "note"):
            joined[-1] = replace(last, items=last.items + block.items)
        else:
            joined.append(block)
    closing = sum(1 for _ in takewhile(_is_closing, reversed(joined)))
    if closing and category.form != "card":
        joined[-closing:] = [replace(block, place="footer") for block in joined[-closing:]]
    return tuple(joined)


def _is_closing(block: Block) -> bool:
    is_short = all(len(item.text) < 60 and not item.title for item in block.items)
    is_remark = block.role == "paragraph" and is_short and len(block.items) <= 2
    return (
        block.place == "body" and not block.heading and (block.role in _FOOTER_ROLES or is_remark)
    )


def _photos(pictures: dict[str, Asset]) -> list[str]:
    return [
        n for n, asset in pictures.items() if "logo" not in n.lower() and "svg" not in asset.mime
    ]


def _with_pictures(outline: Outline, pictures: dict[str, Asset], captions: list[str]) -> Outline:
    """Give each card or dish its photo when they match in number, bar one for the page."""
    captioned = dict(zip(_photos(pictures), captions, strict=False))
    photos = _photos(pictures)[len(captions) :]
    blocks = list(outline.blocks)
    owners = [n for n, block in enumerate(blocks) if block.role in ("cards", "priced", "steps")]
    count = sum(len(blocks[n].items) for n in owners)
    placed = photos[-count:] if count > 1 and len(photos) - count in (0, 1) else []
    names = iter(placed)
    for n in owners if placed else ():
        items = tuple(replace(item, image=next(names)) for item in blocks[n].items)
        blocks[n] = replace(blocks[n], items=items)
    figures = tuple(
        Figure(name, caption=captioned.get(name, "")) for name in pictures if name not in placed
    )
    return replace(outline, blocks=tuple(blocks), figures=figures)
