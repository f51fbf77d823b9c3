"""The blocks that the paragraphs, lists and other pieces under one heading make."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace

from anypage.core.content import Block, Item, Kind, Role, Run, Text, plain
from anypage.core.runs import cut, joined, runs_in, split, trimmed, unbolded
from anypage.reading.structure.charts import series_in
from anypage.reading.structure.glances import at_a_glance
from anypage.reading.structure.lines import (
    MAX_LABEL_CHARS,
    MAX_VALUE_CHARS,
    Record,
    bold_lead,
    described,
    is_bare_price,
    is_price,
    item_as,
    titled,
    without_period,
)
from anypage.reading.structure.peers import (
    PRICED_FORMS,
    PROSE_FORMS,
    Peers,
    as_row,
    is_extra,
    peers_in,
)
from anypage.reading.structure.pieces import Line, Piece, lines_of, rejoined, text_in
from anypage.reading.structure.tables import table_block, with_totals
from anypage.reading.sums import total_kind
from anypage.reading.values import kind_of, values_in
from anypage.reading.words import fold, word_set

#: The longest line that names a job, or describes a dish.
MAX_LINE_CHARS = 160
#: Fewer words between commas may well be a sentence or an address.
MIN_TAGS = 4

_MAX_NAME_WORDS = 5
_CREDIT = re.compile(r"(?:\n\s*(?:[–—―~]|--?)|\s(?:[–—―]|--)\s|[.!?\"”»]\s+(?:[–—―]|--?))\s*")
#: A short last line that is no sentence, under one that is.
_BARE_CREDIT = re.compile(r"(?<=[.!?\"”»])\n[^\n\da-z][^\n]{0,58}[\w)]$")
#: A sentence after a word such as "Note:".
_REMARK = re.compile(r": [a-z]+(?: \S+){4,}\.$")
_ALERT = re.compile(r"\[!(\w+)\]\s*")


def body_blocks(pieces: Sequence[Piece], form: str, usual: Role | None = None) -> list[Block]:
    """Blocks without headings, in order. `form` is the catalog's family of the page, if known.

    `usual` is the role of most of the document's lines.
    """
    pieces = [as_row(piece, before) for before, piece in pairwise([Piece("rule"), *pieces])]
    peers = peers_in(pieces, form, usual)
    pieces = _with_shared_extras(pieces) if peers.role == "priced" else pieces
    blocks: list[Block] = []
    for number, piece in enumerate(pieces):
        before = pieces[number - 1] if number else Piece("rule")
        after = pieces[number + 1] if number + 1 < len(pieces) else Piece("rule")
        last = blocks[-1] if blocks and before.tag == "paragraph" else None
        if last and piece.tag == "list" and last.role == "entries":
            blocks[-1] = _changed(last, items=(*last.items[-1].items, *points(piece)))
        elif last and _describes(piece, last, after, blocks, peers):
            blocks[-1] = _changed(last, text=joined([last.items[-1].text, piece.text], "\n"))
        elif form == "slide" and piece.tag == "paragraph" and (chart := _series(piece.text)):
            blocks.append(chart)
        elif piece.tag == "paragraph" and (entry := _entry(piece, after, form)):
            blocks.append(Block("entries", items=(entry,)))
        elif piece.tag == "paragraph":
            blocks += _paragraph(piece.text, peers)
        else:
            blocks += _other(piece, peers)
    dated = (_dated_as(block, form) if block.role == "timeline" else block for block in blocks)
    blocks = with_totals(_merged(_with_like_facts(dated)))
    blocks = [at_a_glance(blocks[0])] if form == "slide" and len(blocks) == 1 else blocks
    return [_changed(block, featured=True) if _ends_in_sum(block) else block for block in blocks]


def points(piece: Piece) -> tuple[Item, ...]:
    """A piece inside an item, as the items nested in it."""
    if piece.tag == "list":
        first = piece.start or 0
        labels = (
            "" if piece.start is None else f"{first + n}." for n in range(len(piece.children))
        )
        return tuple(
            replace(_nested(titled(child.text), child), label=label)
            for label, child in zip(labels, piece.children, strict=True)
        )
    if piece.tag == "picture":
        return (Item(text=piece.text, image=piece.image, alt=piece.alt),)
    if piece.tag == "code":
        return (Item(text=(Run(plain(piece.text), code=True),)),)
    if piece.tag == "table":
        rows = ([text_in([cell]) for cell in row.children] for row in piece.children)
        return tuple(Item(text=joined(cells, " · ")) for cells in rows)
    text = text_in([piece])
    return (Item(text=text),) if text else ()


def _with_shared_extras(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """A section with its last line apart, if only that adds to a dish: "oat or soy +70c"."""
    *lines, last = lines_of(pieces) or [Line(Piece("rule"))]
    dishes = [line.words for line in lines]
    if len(dishes) < 3 or not all(words[:1].isupper() for words in dishes):
        return pieces
    is_surcharge = last.words[:1].islower() and re.search(r"\+\W?\d", last.words)
    is_added = is_extra(last.words, Item(title=dishes[-1])) and re.search(r"\d", last.words)
    if not (is_surcharge or is_added):
        return pieces
    remark = Block("paragraph", items=(Item(text=last.text),))
    return [*rejoined(lines), Piece("block", block=remark)]


def _ends_in_sum(block: Block) -> bool:
    is_list = block.role == "priced" and len(block.items) > 2
    return is_list and total_kind(plain(block.items[-1].title), may_be_line=True) == "total"


def _dated_as(block: Block, form: str) -> Block:
    """Dated lines as a resume's entries, or as facts where each year has only a number."""
    if form == "resume":
        items = tuple(replace(item, label="", value=item.label) for item in block.items)
        return replace(block, role="entries", items=items)
    if any(item.text or re.search(r"[^\W\d]{2}", plain(item.title)) for item in block.items):
        return block
    items = tuple(replace(item, title="", value=item.title) for item in block.items)
    return replace(block, role="facts", items=items)


def _with_like_facts(blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with labelled lines of one run as all facts or all contacts.

    Contacts that only follow some facts stay apart, since a design sets them at the foot.
    """
    for _, group in groupby(blocks, lambda b: b.role in ("facts", "contacts") and not b.heading):
        run = list(group)
        roles = Counter(block.role for block in run for _ in block.items)
        is_labelled = all(item.label for block in run for item in block.items)
        if is_labelled and run[-1].role == "facts" and not run[-1].heading:
            role: Role = "contacts" if roles["contacts"] > roles["facts"] else "facts"
            run = [replace(block, role=role) for block in run]
        yield from run


def _series(line: Text) -> Block | None:
    """A line of labelled numbers as a chart, under any words that a colon sets before them."""
    if "\n" in plain(line):
        return None
    name, *rest = split(line, r"(?<=\D):\s", 1) or [""]
    chart = series_in(rest[0]) if rest else None
    return replace(chart, heading=unbolded(name), level=3) if chart else series_in(line)


def _changed(block: Block, **fields: object) -> Block:
    """The block with fields of its last item changed."""
    return replace(block, items=(*block.items[:-1], replace(block.items[-1], **fields)))


def _merged(blocks: Iterable[Block]) -> list[Block]:
    merged: list[Block] = []
    for (role, *_), run in groupby(blocks, lambda b: (b.role, b.shape, b.heading and id(b))):
        same = list(run)
        if role in ("table", "week", "chart", "steps") or any(b.header or b.shape for b in same):
            merged += same
        else:
            merged.append(replace(same[0], items=tuple(i for b in same for i in b.items)))
    return merged


def _describes(piece: Piece, last: Block, after: Piece, blocks: list[Block], peers: Peers) -> bool:
    """Whether a paragraph is the description of the dish above it, and not a remark on them all."""
    if piece.tag != "paragraph" or last.role != "priced":
        return False
    lines = split(piece.text, "\n")
    if all(is_extra(line, last.items[-1]) for line in lines):
        return True
    if last.items[-1].text or plain(piece.text).endswith(":"):
        return False
    if len(plain(piece.text)) > MAX_LINE_CHARS or any(peers.record(line) for line in lines):
        return False
    following = peers.record(after.text) if after.tag == "paragraph" else None
    previous = blocks[-2].items[-1] if len(blocks) > 1 and blocks[-2].role == "priced" else Item()
    is_between = following is not None and following.role == "priced"
    return len(last.items) == 1 and (is_between or bool(previous.text))


def _entry(piece: Piece, after: Piece, form: str) -> Item | None:
    """A job or degree typed as a paragraph: a few short lines, one of them with its years."""
    lines = split(piece.text, "\n")
    if len(lines) > 3 or any(len(plain(line)) > MAX_LINE_CHARS for line in lines):
        return None
    parted = [without_period(line) for line in lines]
    periods = [period for _, period in parted if period]
    rest = [line for line, _ in parted if line]
    if len(periods) != 1 or not rest or (form != "resume" and all(map(_is_labelled, lines))):
        return None
    is_bold, is_range = (
        runs_in(rest[0])[0].bold,
        len(re.findall(r"\d{4}|[–—-]", plain(periods[0]))) > 1,
    )
    signs = is_bold + is_range + (after.tag == "list") + (form == "resume")
    if signs < 2 or (plain(rest[0]).endswith(".") and not is_bold):
        return None
    name = described(rest[0])
    return replace(name, text=joined([name.text, *rest[1:]], "\n"), value=periods[0])


def _is_labelled(line: Text) -> bool:
    return bool(item_as("facts", line).label)


def _paragraph(text: Text, peers: Peers) -> Iterator[Block]:
    """A paragraph's lines as records, with the lines that are none kept together as typed."""
    loose: list[Text] = []
    held: Block | None = None
    count, is_described = 0, False
    lines = split(text, "\n")
    votes, form, odd = peers.votes, peers.form, _odd_price(lines, peers)
    for line in lines:
        if held and held.role == "priced" and not loose and is_extra(line, held.items[-1]):
            held = _changed(held, text=joined([held.items[-1].text, line], "\n"))
            continue
        record = Record("priced", (Item(title=line),)) if line is odd else peers.record(line)
        if record and not (
            record.sure or votes[record.role] > 1 or (loose and is_bare_price(line))
        ):
            fact = item_as("facts", line)
            record = Record("facts", (fact,)) if fact.label and fact.kind else None
        if record and record.role == "facts" and _REMARK.search(plain(line)):
            record = None
        if (
            record is None
            and votes["facts"]
            and not peers.is_stressed
            and (long := _long_fact(line))
        ):
            record = Record("facts", (long,))
        if record is None:
            loose.append(line)
            continue
        items = record.items
        if is_bare_price(line) and loose and _is_prose(loose, peers):
            record, items = Record("facts", ()), (Item(value=line, kind="price"),)
        if (
            record.role == "priced"
            and loose
            and not items[1:]
            and (
                is_bare_price(line) or _is_name(loose[-1], line) or _leads_up(loose[-1], line, held)
            )
        ):
            taken = (
                2 if is_bare_price(line) and len(loose) > 1 and not _is_name(loose[-1], "") else 1
            )
            name, *about = loose[-taken:]
            words = joined([*about, items[0].title, items[0].text], " ")
            items, loose = (replace(items[0], title=unbolded(name), text=words),), loose[:-taken]
        yield from _followed(held, loose, form)
        count, is_described = count + 1, is_described or bool(held and loose)
        held, loose = Block(record.role, items=items), []
    # A line under the last of several bare dishes is a remark on them all.
    if held and loose and count > 1 and not is_described and not plain(loose[0])[0].islower():
        yield held
        held = None
    yield from _followed(held, loose, form)


def _is_prose(lines: list[Text], peers: Peers) -> bool:
    """Whether the lines above a bare price are sentences, and name nothing that is for sale."""
    is_lone = peers.votes["priced"] < 2 and peers.form not in PRICED_FORMS
    told = [plain(line).endswith((".", "!", "?")) and unbolded(line) == line for line in lines[-2:]]
    return told[-1] and (all(told) or (is_lone and unbolded(lines[-2]) == lines[-2]))


def _long_fact(line: Text) -> Item | None:
    """A label with a value that is too long to be sure of by itself: "Present: Jo, Sam, ..."."""
    found = re.match(r"([^\W\d]+(?: [^\W\d]+)?): +(?=[^:]{1,240}$)(?!.*[.!?]$)", plain(line))
    label = unbolded(cut(line, 0, found.end(1))) if found else ""
    return Item(label=label, value=cut(line, found.end())) if found else None


def _odd_price(lines: list[Text], peers: Peers) -> Text | None:
    """The one short line without an amount among prices, such as "Members half price"."""
    others = [line for line in lines if not (r := peers.record(line)) or r.role != "priced"]
    if len(others) != 1 or any(map(is_bare_price, lines)):
        return None
    (line,) = others
    if peers.form == "menu" and not _may_be_dish(line):
        return None
    is_name = plain(line)[0].isupper() and len(plain(line)) <= MAX_LABEL_CHARS
    is_among = line is not lines[0] and line is not lines[-1] and len(lines) > 3
    is_plain = isinstance(line, str) and not line.endswith(".") and not peers.record(line)
    return (
        line
        if is_name and is_among and is_plain and not re.search(r"\d|free$", plain(line))
        else None
    )


def _may_be_dish(line: Text) -> bool:
    """Whether a menu's line reads as a name, and not as "Served with chips" or "Leek, cream"."""
    words = re.findall(r"\w+", fold(plain(line)))
    is_name = not re.search(r"[,(:]", plain(line)[:1] + re.sub(r"\(.*\)$", "", plain(line)))
    return is_name and word_set("describing").isdisjoint(words)


def _leads_up(name: Text, line: Text, held: Block | None) -> bool:
    """Whether a dish's price ends its description, "muffin, ham 8.50", unlike its peers."""
    names = plain(name), plain(held.items[-1].title) if held else ""
    is_lesser = plain(line)[0].islower() and "," in plain(line)
    return is_lesser and all(own[:1].isupper() for own in names) and _may_be_dish(name)


def _is_name(line: Text, following: Text) -> bool:
    return unbolded(line) != line and not runs_in(following)[0].bold


def _followed(held: Block | None, loose: list[Text], form: str) -> Iterator[Block]:
    """A record and the plain lines under it, which describe it if it is a dish or an event."""
    is_apart = bool(loose) and plain(loose[-1]).endswith(":")
    kinds = {kind for line in loose for kind, *_ in values_in(plain(line)[:MAX_LINE_CHARS])}
    # How to get in touch is no dish's description, and on a notice neither is a date.
    apart = {"phone", "email"} if form in PRICED_FORMS else {"phone", "email", "date"}
    is_apart = is_apart or bool(held and held.role == "priced" and kinds & apart)
    if held and held.role in ("priced", "schedule", "timeline", "figures") and not is_apart:
        yield _changed(held, text=joined([held.items[-1].text, *loose], "\n"))
        return
    if held:
        yield held
    text = joined(loose, "\n")
    tags = split(text, r"\s*[,·•|]\s+") if form == "resume" and len(loose) == 1 else []
    is_tags = len(tags) >= MIN_TAGS and all(len(plain(tag)) <= MAX_LABEL_CHARS for tag in tags)
    if is_tags and not re.search(r"\.$|[(:@]|\d{3} ?\d{3}", plain(text)):
        yield Block("tags", items=tuple(Item(text=tag) for tag in tags))
    elif form not in (*PROSE_FORMS, "letter", "invoice") and (kind := _key_kind(text)):
        yield Block("facts", items=(Item(value=text, kind=kind),))
    elif text:
        yield Block("paragraph", items=(Item(text=text),))


def _key_kind(text: Text) -> Kind:
    """What a paragraph is, if it is only a price, or only a day and its time."""
    if len(plain(text)) > MAX_VALUE_CHARS or "\n" in plain(text):
        return ""
    kinds = {kind for kind, *_ in values_in(plain(text))}
    is_when = kinds == {"date", "time"} and kind_of(plain(text)) == "date"
    return "price" if is_price(text) else "date" if is_when else ""


def _other(piece: Piece, peers: Peers) -> list[Block]:
    if piece.block:
        return [piece.block]
    if piece.tag == "list":
        return [_list(piece, peers)]
    if piece.tag == "table":
        return table_block(piece, is_menu=peers.form in PRICED_FORMS)
    if piece.tag == "picture":
        return [Block("picture", items=points(piece))]
    if not (text := text_in([piece])):
        return []
    if piece.tag == "quote":
        return [Block("quote", items=(_quotation(text),))]
    role: Role = "code" if piece.tag == "code" else "note" if piece.tag == "small" else "paragraph"
    return [Block(role, items=(Item(text=text),))]


def _quotation(text: Text) -> Item:
    words = plain(text)
    if alert := _ALERT.match(words):
        return Item(title=alert[1], text=cut(text, alert.end()))
    for dash in reversed(list(_CREDIT.finditer(words))):
        name = words[dash.end() :]
        if name and len(name) <= 2 * MAX_VALUE_CHARS and not name[0].islower():
            said = cut(text, 0, dash.start() + (not dash[0][0].isspace()))
            return Item(text=trimmed(said), label=cut(text, dash.end()))
    if credit := _BARE_CREDIT.search(words):
        return Item(text=cut(text, 0, credit.start()), label=cut(text, credit.start() + 1))
    return Item(text=text)


def _nested(item: Item, piece: Piece) -> Item:
    """An item with the further paragraphs, picture and lists that its piece holds."""
    for child in piece.children:
        if child.tag == "paragraph" and not item.items:
            item = replace(item, text=joined([item.text, child.text], "\n"))
        elif child.tag == "picture" and not item.image:
            item = replace(item, image=child.image, alt=child.alt, note=item.note or child.text)
        else:
            item = replace(item, items=(*item.items, *points(child)))
    return replace(item, done=bool(piece.done))


def _list(piece: Piece, peers: Peers) -> Block:
    children, form = piece.children, peers.form
    items = tuple(_nested(titled(child.text), child) for child in children)
    if any(child.done is not None for child in children):
        return Block("checklist", items=items)
    if piece.start is not None and form in PRICED_FORMS:
        dishes = _list(replace(piece, start=None), peers)
        if dishes.role == "priced" and len(dishes.items) == len(children):
            numbered = enumerate(dishes.items, piece.start)
            return replace(dishes, items=tuple(replace(i, label=str(n)) for n, i in numbered))
    if piece.start is not None:
        items = items if piece.start == 1 else points(piece)
        if form in PROSE_FORMS or any(item.items for item in items):
            return Block("list", items=items, shape="numbered")
        asks = form == "form" and any(plain(item.text).endswith("?") for item in items)
        return Block("questions" if asks else "steps", items=items)
    lines = [split(child.text, "\n", 1) or [""] for child in children]
    records = [peers.record(first) for first, *_ in lines]
    if not (role := _shared_role(records, [first for first, *_ in lines])):
        return Block("list", items=_named(items) if form != "resume" else items)
    found: list[Item] = []
    for child, record, (first, *more) in zip(children, records, lines, strict=True):
        is_alike = record and (record.role == role or {record.role, role} == {"facts", "contacts"})
        *others, last = record.items if record and is_alike else (item_as(role, first),)
        # Markdown takes a row under a list's item for more of that item.
        while more and role == "priced" and (below := _list_row(more[0], peers)):
            others, last, more = [*others, last], below, split(more[0], "\n", 1)[1:]
        found += [*others, _nested(replace(last, text=joined([last.text, *more], "\n")), child)]
    return Block(role, items=tuple(_settled(item, role) for item in found))


def _list_row(text: Text, peers: Peers) -> Item | None:
    record = peers.record(split(text, "\n", 1)[0])
    is_row = record and record.role == "priced" and plain(record.items[0].title)[:1].isupper()
    return record.items[0] if record and is_row and len(record.items) == 1 else None


def _named(items: tuple[Item, ...]) -> tuple[Item, ...]:
    """The items with titles, if each opens with a short name and a dash or colon."""
    parted = [item if item.title else described(item.text) for item in items]
    are_named = len(items) > 1 and all(
        own.text and len(plain(own.title).split()) <= _MAX_NAME_WORDS and not bold_lead(item.text)
        for item, own in zip(items, parted, strict=True)
        if not item.title
    )
    pairs = zip(items, parted, strict=True)
    named = tuple(replace(item, title=own.title, text=own.text) for item, own in pairs)
    return named if are_named else items


def _settled(item: Item, role: Role) -> Item:
    """A dish whose nested lines are its sizes, if they have prices, or else its description."""
    if role != "priced" or any(inner.items or inner.image for inner in item.items):
        return item
    lines = [
        joined([inner.label, inner.title, inner.text, inner.value], " ") for inner in item.items
    ]
    sizes = tuple(item_as("priced", line) for line in lines)
    if all(size.value for size in sizes):
        return replace(item, items=sizes)
    return replace(item, text=joined([item.text, *lines], "\n"), items=())


def _shared_role(records: list[Record | None], lines: list[Text]) -> Role | None:
    """The role of most of a list's lines, if the others are short enough to go along."""
    roles = Counter(record.role for record in records if record)
    if not roles:
        return None
    role, count = roles.most_common(1)[0]
    others = [line for line, record in zip(lines, records, strict=True) if not record]
    if role in ("facts", "contacts"):
        longest = MAX_VALUE_CHARS if role == "contacts" else 0
        count = roles["facts"] + roles["contacts"] + roles["priced"]
        if any(len(plain(line)) > longest for line in others):
            return None
    if role in ("figures", "fields") and count < len(lines):
        return None
    is_sure = count > 1 or any(record and record.sure for record in records)
    return role if is_sure and 2 * count >= len(lines) else None
