"""A typed text as lines, each with its bullet, its indent and the blank line above it."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from anypage.reading.marked import Marked
from anypage.reading.tagger.labels import Span
from anypage.reading.values import values_in
from anypage.reading.words import fold, meaning, other_words

#: A bullet, number or box before an item.
_MARK = re.compile(
    r"(?:[-•*–·▪◦‣●・] +)?(?:\[[ xX]?\] *|[☐☑☒□] *)|[-*–·] +|[•▪◦‣●・] *|\d\d?(?:[.)]| -) +"
)
EDGES = " ,;:|·/–—-，、：；،"
_PAGE = re.compile(r"[-=*\[( ]*([^\W\d][\w ]{1,20}?) ?(\d\d?)?[-=*\]) ]*(?:[:：–—-] ?|$)")
_NUMBERED_PAGE = re.compile(r"([^\W\d]{4,12}) (\d\d?)[.)]? ")
_RULE = re.compile(r"[-=*~—–]{3,}")
_QUOTING = re.compile(r">[> ]* (?![\d£$€])")
QUOTES = "\"“”«»„'‘’"


class Line(Struct, frozen=True):
    """Words for the page, as they were typed."""

    marked: Marked
    mark: str = ""  # its bullet, number or box
    indent: int = 0
    opens: bool = False  # a blank line stands above it
    new_page: bool = False
    side: str = ""  # "back", or "each" for every slide
    asked: bool = False  # its words were picked out of a request, or of other talk

    @property
    def text(self) -> str:
        """Its words, without the mark."""
        return self.marked.text

    def in_role(self, role: str) -> "Line":
        """The line with all its words in one role."""
        return replace(self, marked=Marked(self.text, (Span(role, 0, len(self.text)),)))

    def as_typed(self, mark: str = "") -> str:
        """Its words after its indent and its own mark, or else this one."""
        mark = "-" if re.fullmatch(r"[^\w☐☑☒□]", self.mark) else self.mark or mark
        return f"{' ' * self.indent}{mark} {self.text}" if mark else self.text


def typed_lines(whole: Marked) -> Iterator[Line]:
    """The lines that hold words. A rule counts as a blank line."""
    spans, at, opens, is_counting = whole.spans, 0, True, False
    for found in re.finditer(r"^.*$", whole.text, re.MULTILINE):
        first = at
        while at < len(spans) and spans[at].start < found.end():
            at += 1
        raw = found[0]
        if not raw.strip("> \t") or _RULE.fullmatch(raw.strip()):
            opens = True
            continue
        # Tabs before the first of several cells stand for empty ones.
        quoting = _QUOTING.match(raw)  # of a forwarded message
        indent = 0 if "\t" in raw.strip() else len(raw) - len(raw.lstrip())
        indent = quoting.end() if quoting else indent
        mark = _MARK.match(raw, indent)
        is_marked = first < at and spans[first].start <= found.start() + indent
        if (
            mark
            and mark[0][0].isdigit()
            and ((is_marked and not is_counting) or _is_dated(raw[indent:]))
        ):
            mark = None  # a dish's or a heading's own number
        start = found.start() + (mark.end() if mark else indent)
        own = Marked(whole.text, spans[first:at]).part(start, found.start() + len(raw.rstrip()))
        yield Line(own, mark[0].strip() if mark else "", indent, opens)
        opens, is_counting = False, bool(mark and mark[0][0].isdigit())


def _is_dated(line: str) -> bool:
    """Whether a number that opens a line is a day or an hour: "3. Mai", "9 - 5pm"."""
    return line[0].isdigit() and any(start == 0 for _, start, _ in values_in(line))


def turn_of(line: Marked) -> tuple[str, Marked]:
    """ "front", "back" or "page" if the line opens with the name of one, and the rest of it."""
    openings = (pattern.match(line.text) for pattern in (_PAGE, _NUMBERED_PAGE))
    found = next((each for each in openings if each and not other_words("sides", each[1])), None)
    if not found:
        return "", line
    side = meaning("sides", found[1])
    if (side == "page") != bool(found[2]):
        return "", line
    rest = line.part(found.end())
    if rest.is_obeyed or (side != "page" and rest.text.startswith(tuple(QUOTES))):
        return side, replace(rest, spans=(*rest.spans, Span("feature", 0, 0)))
    return side, rest


def words_in(text: str) -> list[str]:
    """Counting three characters as a word where a script has no spaces."""
    return re.findall(r"[\u3040-\u9fff]{1,3}|[\w']+", fold(text))
