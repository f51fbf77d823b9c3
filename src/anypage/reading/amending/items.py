"""An item, section or slide that is added or taken off."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from anypage.core.addresses import identified
from anypage.core.content import Block, Content, Item, plain
from anypage.core.runs import cut, joined, trimmed
from anypage.reading.amending.places import (
    LISTS,
    QUOTED,
    Done,
    Unclear,
    name_of,
    terms,
    unquoted,
    values_of,
)
from anypage.reading.values import has_money, kind_of, minutes_in, values_in
from anypage.reading.words import meaning, meanings, other_words, word_set

_REMOVALS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?:remove|delete|drop|lose|scrap|cut|get rid of|(?:take|leave|cross) (?:off|out)"
        r"|no more"
        r"|no longer (?:do|sell|have|offer)) (?P<name>.+?)(?: (?:from|off|on|as|because) .+)?$",
        r"\b(?:take|leave|cross) (?P<name>.+?) (?:off|out)\b",
        r"(?P<name>.+?)(?: is| are| has been|['’]s)(?: (?:now )?(?:off|cancell?ed|discontinued)"
        r"|n['’]?t (?:running|happening)| not (?:running|happening))(?: now| the menu)?$",
    )
)
_REFUSING = re.compile(r"(?i)\b(?:don['’]?t|do not|never|no need|if)\b")
_WHERE = r"to|in|into|under(?:neath)?|below|after|before|above|near|next to|on"
_SLIDE = re.compile(
    r"(?P<where>(?:\w+ ){0,3}?slide\b.*?)"
    rf"(?:(?:(?:headed|called|titled) )?(?P<quoted>{QUOTED})|(?:headed|called|titled) "
    r"(?P<bare>.+?)(?=:| saying| with)|:\s*(?P<first>[^\n:]+)(?=[\n:]))"
    r"(?:,? (?:saying|with|that says))?:?\s*(?P<body>.*)",
    re.IGNORECASE | re.DOTALL,
)
_PRICE = re.compile(r"(?<![\w.,:-])(?:\d+[.,]\d\d(?![\w.-]\w| ?[ap]m)|\d+(?:[.,]\d)?$)")
_BREAK = r"\n|(?<=[a-zé\d]{3}[.!]) "
_MOST_WORDS = 12  # of an item that is not in quotation marks, a list or after a colon


def is_of_the_look(words: str) -> bool:
    """Whether they name a part of the page that is not its words, such as a border."""
    parts = word_set("page_parts")
    return bool(set(re.findall(r"\w+", words.lower())) & parts)


def without_item(content: Content, said: str) -> Done | None:
    """The content without the item, line or section that a remark takes off."""
    found = next(filter(None, (pattern.search(said) for pattern in _REMOVALS)), None)
    if not found or _REFUSING.search(said) or is_of_the_look(found["name"]):
        return None
    if not (words := terms(re.sub(r"(?i).*\b(?:that says|saying) ", "", found["name"]))):
        return None
    blocks = list(content.blocks)
    headed = [n for n, b in enumerate(blocks) if words <= terms(plain(b.heading))]
    items = list(_named(content, words))
    is_section = bool(re.search(r"(?i)\b(?:section|slide|paragraph)\b", said))
    is_exact = any(words == terms(plain(blocks[n].heading)) for n in headed)
    if len(headed) == 1 and (is_section or is_exact or not items):
        heading = plain(blocks[headed[0]].heading)
        del blocks[headed[0] : _end_of(blocks, headed[0])]
        return Done(replace(content, blocks=tuple(blocks)), f"“{heading}” taken off")
    items = [each for each in items if terms(each[2]) == words] or items
    if len(items) > 1:
        raise Unclear(f"it could mean {' or '.join(f'“{name[:40]}”' for _, _, name in items[:4])}")
    if not items:
        return None
    at, item, name = items[0]
    start = plain(item.text).find(name)
    rest = trimmed(joined([cut(item.text, 0, start), cut(item.text, start + len(name) + 1)]))
    is_part = rest and name_of(item) == plain(item.text)
    stays = [replace(item, text=rest)] if is_part else []
    kept = tuple(i for own in blocks[at].items for i in (stays if own is item else [own]))
    is_needed = kept or (blocks[at].heading and _end_of(blocks, at) > at + 1)
    blocks[at : at + 1] = [replace(blocks[at], items=kept)] if is_needed else []
    return Done(replace(content, blocks=tuple(blocks)), f"“{name[:40]}” taken off")


def _named(content: Content, words: set[str]) -> Iterator[tuple[int, Item, str]]:
    """Each item, or line of one, that goes by these words, after its block's number."""
    for at, block in enumerate(content.blocks):
        for item in block.items:
            for name in re.split(_BREAK, name_of(item)):
                own = terms(name)
                # A word in the middle of a sentence does not name all of it.
                is_named = block.role in LISTS or len(words) * 3 >= len(own)
                if words <= own and is_named:
                    yield at, item, name


def _end_of(blocks: list[Block], at: int) -> int:
    """Where the section that starts at a block ends. The page's small print is in none."""
    for n, block in enumerate(blocks[at + 1 :], at + 1):
        is_next = block.heading and block.level <= blocks[at].level
        if (
            is_next
            or block.new_page
            or block.place != blocks[at].place
            or block.role in ("note", "contacts")
        ):
            return n
    return len(blocks)


def with_item(content: Content, said: str) -> Done | None:
    """The content with what follows "add": an item for a list, a line or a slide."""
    if found := _SLIDE.fullmatch(said):
        return _with_slide(content, found)
    words, spot = _parted(content, said)
    if not spot and (
        quoted := re.fullmatch(rf"({QUOTED}) (?:somewhere|too|as well|please)\D*", words)
    ):
        words = quoted[1]
    if not spot and (contact := _with_contact(content, words)):
        return contact
    is_quoted = bool(re.fullmatch(QUOTED, words))
    words = unquoted(words)
    is_priced = has_money(words) or bool(re.search(r" \d+[.,]\d\d\b(?! ?[ap]m)", words))
    is_worded = (
        is_quoted
        or is_priced
        or (words[:1].isupper() and not said.isupper())
        or words[:1].isdigit()
    )
    if not words or not (
        is_worded or (spot and not re.match(r"(?i)(?:an?|some|more|the|our) ", words))
    ):
        return None
    if not is_quoted and (
        is_of_the_look(words) or "%" in words or (meaning("resizing", words) and not is_priced)
    ):
        return None
    if not (is_quoted or is_priced or spot) and len(words.split()) > _MOST_WORDS:
        return None
    blocks = list(content.blocks)
    if spot is None:
        lists = [n for n, b in enumerate(blocks) if b.role in ("priced", "table")]
        if is_priced and len(lists) > 1:
            raise Unclear("it names none of the page's sections")
        timed = [n for n, b in enumerate(blocks) if b.role == "schedule" and words[:1].isdigit()]
        if len(own := lists if is_priced else timed) == 1:
            spot = own[0], len(blocks[own[0]].items)
        elif not is_quoted and re.search(rf"(?i) (?:{_WHERE}) the \w+$", words):
            raise Unclear("the place for it is not on the page")
    at, after = spot or (_last_of_body(blocks), -1)
    if spot and blocks[at].role in (*LISTS, "paragraph", "note"):
        block = blocks[at]
        each = (
            re.split(r"(?<=\d)(?:,| and|;) (?=[A-Z][^,\d]+\d)", words)
            if block.role == "priced"
            else [words]
        )
        new = [_like_peers(block, part, content.lang) for part in each]
        if block.role == "schedule" and (start := minutes_in(plain(new[0].label))) is not None:
            after = sum((minutes_in(plain(i.label)) or 0) <= start for i in block.items)
        blocks[at] = replace(block, items=(*block.items[:after], *new, *block.items[after:]))
    else:
        blocks.insert(at + 1, Block("paragraph", items=(Item(text=words),)))
    return Done(identified(replace(content, blocks=tuple(blocks))), f"“{words}” added")


def _with_contact(content: Content, words: str) -> Done | None:
    """ "Add our phone number 01632 960400" prints the number, among the page's contacts."""
    for kind, start, end in values_in(words):
        rest = other_words("resized_facts", words[:start] + words[end:])
        if kind in ("phone", "email", "link") and not terms(" ".join(rest)):
            blocks, item = list(content.blocks), Item(value=words[start:end], kind=kind)
            at = next((n for n, b in enumerate(blocks) if b.role == "contacts"), len(blocks))
            block = blocks[at] if at < len(blocks) else Block("contacts")
            blocks[at : at + 1] = [replace(block, items=(*block.items, item))]
            return Done(identified(replace(content, blocks=tuple(blocks))), f"“{item.value}” added")
    return None


def _last_of_body(blocks: list[Block]) -> int:
    body = (
        n
        for n, b in enumerate(blocks)
        if b.place == "body" and b.role not in ("contacts", "note", "qr")
    )
    return max(body, default=len(blocks) - 1)


def _parted(content: Content, said: str) -> tuple[str, tuple[int, int] | None]:
    """The words to add, and the block and place in it that the rest of the remark names."""
    masked = re.sub(QUOTED, lambda found: "x" * len(found[0]), said)
    for found in re.finditer(rf"(?i)(?:^| )({_WHERE}) (?=([^,:;]+))", masked):
        names = said[found.end() : found.end(2)].split()
        # Only at the start can the words to add follow with no mark between.
        for count in range(len(names), 0 if found.start() == 0 else len(names) - 1, -1):
            name = " ".join(names[:count])
            is_last_telling = bool(terms(names[count - 1])) or count == len(names)
            if is_last_telling and (spot := _spot(content, found[1].lower(), name)):
                parts = (said[: found.start()], said[found.end() + len(name) :])
                return ", ".join(filter(None, (part.strip(" ,:;-") for part in parts))), spot
    return said.strip(" :"), None


def _spot(content: Content, way: str, name: str) -> tuple[int, int] | None:
    blocks, words = list(content.blocks), terms(name)
    if found := re.fullmatch(r"(?i)(.+?) (after|before) (.+)", name):
        return _spot(content, found[2].lower(), found[3])
    stems = {word.removesuffix("er") for word in words}  # "starters" are under "To start"
    for at, block in enumerate(blocks):
        titles = [
            block.heading,
            *(i.text for i in block.items if block.role == "paragraph" and plain(i.text).isupper()),
        ]
        own = {word.removesuffix("er") for title in titles for word in terms(plain(title))}
        if stems and stems <= own:
            at = next((n for n in range(at, _end_of(blocks, at)) if blocks[n].role in LISTS), at)
            return at, len(blocks[at].items)
    if (
        len(
            items := list(_named(content, words))
            if words and way not in ("to", "in", "on", "into")
            else []
        )
        == 1
    ):
        at, item, _ = items[0]
        return at, blocks[at].items.index(item) + (way not in ("before", "above"))
    lists = [n for n, block in enumerate(blocks) if block.role in LISTS]
    if re.fullmatch(r"(?i)the (?:list|bullets|menu|table|programme)", name) and len(lists) == 1:
        return lists[0], len(blocks[lists[0]].items)
    kinds = meanings("resized_facts", name) if len(name.split()) <= 2 else []
    facts = (n for n, block in enumerate(blocks) if any(i.kind in kinds for i in block.items))
    return next(((at, 0) for at in facts), None)


def _like_peers(block: Block, words: str, lang: str) -> Item:
    """An item with its words in the fields that the block's other items use."""
    if block.role in ("table", "week"):
        return _row(block, words)
    if (
        any(plain(item.text) or plain(item.title) for item in block.items)
        and plain(name_of(block.items[0]))[:1].isupper()
    ):
        words = words[0].upper() + words[1:]
    if block.role in ("schedule", "timeline"):
        when = next((v for v in values_of(words, lang) if v.sort != "price"), None)
        if when is None:
            raise Unclear("it gives no time")
        rest = re.sub(r" (?:at|on)$", "", words[: when.start].strip()) + words[when.end :]
        title, _, text = rest.strip(" ,:-–").partition(" - ")
        return Item(label=words[when.start : when.end], title=title, text=text)
    if block.role not in ("priced", "plans"):
        is_titled = any(item.title for item in block.items[:1])
        field = "label" if block.role == "fields" else "title" if is_titled else "text"
        return replace(Item(), **{field: words})
    price, parts = _priced(words)
    peer = next((plain(item.value) for item in block.items if item.value), "")
    if (
        price
        and re.fullmatch(r"\D{0,3}[\d.,]+\D{0,3}", peer)
        and price[-1].isdigit()
        and peer[-1] not in "pc"
    ):
        price = re.sub(r"\d[\d.,]*", re.sub(r"^\D+", "", price), peer)
    is_run_in = any(", " in plain(item.title) for item in block.items) and not any(
        i.text for i in block.items
    )
    title, text = (", ".join(parts), "") if is_run_in else (parts[0], ", ".join(parts[1:]))
    return Item(title=title, text=text, value=price, kind="price" if price else "")


def _priced(words: str) -> tuple[str, list[str]]:
    """The price in some words, and the phrases around it."""
    spans = [(a, b) for sort, a, b in values_of(words, "en") if sort == "price"]
    start, end = (spans or [found.span() for found in _PRICE.finditer(words)] or [(0, 0)])[0]
    around = (re.sub(r" (?:at|for|@)$", "", words[:start].strip()), words[end:])
    parts = (
        part.strip(" ,:-–")
        for side in around
        for part in re.findall(rf"(?:{QUOTED}|\([^)]*\)|[^,])+", side)
    )
    return words[start:end], [unquoted(part) for part in parts if part] or [""]


def _row(block: Block, words: str) -> Item:
    """A row, if there is a cell for each column or a name and a price for theirs."""
    width = max(len(block.header), *(len(item.cells) for item in block.items), 0)
    cells = re.split(r", | (?=[$£€]\d)", words)
    if len(cells) == width:
        return Item(cells=tuple(cells))
    price, _ = _priced(words)
    money = {n for i in block.items for n, c in enumerate(i.cells) if kind_of(plain(c)) == "price"}
    if not price or len(money) != 1 or not (at := money.pop()):
        raise Unclear(f"a row needs {width} cells, with commas between them")
    before, after = (side.strip(" ,") for side in words.split(price, 1))
    name, _, text = before.partition(", ") if at > 1 else (before, "", "")
    cells = [name, *[""] * (width - 1)]
    cells[at] = price
    if at + 1 < width:
        heading = "".join(map(plain, block.header[at + 1 : at + 2]))
        cells[at + 1] = re.sub(rf"(?i)^{re.escape(heading)}:? ", "", after)
    else:
        text = ", ".join(filter(None, (text, after)))
    cells[at > 1] = text if at > 1 else ", ".join(filter(None, (name, text)))
    return Item(cells=tuple(cells))


def _with_slide(content: Content, found: re.Match[str]) -> Done:
    blocks, where = list(content.blocks), found["where"]
    starts = [n for n, block in enumerate(blocks) if block.new_page]
    at = len(blocks)
    if placed := re.search(r"(?i)\b(before|after) (.+)", where):
        number, words = re.search(r"\d+", placed[2]), terms(placed[2])
        named = [n for n in starts if words and words <= terms(plain(blocks[n].heading))]
        if re.search(r"(?i)\b(?:last|end|final)\b", placed[2]):
            named = starts[-1:]
        elif number:  # the cover is the first
            named = starts[max(int(number[0]) - 2, 0) :][: int(number[0]) > 1]
        if len(named) != 1:
            raise Unclear("the slide that it goes beside is not in the deck")
        later = (n for n in starts if n > named[0])
        at = named[0] if placed[1].lower() == "before" else next(later, len(blocks))
    heading = unquoted((found["quoted"] or found["bare"] or found["first"]).strip())
    lines = [line.strip(" -*•") for line in re.split(r"[;\n]", found["body"]) if line.strip()]
    items = tuple(Item(text=unquoted(line)) for line in lines)
    slide = Block(
        "list" if len(items) > 1 else "paragraph", heading=heading, items=items, new_page=True
    )
    blocks.insert(at, slide)
    pages = content.wishes.pages and content.wishes.pages + 1
    content = replace(content, blocks=tuple(blocks), wishes=replace(content.wishes, pages=pages))
    return Done(identified(content), f"a slide “{heading}”")
