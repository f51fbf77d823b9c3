"""From records to blocks: which records form a run, what each run is, and where it goes.

A run is judged by the shape of its records and by the kind of page, and never by their wording.
"""

import re
from itertools import groupby

from msgspec.structs import replace

from anypage.core.content import Block
from anypage.reading import facts, lists
from anypage.reading.arranging import arranged, as_seating
from anypage.reading.context import DATA_FORMS, MENU_FORMS, Context
from anypage.reading.invoices import with_table
from anypage.reading.items import item_of
from anypage.reading.parties import parties
from anypage.reading.records import STOP, VALUES, Record, is_bulleted, number_of
from anypage.reading.tables import header_at
from anypage.reading.timetables import timed_blocks, with_week
from anypage.reading.trees import MEMBERS, tree_block
from anypage.reading.words import meaning, named_in

PAGED = ("presentation", "carousel", "trifold brochure")
_ROWS = ("timed", "priced", "valued", "plain")  # families of list items, the most telling first
# Forms whose lists are all of a kind, whatever some of the items lack.
_UNIFORM_FORMS = (*MENU_FORMS, "resume", "schedule", "invoice", "recipe")
# Forms on which a bare address says where to find the sender, and not where something happens.
_SENDER_FORMS = (*MENU_FORMS, "card", "resume", "invoice")
_PAGE_MARK = re.compile(r"[^\W\d] ?\d\d?\s*[:：.)–—-]\s*[\"“]?$")

Run = tuple[str, list[Record]]


def blocks_of(records: list[Record], context: Context, text: str) -> tuple[Block, ...]:
    """Every record that is not part of the head, in some block."""
    if context.category in PAGED:
        return _pages(records, context, text)
    records = _with_days(records, context)
    opening: list[Block] = []
    if "tree" in context.asks and not context.loose:
        members = [record for record in records if _is_member(record)]
        opening = [tree_block(members, text)] if members else []
        records = [record for record in records if not _is_member(record)]
    after: list[Record] = []
    table: list[Block] = []
    if context.form == "invoice" and not context.loose:
        cards, records = parties(records)
        records, table, after = with_table(records, context)
        opening += cards
    sections = [
        *(_section(section, context, text) for section in _sections(records)),
        table,
        *(_section(section, context, text) for section in _sections(after)),
    ]
    blocks = with_week(arranged([opening, *sections], context), context)
    return tuple(as_seating(blocks) if "seating" in context.asks else blocks)


def _is_member(record: Record) -> bool:
    is_fact = record.role == "label" and record.of("date", "time", "place", "price")
    return record.role in MEMBERS and not is_fact


def _sections(records: list[Record]) -> list[list[Record]]:
    """The records from each heading to the next."""
    sections: list[list[Record]] = [[]]
    for n, record in enumerate(records):
        if _is_heading(record, records[max(n - 1, 0) : n], records[n + 1 : n + 2]):
            sections.append([Record((replace(record.pieces[0], role="heading"),))])
        else:
            sections[-1].append(record)
    return [section for section in sections if section]


def _is_heading(record: Record, before: list[Record], after: list[Record]) -> bool:
    """Whether it is a heading, or a bare label or name that stands over a list: "Leo: bins"."""
    if len(record.pieces) > 1 or record.points or not after:
        return record.role == "heading"
    has_colon = after[0].gap.startswith(":")
    if record.role == "item":
        return has_colon and after[0].role == "item"
    if record.role != "label" or any(not each.but("label") for each in before):
        return record.role == "heading"  # several labels are a table's header
    return bool(after[0].of("item", "text") or (has_colon and after[0].but("label")))


def _section(records: list[Record], context: Context, text: str) -> list[Block]:
    """The blocks of a heading's records. Any that have headings of their own go a level down."""
    heading = records[0].words() if records[0].role == "heading" else ""
    blocks = _with_tables(records[1:] if heading else records, context, text)
    if not heading:
        return blocks
    if blocks and not blocks[0].heading:
        first, blocks = replace(blocks[0], heading=heading), blocks[1:]
    else:
        first = Block("paragraph", heading=heading)
    return [first, *(replace(block, level=3) if block.heading else block for block in blocks)]


def _with_tables(records: list[Record], context: Context, text: str) -> list[Block]:
    """The blocks of records among which may be tables with typed headers."""
    blocks: list[Block] = []
    done = 0
    for n, record in enumerate(records):
        is_first = (
            n >= done and not record.but("label") and (n == done or records[n - 1].but("label"))
        )
        if not is_first or not (found := header_at(records, n)):
            continue
        table, end = found
        blocks += _from_runs(records[done:n], context, text)
        blocks.append(table)
        done = end
    return blocks + _from_runs(records[done:], context, text)


def _from_runs(records: list[Record], context: Context, text: str) -> list[Block]:
    runs = _runs(records, context)
    return [block for family, run in runs for block in _blocks(family, run, context, text)]


def _family(record: Record, context: Context) -> str:
    """What a record could be a part of, judged alone."""
    if record.role == "block":
        return "block"
    is_listed = bool(number_of(record)) or is_bulleted(record)
    if context.form == "certificate" and _is_signature(record):
        return "signature"
    if record.of("field") and not record.points:
        return "plain" if number_of(record) and context.category == "worksheet" else "field"
    if record.role in ("offer", "note"):
        return record.role
    if record.role == "text" and record.of("date", "time", "place", "price") and not is_listed:
        return "prose"
    if context.asks & lists.CHARTS and lists.is_figure(record):
        return "charted"
    is_dated_figure = record.role == "date" and not record.but("date", "value")
    if is_dated_figure and context.form in DATA_FORMS and lists.is_figure(record):
        return "series"
    if context.form in MENU_FORMS and [piece.role for piece in record.pieces] == ["label", "price"]:
        return "priced"
    if context.form == "recipe" and lists.is_step(record):
        return "method"
    if record.of("item"):
        if number_of(record) and not record.of("price") and context.form in ("sign", "poster"):
            return "plain"  # "4. off by 10pm" is one of the rules
        if record.role in ("date", "time") and context.form != "invoice":
            return "timed"
        details = (("priced", "price"), ("timed", "date"), ("timed", "time"), ("valued", "value"))
        found = next((family for family, role in details if record.of(role)), "")
        return found or ("contact" if record.of("contact") and not record.of("desc") else "plain")
    if record.role in ("date", "time") and len(record.pieces) > 1:
        return "timed"
    if [piece.role for piece in record.of("contact", "date", "time", "place", "price")][:1] == [
        "contact"
    ]:
        return "contact"
    if record.role not in (*VALUES, "label") or not record.of(*VALUES):
        return "plain" if is_listed or record.role == "point" else "prose"
    is_letterhead = context.form == "letter" and "\n" in record.gap
    if not record.but("place") and (context.form in _SENDER_FORMS or is_letterhead):
        return "contact"
    if lists.is_figure(record) and (record.role == "value" or context.form in DATA_FORMS):
        return "figure"
    return "fact"


def _is_signature(record: Record) -> bool:
    if record.points or len(record.pieces) > (2 if record.pieces[0].alone else 3):
        return False
    is_signed = record.role == "value" or meaning("labels", record.words("label")) == "signer"
    is_name = (
        record.of("value") and record.of("label", "desc") and not re.search(r"\d", record.words())
    )
    return not record.but("field") or bool(is_signed and is_name)


def _runs(records: list[Record], context: Context) -> list[Run]:
    """Neighbours of one family. An odd item joins the list that it was typed in."""
    records = _with_entries_whole(records) if context.form == "resume" else records
    families = [_family(record, context) for record in records]
    # Dates that each stand over timed items are their days.
    days = [
        n
        for n, record in enumerate(records[:-1])
        if not record.but("date") and families[n + 1] == "timed" and not records[n + 1].of("date")
    ]
    for n in days if len(days) > 1 else ():
        families[n] = "timed"
    runs: list[Run] = []
    for family, pairs in groupby(zip(families, records, strict=True), key=lambda pair: pair[0]):
        run = [record for _, record in pairs]
        if runs and _is_one_list(runs[-1], (family, run), context):
            runs[-1][1].extend(run)
            runs[-1] = (min(runs[-1][0], family, key=_ROWS.index), runs[-1][1])
        else:
            runs.append((family, run))
    return runs


def _with_days(records: list[Record], context: Context) -> list[Record]:
    """Weekdays that were taken for labels or headings are dates, if several others have times."""
    days = {
        n
        for n, record in enumerate(records)
        if record.role in ("label", "heading", "date")
        and named_in("days", record.pieces[0].text, context.lang)
    }
    timed = [n for n in days if any(record.of("time") for record in records[n : n + 2])]
    are_headings = context.form != "schedule" and all(records[n].role == "heading" for n in days)
    if len(timed) < 2 or are_headings:
        return records
    dated: list[Record] = []
    for n, record in enumerate(records):
        if (
            n - 1 in days
            and not dated[-1].pieces[1:]
            and record.role == "time"
            and record.gap == ": "
        ):
            dated[-1] = Record(dated[-1].pieces + record.pieces, record.points)  # "Wed: closed"
        else:
            dated.append(facts.with_role(record, record.pieces[0], "date") if n in days else record)
    return dated


def _is_one_list(first: Run, second: Run, context: Context) -> bool:
    families = {first[0], second[0]}
    if not families <= set(_ROWS):
        return False
    if len(families) == 1:
        return True
    if not all(record.of("item") for record in (first[1][-1], second[1][0])):
        return False
    if families == {"timed", "priced"}:
        return context.form in ("resume", "invoice")
    gap = second[1][0].gap
    gaps = {record.gap for record in (*first[1][1:][-1:], *second[1][1:2])}
    goes_on = not STOP.search(gap) or gap in gaps
    is_odd = min(len(first[1]), len(second[1])) == 1
    return context.form in _UNIFORM_FORMS or (is_odd and goes_on)


def _with_entries_whole(records: list[Record]) -> list[Record]:
    """In a resume, the dates, place and sentences that follow a job belong to it."""
    whole: list[Record] = []
    for record in records:
        job = whole[-1] if whole and whole[-1].of("item") else None
        if job and not record.but("date", "place", "desc") and not job.points:
            whole[-1] = Record(job.pieces + record.pieces, job.points)
        elif job and job.of("date") and not record.but("text", "desc", "point"):
            job.points.append(record)
        elif job and job.of("date") and is_bulleted(record) and not is_bulleted(job):
            job.points.extend((Record(record.pieces), *record.points))
        else:
            whole.append(record)
    return whole


def _blocks(family: str, run: list[Record], context: Context, text: str) -> list[Block]:
    if family == "block":
        return [record.pieces[0].block for record in run if record.pieces[0].block]
    is_lone = len(run) == 1 and not run[0].points
    is_sentence = not run[0].pieces[1:] and bool(STOP.match(run[0].gap))
    is_remark = family == "plain" and is_lone and is_sentence
    is_remark = is_remark and "\n" not in run[0].gap and context.form not in _UNIFORM_FORMS
    if family == "prose" or is_remark or (family == "method" and is_lone):
        return facts.prose_blocks(run, context, text)
    if family == "timed" and context.form == "resume" and run[0].of("item"):
        return [lists.entries_block(run)]
    if family == "timed" and not is_lone:
        return timed_blocks(run, context)
    return [_block(family, run, context, is_lone)]


def _block(family: str, run: list[Record], context: Context, is_lone: bool) -> Block:
    match family:
        case "plain" | "method":
            return lists.plain_block(run, context)
        case "priced" if not is_lone or context.form in MENU_FORMS or run[0].of("desc"):
            return lists.priced_block(run, context)
        case "charted" if not is_lone:
            return lists.chart_block(run, context)
        case "valued" | "figure" | "series":
            return lists.valued_block(run, context)
        case "contact":
            return facts.contacts_block(run)
        case "offer":
            return facts.offer_block(run)
        case "field":
            return facts.fields_block(run, context)
        case "signature":
            return facts.signatures_block(run)
        case "note":
            return Block("note", items=tuple(item_of(record, {}) for record in run))
    return facts.facts_block(run, context)


def _pages(records: list[Record], context: Context, text: str) -> tuple[Block, ...]:
    """A slide or panel for each heading or "Slide 2:"; with neither, for each item."""
    marked = [bool(_PAGE_MARK.search(record.gap[-24:])) for record in records]
    starts = [
        is_marked or r.role == "heading" for is_marked, r in zip(marked, records, strict=True)
    ]
    if not any(starts):
        leads = ("item",) if any(record.role == "item" for record in records) else ("text",)
        starts = [record.role in (*leads, "offer") for record in records]
    pages: list[list[Record]] = [[]]
    for record, is_start in zip(records, starts, strict=True):
        if is_start and record.role in ("item", "text", "offer", "sub"):
            first, *rest = record.pieces  # its first words head the page
            pages.append([Record((replace(first, role="heading"),))])
            pages[-1] += [*([Record(tuple(rest))] if rest else []), *record.points]
        elif is_start:
            pages.append([record])
        else:
            pages[-1].append(record)
    blocks = _section(pages[0], context, text) if pages[0] else []
    for page in pages[1:]:
        first_block, *others = _section(page, context, text)
        blocks += [replace(first_block, new_page=True), *others]
    if context.category == "trifold brochure":
        blocks = _with_back_panel(blocks)
    return tuple(blocks)


def _with_back_panel(blocks: list[Block]) -> list[Block]:
    """The address and contacts that end a folded leaflet go on its back."""
    start = len(blocks)
    while start and _is_for_back(blocks[start - 1]):
        start -= 1
        if blocks[start].new_page:
            break
    if not any(block.role == "contacts" for block in blocks[start:]):
        return blocks
    back = (replace(b, place="back", new_page=not n) for n, b in enumerate(blocks[start:]))
    return [*blocks[:start], *back]


def _is_for_back(block: Block) -> bool:
    is_address = block.role == "facts" and all(item.kind == "place" for item in block.items)
    return is_address or block.role in ("contacts", "note")
