"""Headings and what stands under them. Sibling sections may be the jobs or dishes of one block."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile

from msgspec.structs import replace

from anypage.core.content import Block, Item, Role, Text, plain
from anypage.core.runs import joined, runs_in, split, unbolded
from anypage.reading.structure.bodies import MAX_LINE_CHARS, body_blocks, points
from anypage.reading.structure.forms import with_answers
from anypage.reading.structure.lines import described, is_price, item_as, record_of, without_period
from anypage.reading.structure.peers import PRICED_FORMS, names_course, peers_in
from anypage.reading.structure.pieces import Piece, descend, lines_of, rejoined, text_in
from anypage.reading.structure.resumes import with_entries
from anypage.reading.words import fold, word_set
from anypage.resources.catalog.categories import categories

#: More than this under a heading is a section to read, and no card to glance at.
MAX_CARD_CHARS = 320
#: Categories whose `---` starts a new page.
DECKS = ("presentation", "carousel")
#: What an item can hold.
_SIMPLE = ("paragraph", "list", "picture")
_FORMS = {"report": "report", **dict.fromkeys(DECKS, "slide")}


@dataclass
class _Section:
    heading: Text = ""
    level: int = 2
    new_page: bool = False
    pieces: list[Piece] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def form_of(category: str) -> str:
    """The family of layouts that a category belongs to; empty if it is not known."""
    known = categories().get(category)
    return _FORMS.get(category) or (known.form if known else "")


def blocks_of(pieces: Iterable[Piece], category: str = "") -> list[Block]:
    """The blocks that pieces make, each with its heading, page break and notes."""
    form = form_of(category)
    pieces = with_answers(list(pieces), is_form=form == "form", is_strict=category == "worksheet")
    sections = _sections(with_entries(pieces) if form == "resume" else pieces)
    usual = peers_in(pieces, form).role
    blocks: list[Block] = []
    for run in _siblings(sections):
        if gathered := _gathered(run, form):
            blocks += _headed([gathered], run, heading="")
        else:
            for section in run:
                own = _listed(section) if form == "recipe" else section.pieces
                own = _unpriced(section) if form == "menu" else own
                blocks += _headed(body_blocks(own, form, usual), [section], section.heading)
    blocks = closed_up(blocks)
    if form in ("resume", "menu") and len(blocks) > 1 and _is_closing(*blocks[-2:]):
        blocks[-1] = replace(blocks[-1], role="note")
    return blocks


def _listed(section: _Section) -> list[Piece]:
    """A section's pieces, as a list if they are ingredients in bare lines."""
    lines = lines_of(section.pieces)
    is_named = fold(plain(section.heading)) in word_set("ingredients")
    if not is_named or not lines or not all(line.words for line in lines):
        return section.pieces
    return [Piece("list", children=tuple(Piece("item", line.text) for line in lines))]


def _unpriced(section: _Section) -> list[Piece]:
    """A menu's section, with the lines that open it as dishes if none has a price of its own."""
    is_spaced = any("\n" in plain(piece.text) for piece in section.pieces[:1])
    own = section.pieces[:1] if is_spaced else section.pieces
    lines = list(takewhile(lambda line: line.words[-1:] not in ".!:", lines_of(own)))
    if not names_course(section.heading) or len(lines) < 2 or peers_in(own, "menu").votes:
        return section.pieces
    dishes: list[Item] = []
    for line in lines:
        style, lead = runs_in(line.text)[0], runs_in(lines[0].text)[0]
        is_lesser = style.italic > lead.italic or style.bold < lead.bold
        if dishes and (is_lesser or line.words[0].islower() > lines[0].words[0].islower()):
            dishes[-1] = replace(dishes[-1], text=joined([dishes[-1].text, line.text], "\n"))
        else:
            dishes.append(described(line.text))
    left = rejoined(lines_of(section.pieces)[len(lines) :])
    return [Piece("block", block=Block("priced", items=tuple(dishes))), *left]


def _is_closing(before: Block, last: Block) -> bool:
    """Whether a last short line follows records, and so closes the whole and not their section."""
    is_line = last.role == "paragraph" and not last.heading and len(last.items) == 1
    return (
        is_line and before.role != "paragraph" and len(plain(last.items[0].text)) <= MAX_LINE_CHARS
    )


def _sections(pieces: Iterable[Piece]) -> list[_Section]:
    sections = [_Section()]
    for piece in pieces:
        last = sections[-1]
        if piece.tag == "break":
            sections.append(_Section(new_page=True))
        elif piece.tag == "heading":
            # A slide's picture often stands above its heading.
            opens_page = last.new_page and all(p.tag == "picture" for p in last.pieces)
            if last.heading or (last.pieces and not opens_page):
                sections.append(last := _Section())
            last.heading, last.level = unbolded(piece.text), min(6, max(2, piece.level))
        elif _opens_job(piece, last):
            name, *more = split(piece.text, "\n")
            about = [Piece("paragraph", joined(more, "\n"))] if more else []
            sections.append(_Section(plain(name), last.level, pieces=about))
        else:
            last.notes += [plain(p.text) for p in descend([piece]) if p.tag == "notes" and p.text]
            # A table or a footnote after the last dish or job is no part of it.
            if piece.tag not in (*_SIMPLE, "notes") and last.pieces and _is_record(last):
                sections.append(last := _Section())
            if piece.tag not in ("notes", "rule"):
                last.pieces.append(piece)
    return [section for section in sections if section.heading or section.pieces or section.notes]


def _opens_job(piece: Piece, last: _Section) -> bool:
    """Whether a paragraph after a job's points is the next job: bold words, and their years."""
    if piece.tag != "paragraph" or not last.pieces or last.pieces[-1].tag != "list":
        return False
    lines = split(piece.text, "\n")[:2]
    is_dated = any(without_period(line)[1] for line in lines)
    is_name = runs_in(piece.text)[0].bold and len(plain(lines[0])) <= MAX_LINE_CHARS
    return is_name and is_dated and last.level > 2 and bool(_job(last).value)


def _is_record(section: _Section) -> bool:
    return section.level > 2 and bool(_dish(section, "").value or _job(section).value)


def _siblings(sections: list[_Section]) -> list[list[_Section]]:
    """Runs of sections of one depth on one page that have no subsections; others stand alone."""

    def family(number: int) -> int:
        section = sections[number]
        is_parent = any(after.level > section.level for after in sections[number + 1 : number + 2])
        is_simple = all(piece.tag in _SIMPLE for piece in section.pieces)
        can_join = section.heading and is_simple and not is_parent and not section.new_page
        return section.level if can_join else -number

    return [[sections[n] for n in run] for _, run in groupby(range(len(sections)), family)]


def _gathered(run: Sequence[_Section], form: str) -> Block | None:
    """The one block whose items these sections are, if they are jobs, dishes, plans or cards."""
    first = run[0]
    is_simple = all(p.tag in _SIMPLE for s in run for p in s.pieces)
    if not first.heading or first.new_page or not is_simple:
        return None
    is_deep = first.level > 2
    dishes = [_dish(section, form) for section in run]
    if all(dish.value for dish in dishes) and (is_deep or len(run) > 1) and form != "report":
        role: Role = "plans" if any(dish.items for dish in dishes) else "priced"
        return Block(role, items=tuple(dishes))
    jobs = [_job(section) for section in run]
    dated = sum(bool(job.value) for job in jobs)
    is_brief = all(len(plain(text_in(section.pieces))) <= MAX_CARD_CHARS for section in run)
    are_jobs = all(job.title for job in jobs) and (2 * dated >= len(run) or form == "resume")
    if is_deep and are_jobs and (is_brief or form != "report"):
        return Block("entries", items=tuple(jobs))
    is_prose = all(b.role == "paragraph" for s in run for b in body_blocks(s.pieces, form))
    has_words = all(section.pieces for section in run)
    if is_deep and len(run) > 1 and is_brief and is_prose and has_words and form != "report":
        return Block("cards", items=tuple(_filled(Item(title=s.heading), s.pieces) for s in run))
    return None


def _filled(item: Item, pieces: Iterable[Piece]) -> Item:
    """An item with paragraphs as its text, a picture as its image, and the rest as its points."""
    for piece in pieces:
        if piece.tag == "paragraph" and not item.items:
            item = replace(item, text=joined([item.text, piece.text], "\n"))
        elif piece.tag == "picture" and not item.image and not piece.text:
            item = replace(item, image=piece.image, alt=piece.alt)
        else:
            item = replace(item, items=(*item.items, *points(piece)))
    return item


def _dish(section: _Section, form: str) -> Item:
    """A section as a priced item: one price stands in its heading, or on a line of its own."""
    lines = [line.piece for line in lines_of(section.pieces)]
    record = record_of(section.heading, expects_prices=form in PRICED_FORMS)
    if record and record.role == "priced" and record.items[0].title and not record.items[1:]:
        return _filled(record.items[0], lines)
    prices = [line for line in lines if line.tag == "paragraph" and is_price(line.text)]
    if len(prices) != 1:
        return Item()
    item = Item(title=section.heading, value=unbolded(prices[0].text), kind="price")
    return _filled(item, (line for line in lines if line is not prices[0]))


def _job(section: _Section) -> Item:
    """A section as an entry, with the years from its heading or from one of its first two lines."""
    item, lines = (
        item_as("entries", section.heading),
        [line.piece for line in lines_of(section.pieces)],
    )
    for number, line in enumerate(lines[:2]):
        words = plain(line.text)
        if not item.value and line.tag == "paragraph" and len(words) <= MAX_LINE_CHARS:
            rest, period = without_period(line.text)
            if period and not words.endswith("."):
                item, lines[number] = replace(item, value=period), replace(line, text=rest)
    return _filled(item, lines)


def _headed(blocks: list[Block], sections: Sequence[_Section], heading: Text) -> list[Block]:
    first, *rest = blocks or [Block("paragraph")]
    if first.heading and first.role == "chart" and not heading:
        heading = first.heading
    elif first.heading:  # a question keeps its own
        first, rest = Block("paragraph"), blocks
    notes = "\n".join(note for section in sections for note in section.notes)
    level = sections[0].level if heading else 2
    new_page = sections[0].new_page
    return [replace(first, heading=heading, level=level, new_page=new_page, notes=notes), *rest]


def closed_up(blocks: list[Block]) -> list[Block]:
    """The blocks, with a heading that has nothing of its own given to the items that follow it."""
    kept: list[Block] = []
    for block in blocks:
        last = kept[-1] if kept else None
        notes = joined([last.notes if last else "", block.notes], "\n")
        is_empty = last and not last.items and not last.header
        if last and is_empty and not last.heading and block.heading and not block.new_page:
            kept[-1] = replace(block, new_page=last.new_page, notes=notes)
        elif last and is_empty and not (block.heading or block.new_page):
            own = {"heading": last.heading, "level": last.level, "new_page": last.new_page}
            kept[-1] = replace(block, **own, notes=notes)
        elif last and not (block.heading or block.items or block.header or block.new_page):
            kept[-1] = replace(last, notes=notes)
        else:
            kept.append(block)
    return [block for block in kept if block.heading or block.items or block.header or block.notes]
