"""A whole source's pieces as Content: its head, its kind, its pages and its language."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from anypage.core.addresses import identified, texts_of, with_texts
from anypage.core.content import Block, Content, Figure, Item, Run, Text, plain
from anypage.core.content_json import checked
from anypage.core.runs import joined, normal, runs_in, split, unbolded
from anypage.reading.structure.forms import is_asking, leaves_room
from anypage.reading.structure.implied import (
    is_logo,
    with_bare_captions,
    with_bold_headings,
    with_captions,
    with_headed_lists,
)
from anypage.reading.structure.language import language_of
from anypage.reading.structure.letters import letter_of
from anypage.reading.structure.lines import (
    MAX_VALUE_CHARS,
    ends_in_stop,
    is_bare_price,
    is_price,
    record_of,
)
from anypage.reading.structure.parties import with_own_address, with_parties
from anypage.reading.structure.peers import is_menu, names_course
from anypage.reading.structure.pieces import Piece, descend, lines_of, text_in
from anypage.reading.structure.resumes import is_resume_heading
from anypage.reading.structure.sections import DECKS, blocks_of, closed_up, form_of
from anypage.reading.structure.typed import with_typed_structure, without_gaps
from anypage.reading.values import has_money, kind_of
from anypage.reading.words import fold, meaning, word_set
from anypage.resources.catalog.categories import categories_by_name, name_key

#: About a full page of running text.
MIN_REPORT_CHARS = 2500
#: A paragraph of this length is running text, and one under it may be a subtitle.
MAX_SUBTITLE_CHARS = 120
#: More than this between two rules is a chapter, and no slide.
MAX_SLIDE_CHARS = 900
#: The longest name of a category has this many words.
_MAX_NAME_WORDS = 4
#: Forms that a title's words may name although the text is long.
_LONG_FORMS = ("resume", "letter", "newsletter", "menu", "recipe", "brochure", "form", "invoice")
#: More running text than an introduction, beside which a title's word needs the roles below.
_MAX_INTRODUCTION_CHARS = 600
#: An invoice may head its items, its terms and how to pay.
_MAX_HEADINGS_BESIDE_TABLE = 3
_NEEDED_ROLES = {
    "form": {"fields", "questions", "checklist"},
    "menu": {"priced", "plans"},
    "price-list": {"priced", "plans", "table"},
    "invoice": {"priced", "table"},
    "recipe": {"steps", "list"},
}


def content_of(
    pieces: Sequence[Piece],
    known: Content,
    *,
    spells_links: bool = True,
    bolds_headings: bool = False,
) -> Content:
    """The content that pieces make, beside what is `known` from front matter or from the user.

    Bold lines may be headings if the source has no others, or if its writer `bolds_headings`.
    """
    bolds_headings = bolds_headings or not any(piece.tag == "heading" for piece in pieces[1:])
    pieces = with_typed_structure([piece for piece in pieces if piece.tag != "notes" or piece.text])
    pieces = with_captions(pieces)
    logos = [piece for piece in pieces if piece.tag == "picture" and is_logo(piece)]
    figures = tuple(Figure(p.image, alt=p.alt, caption=p.text, kind="logo") for p in logos[:1])
    pieces = [piece for piece in pieces if not any(piece is logo for logo in logos[:1])]
    lang = known.lang or language_of(plain(text_in(pieces)) + plain(known.title))
    known = replace(known, figures=figures, lang=lang)
    may_be_letter = not known.category or form_of(known.category) == "letter"
    letter = letter_of(pieces, known) if may_be_letter else None
    content = without_gaps(checked(letter or _sectioned(pieces, known, bolds_headings)))
    is_for_paper = spells_links and content.category not in (*DECKS, "report")
    return _with_addresses(content) if is_for_paper else content


def _sectioned(pieces: list[Piece], known: Content, bolds_headings: bool) -> Content:
    category = known.category or ("presentation" if _is_deck(pieces) else "")
    menu = "restaurant menu" if not category and is_menu(pieces) else ""
    if category not in DECKS and form_of(category or menu) not in ("menu", "resume"):
        pieces = with_bare_captions(pieces)
    if category in DECKS:
        pieces = with_headed_lists(list(_paged(pieces, has_title=bool(known.title))))
    elif bolds_headings:
        named = category_named_in(plain(known.title or text_in(pieces[:1])).partition("\n")[0])
        form = form_of(category or named or menu) or ("form" if leaves_room(pieces) else "")
        pieces = with_bold_headings(pieces, form)
    content, body = _head(pieces, known, is_deck=category in DECKS)
    category = category or _named(content, body) or menu
    category = category or ("registration form" if leaves_room(body) else "")
    if _is_booklet(category):
        body = [Piece("break") if piece.tag == "rule" else piece for piece in body]
    blocks = blocks_of(body, category)
    if not category and (category := _shaped(content, blocks)):
        blocks = blocks_of(body, category)
    names = [category_named_in(plain(text)) for text in (content.title, content.subtitle)]
    if form_of(category) == "invoice" and not content.brand and names == ["", category]:
        # The firm's name stands first, above or beside the word "Invoice".
        content = replace(content, brand=content.title, title=content.subtitle, subtitle="")
    content = replace(content, category=category, blocks=tuple(blocks))
    if form_of(category) == "invoice":
        return with_parties(_with_own_name(content))
    return with_own_address(_with_person(content)) if form_of(category) == "resume" else content


def _with_own_name(content: Content) -> Content:
    """A bill under its firm's name, with a first fact such as "Quotation: Q-114" as its title."""
    first, *rest = content.blocks or [Block("paragraph")]
    fact = first.items[0] if first.role == "facts" and first.items else Item()
    kind = category_named_in(plain(fact.label))
    if content.brand or category_named_in(plain(content.title)) or form_of(kind) != "invoice":
        return content
    if len(plain(fact.label).split()) > 1:  # "Invoice date"
        return content
    blocks = closed_up([replace(first, items=first.items[1:]), *rest])
    title = joined([fact.label, fact.value], " ")
    return replace(content, category=kind, brand=content.title, title=title, blocks=tuple(blocks))


def _with_person(content: Content) -> Content:
    """A resume that is headed "Curriculum Vitae", with its "Name: ..." as the title."""
    first, *rest = content.blocks or [Block("paragraph")]
    fact = first.items[0] if first.role in ("facts", "contacts") and first.items else Item()
    is_name = fold(plain(fact.label)) in ("name", "full name")
    if not is_name or content.kicker or not category_named_in(plain(content.title)):
        return content
    role = first.role if first.heading else "contacts"
    blocks = closed_up([replace(first, role=role, items=first.items[1:]), *rest])
    return replace(content, kicker=content.title, title=unbolded(fact.value), blocks=tuple(blocks))


def _is_booklet(category: str) -> bool:
    """Whether a rule turns the page, as in a programme."""
    return form_of(category) == "brochure" or "program" in category or category == "event schedule"


def without_comments(content: Content) -> tuple[Content, tuple[str, ...]]:
    """A content that has no speaker without its notes, and those notes.

    Notes are saved with a page, and a comment on a flyer was never meant to be sent with it.
    """
    if content.category in DECKS or form_of(content.category) == "slide":
        return content, ()
    notes = tuple(filter(None, (content.notes, *(block.notes for block in content.blocks))))
    blocks = closed_up([replace(block, notes="") for block in content.blocks])
    return replace(content, notes="", blocks=tuple(blocks)) if notes else content, notes


def category_named_in(text: str) -> str:
    """The category whose name, the longest and then the last, stands in a short text."""
    words, known = name_key(text[: 2 * MAX_SUBTITLE_CHARS]).split(), categories_by_name()
    phrases = (
        " ".join(words[start : start + count])
        for count in range(_MAX_NAME_WORDS, 0, -1)
        for start in range(len(words) - count, -1, -1)
    )
    return next((known[phrase].name for phrase in phrases if phrase in known), "")


def _is_deck(pieces: Sequence[Piece]) -> bool:
    """Whether rules part the source into three or more short parts that mostly have headings."""
    parts: list[list[Piece]] = [[]]
    for piece in pieces:
        if piece.tag == "rule":
            parts.append([])
        else:
            parts[-1].append(piece)
    parts = [part for part in parts if part]
    headed = sum(any(piece.tag == "heading" for piece in part[:3]) for part in parts)
    short = sum(len(plain(text_in(part))) <= MAX_SLIDE_CHARS for part in parts)
    if len(parts) < 3 or 3 * min(headed, short) < 2 * len(parts):
        return False
    # People also rule off the sections of a menu, a resume or an invoice.
    title = next(piece.text for piece in pieces if piece.tag == "heading")
    sheet = Content(title=title)
    kind = category_named_in(plain(title)) or _shaped(sheet, blocks_of(pieces))
    is_sheet = form_of(kind) in ("menu", "price-list", "resume", "invoice", "recipe", "letter")
    return not is_sheet and not _is_booklet(category_named_in(plain(title)))


def _paged(pieces: Sequence[Piece], *, has_title: bool) -> Iterator[Piece]:
    """A deck's pieces with a break for each rule, or else before headings, as Pandoc has it."""
    if has_title and pieces and pieces[0].tag not in ("break", "rule"):
        yield Piece("break")
    if any(piece.tag in ("rule", "break") for piece in pieces):
        yield from (Piece("break") if piece.tag == "rule" else piece for piece in pieces)
        return
    shown = [piece for piece in pieces if piece.tag != "notes"]
    first = next((piece for piece in shown if piece.tag == "heading"), None)
    filled = [
        piece.level
        for piece, after in pairwise(shown)
        if piece.tag == "heading" and after.tag != "heading" and (has_title or piece is not first)
    ]
    for piece in pieces:
        if piece.tag == "heading" and piece is not first and piece.level <= min(filled, default=6):
            yield Piece("break")
        yield piece


def _head(pieces: list[Piece], known: Content, *, is_deck: bool) -> tuple[Content, list[Piece]]:
    """The content with its title and the lines around that, and the pieces that are left."""
    end = next((n for n, piece in enumerate(pieces) if piece.tag == "break"), len(pieces))
    page, later = pieces[:end], pieces[end:]
    shown = [piece for piece in page if piece.tag not in ("notes", "picture", "rule")]
    title = _title(shown, known, is_deck)
    content, changed = known, dict[int, Text]()
    at = -1
    if title:
        at = next(n for n, piece in enumerate(shown) if piece is title)
        first, *more = [title.text] if title.tag == "heading" else split(title.text, "\n")
        content, changed[id(title)] = replace(content, title=unbolded(first)), joined(more, "\n")
        if at == 1 and not content.kicker and _is_phrase(shown[0], MAX_VALUE_CHARS):
            content, changed[id(shown[0])] = replace(content, kicker=unbolded(shown[0].text)), ""
    below = shown[at + 1 : at + 3] if title and not changed[id(title)] else []
    has_picture = any(
        a is b and after.tag == "picture" for a, after in pairwise(page) for b in below[:1]
    )
    is_section = has_picture and below[0].tag == "heading" and not is_deck
    if below and form_of(known.category or category_named_in(plain(content.title))) == "form":
        is_section = is_section or is_asking(plain(below[0].text).partition("\n")[0])
    if below and not is_deck and is_resume_heading(plain(below[0].text).partition("\n")[0]):
        is_section = True
    is_only = [piece for piece in shown[at + 1 :] if piece.tag == "heading"] == below[:1]
    says_when = below and is_only and kind_of(plain(below[0].text)) == "date"
    if (
        below
        and not content.subtitle
        and (says_when or (not is_section and _is_subtitle(below, is_deck)))
    ):
        first, *more = split(below[0].text, "\n")
        content, changed[id(below[0])] = (
            replace(content, subtitle=unbolded(first)),
            joined(more, "\n"),
        )
    # Notes under a later heading are that section's.
    sections = [n for n, p in enumerate(page) if p.tag == "heading" and id(p) not in changed]
    own = page[: sections[0]] if sections else page
    notes = [plain(piece.text) for piece in own if piece.tag == "notes"]
    changed |= {id(piece): "" for piece in own if piece.tag == "notes"}
    left = [
        replace(piece, tag="paragraph", text=changed[id(piece)]) if id(piece) in changed else piece
        for piece in page
        if changed.get(id(piece), True)
    ]
    body = left + later
    return replace(content, notes="\n".join(notes)), _levelled(body)


def _title(shown: list[Piece], known: Content, is_deck: bool) -> Piece | None:
    headings = [piece for piece in shown if piece.tag == "heading"]
    if known.title:
        return next((h for h in headings[:1] if plain(h.text) == plain(known.title)), None)
    if named := [heading for heading in headings if heading.level == 0]:
        return named[0]
    if headings:
        first = headings[0]
        is_alone = all(other.level > first.level for other in headings[1:])
        opens = first is shown[0] and (is_deck or [p.tag for p in shown[1:2]] == ["heading"])
        if (first.level == 1 and (is_alone or first is shown[0])) or opens:
            return first
        if is_alone and first is shown[0]:
            return first
    if shown and shown[0].tag == "paragraph":
        line = split(shown[0].text, "\n")[0]
        if _is_phrase(Piece("paragraph", line), MAX_SUBTITLE_CHARS) and not (
            ends_in_stop(plain(line)) or plain(line).endswith(":")
        ):
            return shown[0]
    return None


def _is_phrase(piece: Piece, longest: int) -> bool:
    record = record_of(piece.text)
    is_paired = record is not None and record.role == "facts" and plain(piece.text)[-1] != "."
    is_record = record is not None and (record.sure or is_paired or record.role == "priced")
    is_line = piece.tag in ("paragraph", "heading") and "\n" not in plain(piece.text)
    return is_line and len(plain(piece.text)) <= longest and not is_record


def _is_subtitle(below: list[Piece], is_deck: bool) -> bool:
    piece, *after = below
    if piece.tag == "subtitle":
        return bool(piece.text)
    if piece.tag == "heading":
        is_empty = not after or (after[0].tag == "heading" and after[0].level <= piece.level)
        return is_empty or (is_deck and after[0].tag == "paragraph")
    if piece.tag != "paragraph":
        return False
    line, *more = split(piece.text, "\n")
    if is_price(line) and not is_deck:
        return False
    records = [record_of(own.text) for own in lines_of(below) if own.words]
    times = [bool(record and record.role == "schedule") for record in records]
    if times[0] and any(times[1:]):
        return False  # the first of a day's events
    prices = sum(has_money(own.words) for own in lines_of(below))
    if any(map(is_bare_price, more[:1])) and prices > 1:
        return False  # the first name in a list of prices
    if more[1:] and all(has_money(plain(own)) for own in (line, *more[:2])):
        return False  # the first of its rows
    is_opening = plain(line).endswith((",", ":"))
    return _is_phrase(replace(piece, text=line), MAX_SUBTITLE_CHARS) and not is_opening


def _levelled(pieces: list[Piece]) -> list[Piece]:
    """The pieces with the depths of their headings counted from 2, without gaps."""
    levels = sorted({piece.level for piece in pieces if piece.tag == "heading"})
    return [
        replace(piece, level=2 + levels.index(piece.level)) if piece.tag == "heading" else piece
        for piece in pieces
    ]


def _prose_chars(pieces: Sequence[Piece]) -> int:
    lengths = (len(plain(piece.text)) for piece in descend(pieces) if piece.tag == "paragraph")
    return sum(length for length in lengths if length > MAX_SUBTITLE_CHARS)


def _named(head: Content, body: Sequence[Piece]) -> str:
    """The category that the head names, or "report" for long prose."""
    lines = [plain(text) for text in (head.title, head.kicker, head.subtitle)]
    named = next(filter(None, map(category_named_in, lines)), "")
    if named == "wedding program" and meaning("titles", "\n".join(lines)) == "memorial card":
        return "memorial card"  # a funeral has an order of service too
    if not named and (told := meaning("titles", "\n".join(lines))):
        blocks = blocks_of(body)
        roles, has_articles = {b.role for b in blocks}, sum(bool(b.heading) for b in blocks) > 2
        fits = roles & _NEEDED_ROLES.get(form_of(told), roles)
        named = told if fits and (has_articles or told != "newsletter") else ""
    prose, needed = _prose_chars(body), _NEEDED_ROLES.get(form_of(named))
    if needed and prose > _MAX_INTRODUCTION_CHARS:  # a "Soil survey" asks no questions
        named = named if needed & {block.role for block in blocks_of(body, named)} else ""
    if prose >= MIN_REPORT_CHARS and form_of(named) not in _LONG_FORMS:
        return "" if _shaped(head, blocks_of(body)) == "resume" else "report"
    # A deck is known by its breaks, and a title may only mention one.
    return "" if named in DECKS else named


def _shaped(head: Content, blocks: Sequence[Block]) -> str:
    """The category that the blocks' roles suggest, if they suggest one."""
    counts: Counter[str] = Counter()
    for block in blocks:
        counts[block.role] += len(block.items)
    most = counts.total() / 2
    headings = sum(bool(block.heading) for block in blocks)
    if counts["entries"] and (counts["contacts"] or (counts["entries"] > 1 and headings > 1)):
        return "resume"
    named = [plain(block.heading) for block in blocks if block.heading]
    is_personal = counts["contacts"] and 1 < len(plain(head.title).split()) <= _MAX_NAME_WORDS
    if is_personal and 3 * sum(map(is_resume_heading, named)) >= 2 * len(named) > 4:
        return "resume"
    if {meaning("headings", plain(block.heading)) for block in blocks} >= {"past", "work"}:
        return "resume" if len(plain(head.title).split()) <= _MAX_NAME_WORDS else ""
    if counts["steps"] and any(fold(plain(b.heading)) in word_set("ingredients") for b in blocks):
        return "recipe card"
    # A report may hold a table of totals, or a week, among its other sections.
    tables = sum(block.role in ("table", "week", "chart") for block in blocks)
    is_one_table = headings <= _MAX_HEADINGS_BESIDE_TABLE
    has_totals = any(block.totals for block in blocks)
    if has_totals and is_one_table and tables == 1 and counts["table"] + counts["facts"] >= most:
        return "invoice"
    if counts["week"] and (is_one_table or counts["week"] >= most):
        return "weekly class timetable"
    dishes = (item.title for block in blocks for item in block.items)
    has_food = headings > 1 and any(map(names_course, (*named, *dishes)))
    # Dots also lead from a song to its composer.
    counts["priced"] -= sum(
        bool(item.value) and not re.search(r"\d", plain(item.value))
        for block in blocks
        for item in block.items
        if block.role == "priced"
    )
    counts["fields"] += counts["checklist"] if counts["fields"] > 2 else 0
    kinds = {
        "priced": "restaurant menu" if has_food else "price list",
        "schedule": "event schedule",
        "fields": "registration form",
        "checklist": "checklist",
        "timeline": "timeline infographic",
    }
    if kind_of(plain(head.subtitle)) == "date" and not headings:  # an event, and its tickets
        del kinds["priced"]
    if fitting := [name for role, name in kinds.items() if counts[role] > max(2, most)]:
        return fitting[0]
    lines = [plain(i.text) for b in blocks if b.role == "paragraph" for i in b.items]
    greetings = [line for line in lines if line.partition("\n")[0].endswith(",")]
    if sum(len(line.partition("\n")[0]) < MAX_VALUE_CHARS / 2 for line in greetings) > 1:
        return "business letter"
    length = sum(
        len(plain(t)) for t in texts_of(identified(replace(head, blocks=tuple(blocks)))).values()
    )
    return "report" if length >= 2 * MIN_REPORT_CHARS else ""


def _with_addresses(content: Content) -> Content:
    """The content with each link's address after its words, since paper cannot be clicked."""

    def spelled(text: Text) -> Iterator[Run]:
        runs, shown = runs_in(text), re.sub(r"\W", "", plain(text)).casefold()
        for run, after in zip(runs, (*runs[1:], Run("")), strict=True):
            yield run
            address = re.sub("^(mailto|tel):", "", run.link)
            core = re.sub(r"^https?://(www\.)?|\W", "", address).casefold()
            if after.link != run.link and core not in shown:
                yield Run(f" ({address})")

    linked = {key: text for key, text in texts_of(content).items() if not isinstance(text, str)}
    return with_texts(content, {key: normal(spelled(text)) for key, text in linked.items()})
