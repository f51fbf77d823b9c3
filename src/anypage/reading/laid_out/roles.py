"""Typed lines as the headings, lists, tables and paragraphs that Markdown would have marked."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from msgspec.structs import replace

from anypage.core.content import Block, Item, Role
from anypage.reading.context import MENU_FORMS, PROSE_FORMS, Context
from anypage.reading.laid_out.lines import EDGES, Line
from anypage.reading.laid_out.rows import blocks_of_line, row_of, things_in
from anypage.reading.marked import Marked
from anypage.reading.records import LONGEST_HEADLINE, VALUES
from anypage.reading.structure.lines import MAX_LABEL_CHARS, MAX_VALUE_CHARS, record_of
from anypage.reading.structure.pieces import Piece
from anypage.reading.structure.sections import DECKS
from anypage.reading.words import word_set

_FULL_LINE = 45  # characters; a shorter line was ended on purpose
_LONGEST_POINT = 90  # characters of a line that is a bullet on a slide
_LONGEST_SECTION = 3  # words
_UNLISTED = ("resume", "form")  # their lines are read by their own rules
_LEADER = re.compile(r"\w ?(?:\. ?){3,}[^\s.]|\w ?…+ ?\S")
_GAP = re.compile(r"(?<=[^\s.!?]) {2,}")
_CELLS = re.compile(rf"\|.*\||{_GAP.pattern}.*{_GAP.pattern}")
_ENDS_SENTENCE = re.compile(r"[.!。！؟]\W?$")


def pieces_of(lines: Sequence[Line], context: Context) -> list[Piece]:
    """The pieces that lines make, in their order."""
    paragraphs = paragraphs_of(lines)
    headed = [_may_head(first, rest) for first, *rest in paragraphs]
    # Where most paragraphs open with a short line, each of those is a heading.
    is_sectioned = sum(headed) > 1 and 2 * sum(headed) >= len(paragraphs)
    # A line is a row only where the text has another like it.
    rows = Counter(row.role for line in lines if (row := row_of(line.marked, context)))
    listed = {role for role, count in rows.items() if count > 1 and context.form not in _UNLISTED}
    pieces: list[Piece] = []
    for paragraph, may_head in zip(paragraphs, headed, strict=True):
        pieces += [Piece("break")] * paragraph[0].new_page
        is_headed = may_head and (is_sectioned or context.category == "presentation")
        pieces += _paragraph(_unwrapped(paragraph), is_headed, context, listed)
    return pieces


def paragraphs_of(lines: Sequence[Line]) -> list[list[Line]]:
    """The lines from each blank one to the next."""
    paragraphs: list[list[Line]] = []
    for line in lines:
        if line.opens or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _unwrapped(lines: list[Line]) -> list[Line]:
    """The lines, with a sentence that was broken for want of room on one."""
    whole: list[Line] = []
    for line in lines:
        last = whole[-1].text if whole else ""
        is_open = len(last) >= _FULL_LINE and last[0].isupper() and not _ENDS_SENTENCE.search(last)
        is_wordy = {*line.marked.roles[:1], *(whole[-1].marked.roles[-1:] if whole else ())}
        if (
            is_open
            and line.text[0].islower()
            and not line.mark
            and (is_wordy <= {"text", "point"} or whole[-1].mark)
        ):
            spans = whole[-1].marked.spans
            whole[-1] = replace(whole[-1], marked=Marked(f"{last} {line.text}", spans))
        else:
            whole.append(line)
    return whole


def _may_head(line: Line, rest: Sequence[Line]) -> bool:
    """Whether a paragraph's first line is a few words that could name the others."""
    roles = set(line.marked.roles)
    if not rest or line.mark or len(line.text) > MAX_VALUE_CHARS or "\t" in line.text:
        return False
    if roles == {"date"}:
        return all(each.marked.roles[:1] == ["time"] and each.marked.roles[1:] for each in rest)
    if roles & {*VALUES, "field"} or _ENDS_SENTENCE.search(line.text) or record_of(line.text):
        return False
    is_peer = roles == {"item"} and rest[0].marked.roles == ["item"] and not rest[0].mark
    return not is_peer and not line.text.endswith(",")


def _paragraph(
    lines: list[Line], is_headed: bool, context: Context, listed: set[Role]
) -> Iterator[Piece]:
    sorts = [
        "heading" if is_headed and not n else _sort(line, after, context)
        for n, (line, after) in enumerate(zip(lines, [*lines[1:], None], strict=True))
    ]
    for sort, run in groupby(zip(sorts, lines, strict=True), lambda pair: pair[0]):
        own = [line for _, line in run]
        if sort == "heading":
            yield from (piece for line in own for piece in _heading(line, context))
        elif own == lines[-1:] and own[0].mark in ("-", "–") and sorts[-2:] == ["", "typed"]:
            yield _ready(Block("paragraph", items=(Item(text=own[0].as_typed()),)))  # a signature
        elif sort == "typed":
            rows = (_GAP.sub("\t", line.text) if not line.mark else line.as_typed() for line in own)
            yield Piece("paragraph", "\n".join(rows))
        elif sort == "item" and own[1:]:
            yield Piece("paragraph", "\n".join(_as_list(own, context)))
        else:
            yield from _lines([line.marked for line in own], context, listed)


def _as_list(lines: list[Line], context: Context) -> Iterator[str]:
    """Items that were typed with no mark, or with only a number, as a list is typed."""
    if all(line.text.startswith(f"{n} ") for n, line in enumerate(lines, 1)):
        return (line.text.replace(" ", ". ", 1) for line in lines)
    has_boxes = context.form == "form" or "checklist" in (*context.asks, context.category)
    return (line.as_typed("[ ]" if has_boxes else "-") for line in lines)


def _sort(line: Line, after: Line | None, context: Context) -> str:
    roles = line.marked.roles
    if (
        line.mark
        or _LEADER.search(line.text)
        or "\t" in line.text
        or (_CELLS.search(line.text) and "contact" not in roles)
    ):
        return "typed"  # a list's item or a table's row, which its own signs explain
    is_question = roles != ["heading"] or re.search(r"[?(]", line.text)
    if context.form == "form" and is_question and roles != ["item"]:
        return ""
    lead = line.marked.printed[0] if roles[:1] == ["heading"] else None
    is_run_in = lead and re.match(r" ?[:：–—-]", line.text[lead.end :])
    if (set(roles) == {"heading"} and len(line.text) <= LONGEST_HEADLINE) or is_run_in:
        return "heading"
    # In a menu, a few words that stand above a dish and describe none are a section's name.
    is_above_dish = after and after.marked.roles[:1] == ["item"] and "price" in after.marked.roles
    is_name = roles in (["note"], ["label"]) and len(line.text.split()) <= _LONGEST_SECTION
    if context.form in MENU_FORMS and is_above_dish and is_name and not re.search(r"\d", line.text):
        return "heading"
    is_leading = line.text.endswith((":", "：")) and len(line.text) <= MAX_LABEL_CHARS
    if after and (is_leading or (roles == ["date"] and _may_head(line, [after]))):
        return "heading"
    if (
        context.category in DECKS
        and set(roles) <= {"item", "text"}
        and len(line.text) <= _LONGEST_POINT
    ):
        return "item"
    if roles[:1] != ["item"] or context.form in (*MENU_FORMS, "resume"):
        return ""
    return "item" if not set(roles) & {"price", "time"} else ""


def _heading(line: Line, context: Context) -> Iterator[Piece]:
    marked = line.marked
    is_run_in = marked.roles[:1] == ["heading"] and set(marked.roles) != {"heading"}
    end = marked.printed[0].end if is_run_in else len(line.text)
    yield Piece("heading", marked.part(0, end, " :：").text, level=2)
    if (rest := marked.part(end, edges=EDGES)).text:
        yield from _lines([rest], context, set())


def _lines(lines: Sequence[Marked], context: Context, listed: set[Role]) -> Iterator[Piece]:
    """Lines with a role of their own apart; the others together, since they explain each other."""
    # A line under a dish describes it, which the reading of the whole paragraph knows.
    has_details = any(line.roles[:1] == ["desc"] for line in lines)
    rows = [None if has_details else row_of(line, context) for line in lines]
    found = [
        [_ready(row)] if row and row.role in listed else _own(line, context)
        for row, line in zip(rows, lines, strict=True)
    ]
    for is_own, run in groupby(zip(found, lines, strict=True), lambda pair: bool(pair[0])):
        own, plain = zip(*run, strict=True)
        is_list = any(record_of(line.text) or "field" in line.roles for line in plain)
        if is_own:
            yield from chain(*own)
        elif is_list or context.form in (*PROSE_FORMS, *MENU_FORMS, "form"):
            yield Piece("paragraph", "\n".join(line.text for line in plain))
        else:
            yield from (Piece("paragraph", line.text) for line in plain)


def _own(line: Marked, context: Context) -> list[Piece]:
    roles, things = set(line.roles), things_in(line)
    are_fields = line.roles[1:] and roles == {"field"} and not re.search(r"[(_?]", line.text)
    is_asking = roles & {"field", "item", "heading"} or "__" in line.text
    if context.form == "form" and is_asking and not are_fields:
        return []
    words = line.text.split(", ")
    if context.category in DECKS and words[3:] and all(len(each.split()) <= 3 for each in words):
        things = [each.removesuffix(".") for each in words]
    if things and context.form == "resume" and "point" not in roles:
        return [_ready(Block("tags", items=tuple(Item(text=thing) for thing in things)))]
    if things:
        return [Piece("list", children=tuple(Piece("item", thing) for thing in things))]
    if context.form == "resume" and not roles & {"contact", "place"}:
        return []  # its dates belong to the job above
    blocks = blocks_of_line(line, context)
    # Under a dish it would be taken for its description, or its last number for a price.
    is_remark = context.form in MENU_FORMS and roles and not roles & {"item", "desc", "price"}
    *_, before, last = ["", *line.text.split()]
    is_priced = last.replace(".", "").isdigit() and before.lower() not in word_set("dangling")
    if is_remark and not (blocks or is_priced):
        blocks = [Block("paragraph", items=(Item(text=line.text),))]
    return [*map(_ready, blocks)]


def _ready(block: Block) -> Piece:
    return Piece("block", block=block)
