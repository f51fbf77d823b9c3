"""A resume that is typed as plain lines: its sections, and the jobs that years mark."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise, takewhile, zip_longest

from msgspec.structs import replace

from anypage.core.content import Block, Item, Text, plain
from anypage.core.runs import cut, joined, split, trimmed, unbolded
from anypage.reading.structure.bodies import MAX_LINE_CHARS, points
from anypage.reading.structure.lines import (
    EDGES,
    MAX_LABEL_CHARS,
    MAX_VALUE_CHARS,
    bold_lead,
    described,
    without_period,
)
from anypage.reading.structure.periods import is_part_of_year, periods_in
from anypage.reading.structure.pieces import GAP, Line, Piece, lines_of, rejoined, text_in
from anypage.reading.words import fold, meaning, word_set

_RUN_IN = re.compile(r":\s*|\s[–—-]\s+")
_BREAK = rf"[,;|·({GAP}]|\s[–—-]\s|\.\s"
#: A full stop after a whole word, so not that of "St." or "Ltd.".
_SENTENCE_END = r"(?<=[^\W\d][\w'’][\w'’][^\W\dA-Z])\.\s+(?=[A-Z])"
_SHORT_PERIOD = re.compile(
    r"([^\W\d]{3,9}) ['’]?\d\d(?: ?[-–—] ?| to )([^\W\d]{3,9})( ['’]?\d\d)?\b"
)
#: A job's title and its employer may each stand on a line above the years.
_MAX_LINES_ABOVE = 2
#: "class of 2027", "expected June 2028".
_MAX_LEAD_WORDS = 2


def with_entries(pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces with the usual sections as headings, and the dated lines in those as entries."""
    lines = list(_with_sections(lines_of(map(_tabled, pieces))))
    top = min((line.piece.level for line in lines if line.piece.tag == "heading"), default=2)
    kept: list[Line] = []
    for is_text, group in groupby(lines, lambda line: line.piece.tag in ("paragraph", "list")):
        run = list(group)
        is_section = is_text and kept and kept[-1].piece.tag == "heading"
        is_job = is_section and (kept[-1].piece.level > top or _dated(kept[-1].text))
        kept += _entries(run, plain(kept[-1].text)) if is_section and not is_job else run
    return rejoined(kept)


def is_resume_heading(words: str) -> bool:
    """Whether words are one of the usual headings, or two of those joined."""
    names = re.split(r" (?:and|&|/) ", fold(words).strip(": "))
    return word_set("resume_headings").issuperset(names)


def _tabled(table: Piece) -> Piece:
    """A table in which each row has a cell of years as entries, and a grid of skills as tags."""
    if table.tag != "table" or not text_in([table]):
        return table
    rows = [[text_in([cell]) for cell in row.children] for row in table.children]
    rows = [list(filter(None, row)) for row in rows if any(row)]
    header = [plain(text_in([cell])) for cell in table.children[0].children]
    skipped = int(_is_header(header))
    if skipped:
        rows = [rows[0], *(_in_order(row, header) for row in table.children[1:] if text_in([row]))]
    years = [[cell for cell in row if not without_period(cell)[0]] for row in rows]
    cells = [cell for row in rows for cell in row]
    is_headed = table.children[0].is_header or any(unbolded(cell) != cell for cell in cells)
    are_short = all(len(plain(cell)) <= MAX_LABEL_CHARS for cell in cells)
    if are_short and len(rows[0]) > 2 and not (is_headed or any(years)):
        return Piece("block", block=Block("tags", items=tuple(Item(text=cell) for cell in cells)))
    items = []
    for row, periods in list(zip(rows, years, strict=True))[skipped:]:
        if len(periods) != 1 or len(row) < 2:
            return table
        items.append(_told(periods[0], [cell for cell in row if cell is not periods[0]]))
    return Piece("block", block=Block("entries", items=tuple(items))) if items else table


def _is_header(names: list[str]) -> bool:
    """Whether each cell of a row has a word that heads a column, and none has a year."""
    named = word_set("column_names") | word_set("posts") | word_set("spanning")
    words = [re.findall(r"\w+", fold(name)) for name in names if name]
    is_dated = any(map(str.isdigit, "".join(names)))
    return (
        not is_dated and 3 * sum(not named.isdisjoint(own) for own in words) >= 2 * len(words) > 0
    )


def _in_order(row: Piece, header: list[str]) -> list[Text]:
    """A row's cells with the post first, and with "From" and "To" as one."""
    posts, spans, others = list[Text](), list[Text](), list[Text]()
    for name, cell in zip_longest(header, (text_in([c]) for c in row.children), fillvalue=""):
        words = {*re.findall(r"\w+", fold(name))}
        is_span = words & word_set("spanning") and len(words) <= _MAX_LEAD_WORDS
        (spans if is_span else posts if words & word_set("posts") else others).append(cell)
    return list(filter(None, (*posts, *others, joined(spans, " – "))))


def _told(period: Text, cells: list[Text]) -> Item:
    """An entry from its years and what is said of them: names first, and then sentences."""
    lines = [line for cell in cells for line in split(cell, "\n")]
    parts = [*split(lines[0], _SENTENCE_END, 1), *lines[1:]]
    names = [
        parts[0],
        *takewhile(lambda part: _is_name(Line(Piece("paragraph", part))), parts[1:3]),
    ]
    item = described(names[0]) if len(names) == 1 else Item(title=unbolded(names[0]))
    said = tuple(Item(text=part) for part in parts[len(names) :])
    text = joined([item.text, *map(unbolded, names[1:])], " · ")
    return replace(item, text=text, value=unbolded(period), items=said)


def _with_sections(lines: list[Line]) -> Iterator[Line]:
    """ "Skills", or "Skills: a, b", opens a section, unless it is one of its section's labels."""
    level = min((line.piece.level for line in lines if line.piece.tag == "heading"), default=2)
    heading = Piece("rule")
    for before, line in pairwise([Line(heading), *lines]):
        heading = line.piece if line.piece.tag == "heading" else heading
        seam = _RUN_IN.search(line.words)
        name = cut(line.text, 0, seam.start() if seam else None)
        rest = cut(line.text, seam.end()) if seam else ""
        is_inner = rest and (before.piece is heading or "skills" in fold(plain(heading.text)))
        if line.words and is_resume_heading(plain(name)) and not is_inner:
            yield Line(Piece("heading", name, level=level))
            yield from [Line(Piece("paragraph", rest))] if rest else []
        elif line is lines[-1] and _is_last_word(line.words) and before.piece is not heading:
            yield Line(Piece("small", line.text))
        else:
            yield line


def _is_last_word(words: str) -> bool:
    """Whether a line speaks of the whole resume: "References on request", "Available from May"."""
    return not word_set("resume_endings").isdisjoint(re.findall(r"\w+", fold(words))[:1])


def _dated(text: Text, *, is_listed: bool = False) -> Item | None:
    """A line that years are set off in, as an entry. In a sentence they are only mentioned.

    If it `is_listed` under a line that ends in its year, it may simply do the same.
    """
    words = plain(text)
    for start, end, is_range in chain(periods_in(words), _short_periods(words)):
        before, after = words[:start], words[end:]
        lead = re.split(_BREAK, before)[-1]
        is_closed = not after.strip(" .)") or re.match(rf"\s*(?:{_BREAK}|[):])", after)
        opens = not start and (is_range or after.lstrip()[:1].isupper() or not words[0].isdigit())
        is_led = lead.strip() and lead != before and len(lead.split()) <= _MAX_LEAD_WORDS
        is_named = lead.strip() and not lead.split()[-1].islower()
        is_mentioned = not is_range and (word_set("dangling") - {"of", "to", "until"}) & {
            *lead.split()[-1:]
        }
        is_open = not lead.strip() or is_led or is_named or is_range or is_listed
        if is_mentioned or (fold(lead).split()[-1:] == ["since"] and is_listed):
            continue
        if start > MAX_LINE_CHARS or not is_open or not (is_closed or opens):
            continue
        if re.search(r"[a-z]{4}\. ", before) or (after == "." and lead[-2:-1].islower()):
            continue
        start -= len(lead.lstrip()) if is_led and not is_named and not is_range else 0
        name = trimmed(cut(text, 0, start), f"{EDGES}(")
        rest = trimmed(cut(text, len(words) - len(after.lstrip(f"{EDGES}.;)"))))
        item = replace(_named(name or rest), value=unbolded(cut(text, start, end)))
        if not name or not rest:
            return item
        if after.lstrip(")").startswith("."):
            return replace(item, items=(*item.items, Item(text=rest)))
        return replace(item, text=joined([item.text, rest], " · "))
    return None


def _short_periods(words: str) -> Iterator[tuple[int, int, bool]]:
    """Spans whose years have two digits, "Aug 19 - now", which elsewhere would be days."""
    for found in _SHORT_PERIOD.finditer(words):
        until = is_part_of_year(found[2]) if found[3] else fold(found[2]) in word_set("present")
        if until and is_part_of_year(found[1]):
            yield *found.span(), True


def _named(text: Text) -> Item:
    """A job's name, with what a full stop parts from it as its point."""
    for stop in re.finditer(r"(?<= )([^\W\d]{4,})\. (?=(\S+)(?: \S+){2})", plain(text)):
        if fold(stop[1]) not in word_set("shortened") and stop[2] not in word_set("dangling"):
            said = Item(text=cut(text, stop.end()))
            return replace(described(cut(text, 0, stop.end(1))), items=(said,))
    return described(text)


def _dated_lines(lines: list[Line]) -> dict[int, Item]:
    dated: dict[int, Item] = {}
    for number, line in enumerate(lines):
        year = plain(dated[number - 1].value) if number - 1 in dated else ""
        is_listed = year.isdigit() and lines[number - 1].words.endswith(year)
        if line.words and (item := _dated(line.text, is_listed=is_listed)):
            dated[number] = item
    return dated


def _entries(lines: list[Line], heading: str) -> list[Line]:
    """A section's lines as entries, each with the lines below it as its points."""
    if heading and word_set("undated_headings").issuperset(re.findall(r"\w+", fold(heading))):
        return lines
    lines = [own for line in lines for own in _apart(line)]
    dated = _dated_lines(lines)
    if meaning("headings", heading) and "skills" not in fold(heading) and min(dated, default=0) < 2:
        dated = dict(sorted((dict(_undated(lines, dated)) | dated).items()))
    if not dated:
        return lines
    above = min(dated) if min(dated) <= _MAX_LINES_ABOVE else 0
    starts: list[int] = []
    for previous, number in pairwise([-1, *dated]):
        start = number
        while start > max(previous + 1, number - above) and _is_undated(lines[start - 1]):
            start -= 1
        starts.append(start)
    items = []
    for number, start, end in zip(dated, starts, [*starts[1:], len(lines)], strict=True):
        items.append(_entry(lines[start:number], dated[number], lines[number + 1 : end]))
    if not all(item.title for item in items):
        return lines
    return [*lines[: starts[0]], Line(Piece("block", block=Block("entries", items=tuple(items))))]


def _apart(line: Line) -> list[Line]:
    """ "MFA, 2020; BA, 2017" as a line for each."""
    parts = split(line.text, r";\s") if line.words else []
    are_dated = len(parts) > 1 and all(map(_dated, parts))
    return [Line(Piece("paragraph", part)) for part in parts] if are_dated else [line]


def _undated(lines: list[Line], dated: dict[int, Item]) -> Iterator[tuple[int, Item]]:
    """Lines like "BSc Economics | Lagoon University" that no line of years belongs to."""
    for number, line in enumerate(lines):
        has_years = number + 1 in dated and not dated[number + 1].title
        follows_years = number - 1 in dated and not dated[number - 1].title
        if " | " in line.words and _is_name(line) and not (has_years or follows_years):
            yield number, described(line.text)


def _is_name(line: Line) -> bool:
    return 0 < len(line.words) <= 2 * MAX_VALUE_CHARS and not re.search(r"[a-z]{4}\.$", line.words)


def _is_undated(line: Line) -> bool:
    """Whether a line may be named by the years below it: it has none of its own."""
    return _is_name(line) and not any(periods_in(line.words))


def _entry(above: list[Line], item: Item, below: list[Line]) -> Item:
    names = [*(line.text for line in above), *filter(None, (item.title, item.text))]
    while below and _is_name(below[0]) and not item.items:
        words = [word for word in below[0].words.split() if len(word) > len("and")]
        is_place = len(names) < 2 and all(not word[0].islower() for word in words)
        if names and not is_place and [line.piece.tag for line in below[1:2]] != ["list"]:
            break
        names, below = [*names, below[0].text], below[1:]
    title, *where = [*split(joined(names[:1]), GAP, 1), *names[1:]] or [""]
    if bold_lead(title) and (named := described(title)).text:
        title, where = named.title, [named.text, *where]
    listed = (point for line in below for point in points(line.piece))
    text = joined(map(unbolded, where), "\n")
    return replace(item, title=unbolded(title), text=text, items=(*item.items, *listed))
