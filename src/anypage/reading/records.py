"""From the tagger's spans to pieces: the stretches of text that will be printed.

The tagger is sometimes wrong about where a span ends, so spans are mended here. Mending never
drops a word of the user's text.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from anypage.core.content import Block
from anypage.dialect.placeholders import FIELD
from anypage.reading.tagger.labels import PRINTED, Span
from anypage.reading.values import has_money, values_in
from anypage.reading.words import fold, word_set

HEAD = ("title", "sub", "kicker", "brand")
VALUES = ("date", "time", "place", "price", "was", "value", "contact")

#: The end of a sentence or line. A point before a digit or letter belongs to a number or address.
STOP = re.compile(r"[.!?](?!\w)|[\n。！？।؟]")
#: The dots that lead from a dish to its price.
LEADER = re.compile(r"(?:[.·] ?){4,}|…{2,}")
LONGEST_HEADLINE = 70  # characters
_BRACKETS = dict(zip("(（“«「[", ")）”»」]", strict=True))
_ASIDE = re.compile(r"\([^()\n]*\)|（[^（）\n]*）")
_LONGEST_BRIDGE = 3  # unmarked words that may stay between two parts of one phrase
_LOOK_BACK = 24  # characters before a span in which its qualifier may stand
_MARKS = re.compile(r"[!！]+|[?？؟]+")
_NEXT_WORDS = re.compile(r" ?([+/]) ?[^\W\d]+| ([^\W\d][\w/]*)( [^\W\d]+)?")


class Piece(Struct, frozen=True):
    """Words that will be printed. `gap` is the unmarked text between them and the piece before."""

    role: str
    text: str
    start: int
    end: int
    gap: str = ""
    joined: bool = False
    confidence: float = 1.0
    alone: bool = False  # a loose element, which must not share a text with another
    block: Block | None = None  # for the role "block": words that are already grouped


class Record(Struct, frozen=True):
    """Pieces that say one thing, such as a dish and its price, and the records under it."""

    pieces: tuple[Piece, ...]
    points: "list[Record]" = []

    @property
    def role(self) -> str:
        """The role that it opens with."""
        return self.pieces[0].role

    @property
    def gap(self) -> str:
        """The unmarked text before it."""
        return self.pieces[0].gap

    def of(self, *roles: str) -> list[Piece]:
        """Its pieces that have one of these roles."""
        return [piece for piece in self.pieces if piece.role in roles]

    def but(self, *roles: str) -> list[Piece]:
        """Its pieces that have none of these roles."""
        return [piece for piece in self.pieces if piece.role not in roles]

    def words(self, *roles: str) -> str:
        """The words of the pieces with these roles, or of all."""
        return phrase(self.of(*roles) if roles else self.pieces)


def block_piece(block: Block, start: int, end: int) -> Piece:
    """A block that stands for a stretch of the text."""
    return Piece("block", "", start, end, "\n", block=block)


def phrase(pieces: Sequence[Piece]) -> str:
    """Pieces as one text. Neighbours keep the few words that the user put between them."""
    text = pieces[0].text if pieces else ""
    for before, piece in pairwise(pieces):
        is_next = piece.start - len(piece.gap) == before.end
        if "\n" in piece.gap:
            text += "\n" + piece.text
        elif is_next and piece.gap.strip() == "(":
            text += f"{piece.gap}{piece.text})"
        elif is_next and bridges(piece.gap) and not re.search(r"[\"“”()\t]", piece.gap):
            text += piece.gap + piece.text
        else:
            text += ", " + piece.text
    return text


def bridges(gap: str) -> bool:
    """Whether the pieces on either side of `gap` may be one phrase."""
    words = re.findall(r"[\u3040-\u9fff]{1,2}|\w+", gap)
    return len(words) <= _LONGEST_BRIDGE and not STOP.search(gap) and not re.search(r"\d", gap)


def pieces_of(text: str, spans: Sequence[Span]) -> list[Piece]:
    """The printed spans as pieces, each made whole."""
    whole = [match.span() for match in FIELD.finditer(text)]
    whole = sorted(whole + [(a, b) for kind, a, b in values_in(text) if kind != "date"])
    asides = [match.span() for match in _ASIDE.finditer(text)]
    mended: list[Span] = []
    for span in spans:
        if span.role in PRINTED:
            span = _paired(_snapped(text, span, whole), asides)
        if mended and span.start < mended[-1].end:  # two spans shared one word or value
            if span.role not in PRINTED:
                continue
            last = mended.pop()
            span = replace(last, end=max(span.end, last.end)) if last.role in PRINTED else span
        mended.append(span)
    pieces: list[Piece] = []
    free = 0  # where the text that no span has taken starts
    for n, span in enumerate(mended):
        start, end = span.start, span.end
        if span.role in PRINTED:
            is_tied = (
                bool(pieces) and pieces[-1].role in HEAD and not STOP.search(text, free, start)
            )
            limit = mended[n + 1].start if n + 1 < len(mended) else len(text)
            start, end = _widened(text, span, free, limit, is_tied)
            gap = text[pieces[-1].end if pieces else 0 : start]
            gap = LEADER.sub(lambda dots: " " * len(dots[0]), gap)  # they end no sentence
            words = re.sub(r"\s*\n\s*", " ", text[start:end])  # of a line that was wrapped
            piece = Piece(span.role, words, start, end, gap, span.joined, span.confidence)
            if pieces and free == pieces[-1].end and _continues(pieces[-1], piece):
                role = "title" if span.role == "title" else pieces[-1].role
                pieces[-1] = replace(
                    pieces[-1], role=role, text=pieces[-1].text + gap + words, end=end
                )
            else:
                pieces.append(piece)
        free = end
    return pieces


def _snapped(text: str, span: Span, whole: list[tuple[int, int]]) -> Span:
    """The span grown to the edges of any word, {{field}} or value that it cuts."""
    start, end = span.start, span.end
    while 0 < start < len(text) and _one_word(text[start - 1], text[start]):
        start -= 1
    while 0 < end < len(text) and _one_word(text[end - 1], text[end]):
        end += 1
    for edge in (start, end):
        at = bisect_left(whole, (edge, 0)) - 1
        if at >= 0 and edge < whole[at][1]:
            start, end = min(start, whole[at][0]), max(end, whole[at][1])
    return replace(span, start=start, end=end)


def _paired(span: Span, asides: list[tuple[int, int]]) -> Span:
    """The span with both brackets of a pair or neither: one at its edge goes, one inside grows."""
    start, end = span.start, span.end
    for edge in (start, end):
        at = bisect_left(asides, (edge, 0)) - 1
        if at < 0 or edge >= asides[at][1]:
            continue
        left, right = asides[at]
        if start <= left and end < right:
            is_edge = start == left and end < right - 1
            start, end = (start + 1, end) if is_edge else (start, right)
        elif left < start and right <= end:
            is_edge = end == right and left + 1 < start
            start, end = (start, end - 1) if is_edge else (left, end)
    return replace(span, start=start, end=end) if start < end else span


def _one_word(left: str, right: str) -> bool:
    pair = left + right
    return pair.isdigit() or (pair.isalpha() and max(pair) < "\u0600")


def _widened(text: str, span: Span, free: int, limit: int, is_tied: bool) -> tuple[int, int]:
    """The span with the unmarked words and signs beside it that its meaning needs."""
    start, end = span.start, span.end
    lead = text[max(free, start - _LOOK_BACK) : start]
    wanted = word_set("negations") if span.role not in (*HEAD, "heading", "field") else frozenset()
    if span.role in ("date", "time", "price") or (span.role == "value" and text[start].isdigit()):
        wanted |= word_set("qualifiers")
    if is_tied and (span.role == "sub" or (span.role == "text" and lead.count(" ") == 2)):
        wanted |= word_set("linking")
    if span.role == "place":
        wanted |= word_set("beside")
    if span.role == "price" and re.search(r"[\W\d]\.$", text[start:end]):
        end -= 1  # the sentence's stop
    for word in re.finditer(r"(?<![\w'’])\w", lead):
        # "6, no 7" and "Friday, no Saturday" are corrections.
        corrects = span.role in VALUES and fold(lead[word.start() :]).strip() in (
            "no",
            "não",
            "non",
        )
        if fold(lead[word.start() :]).strip(" ") in wanted and not corrects:
            start -= len(lead) - word.start()
            break
    more = _NEXT_WORDS.match(text, end, limit) if span.role == "price" else None
    if more and (more[1] or fold(more[2]) in word_set("per")):
        end = more.end()
    elif more and fold(more[2]) in word_set("each"):
        end = more.end(2)
    for opening, closing in _BRACKETS.items():
        excess = text.count(opening, start, end) - text.count(closing, start, end)
        if excess > 0 and text.startswith(closing, end, limit):
            end += 1
        elif excess < 0 and text.endswith(opening, free, start):
            start -= 1
    # A mark that ends the user's sentence is the span's too, where that reads as a sentence.
    mark = _MARKS.match(text, end, limit)
    if mark and text.endswith(("¿", "¡"), free, start):
        start, end = start - 1, mark.end()
    elif mark and span.role in (("title", "text") if mark[0][0] in "!！" else ("item", "field")):
        end = mark.end()
    return start, end


def _continues(before: Piece, piece: Piece) -> bool:
    """Whether `piece` is the rest of the phrase that `before` starts."""
    if not bridges(piece.gap) or re.search(r"[\t|]", piece.gap):
        return False
    if before.role == piece.role == "price" and fold(piece.text) in word_set("each"):
        return True
    if before.role == "price" and (piece.gap + piece.text).lstrip().startswith("+"):
        return piece.role != "contact" and (piece.role != "price" or not has_money(piece.text))
    if piece.role == "title" and before.role in ("text", "kicker") and piece.text[0].islower():
        is_short = piece.end - before.start <= LONGEST_HEADLINE  # "the hall will be" "closed"
        return is_short and " " not in piece.text and not re.search(r"[^\w ]", piece.gap)
    if before.role != piece.role:  # "from all of us at" and a name
        is_open = before.role == "text" and fold(before.text).rpartition(" ")[2] in word_set(
            "dangling"
        )
        return is_open and piece.role == "brand" and piece.gap == " "
    if piece.role in ("offer", "text", "field") and piece.gap in (" + ", " & "):
        return True
    is_address = piece.role == "place" and piece.gap == ", "
    if piece.role == "title" or is_address or (piece.role == "date" and not piece.gap):
        return True
    if piece.role == "date" and piece.gap == " " and piece.text.isalpha() and piece.text.islower():
        return fold(piece.text) in word_set("untimed")  # "Friday" "afternoon"
    if piece.role in ("date", "time", "price"):  # the two ends of a range
        is_range = piece.gap.strip() in ("-", "–", "~", "to") and piece.role != "price"
        return is_range or (piece.joined and piece.role != "price" and "," not in piece.gap)
    if piece.role in ("desc", "heading"):
        return piece.gap == " " and (piece.joined or piece.role == "heading")
    return piece.joined and piece.role in (*HEAD, "place", "text", "note")


def is_bulleted(record: Record) -> bool:
    """Whether the user typed a bullet before it."""
    return bool(re.search(r"\n[ \t]*[-•*–·▪◦‣●・][ \t]*$", record.gap))


def is_count(piece: Piece, number: int) -> bool:
    """Whether it is a loose element that holds only this number: "2", "02" or "2."."""
    return piece.alone and piece.text.strip().lstrip("0").rstrip(".)") == str(number)


def number_of(record: Record) -> str:
    """The number that the user typed before it, as in "2." or "2)"."""
    found = re.search(r"(?<![\w.,:])(\d\d?)[.)、）][ \t]*$", record.gap[-_LOOK_BACK:])
    return found[1] if found else ""
