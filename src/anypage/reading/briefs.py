"""Reads a brief or pasted text: the tagger marks its spans, and plain code makes a page of them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from anypage.core import limits
from anypage.core.addresses import identified, strings_of
from anypage.core.content import Block, Content, Item
from anypage.core.errors import InputError
from anypage.core.fault import Fault
from anypage.core.reading import Reading
from anypage.reading import tagger
from anypage.reading.adjustments import asked_totals, is_adjustment, unapplied, with_rates_whole
from anypage.reading.blocks import PAGED, blocks_of
from anypage.reading.context import PROSE_FORMS, Context
from anypage.reading.head import SUBJECT_FORMS, with_head
from anypage.reading.joining import records_of
from anypage.reading.kinds import category_of, opening_of
from anypage.reading.leftovers import left_out, with_safety_net
from anypage.reading.pasted import as_pasted
from anypage.reading.placeholders import with_slots
from anypage.reading.records import HEAD, Piece, Record, pieces_of
from anypage.reading.recutting import with_corrections_apart, with_old_prices, with_quantities
from anypage.reading.structure.documents import category_named_in
from anypage.reading.sums import with_sums
from anypage.reading.tagger.labels import OBEYED, Span, Tagging
from anypage.reading.timetables import month_of, wants_calendar
from anypage.reading.trees import with_top_person
from anypage.reading.wishes import (
    count_of,
    rows_in,
    wanted,
    wishes_of,
    with_featured,
    with_hook,
    with_qr,
)
from anypage.reading.words import fold, meaning, meanings, other_words, word_set
from anypage.resources.catalog.categories import categories, find_category

_ANY_DATE = "12/3"  # in no language, and of no season
_LONGEST_SWAYED = 1500  # characters; in a longer text a date counts for too little
_SURE = 0.5  # of the headline; below this another choice is at least as likely
# Forms that are nothing without their lists.
_LISTING_FORMS = ("menu", "price-list", "invoice", "resume", "recipe", "schedule")
_ASKED_BY = {"org chart": "tree", "seating plan": "seating", "line chart": "chart"}
_REMARKS = ("text", "note", "offer", "desc", "value", "label")
_MOST_HIGHLIGHTS = 3
_CORRECTING = "`anypage read` writes the reading as Markdown; edit that and give it to `make`."
#: The roles of block that grant each feature. Devices and counts are granted by the wishes.
_GRANTED_BY = {
    "qr": ("qr",),
    "chart": ("chart",), "bar": ("chart",), "line": ("chart",), "donut": ("chart",),
    "tree": ("tree",),
    "seating": ("cards",),
    "timeline": ("timeline",),
    "calendar": ("calendar",),
    "table": ("table", "week", "calendar", "plans", "priced", "schedule", "cards"),
    "checklist": ("checklist",),
    "numbered": ("steps", "questions"),
    "rows": ("table", "fields", "questions", "signatures"),
    "blanks": ("table", "fields", "questions", "signatures"),
}  # fmt: skip


def read_brief(text: str, *, category: str = "") -> Reading:
    """What a brief asks to have on a page. `category` overrides the kind of page that it names."""
    limits.enforce(len(text), limits.MAX_TEXT_CHARS, "characters", "split the text")
    text = "\n".join(text.lstrip("\ufeff").splitlines()).strip()
    if not text:
        raise InputError("The brief is empty; say what the page is for and what it should say.")
    category = find_category(category).name if category else ""
    try:
        tagging = _with_undated_occasion(text, tagger.tag(text))
    except tagger.EncoderMissing as error:
        return as_typed([line for line in text.splitlines() if line.strip()], category, error)
    return read_tagged(text, tagging, category=category)


def _with_undated_occasion(text: str, tagging: Tagging) -> Tagging:
    """The kind, mood and subject as they are read without the dates, which must not sway them."""
    dates = [span for span in tagging.spans if span.role == "date"]
    if not dates or len(text) > _LONGEST_SWAYED:
        return tagging
    for span in reversed(dates):
        text = text[: span.start] + _ANY_DATE + text[span.end :]
    undated = tagger.tag(text)
    return replace(tagging, category=undated.category, mood=undated.mood, subject=undated.subject)


def as_typed(texts: list[str], category: str, error: Exception) -> Reading:
    """Texts that could not be read, the first as the title, with a fault that says why."""
    has_title = len(texts[0]) <= 100  # characters; a longer text is a paragraph
    items = tuple(Item(text=text) for text in texts[has_title:])
    blocks = (Block("paragraph", items=items),) if items else ()
    content = Content(category=category, title=texts[0] if has_title else "", blocks=blocks)
    fault = Fault("no-encoder", f"The text is set as it was typed. {error}", unit="")
    return Reading(identified(content), faults=(fault,))


def read_tagged(text: str, tagging: Tagging, *, category: str = "") -> Reading:
    """The reading of a text whose spans are already marked."""
    spans = with_corrections_apart(text, _with_plain_wishes(text, tagging.spans), tagging.lang)
    spans = with_old_prices(text, with_safety_net(text, replace(tagging, spans=tuple(spans))))
    said = {role: [text[s.start : s.end] for s in spans if s.role == role] for role in OBEYED}
    opening = opening_of(text, spans)
    category = category or category_of(tagging.category, said["kind"], opening)
    context = Context(category, tagging.lang)
    spans = as_pasted(text, _with_own_heading(text, spans), context)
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
    context = _with_asks(context, said, records)
    if "tree" in context.asks:
        records = with_top_person(records, text)
    to_write = _to_write(text, spans, context)
    records = sorted([*records, *to_write], key=lambda record: record.pieces[0].start)

    # With nothing to print, words for the kind of page describe it: "bills a client".
    kinds = [kind for kind in said["kind"] if pieces or len(kind.split()) <= 2]
    subject = f"{omitted[0]} {kinds[0]}" if omitted and kinds else ""  # "Volunteer rota"
    is_untitled = context.form in SUBJECT_FORMS and all(p.role != "title" for p in pieces)
    if is_untitled and subject and text.startswith(subject) and " " not in omitted[0]:
        kinds = [subject]
    content, body = with_head(records, kinds, context)
    wishes = wishes_of(said["look"], said["feature"] + said["kind"], context.category, context.lang)
    if context.category in PAGED:
        wishes = replace(wishes, pages=wishes.pages or count_of("pages", "page", [opening]))
    content = replace(
        content,
        category=context.category,
        lang=tagging.lang,
        wishes=replace(wishes, mood=tagging.mood, subject=tagging.subject),
        blocks=(*blocks_of(body, context, text), *content.blocks),
    )
    notes = context.notes
    content = _with_parts(content, context)
    is_unwritten = all(record.role == "placeholder" for record in body)
    has_parts = any(block.role != "paragraph" for block in content.blocks)
    if is_unwritten and not has_parts and (not pieces or context.form in _LISTING_FORMS):
        content = with_slots(content)
        notes.append("The brief has few words to print, so the page has [placeholders] to fill in.")
    content, faults = with_sums(with_hook(identified(content)))
    faults += tuple(unapplied(content))
    features = [(text[s.start : s.end], s.start) for s in spans if s.role == "feature"]
    highlights = [each for each in features if "highlight" in meanings("features", each[0])]
    for wish, start in highlights[:_MOST_HIGHLIGHTS]:
        content = with_featured(content, wish, text[:start])

    if to_write:
        notes.append("What you asked to have written is a [placeholder]; --model would write it.")
    notes += _unmet(content, said)
    if tagging.confidence < _SURE and content.title:
        notes.append(f"The headline is a guess. {_CORRECTING}")
    if not content.title and context.form != "letter":
        notes.append('No words were fit for a headline; add one, as in "Title: Spring Fair".')
    page = "\n".join(strings_of(content))  # words between two spans may have been kept with them
    omitted = tuple(dict.fromkeys(clause for clause in omitted if clause not in page))
    return Reading(content, left_out=omitted, notes=tuple(dict.fromkeys(notes)), faults=faults)


def _with_plain_wishes(text: str, spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """The spans, with words that plainly are wishes obeyed: "Quote" first, or "red" last."""
    if not spans:
        return spans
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
    return spans


def _with_own_heading(text: str, spans: list[Span]) -> list[Span]:
    """The spans, with a `kind` that has the first line to itself printed: "Important notice"."""
    line, _, rest = text.partition("\n")
    first = spans[0] if spans and rest else None
    is_line = first and first.role == "kind" and text[first.start : first.end] == line.strip()
    if not first or not is_line or word_set("sheets").intersection(fold(line).split()):
        return spans
    has_title = any(span.role == "title" for span in spans)
    return [replace(first, role="kicker" if has_title else "title"), *spans[1:]]


def _with_asks(context: Context, said: dict[str, list[str]], records: list[Record]) -> Context:
    category = context.category
    heads = [r.words() for r in records if r.role in (*HEAD, "heading") or not r.but("date")]
    asks = {key for wish in said["feature"] for key in meanings("features", wanted(wish))}
    named = {key for kind in said["kind"] for key in meanings("features", kind)}
    asks |= named if "chart" in named else named - {"bar", "donut"}  # a bar's menu, a pie's label
    asks |= {_ASKED_BY[category]} if category in _ASKED_BY else set()
    # A page may be headed with what it is: "Org chart", "March calendar".
    titled = {key for r in records if r.role == "title" for key in meanings("features", r.words())}
    return replace(
        context,
        asks=frozenset(asks | titled & {"tree", "seating", "calendar", "timeline", "checklist"}),
        rows=rows_in(said["feature"]),
        headline=" ".join(heads + said["kind"]),
    )


def _is_sum(wish: str) -> bool:
    return bool(meaning("totals", wish))


def _to_write(text: str, spans: list[Span], context: Context) -> list[Record]:
    """A placeholder for each request to write something, in the user's own words."""
    return [
        Record((Piece("placeholder", f"[{wish}]", span.start, span.end, gap="\n"),))
        for span in spans
        if span.role == "write"
        and (wish := text[span.start : span.end])
        and not (context.form == "invoice" and _is_sum(wish))
    ]


def _with_parts(content: Content, context: Context) -> Content:
    """The content with the parts that have no words of their own: a QR code, an empty month."""
    has_list = any(block.role not in ("facts", "contacts", "note") for block in content.blocks)
    if wants_calendar(context) and not has_list and (month := month_of("", context, {})):
        content = replace(content, blocks=(Block("calendar", month=month), *content.blocks))
    return with_qr(content) if "qr" in context.asks or context.category == "wifi sign" else content


def _unmet(content: Content, said: dict[str, list[str]]) -> Iterator[str]:
    """A note for each thing that was asked for and is not in the content."""
    roles = {block.role for block in content.blocks}
    items = [item for block in content.blocks for item in block.items]
    pictures, unmet = list(said["picture"]), []
    for wish in dict.fromkeys(said["feature"]):
        asks = meanings("features", wish)
        is_granted = (
            any(roles.intersection(_GRANTED_BY.get(key, ())) for key in asks)
            or any(key in content.wishes.devices for key in asks)
            or ("highlight" in asks and any(item.featured for item in items))
            or ("struck" in asks and any(item.was for item in items))
            or (_is_sum(wish) and any(block.totals for block in content.blocks))
            or bool(content.wishes.pages and meaning("pages", wish))
            or bool(content.wishes.size and meaning("sizes", wish))
        )
        if "photo" in asks:
            pictures.append(wish)
        elif "qr" in asks and not is_granted:
            yield "There is no QR code, as the brief gives no link for it to lead to; add one."
        elif not is_granted:
            unmet.append(wish)
    if unmet:
        yield f"Not acted on: {_quoted(unmet)}. {_CORRECTING}"
    if pictures:
        yield f"For {_quoted(pictures)}, give a picture with --image."


def _quoted(wishes: list[str]) -> str:
    return ", ".join(f'"{wish}"' for wish in wishes)
