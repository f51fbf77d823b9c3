"""Typed lines as a document: its head, its sides or slides, and a second language."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from msgspec.structs import replace

from anypage.core.content import Block, Content, Place, plain
from anypage.reading.context import Context
from anypage.reading.laid_out.lines import EDGES, Line, Sorted
from anypage.reading.laid_out.roles import paragraphs_of, pieces_of
from anypage.reading.marked import Marked
from anypage.reading.records import LONGEST_HEADLINE, VALUES
from anypage.reading.structure.language import language_of
from anypage.reading.structure.letters import letter_of
from anypage.reading.structure.pieces import Piece
from anypage.reading.structure.sections import DECKS, blocks_of
from anypage.reading.structure.typed import with_typed_structure, without_gaps
from anypage.reading.tagger.labels import Span
from anypage.reading.words import locale_of, meaning, meanings, word_set

_FEWEST_LINES = 3
#: Parts that are drawn from the values in the lines, and kinds of page that are made of such.
_DRAWN = frozenset(("chart", "bar", "line", "donut", "tree", "seating", "calendar"))
_GROUPED = (
    "invoice", "weekly class timetable", "sign-up sheet", "trifold brochure",
    "worksheet",
)  # fmt: skip
_PAIRED = ("price", "value", "date", "time")
_MOST_ABOVE = 3  # lines above the title: brand, kicker and lead-in
_LONGEST_HEAD_LINE = 120  # characters
_UNLATIN = re.compile(r"[\u0370-\u1dff\u3040-\ud7af]")
_SEAM = re.compile(r"[,:.!?] | [|·–—-] | {2,}|[，：、]")


def is_laid_out(typed: Sorted, context: Context) -> bool:
    """Whether the writer set the page out in lines, and it needs no records drawn from them."""
    own = [line for line in typed.lines if not line.asked]
    picked = sum(len(line.text) for line in typed.lines if line.asked)
    has_table = sum(line.text.count("\t") > 1 for line in own) > 1
    is_drawn = (
        (context.rows and context.form != "form")
        or context.asks & _DRAWN
        or context.category in _GROUPED
    )
    is_drawn = is_drawn and context.category not in DECKS
    if (is_drawn or context.form in _GROUPED) and not (has_table and not context.asks & _DRAWN):
        return False
    if (
        sum(
            line.marked.roles[:1] == ["date"] and {"time", "item"} <= {*line.marked.roles}
            for line in own
        )
        > 1
        and not has_table
    ):
        return False  # days with their sessions make a timetable
    # Labels and their values on a line each are loose texts, which only the tagger can pair.
    openings = [line.marked.printed[0] for line in own if line.marked.printed]
    is_paired = context.form not in ("letter", "resume") and not has_table
    if is_paired and sum(span.joined and span.role in _PAIRED for span in openings) > max(
        1, len(own) / 8
    ):
        return False
    return len(own) >= _FEWEST_LINES and sum(len(line.text) for line in own) > 2 * picked


def content_of(lines: list[Line], talk: Sequence[str], context: Context) -> Content:
    """The content that lines make. It has no title if none of them could be one."""
    known = Content(category=context.category, lang=context.lang)
    if context.form == "letter" and (
        letter := letter_of(with_typed_structure(_as_typed(lines)), known)
    ):
        asked = [line.text for line in lines if line.asked and line.marked.roles == ["brand"]]
        return without_gaps(replace(letter, brand=letter.brand or "".join(asked[:1])))
    lines, translation = _without_translation(lines, talk)
    lines = _with_back(lines, talk, context)
    if "chart" in meanings("features", " ".join(talk)):
        context = replace(context, asks=context.asks | {*meanings("features", " ".join(talk))})
    # A request may be in another language than its page, and the script tells which.
    own = "\n".join(line.text for line in lines)
    if translation or (len(_UNLATIN.findall(own)) > len(own) / 3):
        known = replace(known, lang=language_of(own))
    front = [line for line in lines if line.side != "back"]
    running = [line for line in front if line.side == "each" and not _has_title(line)]
    running = running if context.category in DECKS else []
    front = [line for line in front if not any(line is each for each in running)]
    content, body = _with_head(known, front, is_first_title=bool(translation))
    if context.category in DECKS:
        names = filter(None, (plain(content.brand), *(line.text for line in running)))
        content = replace(content, brand=" · ".join(names))
        content, body = _as_slides(content, body, context)
    blocks = _placed(body, "body", context)
    back = _requested_last([line for line in lines if line.side == "back"])
    blocks += _placed(back, "back", context)
    blocks += _placed(translation, "translation", context)
    return without_gaps(replace(content, blocks=tuple(blocks)))


def _as_typed(lines: Sequence[Line]) -> list[Piece]:
    """A letter's paragraphs. Its greeting and closing open one, with or without a blank line."""
    own = [*dropwhile(lambda line: line.asked, lines)]
    calls = [
        n for n, line in enumerate(own) if line.text.endswith(",") and line.marked.roles == ["text"]
    ]
    starts = {*calls[:1], *calls[-1:], *(n + 1 for n in calls[:1])}
    parted = [replace(line, opens=line.opens or n in starts) for n, line in enumerate(own)]
    return [
        Piece("paragraph", "\n".join(line.as_typed() for line in paragraph))
        for paragraph in paragraphs_of(parted)
    ]


def _requested_last(lines: list[Line]) -> list[Line]:
    """What the request above gave follows what was set out below, unless it says when or where."""
    above = list(takewhile(lambda line: line.asked, lines))
    early = [line for line in above if set(line.marked.roles) & {"date", "time", "place"}]
    return [*early, *lines[len(above) :], *(line for line in above if line not in early)]


def _as(role: str, text: str) -> Marked:
    return Marked(text, (Span(role, 0, len(text)),))


def _placed(lines: list[Line], place: Place, context: Context) -> list[Block]:
    pieces = with_typed_structure(pieces_of(lines, context))
    blocks = blocks_of(pieces, context.category) if pieces else []
    return [replace(block, place=place) for block in blocks]


def _without_translation(lines: list[Line], talk: Sequence[str]) -> tuple[list[Line], list[Line]]:
    """The lines, and apart from them a second half that says the same in another language."""
    own = [line for line in lines if not line.asked]
    halves = [(own[:n], own[n:]) for n in range(2, len(own) - 1) if abs(len(own) - 2 * n) <= 1]
    first, second = next((pair for pair in halves if _is_translated(*pair, talk)), ([], []))
    if not second:
        return lines, []
    # The tagger reads two languages unequally, and the halves must look alike.
    first, second = (
        [
            replace(line, marked=_as("text" if n else "heading", line.text))
            for n, line in enumerate(part)
        ]
        for part in (first, second)
    )
    return [*first, *(line for line in lines if line.asked)], second


def _is_translated(first: list[Line], second: list[Line], talk: Sequence[str]) -> bool:
    scripts = [{bool(_UNLATIN.search(line.text)) for line in part} for part in (first, second)]
    has_address = any({*line.marked.roles} <= {"place", "contact"} for line in first + second)
    if scripts in ([{True}, {False}], [{False}, {True}]) and not has_address:
        return True
    texts = ["\n".join(line.text for line in part) for part in (first, second)]
    one, other = (set(re.findall(r"\d+", text)) for text in texts)
    if not second[0].opens or 2 * len(one & other) < len(one | other):
        return False
    languages = set(map(language_of, texts))
    if len(languages) > 1 and ("en" not in languages or scripts[0] != scripts[1]):
        return True
    # Many languages are not known by their words, but it can be told that one half is English.
    english = [not word_set("english").isdisjoint(text.casefold().split()) for text in texts]
    names = {name.casefold() for name in locale_of("en").languages.values()}
    said = " ".join(talk)
    is_named = meaning("languages", said) or names & {*re.findall(r"\w{4,}", said.casefold())}
    return sum(english) == 1 and bool(is_named or one or len(languages) > 1)


def _with_back(lines: list[Line], talk: Sequence[str], context: Context) -> list[Line]:
    """Where a flyer's request only says that it has a back, its later paragraphs go there."""
    is_asked = meaning("places", " ".join(talk)) == "back" or meaning("two_sides", " ".join(talk))
    if (
        not is_asked
        or context.form != "poster"
        or any(line.side and not line.asked for line in lines)
    ):
        return lines
    starts = [n for n, line in enumerate(lines) if line.opens and not line.asked]
    at = starts[1] if starts[1:] else len(lines)
    return [*lines[:at], *(replace(line, side="back") for line in lines[at:])]


def _with_head(
    known: Content, lines: list[Line], *, is_first_title: bool
) -> tuple[Content, list[Line]]:
    """The content with its head, and the lines that are left. Typed lines keep their order."""
    typed = [line for line in lines if not line.asked]
    named = next(filter(_has_title, lines), None)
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
    body = _requested_last(body)
    if after.text:
        body.insert(0, replace(named, marked=after, opens=True))
    near = body[:1] if after.text or (body and not body[0].opens) else []
    near += [line for line in body[:_MOST_ABOVE] if line.marked.roles == ["sub"]]
    fit = (line for line in near if _is_subtitle(line, body[1:2], known))
    subtitle = None if is_first_title else next(fit, None)
    head = replace(known, title=title, subtitle=subtitle.text if subtitle else "")
    return _with_leads(head, leads), [line for line in body if line is not subtitle]


def _has_title(line: Line) -> bool:
    return "title" in line.marked.roles and "\t" not in line.text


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
        for found in _SEAM.finditer(line.text)
        if not any(date.start < found.start() < date.end for date in dates)
    ]
    seams += [
        (own.end, date.start)
        for date in dates[:1]
        if date.start == own.end + 1 and date.end - date.start > len("2027")
    ]
    start = max((end for _, end in seams if end <= own.start), default=0)
    end = min((start for start, _ in seams if start >= own.end), default=len(line.text))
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
        return not line.opens or "sub" in roles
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


def _as_slides(head: Content, lines: list[Line], context: Context) -> tuple[Content, list[Line]]:
    """A slide for each page that the writer marked, or else for each paragraph or item."""
    if not any(line.new_page for line in lines):
        signs = (
            [line.opens and not line.asked for line in lines],
            [line.marked.roles[:1] == ["heading"] for line in lines],
            [bool(line.mark) and not line.indent for line in lines],
        )
        # Headings divide a text however many bullets it has.
        starts = max(signs[: 2 if any(signs[1]) or sum(signs[0]) > 2 else 3], key=sum)
        lines = [replace(line, new_page=new) for line, new in zip(lines, starts, strict=True)]
    slides = [part for line in lines for part in (_opening(line) if line.new_page else [line])]
    count = sum(line.new_page for line in slides)
    if slides and slides[0].new_page and (not head.title or count == context.pages):
        # The slides that were asked for leave no room for a cover.
        head = replace(head, kicker=head.title or head.kicker, title=slides[0].text)
        return head, slides[1:]
    return head, slides


def _opening(line: Line) -> list[Line]:
    """A slide's first line as its heading, and any more that it says."""
    first = line.marked.printed[0] if line.marked.printed else None
    seam = _SEAM.search(line.text, first.end - 1) if first and line.marked.printed[1:] else None
    seam = seam or re.search(r"(?<=\?) ", line.text)
    end = seam.start() if seam and seam[0] != ", " else len(line.text)
    line = replace(line, mark="", opens=True)
    if end > LONGEST_HEADLINE:
        return [line]
    rest = line.marked.part(len(line.text) - len(line.text[end:].lstrip(EDGES + ".")))
    heading = replace(line, marked=_as("heading", line.text[:end]))
    return [heading, Line(rest, asked=line.asked)] if rest.text else [heading]
