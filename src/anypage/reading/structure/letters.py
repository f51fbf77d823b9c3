"""A letter, known by its greeting, its sentences and the name that ends it."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from anypage.core.content import Block, Content, Item, Text, plain
from anypage.core.runs import joined, split, unbolded
from anypage.reading.structure.bodies import body_blocks
from anypage.reading.structure.lines import MAX_VALUE_CHARS, item_as
from anypage.reading.structure.pieces import Piece
from anypage.reading.values import kind_of

#: Sender, date, reference, recipient and subject, even if each line is a paragraph, as in Word.
_MAX_OPENING_PIECES = 14
#: A closing, a name, a position and a firm, with a line or two to reach them by.
_MAX_ENDING_LINES = 6
_SENTENCE_END = re.compile(r"[.!?。！？][\"”’»)]?$")
_POSTSCRIPT = re.compile(r"(?:P\.? ?)+S\b|(?i:encl?|cc)[.:]")


def letter_of(pieces: Sequence[Piece], known: Content) -> Content | None:
    """The letter that pieces without headings make, in their order, if they make one."""
    if any(piece.tag == "heading" for piece in pieces):
        return None
    opening = pieces[:_MAX_OPENING_PIECES]
    start = next((n for n, piece in enumerate(opening) if _greets(piece)), None)
    if start is None or not all(map(_is_address, pieces[:start])):
        return None
    stop = next(
        (n for n, p in enumerate(pieces) if n > start and _POSTSCRIPT.match(plain(p.text))),
        len(pieces),
    )
    end = stop
    while end > start + 1 and _is_ending(pieces[end - 1]):
        end -= 1
    ending = [line for piece in pieces[end:stop] for line in split(piece.text, "\n")]
    has_sentences = any(_SENTENCE_END.search(plain(piece.text)) for piece in pieces[start:end])
    if not has_sentences or not 2 <= len(ending) <= _MAX_ENDING_LINES:
        return None
    closing, name, *position = ending
    if any(map(str.isdigit, plain(closing) + plain(name))):
        return None
    # Any label may end in a colon, so such a greeting needs a closing that is plainly one.
    if plain(pieces[start].text).partition("\n")[0].endswith(":") and plain(closing)[-1] != ",":
        return None
    signature = Item(title=unbolded(name), text=joined(position, "\n"))
    head = _head(pieces[:start], known)
    blocks = (
        *head.blocks,
        *_body([*pieces[start:end], Piece("paragraph", closing)]),
        Block("signatures", items=(signature,)),
        *_body(pieces[stop:]),
    )
    return replace(head, category=known.category or "business letter", blocks=blocks)


def _greets(piece: Piece) -> bool:
    first, *more = plain(piece.text).split("\n")
    is_call = first.endswith((",", ":", "，", "：")) and not any(map(str.isdigit, first))
    # The lines of an address may end in commas too.
    is_alone = not more or bool(_SENTENCE_END.search(more[-1]))
    return piece.tag == "paragraph" and is_call and is_alone and len(first) <= MAX_VALUE_CHARS


def _is_address(piece: Piece) -> bool:
    lines = plain(piece.text).split("\n")
    return piece.tag == "paragraph" and all(len(line) <= 2 * MAX_VALUE_CHARS for line in lines)


def _is_ending(piece: Piece) -> bool:
    words = plain(piece.text)
    is_short = all(len(line) <= MAX_VALUE_CHARS for line in words.split("\n"))
    return piece.tag == "paragraph" and is_short and not _SENTENCE_END.search(words)


def _head(pieces: Sequence[Piece], known: Content) -> Content:
    """What stands above the greeting: a sender's address, then others, then a subject in bold."""
    texts: list[Text] = [piece.text for piece in pieces]
    blocks: list[Block] = []
    if texts and not known.title and unbolded(texts[-1]) != texts[-1]:
        known = replace(known, title=unbolded(texts.pop()))
    addresses = [text for text in texts if "\n" in plain(text)]
    if len(addresses) > 1 and addresses[0] is texts[0] and not known.brand:
        name, *reach = split(texts[0], "\n")
        if not any(map(str.isdigit, plain(name))):
            known, texts = replace(known, brand=unbolded(name)), texts[1:]
            blocks.append(Block("contacts", items=tuple(item_as("contacts", t) for t in reach)))
    # A date stands apart; the other lines run on, as an address does.
    facts: list[Item] = []
    for text in texts:
        if kind_of(plain(text)) == "date":
            facts.append(Item(value=text, kind="date"))
        elif facts and not facts[-1].kind and "\n" not in plain(text):
            facts[-1] = Item(value=joined([facts[-1].value, text], "\n"))
        else:
            facts.append(Item(value=text))
    blocks += [Block("facts", items=tuple(facts))] if facts else []
    return replace(known, blocks=tuple(blocks))


def _body(pieces: Sequence[Piece]) -> list[Block]:
    """A letter's paragraphs stay as they are typed, whatever values they hold."""
    # Unlike a paragraph, a subtitle's lines are never read as records.
    whole = [replace(p, tag="subtitle") if p.tag == "paragraph" else p for p in pieces]
    return body_blocks([piece for piece in whole if piece.tag not in ("rule", "break")], "report")
