"""The title among typed lines, and the lines around it that make the head."""

import re
from itertools import takewhile

from msgspec.structs import replace

from anypage.core.content import Content
from anypage.reading.laid_out.lines import EDGES, Line
from anypage.reading.marked import Marked
from anypage.reading.records import LONGEST_HEADLINE, VALUES
from anypage.reading.structure.sections import DECKS
from anypage.reading.words import word_set

_MOST_ABOVE = 3  # lines above the title: brand, kicker and lead-in
_LONGEST_HEAD_LINE = 120  # characters
SEAM = re.compile(r"[,:.!?] | [|·/–—-] | {2,}|[，：、]")


def with_head(
    known: Content, lines: list[Line], *, is_first_title: bool
) -> tuple[Content, list[Line]]:
    """The content with its head, and the lines that are left. Typed lines keep their order."""
    typed = [line for line in lines if not line.asked]
    named = next(filter(has_title, lines), None)
    at = next((n for n, line in enumerate(typed) if line is named), len(typed))
    above = [] if named and named.asked else typed[:at]
    is_asking = any(line.text.endswith(("?", "!")) for line in above[:1])  # it calls to the reader
    if (
        is_first_title
        or is_asking
        or not named
        or len(above) > _MOST_ABOVE
        or not all(map(_leads, above))
    ):
        first = [line for line in typed[:1] if not named or _leads(line)]
        named, above = next(filter(_may_be_title, first), named), []
    if not named:
        return known, lines
    before, title, after = _around_title(named.marked)
    leads = [*(line.marked for line in above), *filter(lambda part: part.text, [before])]
    body = [line for line in lines if not any(line is used for used in (*above, named))]
    body = requested_last(body)
    if after.text:
        body.insert(0, replace(named, marked=after, opens=False, new_page=False))
    if (
        named.asked
        and body
        and set(body[0].text.casefold().split()) <= set(title.casefold().split())
    ):
        body = body[1:]  # it only says the title again
    near = body[:1] if after.text or (body and not body[0].opens) else []
    near += [line for line in body[:_MOST_ABOVE] if line.marked.roles == ["sub"]]
    fit = (line for line in near if _is_subtitle(line, body[1:2], known))
    subtitle = None if is_first_title else next(fit, None)
    head = replace(known, title=title, subtitle=subtitle.text if subtitle else "")
    return _with_leads(head, leads), [line for line in body if line is not subtitle]


def has_title(line: Line) -> bool:
    """Whether the tagger finds the title in a line that is no row, and no label with its time."""
    roles = line.marked.roles
    is_label = roles == ["title", "time"] and ":" in line.marked.unprinted[1]
    return "title" in roles and not is_label and "\t" not in line.text


def _leads(line: Line) -> bool:
    """Whether a line may stand above the title."""
    is_wordy = set(line.marked.roles) <= {"brand", "kicker", "sub", "text", "label", "heading"}
    return is_wordy and not line.mark and len(line.text) <= _LONGEST_HEAD_LINE


def _may_be_title(line: Line) -> bool:
    is_record = line.marked.roles[:1] in (["item"], ["label"], ["field"]) and line.marked.roles[1:]
    is_short = len(_around_title(line.marked)[1]) <= LONGEST_HEADLINE
    return is_short and not is_record and not line.mark and "\t" not in line.text


def _around_title(line: Marked) -> tuple[Marked, str, Marked]:
    """A line's title, as far as the writer's separators on either side, and what is around it."""
    own = next((span for span in line.spans if span.role == "title"), None)
    if not own:
        return Marked(""), line.text, Marked("")
    dates = [span for span in line.spans if span.role in ("date", "time")]
    seams = [
        found.span()
        for found in SEAM.finditer(line.text)
        if not any(date.start < found.start() < date.end for date in dates)
    ]
    seams += [
        (own.end, date.start)
        for date in dates[:1]
        if date.start == own.end + 1 and date.end - date.start > len("2027")
    ]
    start = max((end for _, end in seams if end <= own.start), default=0)
    end = min((start for start, _ in seams if start >= own.end), default=len(line.text))
    # A comma in the midst of a phrase ends no title: "Checks for cats, dogs and rabbits".
    rest = line.part(end, edges=EDGES)
    is_phrase = rest.text[:1].islower() and not set(rest.roles) & {*VALUES, "sub"}
    if line.text.startswith(", ", end) and is_phrase and len(line.text) <= _LONGEST_HEAD_LINE:
        return line.part(0, start, EDGES), line.text[start:], Marked("")
    # "Awarded to" leads up to a name, as it would on a line of its own.
    lead = line.part(start, own.start)
    if lead.roles and lead.text.split()[-1].lower() in word_set("dangling"):
        start = own.start
    if end - start > LONGEST_HEADLINE:
        start, end = own.start, own.end
    end += line.text.startswith(("!", "?"), end)
    title = line.part(start, end, EDGES).text
    return line.part(0, start, EDGES), title, line.part(end, edges=EDGES + ".")


def _is_subtitle(line: Line, following: list[Line], known: Content) -> bool:
    roles = set(line.marked.roles)
    if line.mark or "\t" in line.text or len(line.text) > _LONGEST_HEAD_LINE:
        return False
    if known.category in DECKS:
        return (not line.opens and "heading" not in roles) or "sub" in roles
    is_prose = roles <= {"text", "kicker"} and not line.text.endswith((".", ":", "。"))
    # A like line below makes it one of a list, unless only this one goes on from the title.
    peers = (each for each in following if each.text[0].islower() >= line.text[0].islower())
    is_prose = is_prose and not any(each.marked.roles == line.marked.roles for each in peers)
    if line.marked.roles[:1] in (["sub"], ["title"]) and not roles & {"date", "time", "contact"}:
        return True
    return bool(roles & {"sub", "brand"} and not roles & {*VALUES} - {"value"}) or is_prose


def _with_leads(head: Content, leads: list[Marked]) -> Content:
    """The lines above the title as brand, kicker and lead-in, which are set in that order."""
    texts = [lead.text for lead in leads]
    has_brand = leads and (leads[0].roles == ["brand"] or len(leads) >= _MOST_ABOVE)
    brand = texts.pop(0) if has_brand else ""
    runs_on = texts and (len(texts) > 1 or leads[-1].roles[-1:] in (["text"], ["label"]))
    lead_in = texts.pop() if runs_on else ""
    return replace(head, brand=brand, kicker="\n".join(texts), lead_in=lead_in)


def requested_last(lines: list[Line]) -> list[Line]:
    """What the request above gave follows what was set out below, unless it says when or where."""
    above = list(takewhile(lambda line: line.asked, lines))
    early = [line for line in above if set(line.marked.roles) & {"date", "time", "place"}]
    return [*early, *lines[len(above) :], *(line for line in above if line not in early)]
