"""Lists, tables and days that are typed by hand, with hyphens, boxes and tabs."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace

from anypage.core.addresses import identified, texts_of, with_texts
from anypage.core.content import Content, Text, plain
from anypage.core.runs import cut, normal, runs_in, split, trimmed
from anypage.reading.structure.bodies import MAX_LINE_CHARS
from anypage.reading.structure.layouts import with_plain_tables
from anypage.reading.structure.lines import MAX_VALUE_CHARS, names_day, record_of
from anypage.reading.structure.pieces import BOX, GAP, Line, Piece, lines_of, list_item, rejoined

_GAPS = re.compile(rf"[ \t{GAP}]*(?:[\t{GAP}]| {{3}})[ \t{GAP}]*")
#: Word's own bullets are private characters of the Symbol and Wingdings fonts.
_BULLET = re.compile(rf"[-–*·]\s+|[•▪●◦‣■➢➤►\uf0a7\uf0b7\uf0d8]\s*|o{GAP}")
_NUMBER = re.compile(r"\(?(\d{1,2})[.)]\s+")
#: Two cells are a name and its value, which a line's own reading knows better.
_MIN_CELLS = 3


def with_typed_structure(pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces with their typed lists, tables and days as such. A `GAP` stands for any tabs."""
    spaced = [
        replace(p, text=_replaced(p.text, _GAPS, GAP)) if p.tag == "paragraph" else p
        for p in with_plain_tables(pieces)
    ]
    lines = list(_grouped(lines_of(spaced)))
    for step in (_with_lists, _with_tables, _with_days):
        lines = list(step(lines))
    return rejoined(lines)


def without_gaps(content: Content) -> Content:
    """The content with a space for each gap that parted nothing."""
    named = identified(content)
    gapped = {key: text for key, text in texts_of(named).items() if GAP in plain(text)}
    spaced = {key: _replaced(text, _GAPS, " ") for key, text in gapped.items()}
    return with_texts(named, spaced) if spaced else content


def _replaced(text: Text, pattern: re.Pattern[str], new: str) -> Text:
    return normal(replace(run, text=pattern.sub(new, run.text)) for run in runs_in(text))


def _grouped(lines: list[Line]) -> Iterator[Line]:
    """Where empty paragraphs part the text, the short ones between two are lines of one."""
    is_spaced = any(
        line.piece.tag == "space" and before.text and any(after.text for after in lines[n + 2 :])
        for n, (before, line) in enumerate(pairwise(lines))
    )
    for before, line in pairwise([Line(Piece("space")), *lines]):
        are_lines = all(0 < len(own.words) <= MAX_LINE_CHARS for own in (before, line))
        are_sentences = before.words.endswith((".", "!", "?", ",")) and line.words.endswith(".")
        if line.piece.tag != "space":
            runs_on = is_spaced and are_lines and not are_sentences
            yield replace(line, runs_on=line.runs_on or runs_on)


def _mark(line: Line) -> str:
    if _BULLET.match(line.words):
        return "bullet"
    if len(BOX.findall(line.words)) == 1 and BOX.match(line.words):
        return "box"
    return "number" if _NUMBER.match(line.words) else ""


def _with_lists(lines: list[Line]) -> Iterator[Line]:
    before = ""
    for mark, group in groupby(lines, _mark):
        run = list(group)
        numbers = [int(found[1]) for line in run if (found := _NUMBER.match(line.words))]
        is_counted = len(numbers) > 1 and all(b == a + 1 for a, b in pairwise(numbers))
        is_credit = mark == "bullet" and len(run) == 1 and before.endswith(('"', "”", "»"))
        before = run[-1].words
        if not mark or is_credit or (numbers and not is_counted):
            yield from run
            continue
        marks = (_BULLET.match(line.words) or _NUMBER.match(line.words) for line in run)
        texts = [cut(line.text, m.end() if m else 0) for line, m in zip(run, marks, strict=True)]
        items = tuple(map(list_item, texts))
        yield Line(Piece("list", children=items, start=numbers[0] if numbers else None))


def _cells(line: Line) -> list[Text]:
    cells = split(line.text, GAP) if line.words and not BOX.search(line.words) else []
    is_row = all(len(plain(cell)) <= MAX_VALUE_CHARS and "__" not in plain(cell) for cell in cells)
    return cells if is_row else []


def _with_tables(lines: list[Line]) -> Iterator[Line]:
    """Lines of as many cells each as a table. Its header may lack the first cell."""
    runs = [(n, list(run)) for n, run in groupby(lines, lambda line: len(_cells(line)))]
    for (width, run), (next_width, following) in pairwise([*runs, (0, [])]):
        rows = [_cells(line) for line in run]
        is_header = len(run) == 1 and not any(map(str.isdigit, run[0].words))
        if is_header and width == next_width - 1 >= _MIN_CELLS - 1 and len(following) > 1:
            following.insert(0, run[0])
        elif width >= _MIN_CELLS and len(run) > 1:
            padded = ([*[""] * (width - len(row)), *row] for row in rows)
            cells = (tuple(Piece("item", cell) for cell in row) for row in padded)
            yield Line(Piece("table", children=tuple(Piece("row", children=c) for c in cells)))
        else:
            yield from run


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


def _is_timed(line: Line) -> bool:
    first = line.piece.children[0].text if line.piece.tag == "list" else line.text
    record = record_of(first) if line.piece.tag in ("list", "paragraph") else None
    return record is not None and record.role == "schedule"
