"""Years and spans of years in a line, such as a job's "Oct 2026 - now"."""

import re
from collections.abc import Iterator

from anypage.reading.structure.pieces import GAP
from anypage.reading.values import kind_of, line_values
from anypage.reading.words import fold, word_set

#: Years later in a line than this are only mentioned.
_MAX_CHARS = 240
YEAR = r"(?<![\w.,-])(?:\d{1,2}[/.])?(?:1[5-9]|20)\d\d(?:[-/](?:0\d|1[0-2]))?(?!\w|[.,]\d)"
_EASTERN_YEAR = r"(?:19|20)\d\d[年년](?:\s?\d\d?[月월])?"
_EASTERN_PERIOD = re.compile(rf"{_EASTERN_YEAR}\s?[〜～~–-]\s?(?:{_EASTERN_YEAR}|現在|至今|현재)?")
_PERIOD = re.compile(
    rf"(?:(?P<month>[^\W\d]{{3,10}}\.?) )?(?P<year>{YEAR})(?P<until>\s*(?:[–—]|-{{1,3}})\s*"
    rf"(?:(?:[^\W\d]{{3,10}}\.? )?(?:\d{{1,2}}[/.])?\d{{2,4}}"
    rf"|[^\W\d][\w']+(?=\s*($|[|,.)·{GAP}]))|$)"
    rf"| [^\W\d]{{1,5}} (?:[^\W\d]{{3,10}}\.? )?{YEAR})?"
)
_EARLIER = re.compile(r"([^\W\d]{3,10})\.?(?: ?[-–—/] ?| to )$")
_OPEN_END = re.compile(rf"[-–—](?=\s)| [-–—](?={GAP})")
_ONWARDS = re.compile(r"(?: [^\W\d]{1,5} | ?[-–—]+ ?(?:till |to )?)(\w+)")


def is_part_of_year(word: str) -> bool:
    """Whether a word names a month or a season."""
    is_word = word.rstrip(".").isalpha()
    return is_word and (kind_of(f"{word} 2000") == "date" or fold(word) in word_set("seasons"))


def periods_in(words: str) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each year or span of years in a line, and whether it is a span."""
    yield from ((*found.span(), True) for found in _EASTERN_PERIOD.finditer(words))
    words, last = words[:_MAX_CHARS], 0
    for found in _PERIOD.finditer(words):
        if found.start("year") < last:
            continue
        has_month = found["month"] and is_part_of_year(found["month"])
        start, end = found.start() if has_month else found.start("year"), found.end()
        is_span = bool(found["until"])
        for kind, first, stop in line_values(words):  # a date is never cut
            if kind == "date" and first < end and start < stop:
                is_span = is_span or len(re.findall(YEAR, words[first:stop])) > 1
                start, end = min(start, first), max(end, stop)
        earlier = _EARLIER.search(words[:start])
        if earlier and has_month and is_part_of_year(earlier[1]):  # "June - Aug 2016"
            start, is_span = earlier.start(), True
        elif fold(words[:start]).strip() in word_set("since"):
            start, is_span = 0, True
        onwards = _ONWARDS.match(words, end)
        if not is_span and onwards and fold(onwards[1]) in word_set("present"):
            end, is_span = onwards.end(), True
        elif not is_span and (dash := _OPEN_END.match(words, end)):
            end, is_span = dash.end(), True
        last = end
        yield start, end, is_span
