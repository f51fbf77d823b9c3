"""Typed lines as the headings, lists, tables and paragraphs that Markdown would have marked.

A line is only ever parted at the writer's own separators, and its parts stay together.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace

from anypage.core.content import Block, Item, Kind, Role
from anypage.reading.context import DATA_FORMS, MENU_FORMS, PROSE_FORMS, Context
from anypage.reading.laid_out.lines import EDGES, Line
from anypage.reading.marked import Marked
from anypage.reading.records import LONGEST_HEADLINE, VALUES
from anypage.reading.structure.lines import MAX_LABEL_CHARS, MAX_VALUE_CHARS, described, record_of
from anypage.reading.structure.pieces import Piece
from anypage.reading.values import contact_kind
from anypage.reading.words import meaning

_FULL_LINE = 45  # characters; a shorter line was ended on purpose
_FEWEST_LISTED = 3  # things between commas that are a list, and no phrase
_LONGEST_FACT = 90  # characters
_BETWEEN_THINGS = re.compile(r"[,;，、] ?| [|·•/] ")
_BETWEEN_FACTS = re.compile(r"\. | [|·•] | {2,}")
_BETWEEN_CONTACTS = re.compile(r"[,;] | [|·•/–-] | {2,}")
_QUOTATION = re.compile(r'(["“„«][^"“”«»]{20,}["”“»])(?:[ ,–—-]+([^\W\da-z][^.!?]{2,70}))?')
_ENDS_SENTENCE = re.compile(r"[.!。！؟]\W?$")


def pieces_of(lines: Sequence[Line], context: Context) -> list[Piece]:
    """The pieces that lines make, in their order."""
    paragraphs = paragraphs_of(lines)
    headed = [_may_head(first, rest) for first, *rest in paragraphs]
    # Where most paragraphs open with a short line, each of those is a heading.
    is_sectioned = sum(headed) > 1 and 2 * sum(headed) >= len(paragraphs)
    pieces: list[Piece] = []
    for paragraph, may_head in zip(paragraphs, headed, strict=True):
        pieces += [Piece("break")] * paragraph[0].new_page
        is_headed = may_head and (is_sectioned or context.category == "presentation")
        pieces += _paragraph(_unwrapped(paragraph), is_headed, context)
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


def _paragraph(lines: list[Line], is_headed: bool, context: Context) -> Iterator[Piece]:
    sorts = [
        "heading" if is_headed and not n else _sort(line, after, context)
        for n, (line, after) in enumerate(zip(lines, [*lines[1:], None], strict=True))
    ]
    for sort, run in groupby(zip(sorts, lines, strict=True), lambda pair: pair[0]):
        own = [line for _, line in run]
        if sort == "heading":
            yield from (piece for line in own for piece in _heading(line, context))
        elif sort == "typed" or (sort == "item" and own[1:]):
            yield Piece(
                "paragraph",
                "\n".join(_as_list(own, context) if sort == "item" else map(Line.as_typed, own)),
            )
        else:
            yield from _lines(own, context)


def _as_list(lines: list[Line], context: Context) -> Iterator[str]:
    """Items that were typed with no mark, or with only a number, as a list is typed."""
    if all(line.text.startswith(f"{n} ") for n, line in enumerate(lines, 1)):
        return (line.text.replace(" ", ". ", 1) for line in lines)
    has_boxes = context.form == "form" or "checklist" in (*context.asks, context.category)
    return (line.as_typed("[ ]" if has_boxes else "-") for line in lines)


def _sort(line: Line, after: Line | None, context: Context) -> str:
    roles = line.marked.roles
    is_row = re.search(r"\|.*\||\S {3,}.*\S {3,}", line.text) and "contact" not in roles
    if line.mark or is_row or "\t" in line.text:
        return "typed"  # a list's item or a table's row, which its own signs explain
    is_question = roles != ["heading"] or re.search(r"[?(]", line.text)
    if context.form == "form" and is_question and roles != ["item"]:
        return ""
    lead = line.marked.printed[0] if roles[:1] == ["heading"] else None
    is_run_in = lead and re.match(r" ?[:：–—-]", line.text[lead.end :])
    if (set(roles) == {"heading"} and len(line.text) <= LONGEST_HEADLINE) or is_run_in:
        return "heading"
    is_leading = line.text.endswith((":", "：")) and len(line.text) <= MAX_LABEL_CHARS
    if after and (is_leading or (roles == ["date"] and _may_head(line, [after]))):
        return "heading"
    if roles[:1] != ["item"] or context.form in (*MENU_FORMS, "resume"):
        return ""
    return "item" if not set(roles) & {"price", "time"} else ""


def _heading(line: Line, context: Context) -> Iterator[Piece]:
    marked = line.marked
    is_run_in = marked.roles[:1] == ["heading"] and set(marked.roles) != {"heading"}
    end = marked.printed[0].end if is_run_in else len(line.text)
    yield Piece("heading", marked.part(0, end, " :：").text, level=2)
    if (rest := marked.part(end, edges=EDGES)).text:
        yield from _lines([replace(line, marked=rest)], context)


def _lines(lines: Sequence[Line], context: Context) -> Iterator[Piece]:
    """Lines with a role of their own apart; the others together, since they explain each other."""
    rows = _rows_of([line.marked for line in lines], context)
    pieces = [
        row or _own_piece(line.marked, context) for row, line in zip(rows, lines, strict=True)
    ]
    for is_own, run in groupby(zip(pieces, lines, strict=True), lambda pair: bool(pair[0])):
        own, plain = zip(*run, strict=True)
        if is_own:
            yield from filter(None, own)
        elif context.form in PROSE_FORMS or any(map(_is_record, plain)):
            yield Piece("paragraph", "\n".join(line.text for line in plain))
        else:
            yield from (Piece("paragraph", line.text) for line in plain)


def _rows_of(lines: Sequence[Marked], context: Context) -> list[Piece | None]:
    """A row for each of several like lines in a run. A menu's prices are known by their signs."""
    rows: list[Piece | None] = []
    found = [_row(line, context) for line in lines]
    for role, group in groupby(found, lambda row: row and row.block and row.block.role):
        run = list(group)
        is_list = len(run) > 1 and context.form not in ("resume", "form")
        rows += run if is_list and role else [None] * len(run)
    return rows


def _row(line: Marked, context: Context) -> Piece | None:
    """A line that opens with a name and its price, or with a time or day and what happens then."""
    roles, is_menu = line.roles, context.form in MENU_FORMS
    if is_menu and roles[:1] == ["item"] and not any(map(str.isdigit, line.text)):
        return _ready("priced", [described(line.text)]) if "price" not in roles else None
    if len(roles) < 2 or line.text[line.printed[0].end : line.printed[1].start].strip(EDGES + "."):
        return None
    first, second = line.printed[:2]
    lead, rest = line.text[: first.end], line.text[second.start :]
    after = line.text[second.end :]
    is_parted = bool(re.match(r" ?[,:.|–—-] ", after)) and not set(roles[2:]) & {"item", "price"}
    name, more = (line.words(second), after.lstrip(EDGES + ".")) if is_parted else (rest, "")
    match roles[:2]:
        case ["item", "price"] if not is_menu and (is_parted or not after):
            return _ready("priced", [Item(title=lead, value=name, text=more, kind="price")])
        case ["value" | "price", "label" | "item" | "desc"] if context.form in DATA_FORMS:
            return _ready("figures", [Item(value=lead, label=name, text=more)])
        case ["date", "time"] if "item" not in roles:
            return _ready("facts", [Item(label=lead, value=rest, kind="time")])
        case ["time" | "date", "item" | "value"] | ["label", "item"]:
            role: Role = "timeline" if "timeline" in context.asks else "schedule"
            return _ready(role, [Item(label=lead, title=name, text=more)])
    return None


def _is_record(line: Line) -> bool:
    return line.marked.roles[:1] in (["item"], ["time"], ["date"], ["field"])


def _own_piece(line: Marked, context: Context) -> Piece | None:
    roles = set(line.roles)
    if context.form == "form" and (roles & {"field", "item", "heading"} or "__" in line.text):
        return None
    if context.form == "resume" and not roles & {"contact", "place"} and not _things(line):
        return None  # its dates belong to the job above
    if roles == {"field"} and "__" not in line.text:
        return _ready("fields", [Item(label=label) for label in re.split(r":? {2,}", line.text)])
    if roles == {"note"} and context.form != "form":
        return Piece("small", line.text)
    if roles == {"offer"} and len(line.text) <= _LONGEST_FACT and context.form not in PROSE_FORMS:
        return _ready("offer", [Item(title=line.text)])
    if quoted := _QUOTATION.fullmatch(line.text):
        return _ready("quote", [Item(text=quoted[1], label=quoted[2] or "")])
    if things := _things(line):
        tags = _ready("tags", [Item(text=thing) for thing in things])
        listed = Piece("list", children=tuple(Piece("item", thing) for thing in things))
        return tags if context.form == "resume" else listed
    seam = _BETWEEN_CONTACTS if "contact" in roles else _BETWEEN_FACTS
    facts = [_fact(part) for part in _parted(line, seam)]
    items = list(filter(None, facts))
    if not items or len(items) < len(facts):
        # Under a dish it would be taken for its description, or its last number for a price.
        is_remark = context.form in MENU_FORMS and roles and not roles & {"item", "desc", "price"}
        return _ready("paragraph", [Item(text=line.text)]) if is_remark else None
    is_contact = any(item.kind in ("phone", "email", "link", "handle") for item in items)
    is_senders = context.form in (*MENU_FORMS, "card", "resume") and roles == {"place"}
    return _ready("contacts" if is_contact or is_senders else "facts", items)


def _ready(role: Role, items: list[Item]) -> Piece:
    return Piece("block", block=Block(role, items=tuple(items)))


def _parted(line: Marked, seam: re.Pattern[str]) -> list[Marked]:
    """The line cut at each of these separators that stands between two of its records."""
    cuts = [
        found.span()
        for before, span in pairwise(line.printed)
        if (found := seam.fullmatch(line.text, before.end, span.start))
        and (not span.joined or span.role == "contact")
    ]
    edges = [0, *(edge for cut in cuts for edge in cut), len(line.text)]
    return [line.part(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _things(line: Marked) -> list[str]:
    """The things that a line lists between commas, if it is nothing but such a list."""
    parts = _parted(line, _BETWEEN_THINGS)
    is_listed = all("item" in part.roles and part.share > 0.8 for part in parts)
    is_alike = len({"price" in part.roles for part in parts}) == 1
    if len(parts) < _FEWEST_LISTED or not (is_listed and is_alike) or ". " in line.text:
        return []
    return [part.text.removesuffix(".") for part in parts]


def _fact(line: Marked) -> Item | None:
    """A date, place or the like with all that is said of it, and any label before it."""
    spans = line.printed
    values = [span for span in spans if span.role in VALUES]
    if not values or not {*line.roles} <= {*VALUES, "label"} or len(line.text) > _LONGEST_FACT:
        return None
    if [span.role for span in values] == ["was", "price"] and not line.unprinted[-1].strip(" ."):
        return Item(was=line.words(values[0]), value=line.words(values[1]), kind="price")
    main = values[0]
    label = line.part(0, main.start, EDGES).text if spans[0].role == "label" else ""
    kind = _kind(main.role, line.words(main), label)
    if not (label or kind) or len(label) > MAX_LABEL_CHARS or _is_sentences(line):
        return None
    value = line.part(main.start if label else 0)
    # A time after a date may be set smaller, where only a comma or the like stands between them.
    seam = line.text[main.end : values[1].start] if values[1:] else "."
    if main.role == "date" and seam.strip() and not seam.strip(EDGES) and values[1].role != "date":
        first, rest = line.part(main.start if label else 0, main.end), line.part(values[1].start)
        return Item(label=label, value=first.text, text=rest.text, kind=kind)
    if main.role == "date" and "contact" in line.roles:  # "by 2 April" "to Jo on 555-0100"
        first, rest = (
            line.part(main.start if label else 0, main.end),
            line.part(main.end, edges=EDGES),
        )
        return Item(label=label, value=first.text, text=rest.text, kind=kind)
    # What is exactly a link or a number can be followed; with other words it is a plain fact.
    is_exact = main.role != "contact" or not value.text.replace(line.words(main), "").strip(" .")
    words = (
        value.text if re.search(r"\b[^\W\d]{1,2}\.$", value.text) else value.text.removesuffix(".")
    )
    return Item(label=label, value=words, kind=kind if is_exact else "")


def _is_sentences(line: Marked) -> bool:
    return any(". " in gap for gap in line.unprinted)


def _kind(role: str, words: str, label: str) -> Kind:
    kinds: dict[str, Kind] = {"date": "date", "time": "time", "place": "place", "price": "price"}
    named: dict[str, Kind] = {"password": "password", "network": "network", "code": "code"}
    if role == "contact":
        return contact_kind(words)
    return kinds.get(role) or named.get(meaning("labels", label), "")
