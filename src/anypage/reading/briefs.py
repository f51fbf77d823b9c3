"""Reads a brief or pasted text: the tagger marks its spans, and plain code makes a page of them."""

from collections.abc import Iterator

from msgspec.structs import replace

from anypage.core import limits
from anypage.core.addresses import identified, strings_of
from anypage.core.content import Block, Content, Item
from anypage.core.errors import InputError
from anypage.core.fault import Fault
from anypage.core.reading import Reading
from anypage.reading import tagger
from anypage.reading.adjustments import unapplied
from anypage.reading.certainties import (
    with_named_title,
    with_own_heading,
    with_plain_wishes,
    with_recipient,
    with_whole_title,
    without_arrows,
)
from anypage.reading.context import Context
from anypage.reading.corrections import with_afterthoughts, without_cancelled, without_slips
from anypage.reading.covering_notes import clauses_of, most_pages, to_enlarge, with_part
from anypage.reading.feedback import feedback_in
from anypage.reading.grouping import grouped, is_sum
from anypage.reading.head import name_of_page
from anypage.reading.kinds import category_of, opening_of, several_pieces
from anypage.reading.laid_out.languages import plausible_language
from anypage.reading.laid_out.pages import content_of, is_laid_out
from anypage.reading.laid_out.talk import Sorted, sorted_out
from anypage.reading.leftovers import with_safety_net
from anypage.reading.marked import Marked
from anypage.reading.records import HEAD
from anypage.reading.recutting import with_old_prices
from anypage.reading.rewording import reworded, rewordings_in
from anypage.reading.structure.sections import form_of
from anypage.reading.sums import with_sums
from anypage.reading.tagger.labels import OBEYED, Tagging
from anypage.reading.timetables import month_of, wants_calendar
from anypage.reading.wishes import (
    rows_in,
    wanted,
    wishes_of,
    with_featured,
    with_first_seen,
    with_hook,
    with_qr,
)
from anypage.reading.words import meaning, meanings
from anypage.resources.catalog.categories import find_category

_ANY_DATE = "12/3"  # in no language, and of no season
_LONGEST_SWAYED = 1500  # characters; in a longer text a date counts for too little
_SURE = 0.5  # of the headline; below this another choice is at least as likely
_ASKED_BY = {"org chart": "tree", "seating plan": "seating", "line chart": "chart"}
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
    tagging = replace(tagging, lang=plausible_language(tagging.lang, text))
    plain = replace(tagging, spans=with_plain_wishes(text, tagging.spans))
    marked = without_slips(Marked(text, tuple(with_safety_net(text, plain))), tagging.lang)
    marked, notes, faults = with_afterthoughts(marked, tagging.lang)
    marked, cancelled = without_cancelled(marked)
    notes += cancelled
    faults += several_pieces(marked.text)
    marked, arrows = without_arrows(with_whole_title(with_named_title(marked)))
    text, spans = marked.text, with_old_prices(marked.text, marked.spans)
    said = {role: [text[s.start : s.end] for s in spans if s.role == role] for role in OBEYED}
    opening = opening_of(text, spans)
    category = category or category_of(tagging.category, Marked(text, tuple(spans)), opening)
    spans = with_recipient(text, spans) if form_of(category) == "certificate" else spans
    marked = Marked(text, tuple(with_own_heading(text, spans)))
    typed = sorted_out(marked, keeps_closing=form_of(category) in ("letter", "card", "invitation"))
    context = _with_asks(Context(category, tagging.lang, notes=notes), said, marked)
    is_typed = is_laid_out(typed, context)
    talk = [*(typed.talk if is_typed else marked.unprinted), *said["look"], *arrows]
    wishes = wishes_of(said["look"], said["feature"] + said["kind"], talk, category, tagging.lang)
    context = replace(context, pages=wishes.pages)
    if is_typed:
        content, omitted = _as_laid_out(typed, said, context), tuple(typed.talk)
    else:
        content, omitted = grouped(marked, said, context)

    content = _with_parts(content, context, [*said["feature"], *talk])
    has_back = any(block.place == "back" for block in content.blocks)
    has_inside = any(block.new_page for block in content.blocks)
    pages = wishes.pages or (2 if has_back and not has_inside else 0)
    # A tagger that mistook the kind of page is likely to have mistaken its subject too.
    is_mistaken = tagging.category and form_of(tagging.category) != form_of(category)
    subject = "" if is_mistaken else tagging.subject
    wishes = replace(wishes, mood=tagging.mood, subject=subject, pages=pages)
    content = replace(content, wishes=wishes)
    content, wrong_sums = with_sums(with_hook(identified(content)))
    faults += (*wrong_sums, *unapplied(content))
    features = [(text[s.start : s.end], s.start) for s in spans if s.role == "feature"]
    highlights = [each for each in features if "highlight" in meanings("features", each[0])]
    for wish, start in highlights[:_MOST_HIGHLIGHTS]:
        content = with_featured(content, wish, text[:start])

    if any(not (context.form == "invoice" and is_sum(wish)) for wish in said["write"]):
        notes.append("What you asked to have written is a [placeholder]; --model would write it.")
    notes += _unmet(content, said)
    if tagging.confidence < _SURE and content.title and not is_typed:
        notes.append(f"The headline is a guess. {_CORRECTING}")
    if not content.title and context.form != "letter":
        notes.append('No words were fit for a headline; add one, as in "Title: Spring Fair".')
    page = "\n".join(strings_of(content))  # words between two spans may have been kept with them
    omitted = tuple(dict.fromkeys(clause for clause in omitted if clause not in page))
    photos = (wish for wish in said["feature"] if "photo" in meanings("features", wish))
    asked = tuple(w for w in dict.fromkeys((*said["picture"], *photos)) if wanted(w) == w)
    return Reading(content, {}, omitted, tuple(dict.fromkeys(notes)), (*faults,), asked)


def _as_laid_out(typed: Sorted, said: dict[str, list[str]], context: Context) -> Content:
    content = content_of(typed.lines, typed.talk, context)
    if not content.title and context.form != "letter":
        content = replace(content, title=name_of_page(said["kind"], context))
    items = tuple(Item(text=f"[{wish}]") for wish in said["write"])
    to_write = (Block("paragraph", items=items),) if items else ()
    return replace(content, blocks=content.blocks + to_write)


def _with_asks(context: Context, said: dict[str, list[str]], marked: Marked) -> Context:
    category = context.category
    heads = [marked.words(s) for s in marked.spans if s.role in (*HEAD, "heading")]
    asks = {key for wish in said["feature"] for key in meanings("features", wanted(wish))}
    named = {key for kind in said["kind"] for key in meanings("features", kind)}
    asks |= named if "chart" in named else named - {"bar", "donut"}  # a bar's menu, a pie's label
    asks |= {_ASKED_BY[category]} if category in _ASKED_BY else set()
    # A page may be headed with what it is: "Org chart", "March calendar".
    titles = " ".join(marked.words(span) for span in marked.spans if span.role == "title")
    titled = set(meanings("features", titles))
    return replace(
        context,
        asks=frozenset(asks | titled & {"tree", "seating", "calendar", "timeline", "checklist"}),
        rows=rows_in(said["feature"]),
        headline=" ".join(heads + said["kind"]),
    )


def _with_parts(content: Content, context: Context, talk: list[str]) -> Content:
    """The content with the parts that have no words of their own: a QR code, a chart, a month."""
    has_list = any(block.role not in ("facts", "contacts", "note") for block in content.blocks)
    if wants_calendar(context) and not has_list and (month := month_of("", context, {})):
        content = replace(content, blocks=(Block("calendar", month=month), *content.blocks))
    for clause in clauses_of("\n".join(dict.fromkeys(talk)), context.category):
        has_it = any(block.role == clause.part for block in content.blocks)
        # Talk stands beside the one list that it means, and may not name it.
        is_unclear = (
            clause.part == "checklist" and [b.role for b in content.blocks].count("list") > 1
        )
        if clause.part in ("chart", "qr", "hide", "checklist") and not (has_it or is_unclear):
            content, _ = with_part(content, clause)
        elif clause.part == "enlarge":
            content = identified(content)
            content = with_first_seen(content, [*to_enlarge(content, clause)])
    for line in rewordings_in("\n".join(dict.fromkeys(talk)))[0]:
        if line.place == "foot" and line.new not in "\n".join(strings_of(content)):
            content, _ = reworded(content, line)
    lacks_code = not any(block.role == "qr" for block in content.blocks)
    wants_code = "qr" in context.asks or context.category == "wifi sign"
    return with_qr(content) if wants_code and lacks_code else content


def _unmet(content: Content, said: dict[str, list[str]]) -> Iterator[str]:
    """A note for each thing that was asked for and is not in the content."""
    roles = {block.role for block in content.blocks}
    items = [item for block in content.blocks for item in block.items]
    unmet, page = [], "\n".join(strings_of(content))
    for wish in dict.fromkeys(said["feature"]):
        asks = meanings("features", wish)
        is_granted = (
            any(roles.intersection(_GRANTED_BY.get(key, ())) for key in asks)
            or any(key in content.wishes.devices for key in asks)
            or wish in page
            or bool(content.wishes.pages == 2 and meaning("two_sides", wish))
            or bool(most_pages(wish))
            or ("highlight" in asks and any(item.featured for item in items))
            or ("struck" in asks and any(item.was for item in items))
            or (is_sum(wish) and any(block.totals for block in content.blocks))
            or any(block.place == "translation" for block in content.blocks)
            or bool(feedback_in((), [wish]).devices)
            or (bool(meaning("resizing", wish)) and any(item.hook for item in items))
            or bool(meaning("sides", wish) or meaning("devices", wish))
            or bool(content.wishes.pages and meaning("pages", wish))
            or bool(content.wishes.size and meaning("sizes", wish))
        )
        if "qr" in asks and not is_granted:
            yield "There is no QR code, as the brief gives no link for it to lead to; add one."
        elif not is_granted and "photo" not in asks:
            unmet.append(wish)
    if unmet:
        yield f"Not acted on: {_quoted(unmet)}. {_CORRECTING}"


def _quoted(wishes: list[str]) -> str:
    return ", ".join(f'"{wish}"' for wish in wishes)
