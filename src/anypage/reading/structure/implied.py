"""Structure that is typed by hand and not marked: captions, and lines that act as headings."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace

from anypage.core.content import plain
from anypage.core.runs import cut, runs_in, trimmed, unbolded
from anypage.reading.structure.lines import (
    EDGES,
    MAX_LABEL_WORDS,
    MAX_VALUE_CHARS,
    bold_lead,
    is_bare_price,
    record_of,
    without_period,
)
from anypage.reading.structure.peers import Peers, names_course
from anypage.reading.structure.pieces import Line, Piece, lines_of, rejoined
from anypage.reading.structure.resumes import is_resume_heading
from anypage.reading.values import values_in
from anypage.reading.words import fold, word_set

#: A caption that says it is one.
NUMBERED_CAPTION = re.compile(
    r"(?:fig\w*|tab\w*|chart|photo|foto|plate|exhibit|abb\w*|рис\w*|табл\w*|図|图|表)\.? ?"
    r"\d+(?:[.-]\d+)*\s*[:：.–—-]\s*\S",
    re.IGNORECASE,
)
#: Pandoc's mark for a table's caption, which is not printed.
_PANDOC = re.compile(r"(?:[Tt]able)?:\s+")
#: A description and a price.
_MAX_DISH_LINES = 3
_NOTHING = Piece("rule")


def with_captions(pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces with each caption given to its picture, or as small print beside its table."""
    kept: list[Piece] = []
    for piece, after in pairwise([*pieces, _NOTHING]):
        before = kept[-1] if kept else _NOTHING
        words, beside = plain(piece.text), {before.tag, after.tag}
        if piece.tag == "paragraph" and "table" in beside and (mark := _PANDOC.match(words)):
            piece = Piece("small", cut(piece.text, mark.end()))
        elif piece.tag == "caption" or (
            piece.tag == "paragraph"
            and beside & {"table", "picture"}
            and NUMBERED_CAPTION.match(words)
        ):
            if before.tag == "picture" and not before.text and after.tag != "table":
                piece = replace(kept.pop(), text=piece.text)
            else:
                piece = Piece("small", piece.text)
        kept.append(piece)
    return kept


def is_logo(picture: Piece) -> bool:
    """Whether a picture's file name or alt text says that it is the logo."""
    name = "" if picture.image.startswith("data:") else picture.image.rpartition("/")[2]
    return bool(re.search(r"(?<![a-z])logo(?![a-z])", f"{name} {picture.alt}".lower()))


def with_bold_headings(pieces: Sequence[Piece], form: str = "") -> list[Piece]:
    """The pieces with each short line in bold or capitals that leads some text as a heading.

    If most lines of one look lead a section, the others do too. Such a heading is a peer of the one
    before it, unless they begin right under that one.
    """
    lines = lines_of(pieces)
    is_styled = any(piece.tag == "heading" and piece.level > 1 for piece in pieces)
    looks = {n: look for n, line in enumerate(lines) if n and (look := _look(line))}
    if form == "menu":
        looks = {n: look for n, look in looks.items() if not Peers(form).record(lines[n].text)}
        looks |= {n: "bold" for n, line in enumerate(lines) if n and _prices_course(line)}
    if 1 in looks and [n for n in looks if _has_date(lines[n])] == [1]:
        del looks[1]  # it says when, under the title
    ends = [n for n, line in enumerate(lines) if n in looks or line.piece.tag == "heading"]
    bodies = {n: lines[n + 1 : end] for n, end in pairwise([*ends, len(lines)]) if n in looks}
    leaders = {n for n, body in bodies.items() if _is_section(body, is_styled)}
    if form == "menu":
        leaders |= {n for n, body in bodies.items() if body and _heads_dishes(lines[n], body)}
    headings = set[int]()
    for look in set(looks.values()):
        alike = {n for n in looks if looks[n] == look}
        if "bold" in look or len(alike & leaders) > 1:
            headings |= alike & leaders
        if 2 * len(alike & leaders) >= len(alike) > 1 and alike & headings:
            headings |= {n for n in alike if bodies[n] and not _is_record(bodies[n])}
    # Above a dish's or a job's bold name, only a section's can stand.
    headings |= {n for n in looks if n + 1 in looks and _is_record(bodies[n + 1])}
    headings |= {n for n in looks if bodies[n] and is_resume_heading(lines[n].words)}
    headings |= {
        n for n in looks if "capitals" in looks[n] and n + 1 in headings and looks[n + 1] == "bold"
    }
    level = max(2, pieces[0].level) if pieces else 2
    # Under headings in capitals, those in bold alone are one step down.
    are_capitals = ["capitals" in looks[n] for n in sorted(headings)]
    has_ranks = sum(are_capitals) > 1 and are_capitals[0]
    for number, line in enumerate(lines):
        if number in headings:
            above = lines[number - 1].piece
            is_under = above.tag == "heading" and above.level > 1 and number - 1 not in headings
            level += is_under
            is_lesser = has_ranks and "capitals" not in looks[number]
            lines[number] = Line(
                Piece("heading", trimmed(line.text, ": "), level=level + is_lesser)
            )
        elif line.piece.tag == "heading" and number:
            level = line.piece.level or 2
    return rejoined(lines)


def _look(line: Line) -> str:
    """How a label stands out, if it does."""
    letters = re.sub(r"\(.*\)|[\W\d]", "", line.words)
    is_bold, is_capitals = _is_bold(line.piece), letters.isupper() and len(letters) > len("OFF")
    if not (is_bold or is_capitals) or not is_label(line.piece):
        return ""
    return ("bold" if is_bold else "") + ("capitals" if is_capitals else "")


def _has_date(line: Line) -> bool:
    return any(kind == "date" for kind, *_ in values_in(line.words))


def _prices_course(line: Line) -> bool:
    """Whether a line gives one price for a whole course: "**Puddings** all £8"."""
    lead = bold_lead(line.text)
    rest = fold(line.words[lead:]).strip(f"{EDGES}()").split()
    is_for_all = word_set("all").intersection(rest) and len(rest) <= MAX_LABEL_WORDS
    return bool(line.words and lead and is_for_all) and names_course(line.words[:lead])


def _heads_dishes(line: Line, body: Sequence[Line]) -> bool:
    """Whether a line names a course, or stands above several dishes."""
    records = (Peers("menu").record(own.text) for own in body if own.words)
    dishes = sum(len(record.items) for record in records if record and record.role == "priced")
    is_its_price = is_bare_price(body[0].text) or body[0].words[:1].islower()
    return dishes > 1 or (names_course(line.text) and not is_its_price)


def _roles(body: Sequence[Line]) -> list[str]:
    records = (record_of(line.text) for line in body if line.words)
    return [record.role for record in records if record]


def _is_record(body: Sequence[Line]) -> bool:
    """Whether the lines under a name make it one dish or one job."""
    is_dish = _roles(body) == ["priced"] and len(body) <= _MAX_DISH_LINES
    return is_dish or any(without_period(line.text)[1] for line in body[:1] if line.words)


def _is_section(body: Sequence[Line], is_styled: bool) -> bool:
    if not body or (body[0].runs_on and _is_record(body)):
        return False
    first = body[0]
    is_text = bool(first.words) and not _is_bold(first.piece)
    is_sentence = first.words.endswith(".") and not _is_record(body)
    is_prose = is_text and (is_styled or is_sentence or len(first.words) > MAX_VALUE_CHARS)
    return is_prose or _is_listed(first.piece) or len(_roles(body)) > 1


def with_headed_lists(pieces: Sequence[Piece]) -> list[Piece]:
    """A deck's pieces, with the short lines above a slide's several lists as their headings."""
    kept: list[Piece] = []
    for _, run in groupby(pieces, lambda piece: piece.tag == "break"):
        slide = list(run)
        level = max((piece.level for piece in slide if piece.tag == "heading"), default=2)
        heads = {
            n
            for n, (piece, after) in enumerate(pairwise(slide))
            if after.tag == "list" and is_label(piece)
        }
        kept += (
            Piece("heading", piece.text, level=level + 1)
            if n in heads and len(heads) > 1
            else piece
            for n, piece in enumerate(slide)
        )
    return kept


def _is_bold(piece: Piece) -> bool:
    return unbolded(piece.text) != piece.text


def _is_listed(piece: Piece) -> bool:
    """Whether a piece is a list, a table, or a dated job that opens in bold."""
    is_job = runs_in(piece.text)[0].bold and bool(without_period(piece.text)[1])
    return piece.tag in ("list", "table") or is_job


def is_label(piece: Piece) -> bool:
    """Whether a piece is a few words that are no sentence, price, fact or dated job."""
    words = plain(piece.text)
    is_short = piece.tag == "paragraph" and len(words) <= MAX_VALUE_CHARS and "\n" not in words
    if not is_short or words.endswith((".", ",", "!")):
        return False
    return not record_of(piece.text) and not without_period(piece.text)[1]
