"""Structure that is typed by hand and not marked: captions, and lines that act as headings."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace

from anypage.core.content import plain
from anypage.core.runs import cut, runs_in, trimmed, unbolded
from anypage.reading.structure.letters import is_greeting
from anypage.reading.structure.lines import (
    EDGES,
    MAX_LABEL_CHARS,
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
#: Forms in which a short line above a sentence is a dish, a job or a field.
_ITEMISED = ("menu", "price-list", "resume", "form", "invoice")
_MAX_CAPTION_CHARS = 120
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


def with_bare_captions(pieces: Sequence[Piece]) -> list[Piece]:
    """Running text, with each short line right under a picture as its caption.

    That is a line which is no sentence, or which is set in italics.
    """
    if sum(len(line.words) > _MAX_CAPTION_CHARS / 2 for line in lines_of(pieces)) < 3:
        return list(pieces)
    kept: list[Line] = []
    lines = lines_of(pieces)
    for line, after in pairwise([*lines, Line(_NOTHING)]):
        is_open = kept[1:] and kept[-1].piece.tag == "picture" and not kept[-1].text
        # Under a picture at the very top stands the title or the subtitle.
        if is_open and sum(bool(own.text) for own in kept) > 1 and _is_caption(line, after):
            kept[-1] = Line(replace(kept[-1].piece, text=line.text))
        else:
            kept.append(line)
    return rejoined(kept)


def _is_caption(line: Line, after: Line) -> bool:
    if not 0 < len(line.words) <= _MAX_CAPTION_CHARS or _look(line) or _is_bold(line.piece):
        return False
    is_italic = all(run.italic for run in runs_in(line.text))
    is_phrase = line.words[-1] not in '.,:!?”"' and not record_of(line.text)
    is_alone = after.piece.tag != "list" and (not after.runs_on or _is_passage(after))
    points = fold(line.words.partition(":")[0]) in word_set("pointing")
    return is_italic or points or (is_phrase and is_alone)


def _is_passage(line: Line) -> bool:
    """Whether a line is running text."""
    is_ended = line.words.endswith((".", "!", "?", "”", '"', ":"))
    return is_ended and len(line.words) > MAX_LABEL_CHARS and not _is_bold(line.piece)


def _headlines(lines: Sequence[Line]) -> list[int]:
    """Bold lines that each open a story, whatever they hold: "Roof fund passes £20,000"."""
    found = [
        number
        for number, (line, after) in enumerate(pairwise(lines))
        if number and _is_bold(line.piece) and _is_passage(after) and not line.runs_on
        if 0 < len(line.words) <= _MAX_CAPTION_CHARS and line.words[-1] not in ".,"
        if fold(line.words.partition(":")[0]) not in word_set("remarking")
    ]
    records = [record_of(lines[number].text) for number in found]
    roles = Counter(record.role for record in records if record)
    jobs = sum(bool(without_period(lines[number].text)[1]) for number in found)
    # Lines that are mostly of one kind are a list of prices, events or jobs.
    are_rows = 2 * max(jobs, *roles.values(), 0) >= len(found)
    return [] if are_rows or len(found) < 2 else found


def _questions(lines: Sequence[Line]) -> set[int]:
    """Three or more questions that each stand above their answer."""
    asked = [n for n, line in enumerate(lines[:-1]) if n and line.words.endswith("?")]
    answered = {
        n for n in asked if lines[n + 1].words.endswith((".", "!")) and not _is_long(lines[n])
    }
    return answered if len(answered) == len(asked) > 2 else set()


def _is_long(line: Line) -> bool:
    return len(line.words) > _MAX_CAPTION_CHARS


def _bare_headings(lines: Sequence[Line]) -> set[int]:
    """In a text with no marked headings, the few plain words above each of several passages."""
    found = {
        number
        for number, (line, after) in enumerate(pairwise(lines))
        if number and after.words.endswith((".", "!")) and is_label(line.piece) and not line.runs_on
        if line.words[0].isupper() and len(line.words.split()) <= MAX_LABEL_WORDS + 1
        if not re.search(r"[\d,:@]", line.words) and not is_greeting(line.words)
    }
    # Under the title, such a line may as well be the subtitle.
    found -= set() if 1 in found and len(lines[1].words.split()) <= 2 < len(found) else {1}
    return found if sum(_is_passage(lines[number + 1]) for number in found) > 1 else set()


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
    elif form not in _ITEMISED:
        looks = dict.fromkeys(_headlines(lines), "bold") | looks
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
    if not headings and not is_styled and form not in _ITEMISED:
        headings = _questions(lines) or _bare_headings(lines)
    level = max(2, pieces[0].level) if pieces else 2
    # Under headings in capitals, those in bold alone are one step down.
    are_capitals = ["capitals" in looks.get(n, "") for n in sorted(headings)]
    has_ranks = sum(are_capitals) > 1 and are_capitals[0]
    for number, line in enumerate(lines):
        if number in headings:
            above = lines[number - 1].piece
            is_under = above.tag == "heading" and above.level > 1 and number - 1 not in headings
            level += is_under
            is_lesser = has_ranks and "capitals" not in looks.get(number, "")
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
