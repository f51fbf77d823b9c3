"""A brief that runs on: its spans become records, and those a head and blocks."""

import re
from itertools import pairwise

from msgspec.structs import replace

from anypage.core.content import Content
from anypage.reading.adjustments import asked_totals, is_adjustment, with_rates_whole
from anypage.reading.blocks import PAGED, blocks_of
from anypage.reading.charges import with_charges
from anypage.reading.context import PROSE_FORMS, Context
from anypage.reading.head import SUBJECT_FORMS, with_head
from anypage.reading.hours import HOURS, hours_in
from anypage.reading.invoice_ends import with_sums_apart, with_terms_whole
from anypage.reading.joining import records_of
from anypage.reading.leftovers import left_out
from anypage.reading.marked import Marked
from anypage.reading.pasted import as_pasted
from anypage.reading.placeholders import with_slots
from anypage.reading.questions import blanks_in, questions_in
from anypage.reading.records import Piece, Record, pieces_of
from anypage.reading.recutting import recut
from anypage.reading.sentences import is_chat, is_in, with_back, with_sentences_whole, without_talk
from anypage.reading.structure.documents import category_named_in
from anypage.reading.tagger.labels import Span
from anypage.reading.trees import with_top_person
from anypage.reading.words import meaning

# Forms that are nothing without their lists.
_LISTING_FORMS = ("menu", "price-list", "invoice", "resume", "recipe", "schedule")
_FEWEST_FIELDS = 2  # that make a form of any kind of page
_SUBJECT = re.compile(r"(?:^|\ban? )((?:(?!an? )[^\W\d]+ )?[^\W\d]{5,}) $")
_REMARKS = ("text", "note", "offer", "desc", "value", "label")


def grouped(
    marked: Marked, said: dict[str, list[str]], context: Context
) -> tuple[Content, tuple[str, ...]]:
    """The content of the printed spans, and the clauses left out. `said` has the other spans."""
    if context.form == "invoice":
        marked = with_terms_whole(with_sums_apart(marked, context.lang))
    text = marked.text
    spans = without_talk(text, as_pasted(text, marked.spans, context), context)
    spans, back = (spans, []) if context.category in PAGED else with_back(text, spans)
    spans = _with_title_whole(text, spans, context)
    made = _ready_made(text, spans, context)
    has_hours = any(piece.block and piece.block.role == "schedule" for piece in made)
    if has_hours and context.category == "shift roster":
        context = replace(context, category=HOURS)
    for piece in made:
        recut(text, spans, piece.start, piece.end, [Span("feature", piece.start, piece.end)])
        # Its digits and stops must not be read as the number or the lead of what follows.
        text = text[: piece.start] + "\n" * (piece.end - piece.start) + text[piece.end :]
    if context.form == "invoice":
        spans = with_charges(text, with_rates_whole(text, spans))
    elif context.form not in PROSE_FORMS:
        spans = with_sentences_whole(text, spans, context)
    pieces = pieces_of(text, spans)
    used = [(p.start, p.end) for p in pieces] + [(span.start, span.end) for span in spans]
    omitted = left_out(text, used, {span.start for span in spans if span.role in ("kind", "look")})
    if context.form == "invoice" and any(piece.role == "item" for piece in pieces):
        # "VAT 20%" before its amount, or "20%" after its label, is a line of the totals already.
        lone = (p for p, after in pairwise([*pieces, None]) if p and not (after and after.joined))
        asked = [p.text for p in lone if p.role in _REMARKS and is_adjustment(p.text)]
        asked += filter(is_adjustment, omitted)
        pieces = [piece for piece in pieces if piece.text not in asked]
        omitted = tuple(clause for clause in omitted if clause not in asked)
        totals = asked_totals(said["feature"] + said["write"] + asked)
        context = replace(context, totals=tuple(totals))
    records = records_of(pieces, is_prose=context.form in PROSE_FORMS)
    dates = [record.words() for record in records if not record.but("date")]
    context = replace(context, headline=" ".join([context.headline, *dates]))
    if "tree" in context.asks:
        records = with_top_person(records, text)
    records += _to_write(text, spans, context)
    records += [Record((piece,)) for piece in made]
    records.sort(key=lambda record: record.pieces[0].start)
    behind = [record for record in records if is_in(back, record.pieces[0].start)]
    records = [record for record in records if record not in behind]

    # With nothing to print, words for the kind of page describe it: "bills a client".
    kinds = [kind for kind in said["kind"] if pieces or len(kind.split()) <= 2]
    if context.form in SUBJECT_FORMS:
        kinds = _with_subject(text, spans) or kinds
    content, body = with_head(records, kinds, context)
    blocks = (*blocks_of(body, context, text), *content.blocks)
    # The back is read in the order typed, and a place there is no address of the sender's.
    back_of = replace(
        context, in_order=True, category="" if context.form == "card" else context.category
    )
    blocks += tuple(replace(block, place="back") for block in blocks_of(behind, back_of, text))
    content = replace(content, category=context.category, lang=context.lang, blocks=blocks)
    is_unwritten = all(record.role == "placeholder" for record in body)
    has_parts = any(block.role != "paragraph" for block in blocks) or "calendar" in context.asks
    if is_unwritten and not has_parts and (not pieces or context.form in _LISTING_FORMS):
        content = with_slots(content)
        context.notes.append(
            "The brief has few words to print, so the page has [placeholders] to fill in."
        )
    return content, omitted


def _ready_made(text: str, spans: list[Span], context: Context) -> list[Piece]:
    """The blocks that sentences spell out: a form's questions, or several things' hours."""
    fields = sum(span.role == "field" for span in spans)
    if context.category == "worksheet" or context.form == "planner":
        return []
    is_form = (context.form == "form" and fields) or fields >= _FEWEST_FIELDS
    if is_form:
        return list(questions_in(text, spans))
    return hours_in(text, spans, context) or list(blanks_in(text, spans))


def _with_title_whole(text: str, spans: list[Span], context: Context) -> list[Span]:
    """The spans, with "Volunteer" and "form" as one title, and "The" before "water is off"."""
    if (
        context.form in (*SUBJECT_FORMS, "sign")
        and spans[1:]
        and all(s.role != "title" for s in spans)
    ):
        is_name = spans[1].role == "kind" or category_named_in(text[spans[0].start : spans[0].end])
        if spans[0].role in ("heading", "label") and is_name:
            spans = [replace(spans[0], role="title"), *spans[1:]]
    for n, title in enumerate(spans):
        if title.role != "title":
            continue
        if text[title.start].islower() and text.endswith("The ", 0, title.start):
            title = replace(title, start=title.start - len("The "))
        for kind in spans[n + 1 : n + 2]:
            if kind.role == "kind" and text[title.end : kind.end] == " form":
                title = replace(title, end=kind.end)
        recut(text, spans, title.start, title.end, [title])
        break
    return spans


def _with_subject(text: str, spans: list[Span]) -> list[str]:
    """The page's kind with the words before it that say which: "Make a" "new patient form"."""
    if not spans or spans[0].role != "kind" or " " in text[spans[0].start : spans[0].end]:
        return []
    found = _SUBJECT.search(text, 0, spans[0].start)
    is_subject = found and not is_chat(found[1]) and not meaning("styles", found[1])
    is_named = text[0].isupper() and found and not found.start()  # "Entry form for the bake off"
    is_wanted = is_named or all(span.role != "title" for span in spans)
    return [text[found.start(1) : spans[0].end]] if found and is_subject and is_wanted else []


def is_sum(wish: str) -> bool:
    """Whether a wish is for a total, a tax or the like."""
    return bool(meaning("totals", wish))


def _to_write(text: str, spans: list[Span], context: Context) -> list[Record]:
    """A placeholder for each request to write something, in the user's own words."""
    return [
        Record((Piece("placeholder", f"[{wish}]", span.start, span.end, gap="\n"),))
        for span in spans
        if span.role == "write"
        and (wish := text[span.start : span.end])
        and not (context.form == "invoice" and is_sum(wish))
    ]
