"""Lists, tables and days that are typed by hand, with hyphens, boxes and tabs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from string import ascii_lowercase

from msgspec.structs import replace

from anypage.core.addresses import identified, texts_of, with_texts
from anypage.core.content import Block, Content, Item, Text, plain
from anypage.core.runs import cut, joined, normal, runs_in, trimmed, unbolded
from anypage.reading.structure.bodies import MAX_LINE_CHARS
from anypage.reading.structure.layouts import parted, with_plain_tables
from anypage.reading.structure.lines import MAX_VALUE_CHARS, is_bare_price, names_day, record_of
from anypage.reading.structure.pieces import BOX, GAP, Line, Piece, list_item, rejoined
from anypage.reading.structure.typed_tables import with_tables
from anypage.reading.values import has_money, kind_of

_GAPS = re.compile(rf"[ \t{GAP}]*(?:[\t{GAP}]| {{3}})[ \t{GAP}]*")
#: Word's own bullets are private characters of the Symbol and Wingdings fonts.
_BULLET = re.compile(rf"\s*(?:[-–*·]\s+|[•▪●◦‣■➢➤►\uf0a7\uf0b7\uf0d8]\s*|o[\t{GAP}])(?=\S)")
_NUMBER = re.compile(r"\s*\(?(\d{1,2})(?:[.)]\s+|\s[-–]\s+(?!\d))(?=\S)")
_BARE_NUMBER = re.compile(r"\d\d? [A-Z][a-z]")
#: With its number, a step is longer than "2 Large eggs".
_FEWEST_STEP_WORDS = 3
#: "a)" or "3.1", under a number.
_PART = re.compile(r"\s*(?:\(?(?:[a-z]|[ivx]{2,4})[.)]|\d\d?\.\d\.?)\s")
_LETTER = re.compile(r"(\(?([a-z])[.)])\s+(?=\S)")
#: People do not nest deeper by hand, and stray indents must not.
_MAX_DEPTH = 4


def with_typed_structure(pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces with their typed lists, tables and days as such. A `GAP` stands for any tabs."""
    lines = list(_grouped(list(_untrimmed(with_plain_tables(pieces)))))
    tidy = (
        replace(line, piece=replace(line.piece, text=_spaced(line.text))) if line.words else line
        for line in _parted(with_tables(list(_with_lists(list(_with_stops(lines))))))
        if line.piece.tag != "paragraph" or line.words.strip()
    )
    return rejoined(_with_date(list(_with_days(list(_with_lettered(tidy))))))


def without_gaps(content: Content) -> Content:
    """The content with a space for each gap that parted nothing."""
    named = identified(content)
    gapped = {key: text for key, text in texts_of(named).items() if GAP in plain(text)}
    spaced = {key: _replaced(text, _GAPS, " ") for key, text in gapped.items()}
    return with_texts(named, spaced) if spaced else content


def _parted(lines: Iterable[Line]) -> Iterator[Line]:
    for line in lines:
        yield from map(Line, parted(line.piece)) if line.piece.tag == "table" else [line]


def _replaced(text: Text, pattern: re.Pattern[str], new: str) -> Text:
    return normal(replace(run, text=pattern.sub(new, run.text)) for run in runs_in(text))


def _grouped(lines: list[Line]) -> Iterator[Line]:
    """Where empty paragraphs part the text, the short ones between two are lines of one."""
    worded = [number for number, line in enumerate(lines) if line.text] or [0]
    is_spaced = any(line.piece.tag == "space" for line in lines[worded[0] : worded[-1]])
    for before, line in pairwise([Line(Piece("space")), *lines]):
        are_lines = all(0 < len(own.words) <= MAX_LINE_CHARS for own in (before, line))
        are_sentences = before.words.endswith((".", "!", "?", ",")) and line.words.endswith(".")
        if line.piece.tag != "space":
            is_its_price = is_bare_price(line.text) and not has_money(before.words)
            runs_on = are_lines and ((is_spaced and not are_sentences) or is_its_price)
            yield replace(line, runs_on=line.runs_on or runs_on)


def _untrimmed(pieces: Iterable[Piece]) -> Iterator[Line]:
    """As `lines_of`, but each line keeps its indent and its tabs."""
    for piece in pieces:
        if piece.tag != "paragraph":
            yield Line(_unmarked(piece) if piece.tag == "list" else piece)
            continue
        for number, found in enumerate(re.finditer(r"[^\n]+", plain(piece.text))):
            yield Line(replace(piece, text=cut(piece.text, *found.span())), number > 0)


def _unmarked(piece: Piece) -> Piece:
    """A list without the bullets that were typed in it as well."""
    marks = [_BULLET.match(plain(item.text)) for item in piece.children]
    pairs = zip(piece.children, marks, strict=True)
    items = tuple(replace(item, text=cut(item.text, mark.end())) for item, mark in pairs if mark)
    return replace(piece, children=items) if all(marks) else piece


def _spaced(text: Text) -> Text:
    return _replaced(trimmed(text), _GAPS, GAP)


def _mark(line: Line) -> str:
    words = line.words.lstrip()
    if _BULLET.match(words):
        return "bullet"
    if len(BOX.findall(words)) == 1 and BOX.match(words):
        return "box"
    return "number" if _NUMBER.match(words) else ""


def _indent(line: Line) -> int:
    """How far a line is indented. One stray space is not."""
    words = line.words.replace(GAP, "\t").expandtabs(4)
    is_inner = words.startswith(("o ", "◦"))  # Word's bullets of the second level
    return (len(words) - len(words.lstrip())) // 2 + is_inner


def _with_stops(lines: list[Line]) -> Iterator[Line]:
    """The lines, with steps that are counted "1 Raise the alarm", "2 Call us" as "1." and "2."."""
    for is_counted, group in groupby(lines, lambda line: bool(_BARE_NUMBER.match(line.words))):
        run = list(group)
        is_in_order = all(line.words.startswith(f"{n} ") for n, line in enumerate(run, 1))
        if is_counted and is_in_order and run[1:] and _are_steps(run):
            for line in run:
                number, _, rest = line.words.partition(" ")
                text = joined([f"{number}.", cut(line.text, len(line.words) - len(rest))], " ")
                yield replace(line, piece=replace(line.piece, text=text))
        else:
            yield from run


def _are_steps(run: list[Line]) -> bool:
    """Whether counted lines are no numbered dishes, days or amounts of things."""
    are_worded = sum(len(line.words.split()) for line in run) > _FEWEST_STEP_WORDS * len(run)
    is_dish = [line.words[-1].isdigit() or has_money(line.words) for line in run]
    return are_worded and 2 * sum(is_dish) < len(run) and not any(record_of(n.text) for n in run)


def _with_lists(lines: list[Line], depth: int = 0) -> Iterator[Line]:
    """The lines with each run of marked ones as a list. What is indented under one is inside it."""
    families: list[list[Line]] = []
    for line in lines:
        head = families[-1][0] if families else line
        is_point = _mark(head) == "number" and (_mark(line) == "bullet" or _PART.match(line.words))
        is_apart = not line.runs_on and any(own.runs_on for own in chain(*families[-2:]))
        is_under = _indent(line) > _indent(head) or (is_point and not is_apart)
        if not (_mark(head) and is_under and line.words.strip() and depth < _MAX_DEPTH):
            families.append([])
        families[-1].append(line)
    before = ""
    for mark, group in groupby(families, lambda family: _mark(family[0])):
        run = list(group)
        numbers = [int(found[1]) for line, *_ in run if (found := _NUMBER.match(line.words))]
        is_counted = len(numbers) > 1 and all(b == a + 1 for a, b in pairwise(numbers))
        is_credit = mark == "bullet" and len(run) == 1 and before.endswith(('"', "”", "»"))
        before = run[-1][-1].words
        if not mark or is_credit or (numbers and not is_counted):
            for line, *inner in run:
                yield from (line, *_with_lists(inner, depth + 1)) if inner else (line,)
        else:
            items = tuple(_item(line, inner, depth) for line, *inner in run)
            yield Line(Piece("list", children=items, start=numbers[0] if numbers else None))


def _item(line: Line, inner: list[Line], depth: int) -> Piece:
    mark = _BULLET.match(line.words) or _NUMBER.match(line.words)
    children = (replace(own.piece, text=_spaced(own.text)) for own in _with_lists(inner, depth + 1))
    return list_item(_spaced(cut(line.text, mark.end() if mark else 0)), tuple(children))


def _with_lettered(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, with each run that counts "a)", "b)", "c)" as a list that keeps those marks."""
    for _, group in groupby(lines, lambda line: bool(_LETTER.match(line.words))):
        run = list(group)
        marks = [mark for line in run if (mark := _LETTER.match(line.words))]
        if len(marks) < 2 or not ascii_lowercase.startswith("".join(mark[2] for mark in marks)):
            yield from run
            continue
        pairs = zip(run, marks, strict=True)
        items = tuple(Item(label=mark[1], text=cut(line.text, mark.end())) for line, mark in pairs)
        yield Line(Piece("block", block=Block("list", items=items)))


def _with_days(lines: list[Line]) -> Iterator[Line]:
    """Two or more days that each stand above their times, as headings."""
    days = {
        number
        for number, (line, after) in enumerate(pairwise(lines))
        if line.words and _is_timed(after) and not _is_timed(line) and names_day(line.words)
    }
    level = 2
    for number, line in enumerate(lines):
        level = max(2, line.piece.level + 1) if line.piece.tag == "heading" else level
        if number in days and len(days) > 1:
            line = Line(Piece("heading", trimmed(line.text, ": "), level=level))
        yield line


def _with_date(lines: list[Line]) -> list[Line]:
    """The lines, with the one date that stands above a bare time as facts: when an event is."""
    kinds = [kind_of(line.words) if len(line.words) <= MAX_VALUE_CHARS else "" for line in lines]
    found = [n for n, pair in enumerate(pairwise(kinds)) if pair == ("date", "time")]
    if len(found) != 1 or kinds.count("time") > 1:
        return lines
    (at,) = found
    items = tuple(Item(value=unbolded(lines[n].text), kind=kinds[n]) for n in (at, at + 1))
    return [*lines[:at], Line(Piece("block", block=Block("facts", items=items))), *lines[at + 2 :]]


def _is_timed(line: Line) -> bool:
    first = line.piece.children[0].text if line.piece.tag == "list" else line.text
    record = record_of(first) if line.piece.tag in ("list", "paragraph") else None
    return record is not None and record.role == "schedule"
