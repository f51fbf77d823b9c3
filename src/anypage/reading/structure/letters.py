"""A letter, known by its greeting, its sentences and the name that ends it."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby, takewhile

from msgspec.structs import replace

from anypage.core.content import Block, Content, Item, Text, plain
from anypage.core.runs import joined, normal, runs_in, split, unbolded
from anypage.reading.structure.lines import (
    BLANK,
    CONTACT_KINDS,
    MAX_LABEL_CHARS,
    MAX_VALUE_CHARS,
    item_as,
)
from anypage.reading.structure.pieces import BOX, GAP, Line, Piece, lines_of, rejoined
from anypage.reading.structure.sections import blocks_of
from anypage.reading.values import kind_of, values_in
from anypage.reading.words import fold, word_set

#: Sender, date, reference, recipient and subject.
_MAX_OPENING_LINES = 24
#: A name, a position and a firm, with a line or two to reach them by.
_MAX_SIGNATURE_LINES = 5
_MAX_CLOSING_WORDS = 7
_SENTENCE_END = re.compile(r"[.!?。！？][\"”’»)]?$")
_SUBJECT = re.compile(r"(?:re|subject|betreff|objet|asunto|assunto|oggetto)\s?:", re.IGNORECASE)
_POSTSCRIPT = re.compile(r"(?:P\.? ?)+S\b|(?i:enc(?:l\w*|s)?|cc)\b")


def letter_of(pieces: Sequence[Piece], known: Content) -> Content | None:
    """The letter that pieces make, in their order, if they make one.

    Unless it is known to be a letter, only a plain greeting lets it have headings.
    """
    lines = lines_of(pieces)
    opening = range(min(len(lines) - 1, _MAX_OPENING_LINES))
    start = next((n for n in opening if is_greeting(lines[n].words)), None)
    if start is None and not any(piece.tag == "heading" for piece in pieces):
        start = next((n for n in opening if _greets(lines[n], lines[n + 1])), None)
    if start is None or not all(map(_is_address, lines[:start])):
        return None
    end = _closing(lines, start)
    if end is None or not any(_has_sentence(line.words) for line in lines[start:end]):
        return None
    marks = list(takewhile(_is_signed, lines[end + 1 :]))
    named = list(_signer(lines[end + 1 + len(marks) :]))
    # A greeting alone may open a newsletter's first article.
    has_sections = sum(line.piece.tag == "heading" for line in lines[end:]) > 0
    if not known.category and (has_sections or not named):
        return None
    name, *position = [line.text for line in named] or [""]
    signed = Block("signatures", items=(Item(title=unbolded(name), text=joined(position, "\n")),))
    pictures = [line.piece for line in lines[:start] if line.piece.tag == "picture"]
    above = rejoined(line for line in lines[:start] if line.text and line.piece.tag != "picture")
    head = _head(above, known)
    greeting, *body = (_bold(n) if n.piece.tag == "heading" else n for n in lines[start:end])
    first, closing = replace(body[0], runs_on=False), replace(lines[end], runs_on=False)
    if not head.title and _is_subject(first, body[1:]):
        first, body[1] = _bold(first), replace(body[1], runs_on=False)
    marks = [line for line in marks if line.piece.tag == "picture"]
    blocks = (
        *head.blocks,
        *_body([*pictures, *rejoined([greeting, first, *body[1:], closing, *marks])]),
        *([signed] if named else []),
        *_body(rejoined(list(dropwhile(_is_signed, lines[end + 1 :]))[len(named) :])),
    )
    return replace(head, category=known.category or "business letter", blocks=blocks)


def _has_sentence(words: str) -> bool:
    return bool(_SENTENCE_END.search(words) or re.search(r"[a-z]{4}\. [A-Z]", words))


def _bold(line: Line) -> Line:
    return Line(Piece("paragraph", normal(replace(run, bold=True) for run in runs_in(line.text))))


def is_greeting(words: str) -> bool:
    """Whether a short line opens with a greeting, with or without a comma after it."""
    opens = any(re.match(rf"{word}\b", fold(words)) for word in word_set("greetings"))
    return opens and len(words) <= MAX_VALUE_CHARS and not words.endswith(("!", "?"))


def _greets(line: Line, after: Line) -> bool:
    words = line.words
    is_call = words.endswith((",", ":", "，", "：")) and not any(map(str.isdigit, words))
    # The lines of an address may end in commas too.
    is_alone = not after.runs_on or bool(_SENTENCE_END.search(after.words))
    return is_call and is_alone and not line.runs_on and len(words) <= MAX_VALUE_CHARS


def _is_address(line: Line) -> bool:
    is_line = line.piece.tag in ("paragraph", "heading", "subtitle", "picture", "rule")
    return is_line and len(plain(line.text)) <= 2 * MAX_VALUE_CHARS


def _closing(lines: list[Line], start: int) -> int | None:
    """Where "Yours sincerely" stands: by its words, its comma, or the name that ends the text."""
    short = [
        n
        for n in range(start + 2, len(lines))
        if 0 < len(lines[n].words.split()) <= _MAX_CLOSING_WORDS
        and not re.search(r"\d|:", lines[n].words)
    ]
    for n in reversed(short):
        is_set_off = lines[n].words.endswith(",") or _SENTENCE_END.search(lines[n - 1].words)
        is_under_list = not lines[n - 1].words
        is_usual = word_set("closings") & set(re.findall(r"\w+", fold(lines[n].words)))
        if is_usual and (is_set_off or is_under_list) and not lines[n].words.endswith("."):
            return n
    stop = next((n for n, line in enumerate(lines) if _POSTSCRIPT.match(line.words)), len(lines))
    ending = list(takewhile(lambda n: _is_name(lines[n]), range(stop - 1, start + 1, -1)))
    is_signed = 2 <= len(ending) <= _MAX_SIGNATURE_LINES + 1 and ending[-1] in short
    # Any label may end in a colon, so such a greeting needs a closing that is plainly one.
    if is_signed and (lines[ending[-1]].words[-1] == "," or lines[start].words[-1] != ":"):
        return ending[-1]
    commas = [n for n in short if lines[n].words.endswith((",", "，")) and not lines[n].runs_on]
    return commas[-1] if commas and is_greeting(lines[start].words) else None


def _is_signed(line: Line) -> bool:
    """Whether a line is a signature's picture, or the rule that is drawn for one."""
    return line.piece.tag in ("picture", "rule") or bool(BLANK.fullmatch(line.words))


def _is_name(line: Line) -> bool:
    is_sentence = _SENTENCE_END.search(line.words) and line.words.split()[-1].islower()
    is_short = 0 < len(line.words) <= MAX_VALUE_CHARS and not _POSTSCRIPT.match(line.words)
    return is_short and not is_sentence


def _signer(lines: list[Line]) -> Iterator[Line]:
    """The name and the lines under it. If those are one paragraph, the next is something else."""
    for number, line in enumerate(takewhile(_is_name, lines[:_MAX_SIGNATURE_LINES])):
        if number > 1 and lines[1].runs_on and not line.runs_on:
            return
        yield line


def _is_subject(line: Line, rest: list[Line]) -> bool:
    is_phrase = 0 < len(line.words) <= 2 * MAX_VALUE_CHARS and line.words[-1] not in ",:;"
    below = rest[0].words if rest else ""
    is_ended = len(line.words) <= MAX_LABEL_CHARS and below[:1].isupper() and _has_sentence(below)
    is_alone = bool(below) and (not rest[0].runs_on or is_ended)
    return is_phrase and is_alone and not _SENTENCE_END.search(line.words)


def _head(pieces: Sequence[Piece], known: Content) -> Content:
    """What stands above the greeting: a sender's address, then others, then a subject in bold."""
    texts: list[Text] = [piece.text for piece in pieces]
    blocks: list[Block] = []
    is_set_apart = [
        piece.tag == "heading" or unbolded(piece.text) != piece.text for piece in pieces
    ]
    is_letterhead = len(texts) > 1 and is_set_apart[0] and not known.brand
    if texts and not known.title and (is_set_apart[-1] or _SUBJECT.match(plain(texts[-1]))):
        known = replace(known, title=unbolded(texts.pop()))
    if is_letterhead and "\n" not in plain(texts[0]):
        known = replace(known, brand=unbolded(texts.pop(0)))
        if any(kind in CONTACT_KINDS for kind, *_ in values_in(plain(joined(texts[:1])))):
            lines = split(texts.pop(0), rf"\n|{GAP}|\s[|·•]\s")
            blocks.append(Block("contacts", items=tuple(item_as("contacts", t) for t in lines)))
    addresses = [text for text in texts if "\n" in plain(text)]
    if len(addresses) > 1 and addresses[0] is texts[0] and not known.brand:
        name, *reach = split(texts[0], "\n")
        if not any(map(str.isdigit, plain(name))):
            known, texts = replace(known, brand=unbolded(name)), texts[1:]
            blocks.append(Block("contacts", items=tuple(item_as("contacts", t) for t in reach)))
    # A date stands apart; the other lines run on, as an address does.
    facts: list[Item] = []
    for text in (part for whole in texts for part in _around_date(whole)):
        if kind_of(plain(text)) == "date":
            facts.append(Item(value=text, kind="date"))
        elif facts and not facts[-1].kind and "\n" not in plain(text):
            facts[-1] = Item(value=joined([facts[-1].value, text], "\n"))
        else:
            facts.append(Item(value=text))
    blocks += [Block("facts", items=tuple(facts))] if facts else []
    return replace(known, blocks=tuple(blocks))


def _around_date(text: Text) -> list[Text]:
    """An address, and apart from it the date that was typed as one of its lines."""
    runs = groupby(split(text, "\n"), lambda line: kind_of(plain(line)) == "date")
    return [joined(run, "\n") for _, run in runs]


def _body(pieces: Sequence[Piece]) -> list[Block]:
    """A letter's paragraphs stay as they are typed, whatever values they hold."""
    # Unlike a paragraph, a subtitle's lines are never read as records.
    whole = (
        replace(p, tag="subtitle") if p.tag == "paragraph" and not _is_laid_out(p) else p
        for p in pieces
        if p.tag != "break"
    )
    return blocks_of(whole, "report")


def _is_laid_out(piece: Piece) -> bool:
    """Whether a paragraph is lines of tabbed values, or part of a slip to fill in and return."""
    words = plain(piece.text)
    is_tabbed = "\n" in words and all(GAP in line for line in words.split("\n"))
    return is_tabbed or bool(BLANK.search(words) or BOX.search(words))
