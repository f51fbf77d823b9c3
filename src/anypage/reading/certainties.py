"""What the words leave no doubt of, whatever the tagger made of them."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from anypage.dialect.placeholders import FIELD
from anypage.reading.marked import Marked
from anypage.reading.records import LONGEST_HEADLINE
from anypage.reading.structure.documents import category_named_in
from anypage.reading.tagger.labels import OBEYED, PRINTED, Span
from anypage.reading.words import fold, meaning, named_in, other_words, word_set
from anypage.resources.catalog.categories import categories

_BRACKETS = re.compile(r" ?(?:\([^()\n]{1,40}\)|\[[^\[\]\n]{1,40}\])")
_LONGEST_REQUEST = 5  # words: "Please make an Instagram story"
_STEM = 5  # letters that two forms of a word share
_DRAWN_ARROW = re.compile(r" [-=]+>$|^<[-=]+ ", re.MULTILINE)
_PAPER = re.compile(r"A[0-7]|DL")
_HEADLINE = re.compile(r"^(?:headline|main heading): *(\S.*)$", re.IGNORECASE | re.MULTILINE)
_NEXT_WORD = re.compile(r" [^\W\d]+\b")


def with_plain_wishes(text: str, spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """The spans, with words that plainly are wishes obeyed: "Quote" first, or "red" last."""
    if not spans:
        return spans
    line, _, below = text.partition("\n")
    is_titled = any(span.role == "title" and span.start > len(line) for span in spans)
    is_marked = any(span.role in OBEYED and span.start < len(line) for span in spans)
    is_titled = is_titled or (below.startswith("\n") and line.split()[-1] in word_set("media"))
    if is_titled and not is_marked and _only_names_the_job(line, below):
        spans = (
            Span("kind", 0, len(line.partition(" for ")[0])),
            *(span for span in spans if span.start > len(line)),
        )
    first, last = (text[span.start : span.end] for span in (spans[0], spans[-1]))
    named = categories().get(category_named_in(first))
    if spans[0].role == "label" and named and named.form == "invoice" and " " not in first:
        spans = (replace(spans[0], role="kind"), *spans[1:])
    if (
        spans[-1].role == "text"
        and last.islower()
        and last.isalpha()
        and not other_words("colours", last)
    ):
        spans = (*spans[:-1], replace(spans[-1], role="look"))
    for n, span in enumerate(spans[1:], 1):  # "highlight" and a name that was listed before
        verb = re.search(r"[.,\n] ?(\w+) $", text[spans[n - 1].end : span.start])
        is_wish = verb and meaning("features", verb[1]) == "highlight"
        if verb and is_wish and text[span.start : span.end] in text[: span.start]:
            wish = Span("feature", span.start - len(verb[1]) - 1, span.end)
            spans = (*spans[:n], wish, *spans[n + 1 :])
    word = last.rpartition(" ")[2]  # "To, From lines"
    if [span.role for span in spans[-2:]] == ["field"] * 2 and meaning("features", word) == "rows":
        rest = replace(spans[-1], end=spans[-1].end - len(word) - 1)
        wish = Span("feature", rest.end + 1, spans[-1].end)
        spans = (*spans[:-1], *[rest] * (word != last), wish)
    return tuple(_obeyed(text, spans))


def _only_names_the_job(line: str, below: str) -> bool:
    """Whether a line above the title asks for a page: "Name badge", "Agenda for Thursday"."""
    name, _, occasion = line.partition(" for ")
    words = re.findall(r"\w+", fold(name))
    category = category_named_in(name)
    if occasion and fold(name) in word_set("media"):
        return True
    if not category or len(words) > _LONGEST_REQUEST or re.search(r"\d", name):
        return False
    # A word for the medium is never printed, and no other word for the page is printed twice.
    others = set(words) - set(category.split()) - word_set("asking") - {"a", "an"}
    is_medium = words[-1] in word_set("media") and (not others or name.split()[-1].islower())
    is_repeated = any(word[:_STEM] in fold(below[:LONGEST_HEADLINE]) for word in words if word[3:])
    is_asked = occasion[:1].islower() or bool(named_in("days", occasion, "en"))
    return (is_asked and words[-1] in category.split()) or is_medium or (is_repeated and not others)


def _obeyed(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    """A span that is nothing but a wish, such as "landscape" or "logo", is not printed."""
    for n, span in enumerate(spans):
        words = text[span.start : span.end]
        is_asked = any(other.role in OBEYED for other in spans[max(n - 1, 0) : n + 2])
        is_look = meaning("devices", words) or meaning("sizes", words) in ("landscape", "portrait")
        is_look = is_look and not (other_words("devices", words) and other_words("sizes", words))
        if (span.role != "title" and is_asked and is_look) or (
            span.role in ("sub", "text", "value")
            and _PAPER.fullmatch(words)
            and "\n" not in text[: span.start]
        ):
            span = replace(span, role="look")
        elif span.role in ("brand", "text", "sub") and fold(words) == "logo":
            span = replace(span, role="picture")
        yield span


def without_arrows(marked: Marked) -> tuple[Marked, list[str]]:
    """The text without what asks for an arrow, "(arrow left)" or "-->", and those wishes."""
    found = [
        each
        for each in _BRACKETS.finditer(marked.text)
        if meaning("devices", each[0]).startswith("arrow")
    ]
    for each in reversed(found):
        marked = marked.spliced(*each.span())
    drawn = list(_DRAWN_ARROW.finditer(marked.text))
    for each in reversed(drawn):
        marked = marked.spliced(*each.span())
    sides = ("arrow right" if ">" in each[0] else "arrow left" for each in drawn)
    return marked, [*(each[0].strip() for each in found), *sides]


def with_named_title(marked: Marked) -> Marked:
    """A line that opens "Headline:" gives the title, if the tagger found it on another."""
    named = _HEADLINE.search(marked.text)
    title = next((span for span in marked.spans if span.role == "title"), None)
    if (
        not named
        or len(named[1]) > LONGEST_HEADLINE
        or (title and named.start() <= title.start < named.end())
    ):
        return marked
    others = (
        span for span in marked.spans if span.end <= named.start() or span.start >= named.end()
    )
    spans = [replace(span, role="sub") if span is title else span for span in others]
    spans.append(Span("title", *named.span(1)))
    return Marked(marked.text, tuple(sorted(spans, key=lambda span: span.start)))


def with_whole_title(marked: Marked) -> Marked:
    """In a text that is not all capitals, a title in capitals goes on as far as those do."""
    title = next((span for span in marked.spans if span.role == "title"), None)
    if not title or not marked.words(title).isupper() or marked.text.isupper():
        return marked
    start, end = title.start, title.end
    lead = re.compile(r"(?<!\S)(?:[^\W\d]+ )+$").search(
        marked.text, max(start - LONGEST_HEADLINE, 0), start
    )
    for word in reversed(lead[0].split() if lead else []):
        if not word.isupper() or marked.part(start - len(word) - 1, start).is_obeyed:
            break
        start -= len(word) + 1
    while word_after := _NEXT_WORD.match(marked.text, end):
        following = marked.part(*word_after.span())
        if not following.text.isupper() or following.is_obeyed or "date" in following.roles:
            break
        end = word_after.end()
    if end - start > LONGEST_HEADLINE:
        return marked
    before = marked.part(0, len(marked.text[:start].rstrip()), edges="").spans
    after = (
        replace(span, start=end + 1) if span.start < end else span
        for span in marked.spans
        if span.end > end + (span.start < end)
    )
    return Marked(marked.text, (*before, replace(title, start=start, end=end), *after))


def with_own_heading(text: str, spans: list[Span]) -> list[Span]:
    """The spans, with a `kind` that has the first line to itself printed: "Important notice".

    It may have its number with it: "Quotation Q-0367".
    """
    line, _, rest = text.partition("\n")
    own = [span for span in spans if span.start < len(line)]
    if not rest or [span.role for span in own] not in (["kind"], ["kind", "value"]):
        return spans
    is_line = " ".join(text[span.start : span.end] for span in own) == line.strip()
    if not is_line or word_set("sheets").intersection(fold(line).split()):
        return spans
    titles = [span for span in spans if span.role == "title"]
    is_named = any("\t" not in text[span.start - 1 : span.end + 1] for span in titles)
    if is_named and _only_names_the_job(line, rest):
        return spans
    whole = replace(own[0], role="kicker" if is_named else "title", end=own[-1].end)
    rest_of = (s if is_named or s not in titles else replace(s, role="value") for s in spans)
    return [whole, *[*rest_of][len(own) :]]


def with_recipient(text: str, spans: list[Span]) -> list[Span]:
    """On a certificate, the person is the title, under the words that name the award."""
    printed = [span for span in spans if span.role in PRINTED]
    at = next((n for n, span in enumerate(printed) if span.role == "title"), None)
    if at is None or not category_named_in(text[printed[at].start : printed[at].end]):
        return spans
    following = printed[at + 1 : at + 3]
    person = next((s for s in following if FIELD.match(text, s.start) or s.role == "value"), None)
    if not person or re.search(r"\d", text[person.start : person.end]):
        return spans
    name = re.compile(rf"{FIELD.pattern}(?: {FIELD.pattern})*").match(text, person.start)
    end = max(person.end, name.end() if name else 0)
    new = {
        printed[at]: replace(printed[at], role="kicker"),
        person: Span("title", person.start, end),
    }
    return [new.get(span, span) for span in spans if not person.start < span.start < end]
