"""A brief that runs on: its spans become records, and those a head and blocks."""

from itertools import pairwise

from msgspec.structs import replace

from anypage.core.content import Content
from anypage.reading.adjustments import asked_totals, is_adjustment, with_rates_whole
from anypage.reading.blocks import blocks_of
from anypage.reading.context import PROSE_FORMS, Context
from anypage.reading.head import SUBJECT_FORMS, with_head
from anypage.reading.joining import records_of
from anypage.reading.leftovers import left_out
from anypage.reading.marked import Marked
from anypage.reading.pasted import as_pasted
from anypage.reading.placeholders import with_slots
from anypage.reading.records import Piece, Record, pieces_of
from anypage.reading.recutting import with_quantities
from anypage.reading.tagger.labels import Span
from anypage.reading.trees import with_top_person
from anypage.reading.words import meaning

# Forms that are nothing without their lists.
_LISTING_FORMS = ("menu", "price-list", "invoice", "resume", "recipe", "schedule")
_REMARKS = ("text", "note", "offer", "desc", "value", "label")


def grouped(
    marked: Marked, said: dict[str, list[str]], context: Context
) -> tuple[Content, tuple[str, ...]]:
    """The content of the printed spans, and the clauses left out. `said` has the other spans."""
    text = marked.text
    spans = as_pasted(text, marked.spans, context)
    if context.form == "invoice":
        spans = with_quantities(text, with_rates_whole(text, spans))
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
    records.sort(key=lambda record: record.pieces[0].start)

    # With nothing to print, words for the kind of page describe it: "bills a client".
    kinds = [kind for kind in said["kind"] if pieces or len(kind.split()) <= 2]
    subject = f"{omitted[0]} {kinds[0]}" if omitted and kinds else ""  # "Volunteer rota"
    is_untitled = context.form in SUBJECT_FORMS and all(p.role != "title" for p in pieces)
    if is_untitled and subject and text.startswith(subject) and " " not in omitted[0]:
        kinds = [subject]
    content, body = with_head(records, kinds, context)
    blocks = (*blocks_of(body, context, text), *content.blocks)
    content = replace(content, category=context.category, lang=context.lang, blocks=blocks)
    is_unwritten = all(record.role == "placeholder" for record in body)
    has_parts = any(block.role != "paragraph" for block in blocks) or "calendar" in context.asks
    if is_unwritten and not has_parts and (not pieces or context.form in _LISTING_FORMS):
        content = with_slots(content)
        context.notes.append(
            "The brief has few words to print, so the page has [placeholders] to fill in."
        )
    return content, omitted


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
